package faults

import (
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Model says how a campaign chooses the parts that fail.
//
// A cause is a part, or a group of parts, that can fail. A model chooses causes, and only among Plan.possibleCauses.
// To add one, implement faultModel in a file model_NAME.go and list it in faultModels, in campaign.go.
// If it has keys of its own, add their fields to Campaign there, and declare them in package configs.
type Model string

// ModelTraits is all that code outside a model's own file needs to know about it.
type ModelTraits struct {
	// Independent says that each cause happens on its own, with the probability that the campaign gives it.
	// Importance and the estimates from fatal sets need that.
	Independent bool
	FixedCount  bool // Campaign.Count causes happen in each trial
	Enumerated  bool // the trials are a complete list and no sample, so Trials and Precision do not apply
	Searched    bool // that list is the worst sets, which a search must find first; they give no probability or mean
	Timed       bool // parts fail and are repaired at their own times in a mission, as Plan.LifeModel says
}

// faultModel is the behaviour of a Model. An implementation embeds modelDefaults, and overrides what differs.
type faultModel interface {
	name() Model
	traits() ModelTraits
	// newChooser returns what draws the causes of each block of trials, for one goroutine. keys is by cause.
	// If it is also a timedChooser, emulated trials get its disturbances too.
	newChooser(p *Plan, keys []sample.Key) sample.Chooser

	// The methods below have defaults.

	// asIndependent returns a campaign under ByProbability that prefers about the same designs. It guides the design search.
	asIndependent(*Plan) Campaign
	// check refuses settings that are wrong on any machine, and checkOn those that are wrong on the plan's.
	check(*Campaign) error
	checkOn(*Plan) error
	// notes tells of settings that have no effect.
	notes(*Plan) []virtualnode.Note
	// fails reports whether the model ever fails parts of a class. Campaign.Parts narrows that further.
	fails(virtualnode.Class) bool
	// chance returns the entry of cuts.System.Chances for a cause that can fail, from the probability in the campaign.
	chance(given float64) float64
	// possibleParts lists the parts that may be down at some time in a trial.
	possibleParts(*Plan) []switchnet.Part
	// mostTrials and trialWork are Plan.MostTrials and Plan.TrialWork.
	mostTrials(*Plan) int64
	trialWork(*Plan) float64
}

// timedChooser is a chooser that decides when parts fail and are repaired.
type timedChooser interface {
	// disturbances returns a trial's faults and repairs in order of time, with those of the script.
	disturbances(trial int64) []Disturbance
}

// Choices lists the models.
func (Model) Choices() (names []Model) {
	for _, m := range faultModels {
		names = append(names, m.name())
	}
	return names
}

// Traits describes a model. An unknown one has none.
func (m Model) Traits() ModelTraits {
	if impl := m.impl(); impl != nil {
		return impl.traits()
	}
	return ModelTraits{}
}

// impl is nil for an unknown model, which Experiment.Check refuses.
func (m Model) impl() faultModel {
	for _, impl := range faultModels {
		if impl.name() == m {
			return impl
		}
	}
	return nil
}

// modelDefaults suits a sampled model that can fail any of the campaign's parts and groups.
type modelDefaults struct{}

func (modelDefaults) check(*Campaign) error          { return nil }
func (modelDefaults) checkOn(*Plan) error            { return nil }
func (modelDefaults) notes(*Plan) []virtualnode.Note { return nil }
func (modelDefaults) fails(virtualnode.Class) bool   { return true }
func (modelDefaults) chance(float64) float64         { return 1 }

// asIndependent gives every part the campaign's probability.
func (modelDefaults) asIndependent(p *Plan) Campaign {
	c := p.Campaign
	c.Model = ByProbability
	return c
}

func (modelDefaults) possibleParts(p *Plan) (parts []switchnet.Part) {
	system := p.fixedSystem()
	for _, cause := range p.possibleCauses() {
		parts = append(parts, system.Parts(cuts.Cause(cause))...)
	}
	return parts
}

func (modelDefaults) mostTrials(p *Plan) int64 {
	switch c := &p.Campaign; {
	case c.Precision == 0:
		return c.Trials
	case c.MaxTrials > 0:
		return c.MaxTrials
	case c.Method == Emulate:
		return preciseEmulations
	}
	return p.TrialsFor(preciseWork)
}

func (modelDefaults) trialWork(p *Plan) float64 {
	const overhead = 50
	return float64(p.Causes() + overhead)
}

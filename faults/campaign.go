package faults

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Campaign describes the random faults of many trials.
type Campaign struct {
	Method Method
	Model  Model
	Parts  []PartKind // the kinds that can fail
	// Probability is the chance that a part fails in a trial. If ProbabilityByKind is not nil,
	// it applies instead, and the kinds that it leaves out never fail.
	Probability       float64
	ProbabilityByKind map[PartKind]float64
	// PerPort is the share of a device's chance or rate of failure that each of its ports adds.
	PerPort  float64
	Count    int
	Lifetime Lifetime
	Groups   []Group // in ascending order of name
	Strike   Strike
	Corrupt  float64 // the chance per node and trial that its protocol state is scrambled
	// MinSpeed is the least share of its demand that every node must get for the machine to survive. At 0, any server will do.
	MinSpeed float64
	Trials   int64
	// Distances asks for the shortest paths that the faults of each trial leave.
	Distances bool
	// Precision, unless it is 0, applies instead of Trials: go on until the 95% interval of the
	// failure probability lies within this share of its value, or for MaxTrials.
	Precision float64
	MaxTrials int64 // 0 for the default of Plan.MostTrials

	worn *wear // the lives that the probabilities stand for, if they do
}

// faultModels lists the values of Campaign.Model. Each is in a file of its own.
var faultModels = []faultModel{probabilityModel{}, countModel{}, exhaustiveModel{}, worstModel{}, lifetimeModel{}}

// Method says how a campaign judges a trial.
type Method string

// The methods.
const (
	Emulate    Method = "emulate"    // cycle by cycle
	Structural Method = "structural" // by the service that the failed parts leave
)

// Choices lists the methods.
func (Method) Choices() []Method { return []Method{Emulate, Structural} }

// Strike says when random faults happen. The zero value is at the start.
type Strike struct {
	During bool            // each at a random cycle in the first half of the measured cycles
	At     switchnet.Cycle // otherwise, all at this cycle
	// Auto, with During, moves those cycles to where the protocols run, unless they run in all of them.
	Auto bool
}

// Group is some parts that fail together, such as those of a board. They can still fail on their own.
type Group struct {
	Name        string
	Parts       []string // names of parts, or node/N for all the devices of a node
	Probability float64
	Life        Law
}

func (g *Group) key() string { return "campaign.groups." + g.Name }

func (g *Group) causeName() string { return "group/" + g.Name }

// PartKind names a class of parts that can fail.
type PartKind string

// The kinds of part.
const (
	Switches      PartKind = "switch"
	Processors    PartKind = "proc"
	VNSUnits      PartKind = "vns"
	InnerNetworks PartKind = "inner"
	Links         PartKind = "link"
	SwitchLinks   PartKind = "switch-link" // the links between two switches
	NodeLinks     PartKind = "node-link"   // all other links
)

// Choices lists the kinds.
func (PartKind) Choices() []PartKind { return PartKinds() }

// PartKinds lists every kind of part.
func PartKinds() []PartKind {
	return []PartKind{Switches, Processors, VNSUnits, InnerNetworks, Links, SwitchLinks, NodeLinks}
}

// classes lists the classes of part that a kind stands for.
func (k PartKind) classes() []virtualnode.Class {
	if k == Links {
		return []virtualnode.Class{virtualnode.SwitchLinkClass, virtualnode.NodeLinkClass}
	}
	for class := range virtualnode.Class(virtualnode.Classes) {
		if class.String() == string(k) {
			return []virtualnode.Class{class}
		}
	}
	return nil
}

func (c *Campaign) canFail(class virtualnode.Class) bool {
	return slices.ContainsFunc(c.Parts, func(k PartKind) bool { return slices.Contains(k.classes(), class) })
}

// ofClass is the value for one class: that for all, unless there are some by kind.
// A value for switch-link or node-link goes before one for link.
func ofClass[K ~string, T any](all T, byKind map[K]T, class virtualnode.Class) T {
	if byKind == nil {
		return all
	}
	v, listed := byKind[K(class.String())]
	if !listed && slices.Contains(Links.classes(), class) {
		return byKind[K(Links)]
	}
	return v
}

// checkEach checks each kind and its value, and the value for all kinds.
func checkEach[K ~string, T any](c *Campaign, key string, all T, byKind map[K]T, check func(key string, v T) error) error {
	for _, name := range slices.Sorted(maps.Keys(byKind)) {
		key, kind := key+"."+string(name), PartKind(name)
		if err := cmp.Or(setting.CheckWord(key, kind), check(key, byKind[name])); err != nil {
			return err
		}
		if !slices.ContainsFunc(kind.classes(), c.canFail) {
			return topology.Refuse(key, "campaign.parts leaves out %s, so this would not apply; add it there or remove it here", kind)
		}
	}
	return check(key, all)
}

func (c *Campaign) check() error {
	if err := cmp.Or(
		setting.CheckWord("campaign.method", c.Method),
		setting.CheckWord("campaign.model", c.Model),
		checkChance("campaign.corrupt", c.Corrupt),
		setting.CheckRange("campaign.min_speed", c.MinSpeed, 0, 1),
		setting.CheckRange("campaign.trials", c.Trials, 1, MaxTrials),
		setting.CheckRange("campaign.max_trials", c.MaxTrials, 0, MaxTrials),
		c.checkPerPort(),
		c.checkGroups(),
	); err != nil {
		return err
	}
	if !(c.Precision >= 0 && c.Precision < 1) {
		return topology.Refuse("campaign.precision", "%v is out of range; give a relative error between 0 and 1, such as 0.1 for 10%%", c.Precision)
	}
	if c.Count < 0 {
		return topology.Refuse("campaign.count", "%d is negative; give the number of parts that fail in each trial", c.Count)
	}
	for i, kind := range c.Parts {
		if err := setting.CheckWord(fmt.Sprintf("campaign.parts.%d", i), kind); err != nil {
			return err
		}
	}
	return cmp.Or(checkEach(c, "campaign.probability", c.Probability, c.ProbabilityByKind, checkChance), c.Model.impl().check(c))
}

func checkChance(key string, chance float64) error { return setting.CheckRange(key, chance, 0, 1) }

func (c *Campaign) checkGroups() error {
	seen := map[string]bool{}
	for _, g := range c.Groups {
		folded := strings.ToLower(g.Name)
		switch {
		case strings.TrimSpace(g.Name) == "":
			return topology.Refuse("campaign.groups", "a group has no name; give it one")
		case seen[folded]:
			return topology.Refuse(g.key(), "another group has this name, as letter case does not matter; rename one")
		case len(g.Parts) == 0:
			return topology.Refuse(g.key()+".parts", "the group has no parts; list some, such as [node/1, switch/00]")
		}
		if err := checkChance(g.key()+".probability", g.Probability); err != nil {
			return err
		}
		seen[folded] = true
	}
	return nil
}

// Limits on a campaign with a precision and no MaxTrials: its emulated trials, or its structural trials times Plan.TrialWork.
const (
	preciseEmulations = 100_000
	preciseWork       = 1e11
)

// MostTrials returns the number of trials of a campaign that has passed CheckCampaign.
// With a precision it may end sooner.
func (p *Plan) MostTrials() int64 { return p.Campaign.Model.impl().mostTrials(p) }

// TrialWork guesses the time of a structural trial, in units of what one part adds to it. A core does about 10^10 a second.
func (p *Plan) TrialWork() float64 { return p.Campaign.Model.impl().trialWork(p) }

// TrialsFor returns the structural trials, in whole blocks, that make up so much work.
func (p *Plan) TrialsFor(work float64) int64 { return wholeBlocks(work / p.TrialWork()) }

func wholeBlocks(trials float64) int64 {
	return int64(math.Ceil(min(trials, MaxTrials)/sample.BlockTrials)) * sample.BlockTrials
}

// Exact reports whether the campaign's survival and service are counted and not sampled.
// They are not if a scripted repair may come before or after a fault, by chance.
func (p *Plan) Exact() bool {
	c := &p.Campaign
	dependsOnTiming := c.Method == Emulate && c.Strike.During && slices.ContainsFunc(p.script, func(d Disturbance) bool { return len(d.Repair) > 0 })
	return c.Model.Traits().Enumerated && !dependsOnTiming
}

// TrialsNeeded guesses the trials that the campaign's precision takes in all.
func (p *Plan) TrialsNeeded(trials, failures int64) float64 {
	excess := stats.Proportion(failures, trials).RelativeError() / p.Campaign.Precision
	return float64(trials) * excess * excess
}

// NextRound returns how many trials a campaign should have run when it next looks at its failures.
// It has ended if that is no more than it has run. All rounds but the last end with a block.
func (p *Plan) NextRound(trials, failures int64) int64 {
	const first = 256
	switch {
	case p.Campaign.Precision == 0 || p.Campaign.Model.Traits().Enumerated:
		return p.MostTrials()
	case trials == 0:
		return min(first, p.MostTrials())
	}
	return p.GrownRound(trials, p.TrialsNeeded(trials, failures))
}

// GrownRound is NextRound for a guess of the trials that are needed in all.
func (p *Plan) GrownRound(trials int64, needed float64) int64 {
	const leastGrowth, mostGrowth = 1.125, 4
	run := float64(trials)
	if needed <= run {
		return trials
	}
	return min(wholeBlocks(min(max(needed, leastGrowth*run), mostGrowth*run)), p.MostTrials())
}

package faults

import (
	"cmp"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// ByLifetime is the model in which parts wear out, and may be repaired.
const ByLifetime Model = "lifetime"

const missionKey = "campaign.mission"

type lifetimeModel struct{ modelDefaults }

func (lifetimeModel) name() Model            { return ByLifetime }
func (lifetimeModel) traits() ModelTraits    { return ModelTraits{Timed: true} }
func (lifetimeModel) chance(float64) float64 { return 0 }

// newChooser serves only emulated trials. Structural ones run on Plan.LifeModel.
func (lifetimeModel) newChooser(p *Plan, _ []sample.Key) sample.Chooser {
	if p.Campaign.Method != Emulate {
		return noCauses{}
	}
	return historyChooser{history: p.LifeModel().NewHistory()}
}

type noCauses struct{}

func (noCauses) Fill(_ int64, happened []uint64) { clear(happened) }

type historyChooser struct {
	noCauses
	history *lifetime.History
}

// disturbances includes those of the script, since a part that has failed twice over needs both repairs.
func (h historyChooser) disturbances(trial int64) (all []Disturbance) {
	for _, c := range h.history.Changes(trial) {
		all = append(all, Disturbance{At: switchnet.Cycle(c.At), Fail: c.Fail, Repair: c.Repair})
	}
	return all
}

func (lifetimeModel) possibleParts(p *Plan) (parts []switchnet.Part) {
	model, system := p.LifeModel(), p.fixedSystem()
	for _, m := range model.Components {
		parts = append(parts, system.Parts(m.Cause)...)
	}
	for _, change := range model.Script {
		parts = append(parts, change.Fail...)
	}
	return parts
}

// asIndependent gives a cause its chance of being down at the end of the mission.
func (lifetimeModel) asIndependent(p *Plan) Campaign {
	return p.Campaign.downAt(p.LifeModel().Mission)
}

// AtMissionEnd turns a structural campaign under ByLifetime into one under ByProbability, with the chance of each cause
// to have happened by the end of the mission. The two fail equally often. It reports false if anything is repaired.
func (c Campaign) AtMissionEnd() (_ Campaign, ok bool) {
	repairs := slices.ContainsFunc(c.Groups, func(g Group) bool { return g.Life.lengths().Repaired() })
	for class := range virtualnode.Class(virtualnode.Classes) {
		repairs = repairs || c.law(class).lengths().Repaired()
	}
	return c.downAt(c.Lifetime.Mission.Length()), !repairs
}

// Untimed returns the plan or, under ByLifetime, one under ByProbability with the faults at the end of its mission.
// Their chances leave out waiting for crews and the ageing of repaired parts.
func (p *Plan) Untimed() *Plan {
	if !p.Campaign.Model.Traits().Timed {
		return p
	}
	then := *p
	then.Campaign = lifetimeModel{}.asIndependent(p)
	return &then
}

// downAt puts a campaign under ByProbability, with the chance of each cause to be down at a time.
func (c Campaign) downAt(at float64) Campaign {
	worn := &wear{at: at}
	c.ProbabilityByKind, c.Groups = map[PartKind]float64{}, slices.Clone(c.Groups)
	for class := range virtualnode.Class(virtualnode.Classes) {
		if c.canFail(class) {
			worn.laws[class] = c.law(class).lengths()
			c.ProbabilityByKind[PartKind(class.String())] = worn.laws[class].DownAt(at)
		}
	}
	for i, g := range c.Groups {
		c.Groups[i].Probability, c.Groups[i].Life = g.Life.lengths().DownAt(at), Law{}
	}
	c.Model, c.Lifetime, c.worn = ByProbability, Lifetime{}, worn
	return c
}

// LifeModel returns the machine with the lives of its campaign, whose model must be ByLifetime.
// Its times are in hours, or under Emulate in cycles.
func (p *Plan) LifeModel() *lifetime.Model {
	c, fixed, keys := &p.Campaign, p.fixedSystem(), p.causeKeys()
	s := lifetime.System{
		Machine: p.Machine, Tunnels: fixed.Tunnels, Groups: fixed.Groups, Script: []lifetime.Change{{Fail: fixed.Failed}},
		Mission: c.Lifetime.Mission.Length(), Steps: cmp.Or(c.Lifetime.Steps, DefaultSteps), Crews: c.Lifetime.Crews,
	}
	if c.Method == Emulate {
		s.InCycles, s.Mission, s.Script = true, cmp.Or(s.Mission, float64(p.Run.End())), nil
		for _, d := range p.script {
			s.Script = append(s.Script, lifetime.Change{At: float64(d.At), Fail: d.Fail, Repair: d.Repair})
		}
	}
	cause := cuts.Cause(0)
	add := func(causes int, law *lifetime.Law) {
		for range causes {
			if law.MTTF > 0 && len(fixed.Parts(cause)) > 0 {
				s.Components = append(s.Components, lifetime.Component{Cause: cause, Key: keys[cause], Law: law})
			}
			cause++
		}
	}
	shared := map[[2]int]*lifetime.Law{}
	p.eachSize(func(class virtualnode.Class, ports, parts int) {
		size := [2]int{int(class), ports}
		if shared[size] == nil {
			shared[size] = new(c.law(class).lengths().Faster(c.growth(ports)))
		}
		add(parts, shared[size])
	})
	for _, g := range c.Groups {
		add(1, new(g.Life.lengths()))
	}
	return lifetime.NewModel(s)
}

func (lifetimeModel) check(c *Campaign) error {
	s := &c.Lifetime
	err := cmp.Or(
		c.checkTime(missionKey, s.Mission),
		checkEach(c, "campaign.mttf", s.MTTF.All, s.MTTF.Kinds, c.checkLife),
		checkEach(c, "campaign.mttr", s.MTTR.All, s.MTTR.Kinds, c.checkTime),
		checkEach(c, "campaign.shape", s.Shape.All, s.Shape.Kinds, checkShape),
		setting.CheckRange("campaign.crews", cmp.Or(s.Crews, 1), 1, MaxCrews),
		setting.CheckRange("campaign.steps", cmp.Or(s.Steps, 1), 1, maxSteps),
		c.checkJob(),
	)
	for _, g := range c.Groups {
		err = cmp.Or(err, c.checkLife(g.key()+".mttf", g.Life.MTTF), c.checkTime(g.key()+".mttr", g.Life.MTTR), checkShape(g.key()+".shape", g.Life.Shape))
	}
	switch {
	case err != nil:
		return err
	case !s.MTTF.All.Given() && s.MTTF.Kinds == nil && len(c.Groups) == 0:
		return topology.Refuse("campaign.mttf", "nothing would ever fail; give the mean lives, such as `mttf: {switch: 500000h, link: 50FIT}`, or in cycles if emulated")
	case c.Method == Structural && !s.Mission.Given():
		return topology.Refuse(missionKey, "a structural campaign needs the length of the mission; add it, such as `mission: 10y`")
	}
	return nil
}

// checkOn refuses a mission that does not fit the run, or in which too much happens.
func (lifetimeModel) checkOn(p *Plan) error {
	c := &p.Campaign
	m := p.LifeModel()
	limit, remedy := math.Floor(structuralEvents/m.EventCost()), "shorten the mission, or raise mttf"
	if c.Method == Emulate {
		if m.Mission != math.Floor(m.Mission) {
			return topology.Refuse(missionKey, "%v is not a whole number of cycles; round it", c.Lifetime.Mission)
		}
		if m.Mission > float64(p.Run.End()) {
			return topology.Refuse(missionKey, "%v is longer than the %d cycles of run.warmup and run.cycles; raise run.cycles to %.0f, or leave mission out to make it the whole run",
				c.Lifetime.Mission, p.Run.End(), m.Mission-float64(p.Run.Warmup))
		}
		limit, remedy = emulatedEvents, remedy+", or use `method: structural`"
	}
	if events := m.Events(); events > limit {
		return topology.Refuse("campaign.mttf", "a mission would have about %.3g faults and repairs, past the limit of %.0f for this machine and method; %s", events, limit, remedy)
	}
	return nil
}

// Limits on the mean number of faults and repairs in one mission. That of structural
// trials is divided by the model's EventCost.
const (
	emulatedEvents   = 10_000
	structuralEvents = 200_000_000
)

func (lifetimeModel) notes(p *Plan) []virtualnode.Note {
	var notes noteList
	c := &p.Campaign
	fails := func(class virtualnode.Class) bool { return c.law(class).MTTF.Given() }
	for _, kind := range PartKinds() {
		_, repaired := c.Lifetime.MTTR.Kinds[string(kind)]
		_, shaped := c.Lifetime.Shape.Kinds[string(kind)]
		if (repaired || shaped) && !slices.ContainsFunc(kind.classes(), fails) {
			notes.add("campaign.mttf", "%s has no mttf and never fails, so its mttr or shape is ignored", kind)
		}
	}
	if c.Lifetime.Crews > 0 && !p.LifeModel().Repairs() {
		notes.add("campaign.crews", "ignored, since nothing that fails has an mttr")
	}
	if c.Method == Structural && slices.ContainsFunc(p.script, func(d Disturbance) bool { return d.At > 0 }) {
		notes.add("faults", "a structural campaign has no cycles, so the parts that the script leaves failed are down for the whole mission")
	}
	return notes
}

package faults

import (
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Causes counts the parts and the groups. A cuts.Cause is the index of one of them.
func (p *Plan) Causes() int { return p.Machine.Hardware().Parts() + len(p.groups) }

// CauseName returns the name of a part, or group/NAME.
func (p *Plan) CauseName(c cuts.Cause) string {
	if group := int(c) - p.Machine.Hardware().Parts(); group >= 0 {
		return p.Campaign.Groups[group].causeName()
	}
	return p.Machine.Name(switchnet.Part(c))
}

// causeKeys returns, by cause, the key of its random numbers.
func (p *Plan) causeKeys() []sample.Key {
	h, keys := p.Machine.Hardware(), make([]sample.Key, p.Causes())
	for c := range keys {
		if link := c - len(h.Devices); link >= 0 && link < len(h.Links) {
			keys[c] = keys[h.Links[link].A].Join(keys[h.Links[link].B])
			if p.Machine.Parallel(switchnet.Link(link)) > 0 {
				keys[c] = sample.NewKey(p.Seed, p.CauseName(cuts.Cause(c)))
			}
		} else {
			keys[c] = sample.NewKey(p.Seed, p.CauseName(cuts.Cause(c)))
		}
	}
	return keys
}

// causeRange is consecutive causes with one probability, as faultModel.chance gives it.
type causeRange struct {
	from, to    int
	probability float64
}

// extendRanges adds the next causes.
func extendRanges(ranges []causeRange, causes int, probability float64) []causeRange {
	if len(ranges) == 0 {
		return []causeRange{{0, causes, probability}}
	}
	last := &ranges[len(ranges)-1]
	if last.probability != probability {
		return append(ranges, causeRange{last.to, last.to + causes, probability})
	}
	last.to += causes
	return ranges
}

// causeRanges covers all causes.
func (p *Plan) causeRanges() (ranges []causeRange) {
	c, model := &p.Campaign, p.Campaign.Model.impl()
	add := func(causes int, possible bool, probability float64) {
		probability = model.chance(probability)
		if !possible {
			probability = 0
		}
		ranges = extendRanges(ranges, causes, probability)
	}
	p.eachSize(func(class virtualnode.Class, ports, parts int) {
		add(parts, c.canFail(class) && model.fails(class), c.Chance(class, ports))
	})
	for i, g := range c.Groups {
		add(1, len(p.groups[i]) > 0, g.Probability)
	}
	return ranges
}

// possibleCauses lists those that can happen.
func (p *Plan) possibleCauses() (causes []int32) {
	for _, s := range p.causeRanges() {
		for c := s.from; c < s.to && s.probability > 0; c++ {
			causes = append(causes, int32(c))
		}
	}
	return causes
}

// System returns the machine as its script leaves it, with the ways in which its campaign breaks it.
// Under a model with a fixed count every possible cause has the chance 1, and under a timed one none has any.
func (p *Plan) System() cuts.System {
	s := p.fixedSystem()
	s.Chances = make([]float64, p.Causes())
	for _, r := range p.causeRanges() {
		for c := r.from; c < r.to; c++ {
			s.Chances[c] = r.probability
		}
	}
	return s
}

// fixedSystem is System without the chances.
func (p *Plan) fixedSystem() cuts.System {
	return cuts.System{Machine: p.Machine, Tunnels: p.Network.Routing.TakesTunnels(), Failed: p.ScriptedFailures().List(), Groups: p.groups}
}

// FaultsOn returns a function that gives any machine the plan's script and about the plan's random faults, as
// independent probabilities. Names that the machine lacks are left out. Goroutines may share the function.
func (p *Plan) FaultsOn() func(*virtualnode.Machine) cuts.System {
	e := p.Experiment
	e.Campaign = p.Campaign.Model.impl().asIndependent(p)
	return func(m *virtualnode.Machine) cuts.System {
		on := Plan{Experiment: e.FittedTo(m), Machine: m.WithMinSpeed(e.Campaign.MinSpeed)}
		// These cannot fail: the script has passed on the plan's own machine, and FittedTo only removes names.
		_, _ = on.resolveScript(nil), on.resolveGroups(nil)
		return on.System()
	}
}

func (p *Plan) possibleCount() (count int) {
	for _, s := range p.causeRanges() {
		if s.probability > 0 {
			count += s.to - s.from
		}
	}
	return count
}

// BlindTo reports whether the routing may keep sending packets into some of these failed parts, though
// there is another way. virtualnode.Service assumes that it does not, and would then be too optimistic.
// A rule routes only between switches, so no other part matters.
func (p *Plan) BlindTo(failed []switchnet.Part) bool {
	return slices.ContainsFunc(failed, func(part switchnet.Part) bool {
		class := p.Machine.Class(part)
		return class == virtualnode.SwitchClass || class == virtualnode.SwitchLinkClass
	}) && p.blindRouting()
}

// Blind reports whether BlindTo holds for some fault that a trial of the campaign may have.
// Its survival, fatal sets and importance then say nothing.
func (p *Plan) Blind() bool {
	return p.blindRouting() && p.BlindTo(append(p.ScriptedFailures().List(), p.Campaign.Model.impl().possibleParts(p)...))
}

// FatalSetsKey is equal for plans that have the same machine and the same fatal sets.
func (p *Plan) FatalSetsKey() string {
	s := p.fixedSystem()
	key := fmt.Appendf(nil, "%p %v %v %v", s.Machine, s.Tunnels, s.Failed, s.Groups)
	for _, r := range p.causeRanges() {
		key = fmt.Append(key, r.to, r.probability > 0)
	}
	return string(key)
}

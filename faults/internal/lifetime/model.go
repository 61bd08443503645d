// Package lifetime follows a machine through time, while its parts fail and are repaired.
//
// Each part, and each group of parts, has a [Law] of its own. Its lives and repairs come from a
// stream keyed by the seed, its name and the trial, so two machines see the same history in the
// parts that they both have.
package lifetime

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// System is a machine with the lives of its parts. A part is down while its own life, one of its groups
// or the script has it down. All times are in one unit, and everything is new at time 0.
type System struct {
	Machine    *virtualnode.Machine
	Tunnels    bool // as for Machine.Serve
	Groups     [][]switchnet.Part
	Components []Component
	Script     []Change // in order of time
	Mission    float64
	Crews      int // the most repairs at one time, first come, first served; 0 for no limit
	Steps      int // into which the mission is divided for its table
	// InCycles moves each random event to the start of the cycle in which it falls, but none to time 0.
	InCycles bool
}

// Component is a part or a group that can fail.
type Component struct {
	Cause cuts.Cause
	Key   sample.Key
	Law   *Law // with an MTTF. Those that share a law should share the pointer.
}

// Change is what fails and is repaired at one time.
type Change struct {
	At           float64
	Fail, Repair []switchnet.Part
}

// Model is a system that is ready for trials. It never changes, so goroutines may share it.
type Model struct {
	System
	// Times lists the ends of the steps, from 0 to the mission.
	Times []float64

	cohorts  []cohort
	cohortOf []int32 // by component
	horizons []float64
	batch    func() *virtualnode.Batch
}

// cohort is the components that share one law.
type cohort struct {
	distribution
	components []int32
	keys       []sample.Key
	// By horizon: a first life that ends before it has a draw of at most this.
	limits []uint64
}

// NewModel prepares a system.
func NewModel(s System) *Model {
	m := &Model{System: s, cohortOf: make([]int32, len(s.Components))}
	m.batch = sync.OnceValue(func() *virtualnode.Batch { return s.Machine.NewBatch(s.Tunnels) })
	for step := range s.Steps {
		at := s.Mission * float64(step) / float64(s.Steps)
		if s.InCycles {
			at = math.Floor(at)
		}
		m.Times = append(m.Times, at)
	}
	m.Times = append(slices.Compact(m.Times), s.Mission)

	index := map[*Law]int32{}
	for i, component := range s.Components {
		at, known := index[component.Law]
		if !known {
			at = int32(len(m.cohorts))
			index[component.Law], m.cohorts = at, append(m.cohorts, cohort{distribution: component.Law.distribution()})
		}
		c := &m.cohorts[at]
		c.components, c.keys, m.cohortOf[i] = append(c.components, int32(i)), append(c.keys, component.Key), at
	}
	m.placeHorizons()
	return m
}

// sum adds up a figure over all components.
func (m *Model) sum(of func(*distribution, float64) float64, by float64) (sum float64) {
	for i := range m.cohorts {
		c := &m.cohorts[i]
		sum += float64(len(c.components)) * of(&c.distribution, by)
	}
	return sum
}

// placeHorizons lets a trial compute only the lives that end before its next horizon. The first horizon lies past
// the faults of most missions. By each further one, twice as many first lives are expected to have ended.
func (m *Model) placeHorizons() {
	usual := m.sum((*distribution).cdf, m.Mission)
	for failures := usual + 2*math.Sqrt(usual) + 6; failures < float64(len(m.Components)); failures *= 2 {
		low, high := -200.0, 200.0 // logarithms
		for range 20 {
			if mid := (low + high) / 2; m.sum((*distribution).cdf, math.Exp(mid)) < failures {
				low = mid
			} else {
				high = mid
			}
		}
		m.horizons = append(m.horizons, math.Exp(high))
	}
	m.horizons = append(m.horizons, math.Inf(1))
	for i := range m.cohorts {
		c := &m.cohorts[i]
		for _, horizon := range m.horizons {
			const rounding = 1e-9
			limit := uint64(math.MaxUint64)
			if share := c.cdf(horizon) + rounding; share < 1 {
				limit = uint64(share * (1 << 64))
			}
			c.limits = append(c.limits, limit)
		}
	}
}

// Events is at least the mean number of random faults and repairs in the mission.
func (m *Model) Events() float64 { return m.sum((*distribution).events, m.Mission) }

// Repairs reports whether anything that fails at random is repaired.
func (m *Model) Repairs() bool {
	return slices.ContainsFunc(m.cohorts, func(c cohort) bool { return c.mttr > 0 })
}

// WaitsOrAges reports whether repairs may wait for crews, or repaired components age.
func (m *Model) WaitsOrAges() bool {
	return slices.ContainsFunc(m.cohorts, func(c cohort) bool { return c.mttr > 0 && (m.Crews > 0 || c.shape != 1) })
}

// AtMissionEnd gives each cause its chance of having failed in the mission, on the machine as the script leaves it.
// If nothing is repaired, that system fails exactly as often as a mission has an outage.
func (m *Model) AtMissionEnd() cuts.System {
	h := m.Machine.Hardware()
	failed := h.NewPartSet()
	for _, c := range m.Script {
		for _, p := range c.Fail {
			failed.Put(p, true)
		}
		for _, p := range c.Repair {
			failed.Put(p, false)
		}
	}
	s := cuts.System{Machine: m.Machine, Tunnels: m.Tunnels, Failed: failed.List(), Groups: m.Groups, Chances: make([]float64, h.Parts()+len(m.Groups))}
	for _, c := range m.cohorts {
		cdf := c.cdf(m.Mission)
		for _, i := range c.components {
			s.Chances[m.Components[i].Cause] = cdf
		}
	}
	return s
}

// BoundToFail reports whether every trial has an outage in the end. Otherwise none has one after its script, if the machine is monotone.
func (m *Model) BoundToFail() bool {
	failures := m.AtMissionEnd()
	tester := cuts.NewTester(&failures)
	for _, component := range m.Components {
		tester.Strike(component.Cause, math.MaxUint64)
	}
	return tester.Survivors() == 0
}

// EventCost is the time of an event, relative to that on a machine of up to 1,000 parts.
func (m *Model) EventCost() float64 { return max(1, float64(m.Machine.Hardware().Parts())/1000) }

// Cap is the number of events past the mission after which a trial without an outage is censored.
// Without repair the events run out by themselves.
func (m *Model) Cap() int64 {
	if !m.Repairs() {
		return math.MaxInt64 / 2
	}
	return int64(4e6 / m.EventCost())
}

// Followed says how many of some trials to follow to their first outage. That is none unless the model is
// BoundToFail, and all unless repair makes it take too long. The number is fixed beforehand, from separate pilot
// trials, since stopping when the time is up would favour short lives. The only error is that of the context.
func (m *Model) Followed(ctx context.Context, trials int64) (int64, error) {
	const (
		pilots, firstPilot = 16, 1 << 62
		fewest             = 10
		base, perTrial     = 20e6, 250 // events
	)
	switch {
	case !m.BoundToFail():
		return 0, nil
	case !m.Repairs() || trials <= fewest:
		return trials, nil
	}
	r := m.NewRunner()
	var pilot Totals
	for trial := int64(firstPilot); pilot.Trials < pilots && pilot.EventsBeyond < m.Cap(); trial++ {
		t, err := r.Run(ctx, trial, trial+1, math.MaxInt64)
		if err != nil {
			return 0, err
		}
		pilot.Merge(t)
	}
	each := m.EventCost() * float64(pilot.EventsBeyond) / float64(pilot.Trials)
	return int64(min(float64(trials), max(fewest, (base+perTrial*float64(trials))/each))), nil
}

package faults

import (
	"maps"
	"math"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// strikes returns the cycle at which each part fails in a trial, by name.
func strikes(s *Sampler, trial int64) map[string]switchnet.Cycle {
	at := map[string]switchnet.Cycle{}
	for _, d := range s.Trial(trial) {
		for _, part := range d.Fail {
			at[s.plan.Machine.Name(part)] = d.At
		}
	}
	return at
}

func TestDesignsSeeTheSameFaultsInThePartsThatTheyShare(t *testing.T) {
	var samplers []*Sampler
	for i, layout := range virtualnode.Layouts() {
		e := protected(layout)
		e.Campaign.Probability, e.Nodes.Spares = 0.1, i%2
		samplers = append(samplers, samplerOf(t, planOf(t, e)))
	}
	shared := func(a, b *Sampler, trial int64) map[string]switchnet.Cycle {
		at := strikes(a, trial)
		maps.DeleteFunc(at, func(name string, _ switchnet.Cycle) bool {
			_, err := b.plan.Machine.Part(name)
			return err != nil
		})
		return at
	}
	compared := 0
	for trial := int64(0); trial < 300; trial += 7 {
		for i, a := range samplers {
			for _, b := range samplers[:i] {
				x, y := shared(a, b, trial), shared(b, a, trial)
				compared += len(x)
				if !maps.Equal(x, y) {
					t.Fatalf("trial %d: %v in %s, %v in %s", trial, x, a.plan.Nodes.Layout, y, b.plan.Nodes.Layout)
				}
			}
		}
	}
	reseeded := samplers[0].plan.Experiment
	reseeded.Seed++
	if compared < 1000 || maps.Equal(strikes(samplers[0], 0), strikes(samplerOf(t, planOf(t, reseeded)), 0)) {
		t.Errorf("only %d faults were compared, or the seed does not matter", compared)
	}
}

func TestEachKindFailsWithItsProbability(t *testing.T) {
	const trials = 6400
	for name, c := range map[string]struct {
		parts  []PartKind
		byKind map[PartKind]float64
		want   [virtualnode.Classes]float64
	}{
		"all":     {parts: PartKinds(), want: [...]float64{0.1, 0.1, 0.1, 0.1, 0.1, 0.1}},
		"some":    {parts: []PartKind{Processors, NodeLinks}, want: [...]float64{0, 0.1, 0, 0, 0, 0.1}},
		"none":    {},
		"by kind": {PartKinds(), map[PartKind]float64{Switches: 0.3, Links: 0.05}, [...]float64{0.3, 0, 0, 0, 0.05, 0.05}},
		"halves":  {PartKinds(), map[PartKind]float64{VNSUnits: 1, Links: 0.05, SwitchLinks: 0}, [...]float64{0, 0, 1, 0, 0, 0.05}},
	} {
		e := DefaultExperiment()
		e.Nodes.InnerNetwork = true
		e.Campaign.Parts, e.Campaign.Probability, e.Campaign.ProbabilityByKind = c.parts, 0.1, c.byKind
		p := planOf(t, e)
		s := samplerOf(t, p)
		var failures [virtualnode.Classes]float64
		for trial := range int64(trials) {
			for _, d := range s.Trial(trial) {
				for _, part := range d.Fail {
					failures[p.Machine.Class(part)]++
				}
			}
		}
		for class, want := range c.want {
			n := trials * float64(p.Machine.Count(virtualnode.Class(class)))
			if got := failures[class] / n; math.Abs(got-want) > 4*math.Sqrt(want*(1-want)/n) {
				t.Errorf("%s: %v fails at %v, want %v", name, virtualnode.Class(class), got, want)
			}
		}
	}
}

func TestCountAndStrike(t *testing.T) {
	for _, c := range []struct {
		strike      Strike
		first, last switchnet.Cycle
	}{{Strike{During: true}, 200, 209}, {Strike{}, 0, 0}, {Strike{At: 77}, 77, 77}} {
		e := protected(virtualnode.Hybrid)
		e.Run.Cycles, e.Campaign.Strike = 20, c.strike
		e.Campaign.Model, e.Campaign.Count, e.Campaign.Parts, e.Campaign.Corrupt = ByCount, 3, []PartKind{Switches, VNSUnits}, 0.25
		s := samplerOf(t, planOf(t, e))
		first, last, corrupted := never, switchnet.Cycle(0), 0
		for trial := range int64(400) {
			if at := strikes(s, trial); len(at) != 3 {
				t.Fatalf("trial %d: %v", trial, at)
			}
			previous := switchnet.Cycle(-1)
			for _, d := range s.Trial(trial) {
				if d.At <= previous {
					t.Fatalf("trial %d is out of order", trial)
				}
				first, last, previous, corrupted = min(first, d.At), max(last, d.At), d.At, corrupted+len(d.Corrupt)
			}
		}
		if first != c.first || last != c.last || corrupted < 610 || corrupted > 790 { // 700, within four deviations
			t.Errorf("%+v: strikes from %d to %d, and %d corruptions", c.strike, first, last, corrupted)
		}
	}
}

// Trial returns the random disturbances of a trial in order of time, one for each cycle that has any.
// It emulates nothing, so it ignores Strike.Auto.
func (s *Sampler) Trial(trial int64) []Disturbance { return s.trialWithin(trial, nil) }

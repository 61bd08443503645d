package faults

import (
	"slices"
	"testing"

	"github.com/tritnet/tritnet/virtualnode"
)

func TestInnerNetworksFailAndChangeNeitherOtherFaultsNorSurvival(t *testing.T) {
	for _, layout := range virtualnode.Layouts() {
		e := protected(layout)
		e.Campaign.Probability = 0.05
		bare, inner := planOf(t, e), planOf(t, with(e, func(e *Experiment) { e.Nodes.InnerNetwork = true }))
		// Nodes -1 and 1 have two processors each.
		if more := inner.Machine.Cost(e.Costs) - bare.Machine.Cost(e.Costs); more != 2*(4+2*2) {
			t.Errorf("%s: inner networks cost %v", layout, more)
		}
		crossbars := 0
		samplers := [2]*Sampler{samplerOf(t, bare), samplerOf(t, inner)}
		for trial := range int64(200) {
			var names [2][]string
			var speed [2]float64
			for i, p := range []*Plan{bare, inner} {
				failed := p.Machine.Hardware().NewPartSet()
				for _, d := range samplers[i].trialWithin(trial, nil) {
					d.applyTo(failed)
				}
				for _, part := range failed.List() {
					name := p.Machine.Name(part)
					if again, err := p.Machine.Part(name); again != part {
						t.Fatalf("%s: %v", name, err)
					}
					if _, err := bare.Machine.Part(name); err == nil {
						names[i] = append(names[i], name)
					}
					crossbars += int(count(p.Machine.Class(part) == virtualnode.InnerClass))
				}
				service := p.Serve(failed)
				speed[i] = float64(service.Performance) + 100*float64(service.NodesServed)
			}
			if !slices.Equal(names[0], names[1]) || speed[0] != speed[1] {
				t.Fatalf("%s, trial %d: faults %v give %v", layout, trial, names, speed)
			}
		}
		if crossbars == 0 {
			t.Errorf("%s: no inner network failed", layout)
		}
	}
}

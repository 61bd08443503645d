package faults

import (
	"testing"

	"github.com/tritnet/tritnet/virtualnode"
)

func TestSharedDrawsAndIslandsChangeNoOutcome(t *testing.T) {
	var alone, sharing []*Evaluator
	for i, layout := range virtualnode.Layouts() {
		e := DefaultExperiment()
		e.Nodes.Layout, e.Nodes.Backups.Auto, e.Campaign.Method = layout, true, Structural
		e.Campaign.Probability, e.Seed = 0.1*float64(1+i%2), uint64(1+i/4)
		p := planOf(t, e)
		slower := *p
		slower.Machine = p.Machine.WithMinSpeed(0.5)
		for _, p := range []*Plan{p, &slower} {
			evaluator, err := NewEvaluator(p)
			if err != nil {
				t.Fatal(err)
			}
			alone, sharing = append(alone, evaluator), append(sharing, evaluator.Clone())
		}
		if sharing[2*i+1].Follow(sharing[2*i]); !sharing[2*i+1].follows {
			t.Errorf("%s does not follow itself at half speed", layout)
		}
	}
	if sharing[0].Follow(sharing[2]); sharing[0].follows {
		t.Error("an evaluator follows other hardware")
	}
	turn := ShareDraws(sharing)
	for _, block := range []int64{0, 1, turn, 0, 3 * turn, 1} {
		for i := range alone {
			if *sharing[i].Block(block) != *alone[i].Block(block) || sharing[i].Unshared(block) != alone[i].Unshared(block) {
				t.Fatalf("evaluator %d differs in block %d", i, block)
			}
		}
	}
}

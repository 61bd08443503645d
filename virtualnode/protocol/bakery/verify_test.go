package bakery

import (
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/variant"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
	"github.com/tritnet/tritnet/virtualnode/verify"
)

func small(kind Registers) *Spec {
	s := contended(kind, 1)
	s.Entries = 2
	return s
}

func TestTheCheckerPassesIt(t *testing.T) {
	for _, kind := range kinds {
		s := small(kind)
		variant.Holds(t, s, protocoltest.Path(1))
		variant.Holds(t, s, protocoltest.Path(2))
		s.Channel = protocol.NewChannel(protocol.Reorder)
		variant.Holds(t, s, protocoltest.Path(2))
	}
}

func TestTheCheckerPassesThreeNodes(t *testing.T) {
	s := small(Safe)
	s.Entries, s.MaxGarbage, s.ParallelReads = 1, 1, false
	if r, err := verify.Check(t.Context(), s, protocoltest.Path(3), verify.Defaults()); err != nil || !r.Holds() {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestTheCheckerCatchesEachBrokenVariant(t *testing.T) {
	for _, kind := range kinds {
		for _, spec := range broken(*small(kind)) {
			variant.Breaks(t, spec, protocoltest.Path(2))
		}
	}
}

// With no safety monitor left, the search for fair cycles alone must find the endless spin.
func TestStarvationIsAFairCycle(t *testing.T) {
	spec := variant.Spec{Spec: liveness{small(Atomic)}, Wrap: hoarding}
	r, err := verify.Check(t.Context(), spec, protocoltest.Path(2), verify.Defaults())
	if err != nil || r.FairCycles == 0 || r.Violations != 0 {
		t.Errorf("%+v, %v", r, err)
	}
}

type liveness struct{ *Spec }

func (l liveness) Build(g *protocol.Graph) protocol.System {
	system := l.Spec.Build(g)
	monitors := system.Observer.(*protocol.Watch).Monitors
	for i := range monitors {
		monitors[i].Step = nil
	}
	return system
}

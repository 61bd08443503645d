package spanningtree

import (
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol/internal/algotest"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/tree"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
)

type flaw = algotest.Flaw[*node]

func TestOneMessageEachWayOnEveryLink(t *testing.T) {
	for seed := range uint64(300) {
		s := algotest.NewSample(seed)
		r := algotest.Finish(t, protocoltest.New(Default(), s.Graph), seed, s.Lost...)
		if got := r.Figure("messages").Number; got != 2*s.M {
			t.Fatalf("seed %d: %d messages on %d links", seed, got, s.M)
		}
	}
}

func TestMonitorsCatchFlaws(t *testing.T) {
	algotest.CatchEach(t, Default(), protocoltest.Ring(7),
		flaw{Monitor: tree.Spans, Name: "adopts every searcher", Handle: func(n *node, link int, m process.Message) {
			n.Handle(link, m)
			if m.Kind == search {
				n.Parent = link
			}
		}},
		flaw{Monitor: tree.SilentAfter, Name: "reports at the first echo", Handle: func(n *node, link int, m process.Message) {
			if n.IsRoot {
				n.Decide(0)
			}
			n.Handle(link, m)
		}},
		flaw{Monitor: tree.Terminates, Name: "takes only an echo for an answer", Handle: func(n *node, link int, m process.Message) {
			if m.Kind == echo || n.Distance == tree.Far {
				n.Handle(link, m)
			}
		}},
	)
}

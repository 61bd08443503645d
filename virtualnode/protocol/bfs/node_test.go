package bfs

import (
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol/internal/algotest"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/tree"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
)

type flaw = algotest.Flaw[*node]

func TestMessagesWithinTheBound(t *testing.T) {
	for seed := range uint64(300) {
		s := algotest.NewSample(seed)
		r := algotest.Finish(t, protocoltest.New(Default(), s.Graph), seed, s.Lost...)
		bound := 4*s.M + 2*(s.N-1)*r.Figure("depth").Number
		if got := r.Figure("messages").Number; got < 2*s.M || got > bound {
			t.Fatalf("seed %d: %d messages, want %d to %d", seed, got, 2*s.M, bound)
		}
	}
}

func TestMonitorsCatchFlaws(t *testing.T) {
	hasty := func(n *node, link int, m process.Message) {
		if n.IsRoot {
			n.Decide(0)
		}
		n.Handle(link, m)
	}
	algotest.CatchEach(t, Default(), protocoltest.Ring(7),
		flaw{Monitor: tree.Spans, Name: "reports at the first answer", Handle: hasty},
		flaw{Monitor: tree.SilentAfter, Name: "reports at the first answer", Handle: hasty},
		flaw{Monitor: tree.Shortest, Name: "searches on without waiting for the round", Handle: func(n *node, link int, m process.Message) {
			switch {
			case m.Kind != search:
				n.Handle(link, m)
			case n.Distance != tree.Far:
				n.Send(link, process.Message{Kind: barren})
			default:
				n.Relax(link, m.A)
				n.finder, n.closed[link] = link, true
				n.search(m.A + 1)
				n.answer()
			}
		}},
		flaw{Monitor: tree.Terminates, Name: "ignores a second search", Handle: func(n *node, link int, m process.Message) {
			if m.Kind != search || n.Distance == tree.Far || link == n.finder {
				n.Handle(link, m)
			}
		}},
	)
}

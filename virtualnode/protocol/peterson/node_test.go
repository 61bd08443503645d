package peterson

import (
	"math/bits"
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol/internal/algotest"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/election"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
)

type flaw = algotest.Flaw[*node]

func bound(n int64) int64 { return 2*n*int64(bits.Len64(uint64(n))-1) + n }

func TestAtMost2nLogNMessages(t *testing.T) {
	for _, n := range []int64{1, 2, 3, 4, 5, 7, 8, 15, 16, 33, 64, 127, 513} {
		most := int64(0)
		for _, order := range []election.Order{election.Ascending, election.Descending, election.Random} {
			spec := Default()
			spec.Order = order
			net := protocoltest.New(spec, protocoltest.Path(int(n)))
			for seed := range uint64(1 + 200/n) {
				r := algotest.Finish(t, net, seed)
				got := r.Figure("identifier_messages").Number
				if most = max(most, got); got > bound(n) || r.Figure("messages").Number != got+n {
					t.Errorf("%d nodes, %s, bound %d: %+v", n, order, bound(n), r)
				}
				if order != election.Random && n > 1 && got != 3*n { // one phase leaves one node
					t.Errorf("%d nodes, %s: %d messages, want 3n", n, order, got)
				}
			}
		}
		t.Logf("%d nodes: at most %d of %d", n, most, bound(n))
	}
}

// With the bits of each position reversed, exactly half of the active nodes survive each phase.
func TestTheBoundIsReached(t *testing.T) {
	for k := 1; k <= 7; k++ {
		n := int64(1) << k
		net := protocoltest.New(Default(), protocoltest.Path(int(n)))
		begin := net.System.Begin
		net.System.Begin = func(served []bool) {
			begin(served)
			for i, v := range algotest.Nodes[*node](net.System) {
				v.ID = 1 + int64(bits.Reverse8(uint8(i))>>(8-k))
			}
		}
		if got := algotest.Finish(t, net, 1).Figure("identifier_messages").Number; got != bound(n) {
			t.Errorf("%d nodes: %d messages, want %d", n, got, bound(n))
		}
	}
}

func TestMonitorsCatchFlaws(t *testing.T) {
	second := func(n *node, m process.Message) bool { return m.Kind == claim && n.nearer != none }
	algotest.CatchEach(t, Default(), protocoltest.Path(7),
		flaw{Monitor: election.OneLeader, Name: "wins by surviving a phase", Handle: func(n *node, link int, m process.Message) {
			if second(n, m) && n.nearer > max(n.held, m.A) {
				n.Proclaim(n.Number)
			}
			n.Handle(link, m)
		}},
		flaw{Monitor: election.GreatestWins, Name: "keeps its own identifier", Handle: func(n *node, link int, m process.Message) {
			if second(n, m) && n.nearer > max(n.held, m.A) {
				n.stand(n.held)
			} else {
				n.Handle(link, m)
			}
		}},
		flaw{Monitor: election.AllLearn, Name: "relays nothing", Handle: func(n *node, link int, m process.Message) {
			if n.held != none {
				n.Handle(link, m)
			}
		}},
	)
}

package floodmax

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol/internal/algotest"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/election"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
)

type flaw = algotest.Flaw[*node]

func TestGreatestWinsWithinTheBound(t *testing.T) {
	for seed := range uint64(300) {
		s := algotest.NewSample(seed)
		net := protocoltest.New(Default(), s.Graph)
		r := algotest.Finish(t, net, seed, s.Lost...)
		nodes := slices.DeleteFunc(algotest.Nodes[*node](net.System), func(n *node) bool { return slices.Contains(s.Lost, n.Self) })
		greatest := slices.MaxFunc(nodes, func(a, b *node) int { return int(a.ID - b.ID) })
		got := r.Figure("identifier_messages").Number
		if r.Figure("leader").Text != fmt.Sprint("node ", s.Numbers[greatest.Self]) ||
			got < 2*s.M || got > 2*s.M*s.N || r.Figure("messages").Number != got+s.N-1 {
			t.Fatalf("seed %d, %d nodes, %d links: %+v", seed, s.N, s.M, r)
		}
	}
}

func TestMonitorsCatchFlaws(t *testing.T) {
	hasty := func(n *node, link int, m process.Message) {
		if m.Kind == flood && m.A < n.greatest {
			m.A = n.greatest
		}
		n.Handle(link, m)
	}
	algotest.CatchEach(t, Default(), protocoltest.Ring(7),
		flaw{Monitor: election.OneLeader, Name: "takes a lesser flood for an answer", Handle: hasty},
		flaw{Monitor: election.GreatestWins, Name: "takes a lesser flood for an answer", Handle: hasty},
		flaw{Monitor: election.AllLearn, Name: "forgets its children", Handle: func(n *node, link int, m process.Message) {
			if m.Kind == echo {
				m.Kind = flood
			}
			n.Handle(link, m)
		}},
	)
}

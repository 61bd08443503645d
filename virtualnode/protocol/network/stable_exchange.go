package network

import (
	"fmt"
	"math/rand/v2"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Exchange returns the automata of Build. They count nothing, so their states are finite as they are.
func (s *StableLeader) Exchange(g *protocol.Graph) protocol.Exchange {
	system := s.Build(g)
	e := system.Observer.(*stableObserver).StableNodes
	system.Describe = e.DescribeMessage
	return protocol.Exchange{
		System:       system,
		DescribeNode: func(n protocol.Node) string { return e.DescribeNode(g, n) },
		Corrupt: func(r *rand.Rand) {
			for _, a := range system.Automata {
				a.Corrupt(r)
			}
		},
	}
}

// DescribeNode puts the state of a node of a healthy machine into words.
func (e *StableNodes) DescribeNode(g *protocol.Graph, at protocol.Node) string {
	n := &e.nodes[at]
	text := n.describe(g, at, n.claim.describe())
	if n.leads {
		text += ", leads"
	}
	return text
}

// DescribeMessage puts a message of the election into words.
func (*StableNodes) DescribeMessage(payload []byte) string {
	w := parseStableMessage(payload)
	switch {
	case w.withdrawn:
		return "withdrawn from " + w.claim.describe()
	case w.child:
		return w.claim.describe() + " as a child"
	}
	return w.claim.describe()
}

func (c claim) describe() string {
	number := (int(c.leader()) + 1) / 2
	if idOf(number) != c.leader() {
		number = -number
	}
	return fmt.Sprintf("node %d at %d", number, c.hops())
}

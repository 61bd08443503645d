package stableleader

import (
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// memory is the election in shared memory. Only the order of the ids matters, so they are dense.
// Id 0 is a leader that has been lost, and which the size of the machine still counts.
type memory struct {
	graph *protocol.Graph
	rules []rules  // by Node
	names []string // by id
	hear  func(rules, state, int, word) state
}

const (
	hears protocol.Action = iota
	stands
)

// SharedMemory returns the form in which a node reads a neighbour's word whenever it likes.
func (*Spec) SharedMemory(g *protocol.Graph) protocol.SharedMemory {
	return newMemory(g, rules.hear).form()
}

func newMemory(g *protocol.Graph, hear func(rules, state, int, word) state) *memory {
	m := &memory{graph: g, rules: make([]rules, len(g.Numbers)), names: []string{"a lost node"}, hear: hear}
	for i, number := range slices.SortedFunc(slices.Values(g.Numbers), byPreference) {
		n, _ := g.Find(number)
		m.rules[n], m.names = rules{id(i + 1), len(g.Numbers) + 1}, append(m.names, fmt.Sprint("node ", number))
	}
	return m
}

func (m *memory) form() protocol.SharedMemory {
	locals := make([]int, len(m.rules))
	for n, r := range m.rules {
		locals[n] = 2 + (len(m.graph.Neighbours[n])+1)*int(r.self)*(r.size-1)
	}
	return protocol.SharedMemory{
		Locals: locals, Moves: m.moves, Describe: m.describe, Silent: true,
		Goal:      protocol.Invariant{Name: "all name the first node", Holds: m.agreed},
		Safety:    []protocol.Invariant{{Name: property, Holds: m.agreed}},
		Signature: protocol.Signature{hears: {Name: "hear", HasArg: true}, stands: {Name: "stand"}},
		Note: "Nodes read their neighbours directly, a wait may end at any time, and claims may name one lost node " +
			"that is preferred to all. States that a node rejects before it speaks are left out.",
	}
}

// state decodes a node's state: standing, empty, and then each role with each credible claim.
func (m *memory) state(n protocol.Node, l protocol.Local) state {
	r := m.rules[n]
	if l < 2 {
		return state{r.stand().claim, standing - role(l)}
	}
	rest, hops := int(l-2)/(r.size-1), int(l-2)%(r.size-1)+1
	s := state{claimOf(id(rest)%r.self, hops), role(id(rest)/r.self) - 1}
	if s.role < 0 {
		return s.withdraw()
	}
	return s
}

func (m *memory) local(n protocol.Node, s state) protocol.Local {
	r := m.rules[n]
	if s.claim == r.stand().claim {
		return protocol.Local(standing - s.role)
	}
	rest := int(max(s.role+1, 0))*int(r.self) + int(s.claim.leader())
	return protocol.Local(2 + rest*(r.size-1) + s.claim.hops() - 1)
}

func (m *memory) moves(c []protocol.Local, n protocol.Node, moves []protocol.Move) []protocol.Move {
	s := m.state(n, c[n])
	if s.role == withdrawn {
		moves = append(moves, protocol.Move{Action: stands, To: m.local(n, m.rules[n].stand())})
	}
	for i, peer := range m.graph.Neighbours[n] {
		w := m.state(peer, c[peer]).wordFor(slices.Index(m.graph.Neighbours[peer], n))
		if next := m.hear(m.rules[n], s, i, w); next != s {
			moves = append(moves, protocol.Move{Action: hears.With(int64(m.graph.Numbers[peer])), To: m.local(n, next)})
		}
	}
	return moves
}

func (m *memory) agreed(c []protocol.Local) bool {
	for n, peers := range m.graph.Neighbours {
		claimAt := func(i int) claim { return m.state(peers[i], c[peers[i]]).claim }
		if !m.state(protocol.Node(n), c[n]).shortest(m.rules[n].self, len(peers), claimAt) {
			return false
		}
	}
	return true
}

func (m *memory) describe(n protocol.Node, l protocol.Local) string {
	s := m.state(n, l)
	claimed := fmt.Sprintf("%s at %d", m.names[s.claim.leader()], s.claim.hops())
	switch s.role {
	case standing:
		return "standing"
	case withdrawn:
		return "withdrawn from " + claimed
	}
	return fmt.Sprintf("%s through %d", claimed, m.graph.Numbers[m.graph.Neighbours[n][s.role]])
}

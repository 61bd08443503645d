package phasesync

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// SharedMemory returns the rules as the paper states them, with a fixed root. No guard reads the
// phase H, so it is left out.
func (s *Spec) SharedMemory(g *protocol.Graph) protocol.SharedMemory {
	m := newSharedMemory(g, s.root(g), s.Rules)
	form := protocol.SharedMemory{
		Moves: m.moves, Signature: nodeSignature, Describe: m.describe,
		Goal:   protocol.Invariant{Name: "a wave ends in a perfect configuration", Holds: m.perfect},
		Safety: []protocol.Invariant{{Name: "no node is two waves behind the root", Holds: m.inStep}},
	}
	for _, states := range m.states {
		form.Locals = append(form.Locals, len(states))
	}
	if s.Root == nil {
		form.Note = fmt.Sprintf("the root is fixed at node %d, and its election is not explored", g.Numbers[m.root])
	}
	return form
}

type sharedMemory struct {
	graph  *protocol.Graph
	root   protocol.Node
	rules  Rules
	states [][]State // by node and Local
	backs  [][]int   // by node and neighbour: the node's index among that neighbour's
	seen   []Sight   // scratch
}

func newSharedMemory(g *protocol.Graph, root protocol.Node, rules Rules) *sharedMemory {
	m := &sharedMemory{graph: g, root: root, rules: rules}
	for n, neighbours := range g.Neighbours {
		firstParent, lastParent, lastDirection := Nil, Parent(len(neighbours)-1), B
		if protocol.Node(n) == root {
			firstParent, lastParent, lastDirection = Self, Self, FT
		}
		var states []State
		for p := firstParent; p <= lastParent; p++ {
			for d := F; d <= lastDirection; d++ {
				states = append(states, State{P: p, D: d}, State{P: p, D: d, C: 1}, State{P: p, D: d, C: 2})
			}
		}
		backs := make([]int, len(neighbours))
		for i, j := range neighbours {
			backs[i], _ = slices.BinarySearch(g.Neighbours[j], protocol.Node(n))
		}
		m.states, m.backs = append(m.states, states), append(m.backs, backs)
	}
	return m
}

// localOf returns the place of a state in its node's list.
func localOf(s State) protocol.Local {
	return protocol.Local(9*int(max(s.P, Nil)-Nil) + 3*int(s.D) + int(s.C))
}

func (m *sharedMemory) moves(c []protocol.Local, n protocol.Node, moves []protocol.Move) []protocol.Move {
	own, seen := m.states[n][c[n]], m.seen[:0]
	for i, j := range m.graph.Neighbours[n] {
		seen = append(seen, m.states[j][c[j]].SeenBy(m.backs[n][i]))
	}
	m.seen = seen
	switch rule := m.rules.Enabled(own, seen); rule {
	case NoRule:
	case R6:
		for i, j := range seen {
			if j.Adopts() {
				parent := m.graph.Numbers[m.graph.Neighbours[n][i]]
				moves = append(moves, protocol.Move{Action: protocol.Action(R6).With(int64(parent)), To: localOf(own.After(R6, seen, i, 1))})
			}
		}
	default:
		moves = append(moves, protocol.Move{Action: protocol.Action(rule), To: localOf(own.After(rule, seen, 0, 1))})
	}
	return moves
}

// perfect is Definition 2: a spanning tree, all of which has answered the root's latest wave.
func (m *sharedMemory) perfect(c []protocol.Local) bool {
	root := m.states[m.root][c[m.root]]
	for n, l := range c {
		if s := m.states[n][l]; s.P != Self && (s.P == Nil || s.D != B || s.C != root.C) {
			return false
		}
	}
	for top := range protocol.Node(len(c)) {
		for steps := 0; top != m.root; steps++ {
			if top = m.graph.Neighbours[top][m.states[top][c[top]].P]; steps == len(c) {
				return false
			}
		}
	}
	return root.D == F
}

// inStep is what remains of Definition 1 without H, which changes together with the colour.
func (m *sharedMemory) inStep(c []protocol.Local) bool {
	root := m.states[m.root][c[m.root]]
	for n, l := range c {
		if m.states[n][l].C == root.C.next() {
			return false
		}
	}
	return true
}

func (m *sharedMemory) describe(n protocol.Node, l protocol.Local) string {
	s, parent := m.states[n][l], "nil"
	variables := fmt.Sprintf("D=%s C=%d", [...]string{F: "F", FT: "FT", B: "B"}[s.D], s.C)
	switch {
	case s.P == Self:
		return "root " + variables
	case s.P != Nil:
		parent = strconv.Itoa(m.graph.Numbers[m.graph.Neighbours[n][s.P]])
	}
	return "P=" + parent + " " + variables
}

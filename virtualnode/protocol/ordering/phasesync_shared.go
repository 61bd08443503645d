package ordering

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// The encoding is the state, then a record for each neighbour.
const (
	stateBytes = 8
	linkBytes  = syncMessageBytes + 14
)

func (n *syncNode) Encode(b []byte) []byte {
	b = le.AppendUint32(b, uint32(n.state.P))
	b = le.AppendUint16(append(b, byte(n.state.D), byte(n.state.C)), n.state.H)
	for i, l := range n.links {
		var m [syncMessageBytes]byte
		l.message().put(&m)
		b = le.AppendUint32(append(b, m[:]...), uint32(n.peers[i]))
		b = le.AppendUint32(b, uint32(n.seen[i]))
		b = le.AppendUint32(b, uint32(l.quiet)<<16|uint32(l.wait))
		b = append(b, bit(l.acked), bit(l.due))
	}
	return b
}

func (n *syncNode) Decode(b []byte) {
	n.Reset()
	n.state = SyncState{Parent(le.Uint32(b)), Direction(b[4]), Colour(b[5]), le.Uint16(b[6:])}
	for b = b[stateBytes:]; len(b) > 0; b = b[linkBytes:] {
		m, rest := parseSyncMessage(b), b[syncMessageBytes:]
		n.peers = append(n.peers, protocol.Node(le.Uint32(rest)))
		n.seen = append(n.seen, SyncView(le.Uint32(rest[4:])))
		n.links = append(n.links, syncLink{
			serials: m.serials, told: m.view, asks: m.asks,
			wait: rest[8], quiet: le.Uint16(rest[10:]), acked: rest[12] != 0, due: rest[13] != 0,
		})
	}
	n.derive()
}

// Corrupt spares what the paper takes as given: who the neighbours are, and a fixed root.
func (n *syncNode) Corrupt(r *rand.Rand) {
	view := func() SyncView {
		return viewOf(Pointer(r.IntN(4)), Direction(r.IntN(3)), Colour(r.IntN(3)), uint16(r.IntN(n.phases)))
	}
	own := view()
	n.state = SyncState{Parent(r.IntN(len(n.links)+1) - 1), own.D(), own.C(), own.H()}
	if n.isRoot || n.elected && r.IntN(len(n.links)+2) == 0 {
		n.state.P, n.state.D = Self, Direction(r.IntN(2))
	}
	for i := range n.links {
		n.seen[i] = view()
		n.links[i] = syncLink{
			serials: serials{serial(r.Uint32()), serial(r.Uint32()), serial(r.Uint32())}, told: view(),
			acked: r.IntN(2) == 0, due: r.IntN(2) == 0, asks: r.IntN(2) == 0,
			wait: uint8(r.Uint32()), quiet: uint16(r.IntN(int(n.refresh))),
		}
	}
	n.derive()
}

// SharedMemory returns the rules as the paper states them, with a fixed root. No guard reads the
// phase H, so it is left out.
func (s *PhaseSync) SharedMemory(g *protocol.Graph) protocol.SharedMemory {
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
	states [][]SyncState // by node and Local
	backs  [][]int       // by node and neighbour: the node's index among that neighbour's
	seen   []SyncView    // scratch
}

func newSharedMemory(g *protocol.Graph, root protocol.Node, rules Rules) *sharedMemory {
	m := &sharedMemory{graph: g, root: root, rules: rules}
	for n, neighbours := range g.Neighbours {
		firstParent, lastParent, lastDirection := Nil, Parent(len(neighbours)-1), B
		if protocol.Node(n) == root {
			firstParent, lastParent, lastDirection = Self, Self, FT
		}
		var states []SyncState
		for p := firstParent; p <= lastParent; p++ {
			for d := F; d <= lastDirection; d++ {
				states = append(states, SyncState{P: p, D: d}, SyncState{P: p, D: d, C: 1}, SyncState{P: p, D: d, C: 2})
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
func localOf(s SyncState) protocol.Local {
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
			top = m.graph.Neighbours[top][m.states[top][c[top]].P]
			if steps == len(c) {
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
	return m.states[n][l].describe(m.graph, n)
}

var directionNames = [...]string{F: "F", FT: "FT", B: "B"}

// describe puts the state of a node of a healthy machine into words, without the phase.
func (s SyncState) describe(g *protocol.Graph, n protocol.Node) string {
	parent, variables := "nil", fmt.Sprintf("D=%s C=%d", directionNames[s.D], s.C)
	switch {
	case s.P == Self:
		return "root " + variables
	case s.P != Nil:
		parent = strconv.Itoa(g.Numbers[g.Neighbours[n][s.P]])
	}
	return "P=" + parent + " " + variables
}

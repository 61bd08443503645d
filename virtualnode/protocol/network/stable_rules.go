package network

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// id is a node's place in the order of preference: node 0, then 1, -1, 2, -2 and so on.
type id uint32

func idOf(number int) id {
	if number > 0 {
		return id(2*number - 1)
	}
	return id(-2 * number)
}

func byPreference(a, b int) int { return cmp.Compare(idOf(a), idOf(b)) }

// claim names a leader and the hops to it. The smaller of two claims is the better.
type claim uint64

func claimOf(leader id, hops int) claim { return claim(leader)<<32 | claim(hops) }

func (c claim) leader() id { return id(c >> 32) }
func (c claim) hops() int  { return int(uint32(c)) }

// further is the claim of a node that follows the holder of this one.
func (c claim) further() claim { return c + 1 }

// role is whom a node follows: the index of a neighbour, its parent, or one of the two below.
type role int32

const (
	standing  role = -1 - iota // it names itself
	withdrawn                  // it names no leader, and keeps its last claim so as to reject worse ones
)

// stableState is the variables of the election proper.
type stableState struct {
	claim claim
	role  role
}

// stableMessage is a node's state as one neighbour learns it.
type stableMessage struct {
	claim     claim
	withdrawn bool
	child     bool // it follows that neighbour
}

func (s stableState) messageFor(neighbour int) stableMessage {
	return stableMessage{s.claim, s.role == withdrawn, s.role == role(neighbour)}
}

const stableMessageBytes = 9

func (w stableMessage) put(b *[stableMessageBytes]byte) {
	binary.LittleEndian.PutUint64(b[:], uint64(w.claim))
	b[8] = 0
	switch {
	case w.withdrawn:
		b[8] = 1
	case w.child:
		b[8] = 2
	}
}

func parseStableMessage(b []byte) stableMessage {
	return stableMessage{claim(binary.LittleEndian.Uint64(b)), b[8] == 1, b[8] == 2}
}

// stableRules is all that a node knows for certain.
type stableRules struct {
	self id
	size int // of the healthy machine, which no path of distinct nodes can exceed
}

func (r stableRules) stand() stableState { return stableState{claimOf(r.self, 0), standing} }

func (s stableState) withdraw() stableState { return stableState{s.claim, withdrawn} }

// credible reports whether the node may follow with this claim. The claims for a leader that does not exist
// gain a hop with each renewal, so the limit on hops removes them in the end.
func (r stableRules) credible(c claim) bool {
	return c.leader() < r.self && c.hops() > 0 && c.hops() < r.size
}

// sound reports whether the node can have come to this state by the rules and not be withdrawn.
func (r stableRules) sound(s stableState) bool {
	return s == r.stand() || s.role >= 0 && r.credible(s.claim)
}

// improves reports whether a claim is worth taking for the node that said this.
func (c claim) improves(w stableMessage) bool { return c < w.claim || w.withdrawn && c == w.claim }

// hear returns the state after a message from a neighbour. A node never follows its parent to a worse
// claim. It withdraws, and then takes only claims that cannot have come from its own.
func (r stableRules) hear(s stableState, from int, w stableMessage) stableState {
	offer := w.claim.further()
	switch open := !w.withdrawn && r.credible(offer); {
	case open && offer.improves(s.messageFor(from)):
		return stableState{offer, role(from)}
	case s.role == role(from) && (!open || offer != s.claim):
		return s.withdraw()
	}
	return s
}

// corrects reports whether the neighbour that said this would change on hearing from the node.
func (r stableRules) corrects(s stableState, w stableMessage) bool {
	offer := s.claim.further()
	if s.role == withdrawn || offer.hops() >= r.size {
		return w.child
	}
	return offer.improves(w) || w.child && offer != w.claim
}

// stableMemory is the election in shared memory. Only the order of the ids matters, so they are dense.
// Id 0 is a leader that has been lost, and which the size of the machine still counts.
type stableMemory struct {
	graph *protocol.Graph
	rules []stableRules // by Node
	names []string      // by id
	hear  func(stableRules, stableState, int, stableMessage) stableState
}

const (
	hears protocol.Action = iota
	stands
)

// SharedMemory returns the form in which a node reads a neighbour's state whenever it likes.
func (*StableLeader) SharedMemory(g *protocol.Graph) protocol.SharedMemory {
	return newStableMemory(g, stableRules.hear).form()
}

func newStableMemory(g *protocol.Graph, hear func(stableRules, stableState, int, stableMessage) stableState) *stableMemory {
	m := &stableMemory{graph: g, rules: make([]stableRules, len(g.Numbers)), names: []string{"a lost node"}, hear: hear}
	for i, number := range slices.SortedFunc(slices.Values(g.Numbers), byPreference) {
		n, _ := g.Find(number)
		m.rules[n], m.names = stableRules{id(i + 1), len(g.Numbers) + 1}, append(m.names, fmt.Sprint("node ", number))
	}
	return m
}

func (m *stableMemory) form() protocol.SharedMemory {
	locals := make([]int, len(m.rules))
	for n, r := range m.rules {
		locals[n] = 2 + (len(m.graph.Neighbours[n])+1)*int(r.self)*(r.size-1)
	}
	return protocol.SharedMemory{
		Locals: locals, Moves: m.moves, Describe: m.describe, Silent: true,
		Goal:      protocol.Invariant{Name: "all name the first node", Holds: m.agreed},
		Safety:    []protocol.Invariant{{Name: stableProperty, Holds: m.agreed}},
		Signature: protocol.Signature{hears: {Name: "hear", HasArg: true}, stands: {Name: "stand"}},
		Note: "Nodes read their neighbours directly, a wait may end at any time, and claims may name one lost node " +
			"that is preferred to all. States that a node rejects before it speaks are left out.",
	}
}

// state decodes a node's state: standing, empty, and then each role with each credible claim.
func (m *stableMemory) state(n protocol.Node, l protocol.Local) stableState {
	r := m.rules[n]
	if l < 2 {
		return stableState{r.stand().claim, standing - role(l)}
	}
	rest, hops := int(l-2)/(r.size-1), int(l-2)%(r.size-1)+1
	s := stableState{claimOf(id(rest)%r.self, hops), role(id(rest)/r.self) - 1}
	if s.role < 0 {
		return s.withdraw()
	}
	return s
}

func (m *stableMemory) local(n protocol.Node, s stableState) protocol.Local {
	r := m.rules[n]
	if s.claim == r.stand().claim {
		return protocol.Local(standing - s.role)
	}
	rest := int(max(s.role+1, 0))*int(r.self) + int(s.claim.leader())
	return protocol.Local(2 + rest*(r.size-1) + s.claim.hops() - 1)
}

func (m *stableMemory) moves(c []protocol.Local, n protocol.Node, moves []protocol.Move) []protocol.Move {
	s := m.state(n, c[n])
	if s.role == withdrawn {
		moves = append(moves, protocol.Move{Action: stands, To: m.local(n, m.rules[n].stand())})
	}
	for i, peer := range m.graph.Neighbours[n] {
		w := m.state(peer, c[peer]).messageFor(slices.Index(m.graph.Neighbours[peer], n))
		if next := m.hear(m.rules[n], s, i, w); next != s {
			moves = append(moves, protocol.Move{Action: hears.With(int64(m.graph.Numbers[peer])), To: m.local(n, next)})
		}
	}
	return moves
}

func (m *stableMemory) agreed(c []protocol.Local) bool {
	for n, peers := range m.graph.Neighbours {
		claimAt := func(i int) claim { return m.state(peers[i], c[peers[i]]).claim }
		if !m.state(protocol.Node(n), c[n]).shortest(m.rules[n].self, len(peers), claimAt) {
			return false
		}
	}
	return true
}

func (m *stableMemory) describe(n protocol.Node, l protocol.Local) string {
	s := m.state(n, l)
	return s.describe(m.graph, n, fmt.Sprintf("%s at %d", m.names[s.claim.leader()], s.claim.hops()))
}

// describe puts the state of a node of a healthy machine into words, given those for its claim.
func (s stableState) describe(g *protocol.Graph, n protocol.Node, claimed string) string {
	switch s.role {
	case standing:
		return "standing"
	case withdrawn:
		return "withdrawn from " + claimed
	}
	return fmt.Sprintf("%s through %d", claimed, g.Numbers[g.Neighbours[n][s.role]])
}

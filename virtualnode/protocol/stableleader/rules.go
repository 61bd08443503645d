package stableleader

import (
	"cmp"
	"encoding/binary"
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
	withdrawn                  // it names nobody, and keeps its last claim as a bar to worse ones
)

// state is the variables of the election proper.
type state struct {
	claim claim
	role  role
}

// word is a node's state as one neighbour learns it.
type word struct {
	claim     claim
	withdrawn bool
	child     bool // it follows that neighbour
}

func (s state) wordFor(neighbour int) word {
	return word{s.claim, s.role == withdrawn, s.role == role(neighbour)}
}

const wordBytes = 9

func (w word) put(b *[wordBytes]byte) {
	binary.LittleEndian.PutUint64(b[:], uint64(w.claim))
	switch b[8] = 0; {
	case w.withdrawn:
		b[8] = 1
	case w.child:
		b[8] = 2
	}
}

func parseWord(b []byte) word {
	return word{claim(binary.LittleEndian.Uint64(b)), b[8] == 1, b[8] == 2}
}

// rules is all that a node knows for certain.
type rules struct {
	self id
	size int // of the healthy machine, which no path of distinct nodes can exceed
}

func (r rules) stand() state { return state{claimOf(r.self, 0), standing} }

func (s state) withdraw() state { return state{s.claim, withdrawn} }

// credible reports whether the node may follow with this claim. The limit on hops is what ends a
// leader that does not exist, since its claims can only be renewed from one another.
func (r rules) credible(c claim) bool {
	return c.leader() < r.self && c.hops() > 0 && c.hops() < r.size
}

// sound reports whether the node can have come to this state by the rules and not be withdrawn.
func (r rules) sound(s state) bool { return s == r.stand() || s.role >= 0 && r.credible(s.claim) }

// improves reports whether a claim is worth taking for the node that said this.
func (c claim) improves(w word) bool { return c < w.claim || w.withdrawn && c == w.claim }

// hear returns the state after a word from a neighbour. A node never follows its parent to a worse
// claim. It withdraws, and then takes only claims that cannot have come from its own.
func (r rules) hear(s state, from int, w word) state {
	offer := w.claim.further()
	switch open := !w.withdrawn && r.credible(offer); {
	case open && offer.improves(s.wordFor(from)):
		return state{offer, role(from)}
	case s.role == role(from) && (!open || offer != s.claim):
		return s.withdraw()
	}
	return s
}

// corrects reports whether the neighbour that said this would change on hearing from the node.
func (r rules) corrects(s state, w word) bool {
	offer := s.claim.further()
	if s.role == withdrawn || offer.hops() >= r.size {
		return w.child
	}
	return offer.improves(w) || w.child && offer != w.claim
}

package bakery

import (
	"cmp"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// shop is all the nodes, as the monitors see them.
type shop []node

func (s shop) watch() *protocol.Watch {
	t := &tally{shop: s, triedAt: make([]protocol.Cycle, len(s))}
	return &protocol.Watch{
		Kind: kind,
		Monitors: []protocol.Monitor{
			{Name: "mutual exclusion", Step: s.alone},
			{Name: "first come first served", Vars: len(s) * s.words(), Step: s.inTurn},
			{Name: "no starvation", Step: s.canMove, Met: s.allServed},
		},
		Clear: t.clear, Tally: t.count, Figures: t.figures,
	}
}

// alone demands that a node enters only an empty critical section.
func (s shop) alone(_ protocol.World, _ []int64, at protocol.Node, a protocol.Action) bool {
	if a != enter {
		return true
	}
	for i := range s {
		if s[i].stage == critical && protocol.Node(i) != at {
			return false
		}
	}
	return true
}

// words is the size of a set of nodes.
func (s shop) words() int { return (len(s) + 63) / 64 }

// inTurn demands that a node enters after all that were through the doorway when it began its own.
// It keeps the set of those for each node.
func (s shop) inTurn(_ protocol.World, v []int64, at protocol.Node, a protocol.Action) bool {
	words := s.words()
	ahead, right := v[int(at)*words:][:words], true
	switch a {
	case try:
		for i := range s {
			if s[i].stage == waiting {
				ahead[i/64] |= 1 << (i % 64)
			}
		}
	case enter:
		right = cmp.Or(ahead...) == 0
		clear(ahead)
		for i := range s {
			v[i*words+int(at)/64] &^= 1 << (at % 64)
		}
	}
	return right
}

func (s shop) allServed(protocol.World, []int64) bool {
	for i := range s {
		if s[i].joined && !s[i].done() {
			return false
		}
	}
	return true
}

// canMove finds starvation in a finite run, where spinning would pass for work. When every node
// waits or is done, no register changes until one enters, so one must have its way clear.
func (s shop) canMove(_ protocol.World, _ []int64, _ protocol.Node, a protocol.Action) bool {
	if a != protocol.TimedOut { // only the end of a write can bring that about
		return true
	}
	waiters := 0
	for i := range s {
		if n := &s[i]; n.stage == waiting {
			waiters++
		} else if n.joined && !n.done() {
			return true
		}
	}
	for i := range s {
		if s[i].stage == waiting && !s.blocked(&s[i]) {
			return true
		}
	}
	return waiters == 0
}

// blocked reports whether the true value of any register would make a node wait.
func (s shop) blocked(n *node) bool {
	for _, owner := range n.others {
		for r, value := range s[owner].memory.values {
			if n.blocks(read{owner, register(r)}, value) {
				return true
			}
		}
	}
	return false
}

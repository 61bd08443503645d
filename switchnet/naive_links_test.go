package switchnet

import (
	"cmp"
	"slices"
)

// naiveLinks holds the flits and credits that are on their way, for both naive datapaths.
type naiveLinks struct {
	wires   []naiveFlit
	credits []naiveCredit
}

// naiveStore is the flits in a buffer, and its sender's credits.
type naiveStore struct {
	flits   []naiveFlit
	credits int
}

type naiveFlit struct {
	id      packetID
	index   int32
	channel int32
	buffer  int // -1 at the receiver
	arrives Cycle
	ticket  int // orders the tails of one cycle
}

type naiveCredit struct {
	buffer  int
	arrives Cycle
}

// land ends the ways of this cycle's flits and credits, and of the packets whose tails arrive.
func (l *naiveLinks) land(n *Network, store func(buffer int) *naiveStore) {
	var tails []naiveFlit
	l.wires = slices.DeleteFunc(l.wires, func(f naiveFlit) bool {
		switch {
		case f.arrives != n.now:
			return false
		case f.buffer >= 0:
			b := store(f.buffer)
			if b.flits = append(b.flits, f); len(b.flits) > n.config.BufferFlits {
				panic("buffer overflow")
			}
		case f.index == n.packets[f.id].flits-1:
			tails = append(tails, f)
		}
		return true
	})
	slices.SortFunc(tails, func(a, b naiveFlit) int { return cmp.Compare(a.ticket, b.ticket) })
	for _, f := range tails {
		n.arrive(f.id)
	}
	l.credits = slices.DeleteFunc(l.credits, func(c naiveCredit) bool {
		if c.arrives == n.now {
			store(c.buffer).credits++
		}
		return c.arrives == n.now
	})
}

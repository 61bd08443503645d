package switchnet

import (
	"cmp"
	"math/bits"
	"slices"
)

// These methods say where the flits of a cutThrough are, for faults, counts and the search for deadlocks.

func (m *cutThrough) inside(c int32, into []packetID) []packetID {
	for _, b := range m.buffers[c*m.vcs:][:m.vcs] {
		if b.drained > m.n.now && b.leaving != 0 {
			into = append(into, b.leaving)
		}
	}
	return into
}

func (m *cutThrough) uncountDropped() {
	n := m.n
	var sending []int32
	for i, b := range m.buffers {
		if b.drained > n.now && n.packets[b.leaving].state&dropped != 0 {
			sending = append(sending, int32(i))
		}
	}
	// In this order, a packet's buffers run from its head back to its tail, and each feeds the one before.
	slices.SortFunc(sending, func(i, j int32) int {
		return cmp.Or(cmp.Compare(m.buffers[i].leaving, m.buffers[j].leaving), cmp.Compare(m.buffers[j].drained, m.buffers[i].drained))
	})
	id, out := packetID(0), int32(0)
	for _, i := range sending {
		b := &m.buffers[i]
		if b.leaving != id {
			id, out = b.leaving, n.packets[b.leaving].in
		}
		from := max(n.now, b.drained-Cycle(n.packets[id].flits))
		n.channels[out].carried -= int32(n.measured(from, b.drained))
		if i < m.queues {
			n.tally.FlitHops -= int64(b.drained - from)
		}
		b.leaving, out = 0, i/m.vcs
	}
}

func (m *cutThrough) flitHopsAhead() (flits int64) {
	for _, b := range m.buffers[:m.queues] {
		if left := b.drained - m.n.now; left > 0 {
			flits += int64(min(int32(left), m.n.packets[b.leaving].flits))
		}
	}
	return flits
}

func (m *cutThrough) eachBlocked(visit func(buffer, channel int32, vcs uint32)) {
	room := map[int32]int32{} // what a buffer will have once all credits are back, if its front waits
	m.eachWaiter(func(id packetID, p *packet) {
		left := int32(m.n.config.BufferFlits)
		for ; id != 0; id = m.n.packets[id].behind {
			left -= m.n.packets[id].flits
		}
		room[p.buffer] = left
	})
	var needs [MaxVirtualChannels]int32 // of the first in the queue that asks for each virtual channel
	m.eachWaiter(func(id packetID, p *packet) {
		if id == m.waiting[p.out].first {
			clear(needs[:])
		}
		jammed := true
		for left := p.vcs; left != 0; left &= left - 1 {
			vc := int32(bits.TrailingZeros32(left))
			needs[vc] = cmp.Or(needs[vc], p.flits)
			free, waits := room[p.out*m.vcs+vc]
			jammed = jammed && waits && free < needs[vc]
		}
		if jammed {
			visit(p.buffer, p.out, p.vcs)
		}
	})
}

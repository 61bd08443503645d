package switchnet

import (
	"cmp"
	"math/bits"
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
	for id := range packetID(len(n.packets)) {
		p := &n.packets[id]
		if p.state&(dropped|unused) != dropped {
			continue
		}
		// A packet's buffers run from its head back to its tail, and each feeds the one before.
		for out := p.in; out != m.nowhere; {
			i := m.feeder(id, n.hardware.origin(out))
			if i < 0 {
				break
			}
			b := &m.buffers[i]
			from := max(n.now, b.drained-Cycle(p.flits))
			n.channels[out].carried -= int32(n.measured(from, b.drained))
			b.leaving, out = 0, m.nowhere
			if i < m.queues {
				n.tally.FlitHops -= int64(b.drained - from)
				out = i / m.vcs
			}
		}
	}
}

// feeder returns the buffer of a device from which a packet's flits will be the last to leave, or -1 if none is left there.
func (m *cutThrough) feeder(id packetID, d Device) int32 {
	h, found, drained := m.n.hardware, int32(-1), m.n.now
	look := func(i int32) {
		if b := &m.buffers[i]; b.leaving == id && b.drained > drained {
			found, drained = i, b.drained
		}
	}
	look(m.queues + int32(d))
	for _, in := range h.reverse[h.first[d]:h.first[d+1]] {
		for vc := range m.vcs {
			look(in*m.vcs + vc)
		}
	}
	return found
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

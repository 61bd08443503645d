package switchnet

import "math/bits"

// These methods say where the flits of a wormhole are, for routers, faults, counts and the search for deadlocks.

func (m *wormhole) lastQueued(sender Device) packetID {
	switch b := &m.buffers[m.queues+int32(sender)]; {
	case b.front != 0:
		return b.tail
	case b.drained > m.n.now:
		return b.leaving
	}
	return 0
}

func (m *wormhole) uncredited(c int32) (flits int32, falling bool) {
	buffers, now, free := m.buffers[c*m.vcs:][:m.vcs], m.n.now, int32(0)
	for i := range buffers {
		b := &buffers[i]
		free += b.creditsAt(now) + int32(max(0, b.filled-now))
		falling = falling || b.drained > now
	}
	return m.n.config.credits() - free, falling
}

func (m *wormhole) inside(c int32, into []packetID) []packetID {
	// Only the head of the packet that leaves, or is about to, can have left.
	for _, b := range m.buffers[c*m.vcs:][:m.vcs] {
		if b.drained > m.n.now {
			b.front = b.leaving
		}
		into = append(into, b.front)
	}
	return into
}

func (m *wormhole) uncountDropped() {
	for id := range packetID(len(m.n.packets)) {
		if p := &m.n.packets[id]; p.state&(dropped|unused) == dropped {
			m.interruptInto(p.in, id)
		}
	}
	// Each interrupted burst adds a stream, so this follows a packet back to its tail.
	for i := 0; i < len(m.streams); i++ {
		if s := m.streams[i]; !s.uncounted && m.n.packets[s.packet].state&dropped != 0 {
			m.interruptInto(s.in, s.packet)
			s.uncounted = true
			if s.from < m.queues {
				m.n.tally.FlitHops -= int64(s.left)
			}
		}
	}
}

func (m *wormhole) flitHopsAhead() (flits int64) {
	for _, s := range m.streams {
		if s.from < m.queues && !s.uncounted {
			flits += int64(s.left)
		}
	}
	for c := range m.ports {
		if g := &m.ports[c].gate; g.burst != noBurst && g.burst < m.queues {
			flits += int64(max(0, g.freeAt-m.n.now))
		}
	}
	return flits
}

func (m *wormhole) eachBlocked(visit func(buffer, channel int32, vcs uint32)) {
	full := func(i int32) bool { return int(m.buffers[i].flits) == m.n.config.BufferFlits }
	m.eachWaiter(func(_ packetID, p *packet) {
		for left := p.vcs; left != 0; left &= left - 1 {
			if i := p.out*m.vcs + int32(bits.TrailingZeros32(left)); !m.buffers[i].owned || !full(i) {
				return
			}
		}
		visit(p.buffer, p.out, p.vcs)
	})
	for _, s := range m.streams {
		if s.to != m.receiver && full(s.to) {
			visit(s.from, s.out, 1<<(s.to%m.vcs))
		}
	}
}

package switchnet

import "slices"

// cross moves one flit through every gate that can pass one.
func (m *wormhole) cross() {
	m.picks = m.picks[:0]
	for _, g := range m.active {
		if m.gates[g].freeAt <= m.n.now {
			m.pick(g)
		}
	}
	if m.n.damageChances != nil {
		m.picks = slices.DeleteFunc(m.picks, m.replay)
	}
	for _, p := range m.picks {
		g, b := &m.gates[p.gate], &m.buffers[p.stream]
		if in := &m.inputs[b.in]; m.shares(p.stream) {
			if in.winner != p.stream {
				continue
			}
			in.last = p.stream
		}
		m.send(g, p.stream, b)
		g.last = p.stream
		switch {
		case b.left > 0:
		case p.previous == p.stream:
			g.last = -1
		default:
			m.buffers[p.previous].next, g.last = b.next, p.previous
		}
	}
	// Which gates are done is as good as random, so this avoids a branch.
	kept := 0
	for _, g := range m.active {
		m.active[kept] = g
		kept += int(^uint32(m.gates[g].last) >> 31) // 1 unless last is -1
	}
	m.active = m.active[:kept]
}

// shares reports whether a buffer shares its input of the crossbar with other virtual channels.
func (m *wormhole) shares(i int32) bool { return i < m.queues && m.classic }

// ageStep is by how much a stream must be older than another to go out of turn. Routers carry ages that coarsely.
// Below saturation few packets are that old, so links are shared in turn.
const ageStep = 256

// pick chooses a gate's first stream, in turn, that has a flit and a credit for it, unless a later one is much older.
func (m *wormhole) pick(g int32) {
	last, chosen := m.gates[g].last, pick{g, -1, -1}
	for previous := last; ; {
		i := m.buffers[previous].next
		b := &m.buffers[i]
		if b.flits > 0 && (b.vc < 0 || m.buffers[b.vc].credits > 0) && (!m.n.channels[b.out].guarded || !m.pausing(i, b)) &&
			(chosen.stream < 0 || m.bornOf(i)+ageStep < m.bornOf(chosen.stream)) {
			chosen.previous, chosen.stream = previous, i
		}
		previous = i
		if i == last {
			break
		}
	}
	if i := chosen.stream; i >= 0 {
		m.picks = append(m.picks, chosen)
		// Unsigned differences order the buffers after last before those up to it.
		if in := &m.inputs[m.buffers[i].in]; in.pickedAt != m.n.now || uint32(i-in.last-1) < uint32(in.winner-in.last-1) {
			in.pickedAt, in.winner = m.n.now, i
		}
	}
}

func (m *wormhole) bornOf(stream int32) Cycle { return m.n.packets[m.buffers[stream].front].born }

// pausing reports whether a processor cannot relay a stream yet. It turns to another packet only
// after a pause of its whole delay, and leaves one unfinished only if that is stuck.
func (m *wormhole) pausing(i int32, b *flitBuffer) bool {
	n := m.n
	r := m.relays[n.hardware.origin(b.out)]
	return i < m.queues && r.stream != i && (n.now < r.rested+n.config.ProcessorCycles || r.stream >= 0 && n.now <= r.rested)
}

// send moves a stream's next flit.
func (m *wormhole) send(g *gate, i int32, b *flitBuffer) {
	n := m.n
	c, start := &n.channels[b.out], max(n.now, g.freeAt) // another processor may just have taken a receiving gate
	if c.guarded {
		start = m.guard(i, c, b.out, 1, b.left == 1)
	}
	g.freeAt = start + 1
	if !b.uncounted {
		c.carried += int32(n.measured(start, start+1))
		if i < m.queues {
			m.pending--
		}
	}
	id := b.front
	if b.isHead {
		b.isHead = false
		p := &n.packets[id]
		p.ready = start + Cycle(c.delay)
		if i >= m.queues {
			p.departed = start
		}
		if n.run.Trace != nil {
			n.trace(p, b.out, start, i >= m.queues, b.vc < 0)
		}
		if b.vc >= 0 {
			m.ask(&m.buffers[b.vc], 0)
		}
	}
	last := m.pop(i, b)
	if b.vc >= 0 {
		to := &m.buffers[b.vc]
		to.credits--
		m.flits.cover(n.now, start+Cycle(c.wire))
		m.flits.put(start+Cycle(c.wire), b.vc)
		to.owned = !last
		if last && c.queued {
			m.wake(b.out, n.now+1)
		}
	} else if last {
		m.arrivals.add(n.now, start+Cycle(c.wire), id)
	}
}

// guard returns the cycle in which a processor begins to send for some cycles, and charges it for relaying.
func (m *wormhole) guard(i int32, c *channel, out int32, cycles Cycle, isTail bool) Cycle {
	n := m.n
	start := n.now
	if n.hardware.Devices[c.to].Kind == Processor {
		port := &m.gates[n.receivingGate(c.to)]
		start = max(start, port.freeAt)
		port.freeAt = start + cycles
	}
	if at := n.hardware.origin(out); i < m.queues {
		r, began := &m.relays[at], start
		if r.stream != i {
			began -= n.config.ProcessorCycles
		}
		n.chargeRelay(at, began, start+cycles)
		*r = relay{i, start + cycles}
		if isTail {
			r.stream = -1
		}
	}
	return start
}

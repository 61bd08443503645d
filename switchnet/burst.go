package switchnet

// A packet that finds its gate and its input idle, and is sure of its flits and credits, will send a flit in every cycle.
// So it books them all when it is granted, in a burst, and costs nothing in the cycles that follow.
// If another packet or a fault comes before its end, the flits that have not left yet become a stream.
// No result depends on whether a burst was made.

const noBurst = -1

// forbidBursts counts a stream too many wherever flits or credits may take over a cycle.
// It does so everywhere in a run with a trace, from which a hop could not be taken back.
func (m *wormhole) forbidBursts() {
	n := m.n
	for i, c := range n.channels[:m.nowhere] {
		if !m.prompt[i] || n.run.Trace != nil {
			m.ports[c.gate].gate.streams = 1
		}
		m.ports[i].input.streams = one[uint8](c.back > 1)
	}
}

// burst books the last flits of a packet, from a cycle on. They go from a buffer at the end of channel in to one at the end of out.
func (m *wormhole) burst(id packetID, p *packet, from, to, in, out, flits int32, start Cycle) {
	n := m.n
	b, c, end := &m.buffers[from], &n.channels[out], start+Cycle(flits)
	g, port := &m.ports[c.gate].gate, &m.ports[in].input
	g.freeAt, g.burst = end, from
	port.burstEnds, port.before, port.last = end&-one[Cycle](m.shares(from)), port.last, uint8(from)
	b.flits, b.credits, b.way = b.flits-flits, b.credits+int16(flits), to
	c.carried += int32(n.measured(start, end))
	if n.channels[in].queued {
		m.wake(in, n.now+1)
	}
	m.popTail(from, b, p, end)
	if to == m.receiver {
		b.way = ^out
		m.expect(id, p, end)
		return
	}
	b = &m.buffers[to]
	b.flits, b.credits, b.filled = b.flits+flits, b.credits-int16(flits), end
}

// mayResume reports whether a stream that has just sent a flit can book its others.
func (m *wormhole) mayResume(s *stream) bool {
	others := (m.ports[s.gate].gate.streams - 1) | int32(m.ports[s.in].input.streams-one[uint8](s.shares))
	lacks := (m.buffers[s.from].flits - s.left) | (m.buffers[s.to].creditsAt(m.n.now) - s.left)
	return others|lacks>>31|one[int32](s.uncounted) == 0
}

func (m *wormhole) interruptGate(g *gate) {
	if g.freeAt > m.n.now && g.burst != noBurst {
		m.interrupt(g.burst)
	}
}

// interruptInput ends any burst that leaves one of the buffers that share a channel's input.
func (m *wormhole) interruptInput(c int32) {
	if in, first := &m.ports[c].input, c*m.vcs; in.burstEnds > m.n.now {
		m.interrupt(first + int32(in.last-uint8(first)))
	}
}

// interrupt turns the flits that are booked to leave buffer i from now on into a stream.
// It is for the time before the crossbar moves in a cycle.
func (m *wormhole) interrupt(i int32) {
	n, from := m.n, &m.buffers[i]
	id, in, to, out := from.leaving, min(i/m.vcs, m.nowhere), m.receiver, ^from.way
	p, left := &n.packets[id], int32(from.drained-n.now)
	from.flits, from.credits, from.drained, from.asked = from.flits+left, from.credits-int16(left), n.now, true
	if from.front == 0 {
		from.tail = id
	} else {
		p.behind = from.front
	}
	from.front = id
	if from.way >= 0 {
		to, out = from.way, from.way/m.vcs
		b := &m.buffers[to]
		if b.flits < left { // a burst out of it counts on these flits
			m.interrupt(to)
		}
		b.flits, b.credits, b.filled = b.flits-left, b.credits+int16(left), n.now
	}
	n.channels[out].carried -= int32(n.measured(n.now, n.now+Cycle(left)))
	s := m.begin(id, i, to, in, out, left)
	g, port := &m.ports[s.gate].gate, &m.ports[in].input
	g.freeAt, g.burst, port.burstEnds = n.now, noBurst, 0
	s.isHead = left == p.flits
	if s.isHead {
		port.last = port.before
	}
	if s.isHead && to != m.receiver && p.ready == never { // it left on time
		p.state, m.buffers[to].asked = p.state|tentative, false
	}
	if s.isHead || to == m.receiver {
		p.ready = never
	}
}

// interruptAll ends every burst, so that the streams and counts show all that has happened and nothing more.
func (m *wormhole) interruptAll() {
	for c := range m.ports {
		m.interruptGate(&m.ports[c].gate)
	}
}

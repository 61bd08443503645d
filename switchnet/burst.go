package switchnet

// A packet that finds its gate and its input idle, and is sure of its flits and credits, will send a flit in every cycle.
// So it books them all when it is granted, in a burst, and costs nothing in the cycles that follow.
// If another packet or a fault comes before its end, the flits that have not left yet become a stream.
// No result depends on whether a burst was made.

const noBurst = -1

// forbidBursts counts a stream too many wherever flits or credits may take over a cycle.
func (m *wormhole) forbidBursts() {
	n := m.n
	for i, c := range n.channels[:m.nowhere] {
		if !m.prompt[i] {
			m.ports[c.gate].gate.streams = 1
		}
		m.ports[i].input.streams = one[uint8](c.back > 1)
	}
}

// burst books the last flits of a packet, from a cycle on.
func (m *wormhole) burst(id packetID, p *packet, w way, flits int32, start Cycle) {
	n := m.n
	from, c, end := &m.buffers[w.from], &n.channels[w.out], start+Cycle(flits)
	m.ports[c.gate].gate.book(w.from, end)
	m.ports[w.in].input.book(w.from, end, m.shares(w.from))
	from.book(flits)
	from.next = w.to
	c.carried += int32(n.measured(start, end))
	if n.channels[w.in].queued {
		m.wake(w.in, n.now+1)
	}
	m.popTail(w.from, from, p, end)
	if w.to == m.receiver {
		from.next = ^w.out
		m.expect(id, p, end)
	} else {
		m.buffers[w.to].await(flits, end)
	}
}

func (g *gate) book(buffer int32, end Cycle) { g.freeAt, g.burst = end, buffer }

func (in *input) book(buffer int32, end Cycle, shared bool) {
	in.burstEnds, in.before, in.last = end&-one[Cycle](shared), in.last, uint8(buffer)
}

// seemsAlone is a quick test, without a branch, that every stream passes that can resume.
func (s *stream) seemsAlone() bool {
	return (s.gate.streams-2)&(int32(s.input.streams)-2)&-s.left&(s.left-1-s.source.flits) < 0
}

// resume turns the rest of a stream that has just sent a flit into a burst, if it can.
func (m *wormhole) resume(s *stream) {
	if s.gate.streams > 1 || s.input.streams > one[uint8](s.shares) || s.target.creditsAt(m.n.now) < s.left || s.uncounted {
		return
	}
	left := s.left
	m.end(s)
	m.burst(s.packet, &m.n.packets[s.packet], s.way, left, m.n.now+1)
}

func (m *wormhole) interruptGate(g *gate) {
	if g.freeAt > m.n.now && g.burst != noBurst {
		m.interrupt(g.burst)
	}
}

// interruptInto ends any burst of a packet over a channel.
func (m *wormhole) interruptInto(c int32, id packetID) {
	if g := &m.ports[m.n.channels[c].gate].gate; g.burst != noBurst && m.buffers[g.burst].leaving == id {
		m.interruptGate(g)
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
	id, in, to, out := from.leaving, min(i/m.vcs, m.nowhere), m.receiver, ^from.next
	p, left := &n.packets[id], int32(from.drained-n.now)
	from.book(-left)
	from.drained, from.asked = n.now, true
	if from.front == 0 {
		from.tail = id
	} else {
		p.behind = from.front
	}
	from.front = id
	if from.next >= 0 {
		to, out = from.next, from.next/m.vcs
		b := &m.buffers[to]
		if b.flits < left { // a burst out of it counts on these flits
			m.interrupt(to)
		}
		b.await(-left, n.now)
	} else {
		p.ready = never
	}
	n.channels[out].carried -= int32(n.measured(n.now, n.now+Cycle(left)))
	s := m.begin(id, way{i, to, in, out}, left)
	s.gate.book(noBurst, n.now)
	s.input.burstEnds = 0
	if left == p.flits {
		recallHead(s, p, to != m.receiver)
	}
}

// recallHead undoes headLeaves for a burst that is interrupted in the cycle of its grant.
func recallHead(s *stream, p *packet, goesOn bool) {
	s.isHead, s.input.last = true, s.input.before
	if goesOn && p.ready == never { // its request held
		p.state, s.target.asked = p.state|tentative, false
	}
	p.ready = never
}

// interruptAll ends every burst, so that the streams and counts show all that has happened and nothing more.
func (m *wormhole) interruptAll() {
	for c := range m.ports {
		m.interruptGate(&m.ports[c].gate)
	}
}

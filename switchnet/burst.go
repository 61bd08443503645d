package switchnet

// A stream that is alone at its gate and its input, and sure of its flits and credits, will send a flit in every cycle
// until its tail. So it books them all at once, in a burst, and costs nothing in the cycles that follow.
// If another stream or a fault comes before its end, the flits that have not left yet become a stream again.
// No result depends on whether a burst was made.

const noBurst = -1

// allowBursts marks the channels on which a flit arrives in the cycle after its turn at the gate.
func (m *wormhole) allowBursts() {
	n := m.n
	contested := map[int32]bool{} // the receiving gates that other processors take without a bid
	for _, c := range n.channels[:m.nowhere] {
		if c.guarded && n.hardware.Devices[c.to].Kind == Processor {
			contested[n.receivingGate(c.to)] = true
		}
	}
	for i, c := range n.channels[:m.nowhere] {
		m.ports[i].input.bursts = c.wire == 1 && !c.guarded && !contested[c.gate]
	}
}

// isAlone reports whether a stream meets no other, between channels that allow bursts.
func (m *wormhole) isAlone(s *stream) bool {
	others := m.ports[s.gate].gate.streams - 1 + int32(m.ports[s.in].input.streams-one[uint8](s.shares))
	return others == 0 && m.ports[s.out].input.bursts && m.n.channels[s.in].back == 1
}

// burstFlits returns how many flits a stream that isAlone, and can send one, books now: all or that one.
func (m *wormhole) burstFlits(s *stream) int32 {
	if min(m.buffers[s.from].flits, m.buffers[s.to].creditsAt(m.n.now)) >= s.left && !s.uncounted {
		return s.left
	}
	return 1
}

func (m *wormhole) interruptGate(g *gate) {
	if g.freeAt > m.n.now && g.burst != noBurst {
		m.interrupt(g.burst)
	}
}

// interruptInput ends the burst that leaves one of a channel's buffers.
func (m *wormhole) interruptInput(c int32) {
	first := c * m.vcs
	m.interrupt(first + int32(m.ports[c].input.last-uint8(first)))
}

// interrupt turns the flits that are booked to leave buffer i from now on into a stream again.
// It is for the time before the crossbar moves in a cycle.
func (m *wormhole) interrupt(i int32) {
	n, from := m.n, &m.buffers[i]
	p, left := &n.packets[from.leaving], int32(from.drained-n.now)
	s := stream{packet: from.leaving, from: i, to: m.receiver, in: min(i/m.vcs, m.nowhere), out: ^from.way, left: left, shares: m.shares(i)}
	from.flits, from.credits, from.drained, from.asked = from.flits+left, from.credits-int16(left), n.now, true
	if from.front == 0 {
		from.tail = s.packet
	} else {
		p.behind = from.front
	}
	from.front = s.packet
	if from.way < 0 {
		p.ready = never
	} else {
		s.to, s.out = from.way, from.way/m.vcs
		to := &m.buffers[s.to]
		if to.flits < left { // a burst out of it counts on these flits
			m.interrupt(s.to)
		}
		to.flits, to.credits, to.filled, to.owned = to.flits-left, to.credits+int16(left), n.now, true
	}
	c := &n.channels[s.out]
	c.carried -= int32(n.measured(n.now, n.now+Cycle(left)))
	g := &m.ports[c.gate].gate
	s.gate, g.freeAt, g.burst, m.ports[s.in].input.burstEnds = c.gate, n.now, noBurst, 0
	m.join(&s)
	m.compete(&s)
}

// interruptAll ends every burst, so that the streams and counts show all that has happened and nothing more.
func (m *wormhole) interruptAll() {
	for c := range m.ports {
		m.interruptGate(&m.ports[c].gate)
	}
}

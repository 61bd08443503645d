package switchnet

// flitBuffer is a virtual channel's input buffer, together with the sender's count of its credits.
// Both counts include the flits of bursts that are still to move, one per cycle.
type flitBuffer struct {
	flits       int32
	credits     int16
	owned       bool  // a packet's tail is still to be booked into it
	asked       bool  // the front packet has asked for its way out
	filled      Cycle // when the last booked flit arrives
	drained     Cycle // when the last booked flit has left
	front, tail packetID
	leaving     packetID // whose tail was booked last; it is no longer front
	next        int32    // of a burst: the buffer that it goes to or, for a receiver, the complement of the channel
}

// book counts flits that leave a buffer, and their credits. Those of a sender's queue are never read.
func (b *flitBuffer) book(flits int32) {
	b.flits -= flits
	b.credits += int16(flits)
}

// await counts flits that will reach a buffer, the last in some cycle.
func (b *flitBuffer) await(flits int32, last Cycle) {
	b.flits += flits
	b.credits -= int16(flits)
	b.filled = last
}

// flitsAt returns the flits that have arrived, less those that are booked to leave.
func (b *flitBuffer) flitsAt(now Cycle) int32 { return b.flits - int32(max(0, b.filled-now)) }

// creditsAt returns the credits that have come back, less those that are booked.
func (b *flitBuffer) creditsAt(now Cycle) int32 {
	return int32(b.credits) - int32(max(0, b.drained-now))
}

func (m *wormhole) enter(id packetID, b *flitBuffer) {
	if b.front == 0 {
		b.front = id
	} else {
		m.n.packets[b.tail].behind = id
	}
	b.tail = id
}

// headLeaves notes that a packet's head leaves a buffer in some cycle, which is onTime if it is that of the grant.
func (m *wormhole) headLeaves(p *packet, from, to int32, start Cycle, onTime bool) {
	if from >= m.queues {
		p.departed = start
	}
	switch {
	case to == m.receiver:
	case onTime && p.state&tentative != 0:
		p.state &^= tentative
		m.buffers[to].asked = true
	default:
		p.ready = start + Cycle(m.n.channels[p.in].delay)
		m.askSoon(to)
	}
}

// askSoon lets the next head in a buffer ask for its way out at the end of this cycle, or of that in which a burst leaves it.
func (m *wormhole) askSoon(i int32) {
	if b := &m.buffers[i]; !b.asked {
		m.fronts.add(m.n.now, max(m.n.now, b.drained-1), i)
	}
}

// askFronts makes the requests of the heads that have just come to the front of some buffers.
func (m *wormhole) askFronts(buffers []int32) {
	n := m.n
	for _, i := range m.frontOrder.distinct(buffers) {
		b := &m.buffers[i]
		if p := &n.packets[b.front]; b.front != 0 && !b.asked && b.drained <= n.now+1 && p.ready != never {
			m.requests.add(n.now, max(p.ready, b.drained+m.frontCycles(p.in)), b.front)
			b.asked = true
		}
	}
}

// frontCycles returns how long a head that came by a channel must be at the front of its buffer before it can leave.
// Only allocating the crossbar and crossing it overlap with the packet before.
func (m *wormhole) frontCycles(in int32) Cycle {
	c := &m.n.channels[in]
	if m.sharing == 0 || m.n.hardware.Devices[c.to].Kind == Processor {
		return 0
	}
	return max(0, Cycle(c.delay-c.wire)-2)
}

// pop takes a flit out of buffer i, and returns its credit over channel in.
func (m *wormhole) pop(i, in int32) {
	n := m.n
	b, c := &m.buffers[i], &n.channels[in]
	b.flits--
	if i < m.queues {
		m.credits.add(n.now, n.now+Cycle(c.back), i)
		n.busyUntil = max(n.busyUntil, n.now+Cycle(c.back)+1)
	}
}

// popTail takes the front packet out of buffer i. Its last flit leaves in the cycle before drained.
func (m *wormhole) popTail(i int32, b *flitBuffer, p *packet, drained Cycle) {
	b.leaving, b.front, b.asked, b.drained = b.front, p.behind, false, drained
	if p.behind != 0 {
		p.behind = 0
		m.askSoon(i)
	}
}

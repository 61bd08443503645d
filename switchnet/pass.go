package switchnet

// Most packets find nobody waiting, their turn near, and the next virtual channel empty. For those, pass does
// what admit, choose and grant would, in a third of the instructions. It leaves everything else to them.

// nearCycles bounds the delay of a channel that pass handles, so that its events always fit the wheels.
const nearCycles = 32

// markPlain finds the channels that pass handles: those whose flits and credits take one cycle, and that need no relay.
func (n *Network) markPlain() {
	for i := range n.channels {
		c := &n.channels[i]
		c.plain = c.wire == 1 && c.back == 1 && c.delay <= nearCycles && !c.guarded && !c.toRelay
	}
}

// passes reports whether pass may be used in this cycle. Its flits must all be measured or, as isMeasured then says, none.
func (w *vcAllocator) passes() bool {
	n := w.n
	end := n.now + 2*Cycle(n.config.BufferFlits)
	w.isMeasured = one[int32](n.now >= n.run.Warmup && end <= n.end)
	return n.mayPass && n.run.Trace == nil && (w.isMeasured == 1 || end <= n.run.Warmup || n.now >= n.end)
}

// isOrdinary reports whether a packet has been steered, has none behind it, and is not late or in any other special state.
func (n *Network) isOrdinary(p *packet) bool {
	return uint(uint32(p.out)) < uint(len(n.channels)) && p.behind == 0 && (p.state == 0 || p.state&^atSource == entering && int(p.At) >= n.switches)
}

func (m *cutThrough) pass(id packetID, p *packet) bool {
	n := m.n
	if !n.isOrdinary(p) {
		return false
	}
	c, in := &n.channels[uint32(p.out)], &n.channels[uint32(p.in)]
	now, flits := n.now, Cycle(p.flits)
	gate := &n.channels[uint32(c.gate)]
	start := later(now, gate.freeAt)
	if !c.plain || c.queued || gate.queued || in.queued || in.back != 1 || start-now > c.bookable(p) {
		return false
	}
	from, events, at := &m.buffers[uint32(p.buffer)], &m.arrivals, start+flits
	if p.vcs != 0 {
		vc := c.nextVC(p.vcs)
		next := uint32(p.out*m.vcs) + vc
		to := &m.buffers[next]
		if to.tail != 0 || to.drained > now {
			return false
		}
		to.free -= int16(flits)
		to.tail, c.last, p.buffer = id, uint8(vc), int32(next)
		events, at = &m.requests, start+Cycle(c.delay)
	}
	from.free += int16(flits)
	from.returning, from.drained, from.leaving, from.tail = int16(flits), start+flits, id, 0
	c.freeAt, gate.freeAt = start+flits, start+flits
	c.carried += p.flits * m.isMeasured
	if p.state != 0 {
		n.enter(p, c, start)
	} else {
		n.move(p, c)
	}
	events.put(at, id)
	return true
}

func (m *wormhole) pass(id packetID, p *packet) bool {
	n := m.n
	if !n.isOrdinary(p) {
		return false
	}
	c := &n.channels[uint32(p.out)]
	g := &m.ports[uint32(c.gate)].gate
	from, in := &m.buffers[uint32(p.buffer)], &m.ports[uint32(p.in)].input
	now, flits := n.now, p.flits
	// Each term is negative if the packet must wait or compete.
	if int32(now-max(g.freeAt, in.burstEnds))|-g.streams|-int32(in.streams)|(from.flits-flits)|(int32(n.config.BufferFlits)-flits) < 0 ||
		!c.plain || c.queued || n.channels[uint32(c.gate)].queued || n.channels[uint32(p.in)].queued {
		return false
	}
	i, end := p.buffer, now+Cycle(flits)
	events, at, next := &m.arrivals, end, ^p.out
	if p.vcs == 0 {
		p.ready = end
	} else {
		vc := c.nextVC(p.vcs)
		next = p.out*m.vcs + int32(vc)
		to := &m.buffers[uint32(next)]
		if to.front != 0 || to.drained > now {
			return false
		}
		to.await(flits, end)
		to.asked, to.front, to.tail = true, id, id
		c.last, p.buffer, p.ready = uint8(vc), next, never
		events, at = &m.requests, now+Cycle(c.delay)
	}
	from.book(flits)
	from.asked, from.drained, from.front, from.leaving, from.next = false, end, 0, id, next
	g.book(i, end)
	in.book(i, end, m.shares(i))
	c.carried += flits * m.isMeasured
	if p.state&atSource != 0 { // elsewhere its head may yet be recalled
		n.enter(p, c, now)
	} else {
		n.move(p, c)
	}
	events.put(at, id)
	return true
}

// later is max without a branch, which the compiler keeps where the result selects what to load.
func later(a, b Cycle) Cycle { return b - (b-a)&((b-a)>>31) }

// enter is advance for an ordinary packet that has yet to reach its first switch, and whose head leaves in some cycle.
func (n *Network) enter(p *packet, c *channel, start Cycle) {
	if p.state&atSource != 0 {
		p.departed = start
	}
	n.advance(p, c)
	// Its next request is made, so whether it will be late is known.
	if int(c.to) < n.switches && start+Cycle(c.delay)-p.born <= n.lateAfter {
		p.state &^= entering
	}
}

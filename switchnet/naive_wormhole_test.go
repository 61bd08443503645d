package switchnet

import (
	"cmp"
	"slices"
)

// naiveWormhole keeps every flit and credit, moves one at a time, and looks at every queue in every cycle.
// It is the yardstick for wormhole, with which it shares the allocator of virtual channels, routes, sources and the books.
type naiveWormhole struct {
	vcAllocator
	layout
	buffers []naiveWormBuffer
	streams []*naiveStream // in the order of their grants
	naiveLinks
	freeAt   map[int32]Cycle // by gate
	accepted map[int32]int32 // by channel: the virtual channel that its input took last
	relays   map[Device]relay
	turns    int
	moved    int64
}

type naiveWormBuffer struct {
	naiveStore
	packets  []packetID // that have been given this buffer, and whose tails have not left it
	ready    []Cycle    // when the heads of packets may leave, for those that are on their way
	asked    bool
	owned    bool
	vacantAt Cycle // the cycle after its last flit left
}

type naiveStream struct {
	id          packetID
	from, to    int32 // to is -1 at the receiver
	out         int32 // -1 to throw the flits away
	device      Device
	sent, flits int32
	granted     Cycle
	turn        int
	replays     uint16
	uncounted   bool
	findsEmpty  bool // its next buffer, in the cycle of its grant
}

// UseNaiveWormhole swaps the datapath of a network that has a wormhole.
func (n *Network) UseNaiveWormhole() {
	m := &naiveWormhole{layout: n.datapath.(*wormhole).layout}
	m.vcAllocator = newVCAllocator(n, m)
	n.datapath = m
}

func (m *naiveWormhole) reset() {
	n := m.n
	*m = naiveWormhole{
		vcAllocator: m.vcAllocator, layout: m.layout, buffers: make([]naiveWormBuffer, int(m.queues)+len(n.hardware.Devices)),
		freeAt: map[int32]Cycle{}, accepted: map[int32]int32{}, relays: map[Device]relay{},
	}
	for i := range m.buffers {
		m.buffers[i] = naiveWormBuffer{naiveStore: naiveStore{credits: n.config.BufferFlits}}
	}
	for c := range n.channels {
		n.channels[c].last, n.channels[c].carried, m.accepted[int32(c)] = uint8(m.vcs-1), 0, m.vcs-1
	}
	for d := range n.hardware.Devices {
		m.relays[Device(d)] = relay{-1, -n.config.ProcessorCycles}
	}
	m.resetQueues()
}

func (m *naiveWormhole) step() {
	n := m.n
	m.land(n, func(b int) *naiveStore { return &m.buffers[b].naiveStore })
	for c := range n.channels {
		if n.channels[c].queued {
			m.wake(int32(c), n.now)
		}
	}
	m.allocate()
	m.cross()
	for _, s := range m.streams {
		if s.findsEmpty {
			slot := m.requests.slot(n.now + Cycle(n.channels[s.out].delay))
			s.findsEmpty, *slot = false, slices.DeleteFunc(*slot, func(id packetID) bool { return id == s.id })
		}
	}
	m.streams = slices.DeleteFunc(m.streams, func(s *naiveStream) bool { return s.sent == s.flits })
	for i := range m.buffers {
		m.ask(int32(i))
	}
}

// ask makes the request of a buffer's front packet, if its head is on its way and it has not asked yet.
func (m *naiveWormhole) ask(i int32) {
	n, b := m.n, &m.buffers[i]
	if len(b.ready) == 0 || b.asked {
		return
	}
	id, atFront := b.packets[0], b.vacantAt
	if at := Device(n.packets[id].At); n.config.Router == Classic && i < m.queues && n.hardware.Devices[at].Kind != Processor {
		atFront += max(0, PlainCycles(n.hardware, n.config, at)-2)
	}
	b.asked = true
	m.requests.add(n.now, max(b.ready[0], atFront), id)
}

func (m *naiveWormhole) enqueue(id packetID) {
	p := &m.n.packets[id]
	p.in, p.buffer = m.nowhere, m.queues+int32(p.At)
	b := &m.buffers[p.buffer]
	for i := range p.flits {
		b.flits = append(b.flits, naiveFlit{id: id, index: i})
	}
	b.packets, b.ready = append(b.packets, id), append(b.ready, m.n.now)
	m.ask(p.buffer)
}

func (*naiveWormhole) prefetch([]packetID) {}

func (m *naiveWormhole) choose(p *packet, c *channel, vcs uint32) (vc int32, at Cycle) {
	need, most := min(int(p.flits), m.n.config.BufferFlits), -1
	vc = -1
	for i := range m.vcs {
		next := (int32(c.last) + 1 + i) % m.vcs
		b := &m.buffers[p.out*m.vcs+next]
		switch {
		case vcs>>next&1 == 0 || b.owned:
		case b.credits >= need:
			return next, 0
		case b.credits > most && (!m.n.hasEscape || c.class == injection):
			vc, most = next, b.credits
		}
	}
	return vc, never
}

func (m *naiveWormhole) begin(id packetID, p *packet) *naiveStream {
	m.turns++
	s := &naiveStream{id: id, from: p.buffer, to: -1, out: p.out, device: Device(p.At), flits: p.flits, granted: m.n.now, turn: m.turns}
	m.streams = append(m.streams, s)
	return s
}

func (m *naiveWormhole) clear(id packetID, p *packet) { m.begin(id, p) }

func (m *naiveWormhole) grant(id packetID, p *packet, c *channel, vc int32) {
	s := m.begin(id, p)
	if m.n.config.FlitErrorRate > 0 {
		s.replays = m.n.drawReplays(p)
	}
	m.n.advance(p, c)
	if vc >= 0 {
		c.last, s.to = uint8(vc), s.out*m.vcs+vc
		b := &m.buffers[s.to]
		p.buffer, s.findsEmpty, b.owned, b.packets = s.to, len(b.packets) == 0, true, append(b.packets, id)
		// Heads that leave at once for an empty buffer ask in the order of their grants, and all others in that of their buffers.
		if s.findsEmpty {
			m.requests.add(m.n.now, m.n.now+Cycle(c.delay), id)
		}
	}
}

func (m *naiveWormhole) gateOf(s *naiveStream) int32 {
	if s.out < 0 {
		return -1
	}
	return m.n.channels[s.out].gate
}

// inputOf returns a number that the streams of one input of a crossbar have in common.
func (m *naiveWormhole) inputOf(s *naiveStream) int32 {
	if s.out >= 0 && s.from < m.queues && m.n.config.Router == Classic {
		return s.from / m.vcs
	}
	return -1 - s.from
}

func (m *naiveWormhole) canSend(s *naiveStream) bool {
	n := m.n
	if s.out >= 0 && n.channels[s.out].guarded && s.from < m.queues {
		if r := m.relays[s.device]; r.stream != s.from && (n.now < r.rested+n.config.ProcessorCycles || r.stream >= 0 && n.now <= r.rested) {
			return false
		}
	}
	return len(m.buffers[s.from].flits) > 0 && (s.to < 0 || m.buffers[s.to].credits > 0) && m.freeAt[m.gateOf(s)] <= n.now
}

func (m *naiveWormhole) cross() {
	n := m.n
	age := func(s *naiveStream) Cycle { return (n.now - n.packets[s.id].born) / ageStep }
	picked := map[int32]*naiveStream{} // by gate
	for _, s := range m.streams {
		o := picked[m.gateOf(s)]
		if m.canSend(s) && (o == nil || cmp.Or(cmp.Compare(age(o), age(s)), cmp.Compare(s.turn, o.turn)) < 0) {
			picked[m.gateOf(s)] = s
		}
	}
	place := func(s *naiveStream) int32 { return (s.from - m.accepted[s.from/m.vcs] - 1 + m.vcs) % m.vcs }
	matched := map[int32]*naiveStream{} // by input
	for _, s := range m.streams {
		isPicked := picked[m.gateOf(s)] == s || s.out < 0 && m.canSend(s)
		if o := matched[m.inputOf(s)]; isPicked && (o == nil || place(s) < place(o)) {
			matched[m.inputOf(s)] = s
		}
	}
	for _, s := range m.streams {
		if matched[m.inputOf(s)] != s {
			continue
		}
		if s.replays > 0 {
			cycles := Cycle(s.replays) * (Cycle(s.flits) - 1 + n.channels[s.out].bothWays())
			m.hold(s, cycles)
			s.replays = 0
			continue
		}
		m.send(s)
	}
}

// hold takes a stream's gate, and any processors, for some cycles. It returns the first.
func (m *naiveWormhole) hold(s *naiveStream, cycles Cycle) Cycle {
	n := m.n
	c := &n.channels[s.out]
	start := max(n.now, m.freeAt[c.gate])
	if c.guarded && n.hardware.Devices[c.to].Kind == Processor {
		port := n.receivingGate(c.to)
		start = max(start, m.freeAt[port])
		m.freeAt[port] = start + cycles
	}
	if c.guarded && s.from < m.queues {
		began, r := start, relay{s.from, start + cycles}
		if m.relays[s.device].stream != s.from {
			began -= n.config.ProcessorCycles
		}
		n.chargeRelay(s.device, began, start+cycles)
		if s.replays == 0 && s.sent == s.flits-1 {
			r.stream = -1
		}
		m.relays[s.device] = r
	}
	m.freeAt[c.gate] = start + cycles
	return start
}

func (m *naiveWormhole) send(s *naiveStream) {
	n := m.n
	p, b := &n.packets[s.id], &m.buffers[s.from]
	if f := b.flits[0]; f.id != s.id || f.index != s.sent {
		panic("a stream's flit is not at the front of its buffer")
	}
	f := naiveFlit{id: s.id, index: s.sent, channel: s.out, buffer: int(s.to), arrives: n.now + 1, ticket: int(p.serial)}
	if s.out >= 0 {
		f.arrives = m.putOnLink(s, p) + Cycle(n.channels[s.out].wire)
	}
	m.wires, b.flits, b.vacantAt = append(m.wires, f), b.flits[1:], n.now+1
	if s.from < m.queues {
		back := n.now + Cycle(n.channels[s.from/m.vcs].back)
		m.credits, n.busyUntil = append(m.credits, naiveCredit{int(s.from), back}), max(n.busyUntil, back+1)
	}
	s.sent++
	if s.sent == s.flits {
		b.packets, b.ready, b.asked = b.packets[1:], b.ready[1:], false
	}
}

// putOnLink returns the cycle in which a stream's next flit leaves.
func (m *naiveWormhole) putOnLink(s *naiveStream, p *packet) Cycle {
	n, c := m.n, &m.n.channels[s.out]
	start := m.hold(s, 1)
	m.turns++
	s.turn = m.turns
	if s.from < m.queues {
		m.accepted[s.from/m.vcs] = s.from % m.vcs
	}
	if !s.uncounted {
		c.carried += int32(n.measured(start, start+1))
		if s.from < m.queues {
			m.moved++
		}
	}
	if s.sent == 0 {
		if s.from >= m.queues {
			p.departed = start
		}
		n.trace(p, s.out, start, s.from >= m.queues, s.to < 0)
	}
	if s.to >= 0 {
		to := &m.buffers[s.to]
		to.credits--
		to.owned = s.sent < s.flits-1
		if s.sent == 0 {
			to.ready = append(to.ready, start+Cycle(c.delay))
		}
		if s.findsEmpty && start == s.granted {
			s.findsEmpty, to.asked = false, true
		}
	}
	return start
}

func (m *naiveWormhole) occupy(c int32, flits Cycle) {
	g := m.n.channels[c].gate
	m.freeAt[g] = max(m.freeAt[g], m.n.now) + flits
}

func (m *naiveWormhole) lastQueued(sender Device) packetID {
	if packets := m.buffers[m.queues+int32(sender)].packets; len(packets) > 0 {
		return packets[len(packets)-1]
	}
	return 0
}

func (m *naiveWormhole) uncredited(c int32) (flits int32, falling bool) {
	for _, b := range m.buffers[c*m.vcs:][:m.vcs] {
		flits += int32(m.n.config.BufferFlits - b.credits)
	}
	return flits, true
}

func (m *naiveWormhole) inside(c int32, into []packetID) []packetID {
	for _, b := range m.buffers[c*m.vcs:][:m.vcs] {
		into = append(into, b.packets...)
	}
	return into
}

func (m *naiveWormhole) uncountDropped() {
	for _, s := range m.streams {
		s.uncounted = s.uncounted || m.n.packets[s.id].state&dropped != 0
	}
}

func (m *naiveWormhole) flitHopsAhead() int64 { return m.n.tally.FlitHops - m.moved }

func (*naiveWormhole) eachBlocked(func(buffer, channel int32, vcs uint32)) {}

func (*naiveWormhole) pass(packetID, *packet) bool { return false }

package switchnet

import (
	"fmt"
	"slices"
)

// naive steps every flit and credit in every cycle, and never looks ahead. It is the yardstick
// for cutThrough, with which it shares only routes, sources and the books.
type naive struct {
	n       *Network
	trace   func(Hop)
	buffers []naiveBuffer // by channel and vc, then by sending device
	naiveLinks
	turns   []*naiveTurn // in the order of their grants
	waiting [][]packetID
	last    []int
	timers  map[int32]*naiveTimer // by queue, while a packet there could escape
	asked   map[int32]uint32      // by queue: the virtual channels that its packets have asked for
	paused  map[packetID]Cycle
	passed  map[int32]Cycle
	tickets map[packetID]int  // order among requests, and among arrivals, of one cycle
	busy    map[packetID]bool // waiting or granted
	rested  map[Device]Cycle  // the cycle after a processor's last relayed flit
	ticket  int
	moved   int64
}

type naiveBuffer struct {
	naiveStore
	claims []packetID // packets that have no way out yet
}

type naiveTurn struct {
	id        packetID
	from, to  int // buffers
	device    Device
	channel   int32 // -1 to throw the flits away
	queue     int32
	sent      int32
	damaged   int32 // copies that have yet to be refused
	wasted    int32 // cycles since the present one of those began
	began     bool
	flits     int32
	control   bool // it only takes the time of a control packet
	uncounted bool
	ticket    int
}

// UseNaive swaps the network's datapath. Hops go to trace, when they really happen.
func (n *Network) UseNaive(trace func(Hop)) { n.datapath = &naive{n: n, trace: trace} }

func (m *naive) vcs() int    { return m.n.config.VirtualChannels }
func (m *naive) queues() int { return len(m.n.hardware.ports) * m.vcs() }

func (m *naive) reset() {
	h := m.n.hardware
	*m = naive{
		n: m.n, trace: m.trace, buffers: make([]naiveBuffer, m.queues()+len(h.Devices)),
		waiting: make([][]packetID, len(m.n.channels)), last: make([]int, len(h.ports)),
		timers: map[int32]*naiveTimer{}, asked: map[int32]uint32{}, paused: map[packetID]Cycle{}, passed: map[int32]Cycle{},
		tickets: map[packetID]int{}, busy: map[packetID]bool{}, rested: map[Device]Cycle{},
	}
	for i := range m.buffers {
		m.buffers[i].credits = m.n.config.BufferFlits
	}
	for c := range m.last {
		m.last[c], m.n.channels[c].carried = -1, 0
	}
}

func (m *naive) nextTicket() int {
	m.ticket++
	return m.ticket
}

func (m *naive) claim(b int, id packetID) {
	if m.buffers[b].claims = append(m.buffers[b].claims, id); len(m.buffers[b].claims) == 1 {
		m.tickets[id] = m.nextTicket()
	}
}

func (m *naive) enqueue(id packetID) {
	p := &m.n.packets[id]
	b := m.queues() + int(p.At)
	p.buffer = int32(b)
	for i := range p.flits {
		m.buffers[b].flits = append(m.buffers[b].flits, naiveFlit{id: id, index: i})
	}
	m.claim(b, id)
}

func (m *naive) step() {
	m.land(m.n, func(b int) *naiveStore { return &m.buffers[b].naiveStore })
	for c := range m.waiting {
		m.serve(int32(c))
	}
	m.request()
	m.send()
}

func (m *naive) occupy(c int32, flits Cycle) {
	n := m.n
	m.turns = append(m.turns, &naiveTurn{control: true, flits: int32(flits), device: n.hardware.origin(c), channel: c, queue: n.channels[c].gate})
	n.busyUntil = max(n.busyUntil, n.now+1)
}

func (m *naive) grant(id packetID, vc int) {
	n := m.n
	p := &n.packets[id]
	m.busy[id] = false
	t := &naiveTurn{id: id, from: int(p.buffer), to: -1, device: Device(p.At), channel: p.out, queue: -1, flits: p.flits}
	from := &m.buffers[t.from]
	if from.claims = from.claims[1:]; len(from.claims) > 0 {
		m.tickets[from.claims[0]] = m.nextTicket()
	}
	t.ticket = m.nextTicket()
	m.turns = append(m.turns, t)
	if p.out < 0 {
		n.unqueue(p)
		return
	}
	t.queue = n.queueOf(p)
	if n.config.FlitErrorRate > 0 {
		t.damaged = int32(n.drawReplays(p))
	}
	if p.state&atSource != 0 {
		p.departed = never // until it does
	}
	if len(m.waiting[p.out]) > 0 {
		m.passed[p.out] = max(m.passed[p.out], p.born)
	}
	n.advance(p, &n.channels[p.out])
	if vc < 0 {
		return
	}
	m.last[t.channel], t.to = vc, int(t.channel)*m.vcs()+vc
	p.buffer = int32(t.to)
	m.buffers[t.to].credits -= int(p.flits)
	m.claim(t.to, id)
}

// send moves one flit of every turn that is the oldest on its channel and at its processors.
func (m *naive) send() {
	n, h := m.n, m.n.hardware
	channels, senders, receivers := map[int32]bool{}, map[Device]bool{}, map[Device]bool{}
	m.turns = slices.DeleteFunc(m.turns, func(t *naiveTurn) bool {
		if t.channel < 0 {
			return m.sendFlit(t)
		}
		to := h.ports[t.channel].Peer
		// Between two processors, a control packet takes only the sender's time.
		received := h.Devices[to].Kind == Processor && (!t.control || h.Devices[t.device].Kind != Processor)
		free := !channels[t.channel] && !senders[t.device] && (!received || !receivers[to])
		channels[t.channel] = true
		senders[t.device] = h.Devices[t.device].Kind == Processor
		receivers[to] = receivers[to] || received
		if t.control {
			n.busyUntil = max(n.busyUntil, n.now+2)
			if free {
				t.sent++
			}
			return t.sent == t.flits
		}
		relays := senders[t.device] && t.from < m.queues()
		if rested, ok := m.rested[t.device]; !free || relays && ok && !t.began && n.now < rested+n.config.ProcessorCycles {
			return false
		}
		if relays {
			first := n.now
			if !t.began {
				first -= n.config.ProcessorCycles
			}
			n.chargeRelay(t.device, first, n.now+1)
			m.rested[t.device] = n.now + 1
		}
		if t.began = true; t.damaged == 0 {
			return m.sendFlit(t)
		}
		if t.wasted++; t.wasted == m.refusedAfter(t) {
			t.damaged, t.wasted = t.damaged-1, 0
		}
		return false
	})
}

// refusedAfter returns the cycles from the head of a damaged copy until its sender hears of the damage.
func (m *naive) refusedAfter(t *naiveTurn) int32 {
	tailLeaves := m.n.packets[t.id].flits - 1
	tailArrives := tailLeaves + int32(m.n.channels[t.channel].wire)
	return tailArrives + int32(m.n.channels[m.n.hardware.reverse[t.channel]].wire)
}

// sendFlit reports whether the flit was the tail.
func (m *naive) sendFlit(t *naiveTurn) bool {
	n := m.n
	p, b := &n.packets[t.id], &m.buffers[t.from]
	if f := b.flits[0]; f.id != t.id || f.index != t.sent {
		panic(fmt.Sprintf("cycle %d: flit %d of packet %d is not at the front", n.now, t.sent, t.id))
	}
	b.flits = b.flits[1:]
	if t.from < m.queues() {
		in := &n.channels[t.from/m.vcs()]
		m.credits = append(m.credits, naiveCredit{t.from, n.now + Cycle(in.back)})
		n.busyUntil = max(n.busyUntil, n.now+Cycle(in.back)+1)
		m.mustWork(in, p)
	}
	f := naiveFlit{id: t.id, index: t.sent, channel: t.channel, buffer: t.to, arrives: n.now + 1, ticket: t.ticket}
	if t.channel >= 0 {
		c := &n.channels[t.channel]
		m.mustWork(c, p)
		f.arrives = n.now + Cycle(c.wire)
		if !t.uncounted {
			if c.carried += int32(n.measured(n.now, n.now+1)); c.class == broken {
				panic("a failed channel counts a flit")
			}
			if t.from < m.queues() {
				m.moved++
			}
		}
		if t.from >= m.queues() && t.sent == 0 {
			p.departed = n.now
		}
		if t.sent == 0 {
			hop := n.hop(p, t.channel, n.now, t.from >= m.queues(), t.to < 0)
			hop.From, hop.To, hop.Arrives = t.device, c.to, f.arrives
			m.trace(hop)
		}
	}
	m.wires = append(m.wires, f)
	t.sent++
	return t.sent == p.flits
}

// mustWork checks that a failed part carries nothing that can still be delivered.
func (m *naive) mustWork(c *channel, p *packet) {
	if c.class == broken && p.state&dropped == 0 {
		panic(fmt.Sprintf("cycle %d: packet %d is on a failed channel", m.n.now, p.serial))
	}
}

func (m *naive) inside(c int32, into []packetID) []packetID {
	for _, b := range m.buffers[int(c)*m.vcs():][:m.vcs()] {
		for _, f := range b.flits {
			into = append(into, f.id)
		}
	}
	for _, f := range m.wires {
		if f.channel == c {
			into = append(into, f.id)
		}
	}
	return into
}

func (m *naive) flitHopsAhead() int64 { return m.n.tally.FlitHops - m.moved }

func (*naive) eachBlocked(func(buffer, channel int32, vcs uint32)) {}

func (m *naive) uncountDropped() {
	for _, t := range m.turns {
		t.uncounted = t.uncounted || m.n.packets[t.id].state&dropped != 0
	}
}

// PlainCycles is the twin of Config.DeviceCycles.
func PlainCycles(h *Hardware, c Config, d Device) Cycle {
	kind := h.Devices[d].Kind
	cycles := [...]Cycle{Switch: c.SwitchCycles, Processor: c.ProcessorCycles, VNS: c.VNSCycles, InnerNetwork: c.InnerCycles}[kind]
	for size := 8; size < len(h.Ports(d)) && kind != Processor; size *= 2 {
		cycles += c.CyclesPerDoubling
	}
	return cycles
}

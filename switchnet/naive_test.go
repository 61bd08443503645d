package switchnet

import (
	"cmp"
	"fmt"
	"slices"
)

// naive steps every flit and credit in every cycle, and never looks ahead. It is the yardstick
// for cutThrough, with which it shares only routes, sources and the books.
type naive struct {
	n       *Network
	trace   func(Hop)
	buffers []naiveBuffer // by channel and vc, then by sending device
	wires   []naiveFlit
	credits []naiveCredit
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

type naiveTimer struct {
	due   Cycle
	looks int
}

type naiveBuffer struct {
	flits   []naiveFlit
	claims  []packetID // packets that have no way out yet
	credits int
}

type naiveFlit struct {
	id      packetID
	index   int32
	channel int32
	buffer  int // -1 at the receiver
	arrives Cycle
	ticket  int
}

type naiveCredit struct {
	buffer  int
	arrives Cycle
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
	m.land()
	m.credits = slices.DeleteFunc(m.credits, func(c naiveCredit) bool {
		if c.arrives == m.n.now {
			m.buffers[c.buffer].credits++
		}
		return c.arrives == m.n.now
	})
	for c := range m.waiting {
		m.serve(int32(c))
	}
	m.request()
	m.send()
}

func (m *naive) land() {
	n := m.n
	var tails []naiveFlit
	m.wires = slices.DeleteFunc(m.wires, func(f naiveFlit) bool {
		switch {
		case f.arrives != n.now:
			return false
		case f.buffer >= 0:
			b := &m.buffers[f.buffer]
			if b.flits = append(b.flits, f); len(b.flits) > n.config.BufferFlits {
				panic("buffer overflow")
			}
		case f.index == n.packets[f.id].flits-1:
			tails = append(tails, f)
		}
		return true
	})
	slices.SortFunc(tails, func(a, b naiveFlit) int { return cmp.Compare(a.ticket, b.ticket) })
	for _, f := range tails {
		n.arrive(f.id)
	}
}

// hasStayed reports whether the packet at the front of a buffer has been there long enough.
func (m *naive) hasStayed(b naiveBuffer) bool {
	p, counts := &m.n.packets[b.flits[0].id], 0
	if p.state&atSource != 0 {
		return true
	}
	if m.n.config.Switching == StoreAndForward {
		counts = int(p.flits) - 1
	}
	return counts < len(b.flits) && b.flits[counts].arrives+PlainCycles(m.n.hardware, m.n.config, Device(p.At)) <= m.n.now
}

func (m *naive) request() {
	n := m.n
	var ready []packetID
	for _, b := range m.buffers {
		if len(b.flits) > 0 && len(b.claims) > 0 {
			if f := b.flits[0]; f.id == b.claims[0] && f.index == 0 && !m.busy[f.id] && m.paused[f.id] <= n.now && m.hasStayed(b) {
				ready = append(ready, f.id)
			}
		}
	}
	slices.SortFunc(ready, func(a, b packetID) int { return cmp.Compare(m.tickets[a], m.tickets[b]) })
	for c, line := range m.waiting {
		n.channels[c].queued = len(line) > 0
	}
	n.steer(ready)
	for _, id := range ready {
		p := &n.packets[id]
		if p.out == discard {
			m.grant(id, -1)
			continue
		}
		if n.isLate(p) && n.now-p.born <= n.lateAfter {
			p.state &^= entering
		}
		if n.isLate(p) && p.vcs != 0 && n.pausedUntil(p) > n.now {
			m.paused[id] = n.pausedUntil(p)
			m.askAgain(id)
			continue
		}
		q, behind := n.queueOf(p), int32(0)
		if len(m.waiting[q]) == 0 && n.channels[p.out].gate == p.out {
			behind = p.flits
		}
		if _, ok := m.try(id, behind); !ok {
			m.join(id)
		}
	}
}

// unsent counts the cycles that are left of the turns that a queue has given.
func (m *naive) unsent(queue int32) (flits int32) {
	for _, t := range m.turns {
		if t.queue == queue {
			flits += t.flits - t.sent + t.damaged*m.refusedAfter(t) - t.wasted
		}
	}
	return flits
}

// roomIn returns the next of some virtual channels, in turn, that has room and that nobody in the queue has asked for, or -1.
func (m *naive) roomIn(c int32, vcs uint32, flits int32) int {
	for i := range m.vcs() {
		vc := (m.last[c] + 1 + i) % m.vcs()
		if vcs&^m.asked[c]>>vc&1 != 0 && m.buffers[int(c)*m.vcs()+vc].credits >= int(flits) {
			return vc
		}
	}
	return -1
}

// try grants a packet its channel if at most so many flits are before it, and else notes what it asks for.
func (m *naive) try(id packetID, behind int32) (vc int, granted bool) {
	n := m.n
	p := &n.packets[id]
	q := n.queueOf(p)
	vc = -1
	switch crowded, _ := n.crowded(p.out); {
	case m.unsent(q) > behind:
	case p.vcs == 0:
		granted = len(m.waiting[q]) == 0
	case crowded && n.isLate(p) && p.state&escaping == 0 && p.born >= m.passed[q]:
		return -1, false
	default:
		vc = m.roomIn(q, p.vcs, p.flits)
		if vc < 0 && n.offerEscapeVC(p) {
			vc = m.roomIn(q, p.vcs, p.flits)
		}
		granted = vc >= 0
	}
	if granted {
		m.grant(id, vc)
	} else {
		m.asked[q] |= p.vcs
	}
	return vc, granted
}

func (m *naive) mayEscape(id packetID) bool { return m.n.mayEscape(&m.n.packets[id]) }

func (m *naive) join(id packetID) {
	n := m.n
	p := &n.packets[id]
	q := n.queueOf(p)
	if m.mayEscape(id) {
		if m.timers[q] == nil {
			m.timers[q] = &naiveTimer{due: n.now + n.timeoutOf(&n.channels[q])}
		}
		if n.liesInEscapeVC(p) {
			m.timers[q].due = min(m.timers[q].due, n.now+1)
		}
	}
	m.waiting[q], m.busy[id] = append(m.waiting[q], id), true
	slices.SortStableFunc(m.waiting[q], func(a, b packetID) int { return cmp.Compare(n.packets[a].born, n.packets[b].born) })
}

func (m *naive) serve(q int32) {
	n, line, timer := m.n, m.waiting[q], m.timers[q]
	if len(line) == 0 {
		return
	}
	timeout := n.timeoutOf(&n.channels[q])
	timedOut := timer != nil && timer.due <= n.now && m.unsent(q) == 0
	if timedOut {
		*timer = naiveTimer{n.now + max(1, timeout/looksPerTimeout), timer.looks + 1}
	}
	m.waiting[q], m.asked[q] = nil, 0
	for _, id := range line {
		asked := m.asked[q]
		switch vc, granted := m.try(id, 0); {
		case granted && vc > 0 && timer != nil:
			*timer, timedOut = naiveTimer{due: n.now + timeout}, false
		case granted:
		case timedOut && m.mayEscape(id) && m.escape(id, timer, asked):
		default:
			m.waiting[q] = append(m.waiting[q], id)
		}
	}
	if !slices.ContainsFunc(m.waiting[q], m.mayEscape) {
		delete(m.timers, q)
	}
	if len(m.waiting[q]) == 0 {
		delete(m.passed, q)
	}
}

// escape takes a packet out of its queue if it can. Those before it have asked for some virtual channels.
func (m *naive) escape(id packetID, timer *naiveTimer, before uint32) bool {
	n := m.n
	p := &n.packets[id]
	q, asked := p.out, m.asked[p.out]
	m.asked[q] = before
	if timer.looks >= int(n.jamLooks) {
		p.state |= jammed
	}
	if overdue := timer.looks >= lastLook; overdue || n.turnsHome(p) {
		if overdue {
			timer.looks = 0
		}
		n.commitToEscape(p)
		m.askAgain(id)
		return true
	}
	if out := n.escapeHop(p); out >= 0 && m.roomIn(out, escapeVC, p.flits) == 0 {
		p.out = out
		n.divert(p)
		m.grant(id, 0)
		return true
	}
	m.asked[q] = asked
	return false
}

func (m *naive) lastQueued(sender Device) packetID {
	if claims := m.buffers[m.queues()+int(sender)].claims; len(claims) > 0 {
		return claims[len(claims)-1]
	}
	return 0
}

func (m *naive) uncredited(c int32) (flits int32, falling bool) {
	for _, b := range m.buffers[int(c)*m.vcs():][:m.vcs()] {
		flits += int32(m.n.config.BufferFlits - b.credits)
	}
	return flits, true
}

func (m *naive) queuedFor(c int32) (flits int32) {
	for _, id := range m.waiting[c] {
		flits += m.n.packets[id].flits
	}
	return flits
}

func (m *naive) askAgain(id packetID) { m.busy[id], m.tickets[id] = false, m.nextTicket() }

func (m *naive) requestAgain(d Device) {
	n := m.n
	for c := n.hardware.first[d]; c < n.hardware.first[d+1]; c++ {
		queues := []int32{c}
		if n.hardware.Devices[n.channels[c].to].Kind == Processor {
			queues = append(queues, n.endQueueOf(c))
		}
		for _, q := range queues {
			m.waiting[q] = slices.DeleteFunc(m.waiting[q], func(id packetID) bool {
				p := &n.packets[id]
				if Device(p.At) == d {
					p.state &^= offered
					m.askAgain(id)
				}
				return Device(p.At) == d
			})
			if len(m.waiting[q]) == 0 {
				delete(m.timers, q)
				delete(m.asked, q)
				delete(m.passed, q)
			}
		}
	}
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

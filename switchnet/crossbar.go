package switchnet

import (
	"math"
	"slices"
)

// stream is the flits of a packet that have their way out of a buffer.
type stream struct {
	packet      packetID
	from, to    int32 // buffers
	in, out     int32 // channels
	gate        int32
	left        int32  // flits
	turn        uint32 // its gate's count of turns when it was last served
	born, began Cycle
	replays     uint16 // damaged copies that go before the head
	isHead      bool   // the next flit is the head
	shares      bool   // its input of the crossbar, with other virtual channels
	prompt      bool   // its flits and credits arrive in the next cycle
	guarded     bool
	uncounted   bool // its flits count for nothing
}

// streamPool holds the streams that are not in a burst.
type streamPool struct {
	streams []stream
	active  []int32 // in the order in which they began
	spare   []int32
}

// portPair holds the two ends of a channel, which a packet passes one after the other.
type portPair struct {
	gate  gate
	input input
}

// gate passes one flit per cycle. It is a channel, or a port of a processor.
// It picks the stream that it has served least recently, among the oldest that can send.
type gate struct {
	best    uint64 // the least bid of this cycle
	freeAt  Cycle
	burst   int32 // the buffer whose burst has set freeAt, or noBurst
	streams int32
	turns   uint32
}

// input is the one of a Classic crossbar that a channel's virtual channels share. It accepts the picks of the gates in turn.
type input struct {
	burstEnds Cycle
	streams   uint8
	last      uint8 // the low bits of the buffer that it accepted last
	before    uint8 // last, until a burst began
	best      uint8 // the least rank of this cycle
}

const (
	noBid  = math.MaxUint64
	noRank = math.MaxUint8
)

// rank orders the buffers after last before those up to it.
func (in *input) rank(buffer int32) uint8 { return (uint8(buffer) - in.last - 1) % 128 }

// relay is a processor's progress in passing packets on.
type relay struct {
	stream int32 // the buffer that it is in the middle of, or -1
	rested Cycle // the cycle after its last flit
}

// shares reports whether a buffer shares its input of the crossbar with other virtual channels.
func (m *wormhole) shares(i int32) bool { return i < m.sharing }

// ageStep is the unit in which routers carry ages. Below saturation few packets are that old, so links are shared in turn.
const ageStep = 256

// promptChannels marks those on which a flit arrives in the cycle after its turn at the gate.
func (m *wormhole) promptChannels() []bool {
	n := m.n
	contested := make([]bool, len(n.channels)) // the receiving gates that other processors take without a bid
	for _, c := range n.channels[:m.nowhere] {
		if c.guarded && n.hardware.Devices[c.to].Kind == Processor {
			contested[n.receivingGate(c.to)] = true
		}
	}
	prompt := make([]bool, m.nowhere)
	for i, c := range n.channels[:m.nowhere] {
		prompt[i] = c.wire == 1 && !c.guarded && !contested[c.gate]
	}
	return prompt
}

// begin makes a stream of a packet's last flits. It has the last turn at its gate.
func (m *wormhole) begin(id packetID, from, to, in, out, flits int32) *stream {
	n, i := m.n, int32(len(m.streams))
	if last := len(m.spare) - 1; last >= 0 {
		i, m.spare = m.spare[last], m.spare[:last]
	} else {
		m.streams = append(m.streams, stream{})
	}
	m.active = append(m.active, i)
	s, c := &m.streams[i], &n.channels[out]
	g := &m.ports[c.gate].gate
	g.streams++
	g.turns++
	s.packet, s.from, s.to, s.in, s.out, s.gate, s.left, s.turn = id, from, to, in, out, c.gate, flits, g.turns
	s.born, s.began, s.replays, s.isHead, s.uncounted = n.packets[id].born, n.now, 0, false, false
	s.shares, s.guarded, s.prompt = m.shares(from), c.guarded, m.prompt[out] && n.channels[in].back == 1
	m.ports[in].input.streams += one[uint8](s.shares)
	m.buffers[to].owned = true
	return s
}

// cross matches gates and inputs as in one round of iSLIP, and moves a flit for each match.
// Who wins is as good as random, so most of its loops avoid branches.
func (m *wormhole) cross() {
	now, streams, active, ports, buffers := m.n.now, m.streams, m.active, m.ports, m.buffers
	buffers[m.receiver].credits = math.MaxInt16
	for _, i := range active {
		s := &streams[i]
		g := &ports[s.gate].gate
		lacks := (buffers[s.from].flitsAt(now) - 1) | (buffers[s.to].creditsAt(now) - 1) | int32(now-g.freeAt) // negative if it cannot send
		if s.guarded && m.pausing(s) {
			continue
		}
		g.best = min(g.best, uint64(^(uint32(now-s.born)/ageStep))<<32|uint64(s.turn)|uint64(lacks>>31))
	}
	picks, count := slices.Grow(m.picks[:0], len(active))[:len(active)], 0
	for _, i := range active {
		s := &streams[i]
		picks[count] = i
		count += one[int](uint32(ports[s.gate].gate.best) == s.turn)
	}
	m.picks = picks[:count]
	for _, i := range m.picks {
		s := &streams[i]
		in := &ports[s.in].input
		ports[s.gate].gate.best, in.best = noBid, min(in.best, in.rank(s.from))
	}
	for _, i := range m.picks {
		s := &streams[i]
		if in := &ports[s.in].input; in.best == in.rank(s.from) || !s.shares {
			in.best = noRank
			m.send(i, s)
		}
	}
	count = 0
	for _, i := range active {
		active[count] = i
		count += one[int](streams[i].left > 0)
	}
	m.active = active[:count]
}

// pausing reports whether a processor cannot relay a stream yet. It turns to another packet only
// after a pause of its whole delay, and leaves one unfinished only if that is stuck.
func (m *wormhole) pausing(s *stream) bool {
	n := m.n
	r := m.relays[n.hardware.origin(s.out)]
	return s.from < m.queues && r.stream != s.from && (n.now < r.rested+n.config.ProcessorCycles || r.stream >= 0 && n.now <= r.rested)
}

// send moves the next flit of stream i.
func (m *wormhole) send(i int32, s *stream) {
	n := m.n
	if s.replays > 0 {
		m.replay(s)
		return
	}
	g, c, from, to := &m.ports[s.gate].gate, &n.channels[s.out], &m.buffers[s.from], &m.buffers[s.to]
	s.left--
	start := n.now
	if s.prompt {
		from.flits, from.credits = from.flits-1, from.credits+1 // the credits of a sender's queue are never read
		to.flits, to.filled = to.flits+1, start+1
		if n.channels[s.in].queued {
			m.wake(s.in, start+1)
		}
	} else {
		start = m.sendLate(s)
	}
	to.credits--
	if c.queued { // the channel is more crowded, and may have a virtual channel free
		m.wake(s.out, n.now+1)
	}
	g.turns++
	g.freeAt, g.burst, s.turn, m.ports[s.in].input.last = start+1, noBurst, g.turns, uint8(s.from)
	if !s.uncounted {
		c.carried += int32(n.measured(start, start+1))
	}
	if s.isHead {
		p := &n.packets[s.packet]
		s.isHead = false
		m.headLeaves(p, s.from, s.to, start, start == s.began)
		if n.run.Trace != nil {
			n.trace(p, s.out, start, s.from >= m.queues, s.to == m.receiver)
		}
	}
	if s.left > 0 && !m.mayResume(s) {
		return
	}
	p := &n.packets[s.packet]
	g.streams--
	m.ports[s.in].input.streams -= one[uint8](s.shares)
	m.spare, to.owned = append(m.spare, i), false
	if s.left > 0 {
		m.burst(s.packet, p, s.from, s.to, s.in, s.out, s.left, n.now+1)
		s.left = 0
		return
	}
	m.popTail(s.from, from, p, n.now+1)
	if s.to == m.receiver {
		m.expect(s.packet, p, start+Cycle(c.wire))
	}
}

// sendLate puts a flit and its credit on links that may take more than a cycle, and returns when the flit leaves.
func (m *wormhole) sendLate(s *stream) Cycle {
	n := m.n
	start := max(n.now, m.ports[s.gate].gate.freeAt) // another processor may just have taken a receiving gate
	if s.guarded {
		start = m.guard(s, 1)
	}
	m.pop(s.from, s.in)
	if s.to != m.receiver {
		m.flits.add(n.now, start+Cycle(n.channels[s.out].wire), s.to)
	}
	return start
}

// guard returns the cycle in which a processor begins to send for some cycles, and charges it for relaying.
func (m *wormhole) guard(s *stream, cycles Cycle) Cycle {
	n := m.n
	start := n.now
	if to := n.channels[s.out].to; n.hardware.Devices[to].Kind == Processor {
		port := &m.ports[n.receivingGate(to)].gate
		start = max(start, port.freeAt)
		port.freeAt = start + cycles
	}
	if at := n.hardware.origin(s.out); s.from < m.queues {
		r, began := &m.relays[at], start
		if r.stream != s.from {
			began -= n.config.ProcessorCycles
		}
		n.chargeRelay(at, began, start+cycles)
		*r = relay{s.from, start + cycles}
		if s.left == 0 {
			r.stream = -1
		}
	}
	return start
}

// one returns 1 for true and 0 for false. The compiler needs no branch for it.
func one[T ~int | ~int32 | ~uint8 | ~uint16 | ~uint64](is bool) T {
	if is {
		return 1
	}
	return 0
}

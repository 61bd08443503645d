package switchnet

import (
	"math"
	"slices"
)

// stream is the flits of a packet that have their way out of a buffer.
type stream struct {
	packet    packetID
	from, to  int32 // buffers
	in, out   int32 // channels
	gate      int32
	left      int32  // flits
	turn      uint32 // its gate's count of turns when it was last served
	born      Cycle
	replays   uint16 // damaged copies that go before the head
	isHead    bool   // the next flit is the head
	shares    bool   // its input of the crossbar, with other virtual channels
	guarded   bool
	uncounted bool // its flits count for nothing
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
	best      uint8 // the least rank of this cycle
	bursts    bool  // the channel allows them
}

const (
	noBid  = math.MaxUint64
	noRank = math.MaxUint8
)

func (p *portPair) reset(lastBuffer int32) {
	p.gate = gate{best: noBid, burst: noBurst}
	p.input = input{last: uint8(lastBuffer), best: noRank, bursts: p.input.bursts}
}

// rank orders the buffers after last before those up to it.
func (in *input) rank(buffer int32) uint8 { return (uint8(buffer) - in.last - 1) % 128 }

// relay is a processor's progress in passing packets on.
type relay struct {
	stream int32 // the buffer that it is in the middle of, or -1
	rested Cycle // the cycle after its last flit
}

// shares reports whether a buffer shares its input of the crossbar with other virtual channels.
func (m *wormhole) shares(i int32) bool { return i < m.queues && m.classic }

// ageStep is the unit in which routers carry ages. Below saturation few packets are that old, so links are shared in turn.
const ageStep = 256

// join counts a stream at its gate, where it has the last turn, and at its input.
func (m *wormhole) join(s *stream) {
	g := &m.ports[s.gate].gate
	g.streams++
	g.turns++
	s.turn = g.turns
	m.ports[s.in].input.streams += one[uint8](s.shares)
}

// compete lets a stream bid for its gate from now on.
func (m *wormhole) compete(s *stream) {
	s.born, s.guarded = m.n.packets[s.packet].born, m.n.channels[s.out].guarded
	m.streams = append(m.streams, *s)
}

// startStreams sends the heads that have just got their way out and meet no other packet. The other streams must compete.
func (m *wormhole) startStreams() {
	now := m.n.now
	for i := range m.granted {
		s := &m.granted[i]
		if m.isAlone(s) && s.replays == 0 && m.ports[s.gate].gate.freeAt <= now && m.buffers[s.to].creditsAt(now) > 0 {
			m.send(s, m.burstFlits(s), true)
		}
		if s.left > 0 {
			m.compete(s)
		}
	}
	m.granted = m.granted[:0]
}

// cross matches gates and inputs as in one round of iSLIP, and moves a flit for each match.
// Who wins is as good as random, so its first loops avoid branches.
func (m *wormhole) cross() {
	now, streams := m.n.now, m.streams
	for i := range streams {
		s := &streams[i]
		g := &m.ports[s.gate].gate
		can := min(m.buffers[s.from].flitsAt(now), m.buffers[s.to].creditsAt(now), int32(now+1-g.freeAt))
		if s.guarded && m.pausing(s) {
			can = 0
		}
		bid := uint64(^(uint32(now-s.born)/ageStep))<<32 | uint64(s.turn)
		g.best = min(g.best, bid|-one[uint64](can <= 0))
	}
	picks, count := resize(m.picks, len(streams)), 0
	for i := range streams {
		s := &streams[i]
		g, in := &m.ports[s.gate].gate, &m.ports[s.in].input
		picked := one[uint8](uint32(g.best) == s.turn)
		g.best |= -uint64(picked)
		in.best = min(in.best, in.rank(s.from)|(picked&one[uint8](s.shares)-1))
		picks[count] = int32(i)
		count += int(picked)
	}
	m.picks = picks
	for _, i := range picks[:count] {
		s := &streams[i]
		if in := &m.ports[s.in].input; s.shares {
			if in.best != in.rank(s.from) {
				continue
			}
			in.best = noRank
		}
		switch {
		case s.replays > 0:
			m.replay(s)
		case m.isAlone(s):
			m.send(s, m.burstFlits(s), false)
		default:
			m.send(s, 1, false)
		}
	}
	count = 0
	for i := range streams {
		streams[count] = streams[i]
		count += one[int](streams[i].left > 0)
	}
	m.streams = streams[:count]
}

// pausing reports whether a processor cannot relay a stream yet. It turns to another packet only
// after a pause of its whole delay, and leaves one unfinished only if that is stuck.
func (m *wormhole) pausing(s *stream) bool {
	n := m.n
	r := m.relays[n.hardware.origin(s.out)]
	return s.from < m.queues && r.stream != s.from && (n.now < r.rested+n.config.ProcessorCycles || r.stream >= 0 && n.now <= r.rested)
}

// send moves a stream's next flits, one per cycle. A head asks for its next channel atOnce or not; see ask.
func (m *wormhole) send(s *stream, flits int32, atOnce bool) {
	n := m.n
	g, in, c := &m.ports[s.gate].gate, &m.ports[s.in].input, &n.channels[s.out]
	from, to, p := &m.buffers[s.from], &m.buffers[s.to], &n.packets[s.packet]
	s.left -= flits
	start := max(n.now, g.freeAt) // another processor may just have taken a receiving gate
	if c.guarded {
		start = m.guard(s, 1)
	}
	end := start + Cycle(flits)
	g.turns++
	g.freeAt, g.burst, s.turn, in.last = end, noBurst, g.turns, uint8(s.from)
	if !s.uncounted {
		c.carried += int32(n.measured(start, end))
	}
	m.pop(s.from, from, s.in, flits)
	if s.isHead {
		s.isHead = false
		if s.from >= m.queues {
			p.departed = start
		}
		if n.run.Trace != nil {
			n.trace(p, s.out, start, s.from >= m.queues, s.to == m.receiver)
		}
		if s.to != m.receiver {
			p.ready = start + Cycle(c.delay)
			m.ask(s.packet, p, to, atOnce)
		}
	}
	if s.to != m.receiver {
		to.credits -= int16(flits)
		if c.queued { // the channel is more crowded, and may have a virtual channel free
			m.wake(s.out, n.now+1)
		}
		if m.ports[s.out].input.bursts {
			to.flits, to.filled = to.flits+flits, end
		} else {
			m.flits.add(n.now, start+Cycle(c.wire), s.to)
		}
	}
	if s.left > 0 {
		return
	}
	g.streams--
	in.streams -= one[uint8](s.shares)
	if flits > 1 {
		g.burst, from.way = s.from, s.to
		if s.to == m.receiver {
			from.way = ^s.out
		}
		in.burstEnds = end & -one[Cycle](s.shares)
	}
	m.popTail(s.from, from, p)
	if s.to == m.receiver {
		p.ready = end - 1 + Cycle(c.wire)
		m.arrivals.cover(n.now, p.ready)
		m.arrivals.put(p.ready, s.packet)
		return
	}
	to.owned = false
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
func one[T ~int | ~int32 | ~uint8 | ~uint64](is bool) T {
	if is {
		return 1
	}
	return 0
}

func resize(s []int32, n int) []int32 { return slices.Grow(s[:0], n)[:n] }

package switchnet

import (
	"math"
)

// stream is the flits of a packet that have their way out of a buffer.
type stream struct {
	// It looks at these in every cycle, which pointers make twice as fast as numbers.
	source, target *flitBuffer
	back, onward   *channel
	gate           *gate
	input          *input

	way
	packet      packetID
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

// way leads from a buffer at the end of channel in to one at the end of out.
type way struct{ from, to, in, out int32 }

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
func (m *wormhole) begin(id packetID, w way, flits int32) *stream {
	n := m.n
	if len(m.spare) == 0 {
		m.spare = append(m.spare, new(stream))
	}
	s := m.spare[len(m.spare)-1]
	m.spare, m.streams = m.spare[:len(m.spare)-1], append(m.streams, s)
	c := &n.channels[w.out]
	s.source, s.target, s.back, s.onward, s.gate, s.input = &m.buffers[w.from], &m.buffers[w.to], &n.channels[w.in], c, &m.ports[c.gate].gate, &m.ports[w.in].input
	s.gate.streams++
	s.gate.turns++
	s.way, s.packet, s.left, s.turn, s.born, s.began = w, id, flits, s.gate.turns, n.packets[id].born, n.now
	s.replays, s.isHead, s.uncounted = 0, false, false
	s.shares, s.guarded, s.prompt = m.shares(w.from), c.guarded, m.prompt[w.out] && s.back.back == 1
	s.input.streams += one[uint8](s.shares)
	s.target.owned = true
	return s
}

// cross matches gates and inputs as in one round of iSLIP, and moves a flit for each match.
// Who wins is as good as random, so most of its loops avoid branches.
func (m *wormhole) cross() {
	m.buffers[m.receiver].credits = math.MaxInt16
	m.bid()
	streams := m.streams
	for _, i := range m.pick() {
		if s := streams[i]; s.input.best == s.input.rank(s.from) || !s.shares {
			s.input.best = noRank
			m.send(s)
		}
	}
	count := 0
	for _, s := range streams {
		streams[count] = s
		count += one[int](s.left > 0)
	}
	m.streams = m.streams[:count]
}

// bid lets each stream that has a flit and a credit bid for its gate.
func (m *wormhole) bid() {
	now := m.n.now
	for _, s := range m.streams {
		if s.guarded && m.pausing(s) {
			continue
		}
		lacks := (s.source.flitsAt(now) - 1) | (s.target.creditsAt(now) - 1) | int32(now-s.gate.freeAt) // negative if it cannot send
		s.gate.best = min(s.gate.best, uint64(^(uint32(now-s.born)/ageStep))<<32|uint64(s.turn)|uint64(lacks>>31))
	}
}

// pick returns the places of the streams that have won their gates, and lets them bid for their inputs.
func (m *wormhole) pick() []int32 {
	if len(m.picks) < len(m.streams) {
		m.picks = make([]int32, 2*len(m.streams))
	}
	picks, count := m.picks, 0
	for i, s := range m.streams {
		won := one[uint8](uint32(s.gate.best) == s.turn)
		s.gate.best |= -uint64(won)
		s.input.best = uint8(min(uint32(s.input.best), uint32(s.input.rank(s.from)|(won-1)))) // a min of bytes would branch
		picks[count] = int32(i)
		count += int(won)
	}
	return picks[:count]
}

// pausing reports whether a processor cannot relay a stream yet. It turns to another packet only
// after a pause of its whole delay, and leaves one unfinished only if that is stuck.
func (m *wormhole) pausing(s *stream) bool {
	n := m.n
	r := m.relays[n.hardware.origin(s.out)]
	return s.from < m.queues && r.stream != s.from && (n.now < r.rested+n.config.ProcessorCycles || r.stream >= 0 && n.now <= r.rested)
}

// send moves a stream's next flit.
func (m *wormhole) send(s *stream) {
	n, g := m.n, s.gate
	if s.replays > 0 {
		m.replay(s)
		return
	}
	s.left--
	start := n.now
	if s.prompt {
		s.source.flits--
		s.source.credits++ // those of a sender's queue are never read
		s.target.flits++
		s.target.filled = start + 1
	} else {
		start = m.sendLate(s)
	}
	s.target.credits--
	g.turns++
	g.freeAt, g.burst, s.turn, s.input.last = start+1, noBurst, g.turns, uint8(s.from)
	if !s.uncounted && start >= n.run.Warmup && start < n.end {
		s.onward.carried++
	}
	if s.back.queued {
		m.wake(s.in, n.now+1)
	}
	if s.onward.queued { // the channel is more crowded, and may have a virtual channel free
		m.wake(s.out, n.now+1)
	}
	if s.isHead {
		m.sendHead(s, start)
	}
	if s.left == 0 || s.mayBurst(n.now) {
		m.end(s, start)
	}
}

func (m *wormhole) sendHead(s *stream, start Cycle) {
	p := &m.n.packets[s.packet]
	s.isHead = false
	m.headLeaves(p, s.from, s.to, start, start == s.began)
	if m.n.run.Trace != nil {
		m.n.trace(p, s.out, start, s.from >= m.queues, s.to == m.receiver)
	}
}

// end retires a stream that has sent a flit in some cycle. Any that are left follow in a burst.
func (m *wormhole) end(s *stream, sent Cycle) {
	p := &m.n.packets[s.packet]
	s.gate.streams--
	s.input.streams -= one[uint8](s.shares)
	m.spare, s.target.owned = append(m.spare, s), false
	if s.left > 0 {
		m.burst(s.packet, p, s.way, s.left, sent+1)
		s.left = 0
		return
	}
	m.popTail(s.from, s.source, p, m.n.now+1)
	if s.to == m.receiver {
		m.expect(s.packet, p, sent+Cycle(s.onward.wire))
	}
}

// sendLate puts a flit and its credit on links that may take more than a cycle, and returns when the flit leaves.
func (m *wormhole) sendLate(s *stream) Cycle {
	n := m.n
	start := max(n.now, s.gate.freeAt) // another processor may just have taken a receiving gate
	if s.guarded {
		start = m.guard(s, 1)
	}
	m.pop(s.from, s.in)
	if s.to != m.receiver {
		m.flits.add(n.now, start+Cycle(s.onward.wire), s.to)
	}
	return start
}

// guard returns the cycle in which a processor begins to send for some cycles, and charges it for relaying.
func (m *wormhole) guard(s *stream, cycles Cycle) Cycle {
	n := m.n
	start := n.now
	if to := s.onward.to; n.hardware.Devices[to].Kind == Processor {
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

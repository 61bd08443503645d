package switchnet

import "math"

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
func (in *input) rank(buffer int32) uint32 { return (uint32(buffer) - uint32(in.last) - 1) % 128 }

// shares reports whether a buffer shares its input of the crossbar with other virtual channels.
func (m *wormhole) shares(i int32) bool { return i < m.sharing }

// ageStep is the unit in which routers carry ages. Below saturation few packets are that old, so links are shared in turn.
const ageStep = 256

// cross matches gates and inputs as in one round of iSLIP, and moves a flit for each match.
// Who wins, and what kind of flit moves, is as good as random. So each step lists the streams for the next without a branch.
func (m *wormhole) cross() {
	if len(m.lists) < 3*len(m.streams) {
		m.lists = make([]*stream, 6*len(m.streams))
	}
	m.buffers[m.receiver].credits = math.MaxInt16
	m.bid()
	heads, tails, alone := m.move(accept(m.pickWinners()))
	for _, s := range heads {
		m.afterHead(s)
	}
	for _, s := range tails {
		m.afterTail(s)
	}
	for _, s := range alone {
		m.resume(s)
	}
	streams, count := m.streams, 0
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
		youth := ^(uint32(now-s.born) / ageStep)
		s.gate.best = min(s.gate.best, uint64(youth)<<32|uint64(s.turn)|uint64(lacks>>31))
	}
}

// pickWinners returns the streams that have won their gates, and lets them bid for their inputs.
func (m *wormhole) pickWinners() []*stream {
	picks, count := m.lists, 0
	for _, s := range m.streams {
		won := one[uint32](uint32(s.gate.best) == s.turn)
		s.gate.best |= -uint64(won)
		s.input.best = uint8(min(uint32(s.input.best), s.input.rank(s.from)|(won-1)))
		picks[count] = s
		count += int(won)
	}
	return picks[:count]
}

// accept keeps the picks that have won their inputs too.
func accept(picks []*stream) []*stream {
	count := 0
	for _, s := range picks {
		picks[count] = s
		count += one[int](uint32(s.input.best) == s.input.rank(s.from)) | one[int](!s.shares)
	}
	return picks[:count]
}

// one returns 1 for true and 0 for false. The compiler needs no branch for it.
func one[T ~int | ~int32 | ~uint8 | ~uint32](is bool) T {
	if is {
		return 1
	}
	return 0
}

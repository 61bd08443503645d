package switchnet

import (
	"math/bits"

	"github.com/tritnet/tritnet/switchnet/internal/hugepages"
)

// wormhole moves single flits.
//
// A packet owns a virtual channel from the cycle in which it gets it until its tail has been sent. A buffer
// whose front packet has its way out is a stream. Each channel, or each port of a processor, is a
// gate that passes one flit per cycle. Every gate picks one of its streams, in turn. The virtual channels of a
// link share one input of the crossbar, which in turn accepts one of the picks.
type wormhole struct {
	vcAllocator
	layout
	buffers  []flitBuffer
	gates    []gate  // indexed like the channels that stand for them
	inputs   []input // by channel
	picks    []pick
	active   []int32 // gates that have streams
	clearing []int32 // buffers that throw their front packet away

	flits    wheel[int32] // by the buffer that they reach
	credits  wheel[int32]
	arrivals wheel[packetID]
	relays   []relay // by device
	classic  bool
	pending  int64 // flit-hops reported and not made
}

type flitBuffer struct {
	flits       int32 // that are here
	credits     int16 // that the sender has
	owned       bool  // a packet is being sent here
	asked       bool  // the front packet's head has come, or is on the link
	front, tail packetID

	// Of its stream:
	left      int32  // flits to send
	out       int32  // the channel
	vc        int32  // the buffer at its end, or -1 at the receiver
	next      int32  // the gate's next stream, in a ring
	in        int32  // the channel that leads here
	uncounted bool   // its flits count for nothing
	isHead    bool   // the next flit is the head
	replays   uint16 // damaged copies that go before the head
}

type gate struct {
	last   int32 // the stream that had the last turn, or -1 if there is none
	freeAt Cycle
}

type input struct {
	pickedAt Cycle
	winner   int32 // among the picks of that cycle
	last     int32 // the buffer that it accepted last
}

// pick is a gate's choice of the stream after previous.
type pick struct{ gate, previous, stream int32 }

// relay is a processor's progress in passing packets on.
type relay struct {
	stream int32 // that it is in the middle of, or -1
	rested Cycle // the cycle after its last flit
}

func newWormhole(n *Network) *wormhole {
	m := &wormhole{layout: newLayout(n), classic: n.config.Router == Classic}
	m.vcAllocator = newVCAllocator(n, m)
	m.buffers = hugepages.Advise(make([]flitBuffer, int(m.queues)+len(n.hardware.Devices)))
	m.gates, m.relays = make([]gate, len(n.channels)), make([]relay, len(n.hardware.Devices))
	m.inputs = make([]input, len(n.channels))
	return m
}

func (m *wormhole) reset() {
	n := m.n
	for c := range n.channels {
		n.channels[c].last, n.channels[c].carried = uint8(m.vcs-1), 0
		m.gates[c], m.inputs[c] = gate{last: -1}, input{pickedAt: -1}
	}
	for i := range m.buffers {
		m.buffers[i] = flitBuffer{credits: int16(n.config.BufferFlits), in: min(int32(i)/m.vcs, m.nowhere)}
	}
	for d := range m.relays {
		m.relays[d] = relay{-1, -n.config.ProcessorCycles}
	}
	m.active, m.clearing, m.pending = m.active[:0], m.clearing[:0], 0
	m.flits.reset()
	m.credits.reset()
	m.arrivals.reset()
	m.requests.reset()
	m.resetQueues()
}

func (m *wormhole) step() {
	n := m.n
	for _, id := range m.arrivals.take(n.now) {
		n.arrive(id)
	}
	for _, b := range m.flits.take(n.now) {
		m.buffers[b].flits++
	}
	for _, i := range m.credits.take(n.now) {
		b := &m.buffers[i]
		b.credits++
		if n.channels[b.in].queued {
			m.wake(b.in, n.now)
		}
	}
	m.allocate()
	m.drain()
	m.cross()
}

func (m *wormhole) prefetch(batch []packetID) {
	n, sum := m.n, int32(0)
	for _, id := range batch {
		p := &n.packets[id]
		sum += m.buffers[max(p.out, 0)*m.vcs].flits + m.buffers[p.buffer].flits
	}
	n.sink += sum
}

// choose prefers a virtual channel that the packet can enter at once. Where an escape route guards against
// deadlock, it must have room for the packet or be empty: a head that sat behind another packet
// while its tail held other virtual channels could never escape.
func (m *wormhole) choose(p *packet, c *channel, vcs uint32) (vc int32, at Cycle) {
	need, most := int16(min(int(p.flits), m.n.config.BufferFlits)), int16(-1)
	if m.n.hasEscape && c.class != injection {
		most = need - 1
	}
	vc = -1
	from := int(c.last) + 1
	for left := bits.RotateLeft32(vcs, -from); left != 0; left &= left - 1 {
		l := int32(from+bits.TrailingZeros32(left)) & 31
		if b := &m.buffers[p.out*m.vcs+l]; !b.owned && b.credits > most {
			vc, most = l, b.credits
			if most >= need {
				break
			}
		}
	}
	return vc, never
}

func (m *wormhole) grant(id packetID, p *packet, c *channel, vc int32) {
	i := p.buffer
	b := &m.buffers[i]
	b.left, b.out, b.vc, b.isHead, b.uncounted = p.flits, p.out, -1, true, false
	if i < m.queues {
		m.pending += int64(p.flits)
	}
	if m.n.damageChances != nil {
		b.replays = m.n.drawReplays(p)
	}
	m.n.advance(p, c)
	if vc >= 0 {
		c.last, b.vc = uint8(vc), p.in*m.vcs+vc
		p.buffer, p.ready = b.vc, never
		m.buffers[b.vc].owned = true
		m.enter(id, &m.buffers[b.vc])
	}
	// The new stream has the last turn.
	if g := &m.gates[c.gate]; g.last < 0 {
		b.next, g.last = i, i
		m.active = append(m.active, c.gate)
	} else {
		b.next, m.buffers[g.last].next, g.last = m.buffers[g.last].next, i, i
	}
}

func (m *wormhole) enqueue(id packetID) {
	n := m.n
	p := &n.packets[id]
	p.in, p.buffer, p.ready, p.behind = m.nowhere, m.queues+int32(p.At), n.now, 0
	b := &m.buffers[p.buffer]
	b.flits += p.flits
	m.enter(id, b)
	m.ask(b, n.now)
}

func (m *wormhole) occupy(c int32, flits Cycle) {
	g := &m.gates[m.n.channels[c].gate]
	g.freeAt = max(g.freeAt, m.n.now) + flits
}

func (m *wormhole) lastQueued(sender Device) packetID {
	if b := &m.buffers[m.queues+int32(sender)]; b.front != 0 {
		return b.tail
	}
	return 0
}

func (m *wormhole) uncredited(c int32) (flits int32, falling bool) {
	for i := c * m.vcs; i < (c+1)*m.vcs; i++ {
		flits += int32(m.n.config.BufferFlits) - int32(m.buffers[i].credits)
	}
	return flits, false
}

func (m *wormhole) enter(id packetID, b *flitBuffer) {
	if b.front == 0 {
		b.front = id
	} else {
		m.n.packets[b.tail].behind = id
	}
	b.tail = id
}

// ask lets a buffer's front packet ask for its way out once it is ready, and not before a cycle.
func (m *wormhole) ask(b *flitBuffer, from Cycle) {
	if ready := m.n.packets[b.front].ready; !b.asked && b.front != 0 && ready != never {
		b.asked = true
		m.requests.add(m.n.now, max(ready, from), b.front)
	}
}

// pop takes a flit out of a buffer, and reports whether it was a tail.
func (m *wormhole) pop(i int32, b *flitBuffer) bool {
	n := m.n
	b.flits--
	if i < m.queues {
		at := n.now + Cycle(n.channels[b.in].back)
		m.credits.cover(n.now, at)
		m.credits.put(at, i)
		n.busyUntil = max(n.busyUntil, at+1)
	}
	b.left--
	if b.left > 0 {
		return false
	}
	p := &n.packets[b.front]
	b.front, b.asked, p.behind = p.behind, false, 0
	if b.front != 0 {
		m.ask(b, n.now+1+m.frontCycles(b))
	}
	return true
}

// frontCycles returns how long a head must be at the front of a buffer before it can leave.
// Only allocating the crossbar and crossing it overlap with the packet before.
func (m *wormhole) frontCycles(b *flitBuffer) Cycle {
	c := &m.n.channels[b.in]
	if !m.classic || m.n.hardware.Devices[c.to].Kind == Processor {
		return 0
	}
	return max(0, Cycle(c.delay-c.wire)-2)
}

func (m *wormhole) clear(_ packetID, p *packet) {
	m.buffers[p.buffer].left = p.flits
	m.clearing = append(m.clearing, p.buffer)
}

// drain throws away a flit of each packet that is being discarded.
func (m *wormhole) drain() {
	kept := m.clearing[:0]
	for _, i := range m.clearing {
		b := &m.buffers[i]
		if id := b.front; b.flits > 0 && m.pop(i, b) {
			m.arrivals.add(m.n.now, m.n.now+1, id)
		} else {
			kept = append(kept, i)
		}
	}
	m.clearing = kept
}

func (m *wormhole) inside(c int32, into []packetID) []packetID {
	// Only the front packet's head can have left.
	for _, b := range m.buffers[c*m.vcs:][:m.vcs] {
		into = append(into, b.front)
	}
	return into
}

func (m *wormhole) uncountDropped() {
	m.eachStream(func(i int32, b *flitBuffer) {
		if !b.uncounted && m.n.packets[b.front].state&dropped != 0 {
			b.uncounted = true
			if i < m.queues {
				m.n.tally.FlitHops -= int64(b.left)
				m.pending -= int64(b.left)
			}
		}
	})
}

func (m *wormhole) eachStream(visit func(int32, *flitBuffer)) {
	for _, g := range m.active {
		for i, more := m.gates[g].last, true; more; more = i != m.gates[g].last {
			visit(i, &m.buffers[i])
			i = m.buffers[i].next
		}
	}
}

func (m *wormhole) flitHopsAhead() int64 { return m.pending }

func (m *wormhole) eachBlocked(visit func(buffer, channel int32, vcs uint32)) {
	full := func(i int32) bool { return int(m.buffers[i].flits) == m.n.config.BufferFlits }
	m.eachWaiter(func(_ packetID, p *packet) {
		for left := p.vcs; left != 0; left &= left - 1 {
			if i := p.out*m.vcs + int32(bits.TrailingZeros32(left)); !m.buffers[i].owned || !full(i) {
				return
			}
		}
		visit(p.buffer, p.out, p.vcs)
	})
	m.eachStream(func(i int32, b *flitBuffer) {
		if b.vc >= 0 && full(b.vc) {
			visit(i, b.out, 1<<(b.vc%m.vcs))
		}
	})
}

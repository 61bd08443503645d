package switchnet

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/hugepages"
)

const never Cycle = math.MaxInt32

// cutThrough moves whole packets, with one event per hop.
//
// A packet claims room in the next buffer, and then its turn on the channel. Turns are given in
// the order of the claims and nothing can interrupt one, so the cycle in which the packet will
// leave is known when it claims. So are the cycles in which its credits will return.
type cutThrough struct {
	vcAllocator
	layout
	buffers  []buffer
	arrivals wheel[packetID]
	credits  wheel[int32] // single credits on links of more than one cycle, by buffer
	longWire bool         // some link needs those
	stores   int32        // 1 if a head waits for its tail, else 0
	relayed  []Cycle      // by device: when a processor is done with the packets that it has relayed
}

// buffer is a virtual channel's input buffer, together with the sender's count of its credits.
type buffer struct {
	free      int16    // credits, counting those of returning
	returning int16    // credits that return one per cycle, the last in cycle drained
	drained   Cycle    // when leaving has left
	leaving   packetID // the last to claim a way out, unless its flits count for nothing
	tail      packetID // the last of those that have yet to
}

// roomAt returns the cycle from which the credits that are on their way suffice for a packet.
func (b *buffer) roomAt(flits int32) Cycle {
	spare := int32(b.free) - flits
	at := b.drained - Cycle(spare)
	if spare >= int32(b.returning) {
		at = 0
	}
	if spare < 0 {
		at = never
	}
	return at
}

func newCutThrough(n *Network) *cutThrough {
	m := &cutThrough{layout: newLayout(n), relayed: make([]Cycle, len(n.hardware.Devices))}
	m.vcAllocator = newVCAllocator(n, m)
	m.buffers = hugepages.Advise(make([]buffer, int(m.queues)+len(n.hardware.Devices)))
	m.longWire = slices.ContainsFunc(n.channels, func(c channel) bool { return c.back > 1 })
	if n.config.Switching == StoreAndForward {
		m.stores = 1
	}
	return m
}

func (m *cutThrough) reset() {
	for i := range m.n.channels {
		c := &m.n.channels[i]
		c.last, c.freeAt, c.carried = uint8(m.vcs-1), 0, 0
	}
	for i := range m.buffers {
		m.buffers[i] = buffer{free: int16(m.n.config.BufferFlits)}
	}
	for i := range m.relayed {
		m.relayed[i] = -m.n.config.ProcessorCycles
	}
	m.arrivals.reset()
	m.arrivals.cover(0, 2*Cycle(m.n.config.BufferFlits))
	m.credits.reset()
	m.resetQueues()
}

func (m *cutThrough) step() {
	n := m.n
	for _, id := range m.arrivals.take(n.now) {
		n.arrive(id)
	}
	if m.longWire {
		for _, b := range m.credits.take(n.now) {
			m.buffers[b].free++
			if c := b / m.vcs; n.channels[c].queued {
				m.wake(c, n.now)
			}
		}
	}
	m.allocate()
}

func (m *cutThrough) prefetch(batch []packetID) {
	n, sum := m.n, int32(0)
	for _, id := range batch {
		p := &n.packets[id]
		out := max(p.out, 0)
		sum += int32(m.buffers[out*m.vcs].free+m.buffers[p.buffer].free) + n.channels[p.in].gate + int32(n.channels[n.channels[out].gate].freeAt)
	}
	n.sink += sum
}

func (m *cutThrough) choose(p *packet, c *channel, vcs uint32) (vc int32, at Cycle) {
	at = never
	for ; vcs != 0; vcs &^= 1 << vc {
		vc = int32(c.nextVC(vcs))
		room := m.buffers[p.out*m.vcs+vc].roomAt(p.flits)
		if room <= m.n.now {
			return vc, 0
		}
		at = min(at, room)
	}
	return -1, at
}

func (m *cutThrough) grant(id packetID, p *packet, c *channel, vc int32) {
	n := m.n
	gate := &n.channels[c.gate]
	turn, cycles := later(n.now, gate.freeAt), Cycle(p.flits)
	if n.damageChances != nil {
		cycles += c.replayCycles(n.drawReplays(p), p.flits)
	}
	if c.guarded {
		turn = m.guard(p, c, turn, cycles)
	}
	end := turn + cycles
	start := end - Cycle(p.flits) // of the sound copy
	gate.freeAt = end
	if vc >= 0 {
		c.freeAt = end
	} else if c.toRelay {
		n.channels[n.queueOf(p)].freeAt = end
	}
	c.carried += int32(n.measured(start, end))
	m.leave(p, id, start)
	if p.state&atSource != 0 {
		p.departed = start
	}
	if n.run.Trace != nil {
		n.trace(p, p.out, start, p.state&atSource != 0, vc < 0)
	}
	n.advance(p, c)
	if vc < 0 {
		m.arrivals.add(n.now, end-1+Cycle(c.wire), id)
		return
	}
	c.last = uint8(vc)
	p.buffer, p.ready = p.in*m.vcs+vc, start+Cycle(c.delay)+Cycle(m.stores*(p.flits-1))
	m.buffers[p.buffer].free -= int16(p.flits)
	m.enter(id, p)
}

// guard delays a turn of some cycles until the sending processor has done its relaying, and until a receiving
// processor's port is free.
func (m *cutThrough) guard(p *packet, c *channel, start, cycles Cycle) Cycle {
	n, h := m.n, m.n.hardware
	relays, work := p.state&atSource == 0, n.config.ProcessorCycles
	if relays {
		start = max(start, m.relayed[p.At]+work)
	}
	if h.Devices[c.to].Kind == Processor {
		port := &n.channels[n.receivingGate(c.to)]
		start = max(start, port.freeAt)
		port.freeAt = start + cycles
	}
	if relays {
		m.relayed[p.At] = start + cycles
		n.chargeRelay(Device(p.At), start-work, m.relayed[p.At])
	}
	return start
}

func (m *cutThrough) enqueue(id packetID) {
	p := &m.n.packets[id]
	p.in, p.buffer, p.ready = m.nowhere, m.queues+int32(p.At), m.n.now
	m.enter(id, p)
}

// enter puts a packet at the end of its buffer.
func (m *cutThrough) enter(id packetID, p *packet) {
	b := &m.buffers[p.buffer]
	if b.tail == 0 {
		at := later(p.ready, b.drained)
		m.requests.cover(m.n.now, at)
		m.requests.put(at, id)
	} else {
		m.n.packets[b.tail].behind = id
	}
	b.tail, p.behind = id, 0
}

// leave takes a packet from the front of its buffer, a flit per cycle from start.
func (m *cutThrough) leave(p *packet, id packetID, start Cycle) {
	n := m.n
	b, in := &m.buffers[p.buffer], &n.channels[p.in]
	b.drained, b.leaving = start+Cycle(p.flits), id
	if in.back == 1 {
		b.free += int16(p.flits)
		b.returning = int16(p.flits)
		if in.queued {
			m.wake(p.in, max(start+1, in.freeAt))
		}
	} else {
		for at := start; at < b.drained; at++ {
			m.credits.add(n.now, at+Cycle(in.back), p.buffer)
		}
		m.n.busyUntil = max(m.n.busyUntil, b.drained+Cycle(in.back))
	}
	if p.behind == 0 {
		b.tail = 0
	} else {
		m.requests.add(n.now, max(n.packets[p.behind].ready, b.drained), p.behind)
	}
}

func (m *cutThrough) occupy(c int32, flits Cycle) {
	g := m.n.channels[c].gate
	gate := &m.n.channels[g]
	gate.freeAt = max(gate.freeAt, m.n.now) + flits
	if gate.queued {
		m.wake(g, m.n.now)
	}
}

func (m *cutThrough) lastQueued(sender Device) packetID {
	return m.buffers[m.queues+int32(sender)].tail
}

func (m *cutThrough) uncredited(c int32) (flits int32, falling bool) {
	buffers, now, free, late := m.buffers[c*m.vcs:][:m.vcs], m.n.now, int32(0), int32(0)
	for i := range buffers {
		b := &buffers[i]
		free += int32(b.free)
		late += max(0, min(int32(b.returning), int32(b.drained-now)))
	}
	return m.n.config.credits() - free + late, late > 0
}

func (m *cutThrough) clear(id packetID, p *packet) {
	m.leave(p, 0, m.n.now)
	m.arrivals.add(m.n.now, m.n.now+Cycle(p.flits), id)
}

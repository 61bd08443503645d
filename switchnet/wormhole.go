package switchnet

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/hugepages"
)

// wormhole moves packets as strings of flits.
//
// A packet owns a virtual channel from the cycle in which it gets it until its tail has been sent. The flits that have their
// way out of a buffer are a stream. Streams compete for the crossbar flit by flit (crossbar.go).
// One that meets no other books all its flits at once, and takes them back if another comes (burst.go).
type wormhole struct {
	vcAllocator
	layout
	buffers  []flitBuffer
	receiver int32      // a buffer that stands for all receivers, and always has room
	ports    []portPair // by channel
	streams  []*stream  // all but those in a burst, in the order in which they began
	spare    []*stream
	lists    []*stream // room for the steps of cross
	prompt   []bool    // by channel: a flit arrives in the cycle after its turn at the gate
	clearing []discarding

	flits      wheel[int32] // of streams that are not prompt, by the buffer that they reach
	credits    wheel[int32] // likewise
	fronts     wheel[int32] // buffers that may have a new head at their front by the end of the cycle
	arrivals   wheel[packetID]
	frontOrder sorter
	relays     []relay // by device
	sharing    int32   // the buffers before this one share their inputs of the crossbar
}

// discarding is a buffer that throws its front packet away.
type discarding struct{ buffer, left int32 }

func newWormhole(n *Network) *wormhole {
	m := &wormhole{layout: newLayout(n)}
	if n.config.Router == Classic {
		m.sharing = m.queues
	}
	m.vcAllocator = newVCAllocator(n, m)
	m.receiver = m.queues + int32(len(n.hardware.Devices))
	m.buffers = hugepages.Advise(make([]flitBuffer, m.receiver+1))
	m.ports, m.relays = hugepages.Advise(make([]portPair, len(n.channels))), make([]relay, len(n.hardware.Devices))
	m.prompt, m.frontOrder = m.promptChannels(), newSorter(len(m.buffers))
	return m
}

func (m *wormhole) reset() {
	n := m.n
	for c := range n.channels {
		n.channels[c].last, n.channels[c].carried = uint8(m.vcs-1), 0
		m.ports[c] = portPair{gate{best: noBid, burst: noBurst}, input{last: uint8(int32(c+1)*m.vcs - 1), best: noRank}}
	}
	m.forbidBursts()
	for i := range m.buffers {
		m.buffers[i] = flitBuffer{credits: int16(n.config.BufferFlits)}
	}
	for d := range m.relays {
		m.relays[d] = relay{-1, -n.config.ProcessorCycles}
	}
	m.spare = append(m.spare, m.streams...)
	m.streams, m.clearing = m.streams[:0], m.clearing[:0]
	m.flits.reset()
	m.credits.reset()
	m.fronts.reset()
	m.arrivals.reset()
	m.arrivals.cover(0, Cycle(n.config.BufferFlits))
	m.resetQueues()
}

func (m *wormhole) step() {
	n := m.n
	m.deliver()
	for _, b := range m.flits.take(n.now) {
		m.buffers[b].flits++
	}
	for _, b := range m.credits.take(n.now) {
		m.buffers[b].credits++
		if c := b / m.vcs; n.channels[c].queued {
			m.wake(c, n.now)
		}
	}
	m.allocate()
	if len(m.streams) > 0 {
		m.cross()
	}
	if len(m.clearing) > 0 {
		m.drain()
	}
	if fronts := m.fronts.take(n.now); len(fronts) > 0 {
		m.askFronts(fronts)
	}
}

// deliver ends the packets whose tails arrive. A burst that was taken back has left an entry too many.
func (m *wormhole) deliver() {
	n := m.n
	due, count := m.arrivals.take(n.now), 0
	for _, id := range due {
		if p := &n.packets[id]; p.ready == n.now {
			p.ready, due[count] = never, id
			count++
		}
	}
	due = due[:count]
	// Only a listener can see their order, which must not depend on bursts.
	if n.run.Listener != nil {
		slices.SortFunc(due, func(a, b packetID) int { return cmp.Compare(n.packets[a].serial, n.packets[b].serial) })
	}
	for _, id := range due {
		n.arrive(id)
	}
}

func (m *wormhole) prefetch(batch []packetID) {
	n, sum := m.n, int32(0)
	for _, id := range batch {
		p := &n.packets[id]
		out := max(p.out, 0)
		sum += m.buffers[out*m.vcs].flits + m.buffers[(out+1)*m.vcs-1].flits + m.buffers[p.buffer].flits + m.ports[out].gate.streams
	}
	n.sink += sum
}

// choose prefers a virtual channel that the packet can enter at once. Where an escape route guards against
// deadlock, it must have room for the packet or be empty: a head that sat behind another packet
// while its tail held other virtual channels could never escape.
func (m *wormhole) choose(p *packet, c *channel, vcs uint32) (vc int32, at Cycle) {
	now, need, most := m.n.now, min(p.flits, int32(m.n.config.BufferFlits)), int32(-1)
	if m.n.hasEscape && c.class != injection {
		most = need - 1
	}
	vc = -1
	for vcs != 0 {
		next := int32(c.nextVC(vcs))
		vcs &^= 1 << next
		b := &m.buffers[p.out*m.vcs+next]
		if credits := b.creditsAt(now); credits > most && !b.owned && b.filled <= now {
			if credits >= need {
				return next, 0
			}
			vc, most = next, credits
		}
	}
	for _, b := range m.buffers[p.out*m.vcs:][:m.vcs] {
		if max(b.filled, b.drained) > now { // a burst changes it in every cycle
			return vc, now + 1
		}
	}
	return vc, never
}

func (m *wormhole) grant(id packetID, p *packet, c *channel, vc int32) {
	n := m.n
	from, to, in, replays := p.buffer, m.receiver, p.in, uint16(0)
	if n.damageChances != nil {
		replays = n.drawReplays(p)
	}
	n.advance(p, c)
	sure := m.buffers[from].flits // of the flits that it can send without a pause
	p.ready = never
	if vc >= 0 {
		c.last, to = uint8(vc), p.in*m.vcs+vc
		p.buffer = to
		b := &m.buffers[to]
		sure = min(sure, b.creditsAt(n.now))
		// It takes its place among the requests now, so that their order does not depend on bursts.
		if b.front == 0 && b.drained <= n.now {
			p.state |= tentative
			m.requests.cover(n.now, n.now+Cycle(c.delay))
			m.requests.put(n.now+Cycle(c.delay), id)
		}
		m.enter(id, b)
	}
	g, port := &m.ports[c.gate].gate, &m.ports[in].input
	// A trace could not take a head back.
	if n.run.Trace == nil && sure >= p.flits && max(g.freeAt, port.burstEnds) <= n.now && g.streams|int32(port.streams)|int32(replays) == 0 {
		m.headLeaves(p, from, to, n.now, true)
		m.burst(id, p, way{from, to, in, p.in}, p.flits, n.now)
		return
	}
	m.interruptGate(g)
	m.interruptInput(in)
	s := m.begin(id, way{from, to, in, p.in}, p.flits)
	s.isHead, s.replays = true, replays
}

func (m *wormhole) enqueue(id packetID) {
	n := m.n
	p := &n.packets[id]
	p.in, p.buffer, p.ready, p.behind = m.nowhere, m.queues+int32(p.At), n.now, 0
	b := &m.buffers[p.buffer]
	b.flits += p.flits
	m.enter(id, b)
	if b.front == id && b.drained <= n.now {
		b.asked = true
		m.requests.put(n.now, id)
	} else {
		m.askSoon(p.buffer)
	}
}

func (m *wormhole) occupy(c int32, flits Cycle) {
	g := &m.ports[m.n.channels[c].gate].gate
	m.interruptGate(g)
	g.book(noBurst, max(g.freeAt, m.n.now)+flits)
}

// expect notes that a packet ends in some cycle.
func (m *wormhole) expect(id packetID, p *packet, at Cycle) {
	p.ready = at
	m.arrivals.add(m.n.now, at, id)
}

func (m *wormhole) clear(_ packetID, p *packet) {
	m.clearing = append(m.clearing, discarding{p.buffer, p.flits})
}

// drain throws away a flit of each packet that is being discarded.
func (m *wormhole) drain() {
	n, kept := m.n, m.clearing[:0]
	for _, d := range m.clearing {
		b := &m.buffers[d.buffer]
		id := b.front
		p := &n.packets[id]
		if b.flitsAt(n.now) > 0 {
			m.pop(d.buffer, p.in)
			d.left--
		}
		if d.left > 0 {
			kept = append(kept, d)
			continue
		}
		m.popTail(d.buffer, b, p, n.now+1)
		m.expect(id, p, n.now+1)
	}
	m.clearing = kept
}

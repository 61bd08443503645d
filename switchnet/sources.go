package switchnet

import (
	"math"
	"math/rand/v2"
)

// queueLimit is how many of a source's packets wait in its node's processors. The rest of a
// backlog is only counted, and made when its turn comes, so saturation needs no memory.
const queueLimit = 16

// sources offer traffic. Each switch stands for one, on behalf of its node.
type sources struct {
	streams []source
	owners  []Address // of the sources, which are in the order of their nodes
	refills []int32   // sources that have room again and a backlog
	queued  int64     // packets in the senders' queues
	counted int64     // packets in the backlogs
	held    bool

	gapScale float64
	scratch  rand.PCG
	random   *rand.Rand // draws from scratch
}

type source struct {
	lead     cursor // at the next packet to be offered
	queued   int32
	backlog  int32
	siblings span   // the sources of its node
	lag      cursor // at the first packet of the backlog
}

// cursor is a place in a source's sequence of packets. A copy yields the same packets again.
type cursor struct {
	random rand.PCG
	due    Cycle
}

func (n *Network) initSources() {
	h := n.hardware
	ends := make([]int32, h.Addresses+1)
	for _, spec := range h.Devices[:h.Switches] {
		ends[spec.Address+1]++
	}
	for a := range h.Addresses {
		ends[a+1] += ends[a]
		for range ends[a+1] - ends[a] {
			n.streams = append(n.streams, source{siblings: span{ends[a], ends[a+1]}})
			n.owners = append(n.owners, Address(a))
		}
	}
	n.random = rand.New(&n.scratch)
}

func (n *Network) resetSources() {
	t := n.run.Traffic
	n.refills, n.queued, n.counted, n.held = n.refills[:0], 0, 0, false
	clear(n.agenda.first[:])
	n.agenda.alarms = resize(n.agenda.alarms, 1+len(n.streams))
	n.gapScale = -1 / math.Log1p(-t.Load/float64(t.PacketFlits))
	for i := range n.streams {
		s := &n.streams[i]
		*s = source{siblings: s.siblings, lead: cursor{n.stream(uint64(i) + 1), -1}}
		if t.Load > 0 && (t.IncludeSelf || int(s.siblings.len()) < len(n.streams)) {
			n.skip(&s.lead)
			n.schedule(int32(i))
		}
	}
}

// skip moves a cursor to its next packet. A packet in each cycle with a fixed chance makes the
// gaps geometric, which is an exponential variate rounded down.
func (n *Network) skip(c *cursor) {
	n.scratch = c.random
	gap := n.random.ExpFloat64() * n.gapScale
	c.random = n.scratch
	if gap < float64(MaxCycle) {
		c.due += 1 + Cycle(gap)
	} else {
		c.due = never
	}
}

func (n *Network) schedule(i int32) {
	if due := n.streams[i].lead.due; due < n.end {
		n.agenda.set(i+1, due)
	}
}

// draw returns the packet at a source's cursor, and moves the cursor on.
func (n *Network) draw(i int32, at *cursor, c *parcel) {
	r := at.random.Uint64()
	others, own := int32(len(n.owners)), span{}
	if !n.run.Traffic.IncludeSelf {
		own = n.streams[i].siblings
	}
	to := int32(r >> 32 * uint64(others-own.len()) >> 32)
	if to >= own.from {
		to += own.len()
	}
	*c = parcel{
		flits: int32(n.run.Traffic.PacketFlits), salt: uint32(r),
		from: n.owners[i], to: n.owners[to], receiver: NoDevice, created: at.due,
	}
	n.skip(at)
}

// generate offers a source's packet of this cycle.
func (n *Network) generate(i int32) {
	s := &n.streams[i]
	full := s.backlog > 0 || s.queued >= queueLimit
	if full && s.backlog == 0 {
		s.lag = s.lead
	}
	var c parcel
	n.draw(i, &s.lead, &c)
	n.tally.Traffic.Generated++
	n.tally.OfferedFlits += int64(c.flits)
	if full {
		s.backlog++
		n.counted++
	} else {
		n.submit(i, &c)
	}
	n.schedule(i)
}

// submit gives a new parcel to one of its node's servers. Each source covers its own part of the
// line of plan.spread, so a healthy node has one source per processor.
func (n *Network) submit(i int32, c *parcel) {
	s := &n.streams[i]
	c.serial = n.serial
	n.serial++
	position := uint32(0)
	if n.plan.nodes[c.from].targets.len() > 1 {
		position = uint32((uint64(i-s.siblings.from)<<32 | uint64(c.salt*0x9e3779b1)) / uint64(s.siblings.len()))
	}
	from := n.plan.at(c.from, position)
	if from < 0 {
		n.lose(c, NodeLost)
		return
	}
	role := n.plan.targets[from].role
	c.sender = n.plan.roles[role].processor
	switch target := n.plan.targetFor(c); {
	case n.failed.Has(Part(c.sender)):
		n.lose(c, SenderDied)
	case target < 0:
		n.lose(c, NodeLost)
	default:
		s.queued++
		n.queued++
		n.launch(c, role, target, i)
	}
}

// unqueue notes that a packet leaves its sender's queue, if it is in there.
func (n *Network) unqueue(p *packet) {
	p.state &^= atSource
	if i := p.source; i >= 0 {
		s := &n.streams[i]
		if s.backlog > 0 && s.queued == queueLimit {
			n.refills = append(n.refills, i)
		}
		s.queued--
		n.queued--
		p.source = -1
	}
}

func (n *Network) refill() {
	for _, i := range n.refills {
		for s := &n.streams[i]; s.backlog > 0 && s.queued < queueLimit && !n.held; {
			var c parcel
			n.draw(i, &s.lag, &c)
			s.backlog--
			n.counted--
			n.submit(i, &c)
		}
	}
	n.refills = n.refills[:0]
}

// HoldBacklog stops the sources from working off their backlog, which stays pending.
// It lets a saturated run come to rest.
func (n *Network) HoldBacklog() { n.held = true }

// Backlog counts the traffic packets that wait at their sources, without those to be resent.
func (n *Network) Backlog() int64 { return n.queued + n.counted }

// InFlight counts the pending traffic packets that HoldBacklog does not hold back.
func (n *Network) InFlight() int64 {
	pending := n.tally.Traffic.Pending()
	if n.held {
		pending -= n.counted
	}
	return pending
}

package switchnet

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/hugepages"
)

// queueLimit is how many of a source's packets wait in its node's processors. The rest of a
// backlog is only counted, and made when its turn comes, so saturation needs no memory.
const queueLimit = 16

// sources hand the offered packets to processors.
type sources struct {
	generator *generator
	streams   []source
	refills   []int32 // sources that have room again and a backlog
	queued    int64   // packets in the senders' queues
	counted   int64   // packets in the backlogs
	held      bool
	// trafficEnd is the first cycle in which nothing is generated.
	trafficEnd Cycle

	long    LongMessages
	missing []int32 // by long message, which is the tag of its packets: those that have yet to arrive
}

type source struct {
	lead    cursor // at the next packet to be offered
	queued  int32
	listed  bool // in refills
	backlog int64
	lag     cursor // at the first packet of the backlog
}

func (n *Network) initSources() {
	n.generator, n.streams = newGenerator(n.hardware), hugepages.Advise(make([]source, len(n.hardware.Terminals)))
}

func (n *Network) resetSources() {
	n.refills, n.queued, n.counted, n.held = n.refills[:0], 0, 0, false
	n.long, n.missing = LongMessages{}, make([]int32, 1+n.generator.longMessages)
	n.trafficEnd = n.end
	if n.run.OpenEnded {
		n.trafficEnd = MaxCycle
	}
	clear(n.agenda.first[:])
	n.agenda.alarms = slices.Grow(n.agenda.alarms[:0], 1+len(n.streams))[:1+len(n.streams)]
	for i := range int32(len(n.streams)) {
		n.streams[i] = source{lead: n.generator.first(i, n.run.Seed)}
		n.schedule(i)
	}
}

func (n *Network) schedule(i int32) {
	if due := n.streams[i].lead.due; due < n.trafficEnd {
		n.agenda.set(i+1, due)
	}
}

// generate offers a source's packets of this cycle. Only a trace can have several.
func (n *Network) generate(i int32) {
	for s := &n.streams[i]; s.lead.due == n.now && n.now < n.trafficEnd; {
		if n.generator.cuts(i, &s.lead) {
			n.offerLong(i)
			continue
		}
		full := s.backlog > 0 || s.queued >= queueLimit
		if full && s.backlog == 0 {
			s.lag = s.lead
		}
		var c transfer
		n.generator.draw(i, &s.lead, &c)
		n.countOffer(&c, 1)
		if full {
			s.backlog++
			n.counted++
		} else {
			n.submit(i, &c)
		}
	}
	n.schedule(i)
}

// submit gives a new transfer to one of its node's servers. Each source has its own range of the
// positions of route.View.SenderAt, so a healthy node has one source per processor.
func (n *Network) submit(i int32, c *transfer) {
	c.serial = n.serial
	n.serial++
	n.offer(i, c)
}

func (n *Network) positionOf(i int32, c *transfer) uint32 {
	own := n.generator.sourcesOf[c.From]
	return uint32((uint64(i-own.from)<<32 | uint64(c.Salt*0x9e3779b1)) / uint64(own.len()))
}

func (n *Network) offer(i int32, c *transfer) {
	position := uint32(0)
	if n.mixed || n.routes.view.Targets(c.From) > 1 {
		position = n.positionOf(i, c)
	}
	sender, rs, role := n.senderAt(c.From, position)
	c.Sender = sender
	switch {
	case role < 0 || n.Halted():
		n.lose(c, NodeLost)
		return
	case n.failed.Has(Part(sender)) || n.lacksRoutes(Device(sender)):
		n.loseWithSender(c)
		return
	case rs == nil:
		n.park(retry{transfer: *c, cause: noIncident, source: i})
		return
	}
	target := rs.view.TargetFor(&c.Header)
	if target < 0 {
		n.lose(c, NodeLost)
		return
	}
	n.streams[i].queued++
	n.queued++
	n.launch(c, rs, role, target, i)
}

// loseWithSender loses a packet that a dead or cut-off processor would have made.
func (n *Network) loseWithSender(c *transfer) {
	cause := n.latest
	if n.failed.Has(Part(c.Sender)) {
		cause = n.failedIn[c.Sender]
	}
	if cause != noIncident {
		n.addHit(c, cause)
	}
	n.lose(c, SenderDied)
}

// unqueue notes that a packet leaves its sender's queue, if it is in there.
func (n *Network) unqueue(p *packet) {
	p.state &^= atSource
	if i := p.source; i >= 0 {
		s := &n.streams[i]
		if s.backlog > 0 && s.queued == queueLimit {
			n.refillSoon(i)
		}
		s.queued--
		n.queued--
	} else if i == fromOutbox {
		n.unqueuePiece(Device(p.Sender))
	}
	p.source = noSource
}

func (n *Network) refill() {
	due := len(n.refills)
	for _, i := range n.refills {
		n.streams[i].listed = false
		n.workOff(i)
	}
	n.refills = slices.Delete(n.refills, 0, due)
}

func (n *Network) refillSoon(i int32) {
	if s := &n.streams[i]; !s.listed {
		s.listed, n.refills = true, append(n.refills, i)
	}
}

// workOff fills a source's queue from its backlog.
func (n *Network) workOff(i int32) {
	for s := &n.streams[i]; s.backlog > 0 && s.queued < queueLimit && !n.held; {
		if !n.generator.cuts(i, &s.lag) {
			var c transfer
			n.generator.draw(i, &s.lag, &c)
			s.backlog--
			n.counted--
			n.submit(i, &c)
		} else if !n.submitPiece(i) {
			n.refillSoon(i)
			return
		}
	}
}

// StopTraffic generates no more packets, from the cycle Now on.
func (n *Network) StopTraffic() { n.trafficEnd = min(n.trafficEnd, n.now) }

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

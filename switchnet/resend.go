package switchnet

import (
	"maps"
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// Damage is what an incident did to traffic.
type Damage struct {
	Dropped, Resent int64 // a packet that is dropped twice counts twice
	Lost            int64 // affected packets that were never delivered
	Unroutable      int64 // those of the lost that the routing found no way for
	Detoured        int64 // packets that were steered round it
	ControlFlits    int64 // that were sent while it was the latest to have been noticed
	Open            int64 // affected packets that are still pending
	LastArrival     Cycle // of an affected packet, or -1
}

// Damage returns the damage of an incident so far.
func (n *Network) Damage(i Incident) Damage { return n.damage[i] }

// resends follows dropped transfers until they are delivered or lost.
type resends struct {
	retries       retryQueue
	parked        map[route.Device][]retry // by sender: those that wait for its next routes or roles
	parkedTraffic int64
	// slowerBack is the most that a link is slower one way than the other.
	slowerBack float64
	damage     []Damage // by incident
	hits       []hit    // lists of the incidents that hit a transfer; hits[0] is unused
}

type retry struct {
	transfer
	due   Cycle
	cause Incident
	// blockedIn is the serial of routes that are known to have no way for it, or 0.
	blockedIn int32
	source    int32  // if it has never been sent; else -1
	number    uint64 // in the order of scheduling
}

type hit struct {
	incident Incident
	earlier  int32
}

func (n *Network) resetResends() {
	n.retries.reset()
	clear(n.parked)
	n.parkedTraffic = 0
	n.damage, n.hits = n.damage[:0], append(n.hits[:0], hit{})
}

func (n *Network) ledger(c *transfer) *Ledger {
	if c.message {
		return &n.tally.Messages
	}
	return &n.tally.Traffic
}

// mishap says why a packet is dropped.
type mishap uint8

const (
	destroyed mishap = iota // by a fault that nobody has noticed yet
	blocked                 // by a fault that its device has noticed, and has no way round
	unrouted                // by a change of routes
	refused                 // by the routing, which counts as a try
)

// drop gives up on a packet.
func (n *Network) drop(p *packet, cause Incident, why mishap) {
	again := p.state&dropped != 0
	p.state = p.state&^truncated | dropped
	if again {
		return
	}
	if n.run.Dropped != nil {
		n.run.Dropped(p.serial, Device(p.At))
	}
	r := retry{transfer: p.transfer(), cause: cause}
	n.ledger(&r.transfer).Dropped++
	if cause != noIncident && !r.message {
		n.damage[cause].Dropped++
		n.addHit(&r.transfer, cause)
	}
	if why == blocked {
		r.blockedIn = n.routesAt(Device(p.At)).serial
	}
	n.retryLater(r, why, n.wordOfDrop(p, why))
}

// wordOfDrop returns the cycles until a sender can know that a packet was dropped.
// The word takes as long to come back as the packet took to get there, or longer over links that are slower that way.
func (n *Network) wordOfDrop(p *packet, why mishap) Cycle {
	cycles := 0.0
	if p.state&atSource == 0 {
		cycles = n.slowerBack * float64(max(0, n.now-p.departed)+Cycle(n.channels[p.in].delay))
	}
	if why == destroyed {
		cycles += float64(n.config.DetectionCycles)
	}
	return Cycle(min(cycles, float64(MaxCycle)))
}

func slowerBack(channels []channel) float64 {
	most := 1.0
	for _, c := range channels {
		most = max(most, float64(c.back)/float64(c.wire))
	}
	return most
}

func (n *Network) addHit(c *transfer, cause Incident) {
	for b := c.hit; b != 0; b = n.hits[b].earlier {
		if n.hits[b].incident == cause {
			return
		}
	}
	n.hits = append(n.hits, hit{cause, c.hit})
	c.hit = int32(len(n.hits) - 1)
	n.damage[cause].Open++
}

func (n *Network) retryLater(r retry, why mishap, soonest Cycle) {
	if why == refused {
		// Another salt gives another chance where the routing has a choice.
		r.tries, r.Salt = r.tries+1, r.Salt*0x9e3779b1+0x7f4a7c15
	}
	switch {
	case r.senderDied:
		n.lose(&r.transfer, SenderDied)
	case r.tries >= MaxTries:
		n.lose(&r.transfer, NoRoute)
	default:
		r.due, r.source = n.now+max(n.config.RetryCycles, soonest), -1
		n.retries.push(r)
	}
}

// park keeps a transfer until its sender gets other routes or roles. Sending it again and again would overload the way to the fault.
func (n *Network) park(r retry) {
	if n.parked == nil {
		n.parked = map[route.Device][]retry{}
	}
	n.parked[r.Sender] = append(n.parked[r.Sender], r)
	if !r.message {
		n.parkedTraffic++
	}
}

// Parked counts the pending traffic packets that wait at their senders for new routes or roles. They are no sign of overload.
func (n *Network) Parked() int64 { return n.parkedTraffic }

// unpark tries a sender's parked transfers again, before the packets move in this cycle.
func (n *Network) unpark(sender Device) {
	for _, r := range n.parked[route.Device(sender)] {
		r.due, r.blockedIn = n.now, 0
		n.retries.push(r)
		if !r.message {
			n.parkedTraffic--
		}
	}
	delete(n.parked, route.Device(sender))
}

func (n *Network) unparkAll() {
	for _, sender := range slices.Sorted(maps.Keys(n.parked)) {
		n.unpark(Device(sender))
	}
}

// loseRetriesOfDead loses the transfers that waited to be resent by processors that have just died.
func (n *Network) loseRetriesOfDead(cause Incident) {
	for _, r := range n.retries.take(func(r *retry) bool { return n.failed.Has(Part(r.Sender)) }) {
		if !r.message {
			n.addHit(&r.transfer, cause)
		}
		n.lose(&r.transfer, SenderDied)
	}
}

func (n *Network) resend() {
	for len(n.retries.waiting()) > 0 && n.retries.waiting()[0].due <= n.now {
		r := n.retries.pop()
		switch sender := Device(r.Sender); {
		case r.source >= 0:
			n.offer(r.source, &r.transfer)
		case !n.lacksRoutes(sender) && n.routesAt(sender).serial == r.blockedIn:
			n.park(r)
		case n.attempt(&r.transfer, noSource):
			n.ledger(&r.transfer).Resent++
			if r.cause != noIncident && !r.message {
				n.damage[r.cause].Resent++
			}
		}
	}
}

// attempt launches a transfer that has a sender, and reports whether it could.
func (n *Network) attempt(c *transfer, source int32) bool {
	if n.failed.Has(Part(c.Sender)) || n.lacksRoutes(Device(c.Sender)) {
		n.lose(c, SenderDied)
		return false
	}
	rs := n.routesAt(Device(c.Sender))
	role, target := rs.view.Role(c.Sender, c.From), rs.view.TargetFor(&c.Header)
	switch {
	case role < 0 && rs.view.Targets(c.From) == 0, role >= 0 && target < 0:
		n.lose(c, NodeLost)
	case role < 0:
		n.retryLater(retry{transfer: *c, cause: noIncident}, refused, 0)
	default:
		n.launch(c, rs, role, target, source)
		return true
	}
	return false
}

func (n *Network) lose(c *transfer, why Cause) {
	n.ledger(c).Lost[why]++
	n.closeHits(&c.record, false)
	for b := c.hit; b != 0 && why == NoRoute; b = n.hits[b].earlier {
		n.damage[n.hits[b].incident].Unroutable++
	}
	if c.message {
		n.losePacket(c.tag, why)
	}
}

// closeHits closes a transfer's account with the incidents that hit it.
func (n *Network) closeHits(c *record, delivered bool) {
	for b := c.hit; b != 0; b = n.hits[b].earlier {
		d := &n.damage[n.hits[b].incident]
		d.Open--
		if delivered {
			d.LastArrival = n.now
		} else {
			d.Lost++
		}
	}
}

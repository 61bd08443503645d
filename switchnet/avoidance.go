package switchnet

import (
	"math"

	"github.com/tritnet/tritnet/switchnet/internal/route"
	"github.com/tritnet/tritnet/switchnet/rule"
)

// avoidance rules out deadlock: by a rule's classes of virtual channels, or else by Duato's protocol.
// There, one virtual channel of each link is open only to packets whose escape routes take that link.
// Sets of virtual channels are bit masks.
type avoidance struct {
	vcs       [8]uint32 // that a packet may use, by the class of the channel
	classVCs  []uint32  // by the class that a rule names
	hasEscape bool
	switches  int

	escapeTimeout Cycle     // less the round trip of a channel's credits
	jamLooks      int32     // after which a queue's packets are jammed
	warnings      []warning // by switch
	lateAfter     Cycle     // the age from which a packet at its first switch shows that its source has a backlog
}

// escapeVC is the virtual channel that is kept for escape routes.
const escapeVC uint32 = 1

// A queue that has timed out looks at the escape routes so many times in each further timeout.
// After lastLook, its oldest packet that may escape waits for its escape route instead, so that none starves.
const (
	looksPerTimeout = 4
	lastLook        = 64 * looksPerTimeout
)

func newAvoidance(h *Hardware, c Config, r rule.Rule) avoidance {
	classes := c.classes(r)
	a := avoidance{hasEscape: classes == 0, switches: h.Switches, warnings: make([]warning, h.Switches)}
	// Each further ordinary virtual channel makes a deadlock much less likely to be the cause.
	a.jamLooks = int32(jamTimeouts * looksPerTimeout * (c.VirtualChannels - 1) * (c.VirtualChannels - 1))
	all := uint32(1<<c.VirtualChannels - 1)
	a.vcs[transit], a.vcs[intoRelay], a.vcs[injection] = all, all, all
	if a.hasEscape {
		a.vcs[transit], a.vcs[intoRelay] = all&^escapeVC, all&^escapeVC
	}
	// The first classes get any virtual channels that are left over.
	for i := range classes {
		from, to := (i*c.VirtualChannels+classes-1)/classes, ((i+1)*c.VirtualChannels+classes-1)/classes
		a.classVCs = append(a.classVCs, 1<<to-1<<from)
	}
	return a
}

// classes returns how many classes of virtual channels the routing has, or 0 if it has an escape route.
func (c Config) classes(r rule.Rule) int {
	switch {
	case c.DeadlockAvoidance == NoAvoidance:
		return 1
	case r != nil:
		return max(0, r.Classes())
	}
	return 0
}

// resetAvoidance begins a run in which no buffer or packet has more than so many flits.
func (a *avoidance) resetAvoidance(flits int) {
	clear(a.warnings)
	a.escapeTimeout, a.lateAfter = Cycle(flits), never
	if a.hasEscape {
		a.lateAfter = Cycle(flits)
	}
}

// timeoutOf returns for how long a channel's queue must stand still before its packets try their escape routes:
// what a whole buffer needs to drain, and to say so.
func (a *avoidance) timeoutOf(c *channel) Cycle { return a.escapeTimeout + c.roundTrip() }

// mayEscape reports whether a packet that waits too long turns to the escape route. Those at their senders, those that wait
// for their first switch, and late ones need not: what they wait for drains without them.
// If they did, a backlog would pour into the escape routes, which carry little, and so keep itself up.
func (n *Network) mayEscape(p *packet) bool {
	if !n.hasEscape || p.vcs == 0 || p.state&(atSource|escaping) != 0 {
		return false
	}
	return p.state&entering == 0 || int(min(Device(p.At), n.channels[p.out].to)) >= n.switches
}

// isLate reports whether a packet is at its first switch, and was older than lateAfter when it asked to leave.
func (a *avoidance) isLate(p *packet) bool { return p.state&entering != 0 && int(p.At) < a.switches }

// liesInEscapeVC reports whether a packet's buffer is one of those kept for escape routes.
func (n *Network) liesInEscapeVC(p *packet) bool {
	return n.hasEscape && p.state&atSource == 0 && n.channels[p.in].class != injection && int(p.buffer)%n.config.VirtualChannels == 0
}

// escapeHop returns the channel on which a waiting packet could escape, or -1 if it has none with buffers that works.
func (n *Network) escapeHop(p *packet) int32 {
	c := n.routesAt(Device(p.At)).escape.Hop(&p.Packet, p.out)
	if c == route.NoChannel || n.channels[c].class != transit {
		return -1
	}
	return c
}

// turnsHome reports whether a packet on its way to an intermediate switch has an escape route that leads straight to a processor,
// as a rule its receiver. There is no room to look for then, and it would block its buffer until the last look.
func (n *Network) turnsHome(p *packet) bool {
	if !p.Outward() || p.state&stale != 0 {
		return false
	}
	c := n.routesAt(Device(p.At)).escape.Hop(&p.Packet, p.out)
	return c != route.NoChannel && (n.channels[c].class == ejection || n.channels[c].class == intoRelay)
}

// isStranded reports whether a packet has waited a further timeout for an escape route that its device knows to be dead.
// Until there are new routes, only dropping it ends a deadlock or clears the escape channel that it lies in.
func (n *Network) isStranded(p *packet, looks int32) bool {
	return looks >= looksPerTimeout && n.deadEscapeHop(p) != route.NoChannel
}

// deadEscapeHop returns the channel on which a waiting packet would escape if its device has noticed it dead, and else route.NoChannel.
func (n *Network) deadEscapeHop(p *packet) int32 {
	if c := n.routesAt(Device(p.At)).escape.Hop(&p.Packet, p.out); c != route.NoChannel && n.avoids[c] {
		return c
	}
	return route.NoChannel
}

// mayReturn reports whether a packet that takes the escape channel of p.out can leave its escape route at the next switch.
// A worm that is longer than a buffer cannot: it would hold an escape channel while it waits for another.
func (n *Network) mayReturn(p *packet) bool {
	return int(max(p.At, route.Device(n.channels[p.out].to))) < n.switches && int(p.flits) <= n.config.BufferFlits
}

// offerEscapeVC opens the escape channel to a packet whose route goes the same way as its escape route.
// It reports whether that is new.
func (n *Network) offerEscapeVC(p *packet) bool {
	if !n.hasEscape || p.vcs&escapeVC != 0 || p.state&offered != 0 {
		return false
	}
	p.state |= offered
	if !n.mayReturn(p) || n.escapeHop(p) != p.out {
		return false
	}
	p.vcs |= escapeVC
	return true
}

// divert notes that a packet is about to take the escape channel of p.out, in place of its route.
func (n *Network) divert(p *packet) {
	p.escapes++
	p.state &^= detouring
	// The limit on returns rules out livelock.
	if p.escapes == math.MaxUint8 || !n.mayReturn(p) || !n.routesAt(Device(p.At)).router.Resume(&p.Packet) {
		p.state |= escaping
		n.routesAt(Device(p.At)).escape.Next(&p.Packet)
	}
}

// commitToEscape makes a packet keep to its escape route from now on. It is dropped instead if that route is dead,
// or if it is stale, since old and new escape routes could form a cycle together.
func (n *Network) commitToEscape(p *packet) {
	p.escapes = max(p.escapes, 1)
	p.state = p.state&^detouring | escaping
	if c := n.deadEscapeHop(p); c != route.NoChannel {
		n.drop(p, n.causeOf(c), unrouted)
	} else if p.state&stale != 0 {
		n.drop(p, n.latest, unrouted)
	}
}

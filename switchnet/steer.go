package switchnet

import (
	"math"
	"math/bits"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// Steering asks the router where the packet at the front of a buffer goes next, and sets its out and vcs.

// lookUp steers the packets that the table of all devices leads to an ordinary channel, which is most of them.
// It marks the others as unaimed. It takes a cycle's packets together, so that their cache misses overlap.
func (n *Network) lookUp(batch []packetID) {
	table := n.sharedTable()
	for _, id := range batch {
		p := &n.packets[uint32(id)]
		switch {
		case table == nil || p.state&(escaping|dropped|detouring|tentative) != 0:
			p.out = route.NoChannel
		case !p.Plain():
			p.out = route.NoChannel
			if p.Hops == 0 && p.From != p.To && n.routes.choose == nil {
				p.out = table.First(&p.Packet)
			}
		default:
			first, ways := table.Ways(&p.Packet)
			switch {
			case ways&(1<<(p.Ahead%64)) != 0:
				p.out = first + int32(p.Ahead)
			case ways-1 < math.MaxUint8:
				p.out = route.Among(uint8(ways), first, p.Salt)
			default:
				p.out = table.Onward(&p.Packet)
			}
			if n.routes.adapts && bits.OnesCount64(ways) != 1 && p.out != route.NoChannel {
				p.out = table.LeastOccupied(&p.Packet, p.out, (*ports)(n))
			}
		}
		if out := uint(uint32(p.out)); out < uint(len(n.channels)) && n.channels[out].class < intoRelay {
			p.vcs = n.vcs[n.channels[out].class%8]
		} else {
			p.state |= unaimed
		}
	}
}

// aimAll aims a cycle's packets before any is granted, as routers that read credits need.
func (n *Network) aimAll(batch []packetID) {
	for _, id := range batch {
		if p := &n.packets[uint32(id)]; p.state&unaimed != 0 {
			n.aim(p)
		}
	}
	if n.hasLanes {
		for _, id := range batch {
			n.chooseLane(&n.packets[id])
		}
	}
}

// aim steers a packet that lookUp has left unaimed. Its out is route.NoChannel unless the table had one.
func (n *Network) aim(p *packet) {
	p.state &^= unaimed
	if p.out == route.NoChannel {
		n.steerAny(p)
	} else {
		n.request(p, n.routes, p.out, route.AnyClass)
	}
}

// chooseLane moves a packet to the least occupied of the equally fast channels that lead to the same switch as its own.
func (n *Network) chooseLane(p *packet) {
	if p.out < 0 || int(p.At) >= n.switches {
		return
	}
	own, first, end := &n.channels[p.out], n.hardware.first[p.At], n.hardware.first[p.At+1]
	lanes := span{p.out, p.out + 1}
	for lanes.from > first && n.channels[lanes.from-1].to == own.to {
		lanes.from--
	}
	for lanes.to < end && n.channels[lanes.to].to == own.to {
		lanes.to++
	}
	if lanes.len() == 1 {
		return
	}
	start, least := p.out-lanes.from, (*ports)(n).Occupancy(p.out)
	for i := int32(1); i < lanes.len() && least > 0; i++ {
		c := lanes.from + (start+i)%lanes.len()
		if flits := (*ports)(n).Occupancy(c); flits < least && n.channels[c].wire == own.wire && n.channels[c].class < avoided && n.routesAt(Device(p.At)).view.Open(c) {
			p.out, least = c, flits
		}
	}
}

func (n *Network) steerAny(p *packet) {
	p.out = discard
	rs := n.routesAt(Device(p.At))
	switch {
	case p.state&tentative != 0:
		p.out, p.state = withdrawn, p.state&^tentative
	case p.state&(dropped|truncated) == dropped:
	case rs == nil || p.routes != rs.tag && !n.redirect(p, rs):
		n.drop(p, n.latest, unrouted)
	case p.state&detouring != 0:
		n.request(p, rs, n.nextOfDetour(p), route.AnyClass)
	default:
		c, class := rs.of(p).Next(&p.Packet)
		n.request(p, rs, c, class)
	}
}

// request is the general case of pointing a packet at a channel. It drops a packet that cannot go on.
func (n *Network) request(p *packet, rs *routes, c int32, class int) {
	p.out = discard
	if c == route.NoChannel || n.channels[c].class >= avoided {
		if c = n.goRound(p, rs, c); c == route.NoChannel {
			return
		}
	}
	ch := &n.channels[c]
	p.out, p.vcs = c, n.vcs[ch.class]
	switch {
	case ch.class == ejection || ch.class == intoRelay && n.ends(p, rs, c):
		p.vcs = 0
	case p.state&escaping != 0:
		p.vcs |= escapeVC
	case class >= 0 && len(n.classVCs) > 0:
		p.vcs = n.classVCs[min(class, len(n.classVCs)-1)]
	}
}

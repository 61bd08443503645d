package switchnet

import "github.com/tritnet/tritnet/switchnet/internal/route"

// steer asks the router where the packets at the front of their buffers go next, and sets out and vcs.
// Taking a cycle's packets together lets their cache misses overlap.
func (n *Network) steer(batch []packetID) {
	if table := n.sharedTable(); table != nil {
		n.steerBy(table, batch)
	} else {
		for _, id := range batch {
			n.steerAny(&n.packets[id])
		}
	}
	if n.hasLanes {
		for _, id := range batch {
			n.chooseLane(&n.packets[id])
		}
	}
}

// steerBy is steerAny for the table that all devices follow, which most hops can read at once.
func (n *Network) steerBy(table *route.Table, batch []packetID) {
	for _, id := range batch {
		p := &n.packets[uint32(id)]
		switch {
		case p.state&(escaping|dropped|detouring|tentative) != 0:
			n.steerAny(p)
		case p.Plain() && n.routes.adapts:
			n.aim(p, table.Adapt(&p.Packet, (*ports)(n)))
		case p.Plain():
			if c := table.Onward(&p.Packet); !n.aimsSimply(p, c) {
				n.request(p, n.routes, c, route.AnyClass)
			}
		case p.Hops == 0 && p.From != p.To && n.routes.choose == nil:
			n.aim(p, table.First(&p.Packet))
		default:
			n.steerAny(p)
		}
	}
}

// aim points a packet at a channel of the shared table.
func (n *Network) aim(p *packet, c int32) {
	if !n.aimsSimply(p, c) {
		n.request(p, n.routes, c, route.AnyClass)
	}
}

// aimsSimply is the usual case of request, and small enough to be inlined.
func (n *Network) aimsSimply(p *packet, c int32) bool {
	if i := uint(uint32(c)); i < uint(len(n.channels)) && n.channels[i].class < intoRelay {
		p.out, p.vcs = c, n.vcs[n.channels[i].class%8]
		return true
	}
	return false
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

// prefetchRoutes loads what steer will read; see manyRequests.
func (n *Network) prefetchRoutes(batch []packetID) {
	table := n.sharedTable()
	if table == nil {
		n.prefetchOnDemand(batch)
		return
	}
	sum := uint64(0)
	for _, id := range batch {
		if p := &n.packets[id]; p.state&dropped == 0 {
			sum += table.Prefetch(&p.Packet)
		}
	}
	n.sink += int32(sum)
}

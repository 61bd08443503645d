package route

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// outlets are a role's ways into the switches of its node, for packets that do not take the route of least delay.
type outlets struct {
	ready  bool    // they are found when the role first sends
	tied   bool    // a port leads straight to a processor of another node
	spread *spread // nil if no packet needs one
}

// mayAssign is false for most targets that assignedAccesses has none for. It is small enough to be inlined.
func (p *View) mayAssign(r *role, target int32) bool {
	o := &r.outlets
	if o.spread == nil || o.tied {
		return !o.ready || o.tied
	}
	via := uint(p.targets[target].via)
	return via < uint(len(o.spread.assigned)) && o.spread.assigned[via] != 0
}

// assignedAccesses returns the fastest accesses to the switch at which a role's packets for a target
// must begin, or none if they may take any best route. The result is valid until accesses are next listed.
func (p *View) assignedAccesses(role, target int32) []access {
	r, t := &p.roles[role], &p.targets[target]
	o := &r.outlets
	if !o.ready {
		p.findOutlets(r)
	}
	var outlet Device
	switch s := o.spread; {
	case s == nil || t.via == NoDevice:
		return nil
	case s.assigned != nil && s.assigned[t.via] != 0:
		outlet = s.switches[s.assigned[t.via]-1]
	case o.tied && p.tiedTo(r, func(a Address) bool { return a == t.node }):
		// A link between processors has no buffer, so all the sender's packets would wait until the receiver is free.
		outlet = s.switches[int(role-p.nodes[r.node].roles.from)%len(s.switches)]
	default:
		return nil
	}
	// Neither reason is worth a tunnel.
	if group := p.forest.group; group[outlet] != group[t.via] {
		return nil
	}
	return p.fastestAccesses(r, outlet)
}

// fastestAccesses lists those of a role to a switch, but none through a processor.
func (p *View) fastestAccesses(r *role, to Device) []access {
	found := p.scratch[:0]
	add := func(port, relay int32, delay cost) {
		if len(found) > 0 && int32(delay) < found[0].delay {
			found = found[:0]
		}
		if len(found) == 0 || int32(delay) == found[0].delay {
			found = append(found, access{to, port, relay, int32(delay)})
		}
	}
	for _, port := range p.portsOf(r) {
		peer := &p.Channels[port]
		if peer.To == to {
			add(port, NoChannel, p.delay(port))
		}
		if !peer.ToRelay || !p.relaysFor(peer.To, r.node) || p.Devices[peer.To].Kind == Processor {
			continue
		}
		for c := p.First[to]; c < p.First[to+1]; c++ { // a switch has fewer links to search
			if p.Channels[c].To == peer.To && p.open[c] {
				add(port, p.Reverse[c], p.delay(port)+p.delay(p.Reverse[c]))
			}
		}
	}
	p.scratch = found
	return found
}

// assignedAccess returns the way to a packet's assigned switch, and false if it has none.
func (p *View) assignedAccess(pk *Packet) (access, bool) {
	ways := p.assignedAccesses(pk.Role, pk.Target)
	if len(ways) == 0 {
		return access{}, false
	}
	return ways[rule.Toss(pk.Salt, int(pk.Sender), len(ways))], true
}

// tiedTo reports whether a port of a role leads straight to a processor of one of some other nodes.
func (p *View) tiedTo(r *role, among func(Address) bool) bool {
	return slices.ContainsFunc(p.portsOf(r), func(port int32) bool {
		peer := p.Devices[p.Channels[port].To]
		return peer.Kind == Processor && peer.Address != r.node && among(peer.Address)
	})
}

// findOutlets leaves out the switches that a role reaches only through a processor.
func (p *View) findOutlets(r *role) {
	o := &r.outlets
	o.ready = true
	tied, spreads := p.tiedTo(r, func(Address) bool { return true }), p.Switches <= MaxSpreadGraph
	if p.Nearest || !tied && !spreads {
		return
	}
	switches := p.ownSwitches(r, false)
	o.tied = tied && len(switches) > 0
	switch {
	case spreads && len(switches) > 1 && len(switches) <= maxSpreadSwitches:
		if p.spreader == nil {
			p.spreader = newSpreader(p.Graph)
		}
		o.spread = p.spreader.over(r.node, switches)
	case o.tied:
		o.spread = &spread{switches: slices.Clone(switches)}
	}
}

package route

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// outlets are a role's ways into the switches of its node, for packets that do not take the route of least delay.
type outlets struct {
	ready    bool    // they are found when the role first sends
	tied     bool    // a port leads straight to a processor of another node
	switches span    // in View.outletExits
	assigned []uint8 // see spread; nil if it has none
}

// mayAssign is false for most targets that assignedExits has none for. It is small enough to be inlined.
func (p *View) mayAssign(r *role, target int32) bool {
	o := &r.outlets
	if !o.ready || o.tied || o.assigned == nil {
		return !o.ready || o.tied
	}
	via := uint(p.targets[target].via)
	return via < uint(len(o.assigned)) && o.assigned[via] != 0
}

// assignedExits returns the equally good exits to the switch at which a role's packets for a target
// must begin, or none if they may take any best route.
func (p *View) assignedExits(role, target int32) []exit {
	r, t := &p.roles[role], &p.targets[target]
	o := &r.outlets
	if !o.ready {
		p.findOutlets(r)
	}
	var outlet int32
	switch {
	case t.via == NoDevice:
		return nil
	case o.assigned != nil && o.assigned[t.via] != 0:
		outlet = int32(o.assigned[t.via]) - 1
	case o.tied && p.tiedTo(r, func(a Address) bool { return a == t.node }):
		// A link between processors has no buffer, so all the sender's packets would wait until the receiver is free.
		outlet = (role - p.nodes[r.node].roles.from) % o.switches.len()
	default:
		return nil
	}
	s := p.outletExits[o.switches.from+outlet]
	// Neither reason is worth a tunnel.
	if group := p.forest.group; group[p.Channels[p.exits[s.from].last].To] != group[t.via] {
		return nil
	}
	return p.exits[s.from:s.to]
}

// assignedPath returns where in View.paths the way to a packet's assigned switch stands, or -1 if it has none.
func (p *View) assignedPath(pk *Packet) int32 {
	exits := p.assignedExits(pk.Role, pk.Target)
	if len(exits) == 0 {
		return -1
	}
	return exits[rule.Toss(pk.Salt, int(pk.Sender), len(exits))].path
}

// tiedTo reports whether a port of a role leads straight to a processor of one of some other nodes.
func (p *View) tiedTo(r *role, among func(Address) bool) bool {
	return slices.ContainsFunc(p.portsOf(r), func(port int32) bool {
		peer := p.Devices[p.Channels[port].To]
		return peer.Kind == Processor && peer.Address != r.node && among(peer.Address)
	})
}

// findOutlets keeps the fastest accesses to each switch of a role's node, but none through a processor.
func (p *View) findOutlets(r *role) {
	o := &r.outlets
	o.ready = true
	if p.Nearest {
		return
	}
	ways := slices.DeleteFunc(p.accessesOf(r), func(way access) bool {
		return !p.isSwitchOf(way.to, r.node) || p.Devices[p.Channels[way.port].To].Kind == Processor
	})
	slices.SortStableFunc(ways, func(a, b access) int { return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.delay, b.delay)) })
	o.switches.from = int32(len(p.outletExits))
	switches, least := p.reached[:0], int32(0)
	for i, way := range ways {
		if i == 0 || way.to != ways[i-1].to {
			switches, least = append(switches, way.to), way.delay
			p.outletExits = append(p.outletExits, span{from: int32(len(p.exits))})
		}
		if way.delay == least {
			path := int32(len(p.paths))
			p.paths = append(appendChannels(p.paths, way.port, way.relay), -1)
			p.exits = append(p.exits, exit{path: path, last: p.paths[len(p.paths)-2]})
			p.outletExits[len(p.outletExits)-1].to = int32(len(p.exits))
		}
	}
	o.switches.to, p.reached = int32(len(p.outletExits)), switches
	o.tied = len(switches) > 0 && p.tiedTo(r, func(Address) bool { return true })
	if len(switches) > 1 && len(switches) <= maxSpreadSwitches && p.Switches <= maxSpreadGraph {
		if p.spreader == nil {
			p.spreader = newSpreader(p.Graph)
		}
		o.assigned = p.spreader.over(r.node, switches)
	}
}

package virtualnode

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// blueprint is the machine in flat arrays, in the order in which a Batch reads them.
type blueprint struct {
	machine *Machine
	tunnels bool
	members []member // of islands, outwards from a well connected switch
	gateway []member // VNS units that are in no island, and lead to those of their switches
	arcs    []arc
	posts   []member // the candidates that count, node by node
	nodes   []staff
}

// member is a device with its arcs. Those of a candidate are its ports.
type member struct{ device, from, to int32 }

type arc struct{ peer, link int32 }

// staff gives a node's posts: its own processors from own, and its backups from backups to end.
type staff struct{ own, backups, end int32 }

func newBlueprint(m *Machine, tunnels bool) *blueprint {
	h, p := m.hardware, &blueprint{machine: m, tunnels: tunnels}
	isMember := func(d switchnet.Device) bool { return int(d) < h.Switches || tunnels && h.Devices[d].Relay }
	describe := func(d switchnet.Device) member {
		from := int32(len(p.arcs))
		for _, port := range h.Ports(d) {
			if isMember(port.Peer) {
				p.arcs = append(p.arcs, arc{int32(port.Peer), int32(h.LinkPart(port.Link))})
			}
		}
		return member{int32(d), from, int32(len(p.arcs))}
	}
	seen, hub := make([]bool, len(h.Devices)), m.Hub()
	add := func(d switchnet.Device) {
		if !seen[d] && isMember(d) {
			seen[d], p.members = true, append(p.members, describe(d))
		}
	}
	add(hub)
	for d, done := 0, 0; d <= len(h.Devices); d++ {
		for ; done < len(p.members); done++ {
			for _, port := range h.Ports(switchnet.Device(p.members[done].device)) {
				add(port.Peer)
			}
		}
		if d < len(h.Devices) {
			if add(switchnet.Device(d)); !tunnels && h.Devices[d].Kind == switchnet.VNS {
				p.gateway = append(p.gateway, describe(switchnet.Device(d)))
			}
		}
	}
	for a := range m.nodes {
		n, own := &m.nodes[a], int32(len(p.posts))
		for _, c := range m.contenders(n) {
			from := int32(len(p.arcs))
			for _, l := range c.Ports {
				if peer := h.Links[l].A + h.Links[l].B - c.Processor; m.leadsOn(peer, switchnet.Address(a), tunnels) {
					p.arcs = append(p.arcs, arc{int32(peer), int32(h.LinkPart(l))})
				}
			}
			p.posts = append(p.posts, member{int32(c.Processor), from, int32(len(p.arcs))})
		}
		p.nodes = append(p.nodes, staff{own, own + int32(len(n.Processors)), int32(len(p.posts))})
	}
	p.arcs = slices.Clip(p.arcs)
	return p
}

// Hub returns a switch with the most links to other switches, as near the middle of the order as possible.
func (m *Machine) Hub() switchnet.Device {
	g := m.graph
	best := g.Order() / 2
	for i := range g.Order() {
		if v := (i + g.Order()/2) % g.Order(); len(g.Neighbours(v)) > len(g.Neighbours(best)) {
			best = v
		}
	}
	return switchnet.Device(best)
}

package virtualnode

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// flatMachine is the machine in flat arrays, in the order in which a Batch reads them.
type flatMachine struct {
	machine    *Machine
	tunnels    bool
	members    []member // of islands, outwards from a well connected switch
	gateway    []member // VNS units that are in no island, and lead to those of their switches
	arcs       []arc
	candidates []member // node by node
	nodes      []candidateRange
	place      []int32  // by device, among the members
	addresses  []int32  // of all nodes
	healthy    []uint64 // see healthyIsland
	tooMany    []uint8  // by address: how many of its own processors must be missing before it may be short, up to 4
}

// member is a device and its links, arcs[from:to]. A candidate's links are its ports.
// For a member of an island, arcs[from:later] lead to earlier members, and the rest to later ones.
type member struct{ device, from, later, to int32 }

type arc struct{ peer, link int32 }

func flatten(m *Machine, tunnels bool) *flatMachine {
	h, p := m.hardware, &flatMachine{machine: m, tunnels: tunnels, nodes: m.candidacy.ranges}
	isMember := func(d switchnet.Device) bool { return m.passes(d, tunnels) }
	order := m.breadthFirst(isMember)
	place := make([]int32, len(h.Devices))
	for i, d := range order {
		place[d] = int32(i)
	}
	describe := func(d switchnet.Device) member {
		collect := func(earlier bool) int32 {
			for _, port := range h.Ports(d) {
				if isMember(port.Peer) && earlier == (place[port.Peer] < place[d]) {
					p.arcs = append(p.arcs, arc{int32(port.Peer), int32(h.LinkPart(port.Link))})
				}
			}
			return int32(len(p.arcs))
		}
		from := int32(len(p.arcs))
		return member{int32(d), from, collect(true), collect(false)}
	}
	for _, d := range order {
		p.members = append(p.members, describe(d))
	}
	for d, spec := range h.Devices {
		if !tunnels && spec.Kind == switchnet.VNS {
			p.gateway = append(p.gateway, describe(switchnet.Device(d)))
		}
	}
	for a := range m.nodes {
		n := &m.nodes[a]
		for _, c := range n.Candidates {
			from := int32(len(p.arcs))
			for _, l := range c.Ports {
				if peer := m.farEnd(l, c.Processor); m.leadsOn(peer, switchnet.Address(a), tunnels) {
					p.arcs = append(p.arcs, arc{int32(peer), int32(h.LinkPart(l))})
				}
			}
			p.candidates = append(p.candidates, member{device: int32(c.Processor), from: from, to: int32(len(p.arcs))})
		}
		spare := len(n.Processors) - m.processorsFor(int64(len(n.Switches)))
		p.tooMany = append(p.tooMany, uint8(min(max(spare+1, 0), 4)))
	}
	p.arcs, p.place, p.addresses = slices.Clip(p.arcs), place, m.candidacy.everyNode
	p.healthy = p.healthyIsland()
	return p
}

// breadthFirst lists some devices breadth first from the hub, and then those that it does not reach.
func (m *Machine) breadthFirst(wanted func(switchnet.Device) bool) (order []switchnet.Device) {
	h, done := m.hardware, 0
	seen := make([]bool, len(h.Devices))
	add := func(d switchnet.Device) {
		if !seen[d] && wanted(d) {
			seen[d], order = true, append(order, d)
		}
	}
	add(m.hub())
	for d := range h.Devices {
		for ; done < len(order); done++ {
			for _, port := range h.Ports(order[done]) {
				add(port.Peer)
			}
		}
		add(switchnet.Device(d))
	}
	return order
}

// hub returns a switch with the most links to other switches, as near the middle of the order as possible.
func (m *Machine) hub() switchnet.Device {
	g := m.graph
	best := g.Order() / 2
	for i := range g.Order() {
		if v := (i + g.Order()/2) % g.Order(); len(g.Neighbours(v)) > len(g.Neighbours(best)) {
			best = v
		}
	}
	return switchnet.Device(best)
}

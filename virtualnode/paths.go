package virtualnode

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// PathFinder finds the paths by which a node can be served. It is not safe for concurrent use.
//
// A service path is one of the node's candidates, a port, and a route over switches and relays to a switch.
// A node can be served in a switch's island if and only if it has such a path to that switch.
type PathFinder struct {
	// Blocked counts, by part, the reasons not to use it. The caller keeps it.
	Blocked []int32
	// Steps counts the devices visited so far, as a measure of effort.
	Steps int64

	machine   *Machine
	tunnels   bool
	hopsToHub map[switchnet.Device][]int32 // by hub and device: hops in the healthy machine
	visits    []visit                      // by device
	round     uint32
	frontier  [3][]switchnet.Device // by how far their estimate exceeds the least, in a ring
}

type visit struct {
	round uint32
	hops  int32
	by    switchnet.Link
	first bool // by is a candidate's port
}

// NewPathFinder returns a finder with nothing blocked. Tunnels is as for Serve.
func (m *Machine) NewPathFinder(tunnels bool) *PathFinder {
	h := m.hardware
	return &PathFinder{
		Blocked: make([]int32, h.Parts()), machine: m, tunnels: tunnels,
		hopsToHub: map[switchnet.Device][]int32{}, visits: make([]visit, len(h.Devices)),
	}
}

// distances returns a lower bound on each device's hops to a hub, which steers the search.
func (l *PathFinder) distances(hub switchnet.Device) []int32 {
	const kept = 16 // hubs; a search returns to the same few
	h := l.machine.hardware
	if l.hopsToHub[hub] != nil {
		return l.hopsToHub[hub]
	}
	if len(l.hopsToHub) == kept {
		clear(l.hopsToHub)
	}
	hopsToHub := make([]int32, len(h.Devices))
	var queue []switchnet.Device
	for d := range hopsToHub {
		hopsToHub[d] = math.MaxInt32 / 2
		if switchnet.Device(d) == hub || hub == switchnet.NoDevice && d < h.Switches {
			hopsToHub[d], queue = 0, append(queue, switchnet.Device(d))
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, port := range h.Ports(queue[i]) {
			if hopsToHub[port.Peer] > hopsToHub[queue[i]]+1 && l.passes(port.Peer) {
				hopsToHub[port.Peer], queue = hopsToHub[queue[i]]+1, append(queue, port.Peer)
			}
		}
	}
	l.Steps += int64(len(hopsToHub))
	l.hopsToHub[hub] = hopsToHub
	return hopsToHub
}

// Find appends the parts of a short service path from a node to a switch, or to any switch if hub is
// NoDevice. It appends nothing if there is none. The parts run from the switch to the processor.
func (l *PathFinder) Find(parts []switchnet.Part, a switchnet.Address, hub switchnet.Device) []switchnet.Part {
	return l.FindAmong(parts, a, l.machine.eligible(&l.machine.nodes[a]), hub)
}

// FindAmong is Find for only some of the node's candidates.
func (l *PathFinder) FindAmong(parts []switchnet.Part, a switchnet.Address, among []Candidate, hub switchnet.Device) []switchnet.Part {
	h, hopsToHub := l.machine.hardware, l.distances(hub)
	l.round++
	if l.round == 0 {
		clear(l.visits)
		l.round = 1
	}
	for i := range l.frontier {
		l.frontier[i] = l.frontier[i][:0]
	}
	// Devices are taken by hops so far plus hops to go, and the latest first, which heads straight for the hub.
	least := int32(math.MaxInt32)
	reach := func(d switchnet.Device, v visit) {
		if l.visits[d].round != l.round && l.Blocked[d] == 0 && l.Blocked[h.LinkPart(v.by)] == 0 {
			l.visits[d] = v
			least = min(least, v.hops+hopsToHub[d])
			at := &l.frontier[min(v.hops+hopsToHub[d], least+2)%3]
			*at = append(*at, d)
		}
	}
	const portsInStep = 8
	ports := 0
	for _, c := range among {
		ports += len(c.Ports)
		for i := 0; i < len(c.Ports) && l.Blocked[c.Processor] == 0; i++ {
			peer := l.machine.farEnd(c.Ports[i], c.Processor)
			if l.machine.leadsOn(peer, a, l.tunnels) {
				reach(peer, visit{l.round, 0, c.Ports[i], true})
			}
		}
	}
	l.Steps += int64(ports / portsInStep)
	lost := l.Steps + 2*int64(least) + enclosure // a search that takes so long may have no way into the hub
	for empty := 0; empty < len(l.frontier) && least != math.MaxInt32; {
		at := &l.frontier[least%3]
		if len(*at) == 0 {
			least, empty = least+1, empty+1
			continue
		}
		d := (*at)[len(*at)-1]
		*at, empty = (*at)[:len(*at)-1], 0
		l.Steps++
		if hopsToHub[d] == 0 {
			return l.trace(parts, d)
		}
		if l.Steps == lost && hub != switchnet.NoDevice && l.enclosed(hub) {
			return parts
		}
		for _, port := range h.Ports(d) {
			if l.passes(port.Peer) {
				reach(port.Peer, visit{l.round, l.visits[d].hops + 1, port.Link, false})
			}
		}
	}
	return parts
}

// enclosure is the most devices about a hub that enclosed looks at.
const enclosure = 16

// enclosed reports whether a hub reaches only a few devices, and none that the search has. That saves a search of the whole machine.
func (l *PathFinder) enclosed(hub switchnet.Device) bool {
	h := l.machine.hardware
	inside := append(make([]switchnet.Device, 0, enclosure), hub)
	for i := 0; i < len(inside) && l.Blocked[hub] == 0; i++ {
		l.Steps++
		if l.visits[inside[i]].round == l.round {
			return false
		}
		for _, port := range h.Ports(inside[i]) {
			if !l.passes(port.Peer) || l.Blocked[port.Peer] != 0 || l.Blocked[h.LinkPart(port.Link)] != 0 {
				if l.visits[port.Peer].round == l.round && l.Blocked[h.LinkPart(port.Link)] == 0 { // a VNS without tunnels, at which a path begins
					return false
				}
			} else if !slices.Contains(inside, port.Peer) {
				if len(inside) == enclosure {
					return false
				}
				inside = append(inside, port.Peer)
			}
		}
	}
	return true
}

// passes reports whether a path may lead through a device.
func (l *PathFinder) passes(d switchnet.Device) bool { return l.machine.passes(d, l.tunnels) }

func (m *Machine) passes(d switchnet.Device, tunnels bool) bool {
	return int(d) < m.hardware.Switches || tunnels && m.hardware.Devices[d].Relay
}

// Hops returns those from a switch to a hub in the healthy machine.
func (l *PathFinder) Hops(from, hub switchnet.Device) int { return int(l.distances(hub)[from]) }

func (l *PathFinder) trace(parts []switchnet.Part, d switchnet.Device) []switchnet.Part {
	h := l.machine.hardware
	for {
		v := l.visits[d]
		parts = append(parts, switchnet.Part(d), h.LinkPart(v.by))
		d = l.machine.farEnd(v.by, d)
		if v.first {
			return append(parts, switchnet.Part(d))
		}
	}
}

package switchnet

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/topology"
)

type (
	// Device is the index of a switch, processor, VNS or inner network. Switches come first.
	Device int32
	// Link is the index of a two-way link.
	Link int32
	// Part is a device or a link. Devices come first and keep their index.
	Part int32
	// Address is the index of a virtual node, from 0.
	Address int32
	// Cycle is a point in emulated time, or a span of it.
	Cycle int32
)

// NoDevice stands where a device is optional.
const NoDevice Device = -1

// NoAddress is that of a switch without terminals.
const NoAddress Address = -1

// Kind says what a device is.
type Kind uint8

// The kinds of device.
const (
	Switch Kind = iota
	Processor
	VNS
	// InnerNetwork is a crossbar that joins a node's own processors. It is no relay: it carries only what stays in the node.
	InnerNetwork
)

// DeviceSpec describes one device.
type DeviceSpec struct {
	Kind    Kind
	Relay   bool    // a processor or VNS that passes traffic on
	Address Address // the node that owns it; of a switch the first of Hardware.TerminalsAt, or NoAddress
}

// Forwards reports whether the device passes traffic on.
func (d DeviceSpec) Forwards() bool { return d.Kind == Switch || d.Relay }

// LinkSpec describes one link.
type LinkSpec struct {
	A, B Device
	// The delays of a link between switches, from A to B and back. Each is 0 for Config.LinkCycles.
	Cycles, Back int16
	// Width counts its channels each way, which fail together. 0 means 1.
	Width int16
}

// Channels counts the link's channels each way.
func (l LinkSpec) Channels() int32 { return int32(max(l.Width, 1)) }

// Terminal is a node's place at one of its switches. Each is a source of traffic.
type Terminal struct {
	Switch  Device
	Address Address
}

// Port is a link as one of its ends sees it: a one-way channel to Peer. A wide link has several in a row.
type Port struct {
	Peer Device
	Link Link
}

// Hardware is the wiring of a machine. It never changes, so goroutines may share it.
type Hardware struct {
	Graph     *topology.Graph // of the switches
	Devices   []DeviceSpec
	Links     []LinkSpec
	Switches  int // devices 0 to Switches-1
	Addresses int
	Terminals []Terminal // by switch, and then by address

	firstTerminal []int32 // by switch

	// A channel is an index into ports. Those leaving device d are first[d] to first[d+1]-1.
	first   []int32
	ports   []Port
	reverse []int32 // the channel in the other direction
	fromA   []int32 // by link: the first channel that leaves its end A
}

// NewHardware indexes a wiring. It must list the graph's switches first, give addresses to the
// graph's node numbers in ascending order, and list parallel links in a row. It keeps the slices.
func NewHardware(g *topology.Graph, devices []DeviceSpec, links []LinkSpec) *Hardware {
	h := &Hardware{Graph: g, Devices: devices, Links: links, Switches: g.Order(), first: make([]int32, len(devices)+1)}
	for _, l := range links {
		h.first[l.A+1] += l.Channels()
		h.first[l.B+1] += l.Channels()
	}
	for d, spec := range devices {
		h.first[d+1] += h.first[d]
		h.Addresses = max(h.Addresses, int(spec.Address)+1)
	}
	h.ports, h.reverse = make([]Port, h.first[len(devices)]), make([]int32, h.first[len(devices)])
	next := slices.Clone(h.first)
	h.fromA = make([]int32, len(links))
	for i, l := range links {
		h.fromA[i] = next[l.A]
		for range l.Channels() {
			a, b := next[l.A], next[l.B]
			h.ports[a], h.ports[b] = Port{l.B, Link(i)}, Port{l.A, Link(i)}
			h.reverse[a], h.reverse[b] = b, a
			next[l.A]++
			next[l.B]++
		}
	}
	h.addTerminals()
	return h
}

func (h *Hardware) addTerminals() {
	g := h.Graph
	var numbers []topology.Node // by address; not needed if each switch has its node's address
	for v := 0; v < h.Switches && !g.OneTerminalEach(); v++ {
		numbers = append(numbers, g.Terminals(v)...)
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	h.Terminals, h.firstTerminal = make([]Terminal, 0, g.TerminalCount()), make([]int32, h.Switches+1)
	for v := range h.Switches {
		for _, number := range g.Terminals(v) {
			a := h.Devices[v].Address
			if numbers != nil {
				i, _ := slices.BinarySearch(numbers, number)
				a = Address(i)
			}
			h.Terminals = append(h.Terminals, Terminal{Device(v), a})
		}
		h.firstTerminal[v+1] = int32(len(h.Terminals))
	}
}

// TerminalsAt lists those of a switch.
func (h *Hardware) TerminalsAt(v Device) []Terminal {
	return h.Terminals[h.firstTerminal[v]:h.firstTerminal[v+1]]
}

// BelongsTo reports whether a device is one of a node's own. A switch may belong to several nodes, or to none.
func (h *Hardware) BelongsTo(d Device, a Address) bool {
	if int(d) >= h.Switches {
		return h.Devices[d].Address == a
	}
	_, found := slices.BinarySearchFunc(h.TerminalsAt(d), a, func(t Terminal, a Address) int { return cmp.Compare(t.Address, a) })
	return found
}

// HasOneNode reports whether a device belongs to just the node of its Address.
func (h *Hardware) HasOneNode(d Device) bool {
	return int(d) >= h.Switches || len(h.TerminalsAt(d)) == 1
}

// Channels counts the channels of all links, in both directions.
func (h *Hardware) Channels() int { return len(h.ports) }

// Ports lists a device's links in ascending order. The caller must not change the result.
func (h *Hardware) Ports(d Device) []Port { return h.ports[h.first[d]:h.first[d+1]] }

// Parts counts devices and links.
func (h *Hardware) Parts() int { return len(h.Devices) + len(h.Links) }

// LinkPart returns the part that a link is.
func (h *Hardware) LinkPart(l Link) Part { return Part(len(h.Devices)) + Part(l) }

// PartLink returns the link that a part is, or false for a device.
func (h *Hardware) PartLink(p Part) (Link, bool) {
	l := Link(int(p) - len(h.Devices))
	return l, l >= 0
}

// channelsOver returns the channels that leave a device over one of its links.
func (h *Hardware) channelsOver(l Link, from Device) span {
	first := h.fromA[l]
	if from != h.Links[l].A {
		first = h.reverse[first]
	}
	return span{first, first + h.Links[l].Channels()}
}

// Carries reports whether a link and both of its ends work.
func (h *Hardware) Carries(l Link, failed PartSet) bool {
	ends := h.Links[l]
	return !failed.Has(h.LinkPart(l)) && !failed.Has(Part(ends.A)) && !failed.Has(Part(ends.B))
}

// channelTo returns the channel from a to b, or -1.
func (h *Hardware) channelTo(a, b Device) int32 {
	for c := h.first[a]; c < h.first[a+1]; c++ {
		if h.ports[c].Peer == b {
			return c
		}
	}
	return -1
}

// origin returns the device that sends on a channel.
func (h *Hardware) origin(c int32) Device { return h.ports[h.reverse[c]].Peer }

// span is a range of indices, without to.
type span struct{ from, to int32 }

func (s span) len() int32 { return s.to - s.from }

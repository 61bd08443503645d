package route

import (
	"slices"

	"github.com/tritnet/tritnet/topology"
)

type (
	// Device is the index of a switch, processor, VNS or inner network. Switches come first.
	Device int32
	// Address is the index of a virtual node.
	Address int32
)

// NoDevice stands where a device is optional.
const NoDevice Device = -1

// Kind says what a device is.
type Kind uint8

// The kinds of device.
const (
	Switch Kind = iota
	Processor
	VNS
	InnerNetwork // only Within routes through one
)

// DeviceSpec describes one device.
type DeviceSpec struct {
	Kind    Kind
	Relay   bool    // a processor or VNS that passes traffic on
	Cycles  int16   // that a head spends in it
	Address Address // the node that owns it; of a switch the first of its nodes, or -1
}

func (d DeviceSpec) forwards() bool { return d.Kind == Switch || d.Relay }

// Channel is one direction of a link.
type Channel struct {
	To      Device
	Wire    int16 // cycles on the link
	Delay   int16 // Wire, plus the head's cycles in To
	ToRelay bool
	Ahead   uint8 // the port of To that leads straight on, or NoPort
}

// Graph is the wiring of a machine, with its delays. Channels go by their index in Channels.
type Graph struct {
	Topology  *topology.Graph // of the switches
	Devices   []DeviceSpec
	Switches  int
	Addresses int
	// The nodes of switch v are Terminals[FirstTerminal[v]:FirstTerminal[v+1]]. Both are nil if each has just that of its Address.
	Terminals     []Address
	FirstTerminal []int32

	Channels []Channel
	First    []int32 // the channels that leave device d are First[d] to First[d+1]-1
	Reverse  []int32 // by channel: that in the other direction

	Asymmetric   bool // some link is slower one way than the other
	LinkCycles   int  // of a link with no delay of its own
	SwitchCycles int  // of the fastest switch
	Uneven       bool // some switch is slower than that

	spreader *spreader // nil until a view needs it
	farthest int       // hops from the first switch; 0 until isWide needs it
}

// From lists the channels that leave a device.
func (g *Graph) From(d Device) []Channel { return g.Channels[g.First[d]:g.First[d+1]] }

// between returns the first channel from a to b, or NoChannel.
func (g *Graph) between(a, b Device) int32 {
	for c := g.First[a]; c < g.First[a+1]; c++ {
		if g.Channels[c].To == b {
			return c
		}
	}
	return NoChannel
}

func (g *Graph) origin(c int32) Device { return g.Channels[g.Reverse[c]].To }

// isSwitchOf reports whether a device is one of a node's switches.
func (g *Graph) isSwitchOf(d Device, a Address) bool {
	return int(d) < g.Switches && (g.Devices[d].Address == a || g.Terminals != nil && slices.Contains(g.nodesAt(d), a))
}

// nodesAt needs Terminals.
func (g *Graph) nodesAt(v Device) []Address {
	return g.Terminals[g.FirstTerminal[v]:g.FirstTerminal[v+1]]
}

func (g *Graph) relaysFor(d Device, a Address) bool {
	spec := g.Devices[d]
	return spec.Relay && spec.Address == a
}

// span is a range of indices, without to.
type span struct{ from, to int32 }

func (s span) len() int32 { return s.to - s.from }

// choose scales 32 random bits to an index in the span.
func (s span) choose(random uint32) int32 { return s.from + int32(uint64(random)*uint64(s.len())>>32) }

// resize returns a slice of a length, with arbitrary contents.
func resize[S ~[]E, E comparable](s S, n int) S {
	if n > cap(s) {
		return make(S, n, n+n/16)
	}
	return s[:n]
}

package scene

import (
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// MostPoints is how many points of a sweep get a scene.
const MostPoints = 6

// Scene is one machine, at one time or through a run.
type Scene struct {
	Point, Points int    // which of a study's, from 0
	Labels        string // what sets the point apart, such as "case=lean"
	Title         string
	Machine       string // in a few words
	Topology      topology.Kind
	// Columns is 0, or else the nodes form a grid with so many in a row.
	Columns int
	// Overview says that nodes stand for their devices, and that a link is all those of one use between two nodes.
	// Switches without a node then form blocks.
	Overview bool
	// Parts lists the nodes, then the devices, then the links. Everything else names a part by its index.
	Parts []Part
	// Route lists the device at which a packet starts or, in an overview, its node, and then the links that it takes.
	Route     []int
	RouteText string
	// The measured cycles, if there was a run.
	Warmup, Cycles switchnet.Cycle
	// Frames has one frame if there was no run. The last frame has no cycles.
	Frames []Frame
	Events []Event
}

// Kind says what a part is.
type Kind string

// The kinds of part.
const (
	Node         Kind = "node" // or, in the overview of a very large machine, a block of nodes
	Switch       Kind = "switch"
	Processor    Kind = "proc"
	VNS          Kind = "vns"
	InnerNetwork Kind = "inner"
	Link         Kind = "link"
)

// Use says why a link is there.
type Use string

// The uses of a link.
const (
	Network Use = "network" // between two switches
	Inner   Use = "inner"   // within a node
	Tunnel  Use = "tunnel"  // of an artificial tunnel
	Backup  Use = "backup"  // from a processor to a node that it backs
)

// Part is what never changes about a node, a device or a link.
type Part struct {
	Kind  Kind
	Name  string
	Label string // a code, an index or a node's number
	Node  int    // that a device belongs to; of a switch with a Tier, its first node if it has any
	// Tier is 0 unless a switch stands outside the nodes. It is then 1 for one that several share,
	// and otherwise one more than the hops to a switch with a node, up to MostTiers.
	Tier  int
	A, B  int // the ends of a link
	Use   Use
	Size  int // the nodes or switches in a block or the links in a bundle, and otherwise 1
	Width int // of a wide link that stands alone, and otherwise 0
	// Utilization is that of a link's busiest channel over the measured cycles, or Unmeasured.
	Utilization float64
}

// MostTiers limits Part.Tier.
const MostTiers = 5

// Unmeasured stands for a utilization that no run has measured.
const Unmeasured = -1

// Role is what a processor does. A node has the role of its server, and a backup link that of
// its processor, while a backup serves the node.
type Role string

// The roles.
const (
	Usual    Role = ""
	Idle     Role = "idle"     // it works, and serves no node
	Borrowed Role = "borrowed" // it has left its own node for another
	Shared   Role = "shared"   // it serves several nodes
)

// State is what may change about a part. The zero value is that of a healthy machine.
type State struct {
	Failed   int // of the parts that it stands for; for a node, those within it
	Lost     int // nodes to which the machine can give no server
	Down     int // other nodes that no processor serves at present
	Role     Role
	Serves   string // the other nodes that a borrowed or shared processor serves, with spaces between them
	Speed    string // of a node, such as P/2, if it is not that of the healthy machine
	Progress Progress
}

// Change gives a part a new state.
type Change struct {
	Part int
	State
}

// Frame is a span of cycles. States are those at its start, and counts are those of the span.
// A moment is a frame that lies within an earlier one, and has only the states after an event.
type Frame struct {
	Start, Cycles switchnet.Cycle
	Changes       []Change // since the previous frame, or the healthy machine
	// By part, unless nothing was counted: the flits that entered a link or were sent on from a device or a
	// node, and those of them that were in a tunnel. A packet counts whole when its head is given the link.
	Flits, Tunnelled []int64
	Dropped          []int64 // by part: packets
	Delivered        int64   // traffic packets
	NodesServed      int
	// By node, if a synchronizer runs and no nodes form blocks.
	Clocks []Clock
}

// Clock is a node's part in the synchronizer.
type Clock struct {
	Parent   int // a node: itself for a root, or None
	Phase    int // None while it is not running
	Advances int // changes of phase so far
}

// None stands for a parent or a phase that a node does not have, and for the part of an event that has no single one.
const None = -1

// Event is a line of a run's log.
type Event struct {
	Cycle      switchnet.Cycle
	Kind, Text string
	Part       int // that shows what it is about, or None
}

// Nodes counts the parts that are nodes.
func (s *Scene) Nodes() (count int) {
	for count < len(s.Parts) && s.Parts[count].Kind == Node {
		count++
	}
	return count
}

// HasRun reports whether the scene has the frames of a run.
func (s *Scene) HasRun() bool { return len(s.Frames) > 1 }

// IsMoment reports whether a frame is a moment.
func (s *Scene) IsMoment(frame int) bool {
	return frame > 0 && frame < len(s.Frames)-1 && s.Frames[frame].Flits == nil
}

// States returns every part's state in the last frame.
func (s *Scene) States() []State {
	states := make([]State, len(s.Parts))
	for _, f := range s.Frames {
		for _, c := range f.Changes {
			states[c.Part] = c.State
		}
	}
	return states
}

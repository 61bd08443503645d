package graphfile

import "fmt"

// Options says how to read a file.
type Options struct {
	Format  Format
	Weights Weights
	// Directed, if true, takes every entry for one direction of a link. If false, it lets a direction that has
	// no reverse stand for a two-way link. If nil, the file decides, and such a direction is refused.
	Directed *bool
}

// Weights says what a link's weight means. With the zero value it is a delay, unless the file also
// states delays by name. In DOT and METIS, which have their own use for it, the zero value refuses it.
type Weights string

// The meanings of a weight.
const (
	WeightsAsDelay Weights = "delay" // of each link that states none by name
	IgnoreWeights  Weights = "ignore"
)

// Choices lists the meanings.
func (Weights) Choices() []Weights { return []Weights{WeightsAsDelay, IgnoreWeights} }

// Limits on a file. The switches of an excess graph of rank 12 fit, as an edge list.
const (
	MaxBytes     = 64 << 20
	MaxDevices   = 600_000
	MaxLinks     = 1 << 21 // as listed, repeats included
	MaxLines     = 1 << 22
	MaxNesting   = 32
	MaxCycles    = 10_000
	MaxWidth     = 64
	MaxTerminals = 1 << 20
	MaxNode      = 1e15 - 1 // the size of a node number; JSON keeps it exact
	MaxName      = 200      // bytes
)

// Kind says what a device is. It is also the start of a part's name.
type Kind string

// The kinds of device.
const (
	Switch       Kind = "switch"
	Processor    Kind = "proc"
	VNS          Kind = "vns"
	InnerNetwork Kind = "inner"
)

// Device is a vertex.
type Device struct {
	Name string
	Kind Kind
	Node int // the number of its virtual node
	// Nodes, unless it is nil, lists the nodes at a switch in the place of Node, in ascending order. It may be empty.
	Nodes []int
}

// terminals lists the nodes at a switch.
func (d Device) terminals() []int {
	if d.Nodes == nil {
		return []int{d.Node}
	}
	return d.Nodes
}

// Link joins two devices, given by their indexes.
type Link struct {
	A, B         int32
	Cycles, Back int32 // the delays from A to B and from B to A, each 0 for the network's
	Width        int32 // its channels each way; 0 means 1
}

func (l Link) reversed() Link { return Link{l.B, l.A, l.Back, l.Cycles, l.Width} }

// Network is what a file holds. One with processors goes by part names, such as switch/0T and proc/-1(0).
type Network struct {
	Devices []Device
	Links   []Link
	// LinkCycles is the delay of links that have none of their own, if it is known. Write states it only in
	// anynet files, since BookSim would otherwise take one cycle. Read leaves it 0.
	LinkCycles int32
}

// Error is a mistake in a file, or a network that a format cannot hold.
type Error struct {
	Line    int    // from 1, or 0 if the whole file is meant
	Problem string // what is wrong, and the remedy
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Problem
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Problem)
}

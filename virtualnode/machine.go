package virtualnode

import (
	"slices"
	"sort"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// Machine is a graph of switches with its nodes wired to it. It never changes, so goroutines may share it.
// Callers must not change the slices that it returns.
type Machine struct {
	graph       *topology.Graph
	hardware    *switchnet.Hardware
	nodes       []Node
	notes       []Note
	replacement Replacement
	candidates  int // in all nodes
	candidacy   *candidacy
	minSpeed    int64 // in speedUnits
}

// Node is a virtual node as it was built.
type Node struct {
	Number       topology.Node
	Layout       Layout
	Switches     []switchnet.Device  // K of them, in code order
	Processors   []switchnet.Device  // its own N, by index
	VNS          []switchnet.Device  // M of them, by index
	InnerNetwork []switchnet.Device  // one or none
	Backups      []switchnet.Device  // other nodes' processors, in order of preference
	Partners     []switchnet.Address // the far ends of its artificial tunnels, ascending
	Candidates   []Candidate         // Processors and then Backups, with their ports

	firstCandidate int32 // the place of Candidates[0] among those of all nodes
	innerLinks     bool
}

// Candidate is a processor that is wired to serve a node.
type Candidate struct {
	Processor switchnet.Device
	Ports     []switchnet.Link // the links that it may use for this node, ascending
}

// Relays lists the node's devices that pass traffic on.
func (n *Node) Relays() []switchnet.Device {
	if n.Layout == Simple {
		return n.Processors
	}
	return n.VNS
}

// Note tells of something that a Spec asked for and the machine does not have.
type Note struct {
	Key  string // the dotted name of the setting
	Text string
}

// Graph returns the graph of switches. Switch v is device v, and its link i is link i of the hardware.
func (m *Machine) Graph() *topology.Graph { return m.graph }

// Hardware returns the wiring. Devices are the switches in code order, then the processors, then the VNS units
// and the inner networks, all by node and index. Links between switches come first, and every link has A < B.
func (m *Machine) Hardware() *switchnet.Hardware { return m.hardware }

// Nodes lists the nodes in ascending number. A node's index is its switchnet.Address.
func (m *Machine) Nodes() []Node { return m.nodes }

// Notes lists the tunnels, backups and settings that were dropped, after the notes of a topology file.
func (m *Machine) Notes() []Note { return m.notes }

// Replacement returns the replacement policy.
func (m *Machine) Replacement() Replacement { return m.replacement }

// Address returns the index of the node with this number. The error, if there is none, offers the nearest.
func (m *Machine) Address(number topology.Node) (switchnet.Address, error) {
	a, err := topology.FindNode(number, len(m.nodes), m.numberAt)
	return switchnet.Address(a), err
}

func (m *Machine) nearestNode(number topology.Node) switchnet.Address {
	return switchnet.Address(topology.NearestNode(number, len(m.nodes), m.numberAt))
}

func (m *Machine) numberAt(a int) topology.Node { return m.nodes[a].Number }

// farEnd returns the device to which a link leads from one of its ends.
func (m *Machine) farEnd(l switchnet.Link, from switchnet.Device) switchnet.Device {
	return m.hardware.Links[l].A + m.hardware.Links[l].B - from
}

// Neighbours returns, by address, each node's neighbours in ascending order. Two nodes are neighbours if they share a switch,
// or if two of their switches are neighbours in the graph's topology.Vicinity. Each call builds a new result.
func (m *Machine) Neighbours() [][]switchnet.Address {
	all, vicinity := make([][]switchnet.Address, len(m.nodes)), m.graph.Vicinity()
	var found []switchnet.Address
	for a, n := range m.nodes {
		found = found[:0]
		for _, s := range n.Switches {
			for _, v := range append([]int32{int32(s)}, vicinity.Neighbours(int(s))...) {
				for _, t := range m.hardware.TerminalsAt(switchnet.Device(v)) {
					if int(t.Address) != a {
						found = append(found, t.Address)
					}
				}
			}
		}
		slices.Sort(found)
		all[a] = slices.Clone(slices.Compact(found))
	}
	return all
}

// MostNeighbours bounds the entries of Neighbours, which can be the square of the nodes. It is exact where they are few enough to list.
func (m *Machine) MostNeighbours() (count int64) {
	vicinity := m.graph.Vicinity()
	for v := range m.graph.Order() {
		if here := len(m.graph.Terminals(v)); here > 0 {
			count += int64(here) * int64(vicinity.MostTerminals(v)-1)
		}
	}
	if count > 2*topology.MaxLinks {
		return count
	}
	count = 0
	for _, around := range m.Neighbours() {
		count += int64(len(around))
	}
	return count
}

// MaxDegree returns the most links at one device of a kind.
func (m *Machine) MaxDegree(kind switchnet.Kind) (most int) {
	for d, device := range m.hardware.Devices {
		if device.Kind == kind {
			most = max(most, len(m.hardware.Ports(switchnet.Device(d))))
		}
	}
	return most
}

// Class is a kind of part, as fault models tell them apart.
type Class uint8

// The classes of part.
const (
	SwitchClass     Class = iota
	ProcessorClass        // spares included
	VNSClass              // virtual node switches
	InnerClass            // inner networks
	SwitchLinkClass       // links between two switches
	NodeLinkClass         // all other links
)

// Classes counts the classes.
const Classes = 6

// String returns the name of the class in the experiment file.
func (c Class) String() string {
	return [Classes]string{"switch", "proc", "vns", "inner", "switch-link", "node-link"}[c]
}

// Class returns the class of a part. The parts of one class are consecutive, and classes are in ascending order.
func (m *Machine) Class(p switchnet.Part) Class {
	if l, isLink := m.hardware.PartLink(p); isLink {
		if int(l) < len(m.graph.Links()) {
			return SwitchLinkClass
		}
		return NodeLinkClass
	}
	return [...]Class{
		switchnet.Switch: SwitchClass, switchnet.Processor: ProcessorClass, switchnet.VNS: VNSClass, switchnet.InnerNetwork: InnerClass,
	}[m.hardware.Devices[p].Kind]
}

// Count returns the number of parts in a class.
func (m *Machine) Count(c Class) int {
	from := func(c Class) int {
		return sort.Search(m.hardware.Parts(), func(p int) bool { return m.Class(switchnet.Part(p)) >= c })
	}
	return from(c+1) - from(c)
}

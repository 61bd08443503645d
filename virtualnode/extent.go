package virtualnode

import (
	"iter"
	"slices"

	"github.com/tritnet/tritnet/topology"
)

// partCounts counts a machine before any of it is made, so that one past the limits costs little to refuse.
type partCounts struct {
	nodes, switches, terminals, spares, vns, innerNetworks int
	links                                                  int // but for those of tunnels and backups
	passages                                               int
}

func (c partCounts) devices() int {
	return c.switches + c.terminals + c.spares + c.vns + c.innerNetworks
}

// nodeSizes yields each node's number and its count of switches, in ascending order.
func nodeSizes(g *topology.Graph) iter.Seq2[topology.Node, int] {
	numbers := make([]topology.Node, 0, g.TerminalCount())
	for v := range g.Order() {
		numbers = append(numbers, g.Terminals(v)...)
	}
	slices.Sort(numbers)
	return func(yield func(topology.Node, int) bool) {
		from := 0
		for i, number := range numbers {
			if i+1 == len(numbers) || numbers[i+1] != number {
				if !yield(number, i+1-from) {
					return
				}
				from = i + 1
			}
		}
	}
}

func (s Spec) countParts(g *topology.Graph, sizes iter.Seq2[topology.Node, int]) partCounts {
	c := partCounts{switches: g.Order(), links: g.Channels()}
	for number, k := range sizes {
		c.add(s.shapeOf(number, k), k, 1)
	}
	return c
}

// add counts so many nodes of k switches.
func (c *partCounts) add(s shape, k, nodes int) {
	c.nodes += nodes
	c.terminals += nodes * k
	c.spares += nodes * s.spares
	c.vns += nodes * s.vns
	c.innerNetworks += nodes * s.innerNetworks
	c.links += nodes * s.links(k)
	c.passages += nodes * (k + s.spares) * s.vns * k
}

// Extent is the size of a machine. Devices and Links count all kinds, and a wide link counts for its width.
type Extent struct {
	Nodes, Switches, Processors, Devices, Links int
	// Passages counts the ways from a node's own processors through a VNS to its own switches. They grow with the square of its size.
	Passages int
}

// Extent returns the machine's size.
func (m *Machine) Extent() Extent {
	h, passages := m.Hardware(), 0
	for _, n := range m.nodes {
		passages += len(n.Processors) * len(n.VNS) * len(n.Switches)
	}
	return Extent{len(m.nodes), h.Switches, m.Count(ProcessorClass), len(h.Devices), h.Channels() / 2, passages}
}

// Extent estimates the size of a machine without its graph, leaving out overrides, pools, tunnels and backups.
// It returns a *setting.Error if that shows the machine to be past a limit.
func (s Spec) Extent(o topology.Outline) (x Extent, err error) {
	exact := len(s.Overrides) == 0 && s.Pool == 0
	s.Overrides = nil
	c := partCounts{switches: o.Switches, links: o.Links}
	for k, nodes := range o.Nodes {
		c.add(s.shapeOf(0, k), k, nodes)
	}
	if exact {
		err = s.checkLimits(c)
	}
	return Extent{c.nodes, c.switches, min(c.terminals+c.spares, MaxDevices), min(c.devices(), MaxDevices), min(c.links, MaxLinks), c.passages}, err
}

// links counts the links within a node of k switches.
func (s shape) links(k int) int {
	n := k + s.spares
	links := s.vns*(n+k) + s.innerNetworks*n
	switch s.layout {
	case Direct, Hybrid:
		links += n
	case Simple:
		links += n * k
	}
	if s.innerLinks {
		links += n * (n - 1) / 2
	}
	return links
}

func (s Spec) checkLimits(c partCounts) error {
	key := "nodes.spares"
	if c.vns > c.spares {
		key = "nodes.vns"
	}
	switch {
	case c.devices() > MaxDevices:
		return topology.Refuse(key, "the machine would have %d devices, past the limit of %d; use fewer spares or VNS units, or a smaller topology",
			c.devices(), MaxDevices)
	case c.links > MaxLinks:
		return s.tooManyLinks()
	}
	return nil
}

// tooManyLinks blames the setting that most likely made the links too many.
func (s Spec) tooManyLinks() error {
	key := "nodes.layout"
	switch {
	case s.InnerLinks:
		key = "nodes.inner_links"
	case s.VNS != nil && s.Layout.DefaultVNS() > 0:
		key = "nodes.vns"
	case s.Spares > 0:
		key = "nodes.spares"
	}
	return topology.Refuse(key, "the machine would have more than %d links, which is the limit; use a smaller topology, "+
		"fewer spares or VNS units, or avoid simple nodes and inner links, whose links grow with the square of a node's size", MaxLinks)
}

package virtualnode

import (
	"iter"
	"slices"

	"github.com/tritnet/tritnet/topology"
)

// census counts a machine before any of it is made, so that one past the limits costs little to refuse.
type census struct {
	nodes, switches, spares, vns int
	links                        int // but for those of tunnels and backups
}

func (c census) devices() int { return 2*c.switches + c.spares + c.vns }

// nodeSizes yields each node's number and its count of switches, in ascending order.
func nodeSizes(g *topology.Graph) iter.Seq2[topology.Node, int] {
	numbers := make([]topology.Node, g.Order())
	for v := range numbers {
		numbers[v] = g.Number(v)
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

func (s Spec) takeCensus(g *topology.Graph, sizes iter.Seq2[topology.Node, int]) census {
	c := census{switches: g.Order(), links: len(g.Links())}
	for number, k := range sizes {
		shape := s.shapeOf(number, k)
		c.nodes++
		c.spares += shape.spares
		c.vns += shape.vns
		c.links += shape.links(k)
	}
	return c
}

// links counts the links within a node of k switches.
func (s shape) links(k int) int {
	n := k + s.spares
	links := s.vns * (n + k)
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

func (s Spec) checkLimits(c census) error {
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

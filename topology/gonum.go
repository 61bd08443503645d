package topology

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
)

// To gonum, a node is a switch and its ID is the switch's index. Iteration is in ascending order.
var _ graph.Undirected = (*Graph)(nil)

// Node returns the switch with this index, or nil.
func (g *Graph) Node(id int64) graph.Node {
	if !g.has(id) {
		return nil
	}
	return simple.Node(id)
}

// Nodes iterates over the switches.
func (g *Graph) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, g.Order(), func(id int) graph.Node { return simple.Node(id) })
}

// From iterates over the neighbours of a switch.
func (g *Graph) From(id int64) graph.Nodes {
	if !g.has(id) {
		return graph.Empty
	}
	peers := g.Neighbours(int(id))
	return iterator.NewImplicitNodes(0, len(peers), func(i int) graph.Node { return simple.Node(peers[i]) })
}

// HasEdgeBetween reports whether two switches are linked.
func (g *Graph) HasEdgeBetween(xid, yid int64) bool {
	if !g.has(xid) || !g.has(yid) {
		return false
	}
	_, linked := slices.BinarySearch(g.Neighbours(int(xid)), int32(yid))
	return linked
}

// Edge returns the link between two switches, or nil.
func (g *Graph) Edge(uid, vid int64) graph.Edge {
	if !g.HasEdgeBetween(uid, vid) {
		return nil
	}
	return simple.Edge{F: simple.Node(uid), T: simple.Node(vid)}
}

// EdgeBetween is Edge, since links have no direction.
func (g *Graph) EdgeBetween(xid, yid int64) graph.Edge { return g.Edge(xid, yid) }

func (g *Graph) has(id int64) bool { return 0 <= id && id < int64(g.Order()) }

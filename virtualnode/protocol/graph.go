package protocol

import (
	"slices"

	"github.com/tritnet/tritnet/internal/unionfind"
)

// Graph is the nodes of a healthy machine and who neighbours whom. It never changes.
type Graph struct {
	Numbers    []int    // by Node, ascending: the numbers by which users know the nodes
	Neighbours [][]Node // by Node, each ascending
}

// Find returns the node with a number, if there is one.
func (g *Graph) Find(number int) (Node, bool) {
	i, ok := slices.BinarySearch(g.Numbers, number)
	return Node(i), ok
}

// Survivors is a graph without its lost nodes, bridged so that it stays connected.
type Survivors struct {
	Neighbours [][]Node // by Node, each ascending; empty for a lost node

	graph   *Graph
	served  []bool
	leader  []Node // a union-find forest over the served nodes
	visited []bool
	stack   []Node
}

// NewSurvivors returns storage for the survivors of a graph. Update fills it.
func NewSurvivors(g *Graph) *Survivors {
	n := len(g.Numbers)
	return &Survivors{Neighbours: make([][]Node, n), graph: g, leader: make([]Node, n), visited: make([]bool, n)}
}

// Update keeps the pairs of served neighbours, and adds the fewest bridges that connect all served
// nodes. A bridge joins two nodes that border the same cluster of lost ones. Pieces that were
// apart even in the healthy graph are joined to the first served node. It takes linear time.
func (s *Survivors) Update(served []bool) {
	s.served = append(s.served[:0], served...)
	for n := range s.leader {
		s.leader[n], s.visited[n], s.Neighbours[n] = Node(n), false, s.Neighbours[n][:0]
	}
	for n, neighbours := range s.graph.Neighbours {
		for _, m := range neighbours {
			if served[n] && served[m] {
				s.Neighbours[n] = append(s.Neighbours[n], m)
				s.leader[unionfind.Root(s.leader, m)] = unionfind.Root(s.leader, Node(n))
			}
		}
	}
	for n := range served {
		if !served[n] && !s.visited[n] {
			s.bridgeCluster(Node(n), served)
		}
	}
	first := Node(slices.Index(served, true))
	for n := range served {
		if served[n] {
			s.bridge(first, Node(n))
		}
	}
	for _, neighbours := range s.Neighbours {
		slices.Sort(neighbours)
	}
}

// bridgeCluster connects the served nodes that border a cluster of lost ones.
func (s *Survivors) bridgeCluster(lost Node, served []bool) {
	anchor := Node(-1)
	s.visited[lost] = true
	s.stack = append(s.stack[:0], lost)
	for len(s.stack) > 0 {
		n := s.stack[len(s.stack)-1]
		s.stack = s.stack[:len(s.stack)-1]
		for _, m := range s.graph.Neighbours[n] {
			switch {
			case served[m] && anchor < 0:
				anchor = m
			case served[m]:
				s.bridge(anchor, m)
			case !s.visited[m]:
				s.visited[m] = true
				s.stack = append(s.stack, m)
			}
		}
	}
}

// bridge makes neighbours of two nodes unless a path joins them already.
func (s *Survivors) bridge(a, b Node) {
	if la, lb := unionfind.Root(s.leader, a), unionfind.Root(s.leader, b); la != lb {
		s.leader[lb] = la
		s.Neighbours[a] = append(s.Neighbours[a], b)
		s.Neighbours[b] = append(s.Neighbours[b], a)
	}
}

// Around appends the neighbours of a served node in a shape, as of the last Update.
func (s *Survivors) Around(n Node, shape Shape, neighbours []Node) []Node {
	switch shape {
	case Ring:
		return append(neighbours, s.nextServed(n, len(s.served)-1), s.nextServed(n, 1))
	case Complete:
		for m, served := range s.served {
			if served && Node(m) != n {
				neighbours = append(neighbours, Node(m))
			}
		}
		return neighbours
	}
	return append(neighbours, s.Neighbours[n]...)
}

func (s *Survivors) nextServed(n Node, step int) Node {
	for {
		n = Node((int(n) + step) % len(s.served))
		if s.served[n] {
			return n
		}
	}
}

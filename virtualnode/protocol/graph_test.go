package protocol_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

func ExampleSurvivors() {
	path := &protocol.Graph{Numbers: []int{0, 1, 2, 3}, Neighbours: [][]protocol.Node{{1}, {0, 2}, {1, 3}, {2}}}
	s := protocol.NewSurvivors(path)
	s.Update([]bool{true, true, false, true})
	fmt.Println(s.Neighbours)
	// Output: [[1] [0 3] [] [1]]
}

// pieces counts the components that the served nodes form, and their pairs.
func pieces(neighbours [][]protocol.Node, served []bool) (components, pairs int) {
	g := simple.NewUndirectedGraph()
	for n := range served {
		if served[n] {
			g.AddNode(simple.Node(n))
		}
	}
	for n, list := range neighbours {
		for _, m := range list {
			if served[n] && served[m] {
				g.SetEdge(simple.Edge{F: simple.Node(n), T: simple.Node(m)})
			}
		}
	}
	return len(topo.ConnectedComponents(g)), g.Edges().Len()
}

func TestSurvivorsAreConnectedByTheFewestBridges(t *testing.T) {
	bridges := 0
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		size := 1 + r.IntN(12)
		g := &protocol.Graph{Numbers: make([]int, size), Neighbours: make([][]protocol.Node, size)}
		for n := range protocol.Node(size) {
			for m := range n {
				if r.IntN(4) == 0 {
					g.Neighbours[n], g.Neighbours[m] = append(g.Neighbours[n], m), append(g.Neighbours[m], n)
				}
			}
		}
		s, served := protocol.NewSurvivors(g), make([]bool, size)
		for range 3 {
			for n := range served {
				served[n] = r.IntN(3) > 0
			}
			s.Update(served)
			apart, kept := pieces(g.Neighbours, served)
			components, pairs := pieces(s.Neighbours, served)
			if components != min(apart, 1) || pairs != kept+apart-components {
				t.Fatalf("seed %d: %v of %v gives %v", seed, served, g.Neighbours, s.Neighbours)
			}
			bridges += pairs - kept
			for n, list := range s.Neighbours {
				oneWay := func(m protocol.Node) bool { return !served[m] || !slices.Contains(s.Neighbours[m], protocol.Node(n)) }
				dropped := func(m protocol.Node) bool { return served[n] && served[m] && !slices.Contains(list, m) }
				if !slices.IsSorted(list) || slices.ContainsFunc(list, oneWay) || slices.ContainsFunc(g.Neighbours[n], dropped) {
					t.Fatalf("seed %d: node %d has %v", seed, n, list)
				}
			}
		}
	}
	if bridges == 0 {
		t.Error("no graph needed a bridge")
	}
}

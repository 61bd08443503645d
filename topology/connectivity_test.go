package topology_test

import (
	"errors"
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/topology"
)

// crossing counts the links with one end in a set of switches.
func crossing(g *topology.Graph, set uint) int {
	count := 0
	for _, l := range g.Links() {
		count += int(set>>l.A&1 ^ set>>l.B&1)
	}
	return count
}

// connectivityByBruteForce takes every set of switches for one side of a cut.
func connectivityByBruteForce(g *topology.Graph) topology.Connectivity {
	c := topology.Connectivity{Vertex: g.Order() - 1, Edge: g.Order() - 1}
	all := uint(1)<<g.Order() - 1
	for set := uint(1); set < all; set++ {
		c.Edge = min(c.Edge, crossing(g, set))
		var border uint
		for _, l := range g.Links() {
			border |= set>>l.A&1<<l.B | set>>l.B&1<<l.A
		}
		if set|border != all {
			c.Vertex = min(c.Vertex, bits.OnesCount(border&^set))
		}
	}
	return c
}

func TestConnectivityMatchesBruteForce(t *testing.T) {
	var belowDegree, belowEdge int
	for seed := range uint64(1500) {
		g := clustered(t, seed, 12)
		got, want := must(g.Connectivity()), connectivityByBruteForce(g)
		if got != want {
			t.Fatalf("%v: got %+v, want %+v", g.Links(), got, want)
		}
		if 0 < want.Edge && want.Edge < g.Degrees()[0].Degree {
			belowDegree++
		}
		if want.Vertex < want.Edge {
			belowEdge++
		}
	}
	if belowDegree < 10 || belowEdge < 10 {
		t.Errorf("too few hard graphs: %d and %d", belowDegree, belowEdge)
	}
}

// Esfahanian and Hakimi.
func TestDeBruijnConnectivityIsTwiceTheRadixLessTwo(t *testing.T) {
	for _, size := range [][2]int{{2, 9}, {3, 2}, {3, 8}, {5, 3}} {
		k := 2*size[0] - 2
		if got := must(deBruijn(t, size[0], size[1]).Connectivity()); got != (topology.Connectivity{Vertex: k, Edge: k}) {
			t.Errorf("%v: got %+v", size, got)
		}
	}
}

func TestConnectivityFindsABottleneckFarFromItsStart(t *testing.T) {
	torus := build(t, topology.Spec{Kind: topology.Torus, Size: []int{20, 20}}).Links()
	links := append(slices.Clone(torus), topology.Link{A: 7, B: 400}, topology.Link{A: 7, B: 610}, topology.Link{A: 215, B: 555})
	for _, l := range torus {
		links = append(links, topology.Link{A: l.A + 400, B: l.B + 400})
	}
	if got := must(numbered(t, 800, links).Connectivity()); got != (topology.Connectivity{Vertex: 2, Edge: 3}) {
		t.Errorf("got %+v", got)
	}
}

func TestMetricsRefuseTooMuchWork(t *testing.T) {
	g := excess(t, 12)
	if _, err := g.Connectivity(); !errors.Is(err, topology.ErrConnectivityTooLarge) {
		t.Errorf("got %v", err)
	}
	if _, err := g.Bisection(); !errors.Is(err, topology.ErrBisectionTooLarge) {
		t.Errorf("got %v", err)
	}
	if long {
		if _, err := deBruijn(t, 100, 2).Connectivity(); !errors.Is(err, topology.ErrConnectivityTooLarge) {
			t.Errorf("got %v", err)
		}
	}
}

func TestDegreesAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := clustered(t, rapid.Uint64().Draw(t, "seed"), 30)
		switches, ends := 0, 0
		for _, d := range g.Degrees() {
			switches, ends = switches+d.Switches, ends+d.Degree*d.Switches
		}
		if switches != g.Order() || ends != 2*len(g.Links()) {
			t.Errorf("got %v", g.Degrees())
		}
	})
}

func BenchmarkMetricsRank8(b *testing.B) {
	g := excess(b, 8)
	b.Run("connectivity", func(b *testing.B) {
		for b.Loop() {
			must(g.Connectivity())
		}
	})
	b.Run("bisection", func(b *testing.B) {
		for b.Loop() {
			must(g.Bisection())
		}
	})
}

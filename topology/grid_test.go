package topology_test

import (
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/topology"
)

func drawGrid(t *rapid.T) topology.Spec {
	kind := rapid.SampledFrom([]topology.Kind{topology.Mesh, topology.Torus}).Draw(t, "kind")
	return topology.Spec{Kind: kind, Size: rapid.SliceOfN(rapid.IntRange(1, 5), 1, 3).Draw(t, "size")}
}

// steps counts the moves between two switches of a grid from their coordinates.
func steps(s topology.Spec, v, w int) int {
	total := 0
	for _, k := range s.Size {
		apart := max(v%k-w%k, w%k-v%k)
		if s.Kind != topology.Mesh {
			apart = min(apart, k-apart)
		}
		total, v, w = total+apart, v/k, w/k
	}
	return total
}

func linksWhere(order int, linked func(v, w int) bool) []topology.Link {
	var links []topology.Link
	for v := range order {
		for w := v + 1; w < order; w++ {
			if linked(v, w) {
				links = append(links, topology.Link{A: int32(v), B: int32(w)})
			}
		}
	}
	return links
}

func TestGridsLinkNeighbouringCoordinates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawGrid(t)
		g := build(t, s)
		if want := linksWhere(g.Order(), func(v, w int) bool { return steps(s, v, w) == 1 }); !slices.Equal(g.Links(), want) {
			t.Fatalf("got %v, want %v", g.Links(), want)
		}
	})
	cube := build(t, topology.Spec{Kind: topology.Hypercube, Rank: 6})
	if !slices.Equal(cube.Links(), linksWhere(64, func(v, w int) bool { return bits.OnesCount(uint(v^w)) == 1 })) {
		t.Errorf("the hypercube has links %v", cube.Links())
	}
	for size, want := range map[int]int{1: 0, 2: 1, 3: 3, 9: 9} {
		if g := build(t, topology.Spec{Kind: topology.Ring, Size: []int{size}}); g.Order() != size || len(g.Links()) != want {
			t.Errorf("a ring of %d has %d switches and %d links", size, g.Order(), len(g.Links()))
		}
	}
}

func TestClosedFormsMatchSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := build(t, drawGrid(t))
		searched := numbered(t, g.Order(), g.Links())
		if got, want := must(g.Distances()), must(searched.Distances()); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
		if got, want := must(g.Connectivity()), must(searched.Connectivity()); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestDistancesOfTheLongestGrid(t *testing.T) {
	const n = topology.MaxSwitches
	d := must(build(t, topology.Spec{Kind: topology.Mesh, Size: []int{n}}).Distances())
	if d.Diameter != n-1 || d.Sum != (n*n*n-n)/3 {
		t.Errorf("got %+v", d)
	}
}

func TestGraphKeepsItsOwnSpec(t *testing.T) {
	s := topology.Spec{Kind: topology.Torus, Rank: 2, Size: []int{3, 4}}
	g := build(t, s)
	s.Size[0] = 9
	if size, wraps := g.Spec().Grid(); g.Spec().Kind != topology.Torus || !slices.Equal(size, []int{3, 4}) || !wraps {
		t.Errorf("got %+v", g.Spec())
	}
}

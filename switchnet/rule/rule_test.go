package rule_test

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
)

// without is a machine in which one switch has failed, or none if it is negative.
type without int

func (w without) Works(from, to int) bool { return from != int(w) && to != int(w) }
func (w without) AllWork() bool           { return w < 0 }

type hop struct {
	rule.Packet
	to int
}

func setUp(t *testing.T, s topology.Spec, maker rule.Maker) (*topology.Graph, rule.Rule) {
	t.Helper()
	g, err := s.Build()
	if err != nil {
		t.Fatal(err)
	}
	r, err := maker(g)
	if err != nil {
		t.Fatal(err)
	}
	return g, r
}

// eachRoute walks between all pairs. A route that the rule hands back ends with that answer.
func eachRoute(t *testing.T, g *topology.Graph, r rule.Rule, links without, visit func(from, to int, route []hop)) {
	t.Helper()
	for pair := range g.Order() * g.Order() {
		from, to := pair/g.Order(), pair%g.Order()
		var route []hop
		for p := (rule.Packet{At: from, Start: from, Goal: to, Salt: uint32(pair)}); p.At != to && p.At >= 0; {
			p.Class = 0
			next := r.Next(&p, links)
			if route = append(route, hop{p, next}); next != rule.Shortest && !slices.Contains(g.Neighbours(p.At), int32(next)) || len(route) > g.Order() {
				t.Fatalf("from %d to %d: %v", from, to, route)
			}
			p.At = next
		}
		visit(from, to, route)
	}
}

func TestShiftNeedsNoMoreHopsThanDigitsDiffer(t *testing.T) {
	g, r := setUp(t, topology.Spec{Kind: topology.Excess, Rank: 4}, rule.Shift)
	eachRoute(t, g, r, -1, func(from, to int, route []hop) {
		a, b, shifts := g.Name(from), g.Name(to), 0
		for !strings.HasPrefix(b, a[shifts:]) && !strings.HasPrefix(a, b[shifts:]) {
			shifts++
		}
		if len(route) > shifts || r.Hops(from, to) != shifts {
			t.Errorf("%s to %s takes %d hops, estimated %d, for %d shifts", a, b, len(route), r.Hops(from, to), shifts)
		}
	})
}

func TestTreeTakesTheShortestOfTheThreeTrees(t *testing.T) {
	g, r := setUp(t, topology.Spec{Kind: topology.Excess, Rank: 3}, rule.Tree)
	var trees []path.AllShortest
	for _, digit := range []string{"T", "0", "1"} {
		tree := simple.NewUndirectedGraph()
		for v := range g.Order() {
			if parent, _ := g.Find(g.Name(v)[1:] + digit); parent != v {
				tree.SetEdge(simple.Edge{F: simple.Node(v), T: simple.Node(parent)})
			}
		}
		trees = append(trees, path.DijkstraAllPaths(tree))
	}
	for failed := without(-1); int(failed) < g.Order(); failed++ {
		eachRoute(t, g, r, failed, func(from, to int, route []hop) {
			want := -1
			for _, tree := range trees {
				way, hops, _ := tree.Between(int64(from), int64(to))
				works := true
				for _, n := range way {
					works = works && (from == to || n.ID() != int64(failed))
				}
				if works && (want < 0 || int(hops) < want) {
					want = int(hops)
				}
			}
			switched := slices.ContainsFunc(route, func(h hop) bool { return h.Memo != route[0].Memo || h.to == int(failed) })
			if want < 0 && route[0].to != rule.Shortest || want >= 0 && (len(route) != want || switched) {
				t.Fatalf("without %d, from %d to %d: %v, want %d hops", failed, from, to, route, want)
			}
		})
	}
}

func TestDimensionOrderIsShortestAndItsClassesBreakEveryCycle(t *testing.T) {
	for _, s := range []topology.Spec{
		{Kind: topology.Mesh, Size: []int{4, 3}}, {Kind: topology.Torus, Size: []int{6, 5}}, {Kind: topology.Torus, Size: []int{2, 4, 1, 3}},
		{Kind: topology.Ring, Size: []int{8}}, {Kind: topology.Hypercube, Rank: 4},
	} {
		g, r := setUp(t, s, rule.DimensionOrder)
		shortest := path.DijkstraAllPaths(g)
		for _, classes := range []int{r.Classes(), 1} {
			waits := simple.NewDirectedGraph()
			vc := func(h hop) simple.Node { return simple.Node((h.At*g.Order()+h.to)*classes + h.Class%classes) }
			eachRoute(t, g, r, -1, func(from, to int, route []hop) {
				if want := int(shortest.Weight(int64(from), int64(to))); len(route) != want || r.Hops(from, to) != want {
					t.Errorf("%v: from %d to %d: %v", s, from, to, route)
				}
				for i := 1; i < len(route); i++ {
					waits.SetEdge(simple.Edge{F: vc(route[i-1]), T: vc(route[i])})
				}
			})
			// A ring of four closes only if the ties all fall one way.
			if _, err := topo.Sort(waits); (err == nil) != (classes == r.Classes()) && (err != nil || s.Size[0] > 4) {
				t.Errorf("%v with %d classes: %v", s, classes, err)
			}
		}
	}
}

func TestGeodesicsAreShortestPaths(t *testing.T) {
	for _, s := range []topology.Spec{
		{Kind: topology.Excess, Rank: 1}, {Kind: topology.Excess, Rank: 5},
		{Kind: topology.DeBruijn, Radix: 2, Rank: 7}, {Kind: topology.DeBruijn, Radix: 5, Rank: 3},
	} {
		g, _ := setUp(t, s, rule.Shift)
		geodesics, shortest := rule.NewGeodesics(g), path.DijkstraAllPaths(g)
		for pair := range g.Order() * g.Order() {
			from, to := pair/g.Order(), pair%g.Order()
			other := pair * 7 % g.Order()
			distances := [...]int{int(shortest.Weight(int64(from), int64(to))), int(shortest.Weight(int64(other), int64(to)))}
			nearest, hops := geodesics.Nearest(geodesics.NewGroup([]int{to, from, other}), 0b110, to)
			if hops != slices.Min(distances[:]) || nearest&1 != 0 || nearest&2 != 0 != (distances[0] == hops) || nearest&4 != 0 != (distances[1] == hops) {
				t.Fatalf("%v: from %d and %d to %d is %v, but %b are nearest, with %d", s, from, other, to, distances, nearest, hops)
			}
			want, limit := int(shortest.Weight(int64(from), int64(to))), pair%(s.Rank+2)
			route := geodesics.Path([]int{from}, from, to, want, uint32(pair))
			if got := geodesics.Within(from, to, limit); got != min(want, limit+1) || len(route) != want+1 || route[want] != to {
				t.Fatalf("%v: from %d to %d is %d, but within %d gives %d, and the path is %v", s, from, to, want, limit, got, route)
			}
			for i, v := range route[1:] {
				if !g.HasEdgeBetween(int64(route[i]), int64(v)) {
					t.Fatalf("%v: %v is no path", s, route)
				}
			}
		}
	}
}

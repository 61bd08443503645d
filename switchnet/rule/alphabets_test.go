package rule_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/internal/proptest"
	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
)

// hopsFrom is a breadth-first search.
func hopsFrom(g *topology.Graph, from int) []int {
	hops := slices.Repeat([]int{-1}, g.Order())
	hops[from] = 0
	for queue := []int32{int32(from)}; len(queue) > 0; queue = queue[1:] {
		for _, w := range g.Neighbours(int(queue[0])) {
			if hops[w] < 0 {
				hops[w], queue = hops[queue[0]]+1, append(queue, w)
			}
		}
	}
	return hops
}

func TestRoutesFromCodesInLargeGraphsOfAnyAlphabet(t *testing.T) {
	for seed := range uint64(20) {
		r, s := rand.New(rand.NewPCG(seed, 5)), topology.Spec{Kind: topology.Excess}
		s.Digits, s.Base, s.Rank = proptest.Alphabet(r, 32_000)
		g, shift := setUp(t, s, rule.Shift)
		tree, _ := rule.Tree(g)
		geodesics, from := rule.NewGeodesics(g), r.IntN(g.Order())
		hops := hopsFrom(g, from)
		for range 200 {
			to := r.IntN(g.Order())
			path := geodesics.Path([]int{from}, from, to, hops[to], r.Uint32())
			if geodesics.Within(from, to, s.Rank) != hops[to] || len(path) != hops[to]+1 {
				t.Fatalf("%s: %v, want %d hops", s.Title(), path, hops[to])
			}
			paths := [][]int{path}
			for _, way := range []rule.Rule{shift, tree} {
				path := []int{from}
				for p := (rule.Packet{At: from, Start: from, Goal: to, Salt: r.Uint32()}); p.At != to && len(path) <= way.Hops(from, to); {
					p.At = way.Next(&p, without(-1))
					path = append(path, p.At)
				}
				paths = append(paths, path)
			}
			for _, path := range paths {
				for i, v := range path[1:] {
					if !slices.Contains(g.Neighbours(path[i]), int32(v)) || path[len(path)-1] != to {
						t.Fatalf("%s: %v is no path to %d", s.Title(), path, to)
					}
				}
			}
		}
	}
}

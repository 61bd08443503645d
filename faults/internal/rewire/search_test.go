package rewire

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/tritnet/tritnet/topology"
)

func regular(n, degree int) []int { return slices.Repeat([]int{degree}, n) }

// unequal gives a quarter of the switches 4 or 5 links, and the others 6 to 8.
func unequal(n int) []int {
	degrees := make([]int, n)
	for v := range degrees {
		degrees[v] = 6 + v%3
		if v < n/4 {
			degrees[v] = 4 + v%2
		}
	}
	return degrees
}

func excess(t testing.TB, rank int) (links [][2]int) {
	g, err := topology.Spec{Kind: topology.Excess, Rank: rank}.Build()
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range g.Links() {
		links = append(links, [2]int{int(l.A), int(l.B)})
	}
	return links
}

func boundOf(degrees []int) float64 {
	bound, err := Bound(degrees)
	if err != nil {
		panic(err)
	}
	return bound
}

// flaw checks a result's links, and its distances against gonum's.
func flaw(degrees []int, r Result) error {
	n := len(degrees)
	g := simple.NewUndirectedGraph()
	for v := range n {
		g.AddNode(simple.Node(v))
	}
	for i, l := range r.Links {
		if l[0] >= l[1] || i > 0 && slices.Compare(r.Links[i-1][:], l[:]) >= 0 {
			return fmt.Errorf("link %v is out of order", l)
		}
		g.SetEdge(g.NewEdge(simple.Node(l[0]), simple.Node(l[1])))
	}
	total := 0.0
	for v := range n {
		if links := g.From(int64(v)).Len(); links > degrees[v] {
			return fmt.Errorf("switch %d has %d links", v, links)
		}
		paths := path.DijkstraFrom(simple.Node(v), g)
		for w := range int64(n) {
			total += paths.WeightTo(w)
		}
	}
	if mean := total / float64(max(1, n*(n-1))); mean != r.Mean || n > 1 && mean < boundOf(degrees) || r.Sampled {
		return fmt.Errorf("gonum finds mean %v for %+v", mean, r)
	}
	return nil
}

func solve(t *testing.T, p Problem) Result {
	t.Helper()
	r, err := Search(t.Context(), p)
	if err == nil && len(p.Degrees) < 200 {
		err = flaw(p.Degrees, r)
	}
	if err != nil {
		t.Fatalf("%+v: %v", p, err)
	}
	return r
}

func vertexConnectivity(t *testing.T, degrees []int, links [][2]int) int {
	c, err := newGraph(degrees, links).topology().Connectivity()
	if err != nil {
		t.Fatal(err)
	}
	return c.Vertex
}

func TestFlawFindsEachFlaw(t *testing.T) {
	for _, r := range []Result{
		{Links: [][2]int{{1, 2}, {0, 1}}, Mean: 8. / 6},
		{Links: [][2]int{{0, 1}, {0, 2}}, Mean: 8. / 6},
		{Links: [][2]int{{0, 1}, {1, 2}}, Mean: 1.3},
		{Links: [][2]int{{0, 1}}, Mean: 1},
	} {
		if flaw([]int{1, 2, 1}, r) == nil {
			t.Errorf("%+v passed", r)
		}
	}
}

func TestKnownOptima(t *testing.T) {
	for _, c := range []struct {
		name    string
		degrees []int
		mean    float64
	}{
		{"one switch", []int{0}, 0},
		{"one link", regular(2, 6), 1},
		{"triangle", regular(3, 2), 1},
		{"path", []int{1, 2, 1}, 8. / 6},
		{"star", []int{1, 1, 9, 1, 1}, 32. / 20},
		{"complete", regular(9, math.MaxInt), 1},
		{"ring", regular(9, 2), 2.5},
		{"dense", regular(9, 6), 10. / 8},
		{"Petersen", regular(10, 3), 15. / 9},
		{"Heawood", regular(14, 3), 27. / 13},
		{"Robertson", regular(19, 4), 34. / 18},
		{"Tutte-Coxeter", regular(30, 3), 83. / 29},
	} {
		if r := solve(t, Problem{Degrees: c.degrees, Work: 0.1}); r.Mean != c.mean || boundOf(c.degrees) != c.mean {
			t.Errorf("%s: mean %v and bound %v, want %v", c.name, r.Mean, boundOf(c.degrees), c.mean)
		}
	}
}

func TestShortPathsAndFullConnectivity(t *testing.T) {
	work, seeds := 0.02, uint64(1)
	if os.Getenv("TRITNET_LONG") == "1" {
		work, seeds = 1, 3
	}
	for _, c := range []struct {
		degrees []int
		most    float64
	}{
		{regular(81, 6), 2.53},
		{regular(729, 6), 3.95},
		{regular(83, 6), 2.55}, // a prime count
		{regular(81, 5), 2.80}, // an odd number of ports
		{unequal(81), 2.44},
		{unequal(243), 3.10},
	} {
		for seed := range seeds {
			r := solve(t, Problem{Degrees: c.degrees, Seed: seed, Work: work})
			least := slices.Min(c.degrees)
			if least == slices.Max(c.degrees) {
				least -= sum(c.degrees) % 2
			}
			if k := vertexConnectivity(t, c.degrees, r.Links); r.Mean > c.most || k != least || len(r.Links) != sum(c.degrees)/2 {
				t.Errorf("%v: mean %v, connectivity %d, %d links", c.degrees, r.Mean, k, len(r.Links))
			}
		}
	}
}

func TestAnyDegrees(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(400) {
		p := Problem{Degrees: make([]int, 3+r.IntN(25)), Seed: seed, Work: 1e-4 * float64(seed%4)}
		least, spread := 1+r.IntN(3), 2+r.IntN(12)
		for v := range p.Degrees {
			p.Degrees[v] = least + r.IntN(spread)*r.IntN(2)
		}
		if _, err := p.usableDegrees(); err != nil {
			continue
		}
		result := solve(t, p)
		if least > 1 && vertexConnectivity(t, p.Degrees, result.Links) < 2 {
			t.Errorf("%+v: a cut vertex in %v", p, result.Links)
		}
		if again := solve(t, p); !reflect.DeepEqual(result, again) {
			t.Errorf("%+v: two results", p)
		}
	}
}

func TestStart(t *testing.T) {
	for rank, want := range map[int]float64{4: 2.83, 6: 4.57} {
		degrees, start := regular(int(math.Pow(3, float64(rank))), 6), excess(t, rank)
		if mean := newGraph(degrees, start).measure(false).Mean; math.Abs(mean-want) > 0.005 {
			t.Errorf("the excess graph of rank %d has mean %v", rank, mean)
		}
	}
	good := solve(t, Problem{Degrees: regular(81, 6), Start: excess(t, 4), Work: 0.01})
	if r := solve(t, Problem{Degrees: regular(81, 6), Start: good.Links, Seed: 1, Work: 1e-4}); r.Mean > good.Mean {
		t.Errorf("mean %v from a start of %v", r.Mean, good.Mean)
	}
	solve(t, Problem{Degrees: regular(81, 3), Start: append(good.Links, [2]int{4, 4}, good.Links[0]), Work: 1e-3})
}

func TestInterruptedSearchKeepsAGraph(t *testing.T) {
	for _, wait := range []time.Duration{0, 50 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		r, err := Search(ctx, Problem{Degrees: unequal(81), Work: 1e6})
		cancel()
		if bad := flaw(unequal(81), r); bad != nil || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("after %v: %v, %v", wait, err, bad)
		}
	}
}

func TestBadProblems(t *testing.T) {
	for want, p := range map[string]Problem{
		"no switches":       {},
		"may have 0 links":  {Degrees: []int{2, 0, 2}},
		"allow only 2":      {Degrees: regular(4, 1)},
		"links, more than":  {Degrees: regular(5000, 5000)},
		"switches are more": {Degrees: regular(topology.MaxSwitches+1, 3)},
		"not NaN":           {Degrees: regular(4, 2), Work: math.NaN()},
		"link 0-4":          {Degrees: regular(4, 2), Start: [][2]int{{0, 4}}},
	} {
		if _, err := Search(t.Context(), p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, degrees := range [][]int{regular(81, 6), unequal(81), regular(729, 6), regular(59049, 6)} {
		b.Run(fmt.Sprintf("switches=%d/ports=%d", len(degrees), sum(degrees)), func(b *testing.B) {
			for b.Loop() {
				r, err := Search(b.Context(), Problem{Degrees: degrees, Work: 1})
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(r.Mean, "hops")
				b.ReportMetric(boundOf(degrees), "bound")
			}
		})
	}
}

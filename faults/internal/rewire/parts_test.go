package rewire

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestHopsOfAVoltageGraphAreThoseOfItsLift(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	connected := 0
	for range 200 {
		m, size := 2+r.IntN(8), []int{1, 2, 7, 16, 32, 45}[r.IntN(6)]
		degrees := regular(m*size, 3+r.IntN(3))
		orbits, _ := orbitsOf([][]int{r.Perm(m * size)}, degrees, size)
		v := randomVoltages(orbits, degrees, r)
		for range 20 {
			v.move(r)
		}
		hops := v.hops(&budget{ctx: t.Context(), allowed: math.Inf(1)})
		if d, err := v.lift(degrees).topology().Distances(); err == nil {
			connected++
			if int64(hops*size) != d.Sum {
				t.Errorf("%d orbits of %d: %d hops, want %d", m, size, hops*size, d.Sum)
			}
		}
	}
	if connected < 100 {
		t.Errorf("only %d graphs were connected", connected)
	}
}

func TestBiconnectivityAgreesWithFlows(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	var seen [3]int
	for range 500 {
		n := 3 + r.IntN(7)
		g := newGraph(regular(n, n), nil)
		for range r.IntN(4 * n) {
			g.link(r.IntN(n), r.IntN(n))
		}
		want := min(2, vertexConnectivity(t, g.degrees, g.links()))
		seen[want]++
		if got := g.biconnectivity(); got != want {
			t.Errorf("%v: got %d, want %d", g.links(), got, want)
		}
	}
	if min(seen[0], seen[1], seen[2]) < 50 {
		t.Errorf("too few cases of a kind: %v", seen)
	}
}

func TestSampleIsNearTheMean(t *testing.T) {
	g := newGraph(regular(6561, 6), excess(t, 8))
	exact, sample := g.measure(false), g.measure(true)
	if exact.Sampled || !sample.Sampled || math.Abs(sample.Mean/exact.Mean-1) > 0.005 ||
		math.Abs(sample.Mean-exact.Mean) > sample.Margin || sample.Margin > 0.01*exact.Mean {
		t.Errorf("sampled %v within %v, exactly %v", sample.Mean, sample.Margin, exact.Mean)
	}
}

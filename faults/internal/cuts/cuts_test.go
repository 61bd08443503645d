package cuts_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/internal/topologytest"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

const plenty = cuts.Effort(1e9)

func build(tb testing.TB, graph topology.Spec, spec virtualnode.Spec) *virtualnode.Machine {
	tb.Helper()
	g, err := graph.Build()
	if err != nil {
		tb.Fatal(err)
	}
	m, err := virtualnode.Build(g, spec)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func guarded(tb testing.TB, rank int, l virtualnode.Layout, tunnels virtualnode.TunnelKind, spares int, chance float64) cuts.System {
	tb.Helper()
	spec := virtualnode.DefaultSpec()
	spec.Layout, spec.ArtificialTunnels, spec.Backups.Auto, spec.Spares = l, tunnels, true, spares
	m := build(tb, topology.Spec{Kind: topology.Excess, Rank: rank}, spec)
	return cuts.System{Machine: m, Tunnels: true, Chances: slices.Repeat([]float64{chance}, m.Hardware().Parts())}
}

// randomSystem has few enough causes to try every set of them.
func randomSystem(t *testing.T, r *rand.Rand, causes int) (cuts.System, []cuts.Cause) {
	t.Helper()
	return randomSystemUnder(t, r, causes, virtualnode.GiveAway)
}

func randomSystemUnder(t *testing.T, r *rand.Rand, causes int, policy virtualnode.Replacement) (cuts.System, []cuts.Cause) {
	t.Helper()
	spec := virtualnode.DefaultSpec()
	spec.Replacement = policy
	spec.Layout, spec.Spares, spec.InnerLinks = virtualnode.Layouts()[r.IntN(5)], r.IntN(3)/2, r.IntN(4) == 0
	spec.InnerNetwork = spec.InnerLinks
	spec.ArtificialTunnels = []virtualnode.TunnelKind{virtualnode.NoTunnels, virtualnode.NodeTunnels, virtualnode.SwitchTunnels}[r.IntN(3)]
	spec.Backups.Auto = r.IntN(4) > 0
	m := build(t, []topology.Spec{
		{Kind: topology.Excess, Rank: 1}, {Kind: topology.Excess, Rank: 2}, {Kind: topology.Ring, Size: []int{4}}, {Kind: topology.Mesh, Size: []int{3, 2}},
	}[r.IntN(4)], spec)
	if r.IntN(3) == 0 {
		m = build(t, topology.Given("varied", topologytest.Vary(r, m.Graph())), spec)
	}
	parts := m.Hardware().Parts()
	part := func() switchnet.Part { return switchnet.Part(r.IntN(parts)) }
	s := cuts.System{Machine: m, Tunnels: r.IntN(3) > 0, Groups: [][]switchnet.Part{{part(), part()}, {part(), part(), part()}}, Chances: make([]float64, parts+2)}
	for range r.IntN(3) {
		s.Failed = append(s.Failed, part())
	}
	var live []cuts.Cause
	for _, c := range slices.Concat([]int{parts, parts + 1}, r.Perm(parts))[:min(causes, parts)] {
		s.Chances[c], live = math.Pow(10, -0.7-3*r.Float64()), append(live, cuts.Cause(c))
	}
	slices.Sort(live)
	return s, live
}

func fatal(s cuts.System, set []cuts.Cause) bool {
	failed := s.Machine.Hardware().NewPartSet(s.Failed...)
	for _, c := range set {
		for _, p := range s.Parts(c) {
			failed.Put(p, true)
		}
	}
	return !s.Machine.Serve(failed, s.Tunnels).Survives
}

func subsets(of []cuts.Cause, size int, visit func([]cuts.Cause)) {
	for g := combin.NewCombinationGenerator(len(of), size); g.Next(); {
		set := make([]cuts.Cause, size)
		for i, at := range g.Combination(nil) {
			set[i] = of[at]
		}
		visit(set)
	}
}

func TestSmallestAgreesWithTryingEverySet(t *testing.T) {
	t.Parallel()
	sizes := map[int]int{}
	for seed := range uint64(400) {
		s, live := randomSystem(t, rand.New(rand.NewPCG(seed, 1)), 8+int(seed%24))
		want := cuts.Fatal{Complete: true}
		for ; fatal(s, live) && want.Sets == nil; want.Size++ {
			subsets(live, want.Size, func(set []cuts.Cause) {
				if fatal(s, set) {
					want.Sets = append(want.Sets, set)
				}
			})
			if want.Sets != nil {
				break
			}
		}
		if got := cuts.Smallest(t.Context(), s, plenty); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
		sizes[want.Size]++
	}
	if len(sizes) < 5 {
		t.Errorf("the random systems had only these sizes: %v", sizes)
	}
}

func TestSmallestSaysWhenItGaveUp(t *testing.T) {
	if got := cuts.Smallest(t.Context(), guarded(t, 4, virtualnode.Hybrid, virtualnode.NodeTunnels, 0, 1), 500); got.Complete || got.Size > 2 {
		t.Errorf("got %+v", got)
	}
}

func exactly(s cuts.System, live []cuts.Cause) (sum float64) {
	for size := range len(live) + 1 {
		subsets(live, size, func(set []cuts.Cause) {
			if chance := 1.0; fatal(s, set) {
				for _, c := range live {
					if slices.Contains(set, c) {
						chance *= s.Chances[c]
					} else {
						chance *= 1 - s.Chances[c]
					}
				}
				sum += chance
			}
		})
	}
	return sum
}

func TestProbabilityCoversTheExactValue(t *testing.T) {
	t.Parallel()
	const systems = 300
	misses, rare := 0, 0
	for seed := range uint64(systems) {
		s, live := randomSystem(t, rand.New(rand.NewPCG(seed, 2)), 11)
		want, precision := exactly(s, live), []float64{0.3, 0.02}[seed%2]
		got := cuts.Probability(t.Context(), s, precision, seed, plenty)
		if got.Sets > 0 {
			got.Draw(func(failure []cuts.Cause) {
				if !fatal(s, failure) {
					t.Fatalf("seed %d: %v is no failure", seed, failure)
				}
			})
		}
		if got.High > got.Value*(1+precision) || got.Low < got.Value*(1-precision) || math.Abs(got.Value-want) > precision*want {
			t.Errorf("seed %d: %+v is not within %v of %v", seed, got, precision, want)
		}
		if want < got.Low*(1-1e-12) || want > got.High*(1+1e-12) {
			misses++
		}
		if want > 0 && want < 1e-3 {
			rare++
		}
	}
	if misses > systems/20 || rare < 20 {
		t.Errorf("%d of %d intervals miss; %d systems fail rarely", misses, systems, rare)
	}
}

// However early the search stops, the bound must hold what it left out.
func TestProbabilityStaysValidWithoutEnoughEffort(t *testing.T) {
	t.Parallel()
	wide := 0
	for seed := range uint64(150) {
		s, live := randomSystem(t, rand.New(rand.NewPCG(seed, 3)), 11)
		got := cuts.Probability(t.Context(), s, 0.01, seed, cuts.Effort(40<<(seed%6)))
		if want := exactly(s, live); want > got.High*1.01 || want < got.Low*0.99 {
			t.Errorf("seed %d: %+v leaves out %v", seed, got, want)
		}
		if got.High > 1.1*got.Low {
			wide++
		}
	}
	if wide < 20 {
		t.Errorf("only %d searches were cut short", wide)
	}
}

func TestCriticalHandlesMoreCausesThanLanes(t *testing.T) {
	s := guarded(t, 4, virtualnode.Hybrid, virtualnode.NodeTunnels, 0, 1)
	b, r, seen := cuts.NewTester(&s), rand.New(rand.NewPCG(1, 4)), 0
	for range 60 {
		var set, want []cuts.Cause
		for _, c := range r.Perm(len(s.Chances))[:50+r.IntN(90)] {
			set = append(set, cuts.Cause(c))
		}
		for i, c := range set {
			if fatal(s, set) && !fatal(s, slices.Delete(slices.Clone(set), i, i+1)) {
				want = append(want, c)
			}
		}
		if got, isFatal := b.Critical(nil, set); isFatal != fatal(s, set) || !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		seen += len(want)
	}
	if seen == 0 {
		t.Error("no cause was ever critical")
	}
}

func TestNodeCuts(t *testing.T) {
	// Nodes -3 to 3. Node 0 of simple has three processors but dies with its own and its switch.
	for _, c := range []struct {
		layout  virtualnode.Layout
		tunnels virtualnode.TunnelKind
		spares  int
		want    []int
	}{
		{virtualnode.Direct, virtualnode.NoTunnels, 2, []int{1, 1, 2, 1, 2, 1, 1}},
		{virtualnode.Switched, virtualnode.NodeTunnels, 1, []int{1, 1, 1, 1, 1, 1, 1}},
		{virtualnode.Hybrid, virtualnode.NodeTunnels, 0, []int{2, 2, 2, 2, 2, 2, 2}},
		{virtualnode.Simple, virtualnode.NodeTunnels, 0, []int{2, 2, 2, 2, 2, 2, 2}},
		{virtualnode.Simple, virtualnode.SwitchTunnels, 0, []int{2, 2, 2, 3, 2, 2, 2}},
		{virtualnode.Simple, virtualnode.SwitchTunnels, 2, []int{3, 2, 2, 3, 2, 2, 3}},
	} {
		s := guarded(t, 2, c.layout, c.tunnels, c.spares, 1)
		if got := cuts.NodeCuts(t.Context(), s.Machine, true, plenty); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// In a machine this well connected, the smallest fatal set is the cut of the weakest node.
func TestWeakestNodeGivesTheSmallestFatalSet(t *testing.T) {
	for _, l := range virtualnode.Layouts() {
		for _, tunnels := range []virtualnode.TunnelKind{virtualnode.NoTunnels, virtualnode.NodeTunnels, virtualnode.SwitchTunnels} {
			s := guarded(t, 3, l, tunnels, 1, 1)
			if nodes, all := cuts.NodeCuts(t.Context(), s.Machine, true, plenty), cuts.Smallest(t.Context(), s, plenty); slices.Min(nodes) != all.Size {
				t.Errorf("%s, %s: cuts %v, but the smallest fatal set has %d", l, tunnels, nodes, all.Size)
			}
		}
	}
}

func BenchmarkProbability(b *testing.B) {
	for _, c := range []struct {
		rank   int
		chance float64
	}{{4, 3.6e-6}, {4, 1e-3}, {4, 1e-2}, {6, 1e-3}, {8, 1e-5}} {
		b.Run(fmt.Sprintf("rank-%d/chance-%g", c.rank, c.chance), func(b *testing.B) {
			s := guarded(b, c.rank, virtualnode.Hybrid, virtualnode.NodeTunnels, 0, c.chance)
			var r cuts.Rare
			for b.Loop() {
				r = cuts.Probability(b.Context(), s, 0.1, 1, plenty)
			}
			b.Logf("%+v", r)
		})
	}
}

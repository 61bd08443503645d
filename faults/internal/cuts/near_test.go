package cuts_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Most nodes of these machines are far from any hub.
func TestMinimalSetsOfLongMachinesAgreeWithTryingEverySet(t *testing.T) {
	t.Parallel()
	const most = 3
	sets := 0
	for seed := range uint64(60) {
		r, spec := rand.New(rand.NewPCG(seed, 5)), virtualnode.DefaultSpec()
		spec.Layout, spec.Pool, spec.Backups.Auto = virtualnode.Layouts()[r.IntN(5)], 2+r.IntN(2), r.IntN(3) == 0
		m := build(t, []topology.Spec{{Kind: topology.Ring, Size: []int{24}}, {Kind: topology.Mesh, Size: []int{14, 2}}, {Kind: topology.Mesh, Size: []int{12, 4}}}[r.IntN(3)], spec)
		h := m.Hardware()
		s := cuts.System{Machine: m, Tunnels: r.IntN(2) == 0, Chances: make([]float64, h.Parts())}
		var live []cuts.Cause
		// A failed switch leaves an earlier need only its other entries, and a node's processors fail it alone.
		for _, d := range r.Perm(h.Switches)[:h.Switches/8] {
			if s.Failed = append(s.Failed, switchnet.Part(d)); fatal(s, nil) {
				s.Failed = s.Failed[:len(s.Failed)-1]
			}
		}
		causes := slices.Concat(r.Perm(h.Switches)[:12], r.Perm(h.Parts())[:4])
		for _, a := range r.Perm(len(m.Nodes()))[:4] {
			for _, p := range m.Nodes()[a].Processors {
				causes = append(causes, int(p))
			}
		}
		for _, c := range causes {
			s.Chances[c], live = 0.01, append(live, cuts.Cause(c))
		}
		live = slices.Compact(slices.Sorted(slices.Values(live)))
		var want [][]cuts.Cause
		for size := range most + 1 {
			subsets(live, size, func(set []cuts.Cause) {
				within := func(smaller []cuts.Cause) bool {
					return !slices.ContainsFunc(smaller, func(c cuts.Cause) bool { return !slices.Contains(set, c) })
				}
				if !slices.ContainsFunc(want, within) && fatal(s, set) {
					want = append(want, set)
				}
			})
		}
		slices.SortFunc(want, slices.Compare)
		for size, got := range cuts.Minimal(t.Context(), s, plenty) {
			if size == most {
				if fmt.Sprint(got) != fmt.Sprint(want) {
					t.Fatalf("seed %d: got %v, want %v", seed, got, want)
				}
				sets += len(got)
				break
			}
		}
	}
	if sets < 300 {
		t.Errorf("only %d fatal sets were compared", sets)
	}
}

func pooledTorus(tb testing.TB, side int) cuts.System {
	spec := virtualnode.DefaultSpec()
	spec.Layout, spec.Pool = virtualnode.Direct, 4
	m := build(tb, topology.Spec{Kind: topology.Torus, Size: []int{side, side}}, spec)
	return cuts.System{Machine: m, Tunnels: true, Chances: slices.Repeat([]float64{1e-3}, m.Hardware().Parts())}
}

// BenchmarkTenTimesTheSwitches reports the ratio of the times for the rare failures of two pooled tori.
func BenchmarkTenTimesTheSwitches(b *testing.B) {
	var seconds [2]float64
	for b.Loop() {
		for i, side := range [...]int{10, 32} {
			before := b.Elapsed()
			if r := cuts.Probability(b.Context(), pooledTorus(b, side), 0.1, 1, plenty); r.RelativeError() > 0.1 {
				b.Fatalf("side %d: %+v", side, r)
			}
			seconds[i] += (b.Elapsed() - before).Seconds()
		}
	}
	b.ReportMetric(seconds[1]/seconds[0], "ratio")
}

package faults

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// A trial recovers exactly if it keeps the level, though under fair most nodes change their servers.
func TestEmulatedTrialsRecoverUnderFairSharing(t *testing.T) {
	for _, recovery := range []switchnet.Recovery{switchnet.Instant, switchnet.Distributed} {
		e := protected(virtualnode.Hybrid)
		e.Nodes.Replacement, e.Network.Recovery = virtualnode.Fair, recovery
		e.Campaign.MinSpeed, e.Campaign.Probability = 0.6, 0.04
		p, emulator, slow, shared := planOf(t, e), new(Emulator), int64(0), int64(0)
		for trial := range repeats(40) {
			r := trialOf(t, emulator, p, trial, Record{})
			if r.Recovered() != r.Service.Survives && !r.NoQuorum || r.Violations() > 0 {
				t.Errorf("%s, trial %d: survives %v, with the shortfall %q", recovery, trial, r.Service.Survives, r.Shortfall)
			}
			slow += count(strings.Contains(r.Shortfall, "below campaign.min_speed"))
			shared += count(r.Recovered() && r.Service.Shares())
		}
		if slow == 0 || shared == 0 {
			t.Errorf("%s: %d trials were too slow, and %d recovered with shared processors", recovery, slow, shared)
		}
	}
}

// BenchmarkMinSpeed gives the speed of structural trials with a level as a share of that of bare survival under the paper's rule.
// It takes the median of short runs that alternate.
func BenchmarkMinSpeed(b *testing.B) {
	for _, graph := range []struct {
		name string
		spec topology.Spec
	}{
		{"rank-4", topology.Spec{Kind: topology.Excess, Rank: 4}}, {"rank-6", topology.Spec{Kind: topology.Excess, Rank: 6}},
		{"torus-16x16", topology.Spec{Kind: topology.Torus, Size: []int{16, 16}}},
	} {
		for _, policy := range []virtualnode.Replacement{virtualnode.Fair, virtualnode.GiveAway} {
			b.Run(graph.name+"/"+string(policy), func(b *testing.B) {
				e := protected(virtualnode.Hybrid)
				e.Topology, e.Protocols, e.Campaign.Method = graph.spec, nil, Structural
				names, evaluators := []string{"bare", "0.3", "0.5", "0.75", "1"}, []*Evaluator{evaluatorOf(b, planOf(b, e))}
				for _, level := range []float64{0.3, 0.5, 0.75, 1} {
					e.Nodes.Replacement, e.Campaign.MinSpeed = policy, level
					evaluators = append(evaluators, evaluatorOf(b, planOf(b, e)))
				}
				const blocks = 16
				seconds := make([][]float64, len(evaluators))
				for from := int64(0); b.Loop(); from += blocks {
					for i, evaluator := range evaluators {
						began := time.Now()
						evaluator.Run(b.Context(), from, (from+blocks)*sample.BlockTrials)
						seconds[i] = append(seconds[i], time.Since(began).Seconds())
					}
				}
				median := func(i int) float64 { return slices.Sorted(slices.Values(seconds[i]))[len(seconds[i])/2] }
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(blocks*sample.BlockTrials/median(0), "bare-trials/s")
				for i := 1; i < len(names); i++ {
					b.ReportMetric(median(0)/median(i), "at-"+names[i])
				}
			})
		}
	}
}

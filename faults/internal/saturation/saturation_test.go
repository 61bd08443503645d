package saturation_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/faults/internal/saturation"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

const cycles = 10_000

func setup(t *testing.T) queueing.Setup {
	t.Helper()
	g, err := topology.Spec{Kind: topology.Excess, Rank: 4}.Build()
	if err != nil {
		t.Fatal(err)
	}
	m, err := virtualnode.Build(g, virtualnode.DefaultSpec())
	if err != nil {
		t.Fatal(err)
	}
	return queueing.Setup{
		Machine: m, Network: new(switchnet.DefaultConfig()), Traffic: new(switchnet.DefaultTraffic()),
		Warmup: cycles / 10, Cycles: cycles, LongestLink: 1, LargestPacket: 5,
	}
}

// model stands in for a network whose limit is known. Near the limit, a probe is undecided.
type model struct {
	limit float64
	bound *switchnet.Bound
	slope float64 // of what it carries against the load, past the limit
	lucky bool    // the first round's probes sustain a little too much
}

func (m model) emulate(run queueing.Setup, _ switchnet.Cycle) (saturation.Outcome, error) {
	const packets = 1e6
	o := saturation.Outcome{Bound: m.bound, Cycles: run.Cycles}
	carried := min(run.Load, max(m.limit/10, m.limit+m.slope*(run.Load-m.limit)))
	o.Tally.Traffic.Generated, o.Tally.Traffic.Delivered = packets, int64(packets*carried/run.Load)
	switch excess := (run.Load/m.limit - 1) * math.Sqrt(float64(run.Cycles)); {
	case excess < -4 || m.lucky && run.Cycles == cycles && excess < 5:
		o.Queues = queueing.Verdict{Trend: queueing.Steady, Stationary: true}
	case excess > 0.5:
		o.Queues.Trend = queueing.Diverging
	}
	return o, nil
}

func TestTheSearchHoldsHoweverWrongItsEstimatesAre(t *testing.T) {
	network, r := setup(t), rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		m := model{limit: 0.95 * math.Pow(10, -2*r.Float64()), slope: []float64{-0.5, 0, 0.5, 0.95}[r.IntN(4)], lucky: r.IntN(4) == 0}
		m.bound = []*switchnet.Bound{
			nil, {Load: m.limit}, {Load: m.limit * (1 + r.Float64()/10)}, {Load: m.limit * (1 + 5*r.Float64())}, {Load: m.limit / 2, Rough: true},
		}[r.IntN(5)]
		load, probes, err := saturation.Search(network, saturation.Thorough, math.Inf(1), math.Inf(1), m.emulate)
		confirmed := slices.ContainsFunc(probes, func(p saturation.Probe) bool {
			return p.Load == load.Value && p.Verdict == saturation.Sustained && p.Cycles > cycles
		})
		if err != nil || !confirmed || !(load.Low <= m.limit && m.limit <= load.High && load.Low >= 0.96*load.High) || len(probes) > 40 {
			t.Fatalf("%+v with the bound %+v: %v and %v after %d probes", m, m.bound, load, err, len(probes))
		}
	}
}

func TestAGoodEstimateLeavesOneLongProbe(t *testing.T) {
	for name, m := range map[string]model{
		"a tight bound":      {limit: 0.3, bound: &switchnet.Bound{Load: 0.3}, slope: 0.5},
		"a level throughput": {limit: 0.8},
	} {
		_, probes, err := saturation.Search(setup(t), saturation.Thorough, math.Inf(1), math.Inf(1), m.emulate)
		if err != nil || len(probes) != 3 || probes[1].Cycles != cycles || probes[2].Cycles != 4*cycles {
			t.Errorf("%s: %v after %d probes", name, err, len(probes))
		}
	}
}

//go:build unix

package faults

import (
	"fmt"
	"testing"

	"github.com/tritnet/tritnet/internal/cputime"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// effort is what some trials took, set-up included.
type effort struct{ nanos, flitHops, cycles float64 }

func (e effort) perFlitHop() float64 { return e.nanos / e.flitHops }

// timeCampaign runs so many trials as one worker of a campaign does.
func timeCampaign(b *testing.B, e Experiment, trials int64) (total effort) {
	b.Helper()
	began := cputime.Nanos()
	p, emulator := planOf(b, e), new(Emulator)
	for i := range trials {
		r := trialOf(b, emulator, p, i, Record{})
		total.flitHops += float64(r.Total.FlitHops)
		total.cycles += float64(r.End)
	}
	total.nanos = cputime.Nanos() - began
	return total
}

// timeInTurn reports the cost of a campaign against that of another, as a whole and for each flit-hop.
func timeInTurn(b *testing.B, e, base Experiment, trials int64) {
	b.Helper()
	var sums [2]effort
	for b.Loop() {
		for i, e := range [...]Experiment{e, base} {
			one := timeCampaign(b, e, trials)
			sums[i] = effort{nanos: sums[i].nanos + one.nanos, flitHops: sums[i].flitHops + one.flitHops}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(sums[0].nanos/sums[1].nanos, "x-whole")
	b.ReportMetric(sums[0].perFlitHop()/sums[1].perFlitHop(), "x-per-flit-hop")
	b.ReportMetric(sums[0].flitHops/sums[1].flitHops, "x-flit-hops")
}

func faultless(rank int) Experiment {
	e := DefaultExperiment()
	e.Topology.Rank, e.Campaign.Probability = rank, 0
	return e
}

// timeFaults reports the cost of a campaign against that of one with no faults. Traffic goes on until the machine
// has recovered, so it also reports it against one with no faults that runs for as many cycles.
func timeFaults(b *testing.B, e, base Experiment, trials int64) {
	b.Helper()
	var faulty, usual, asLong, cycles float64
	for b.Loop() {
		one, other := timeCampaign(b, e, trials), timeCampaign(b, base, trials)
		longer := with(base, func(e *Experiment) { e.Run.Cycles += switchnet.Cycle((one.cycles - other.cycles) / float64(trials)) })
		faulty, usual, cycles = faulty+one.nanos, usual+other.nanos, one.cycles/other.cycles
		asLong += timeCampaign(b, longer, trials).nanos
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(faulty/usual, "x-whole")
	b.ReportMetric(faulty/asLong, "x-same-length")
	b.ReportMetric(cycles, "x-cycles")
	b.ReportMetric((faulty+usual+asLong)/1e9, "cpu-s")
}

// BenchmarkFaultCost times trials in which 1% of the parts fail against trials with no faults.
func BenchmarkFaultCost(b *testing.B) {
	for _, layout := range virtualnode.Layouts() {
		for rank := 6; rank <= 9; rank++ {
			for _, c := range []struct {
				name     string
				strike   Strike
				recovery switchnet.Recovery
			}{
				{"start", Strike{}, switchnet.Distributed},
				{"at-once/distributed", Strike{At: 3000}, switchnet.Distributed},
				{"during/distributed", Strike{During: true}, switchnet.Distributed},
				{"at-once/instant", Strike{At: 3000}, switchnet.Instant},
				{"during/instant", Strike{During: true}, switchnet.Instant},
			} {
				b.Run(fmt.Sprint(layout, "/rank-", rank, "/", c.name), func(b *testing.B) {
					base := faultless(rank)
					base.Nodes.Layout, base.Network.Recovery = layout, c.recovery
					e := base
					e.Campaign.Probability, e.Campaign.Strike = 0.01, c.strike
					timeFaults(b, e, base, map[int]int64{6: 16, 7: 4, 8: 1, 9: 1}[rank])
				})
			}
		}
	}
}

// BenchmarkRankCost times a flit-hop of a whole trial at some ranks against one at rank 6.
func BenchmarkRankCost(b *testing.B) {
	for rank := 7; rank <= 10; rank++ {
		b.Run(fmt.Sprint("rank-", rank), func(b *testing.B) {
			var large, small float64
			for b.Loop() {
				large += timeCampaign(b, faultless(rank), 1).perFlitHop()
				for range 10 {
					small += timeCampaign(b, faultless(6), 1).perFlitHop() / 10
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large/float64(b.N), "ns/flit-hop")
			b.ReportMetric(large/small, "x-rank-6")
		})
	}
}

// BenchmarkRoutingCost times whole trials at rank 9 against Tunnel. The roots of the trees carry only a very low load.
func BenchmarkRoutingCost(b *testing.B) {
	for _, c := range []struct {
		routing switchnet.Routing
		load    float64
		cycles  switchnet.Cycle
	}{{switchnet.Shortcut, 0.1, 10_000}, {switchnet.Tree, 0.0005, 500_000}} {
		b.Run(string(c.routing), func(b *testing.B) {
			base := faultless(9)
			base.Traffic.Load, base.Run.Cycles = c.load, c.cycles
			timeInTurn(b, with(base, func(e *Experiment) { e.Network.Routing = c.routing }), base, 1)
		})
	}
}

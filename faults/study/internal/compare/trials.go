package compare

import (
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

// pairedTrials runs one variant of each design of a group through the same faults.
type pairedTrials struct {
	variants []*Variant
	trials   int64
	pairs    []pair // for i < j, at j(j-1)/2 + i
}

// pair is the first variant less the second, trial by trial.
type pair struct{ failures, performance pairedDifference }

func (t *pairedTrials) pair(i, j int) pair {
	switch {
	case i < j:
		return t.pairs[j*(j-1)/2+i]
	case i == j:
		return pair{}
	}
	p := t.pair(j, i)
	return pair{p.failures.reverse(), p.performance.reverse()}
}

// prepare follows the building of the variants' plans.
func (t *pairedTrials) prepare() {
	for _, v := range t.variants {
		v.fixed = !v.timed() && slices.Max(v.Plan.System().Chances) == 0
		t.trials = max(t.trials, v.Plan.Campaign.Trials)
	}
}

func (p *pair) add(a, b *blockOutcome, trials int) {
	ones := func(lanes uint64) gaps {
		n := int64(bits.OnesCount64(lanes))
		return gaps{n, n, n}
	}
	p.failures.Ahead.merge(ones(a.failed &^ b.failed))
	p.failures.Behind.merge(ones(b.failed &^ a.failed))
	for lane := range trials {
		p.performance.Add(int64(a.performance[lane] - b.performance[lane]))
	}
}

// failureGap is the failure probability of variant i less that of j. Where failures are too rare for the shared
// trials, the variants' own estimates give the narrower interval, and that is taken.
func (t *pairedTrials) failureGap(i, j int) (gap table.Estimate, paired bool) {
	if t.blind(i, j) {
		return OrNaN(nil), false
	}
	gap, apart := t.pair(i, j).failures.Estimate(t.trials, 1), unpairedDifference(t.variants[i].Failure, t.variants[j].Failure)
	if t.timed(i, j) || apart.High-apart.Low < gap.High-gap.Low && (t.variants[i].refined || t.variants[j].refined) {
		return apart, false
	}
	return gap, true
}

// blind reports whether either of two variants lacks its figures.
func (t *pairedTrials) blind(i, j int) bool {
	return t.variants[i].design.Blind || t.variants[j].design.Blind
}

// timed reports whether either of two variants has Missions in place of the shared trials.
func (t *pairedTrials) timed(i, j int) bool { return t.variants[i].timed() || t.variants[j].timed() }

func (t *pairedTrials) performanceGap(i, j int) table.Estimate {
	if t.blind(i, j) || t.timed(i, j) {
		return unpairedDifference(t.variants[i].performance, t.variants[j].performance)
	}
	processors := func(i int) int { return t.variants[i].Plan.Machine.Count(virtualnode.ProcessorClass) }
	gap := t.pair(i, j).performance.Estimate(t.trials, max(processors(i), processors(j)))
	if t.variants[i].fixed && t.variants[j].fixed {
		return stats.Exactly(gap.Value)
	}
	return gap
}

// Difference returns the row of design i less design j.
func (g *Group) Difference(i, j int) table.Fields {
	t, a, b := g.trials[AsGiven], g.Designs[i], g.Designs[j]
	failure, paired := t.failureGap(i, j)
	only, known := t.pair(i, j).failures, !t.blind(i, j) && !t.timed(i, j)
	return table.Join(
		table.Versus.Of(b.Name),
		table.FailureProbability.Of(failure),
		table.Paired.Of(paired).If(!t.blind(i, j)),
		table.Trials.Of(t.trials).If(known),
		table.OnlyThisFailed.Of(only.Ahead.Trials).If(known),
		table.OnlyVersusFailed.Of(only.Behind.Trials).If(known),
		table.PerformanceGap.Of(t.performanceGap(i, j)),
		table.Latency.Mean.Of(unpairedDifference(OrNaN(a.Latency), OrNaN(b.Latency))),
		table.SaturationThroughput.Of(unpairedDifference(OrNaN(a.Throughput), OrNaN(b.Throughput))),
		table.Cost.Of(a.cost()-b.cost()),
		g.perTerminal(a.costPerTerminal()-b.costPerTerminal(), t.performanceGapPerTerminal(i, j)),
	)
}

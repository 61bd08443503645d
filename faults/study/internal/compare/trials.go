package compare

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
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

// lanesOf returns the mask of a block's trials whose index is below a limit.
func lanesOf(block, trials int64) uint64 {
	return 1<<min(trials-block*sample.BlockTrials, sample.BlockTrials) - 1
}

// blockOutcome is how a variant fares in the current block of trials.
type blockOutcome struct {
	*faults.Evaluator
	processors  int
	failed      uint64
	performance [sample.BlockTrials]int
	total       faults.ServiceTotals
}

// pairedSums sums up paired trials.
type pairedSums struct {
	services []faults.ServiceTotals // by variant
	pairs    []pair
}

func (s *pairedSums) merge(later *pairedSums) {
	if s.services == nil {
		*s = pairedSums{make([]faults.ServiceTotals, len(later.services)), make([]pair, len(later.pairs))}
	}
	for i, service := range later.services {
		s.services[i].Merge(service)
	}
	for i, p := range later.pairs {
		s.pairs[i].failures.Merge(p.failures)
		s.pairs[i].performance.Merge(p.performance)
	}
}

// series fills in the pairs, and each variant's service.
func (t *pairedTrials) series(done func(int64, bool) int64) *schedule.Series[pairedSums] {
	work, evaluators, first := 0.0, make([]schedule.Evaluators, len(t.variants)), t.variants[0]
	for _, v := range t.variants {
		v.fixed = !v.timed() && slices.Max(v.Plan.System().Chances) == 0
		t.trials, work = max(t.trials, v.Plan.Campaign.Trials), work+v.Plan.TrialWork()
	}
	var all pairedSums
	s := schedule.StructuralSeries(first.design.Point, first.Plan, "paired trials "+identify(t.variants...), t.trials, work, (*pairedSums).merge)
	s.Compute = func(ctx context.Context, _ *faults.Emulator, b checkpoint.Span) (*pairedSums, error) {
		return t.run(ctx, evaluators, b)
	}
	s.Take = all.merge
	s.Next = func(end int64, partial bool) int64 {
		for i, service := range all.services {
			t.variants[i].service = service
		}
		t.pairs, evaluators = all.pairs, nil
		return done(end, partial)
	}
	return s
}

func (t *pairedTrials) run(ctx context.Context, evaluators []schedule.Evaluators, trials checkpoint.Span) (_ *pairedSums, err error) {
	outcomes := make([]blockOutcome, len(t.variants))
	for i, v := range t.variants {
		outcomes[i].Evaluator, err = evaluators[i].Get(v.Plan)
		if err != nil {
			return nil, err
		}
		defer evaluators[i].Put(outcomes[i].Evaluator)
		outcomes[i].processors = v.Plan.Machine.Count(virtualnode.ProcessorClass)
	}
	sums := &pairedSums{pairs: make([]pair, len(outcomes)*(len(outcomes)-1)/2)}
	for block := trials.From / sample.BlockTrials; block*sample.BlockTrials < trials.To && ctx.Err() == nil; block++ {
		lanes, pairs := lanesOf(block, trials.To), sums.pairs
		for j := range outcomes {
			outcomes[j].evaluate(block, lanes)
			for i := range j {
				pairs[i].add(&outcomes[i], &outcomes[j], bits.Len64(lanes))
			}
			pairs = pairs[j:]
		}
	}
	for i := range outcomes {
		sums.services = append(sums.services, outcomes[i].total)
	}
	return sums, nil
}

func (e *blockOutcome) evaluate(block int64, lanes uint64) {
	o := e.Block(block)
	e.failed = lanes &^ o.Survives
	n := bits.Len64(lanes)
	for lane := range n {
		e.performance[lane] = e.processors - o.Idle.Get(lane)
	}
	e.total.Merge(faults.ServiceTotals{
		Trials: int64(n), Failures: int64(bits.OnesCount64(e.failed)),
		Idle: stats.Mean(int64(n), float64(o.Idle.Sum(lanes)), float64(o.Idle.Dot(&o.Idle, lanes))),
	})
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

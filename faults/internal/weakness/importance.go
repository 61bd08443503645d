package weakness

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
)

// Importance says how much a cause contributes to failures.
type Importance struct {
	Cause       cuts.Cause
	Probability float64
	// Birnbaum is the chance that the cause decides: that the machine fails with it and survives without.
	Birnbaum table.Estimate
	// Share is the share of the failures that would not happen without it.
	Share table.Estimate
}

// Ranking lists the causes that can happen, the most important first.
type Ranking struct {
	Causes    []Importance
	Failures  int64 // that were examined; without any, there are no Causes
	Estimator Estimator
}

// tally counts the causes that are critical in some failures.
type tally struct {
	tester          *cuts.Tester
	critical        []int64 // by cause
	draws, failures int64
	batches         int64 // evaluated so far
	scratch         []cuts.Cause
}

func (t *tally) examine(causes []cuts.Cause) {
	t.scratch, _ = t.tester.Critical(t.scratch[:0], causes)
	for _, c := range t.scratch {
		t.critical[c]++
	}
	t.failures++
	t.batches += int64(1 + len(causes)/sample.BlockTrials)
}

// run draws blocks until so many batches have been evaluated.
func (t *tally) run(ctx context.Context, batches int64, draw func(block int64)) {
	for ; t.batches < batches && ctx.Err() == nil; t.draws += sample.BlockTrials {
		draw(t.draws / sample.BlockTrials)
		t.batches++
	}
}

// Rank ranks the causes of a campaign whose model is Independent. A cause that is critical in a
// failure has happened, so its importance is the chance of such a failure over its own.
// Failures come from the campaign's first trials or, if they are rare, from the fatal sets.
func Rank(ctx context.Context, p *faults.Plan, thorough bool) (Ranking, error) {
	const tolerable = 0.04 // the share of the failures that the fatal sets may miss
	e, err := faults.NewEvaluator(p)
	if err != nil {
		return Ranking{}, err
	}
	system, work, precision, effort := p.System(), 5e7, 0.02, quickSearch/4
	if thorough {
		work, precision, effort = 5e9, 0.005, thoroughSearch/8
	}
	batches := max(p.TrialsFor(work)/sample.BlockTrials, 256)
	t := &tally{tester: cuts.NewTester(&system), critical: make([]int64, p.Causes())}
	plain := func(block int64) {
		happened := e.Sampler().Block(block)
		cuts.EachLane(happened, ^e.Survivors(happened), t.examine)
	}
	t.run(ctx, batches/8, plain)
	if 4*t.failures < t.batches {
		rare := cuts.Probability(ctx, system, precision, p.Seed, effort)
		if rare.Sets > 0 && (rare.Missed < tolerable*rare.Value || t.failures < 2) {
			t = &tally{tester: t.tester, critical: make([]int64, p.Causes())}
			t.run(ctx, batches, func(int64) { rare.Draw(t.examine) })
			return sort(ctx, e, t.ranking(system.Chances, FromFatalSets, rare.Sum, rare.Missed), float64(t.draws)/rare.Sum, batches), ctx.Err()
		}
	}
	t.run(ctx, batches, plain)
	return sort(ctx, e, t.ranking(system.Chances, Sampled, 1, 0), float64(t.draws), batches), ctx.Err()
}

// sort orders a ranking whose figures are worth so many plain trials. A cause that seldom happens in those could be
// fatal alone and still come last. So the least likely causes are estimated again by flipEach, if their share of the
// batches gives them more observations. Which causes those are does not depend on any outcome.
func sort(ctx context.Context, e *faults.Evaluator, r Ranking, worth float64, batches int64) Ranking {
	order := make([]*Importance, len(r.Causes))
	for i := range order {
		order[i] = &r.Causes[i]
	}
	slices.SortStableFunc(order, func(a, b *Importance) int { return cmp.Compare(a.Probability, b.Probability) })
	for n := len(order); n > 0; n-- {
		last, blocks := order[n-1].Probability, batches/int64(n)
		if (n == len(order) || order[n].Probability > last) && worth*last < float64(blocks*sample.BlockTrials) {
			flipEach(ctx, e, order[:n], blocks)
			break
		}
	}
	slices.SortStableFunc(r.Causes, func(a, b Importance) int {
		return cmp.Or(cmp.Compare(b.Birnbaum.Value, a.Birnbaum.Value), cmp.Compare(b.Share.Value, a.Share.Value))
	})
	return r
}

// flipEach takes the importance of each cause from the trials whose outcome changes if it goes the other way.
func flipEach(ctx context.Context, e *faults.Evaluator, causes []*Importance, blocks int64) {
	decided := make([]int64, len(causes))
	var drawn []uint64
	for block := int64(0); block < blocks && ctx.Err() == nil; block++ {
		drawn = append(drawn[:0], e.Sampler().Block(block)...)
		asDrawn := e.Survivors(drawn)
		for i, c := range causes {
			drawn[c.Cause] = ^drawn[c.Cause]
			// Where the machine is not monotone, a cause can also save it, which does not count.
			flipped := e.Survivors(drawn)
			decided[i] += int64(bits.OnesCount64((asDrawn ^ flipped) & (flipped ^ drawn[c.Cause])))
			drawn[c.Cause] = ^drawn[c.Cause]
		}
	}
	for i, c := range causes {
		c.Birnbaum = stats.Proportion(decided[i], blocks*sample.BlockTrials)
	}
}

// ranking turns the counts into estimates. The draws sample outcomes whose total probability is covered.
// Failures outside those have a probability of at most missed.
func (t *tally) ranking(chances []float64, estimator Estimator, covered, missed float64) Ranking {
	r := Ranking{Failures: t.failures, Estimator: estimator}
	if t.failures == 0 {
		return r
	}
	unseen := missed / (missed + covered*stats.Proportion(t.failures, t.draws).Low) // a share of all failures, at most
	known := map[int64][2]table.Estimate{}
	for c, chance := range chances {
		if chance == 0 {
			continue
		}
		hits := t.critical[c]
		if _, ok := known[hits]; !ok {
			known[hits] = [2]table.Estimate{stats.Proportion(hits, t.draws), stats.Proportion(hits, t.failures)}
		}
		joint, share := known[hits][0], known[hits][1]
		r.Causes = append(r.Causes, Importance{
			Cause: cuts.Cause(c), Probability: chance,
			Birnbaum: stats.Portion(joint, covered/chance, missed/chance),
			Share:    table.Estimate{Value: share.Value, Low: share.Low * (1 - unseen), High: share.High + unseen*(1-share.High)},
		})
	}
	return r
}

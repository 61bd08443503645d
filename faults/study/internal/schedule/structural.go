package schedule

import (
	"context"
	"fmt"
	"math"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/table"
)

// StructuralResult is the outcome of a structural campaign.
type StructuralResult struct {
	faults.ServiceTotals
	Failure   table.Estimate
	Estimator weakness.Estimator
	Partial   bool
}

// StructuralSeries returns a series of structural trials whose sums are whole numbers. Work is the cost of one trial.
// The caller sets Compute and Take.
func StructuralSeries[T any](point int, p *faults.Plan, name string, trials int64, work float64, merge func(sum, later *T)) *Series[T] {
	const jobWork = 1 << 20 // some milliseconds, in blocks
	return &Series[T]{
		Point: point, Plan: p, Name: name, Round: checkpoint.Span{To: trials},
		Leaf: sample.BlockTrials, JobTrials: sample.BlockTrials * (1 + int64(jobWork/work)), Merge: merge,
	}
}

// serviceSeries adds a point's structural trials to a sum. It frees its evaluators when next asks for no more.
func serviceSeries(point int, p *faults.Plan, sum *faults.ServiceTotals, next func(int64, bool) int64) *Series[faults.ServiceTotals] {
	evaluators := new(Evaluators)
	s := StructuralSeries(point, p, "structural trials", p.NextRound(0, 0), p.TrialWork(), func(sum, later *faults.ServiceTotals) { sum.Merge(*later) })
	s.Compute = func(ctx context.Context, _ *faults.Emulator, b checkpoint.Span) (*faults.ServiceTotals, error) {
		e, err := evaluators.Get(p)
		if err != nil {
			return nil, err
		}
		defer evaluators.Put(e)
		return new(e.Run(ctx, b.From/sample.BlockTrials, b.To)), nil
	}
	s.Take = func(later *faults.ServiceTotals) { sum.Merge(*later) }
	s.Next = func(end int64, partial bool) int64 {
		following := next(end, partial)
		if following == end {
			evaluators = new(Evaluators)
		}
		return following
	}
	return s
}

// Structural runs the structural campaign of each plan that is not nil. None may have a timed model.
func Structural(ctx context.Context, pool Pool, plans []*faults.Plan) ([]StructuralResult, error) {
	results := make([]StructuralResult, len(plans))
	var all, rare []*Series[faults.ServiceTotals] // the rare ones have paused for an estimate from fatal sets
	mayPause := true
	for point, p := range plans {
		if p == nil {
			continue
		}
		result, index := &results[point], len(all)
		next := func(end int64, partial bool) int64 {
			result.Partial = partial
			if partial {
				return end
			}
			if mayPause && weakness.FailsRarely(p, &result.ServiceTotals) {
				rare = append(rare, all[index])
				return end
			}
			return p.NextRound(end, result.Failures)
		}
		s := serviceSeries(point, p, &result.ServiceTotals, next)
		s.OneShard = p.Campaign.Precision > 0
		all = append(all, s)
	}
	if err := RunSeries(ctx, pool, all...); err != nil {
		return nil, err
	}
	mayPause = false
	err := estimateRare(ctx, pool, rare, results)
	if err == nil {
		err = RunSeries(ctx, pool, rare...)
	}
	for _, s := range all {
		results[s.Point].conclude(s.Plan)
	}
	return results, err
}

// estimateRare gives each paused series an estimate from fatal sets, and another round if more trials may do better.
func estimateRare(ctx context.Context, pool Pool, rare []*Series[faults.ServiceTotals], results []StructuralResult) error {
	type verdict struct {
		failure table.Estimate
		goOn    bool
	}
	var all []Job
	for _, s := range rare {
		r := &results[s.Point]
		all = append(all, Job{s.Plan, func(ctx context.Context, _ *faults.Emulator) error {
			v, err := checkpoint.Do(ctx, pool.Checkpoint, RareTask(s.Point, s.Plan), func() (v verdict, _ error) {
				v.failure, v.goOn = weakness.RareFailure(ctx, s.Plan, &r.ServiceTotals)
				return v, nil
			})
			r.Partial = v == nil
			if v == nil {
				return err
			}
			r.Failure, r.Estimator = v.failure, weakness.FromFatalSets
			if v.goOn {
				s.Round.To = s.Plan.NextRound(r.Trials, r.Failures)
			}
			return err
		}})
	}
	return RunJobs(ctx, pool.Quiet(), all)
}

// RareTask names a point's estimate from fatal sets in a checkpoint.
func RareTask(point int, p *faults.Plan) checkpoint.Task {
	return checkpoint.Task{Point: point, Name: "the estimate from fatal sets", Inputs: fmt.Sprint(p.Campaign.Precision, p.Campaign.MaxTrials)}
}

// FatalSets searches for a point's smallest fatal sets, unless they are saved. It returns nil as checkpoint.Do does.
func FatalSets(ctx context.Context, c *checkpoint.Checkpoint, point int, p *faults.Plan, thorough bool) (*cuts.Fatal, error) {
	task := checkpoint.Task{Point: point, Name: "the search for fatal sets", Inputs: fmt.Sprint(thorough)}
	return checkpoint.Do(ctx, c, task, func() (cuts.Fatal, error) { return weakness.SmallestFatalSets(ctx, p, thorough), nil })
}

// conclude keeps an estimate from fatal sets only if its interval is narrower than that of the trials.
func (s *StructuralResult) conclude(p *faults.Plan) {
	plain := stats.Proportion(s.Failures, s.Trials)
	if s.Failures == 0 && math.IsNaN(s.Failure.Value) { // the search found no set either, but it has a bound
		s.Failure.Value = 0
	}
	if p.Exact() {
		s.Failure, s.Estimator = stats.Exactly(plain.Value), weakness.Counted
	} else if s.Estimator != weakness.FromFatalSets || !stats.Narrower(s.Failure, plain) {
		s.Failure, s.Estimator = plain, weakness.Sampled
	}
}

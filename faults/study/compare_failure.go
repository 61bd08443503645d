package study

import (
	"cmp"
	"context"
	"math"
	"math/bits"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/cuts"
	"github.com/tritnet/tritnet/faults/sample"
	"github.com/tritnet/tritnet/faults/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

// precisionOf is the relative error that a comparison seeks in a failure probability.
func precisionOf(p *faults.Plan) float64 { return cmp.Or(p.Campaign.Precision, 0.1) }

func (v *variant) precise() bool { return faults.RelativeError(v.failure) <= precisionOf(v.plan) }

func (v *variant) exact() bool { return v.failure.Low == v.failure.High }

// run measures a variant that is in no heat.
func (v *variant) run(ctx context.Context, _ *faults.Emulator) error {
	e, err := faults.NewEvaluator(v.plan)
	if err != nil {
		return err
	}
	if !v.unshared {
		return v.conclude(ctx, e.Run(ctx, 0, v.plan.Campaign.Trials))
	}
	v.trials, v.estimator = v.plan.Campaign.Trials, faults.Sampled
	failures := 0
	for block := int64(0); block*sample.BlockTrials < v.trials && ctx.Err() == nil; block++ {
		failures += bits.OnesCount64(lanesOf(block, v.trials) &^ e.Unshared(block))
	}
	if v.failure = stats.Proportion(int64(failures), v.trials); !v.precise() && v.plan.Campaign.Model == faults.ByProbability {
		return v.refineUnshared(ctx)
	}
	return nil
}

// conclude takes the figures of a variant's trials, and goes on if they leave its failure probability too rough.
func (v *variant) conclude(ctx context.Context, s faults.Service) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	v.trials, v.performance = s.Trials, s.Performance(v.plan.Machine)
	v.failure, v.estimator = stats.Proportion(s.Failures, s.Trials), faults.Sampled
	if c := &v.plan.Campaign; v.precise() || c.Model != faults.ByProbability && c.Precision == 0 {
		return nil
	}
	closer := *v.plan
	closer.Campaign.Precision = precisionOf(v.plan)
	results, err := sampleStructure(ctx, []*faults.Plan{&closer}, Options{Workers: 1})
	if err == nil {
		v.offer(results[0].failure, results[0].estimator)
	}
	return err
}

// offer takes another estimate of the failure probability if it is narrower.
func (v *variant) offer(e stats.Estimate, estimator faults.Estimator) {
	if e.High-e.Low < v.failure.High-v.failure.Low && !math.IsNaN(e.Value) {
		v.failure, v.estimator, v.refined = e, estimator, true
	}
}

// refineUnshared draws fault sets that leave some node without a processor of its own, as every failure
// without sharing does. Their probability, times the share of them that giving away cannot mend, is the answer.
func (v *variant) refineUnshared(ctx context.Context) error {
	const blocks, effort = 512, 30_000_000
	e := v.experiment
	e.Nodes.Replacement = virtualnode.NoReplacement
	whole := v.plan.System()
	orphaning := whole
	var err error
	if orphaning.Machine, err = virtualnode.Build(whole.Machine.Graph(), e.Nodes); err != nil {
		return err
	}
	orphaned := cuts.Probability(ctx, orphaning, precisionOf(v.plan), v.plan.Seed, effort)
	if orphaned.Sets == 0 {
		return nil
	}
	bench, failures := cuts.NewBench(&whole), 0
	for range blocks {
		bench.Clear()
		drawn := 0
		orphaned.Draw(func(causes []cuts.Cause) {
			for _, c := range causes {
				bench.Strike(c, 1<<drawn)
			}
			drawn++
		})
		failures += bits.OnesCount64((1<<drawn - 1) &^ bench.Unshared())
	}
	share, sum := stats.Proportion(int64(failures), blocks*sample.BlockTrials), orphaned.Sum
	v.offer(stats.Estimate{Value: sum * share.Value, Low: sum * share.Low, High: min(1, sum*share.High+orphaned.Missed)}, faults.FromFatalSets)
	return nil
}

// weakness is the outcome of the search for a design's smallest fatal sets.
type weakness struct{ fatal cuts.Fatal }

func (d *design) findWeakness(ctx context.Context, _ *faults.Emulator) error {
	d.fatal = d.plan.SmallestFatalSets(ctx, true)
	return nil
}

// fatalSize is the size of the smallest fatal set, with bounds if the search was given up.
// A design that nothing can bring down counts as better than any other.
func (w weakness) fatalSize() stats.Estimate {
	size := float64(w.fatal.Size)
	switch {
	case len(w.fatal.Sets) > 0:
		return stats.Estimate{Value: size, Low: size, High: size}
	case w.fatal.Complete:
		return stats.Estimate{Value: math.MaxInt32, Low: math.MaxInt32, High: math.MaxInt32}
	}
	return stats.Estimate{Value: math.NaN(), Low: size, High: math.MaxInt32}
}

func (d *design) weaknessFields() []table.Field {
	found, example := len(d.fatal.Sets) > 0, []string(nil)
	if found {
		for _, c := range d.fatal.Sets[0] {
			example = append(example, d.plan.CauseName(c))
		}
	}
	return fields(
		table.Keep("smallest_fatal_set", table.Int(d.fatal.Size).If(found)).As("fatal set"),
		table.Keep("fatal_sets", table.Int(len(d.fatal.Sets)).If(found && d.fatal.Complete)),
		table.Keep("fatal_set_example", listCell(example)),
	)
}

package study

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/study/internal/compare"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

func jobFields(r *faults.JobResult) table.Fields {
	return table.Join(
		table.JobFinished.Of(r.Finished),
		table.CompletionCycles.Of(int64(r.Completion)).If(r.Finished),
		table.Restarts.Of(r.Restarts),
		table.LostWorkCycles.Of(int64(r.LostWork)),
		table.JobRanks.Of(int64(r.Ranks)),
		table.JobIterations.Of(r.Iterations),
		table.JobMessages.Of(r.Messages),
		table.JobBytes.Of(r.Bytes),
	)
}

// percentile is null if too few jobs finished.
func percentile(column table.Estimated, e table.Estimate) table.Fields {
	return column.Of(e).If(!math.IsInf(e.Value, 1))
}

func jobsFields(f *aggregate.JobFigures) table.Fields {
	return table.Join(
		table.JobTrials.Of(f.Trials),
		table.FinishedJobs.Of(f.Finished),
		table.FinishedShare.Of(f.FinishedShare),
		percentile(table.CompletionP50, f.P50),
		percentile(table.CompletionP90, f.P90),
		percentile(table.CompletionP99, f.P99),
		table.CompletionMean.Of(f.Completion),
		table.RestartsMean.Of(f.Restarts),
		table.LostWorkMean.Of(f.LostWork),
		table.SetBackShare.Of(f.SetBack),
	)
}

// addJobs adds a point's row to a table of jobs, after some fields, and its distribution. f is nil without a workload.
func (b *builder) addJobs(s *table.Schema, point int, first table.Fields, f *aggregate.JobFigures) {
	b.offer(s, point, first, jobsFields(new(aggregate.JobFigures)))
	b.offer(table.CompletionTable, point, table.Nulls(table.FinishedByCycle, table.FinishedByShare))
	if f == nil {
		return
	}
	b.add(s, point, first, jobsFields(f))
	for _, step := range f.Curve {
		b.add(table.CompletionTable, point, table.FinishedByCycle.Of(int64(step.Cycle)), table.FinishedByShare.Of(step.Share))
	}
}

// emulateJobs runs the trials of the designs that have a workload.
func (c *comparison) emulateJobs(ctx context.Context, pool schedule.Pool) error {
	plans := lists.Map(c.plans, compare.JobCampaign)
	var trials int64
	for _, p := range plans {
		if p != nil {
			trials += p.MostTrials()
		}
	}
	if trials == 0 {
		return nil
	}
	pool.Progress = schedule.NewProgress(c.options.Progress, trials)
	results, err := emulateTrials(ctx, pool, plans, false)
	for _, g := range c.groups {
		for _, d := range g.Designs {
			d.Jobs = results[d.Point].jobs
		}
	}
	return err
}

// addJobRanking lists a group's designs from the lowest median completion time, and then from the most jobs finished.
func (c *comparison) addJobRanking(g *compare.Group) {
	c.addJobs(table.JobRankingTable, g.Designs[0].Point, table.Nulls(table.JobPlace, table.LateJobPlace, table.Unstruck), nil)
	ranked := lists.Filter(g.Designs, func(d *compare.Design) bool { return d.Jobs != nil })
	slices.SortStableFunc(ranked, func(a, b *compare.Design) int {
		return cmp.Or(cmp.Compare(a.Jobs.P50.Value, b.Jobs.P50.Value), cmp.Compare(b.Jobs.FinishedShare.Value, a.Jobs.FinishedShare.Value))
	})
	for _, d := range ranked {
		median, late := g.JobPlaces(slices.Index(g.Designs, d))
		first := table.Join(table.JobPlace.Of(median), table.LateJobPlace.Of(late), percentile(table.Unstruck, d.Jobs.Unstruck.P50))
		c.addJobs(table.JobRankingTable, d.Point, first, d.Jobs)
	}
}

package study

import (
	"context"
	"slices"
	"sync"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
)

// addMissionJob follows a point's job through the histories of its trials, and adds the tables job and intervals.
func (b *builder) addMissionJob(ctx context.Context, point int, pool schedule.Pool) error {
	p := b.plans[point]
	if !p.Campaign.HasJob() {
		b.explainNoJob(point, table.MissionJobTable, table.UsefulShare)
		b.explainNoJob(point, table.IntervalsTable, table.UsefulShareAt)
		return nil
	}
	model, job := p.LifeModel(), p.Campaign.Lifetime.Job.Lengths()
	runners := sync.Pool{New: func() any { return model.NewJobRunner(job) }}
	var t lifetime.JobTotals
	err := schedule.RunSeries(ctx, pool, &schedule.Series[lifetime.JobTotals]{
		Point: point, Plan: p, Name: "missions of the job", Round: checkpoint.Span{To: p.Campaign.Trials},
		Leaf: sample.BlockTrials, JobTrials: sample.BlockTrials, Merge: (*lifetime.JobTotals).Merge, Take: t.Merge,
		Compute: func(ctx context.Context, _ *faults.Emulator, s checkpoint.Span) (*lifetime.JobTotals, error) {
			runner := runners.Get().(*lifetime.JobRunner)
			defer runners.Put(runner)
			return runner.Run(ctx, s.From, s.To)
		},
	})
	if err != nil || t.Trials() == 0 {
		return err
	}

	intervals, best, shares := model.Intervals(job), t.Best(), t.AtBest()
	if job.Interval > 0 {
		shares = t.At(slices.Index(intervals, job.Interval))
	}
	bestInterval := table.BestIntervalHours.Of(intervals[best])
	if t.At(best).Useful.Y == 0 {
		bestInterval = table.BestIntervalHours.Null()
	}
	useful, demand := shares.Useful.Within(0, 1), float64(len(p.Machine.Hardware().Terminals))
	b.add(table.MissionJobTable, point,
		table.UsefulShare.Of(useful),
		table.KeptPerformance.Of(table.Estimate{Value: demand * useful.Value, Low: demand * useful.Low, High: demand * useful.High}),
		bestInterval,
		table.LostWorkShare.Of(shares.Lost.Within(0, 1)),
		table.CheckpointShare.Of(shares.Checkpoints.Within(0, 1)),
		table.RestartShare.Of(t.Stalled.Within(0, 1)),
		table.OutageShare.Of(t.Down.Within(0, 1)),
		table.SlowdownShare.Of(t.Slowed.Within(0, 1)),
		table.InterruptionsMean.Of(t.Interruptions.Estimate()),
		table.MissionJobTrials.Of(t.Trials()),
	)
	const reach, stride = 24, 3 // intervals on each side of the best, which make a decade
	for i, interval := range intervals {
		if away := max(i-best, best-i); away <= reach && away%stride == 0 || interval == job.Interval {
			b.add(table.IntervalsTable, point, table.IntervalHours.Of(interval), table.UsefulShareAt.Of(t.At(i).Useful.Within(0, 1)))
		}
	}
	return nil
}

func (b *builder) explainNoJob(point int, s *table.Schema, column table.Estimated) {
	if b.options.asked(s) {
		b.declare(s, point, column.Null()[:1])
		b.notef(point, s.Name, "this table needs `campaign.job`, under `model: lifetime`")
	}
}

package study

import (
	"context"
	"sync"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/internal/distance"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
)

// measuresDecline reports whether a campaign measures what the faults of each trial leave. asked is the table that the user named.
func measuresDecline(e *faults.Experiment, asked string) bool {
	return e.Campaign.Distances || e.SearchesTrials() || asked == table.DeclineTable.Name || asked == table.SamplesTable.Name
}

func (o Options) checkDecline(p *faults.Plan) error {
	if !measuresDecline(&p.Experiment, o.Table) {
		return nil
	}
	return p.CheckDecline()
}

// addDeclines measures the trials of the points that ask for it. It lists them on request, or if they are few.
func (b *builder) addDeclines(ctx context.Context, pool schedule.Pool) error {
	var (
		all    []*schedule.Series[aggregate.Decline]
		trials int64
	)
	sums := make([]aggregate.Decline, len(b.plans))
	for point, p := range b.plans {
		if measuresDecline(&p.Experiment, b.options.Table) {
			all = append(all, declineSeries(ctx, point, p, &sums[point]))
			trials += p.MostTrials()
		}
	}
	if err := schedule.RunSeries(ctx, pool, all...); err != nil {
		return err
	}
	for _, s := range all {
		p, d := s.Plan, &sums[s.Point]
		if isNoSample(p, d.Trials, s.Partial) {
			continue
		}
		b.add(table.DeclineTable, s.Point, declineFields(p, d))
		b.noteDecline(s.Point, d)
		if trials <= partRows || b.options.asked(table.SamplesTable) {
			b.addSamples(s.Point, d)
		}
	}
	return nil
}

func declineSeries(ctx context.Context, point int, p *faults.Plan, sum *aggregate.Decline) *schedule.Series[aggregate.Decline] {
	leaf := int64(sample.BlockTrials)
	if p.SearchesTrials() {
		leaf = 1
	}
	meter := sync.OnceValue(func() *distance.Meter {
		return distance.NewMeter(ctx, p.Machine.Hardware(), p.Network, p.Traffic.MeanFlits())
	})
	fallible, evaluators := sync.OnceValue(p.FallibleParts), new(schedule.Evaluators)
	return &schedule.Series[aggregate.Decline]{
		Point: point, Plan: p, Name: "trials of decline", Round: checkpoint.Span{To: p.MostTrials()},
		Leaf: leaf, JobTrials: leaf, Merge: (*aggregate.Decline).Merge, Take: sum.Merge,
		Compute: func(ctx context.Context, emulator *faults.Emulator, trials checkpoint.Span) (*aggregate.Decline, error) {
			e, err := evaluators.Get(p)
			if err != nil {
				return nil, err
			}
			defer evaluators.Put(e)
			d, survivors := new(aggregate.Decline), e.Survivors(e.Sampler().Block(trials.From/sample.BlockTrials))
			for trial := trials.From; trial < trials.To; trial++ {
				failed := e.Sampler().Failures(trial)
				s := aggregate.Sample{FailedShare: shareFailed(fallible(), failed), Survives: survivors>>(trial%sample.BlockTrials)&1 != 0}
				if !p.Blind() { // such a routing does not find the paths that are left
					s.Paths = meter().Measure(ctx, failed)
				}
				if p.SearchesTrials() {
					found, err := emulator.TrialSaturation(ctx, p, trial, failed)
					if err != nil {
						return nil, err
					}
					s.Limit = aggregate.LimitOf(found)
				}
				d.Add(s)
			}
			return d, nil
		},
	}
}

func shareFailed(parts []switchnet.Part, failed switchnet.PartSet) float64 {
	var count int64
	for _, part := range parts {
		if failed.Has(part) {
			count++
		}
	}
	return ratio(count, max(1, int64(len(parts))))
}

func declineFields(p *faults.Plan, d *aggregate.Decline) table.Fields {
	certain := p.Campaign.Model.Traits().Enumerated || len(p.FallibleParts()) == 0
	sampled := func(e table.Estimate) table.Estimate {
		if certain {
			return stats.Exactly(e.Value)
		}
		return e
	}
	stretch := d.Stretch.Estimate()
	stretch.Low = max(stretch.Low, min(stretch.Value, 1)) // it is below 1 only where tunnels or slower links save hops
	row := table.Join(
		table.DeclineTrials.Of(d.Trials),
		table.FailedShare.Of(d.FailedShare.Value()),
		table.ConnectedShare.Of(sampled(d.Connected.Within(0, 1))),
		table.Efficiency.Of(sampled(d.Efficiency.Estimate())),
		table.DiameterMean.Of(sampled(d.Diameter.Estimate())),
		table.DistanceMean.Of(sampled(d.Distance.Estimate())),
		table.Stretch.Of(sampled(stretch)),
	)
	if !p.SearchesTrials() {
		return row
	}
	lossless := d.Lossless.Estimate()
	if !certain { // a trial that was not drawn might count as 0, or lose nothing where all of these did
		lossless.Low, lossless.High = d.Lossless.Low.Within(0, 1).Low, d.Lossless.High.Within(0, 1).High
	}
	return table.Join(row, table.ThroughputMean.Of(d.Throughput.Estimate()), table.DeliveredAtLimit.Of(d.Delivered.Within(0, 1)), table.LosslessThroughput.Of(lossless))
}

func (b *builder) noteDecline(point int, d *aggregate.Decline) {
	const coarse = 0.8 // the lower bounds over the upper
	if b.plans[point].Blind() {
		b.notef(point, "network.routing", "distances are left out, since %s does not find the paths that faults leave", b.plans[point].Network.Routing)
	}
	switch {
	case d.Unresolved > 0:
		b.notef(point, "traffic.load", "no probe sustained its load in %d of the %d trials, which count as carrying nothing; raise run.cycles", d.Unresolved, d.Trials)
	case d.Unbounded > 0:
		b.notef(point, "traffic.load", "no load up to traffic.burst_load saturated %d of the %d trials, so their limits may be higher", d.Unbounded, d.Trials)
	case d.Throughput.Low.Y < coarse*d.Throughput.High.Y:
		b.notef(point, "traffic.load", "the probes were too short to find the limits closely; raise run.cycles")
	}
	if d.Deadlocked > 0 {
		b.notef(point, "traffic.load", "probes deadlocked in %d of the %d trials, and a longer run may deadlock at a lower load", d.Deadlocked, d.Trials)
	}
}

func (b *builder) addSamples(point int, d *aggregate.Decline) {
	for trial, s := range d.Samples {
		paths := s.Paths
		row := table.Join(
			table.SampleTrial.Of(int64(trial)),
			table.SampleSurvives.Of(s.Survives).If(!b.plans[point].Blind()),
			table.SampleFailedShare.Of(s.FailedShare),
			table.SampleConnected.Of(ratio(paths.Joined, paths.Pairs)),
			table.SampleEfficiency.Of(paths.Closeness/float64(paths.Pairs)),
			table.SampleDiameter.Of(int64(paths.Diameter)).If(paths.Joined > 0),
			table.SampleDistance.Of(ratio(paths.Hops, paths.Joined)),
			table.SampleStretch.Of(ratio(paths.Hops, paths.HealthyHops)),
		)
		if l := s.Limit; l != nil {
			row = row.Append(
				table.SampleThroughput.Of(table.Estimate{Value: l.Throughput, Low: l.Throughput, High: l.Most}),
				table.SampleDelivered.Of(l.Delivered),
				table.SampleLossless.Of(s.Lossless().Throughput),
			)
		}
		b.add(table.SamplesTable, point, row)
	}
	if d.Trials > aggregate.MaxSamples {
		b.notef(point, table.SamplesTable.Name, "only the first %d of %d trials are listed", aggregate.MaxSamples, d.Trials)
	}
}

package study

import (
	"context"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
)

// Campaign runs each point's trials with random faults. Its tables are campaign, decline, samples, workload, completion, lifetime, job, intervals, findings,
// worst, fatal_sets, importance and one for each protocol where they apply, and notes.
// Its memory does not grow with the number of trials, but for a workload's completion times.
func Campaign(ctx context.Context, points []Point, o Options) (table.Set, error) {
	canEmulate := func(p *faults.Plan) error {
		if p.Campaign.Method == faults.Structural {
			return nil
		}
		return p.CheckEmulation()
	}
	b, err := newBuilder("campaign", points, o, canEmulate, (*faults.Plan).CheckCampaign, o.checkBlindRouting, o.checkDecline)
	if err != nil {
		return nil, err
	}
	b.reserve(table.Campaign)
	for point, p := range b.plans {
		c := &p.Campaign
		if model := c.Model.Traits(); model.Enumerated && !model.Searched {
			o.announce("exhaustive: trying all %d sets of size %d%s", p.MostTrials(), c.Count, points[point].Which())
		}
		if c.Precision > 0 && !c.HasJob() && c.Trials != faults.DefaultExperiment().Campaign.Trials {
			b.notef(point, "campaign.trials", "ignored, since campaign.precision decides when to stop; campaign.max_trials sets a limit")
		}
	}
	if err := b.countMissions(ctx); err != nil {
		return nil, err
	}
	var trials int64
	for _, p := range b.plans {
		trials += p.MostTrials()
		if p.Campaign.HasJob() {
			trials += p.Campaign.Trials
		}
		if measuresDecline(&p.Experiment, o.Table) {
			trials += p.MostTrials()
		}
	}
	progress := schedule.NewProgress(o.Progress, trials)
	err = b.withCheckpoint(ctx, func(ctx context.Context, pool schedule.Pool) error {
		pool.Progress = progress
		if err := b.addCampaigns(ctx, pool); err != nil {
			return err
		}
		return b.addDeclines(ctx, pool)
	})
	if err != nil {
		return nil, err
	}
	progress.Finish()
	return b.finish(), nil
}

func (b *builder) addCampaigns(ctx context.Context, pool schedule.Pool) error {
	// Each list has a plan or nil for every point.
	emulated, structural := make([]*faults.Plan, len(b.plans)), make([]*faults.Plan, len(b.plans))
	for i, p := range b.plans {
		switch model := p.Campaign.Model.Traits(); {
		case model.Searched:
		case p.Campaign.Method == faults.Emulate && !p.SearchesTrials():
			emulated[i] = p
		case !model.Timed:
			structural[i] = p
		}
	}
	emulations, err := emulateTrials(ctx, pool, emulated, b.options.CoverageOnly)
	if err != nil {
		return err
	}
	structures, err := schedule.Structural(ctx, pool, structural)
	if err != nil {
		return err
	}
	worstSets, err := b.findWorst(ctx, pool)
	if err != nil {
		return err
	}
	weaknesses, err := b.findWeaknesses(ctx, pool.Quiet())
	if err != nil {
		return err
	}
	for point, p := range b.plans {
		switch w := &weaknesses[point]; {
		case p.Campaign.Model.Traits().Searched:
			b.addWorst(point, worstSets[point])
		case emulated[point] != nil:
			err = b.addEmulated(ctx, point, emulations[point], w)
		case structural[point] != nil:
			b.addStructural(point, &structures[point], w)
		default:
			err = b.addLifetime(ctx, point, pool, w)
		}
		if err != nil {
			return err
		}
		if err := b.addMissionJob(ctx, point, pool); err != nil {
			return err
		}
		if w := &weaknesses[point]; !w.missing {
			b.addFatalSets(point, w)
			b.addImportance(point, w.ranking)
		}
		if b.options.asked(table.WorstTable) && !p.Campaign.Model.Traits().Searched {
			b.declare(table.WorstTable, point, table.Scenario.Null())
			b.notef(point, table.WorstTable.Name, "this table needs `model: worst`")
		}
		if b.options.asked(table.LifetimeTable) && !p.Campaign.Model.Traits().Timed {
			b.declare(table.LifetimeTable, point, table.Reliability.Null()[:1])
			b.notef(point, table.LifetimeTable.Name, "this table needs `model: lifetime`")
		}
	}
	return nil
}

// isNoSample reports whether the first trials of a partial campaign are no sample of it.
// Exhaustive sets come in order, so their first are not like the rest.
func isNoSample(p *faults.Plan, trials int64, partial bool) bool {
	return partial && (trials == 0 || p.Campaign.Model.Traits().Enumerated)
}

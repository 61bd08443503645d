package study

import (
	"context"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/worst"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/topology"
)

// worstCase is one of a point's worst sets, and what an emulation made of it.
type worstCase struct {
	worst.Set
	outcome    string
	recovered  bool
	delivered  float64
	violations int64
}

// searchWorst returns a plan's worst sets, and the plan whose trials they are.
func searchWorst(ctx context.Context, p *faults.Plan) ([]worst.Set, *faults.Plan) {
	sets := worst.Find(ctx, p.System(), p.Campaign.Count, int(p.MostTrials()), p.Seed, worst.DefaultLimits())
	return sets, p.WithSets(lists.Map(sets, func(s worst.Set) []cuts.Cause { return s.Causes }))
}

// replayWorst emulates one of a plan's worst sets.
func replayWorst(ctx context.Context, e *faults.Emulator, p *faults.Plan, trial int64, record faults.Record) (*faults.Result, error) {
	sets, found := searchWorst(ctx, p)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if trial >= int64(len(sets)) {
		return nil, topology.Refuse("--replay", "the table worst has no trial %d; use one from 0 to %d", trial, len(sets)-1)
	}
	return e.Trial(ctx, found, trial, record)
}

func worstCases(ctx context.Context, e *faults.Emulator, p *faults.Plan) ([]worstCase, error) {
	sets, found := searchWorst(ctx, p)
	cases := make([]worstCase, len(sets))
	for trial, set := range sets {
		cases[trial].Set = set
		if p.Campaign.Method != faults.Emulate {
			continue
		}
		r, err := e.Trial(ctx, found, int64(trial), faults.Record{})
		if err != nil {
			return nil, err
		}
		cases[trial] = worstCase{set, r.Outcome(), r.Recovered(), ratio(r.Total.Traffic.Delivered, r.Total.Traffic.Generated), r.Violations()}
	}
	return cases, nil
}

// findWorst returns each point's worst cases. There are none under other models, or if they are missing from a partial result.
func (b *builder) findWorst(ctx context.Context, pool schedule.Pool) ([][]worstCase, error) {
	find := func(ctx context.Context, e *faults.Emulator, point int) (*[]worstCase, error) {
		p := b.plans[point]
		if !p.Campaign.Model.Traits().Searched {
			return nil, nil
		}
		task := checkpoint.Task{Point: point, Name: "the search for the worst sets"}
		return checkpoint.Do(ctx, pool.Checkpoint, task, func() ([]worstCase, error) { return worstCases(ctx, e, p) })
	}
	found := make([][]worstCase, len(b.plans))
	return found, schedule.Each(ctx, pool.Quiet(), b.plans, find, func(point int, cases *[]worstCase) {
		if cases != nil {
			found[point] = *cases
			pool.Progress.Add(b.plans[point].MostTrials())
		}
	})
}

func (b *builder) addWorst(point int, cases []worstCase) {
	p := b.plans[point]
	if len(cases) == 0 {
		return
	}
	b.note(point, slices.Concat(p.Notes, p.CampaignNotes())...)
	if p.Campaign.Method == faults.Emulate {
		b.note(point, p.TrafficNotes()...)
	}
	for trial, c := range cases {
		b.add(table.WorstTable, point, worstFields(p, trial, c))
	}
	if !cases[0].Exact {
		b.notef(point, table.WorstTable.Name, "there are too many sets to try, so these come from a search, and worse ones may exist")
	}
	if b.options.asked(table.CampaignTable) {
		b.declare(table.CampaignTable, point, table.Trials.Null())
		b.notef(point, table.CampaignTable.Name, "the worst sets are no random sample, so they have no probabilities or means; read the table worst")
	}
}

func worstFields(p *faults.Plan, trial int, c worstCase) table.Fields {
	row := table.Join(
		table.Trial.Of(int64(trial)),
		table.WorstNodesServed.Of(int64(c.NodesServed)),
		table.WorstSurvives.Of(c.Survives),
		table.WorstPerformance.Of(float64(c.Performance)),
		table.WorstSlowest.Of(c.Slowest),
		table.WorstExact.Of(c.Exact),
	)
	if p.Campaign.Method == faults.Emulate {
		row = row.Append(table.WorstOutcome.Of(c.outcome), table.WorstRecovered.Of(c.recovered), table.WorstDelivered.Of(c.delivered), table.WorstViolations.Of(c.violations))
	}
	return row.Append(table.FatalSetParts.Of(causeNames(p, c.Causes)), table.Scenario.Of(p.Scenario(c.Causes)))
}

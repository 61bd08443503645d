package study

import (
	"context"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// emulatedResult is what the tables need of a point's totals, which are large.
type emulatedResult struct {
	columns      table.Fields
	phases       []table.Fields
	protocols    []aggregate.ProtocolTotals
	findings     []aggregate.Finding
	findingCount int64
	trials       int64
	failure      table.Estimate
	partial      bool
	jobs         *aggregate.JobFigures // nil without a workload
	belowPaper   bool                  // some trial serves less than its faults allow
}

// emulateTrials runs the trials of all plans that are not nil. With coverageOnly, the results are empty.
func emulateTrials(ctx context.Context, pool schedule.Pool, plans []*faults.Plan, coverageOnly bool) ([]emulatedResult, error) {
	results := make([]emulatedResult, len(plans))
	var all []*schedule.Series[aggregate.Totals]
	for point, p := range plans {
		if p != nil {
			all = append(all, emulatedSeries(ctx, point, p, &results[point], coverageOnly))
		}
	}
	return results, schedule.RunSeries(ctx, pool, all...)
}

func emulatedSeries(ctx context.Context, point int, p *faults.Plan, result *emulatedResult, coverageOnly bool) *schedule.Series[aggregate.Totals] {
	var t *aggregate.Totals // only while it is needed
	precise := p.Campaign.Precision > 0
	// Whether a trial survives follows from its faults alone, unless a scripted repair may come before or after one.
	foreseeable := !slices.ContainsFunc(p.Script, func(e faults.Event) bool { return len(e.Repair) > 0 })
	return &schedule.Series[aggregate.Totals]{
		Point: point, Plan: p, Name: "emulated trials", Round: checkpoint.Span{To: p.NextRound(0, 0)},
		Leaf: 1, JobTrials: 1, OneShard: precise && !foreseeable, Merge: (*aggregate.Totals).Absorb,
		Compute: func(ctx context.Context, e *faults.Emulator, trial checkpoint.Span) (*aggregate.Totals, error) {
			r, err := e.Trial(ctx, p, trial.From, faults.Record{})
			one := new(aggregate.Totals)
			if err == nil {
				one.Add(p, trial.From, r)
			}
			return one, err
		},
		Take: func(later *aggregate.Totals) {
			if t == nil {
				t = new(aggregate.Totals)
			}
			t.Merge(later)
		},
		Next: func(end int64, partial bool) int64 {
			next := end
			if !partial {
				next = p.NextRound(end, end-t.Survived)
			} else if precise && foreseeable {
				next = foreseeRound(ctx, p, end)
			}
			result.partial = partial
			if next == end && t != nil && !coverageOnly {
				*result = emulatedResult{
					campaignFields(p, t), phaseRows(p.Phased(), &t.Phases), t.Protocols, t.Findings, t.FindingCount, t.Trials, stats.Proportion(t.Trials-t.Survived, t.Trials), partial,
					nil, t.BelowPaper > 0,
				}
				if p.HasWorkload() {
					result.jobs = t.Jobs.Figures()
				}
			}
			if next == end {
				t = nil
			}
			return next
		},
	}
}

// foreseeRound returns the end of an emulated campaign's next round without its trials, so that shards need not wait for
// each other. It decides only what they compute: the result follows the rounds of the emulated trials themselves.
func foreseeRound(ctx context.Context, p *faults.Plan, trials int64) int64 {
	e, err := faults.NewEvaluator(p)
	if err != nil {
		panic(err) // the plan has passed CheckCampaign
	}
	return p.NextRound(trials, e.Run(ctx, 0, trials).Failures)
}

func (b *builder) addEmulated(ctx context.Context, point int, e emulatedResult, w *weakPoints) error {
	p := b.plans[point]
	if b.options.CoverageOnly || isNoSample(p, e.trials, e.partial) {
		return nil
	}
	b.note(point, slices.Concat(p.Notes, p.TrafficNotes(), p.CampaignNotes())...)
	if !e.partial {
		b.note(point, precisionNotes(p, e.failure, e.trials)...)
	}
	columns, err := b.withLifetime(ctx, point, e, table.Join(e.columns, w.fields()))
	if err != nil {
		return err
	}
	if p.Blind() {
		columns = withoutSurvival(p, columns)
		b.note(point, blindNote(p, "recovered_share and delivered_share count what it delivered"))
	}
	b.add(table.CampaignTable, point, columns)
	b.addJobs(table.JobsTable, point, nil, e.jobs)
	b.addPhases(point, e.phases)
	for _, protocol := range e.protocols {
		b.add(&table.Schema{Name: protocol.Kind, Listing: table.OnRequest}, point, protocolTotalFields(e.trials, protocol))
	}
	b.declare(table.FindingsTable, point, findingFields(aggregate.Finding{}))
	for _, f := range e.findings {
		b.add(table.FindingsTable, point, findingFields(f))
	}
	if e.findingCount > aggregate.MaxFindings {
		b.notef(point, "campaign",
			"only the first %d of %d findings are listed", aggregate.MaxFindings, e.findingCount)
	}
	return nil
}

func findingFields(f aggregate.Finding) table.Fields {
	return table.Join(table.Trial.Of(f.Trial), table.Finding.Of(f.Text))
}

func campaignFields(p *faults.Plan, t *aggregate.Totals) table.Fields {
	m, damaged, failures := p.Machine, &t.Phases[faults.Damaged], t.Trials-t.Survived
	nodes, processors := float64(len(m.Nodes())), float64(m.Count(virtualnode.ProcessorClass))
	packets := switchnet.Ledger{Generated: t.Generated, Delivered: t.Delivered, Lost: t.Lost}
	row := table.Join(
		dependability{
			trials: t.Trials, failures: failures, failure: stats.Proportion(failures, t.Trials),
			nodesServed: t.NodesServed.Within(0, nodes), performance: t.Performance.Within(0, processors), belowPaper: t.BelowPaper > 0,
		}.fields(p),
		table.RecoveredTrials.Of(t.Recovered),
		table.RecoveredShare.Of(stats.Proportion(t.Recovered, t.Trials)),
		table.NoQuorum.Of(t.NoQuorum),
		table.Halted.Of(t.Halted),
		table.DeliveredShare.Of(damaged.Delivered.Within(0, 1)),
		trafficFields(damaged.Figures()),
		table.RelayShare.Of(damaged.Relay.Fraction()),
		table.SaturatedShare.Of(stats.Proportion(t.Saturated, t.Trials)),
		table.DeadlockedShare.Of(stats.Proportion(t.Deadlocked, t.Trials)),
		table.ReroutedCyclesMean.Of(t.Rerouting.Estimate()),
		table.RecoveryCyclesMean.Of(t.Recovery.Estimate()),
		table.WorstRecoveryCyclesMean.Of(t.WorstRecovery.Estimate()),
		table.Violations.Of(t.Violations),
		table.Findings.Of(t.FindingCount),
		firstFailureFields(t.FirstFailure, failures),
		packetFields(packets),
		lossFields(packets),
		table.FlitHops.Of(t.FlitHops),
		table.LinkRetries.Of(t.LinkRetries),
		table.Detoured.Of(t.Detoured),
		table.ControlFlits.Of(t.ControlFlits),
		spanFields(t.Spans),
	)
	switch {
	case p.Blind():
		row.ShowBounds(table.RecoveredShare)
	case p.Campaign.Precision > 0:
		row.Show(table.PerformanceMean, table.RecoveredTrials).ShowBounds(table.FailureProbability)
	case p.Exact():
		row.Show(table.PerformanceMean, table.RecoveredTrials, table.Survival)
	default:
		row.Show(table.PerformanceMean, table.RecoveredTrials).ShowBounds(table.Survival)
	}
	if t.NoQuorum > 0 {
		row.Show(table.NoQuorum)
	}
	if t.Deadlocked > 0 {
		row.Show(table.DeadlockedShare)
	}
	if t.Saturated > 0 {
		row.Show(table.SaturatedShare)
	}
	if damaged.OverloadedPackets > 0 { // the mean is null
		row.Show(table.Latency.P50)
	}
	return row
}

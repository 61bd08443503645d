package study

import (
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

// dependability is the figures that emulated and structural campaigns share.
type dependability struct {
	trials, failures                  int64
	failure, nodesServed, performance table.Estimate
	rare                              bool // failure comes from fatal sets, and not from the trials
	belowPaper                        bool // quorums were lost, so the service depends on when the faults struck
}

func structuralDependability(p *faults.Plan, s *schedule.StructuralResult) dependability {
	return dependability{
		trials: s.Trials, failures: s.Failures, failure: s.Failure, rare: s.Estimator == weakness.FromFatalSets,
		nodesServed: s.NodesServed(p.Machine), performance: s.Performance(p.Machine),
	}
}

func (d dependability) fields(p *faults.Plan) table.Fields {
	survival, estimator := stats.Proportion(d.trials-d.failures, d.trials), weakness.Sampled
	switch {
	case d.rare:
		survival, estimator = d.failure.Complement(), weakness.FromFatalSets
	case p.Exact():
		survival, d.failure, estimator = stats.Exactly(survival.Value), stats.Exactly(d.failure.Value), weakness.Counted
	}
	if estimator == weakness.Counted && !d.belowPaper {
		d.nodesServed, d.performance = stats.Exactly(d.nodesServed.Value), stats.Exactly(d.performance.Value)
	}
	return table.Join(
		costField(p),
		table.Trials.Of(d.trials),
		table.Survived.Of(d.trials-d.failures),
		table.Failures.Of(d.failures),
		table.Survival.Of(survival),
		table.FailureProbability.Of(d.failure),
		table.MinSpeed.Of(p.Campaign.MinSpeed),
		table.Exact.Of(d.failure.Exact()),
		table.Estimator.Of(string(estimator)),
		table.NodesServedMean.Of(d.nodesServed),
		table.PerformanceMean.Of(d.performance),
	)
}

func costField(p *faults.Plan) table.Fields { return table.Cost.Of(p.Machine.Cost(p.Costs)) }

func firstFailureFields(trial, failures int64) table.Fields {
	return table.FirstFailure.Of(trial).If(failures > 0)
}

// precisionNotes tells if a campaign stopped short of its precision.
func precisionNotes(p *faults.Plan, failure table.Estimate, trials int64) []virtualnode.Note {
	c, reached := &p.Campaign, failure.RelativeError()
	if c.Precision == 0 || reached <= c.Precision {
		return nil
	}
	text := fmt.Sprintf("not reached: the relative error is %.2g after %d trials", reached, trials)
	if failure.Value == 0 {
		text = fmt.Sprintf("not reached: none of %d trials failed, so there is only an upper bound", trials)
	}
	switch {
	case c.Method == faults.Emulate:
		text += "; raise campaign.max_trials, or use `method: structural`"
	case c.Model.Traits().FixedCount:
		text += "; raise campaign.max_trials, or use `model: exhaustive`"
	case trials < p.MostTrials():
		text += "; the search for fatal sets reached its limit of effort"
	default:
		text += "; the search for fatal sets did no better, so raise campaign.max_trials"
	}
	return []virtualnode.Note{{Key: "campaign.precision", Text: text}}
}

func (b *builder) addStructural(point int, s *schedule.StructuralResult, w *weakPoints) {
	p := b.plans[point]
	if isNoSample(p, s.Trials, s.Partial) {
		return
	}
	b.note(point, slices.Concat(p.Notes, p.CampaignNotes())...)
	if !s.Partial {
		b.note(point, precisionNotes(p, s.Failure, s.Trials)...)
	}
	row := table.Join(
		structuralDependability(p, s).fields(p),
		firstFailureFields(s.FirstFailure, s.Failures),
		w.fields(),
	).Show(table.PerformanceMean, table.SmallestFatalSet)
	switch {
	case p.Exact():
		row.Show(table.Survival, table.NodesServedMean, table.FailureProbability, table.Failures, table.Exact)
	case p.Campaign.Precision > 0:
		row.Show(table.Estimator).ShowBounds(table.FailureProbability)
	default:
		row.Show(table.Survival, table.NodesServedMean).ShowBounds(table.FailureProbability)
	}
	if p.SearchesTrials() {
		b.note(point, p.TrafficNotes()...)
	}
	if p.Blind() {
		row = withoutSurvival(p, row)
		b.note(point, blindNote(p, "saturation_throughput counts what it delivered"))
	}
	b.add(table.CampaignTable, point, row)
}

package study

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/sample"
	"github.com/tritnet/tritnet/faults/stats"
)

// structuralResult is the outcome of a structural campaign.
type structuralResult struct {
	faults.Service
	failure   stats.Estimate
	estimator faults.Estimator
}

// evaluators lends a plan's evaluators to the workers. They share its tables, which are made on first use.
type evaluators struct {
	mu    sync.Mutex
	first *faults.Evaluator
	free  []*faults.Evaluator
}

func (es *evaluators) get(p *faults.Plan) (e *faults.Evaluator, err error) {
	es.mu.Lock()
	defer es.mu.Unlock()
	switch last := len(es.free) - 1; {
	case last >= 0:
		e, es.free = es.free[last], es.free[:last]
		return e, nil
	case es.first != nil:
		return es.first.Clone(), nil
	}
	es.first, err = faults.NewEvaluator(p)
	return es.first, err
}

func (es *evaluators) put(e *faults.Evaluator) {
	es.mu.Lock()
	defer es.mu.Unlock()
	es.free = append(es.free, e)
}

// sampleStructure runs the structural campaign of each plan on all workers. None may be under ByLifetime.
func sampleStructure(ctx context.Context, plans []*faults.Plan, o Options) ([]structuralResult, error) {
	m := newMeter(o, plans)
	results, err := m.sampleStructure(ctx, plans)
	if err == nil {
		m.finish()
	}
	return results, err
}

// sampleStructure leaves out the plans that are nil.
func (m *meter) sampleStructure(ctx context.Context, plans []*faults.Plan) ([]structuralResult, error) {
	const jobWork = 1 << 20 // some milliseconds, in blocks
	results, lenders := make([]structuralResult, len(plans)), make([]evaluators, len(plans))
	var rare []int // the points that have stopped to look at their fatal sets
	mayStop := true
	work := rounds[faults.Service]{
		plans:     plans,
		jobTrials: func(p *faults.Plan) int64 { return sample.BlockTrials * (1 + int64(jobWork/p.TrialWork())) },
		compute: func(ctx context.Context, _ *faults.Emulator, point int, from, to int64) (faults.Service, error) {
			e, err := lenders[point].get(plans[point])
			if err != nil {
				return faults.Service{}, err
			}
			defer lenders[point].put(e)
			return e.Run(ctx, from/sample.BlockTrials, to), ctx.Err()
		},
		take: func(point int, _ int64, s faults.Service) { results[point].Merge(s) },
		next: func(point int) int64 {
			p, s := plans[point], &results[point].Service
			end := p.NextRound(s.Trials, s.Failures)
			if mayStop && p.FailsRarely(s) {
				rare, end = append(rare, point), s.Trials
			}
			if end == s.Trials {
				lenders[point] = evaluators{}
			}
			return end
		},
	}
	if err := work.do(ctx, m, firstRounds(plans)); err != nil {
		return nil, err
	}
	rest, err := m.estimateRare(ctx, plans, rare, results)
	if mayStop = false; err == nil {
		err = work.do(ctx, m, rest)
	}
	for point, p := range plans {
		if p != nil {
			results[point].conclude(p)
		}
	}
	return results, err
}

// estimateRare gives some points an estimate from fatal sets. It returns the next round of those that trials may serve better.
func (m *meter) estimateRare(ctx context.Context, plans []*faults.Plan, points []int, results []structuralResult) ([]round, error) {
	type verdict struct {
		failure stats.Estimate
		goOn    bool
	}
	rest := make([]round, len(plans))
	return rest, jobs[verdict]{
		total: int64(len(points)),
		plan:  func(job int64) *faults.Plan { return plans[points[job]] },
		compute: func(ctx context.Context, _ *faults.Emulator, job int64) (verdict, error) {
			failure, goOn := plans[points[job]].RareFailure(ctx, &results[points[job]].Service)
			return verdict{failure, goOn}, ctx.Err()
		},
		take: func(job int64, v verdict) {
			point := points[job]
			s := &results[point]
			if s.failure, s.estimator = v.failure, faults.FromFatalSets; v.goOn {
				rest[point] = round{s.Trials, plans[point].NextRound(s.Trials, s.Failures)}
			}
		},
	}.do(ctx, m.options.quiet())
}

// conclude keeps an estimate from fatal sets only if it is closer than that of the trials.
func (s *structuralResult) conclude(p *faults.Plan) {
	plain, rare := stats.Proportion(s.Failures, s.Trials), s.failure
	if p.Exact() {
		s.failure, s.estimator = certain(plain), faults.Counted
	} else if s.estimator != faults.FromFatalSets || math.IsNaN(rare.Value) || rare.High-rare.Low >= plain.High-plain.Low {
		s.failure, s.estimator = plain, faults.Sampled
	}
}

func (r *report) addStructural(point int, s *structuralResult, w *weakPoints) {
	p := r.plans[point]
	r.note(point, slices.Concat(p.Notes, p.CampaignNotes(), precisionNotes(p, s.failure, s.Trials))...)
	view := map[string]string{
		"cost": "cost", "trials": "trials", "survival": "survival", "nodes_served_mean": "served", "performance_mean": "perf",
		"smallest_fatal_set": "smallest",
	}
	showFigure(view, "failure_probability", "failure", !p.Exact())
	switch {
	case p.Exact():
		view["failures"], view["exact"] = "fatal", "exact"
	case p.Campaign.Precision > 0:
		view["estimator"], view["survival"], view["nodes_served_mean"] = "estimator", "", ""
	case len(r.points[point].Labels) > 1:
		view["cost"], view["nodes_served_mean"] = "", ""
	}
	r.add("campaign", point, headed(row(
		dependability{
			trials: s.Trials, failures: s.Failures, failure: s.failure, rare: s.estimator == faults.FromFatalSets,
			nodesServed: s.NodesServed(p.Machine), performance: s.Performance(p.Machine),
		}.fields(p),
		firstFailureFields(s.FirstFailure, s.Failures),
		w.fields(),
	), view)...)
}

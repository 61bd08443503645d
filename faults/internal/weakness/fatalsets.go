// Package weakness finds where and how seldom a machine fails: its smallest fatal sets, the importance
// of each part, the fault that costs most throughput, and failure probabilities that are too small to sample.
package weakness

import (
	"context"
	"math"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/table"
)

// A search is quick, so that nobody waits for it, unless the user has asked for its result.
const (
	quickSearch    cuts.Effort = 2e6
	thoroughSearch cuts.Effort = 5e8
	quickCauses                = 100_000 // beyond these, even preparing takes too long
)

func searchEffort(thorough bool) cuts.Effort {
	if thorough {
		return thoroughSearch
	}
	return quickSearch
}

// SmallestFatalSets searches among the causes that can happen, with the script's faults as given.
// It takes a fraction of a second at most or, if thorough, about a quarter of a minute.
func SmallestFatalSets(ctx context.Context, p *faults.Plan, thorough bool) cuts.Fatal {
	if !thorough && p.Causes() > quickCauses {
		return cuts.Fatal{}
	}
	return cuts.Smallest(ctx, p.System(), searchEffort(thorough))
}

// NodeCuts is cuts.NodeCuts under the plan's routing, with an effort that grows with the machine.
func NodeCuts(ctx context.Context, p *faults.Plan, thorough bool) []int {
	return cuts.NodeCuts(ctx, p.Machine, p.Network.Routing.TakesTunnels(), searchEffort(thorough)+cuts.Effort(4*p.Causes()))
}

// Estimator says where a failure probability comes from.
type Estimator string

// The estimators.
const (
	Sampled       Estimator = "sampled"    // the share of random trials that failed
	Counted       Estimator = "counted"    // the share of all sets
	FromFatalSets Estimator = "fatal-sets" // see cuts.Probability
)

// Work, as in Plan.TrialWork, that decides between trials and fatal sets.
const (
	pilotWork   = 2e8 // of the trials that come first in any case, and measure the service
	slowWork    = 5e9
	workPerStep = 600 // lets the search take half as long as the trials would
)

// FailsRarely reports whether a structural campaign that has come this far should turn to RareFailure.
func FailsRarely(p *faults.Plan, s *faults.ServiceTotals) bool {
	if c := &p.Campaign; !c.Model.Traits().Independent || c.Precision == 0 || s.Trials < min(p.TrialsFor(pilotWork), p.MostTrials()) {
		return false
	}
	needed := p.TrialsNeeded(s.Trials, s.Failures)
	return needed > float64(s.Trials) && needed > float64(min(p.TrialsFor(slowWork), p.MostTrials()))
}

// RareFailure estimates the failure probability from fatal sets, to the campaign's precision if its effort allows.
// It also reports whether more trials could still do better.
func RareFailure(ctx context.Context, p *faults.Plan, s *faults.ServiceTotals) (failure table.Estimate, goOn bool) {
	effort, most := float64(thoroughSearch), float64(p.MostTrials())
	if needed := p.TrialsNeeded(s.Trials, s.Failures); needed < most {
		effort = min(effort, needed*p.TrialWork()/workPerStep)
	}
	failure = cuts.Probability(ctx, p.System(), p.Campaign.Precision, p.Seed, p.Limited(cuts.Effort(effort))).Estimate
	const z = 2 // standard deviations to a bound
	reached := failure.RelativeError()
	return failure, reached > p.Campaign.Precision && z/math.Sqrt(failure.High*most) < min(reached, 1)
}

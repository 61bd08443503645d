package faults

import (
	"context"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/distance"
	"github.com/tritnet/tritnet/faults/internal/saturation"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// SearchesTrials reports whether a campaign searches for the saturation load of each trial, instead of emulating its faults as they strike.
func (e *Experiment) SearchesTrials() bool { return e.FindSaturation && e.Campaign.Method == Emulate }

// CheckDecline returns a *setting.Error if the distances and the saturation load of each trial cannot be measured.
func (p *Plan) CheckDecline() error {
	switch c, switches := &p.Campaign, p.Machine.Hardware().Switches; {
	case c.Model.Traits().Timed:
		return topology.Refuse("campaign.model", "distances and saturation need one set of faults for each trial, and a mission has many; use `model: probability` or `count`")
	case c.Model.Traits().Searched:
		return topology.Refuse("campaign.model", "distances and saturation are means over random faults; use `model: count`, or give the scenario of a worst set to inspect or run")
	case c.Precision > 0:
		return topology.Refuse("campaign.precision", "it follows failures, and says nothing of distances or saturation; set campaign.trials instead")
	case switches > distance.MaxSwitches:
		return topology.Refuse("topology", "the distances of each trial can be measured for up to %d switches, and this machine has %d; use a smaller one", distance.MaxSwitches, switches)
	}
	return nil
}

// FallibleParts lists the parts that the campaign may fail at random, in ascending order.
func (p *Plan) FallibleParts() []switchnet.Part {
	return slices.Compact(slices.Sorted(slices.Values(p.Campaign.Model.impl().possibleParts(p))))
}

// Failures returns the parts that are failed in a structural trial: its random ones, and those that the script leaves.
func (s *Sampler) Failures(trial int64) switchnet.PartSet {
	failed := s.plan.ScriptedFailures()
	for _, d := range s.trialWithin(trial, nil) {
		d.applyTo(failed)
	}
	return failed
}

// searchPlan returns the plan whose run is the search of a trial with these failed parts.
func (p *Plan) searchPlan(trial int64, failed switchnet.PartSet) *Plan {
	search := p.withFailed(failed)
	search.Seed, search.ofTrial = p.trialSeed(trial), true
	return search
}

// TrialSaturation searches for the saturation load of a trial, whose failed parts are known from cycle 0.
func (e *Emulator) TrialSaturation(ctx context.Context, p *Plan, trial int64, failed switchnet.PartSet) (*Saturation, error) {
	return e.findSaturation(ctx, p.searchPlan(trial, failed))
}

// without returns the plan with some parts failed from cycle 0, beside those that its script leaves.
func (p *Plan) without(parts ...switchnet.Part) *Plan {
	failed := p.ScriptedFailures()
	Disturbance{Fail: parts}.applyTo(failed)
	return p.withFailed(failed)
}

// SaturationWithout searches for the saturation load with some parts failed, beside those that the script leaves.
func (e *Emulator) SaturationWithout(ctx context.Context, p *Plan, parts ...switchnet.Part) (*Saturation, error) {
	return e.findSaturation(ctx, p.without(parts...))
}

// BoundWithout returns the throughput bound with a part failed, beside those that the script leaves, or infinity if there is none.
// It follows the best routes, since those of a rule or of the load have no exact bound.
func (e *Emulator) BoundWithout(ctx context.Context, p *Plan, part switchnet.Part) (float64, error) {
	damaged := p.without(part)
	if n := &damaged.Network; n.Routing.ChoosesRoutes() || n.Routing.FollowsRule() {
		best := switchnet.Tunnel
		if n.Shortcuts && n.Routing.ChoosesRoutes() {
			best = switchnet.Shortcut
		} else if !n.Routing.TakesTunnels() {
			best = switchnet.NoTunnel
		}
		n.Routing, n.Rule, n.Shortcuts = best, nil, false
		n.VirtualChannels, n.DeadlockAvoidance = 1, switchnet.NoAvoidance // no packet moves
	}
	bound, err := e.boundOf(ctx, damaged)
	return bound.Load, err
}

// ceiling returns the throughput bound from which a search begins, or infinity if there is none to rely on.
func (e *Emulator) ceiling(ctx context.Context, damaged *Plan) (float64, error) {
	if !damaged.ofTrial {
		return math.Inf(1), nil
	}
	bound, err := e.boundOf(ctx, damaged)
	return bound.Ceiling(), err
}

// boundOf returns an infinite load if the plan has no bound.
func (e *Emulator) boundOf(ctx context.Context, damaged *Plan) (switchnet.Bound, error) {
	const (
		anyLoad = 1e-6 // the bound depends only on where packets go
		effort  = 20e6 // flit-hops
	)
	loaded := *damaged
	loaded.Traffic.Load = anyLoad
	t, err := e.begin(ctx, &loaded, loaded.Seed, loaded.script, undivided, Record{})
	if err != nil {
		return switchnet.Bound{}, err
	}
	if bound, known := t.net.Bound(effort); known {
		return bound, nil
	}
	return switchnet.Bound{Load: math.Inf(1)}, nil
}

// Delivered returns the share of the packets that were not lost at the load that was found, or NaN if none was.
func (s *Saturation) Delivered() float64 {
	for _, probe := range slices.Backward(s.Probes) {
		if t := probe.Tally.Traffic; probe.Verdict == saturation.Sustained && probe.Load == s.Load.Value {
			return 1 - float64(t.LostTotal())/float64(t.Generated)
		}
	}
	return math.NaN()
}

// Saw reports whether some probe had this verdict.
func (s *Saturation) Saw(v saturation.Verdict) bool {
	return slices.ContainsFunc(s.Probes, func(p saturation.Probe) bool { return p.Verdict == v })
}

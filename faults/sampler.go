package faults

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Sampler draws the random faults of a campaign. They depend only on the seed, the trial's index
// and the names of parts and groups. It is not safe for concurrent use.
type Sampler struct {
	plan    *Plan
	keys    []sample.Key // by cause
	chooser sample.Chooser
	// By address, if states can be corrupted.
	states  []sample.Key
	corrupt *sample.Chance

	block     int64    // the one that happened and corrupted hold, or -1
	happened  []uint64 // by cause, the trials in which it does
	corrupted []uint64 // by address, the trials in which its state is corrupted
}

// NewSampler returns the sampler of a plan, or the error of its CheckCampaign.
func NewSampler(p *Plan) (*Sampler, error) {
	if err := p.CheckCampaign(); err != nil {
		return nil, err
	}
	if p.Campaign.Model.Traits().Searched && p.found == nil {
		return nil, topology.Refuse("campaign.model", "%s has no random faults to draw; use count, or find the worst sets with campaign", p.Campaign.Model)
	}
	s, c := &Sampler{plan: p, keys: p.causeKeys()}, &p.Campaign
	if c.Corrupt > 0 && len(p.Protocols) > 0 {
		s.corrupt = sample.NewChance(c.Corrupt)
		for _, n := range p.Machine.Nodes() {
			s.states = append(s.states, sample.NewKey(p.Seed, fmt.Sprint("state/", n.Number)))
		}
	}
	return s.clone(), nil
}

// clone returns a sampler for another goroutine. It shares what never changes.
func (s *Sampler) clone() *Sampler {
	chooser := s.plan.Campaign.Model.impl().newChooser(s.plan, s.keys)
	return &Sampler{plan: s.plan, keys: s.keys, chooser: chooser, states: s.states, corrupt: s.corrupt, block: -1}
}

// Block gives each cause the trials of a block in which it happens. Bit i stands for trial i of
// the block. The result is valid until the sampler is asked about another block.
func (s *Sampler) Block(block int64) []uint64 {
	if block == s.block {
		return s.happened
	}
	if s.happened == nil {
		s.happened, s.corrupted = make([]uint64, len(s.keys)), make([]uint64, len(s.states))
	}
	s.block = block
	s.chooser.Fill(block, s.happened)
	for a, key := range s.states {
		s.corrupted[a] = s.corrupt.Block(key, block)
	}
	return s.happened
}

// trialWithin returns the random disturbances of a trial in order of time, one for each cycle that has any.
// They strike in some periods, if there are any.
func (s *Sampler) trialWithin(trial int64, periods []period) []Disturbance {
	var single []Disturbance
	if timed, ok := s.chooser.(timedChooser); ok {
		single = timed.disturbances(trial)
	}
	bit, system := uint64(1)<<(trial%sample.BlockTrials), cuts.System{Machine: s.plan.Machine, Groups: s.plan.groups}
	for c, trials := range s.Block(trial / sample.BlockTrials) {
		if trials&bit != 0 {
			parts := slices.Clone(system.Parts(cuts.Cause(c)))
			single = append(single, Disturbance{At: s.strike(s.keys[c], trial, parts, periods), Fail: parts})
		}
	}
	for a, trials := range s.corrupted {
		if trials&bit != 0 {
			single = append(single, Disturbance{At: s.strike(s.states[a], trial, nil, periods), Corrupt: []switchnet.Address{switchnet.Address(a)}})
		}
	}
	slices.SortStableFunc(single, byTime)
	merged := single[:0]
	for _, d := range single {
		if last := len(merged) - 1; last >= 0 && merged[last].At == d.At {
			merged[last].Fail = append(merged[last].Fail, d.Fail...)
			merged[last].Corrupt = append(merged[last].Corrupt, d.Corrupt...)
		} else {
			merged = append(merged, d)
		}
	}
	for i := range merged { // a part may fail both on its own and with a group
		slices.Sort(merged[i].Fail)
		merged[i].Fail = slices.Compact(merged[i].Fail)
	}
	return merged
}

// strikes reports whether a trial has any fault or corruption whose cycle campaign.strike decides.
func (s *Sampler) strikes(trial int64) bool {
	has := func(trials uint64) bool { return trials>>(trial%sample.BlockTrials)&1 != 0 }
	return slices.ContainsFunc(s.Block(trial/sample.BlockTrials), has) || slices.ContainsFunc(s.corrupted, has)
}

// strike draws the cycle at which some parts fail, or a state is corrupted. A fault has the same
// place within its period whatever the period's length, so compared designs meet it at the same stage.
func (s *Sampler) strike(key sample.Key, trial int64, parts []switchnet.Part, periods []period) switchnet.Cycle {
	if strike := s.plan.Campaign.Strike; !strike.During {
		return strike.At
	}
	within := s.plan.Run.firstHalf()
	// To move a fault past a scripted repair would change whether the machine survives.
	if len(periods) > 0 && (s.plan.HasWorkload() || !s.plan.repairsAny(parts)) {
		within = periods[key.Join(1).Below(trial, len(periods))]
	}
	return within.from + switchnet.Cycle(key.Below(trial, int(within.until-within.from)))
}

// scriptBesideSampler returns what a trial takes from the script, and not from its sampler.
func (p *Plan) scriptBesideSampler() []Disturbance {
	if !p.Campaign.Model.Traits().Timed {
		return p.script
	}
	script := slices.Clone(p.script)
	for i := range script {
		script[i].Fail, script[i].Repair = nil, nil
	}
	return script
}

// period is the cycles from one until just before another.
type period struct{ from, until switchnet.Cycle }

// firstHalf returns the first half of the measured cycles. Only a fixed Strike.At can be later.
func (r RunLength) firstHalf() period { return period{r.Warmup, r.Warmup + (r.Cycles+1)/2} }

func (p *Plan) followsProtocols() bool { return p.Campaign.Strike.During && p.Campaign.Strike.Auto }

// firstRunningCycle is the first cycle in which a fault finds a protocol running. A fault in its start cycle would come before it starts.
func firstRunningCycle(spec protocol.Spec) switchnet.Cycle {
	return switchnet.Cycle(spec.Needs().Start) + 1
}

func (p *Plan) startsLate(spec protocol.Spec) bool {
	return firstRunningCycle(spec) >= p.Run.firstHalf().until
}

func (p *Plan) repairsAny(parts []switchnet.Part) bool {
	return slices.ContainsFunc(p.script, func(d Disturbance) bool {
		return slices.ContainsFunc(d.Repair, func(part switchnet.Part) bool { return slices.Contains(parts, part) })
	})
}

// strikePeriods returns the periods in which a trial's faults meet the job or else the protocols, or none if its strikes do not follow them.
// dry is the trial's unstruckJob.
func (e *Emulator) strikePeriods(ctx context.Context, dry *trial, trial int64, seed uint64) ([]period, error) {
	p := e.plan
	if dry != nil && p.Campaign.Strike.During {
		until := dry.plan.Run.End()
		if !p.Campaign.Strike.Auto {
			until = dry.plan.Run.firstHalf().until
		}
		return []period{{1, max(2, until)}}, nil
	}
	if !p.followsProtocols() || len(p.Protocols) == 0 || !e.sampler.strikes(trial) {
		return nil, nil
	}
	runs, err := e.dryRun(ctx, seed)
	if err != nil {
		return nil, err
	}
	periods, half := overlaps(runs), p.Run.firstHalf()
	for i, shared := range periods {
		if shared.until == half.until { // the protocols keep running, so the faults wait for the warm-up
			periods[i].from = max(shared.from, half.from)
		}
	}
	return periods, nil
}

// dryRun returns when each protocol runs in a trial without its random faults, up to the middle of the measured
// cycles. The real trial is the same until its first fault. Nothing is emulated for an endless protocol.
func (e *Emulator) dryRun(ctx context.Context, seed uint64) ([]period, error) {
	p := e.plan
	limit := p.Run.firstHalf().until
	runs := make([]period, len(p.Protocols))
	var awaited []int
	for i, spec := range p.Protocols {
		runs[i] = period{firstRunningCycle(spec), limit}
		if !spec.Needs().Endless && !p.startsLate(spec) {
			awaited = append(awaited, i)
		}
	}
	if len(awaited) == 0 {
		return runs, nil
	}
	t, err := e.begin(ctx, p, seed, p.script, undivided, Record{})
	if err != nil {
		return nil, err
	}
	// A protocol that counts as finished from its start has no goal. It runs until it is at rest.
	hasGoal := make([]bool, len(runs))
	ended := func(i int) bool {
		if t.net.Now() < runs[i].from {
			return false
		}
		activity := t.host.Activity(i)
		hasGoal[i] = hasGoal[i] || !activity.Finished
		over := activity.AtRest || activity.Finished && hasGoal[i]
		if over {
			runs[i].until = activity.LastAction + 1
		}
		return over
	}
	t.await(limit, func() bool {
		awaited = slices.DeleteFunc(awaited, ended)
		return len(awaited) == 0
	})
	return runs, ctx.Err()
}

// overlaps returns the periods in which faults strike. If all protocols run at once for some cycles, that is the only period.
// Otherwise there are as few periods as possible, so that each protocol runs throughout one of them.
func overlaps(runs []period) (shared []period) {
	runs = slices.DeleteFunc(runs, func(r period) bool { return r.from >= r.until })
	slices.SortFunc(runs, func(a, b period) int { return cmp.Compare(a.until, b.until) })
	for _, r := range runs {
		if last := len(shared) - 1; last >= 0 && r.from < shared[last].until {
			shared[last].from = max(shared[last].from, r.from)
		} else {
			shared = append(shared, r)
		}
	}
	return shared
}

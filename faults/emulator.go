package faults

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/faults/internal/ranks"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/saturation"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
)

// Emulator runs plans cycle by cycle. It keeps its network and protocols from one trial to the next
// for as long as they fit, which never shows in a result. The zero value is ready to use.
// Give each goroutine its own.
type Emulator struct {
	plan    *Plan
	net     *switchnet.Network
	host    *host.Host
	job     *ranks.Job // nil without a workload
	healthy virtualnode.Service
	sampler *Sampler // nil until a campaign needs it
}

// Run emulates a plan once, with its scripted faults alone. Under FindSaturation it first searches
// for the highest load that is sustained, and then runs at that load, or without traffic if there is none.
func (e *Emulator) Run(ctx context.Context, p *Plan, record Record) (*Result, error) {
	var found *Saturation
	if p.FindSaturation {
		var err error
		found, err = e.findSaturation(ctx, p)
		if err != nil {
			return nil, err
		}
		loaded := *p
		p = &loaded
		if found.Load.Value > 0 {
			p.Traffic.Load = found.Load.Value
		}
	}
	phasing := undivided
	if p.Traffic.Load > 0 && p.scriptsLate() {
		phasing = withinRun
	}
	t, err := e.emulate(ctx, p, p.Seed, p.script, phasing, record)
	if err != nil {
		return nil, err
	}
	t.result.Saturation = found
	if found != nil && t.unchanged() {
		t.result.Trend = min(t.result.Trend, queueing.Drifting) // a probe at least as long has sustained this load
	}
	r, err := t.finish()
	if err == nil && found != nil && r.Halted { // the probes knew of its faults from the start
		found.Load, found.figures = stats.Exactly(0), nil
	}
	return r, err
}

// Search returns the Saturation of a Run, and leaves out the run at its load where that cannot change it.
func (e *Emulator) Search(ctx context.Context, p *Plan) (*Saturation, error) {
	if len(p.script) == 0 {
		return e.findSaturation(ctx, p)
	}
	r, err := e.Run(ctx, p, Record{})
	if err != nil {
		return nil, err
	}
	return r.Saturation, nil
}

func (p *Plan) searchEffort() saturation.Effort {
	switch {
	case p.ofTrial:
		return saturation.Thrifty
	case p.Brief:
		return saturation.Brief
	}
	return saturation.Thorough
}

// findSaturation searches on the machine as its script leaves it.
func (e *Emulator) findSaturation(ctx context.Context, p *Plan) (*Saturation, error) {
	damaged := p.AfterScript()
	ceiling, err := e.ceiling(ctx, damaged)
	if err != nil {
		return nil, err
	}
	var (
		figures []Figures // by probe
		bound   *switchnet.Bound
	)
	allowance := cmp.Or(p.MostSteps, math.Inf(1)) / p.hopSteps()
	load, probes, err := saturation.Search(p.queueing(), p.searchEffort(), ceiling, allowance, func(r queueing.Setup, stopFrom switchnet.Cycle) (saturation.Outcome, error) {
		probe := *damaged
		probe.Traffic.Load, probe.Run.Warmup, probe.Run.Cycles = r.Load, r.Warmup, r.Cycles
		t, err := e.begin(ctx, &probe, p.Seed, probe.script, undivided, Record{Figures: true})
		if err != nil {
			return saturation.Outcome{}, err
		}
		t.stopFrom, t.stopBacklog = stopFrom, r.OverloadBacklog()
		queues := t.measure()
		var f Figures
		if queues.Stationary {
			f = t.result.Figures(&probe)
		}
		if bound == nil {
			bound = t.bound()
		}
		figures = append(figures, f)
		return saturation.Outcome{
			Queues: queues, Deadlocked: t.deadlock != nil, Backlog: t.net.Backlog(), Cycles: t.result.MeasuredCycles, Tally: t.result.Measured,
			Bound: bound,
		}, ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	var sustained Figures
	for i, probe := range probes {
		if probe.Verdict == saturation.Sustained {
			sustained = figures[i]
		}
	}
	found := &Saturation{Load: load, Probes: probes}
	if load.Value > 0 && float64(p.Run.Warmup) < sustained.Delays[switchnet.Latency].Mean.Value {
		found.figures = &sustained
	}
	return found, nil
}

// Trial emulates one trial of a plan's campaign. Trials count from 0.
// Under FindSaturation it is a Run of the machine as the trial's faults leave it.
func (e *Emulator) Trial(ctx context.Context, p *Plan, index int64, record Record) (*Result, error) {
	if index < 0 {
		return nil, fmt.Errorf("there is no trial %d; trials count from 0", index)
	}
	err := e.fit(p)
	if err == nil && e.sampler == nil {
		e.sampler, err = NewSampler(p)
	}
	if err != nil {
		return nil, err
	}
	if p.FindSaturation {
		return e.Run(ctx, p.searchPlan(index, e.sampler.Failures(index)), record)
	}
	seed := p.trialSeed(index)
	dry, err := e.unstruckJob(ctx, index, seed)
	if err != nil {
		return nil, err
	}
	periods, err := e.strikePeriods(ctx, dry, index, seed)
	if err != nil {
		return nil, err
	}
	disturbances := slices.Concat(p.scriptBesideSampler(), e.sampler.trialWithin(index, periods))
	slices.SortStableFunc(disturbances, byTime)
	phasing := undivided
	if p.Phased() {
		phasing = extended
	}
	t, err := e.emulate(ctx, p, seed, disturbances, phasing, record)
	if err != nil {
		return nil, err
	}
	if p.TimesUnstruck {
		t.result.Job.Unstruck = new(cmp.Or(dry, t).result.Job.Result)
	}
	return t.finish()
}

func (p *Plan) trialSeed(trial int64) uint64 { return sample.NewKey(p.Seed, "trial").Draw(trial) }

// fit keeps the network and the protocols if they suit a plan, and otherwise builds new ones.
func (e *Emulator) fit(p *Plan) (err error) {
	if e.plan == p {
		return nil
	}
	if e.plan == nil || e.plan.Machine != p.Machine || e.plan.Network != p.Network {
		*e = Emulator{healthy: p.Serve(nil)} // lets the old network go before the new one is made
		e.net, err = switchnet.New(p.Machine.Hardware(), p.Network)
		if err != nil {
			return err
		}
	}
	if e.host == nil || !reflect.DeepEqual(e.plan.Protocols, p.Protocols) {
		e.host, err = host.New(p.Machine, p.Network, p.Protocols)
		if err != nil {
			e.plan = nil
			return err
		}
	}
	e.plan, e.sampler, e.job = p, nil, nil
	if p.HasWorkload() {
		e.job = ranks.New(p.Machine, p.Network, p.job)
	}
	return nil
}

// begin returns a trial at its cycle 0.
func (e *Emulator) begin(ctx context.Context, p *Plan, seed uint64, disturbances []Disturbance, phasing phasing, record Record) (*trial, error) {
	if err := e.fit(p); err != nil {
		return nil, err
	}
	t := &trial{Emulator: e, plan: p, ctx: ctx, record: record, result: &Result{Load: p.Traffic.Load}, upcoming: disturbances}
	t.phases = phases{phasing: phasing, current: noPhase, damagedLength: p.damagedCycles()}
	return t, t.start(seed)
}

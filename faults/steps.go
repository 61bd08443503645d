package faults

import (
	"context"
	"math"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/switchnet"
)

// This file reckons work in steps, so that a study can keep to a budget without a clock.
// A step is about 30 ns, as in a cuts.Effort. An emulated flit takes about one for each hop.

// Limited returns an effort, or the plan's MostSteps if those are fewer.
func (p *Plan) Limited(effort cuts.Effort) cuts.Effort {
	if p.MostSteps > 0 {
		return min(effort, cuts.Effort(math.Ceil(p.MostSteps)))
	}
	return effort
}

// TrialsWithin returns the structural trials, in whole blocks, that take about so many steps.
// It tries a few, since one that splits the network or strains a least speed costs far more than TrialWork says.
func (p *Plan) TrialsWithin(ctx context.Context, steps float64) (int64, error) {
	const workPerStep, lanes, blocks = 300, 8, 128
	e, err := NewEvaluator(p)
	if err != nil {
		return 0, err
	}
	each, tried := p.TrialWork()/workPerStep, 0.0
	for ; tried == 0 || tried < blocks && float64(e.batch.Steps)+tried*sample.BlockTrials*each < steps/16 && ctx.Err() == nil; tried++ {
		e.draw(int64(tried))
		for part := range e.batch.Failed {
			e.batch.Failed[part] &= 1<<lanes - 1
		}
		e.batch.Serve()
	}
	return wholeBlocks(steps / (each + float64(e.batch.Steps)/(tried*lanes))), ctx.Err()
}

// StartSteps guesses what an emulation takes to find its routes.
func (p *Plan) StartSteps() float64 {
	h := p.Machine.Hardware()
	return float64(h.Addresses+8) * float64(h.Parts()) / 3
}

// BoundSteps guesses those of Emulator.BoundWithout.
func (p *Plan) BoundSteps() float64 { return 2 * p.StartSteps() }

// hopSteps guesses what one hop of a flit takes. A large machine does not fit the processor's cache.
func (p *Plan) hopSteps() float64 {
	steps := 0.7 + float64(p.Machine.Hardware().Parts())/50_000
	if p.Network.Switching == switchnet.Wormhole {
		return 3 * steps
	}
	return steps
}

// CycleSteps guesses what one emulated cycle takes at a load.
func (p *Plan) CycleSteps(load float64) float64 {
	const accessLinks = 3
	h := p.Machine.Hardware()
	hops, _ := p.Machine.Graph().TerminalHops() // 0 if the graph is split
	if p.Network.Routing.ChoosesRoutes() {
		hops *= 2
	}
	flits := load*p.Capacity(1) + float64(len(p.Traffic.Trace)*p.Traffic.PacketFlits)/float64(p.Run.End())
	return 1 + p.hopSteps()*min(flits*(hops+accessLinks), 2*float64(len(h.Links)))
}

// RunSteps guesses the steps of a run at the plan's load: those that do not depend on its length, and the others.
func (p *Plan) RunSteps() (fixed, cycles float64) {
	runs := 1.0
	if p.scriptsLate() { // the machine that the script leaves has a run of its own
		runs = 2
	}
	return runs * p.StartSteps(), runs * float64(p.Run.End()) * p.CycleSteps(p.Traffic.Load)
}

// SearchSteps is RunSteps for the first round of a brief search for saturation, which it cannot do without.
func (p *Plan) SearchSteps() (fixed, cycles float64) {
	const probes, load = 6, 0.7
	return probes * p.StartSteps(), probes * float64(p.Run.Warmup+p.Run.Cycles/4) * p.CycleSteps(load)
}

// Within returns a plan whose work keeps to so many steps, given that of this one. If it must shorten the run, its script
// applies from cycle 0. It returns nil if the run would get too short to mean anything, or would drop part of a trace.
func (p *Plan) Within(steps, fixed, cycles float64) *Plan {
	const crossings = 4 // of the network, in the warm-up
	q := *p
	if share := (steps - fixed) / cycles; share < 1 {
		length, least := share*float64(p.Run.End()), crossings*p.queueing().Crossing()
		if length < 5*least || p.Traffic.Pattern == switchnet.Traced {
			return nil
		}
		q = *p.AfterScript()
		q.Run.Warmup = switchnet.Cycle(max(share*float64(p.Run.Warmup), least))
		q.Run.Cycles = switchnet.Cycle(length) - min(q.Run.Warmup, switchnet.Cycle(length/2))
	}
	q.MostSteps = steps
	return &q
}

// Steps counts those that a search on a plan took.
func (s *Saturation) Steps(p *Plan) (steps float64) {
	for _, probe := range s.Probes {
		// The tally leaves out the warm-up.
		steps += p.StartSteps() + p.hopSteps()*float64(probe.Tally.FlitHops)*(1+float64(p.Run.Warmup)/float64(max(probe.Cycles, 1)))
	}
	return steps
}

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

// StartSteps guesses what an emulation takes to find its routes, on a machine of so many nodes and parts.
func StartSteps(nodes, parts int) float64 { return float64(nodes+8) * float64(parts) / 3 }

func (p *Plan) startSteps() float64 {
	return StartSteps(len(p.Machine.Nodes()), p.Machine.Hardware().Parts())
}

// BoundSteps guesses those of Emulator.BoundWithout.
func (p *Plan) BoundSteps() float64 { return 2 * p.startSteps() }

// hopSteps guesses what one hop of a flit takes. A large machine does not fit the processor's cache.
func (p *Plan) hopSteps() float64 {
	steps := 0.7 + float64(p.Machine.Hardware().Parts())/50_000
	if p.Network.Switching == switchnet.Wormhole {
		return 3 * steps
	}
	return steps
}

// cycleSteps guesses what one emulated cycle takes at a load.
func (p *Plan) cycleSteps(load float64) float64 {
	const accessLinks = 3
	h := p.Machine.Hardware()
	hops, _ := p.Machine.Graph().TerminalHops() // 0 if the graph is split
	if p.Network.Routing.ChoosesRoutes() {
		hops *= 2
	}
	flits := load*p.Capacity(1) + float64(len(p.Traffic.Trace)*p.Traffic.PacketFlits)/float64(p.Run.End())
	return 1 + p.hopSteps()*min(flits*(hops+accessLinks), 2*float64(len(h.Links)))
}

// RunWithin returns a plan whose run at its load takes about so many steps at most. See within.
func (p *Plan) RunWithin(steps float64) *Plan {
	const crossings = 16
	runs := 1.0
	if p.scriptsLate() { // the machine that the script leaves has a run of its own
		runs = 2
	}
	return p.within(steps, (steps/runs-p.startSteps())/(float64(p.Run.End())*p.cycleSteps(p.Traffic.Load)), crossings)
}

// SearchWithin is RunWithin for a brief search for saturation, whose first probes have a quarter of the measured cycles.
func (p *Plan) SearchWithin(steps float64) *Plan {
	const probes, load, crossings = 6, 0.7, 120
	return p.within(steps, (steps/probes-p.startSteps())/(float64(p.Run.Warmup+p.Run.Cycles/4)*p.cycleSteps(load)), crossings)
}

// within returns the plan with so many MostSteps, and at most a share of its cycles. A shortened run knows of the script's faults from cycle 0.
// It returns nil rather than drop part of a trace, or measure for less than so many crossings of the network.
func (p *Plan) within(steps, share, crossings float64) *Plan {
	const warmupCrossings = 4
	q := *p
	if share < 1 {
		crossing, cycles := p.queueing().Crossing(), share*float64(p.Run.Cycles)
		if cycles < crossings*crossing || p.Traffic.Pattern == switchnet.Traced {
			return nil
		}
		q = *p.AfterScript()
		q.Run.Warmup = min(p.Run.Warmup, switchnet.Cycle(max(share*float64(p.Run.Warmup), warmupCrossings*crossing)))
		q.Run.Cycles = switchnet.Cycle(cycles)
	}
	q.MostSteps = steps
	return &q
}

// Steps counts those that a search on a plan took.
func (s *Saturation) Steps(p *Plan) (steps float64) {
	for _, probe := range s.Probes {
		// The tally leaves out the warm-up.
		steps += p.startSteps() + p.hopSteps()*float64(probe.Tally.FlitHops)*(1+float64(p.Run.Warmup)/float64(max(probe.Cycles, 1)))
	}
	return steps
}

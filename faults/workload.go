package faults

import (
	"cmp"
	"math/bits"

	"github.com/tritnet/tritnet/faults/internal/ranks"
	"github.com/tritnet/tritnet/internal/goal"
	"github.com/tritnet/tritnet/internal/program"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// Workload is an application that starts at cycle 0. The run lasts until it ends, so Run.Warmup and Run.Cycles
// are not read. Traffic runs beside it, unless Traffic.Load is set to 0.
type Workload struct {
	Kind      WorkloadKind // empty for none
	Algorithm Algorithm    // of AllReduce and AllGather
	// Bytes is the whole vector of AllReduce and Broadcast, and otherwise what one rank sends to one other.
	Bytes      int64
	Dimensions int // of Stencil
	Ranks      int // 0 for one at each terminal
	// Schedule is what GOAL runs, and gives its ranks. Path is the file that package configs has read it from.
	Schedule      *Schedule
	Path          string
	CycleNs       float64 // the nanoseconds of a cycle, for the times in the Schedule
	Iterations    int64
	ComputeCycles int64 // at the start of each iteration, at speed P
	Placement     Placement
	Checkpoint    Checkpoint
}

// Checkpoint says when the ranks save their state. With the zero value they never do.
type Checkpoint struct {
	Every  int64 // iterations
	Cycles int64 // to write or read one, at speed P
}

// WorkloadKind says what the ranks do in an iteration.
type WorkloadKind string

// The kinds of workload.
const (
	AllReduce WorkloadKind = "all-reduce"
	AllToAll  WorkloadKind = "all-to-all"
	AllGather WorkloadKind = "all-gather"
	Broadcast WorkloadKind = "broadcast"
	Stencil   WorkloadKind = "stencil"
	GOAL      WorkloadKind = "goal"
)

// Choices lists the kinds.
func (WorkloadKind) Choices() []WorkloadKind {
	return []WorkloadKind{AllReduce, AllToAll, AllGather, Broadcast, Stencil, GOAL}
}

// Algorithm says how a collective is carried out.
type Algorithm string

// The algorithms.
const (
	Ring              Algorithm = "ring"
	RecursiveDoubling Algorithm = "recursive-doubling"
)

// Choices lists the algorithms.
func (Algorithm) Choices() []Algorithm { return []Algorithm{Ring, RecursiveDoubling} }

// Placement says which terminals the ranks get.
type Placement string

// The placements.
const (
	LinearPlacement Placement = "linear" // the first, in node order
	RandomPlacement Placement = "random"
)

// Choices lists the placements.
func (Placement) Choices() []Placement { return []Placement{LinearPlacement, RandomPlacement} }

// Limits on a workload.
const (
	MaxJobCycles  switchnet.Cycle = 900_000_000 // which leaves the rest of switchnet.MaxCycle for settling
	MaxIterations                 = 1_000_000
	MaxBytes                      = 1 << 36
	MaxDimensions                 = 6
	MinCycleNs                    = 0.001
	MaxCycleNs                    = 1e9
)

// DefaultWorkload returns the defaults of the experiment file, which lack a Kind.
func DefaultWorkload() Workload {
	return Workload{Algorithm: Ring, Bytes: 65536, Dimensions: 2, CycleNs: 1, Iterations: 1, Placement: LinearPlacement}
}

// HasWorkload reports whether an application runs.
func (e *Experiment) HasWorkload() bool { return e.Workload.Kind != "" }

func (e *Experiment) checkWorkload() error {
	if !e.HasWorkload() {
		return nil
	}
	const longest = int64(MaxJobCycles)
	w := &e.Workload
	if err := cmp.Or(
		setting.CheckWord("workload.kind", w.Kind),
		setting.CheckWord("workload.algorithm", w.Algorithm),
		setting.CheckWord("workload.placement", w.Placement),
		setting.CheckRange("workload.bytes", w.Bytes, 0, MaxBytes),
		setting.CheckRange("workload.dimensions", w.Dimensions, 1, MaxDimensions),
		setting.CheckRange("workload.cycle_ns", w.CycleNs, MinCycleNs, MaxCycleNs),
		setting.CheckRange("workload.iterations", w.Iterations, 1, MaxIterations),
		setting.CheckRange("workload.compute_cycles", w.ComputeCycles, 0, longest),
		setting.CheckRange("workload.checkpoint.every", w.Checkpoint.Every, 0, MaxIterations),
		setting.CheckRange("workload.checkpoint.cycles", w.Checkpoint.Cycles, 0, longest),
	); err != nil {
		return err
	}
	switch {
	case w.Ranks < 0:
		return topology.Refuse("workload.ranks", "%d is negative; use 0 or more, where 0 or null gives each terminal a rank", w.Ranks)
	case w.Checkpoint.Cycles > 0 && w.Checkpoint.Every == 0:
		return topology.Refuse("workload.checkpoint.cycles", "no checkpoint would be written; add `every`, in iterations")
	case e.FindSaturation:
		return topology.Refuse("traffic.load", "the search for saturation cannot run beside a workload; give a number, or remove the workload")
	}
	for _, spec := range e.Protocols {
		if spec.Needs().FillsRun {
			return topology.Refuse("protocols."+spec.Kind(),
				"it is an application itself, and cannot share the processors and the length of the run with a workload; remove one of the two")
		}
	}
	return nil
}

// resolveWorkload makes the job for the plan's machine.
func (p *Plan) resolveWorkload() error {
	if !p.HasWorkload() {
		return nil
	}
	w, terminals := &p.Workload, len(p.Machine.Hardware().Terminals)
	if w.Kind == GOAL {
		if err := w.checkSchedule(terminals, p.Network); err != nil {
			return err
		}
	} else if w.Ranks > terminals {
		return topology.Refuse("workload.ranks", "the machine has room for %d ranks, one at each terminal, and not for %d; use fewer, or a larger machine",
			terminals, w.Ranks)
	}
	p.job = ranks.Spec{
		Program: w.program(cmp.Or(w.Ranks, terminals)), Iterations: w.Iterations, ComputeCycles: w.ComputeCycles,
		Scattered: w.Placement == RandomPlacement, CheckpointEvery: w.Checkpoint.Every, CheckpointCycles: w.Checkpoint.Cycles,
	}
	if least := p.job.LeastCycles(p.Network); least >= float64(MaxJobCycles) {
		return topology.Refuse("workload", "the job would take at least %.3g cycles, past the limit of %d; lower iterations, compute_cycles or bytes",
			least, MaxJobCycles)
	}
	return nil
}

// mostMessages estimates how many are sent and not yet received. The root of a broadcast waits for nobody, so it can be all iterations ahead.
func (w *Workload) mostMessages(ranks int) float64 {
	if w.Kind == Broadcast {
		return float64(ranks) + float64(w.Iterations)*float64(bits.Len(uint(ranks)))
	}
	return 4 * float64(w.Dimensions) * float64(ranks)
}

func (w *Workload) program(ranks int) program.Program {
	switch doubling := w.Algorithm == RecursiveDoubling; {
	case w.Kind == GOAL:
		return goal.Program(w.Schedule, w.CycleNs)
	case w.Kind == AllReduce && doubling:
		return program.DoublingAllReduce(ranks, w.Bytes)
	case w.Kind == AllReduce:
		return program.RingAllReduce(ranks, w.Bytes)
	case w.Kind == AllGather && doubling:
		return program.DoublingAllGather(ranks, w.Bytes)
	case w.Kind == AllGather:
		return program.RingAllGather(ranks, w.Bytes)
	case w.Kind == AllToAll:
		return program.AllToAll(ranks, w.Bytes)
	case w.Kind == Broadcast:
		return program.Broadcast(ranks, w.Bytes)
	}
	return program.Stencil(ranks, w.Dimensions, w.Bytes)
}

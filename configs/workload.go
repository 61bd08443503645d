package configs

import (
	"math"

	"github.com/tritnet/tritnet/faults"
)

func workloadKeys(e *settings) section {
	const longest = float64(faults.MaxJobCycles)
	w := &e.Workload
	runs := with("kind", &w.Kind)
	builtIn, fromFile := unless("kind", &w.Kind, faults.GOAL), when("kind", &w.Kind, faults.GOAL)
	return section{
		field("kind", &w.Kind, "what the ranks do in each iteration; with one, `traffic.load` defaults to 0").nullable(),
		field("algorithm", &w.Algorithm, "how the ranks exchange their data").only(runs, when("kind", &w.Kind, faults.AllReduce, faults.AllGather)),
		field("bytes", &w.Bytes, "the whole vector of `all-reduce` and `broadcast`; otherwise what one rank sends to one other").
			within(0, faults.MaxBytes).only(runs, builtIn),
		field("dimensions", &w.Dimensions, "of the grid of ranks").within(1, faults.MaxDimensions).only(runs, when("kind", &w.Kind, faults.Stencil)),
		field("ranks", &w.Ranks, "how many there are; by default, and at most, one for each terminal").nullable().within(0, math.Inf(1)).only(runs, builtIn),
		custom("path", filePath{&w.Path, &e.shownSchedule}, "a GOAL file").required().only(fromFile),
		field("cycle_ns", &w.CycleNs, "the nanoseconds of a cycle, for the times in that file").within(faults.MinCycleNs, faults.MaxCycleNs).only(fromFile),
		field("iterations", &w.Iterations, "how often each rank computes and then communicates").within(1, faults.MaxIterations).only(runs),
		field("compute_cycles", &w.ComputeCycles, "per iteration, at speed P").within(0, longest).only(runs),
		field("placement", &w.Placement, "ranks take the terminals in node order, or at random").only(runs),
		custom("checkpoint", section{
			field("every", &w.Checkpoint.Every, "iterations between two checkpoints, or 0 for none").within(0, faults.MaxIterations),
			field("cycles", &w.Checkpoint.Cycles, "for a rank to write or read one, at speed P").within(0, longest),
		}, "as `{every: 10, cycles: 500}`; without it, a restart is from the beginning").only(runs),
	}
}

package faults

import (
	"io"

	"github.com/tritnet/tritnet/internal/goal"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// Schedule is what a GOAL file holds; its methods Ranks and Operations count those. It never changes, so experiments may share it.
type Schedule = goal.Schedule

// ReadGOAL reads a schedule in the text format of LogGOPSim and ATLAHS, for Workload.Schedule. A mistake in it is a *graphfile.Error.
func ReadGOAL(r io.Reader) (*Schedule, error) { return goal.Read(r) }

// checkSchedule refuses one that a machine has no room for, or that would outlast the longest run.
func (w *Workload) checkSchedule(terminals int, c switchnet.Config) error {
	if w.Schedule == nil {
		return topology.Refuse("workload.path", "no schedule has been read; set Workload.Schedule to what ReadGOAL returns")
	}
	if ranks := w.Schedule.Ranks(); ranks > terminals {
		return topology.Refuse("workload.path", "the schedule has %d ranks, but the machine has room for %d, one at each terminal; use a larger machine", ranks, terminals)
	}
	nanoseconds, bytes := w.Schedule.Demands()
	if least := float64(w.Iterations) * max(nanoseconds/w.CycleNs, float64(c.FlitsOf(bytes))); least >= float64(MaxJobCycles) {
		return topology.Refuse("workload.cycle_ns", "the schedule of workload.path would take at least %.3g cycles, past the limit of %d; "+
			"make cycles more than %.3g times as long, and raise network.flit_bytes alike to keep the bandwidth", least, MaxJobCycles, least/float64(MaxJobCycles))
	}
	return nil
}

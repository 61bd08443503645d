package faults

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/faults/internal/saturation"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Result is what one trial showed. The probes that end it are in none of its figures.
type Result struct {
	// Load is the plan's, or the one that Saturation found.
	Load       float64
	Saturation *Saturation // nil unless the plan asks for it
	// Service follows from the parts that are really failed at the end, or would be but for a deadlock.
	Service virtualnode.Service
	// Serving is Service, unless the main island has no quorum. It is then what the island with the quorum serves, or nothing.
	Serving virtualnode.Service
	Trend   queueing.Trend
	// Deadlock, unless nil, is a cycle of channels that wait for one another. The trial ended when it was found.
	Deadlock []switchnet.Channel
	// Settled says that routes, packets and protocols came to rest within Run.Settle.
	Settled bool
	// Shortfall says why the machine has not recovered. It is empty if it has.
	Shortfall string
	// NoQuorum says that the machine survives, and cannot recover for want of a quorum.
	NoQuorum bool
	// Halted says that no island has a quorum, whether the machine survives or not. It delivers nothing.
	Halted bool
	// RanTwice says that a node was served under two views at once, which the leases must rule out.
	RanTwice bool
	// Excused says that the only shortfall is a protocol outside its fault assumptions, which is no finding.
	Excused bool
	End     switchnet.Cycle // the cycles that the trial ran
	// LastArrival is the cycle in which the last traffic packet arrived, or NotYet.
	LastArrival  switchnet.Cycle
	LongMessages switchnet.LongMessages // of a trace, over the whole trial

	Spans Spans
	// Late counts the packets that Measured and Delays include although they arrived after the measured cycles, since a recovery held some back.
	Late int64
	// Stranded counts the packets that waited for a recovery when the measured cycles ended, and whose delays Delays lacks.
	Stranded int64

	MeasuredCycles  switchnet.Cycle // Run.Cycles, unless a deadlock came first or there is a workload
	Total, Measured switchnet.Tally
	Delays          switchnet.Histograms // of the packets that arrived in the measured cycles
	RelayCycles     int64                // that all processors spent relaying in those, if Complete
	Phased          bool                 // if not, Damaged is all the measured cycles
	Phases          [Phases]PhaseResult
	Recoveries      []Recovery
	Protocols       []protocol.Result
	Job             *JobResult // nil without a workload

	Batches  []Snapshot           // at the start of the measured cycles and after each of their equal parts
	Flows    []switchnet.NodeFlow // by address
	Pairs    []switchnet.Pair
	Usage    *Usage           // nil unless Complete
	Bound    *switchnet.Bound // of the machine at the end; nil without traffic, or if it would slow the run too much
	Timeline []Window
	Log      []Entry
}

// Spans holds the settings whose defaults depend on the machine, as a trial used them.
type Spans struct {
	Settle       switchnet.Cycle
	Route, Lease switchnet.Cycle // Lease is 0 if the devices never had to recover by themselves
}

// Saturated reports whether the pending packets grew steadily in the measured cycles.
func (r *Result) Saturated() bool { return r.Trend.Saturated() }

// Complete reports whether all measured cycles ran.
func (r *Result) Complete(p *Plan) bool { return r.MeasuredCycles == p.Run.Cycles || p.HasWorkload() }

// LeastServed returns the least share of its packets that any node got through in the measured cycles, or NaN if none had any.
// Unlike a measure of equality, it cannot rise because other nodes are served worse. The run needs Record.Figures.
// It is also NaN if the run is so short that leaving out its grace would raise the share by over a twentieth.
func (r *Result) LeastServed(p *Plan) float64 {
	p = p.lasting(r.MeasuredCycles)
	least := math.NaN()
	if p.grace() > p.Run.Cycles/20 {
		return least
	}
	for _, f := range r.Flows {
		if share := min(1, float64(f.Sent)/float64(f.Due)); f.Due > 0 && !(share >= least) {
			least = share
		}
	}
	return least
}

// grace returns the last measured cycles, whose packets may just be on their way at the end.
func (p *Plan) grace() switchnet.Cycle {
	return max(p.Run.Cycles/100, switchnet.Cycle(min(p.queueing().Crossing(), float64(p.Run.Cycles))))
}

// Recovered reports whether the machine survives, traffic flows between all nodes again,
// and every protocol meets its properties.
func (r *Result) Recovered() bool { return r.Shortfall == "" }

// Whole reports whether every node was served from the first cycle to the last, but for the time that replacement takes.
func (r *Result) Whole() bool {
	return r.Service.Survives && !slices.ContainsFunc(r.Recoveries, func(r Recovery) bool { return r.NodeLost })
}

// WorstRecovery returns the longest recovery time of any event, or 0.
func (r *Result) WorstRecovery() (cycles switchnet.Cycle) {
	for _, event := range r.Recoveries {
		cycles = max(cycles, event.Recovered)
	}
	return cycles
}

// Violations counts those of all protocols, and one more if a node ran twice.
func (r *Result) Violations() (n int64) {
	if r.RanTwice {
		n++
	}
	for _, p := range r.Protocols {
		n += p.Violations
	}
	return n
}

// NotYet stands for a span of cycles that had not ended when the trial did.
const NotYet switchnet.Cycle = -1

// Recovery follows one event that failed or repaired parts. Its spans count from At, or are NotYet.
type Recovery struct {
	At           switchnet.Cycle
	Fail, Repair []switchnet.Part
	Detected     switchnet.Cycle // until the neighbours noticed
	Rerouted     switchnet.Cycle // until the last device had its new routes
	// Recovered lasts until the last affected packet arrived and the last new server started, and at least as long as Rerouted.
	// It never ends if the event leaves a node lost, or nodes that the routing cannot join.
	Recovered switchnet.Cycle
	NodeLost  bool // just after the event, or when the routes had followed it
	switchnet.Damage
}

// Snapshot holds the counts of a trial up to a cycle.
type Snapshot struct {
	Cycle  switchnet.Cycle
	Tally  switchnet.Tally
	Delays switchnet.Histograms
}

// Window is one row of a timeline.
type Window struct {
	Start, Cycles switchnet.Cycle
	Tally         switchnet.Tally // of these cycles alone
	// At its end. A role counts only while its processor has it and can do its work.
	Backlog                  int64
	NodesServed, Performance int
}

// Saturation is the outcome of a search for the highest load that a network sustains.
type Saturation struct {
	// Load has, as its value and its low bound, the highest load that a probe sustained, and as its high
	// bound the lowest that one did not. A bound that no probe gave is NaN, except that no load exceeds 1.
	Load   table.Estimate
	Probes []saturation.Probe // in the order in which they ran

	// Those of the probe that sustained the load, if the plan's own warm-up is too short for the network to fill.
	figures *Figures
}

// FromProbe reports whether Result.Figures gives those of the probe that sustained the load, and not those of the run.
func (s *Saturation) FromProbe() bool { return s != nil && s.figures != nil }

// Usage says how busy each part was in the measured cycles. It counts protocols' packets, and
// those that were dropped later, along with the traffic.
type Usage struct {
	Links       [][2]int64 // by link: the flits that entered it at its end A, and at its end B
	RelayCycles []int64    // by device: the cycles that a processor spent relaying
	Received    []int64    // by device: the traffic packets that arrived
}

// Sent counts the flits that left a device over all of its links, and over the busiest.
func (u *Usage) Sent(h *switchnet.Hardware, d switchnet.Device) (all, most int64) {
	for _, port := range h.Ports(d) {
		flits := u.Links[port.Link][0]
		if h.Links[port.Link].B == d {
			flits = u.Links[port.Link][1]
		}
		all, most = all+flits, max(most, flits)
	}
	return all, most
}

// Outcome is "deadlocked", "halted", "saturated", "unfinished" or "ok", whichever applies first.
func (r *Result) Outcome() string {
	switch {
	case r.Deadlock != nil:
		return "deadlocked"
	case r.Halted:
		return "halted"
	case r.Saturated():
		return "saturated"
	case r.Job != nil && !r.Job.Finished:
		return "unfinished"
	}
	return "ok"
}

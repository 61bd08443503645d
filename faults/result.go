package faults

import (
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Record says what a trial keeps beyond what a campaign needs. It never changes the trial's course.
type Record struct {
	Figures  bool // Result.Batches and Result.Flows
	Timeline bool // Result.Timeline, with about 100 rows unless Run.Window is set
	Log      bool // Result.Log
}

// Result is what one trial showed. The probes that end it are in none of its figures.
type Result struct {
	// Service follows from the parts that are really failed at the end.
	Service virtualnode.Service
	// Saturated says that the sources' backlog grew steadily in the measured cycles.
	Saturated bool
	// Settled says that news, packets and protocols came to rest within Run.Settle.
	Settled bool
	// Shortfall says why the machine has not recovered. It is empty if it has.
	Shortfall string
	End       switchnet.Cycle // the cycles that the trial ran

	Total, Measured switchnet.Tally
	Latencies       switchnet.Histogram // of the packets that arrived in the measured cycles
	Recoveries      []Recovery
	Protocols       []protocol.Result

	Batches  []Snapshot           // at the start of the measured cycles and after each of their equal parts
	Flows    []switchnet.NodeFlow // by address
	Timeline []Window
	Log      []Entry
}

// Recovered reports whether the machine survives, traffic flows between all nodes again,
// and every protocol meets its properties.
func (r *Result) Recovered() bool { return r.Shortfall == "" }

// Violations counts those of all protocols.
func (r *Result) Violations() (n int64) {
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
	Rerouted     switchnet.Cycle // until routes and roles changed
	// Recovered lasts until the last affected packet arrived, and at least as long as Rerouted.
	Recovered switchnet.Cycle
	switchnet.Damage
}

// Snapshot holds the counts of a trial up to a cycle.
type Snapshot struct {
	Cycle     switchnet.Cycle
	Tally     switchnet.Tally
	Latencies switchnet.Histogram
}

// Window is one row of a timeline.
type Window struct {
	Start, Cycles switchnet.Cycle
	Tally         switchnet.Tally // of these cycles alone
	// At its end, with roles as the machine then has them:
	Backlog                  int64
	NodesServed, Performance int
}

// Package aggregate sums up the results of emulated trials: their service, their traffic by phase, and their protocols.
package aggregate

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// MaxFindings is how many findings a campaign keeps for each experiment.
const MaxFindings = 20

// Totals sums up trials of one plan, in a size that does not grow with their number, but for JobTotals.Times.
// For the same bytes however the work was divided, merge in ascending order and always in the same grouping.
// The zero value is empty.
type Totals struct {
	Trials, Survived, Recovered, Saturated int64
	Deadlocked, Violations                 int64
	Generated, Delivered, FlitHops         int64
	LinkRetries, ControlFlits, Detoured    int64
	NoQuorum, Halted                       int64
	// BelowPaper counts the trials that serve less than their faults allow, for want of a quorum.
	BelowPaper int64
	Spans      faults.Spans // the longest
	Lost       [switchnet.Causes]int64
	// FirstFailure is the first trial that did not survive, if there is one.
	FirstFailure int64

	NodesServed, Performance stats.Ratio // per trial
	Rerouting, Recovery      stats.Ratio // cycles per event after cycle 0, in the trials that recovered and never lost a node
	WorstRecovery            stats.Ratio // per such trial
	Phases                   [faults.Phases]PhaseTotals

	Jobs      JobTotals
	Protocols []ProtocolTotals
	// Findings lists the first of the FindingCount trials that call for a closer look.
	Findings     []Finding
	FindingCount int64
}

// Finding is a trial in which a protocol violated a property, a node ran twice or packets deadlocked,
// or which survived with a quorum under tunnel routing and did not recover.
type Finding struct {
	Trial int64
	Text  string
}

// Add counts the result of a trial.
func (t *Totals) Add(p *faults.Plan, trial int64, r *faults.Result) {
	if !r.Service.Survives && t.Survived == t.Trials {
		t.FirstFailure = trial
	}
	t.Trials++
	t.Survived += count(r.Service.Survives)
	t.Recovered += count(r.Recovered())
	t.Saturated += count(r.Saturated())
	t.Deadlocked += count(r.Deadlock != nil)
	t.NoQuorum += count(r.NoQuorum)
	t.Halted += count(r.Halted)
	t.BelowPaper += count(r.Serving.NodesServed != r.Service.NodesServed || r.Serving.Performance != r.Service.Performance)
	t.Violations += r.Violations()
	t.widenSpans(r.Spans)
	for _, event := range r.Recoveries {
		t.ControlFlits += event.ControlFlits
		t.Detoured += event.Detoured
	}
	traffic := r.Total.Traffic
	t.Generated += traffic.Generated
	t.Delivered += traffic.Delivered
	t.FlitHops += r.Total.FlitHops
	t.LinkRetries += r.Total.LinkRetries
	addEach(t.Lost[:], traffic.Lost[:])

	t.NodesServed.Add(float64(r.Serving.NodesServed), 1)
	t.Performance.Add(float64(r.Serving.Performance), 1)
	// A machine that loses nodes has less to reroute and to resend, so its events would shorten these times.
	if r.Whole() && (r.Recovered() || r.Excused) {
		t.Rerouting.Add(sumSpans(r.Recoveries, func(r *faults.Recovery) switchnet.Cycle { return r.Rerouted }))
		t.Recovery.Add(sumSpans(r.Recoveries, func(r *faults.Recovery) switchnet.Cycle { return r.Recovered }))
		t.WorstRecovery.Add(float64(r.WorstRecovery()), 1)
	}
	for phase := range t.Phases {
		t.Phases[phase].Add(p, trial, &r.Phases[phase])
	}

	if r.Job != nil {
		t.Jobs.add(r.Job)
	}
	t.Protocols = grown(t.Protocols, len(r.Protocols))
	for i, result := range r.Protocols {
		t.Protocols[i].add(result, r.Whole())
	}
	if text := finding(p, r); text != "" {
		t.addFindings(1, Finding{trial, text})
	}
}

// Absorb is a quicker Merge, after which o must not be used.
func (t *Totals) Absorb(o *Totals) {
	for phase := range t.Phases {
		t.Phases[phase].takeGroups(&o.Phases[phase])
	}
	t.Merge(o)
}

// Merge adds the totals of later trials.
func (t *Totals) Merge(o *Totals) {
	if t.Survived == t.Trials {
		t.FirstFailure = o.FirstFailure
	}
	t.Trials += o.Trials
	t.Survived += o.Survived
	t.Recovered += o.Recovered
	t.Saturated += o.Saturated
	t.Deadlocked += o.Deadlocked
	t.NoQuorum += o.NoQuorum
	t.Halted += o.Halted
	t.BelowPaper += o.BelowPaper
	t.Violations += o.Violations
	t.widenSpans(o.Spans)
	t.ControlFlits += o.ControlFlits
	t.Detoured += o.Detoured
	t.Generated += o.Generated
	t.Delivered += o.Delivered
	t.FlitHops += o.FlitHops
	t.LinkRetries += o.LinkRetries
	addEach(t.Lost[:], o.Lost[:])

	t.NodesServed.Merge(o.NodesServed)
	t.Performance.Merge(o.Performance)
	t.Rerouting.Merge(o.Rerouting)
	t.Recovery.Merge(o.Recovery)
	t.WorstRecovery.Merge(o.WorstRecovery)
	for phase := range t.Phases {
		t.Phases[phase].merge(&o.Phases[phase])
	}

	t.Jobs.merge(&o.Jobs)
	t.Protocols = grown(t.Protocols, len(o.Protocols))
	for i := range o.Protocols {
		t.Protocols[i].merge(&o.Protocols[i])
	}
	t.addFindings(o.FindingCount, o.Findings...)
}

func (t *Totals) widenSpans(s faults.Spans) {
	t.Spans = faults.Spans{Settle: max(t.Spans.Settle, s.Settle), Route: max(t.Spans.Route, s.Route), Lease: max(t.Spans.Lease, s.Lease)}
}

func (t *Totals) addFindings(n int64, first ...Finding) {
	t.FindingCount += n
	t.Findings = append(t.Findings, first[:min(len(first), MaxFindings-len(t.Findings))]...)
}

func finding(p *faults.Plan, r *faults.Result) string {
	if i := slices.IndexFunc(r.Protocols, func(p protocol.Result) bool { return p.Violations > 0 }); i >= 0 {
		return r.Protocols[i].Kind + " has violated a property"
	}
	if r.Deadlock != nil || r.RanTwice || r.Service.Survives && !r.NoQuorum && p.Network.Routing.TakesTunnels() && !r.Excused {
		return r.Shortfall
	}
	return ""
}

// sumSpans adds up a span over the events that the machine recovered from. Those of cycle 0 take no time.
func sumSpans(recoveries []faults.Recovery, span func(*faults.Recovery) switchnet.Cycle) (cycles, events float64) {
	for i := range recoveries {
		if r := &recoveries[i]; r.At > 0 && r.Recovered != faults.NotYet {
			cycles += float64(span(r))
			events++
		}
	}
	return cycles, events
}

func count(yes bool) int64 {
	if yes {
		return 1
	}
	return 0
}

func addEach(sums, terms []int64) {
	for i, term := range terms {
		sums[i] += term
	}
}

// grown returns s with zero values added, up to a length of at least n.
func grown[T any](s []T, n int) []T { return append(s, make([]T, max(0, n-len(s)))...) }

// latencyGroups is the number of groups into which trials are dealt, so that a percentile
// gets its interval from independent units without a histogram for every trial.
const latencyGroups = 32

// PhaseTotals sums up one phase over the trials that had it.
type PhaseTotals struct {
	Cycles    stats.Ratio // per trial
	Delivered stats.Ratio // per packet that was due
	Relay     stats.Ratio // of the processors' cycles
	// OverloadedPackets counts those that were due in overloaded trials.
	OverloadedPackets int64
	Traffic           faults.TrafficSums
	Delays            [latencyGroups]*switchnet.Histograms // nil for a group without trials
}

// Add counts the phase of a trial.
func (t *PhaseTotals) Add(p *faults.Plan, trial int64, r *faults.PhaseResult) {
	if r.Cycles == 0 {
		return
	}
	t.Cycles.Add(float64(r.Cycles), 1)
	t.Delivered.Add(float64(r.Delivered), float64(r.Due))
	if r.Overloaded {
		t.OverloadedPackets += r.Due
	}
	t.Relay.Add(float64(r.RelayCycles), p.ProcessorCycles(r.Cycles))
	t.Traffic.Add(r.Tally, p.Capacity(r.Cycles))
	t.group(int(trial % latencyGroups)).Merge(&r.Delays)
}

func (t *PhaseTotals) group(g int) *switchnet.Histograms {
	if t.Delays[g] == nil {
		t.Delays[g] = new(switchnet.Histograms)
	}
	return t.Delays[g]
}

// takeGroups moves over the histograms that need no merging.
func (t *PhaseTotals) takeGroups(o *PhaseTotals) {
	for g, h := range t.Delays {
		if h == nil {
			t.Delays[g], o.Delays[g] = o.Delays[g], nil
		}
	}
}

func (t *PhaseTotals) merge(o *PhaseTotals) {
	t.Cycles.Merge(o.Cycles)
	t.Delivered.Merge(o.Delivered)
	t.Relay.Merge(o.Relay)
	t.OverloadedPackets += o.OverloadedPackets
	t.Traffic.Merge(&o.Traffic)
	for g, h := range o.Delays {
		if h != nil {
			t.group(g).Merge(h)
		}
	}
}

// Figures pools the phase of all trials. The delays of an overloaded trial grow with the length of the run,
// and leaving it out would flatter the machine. So there is no mean with such a trial, and no percentile that its packets could decide.
func (t *PhaseTotals) Figures() faults.Figures { return t.FiguresWith(faults.AllPercentiles) }

// FiguresWith is Figures with only some percentiles.
func (t *PhaseTotals) FiguresWith(wanted faults.Percentiles) faults.Figures {
	var all switchnet.Histograms
	groups := t.Delays
	for g := range groups {
		groups[g] = cmp.Or(groups[g], new(switchnet.Histograms))
		all.Merge(groups[g])
	}
	f := t.Traffic.Figures(&all, wanted, func(d switchnet.Delay, x switchnet.Cycle) (above stats.Ratio) {
		for _, group := range groups {
			h := &group[d]
			above.Add(float64(h.Count()-h.AtMost(x)), float64(h.Count()))
		}
		return above
	})
	if t.OverloadedPackets > 0 {
		f.DropUnbounded(float64(t.OverloadedPackets) / t.Delivered.X)
	}
	return f
}

package faults

import (
	"cmp"
	"math"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
)

// Record says what a trial keeps beyond what a campaign needs. It never changes what happens.
type Record struct {
	Figures  bool // Result.Batches, Result.Flows and Result.Usage
	Bound    bool // Result.Bound
	Timeline bool // Result.Timeline, with about 100 rows unless Run.Window is set
	Pairs    bool // Result.Pairs
	Log      bool // Result.Log
	Watchers []Watcher
}

// Watcher follows one trial as it runs, up to the probes that end it. It must change nothing that it is shown.
type Watcher interface {
	// Look is called before the packets move in cycle 0, in each eventful cycle and in the cycle
	// that it last asked for, which must lie ahead. It is also called when the trial ends.
	Look(Moment) (again switchnet.Cycle)
	Hop(switchnet.Hop)
	// Drop tells of a packet whose head is at a device, or on its way there.
	Drop(now switchnet.Cycle, packet uint32, at switchnet.Device)
	End(*Result)
}

// Moment is a trial between two cycles. It is valid only during the call that shows it.
type Moment struct {
	Network *switchnet.Network
	Host    *host.Host
	Roles   virtualnode.Service // as the machine has them, which lags behind its faults
	// Eventful says that a disturbance strikes in this cycle, or that routes and roles change.
	Eventful bool
	Last     bool
}

// observers holds the watchers attached to a trial.
type observers struct {
	watchers []Watcher
	again    []switchnet.Cycle // by watcher
	eventful bool
}

// attachWatchers adds the watchers' hooks to a run.
func (t *trial) attachWatchers(run switchnet.Run) switchnet.Run {
	t.watchers = t.record.Watchers
	if len(t.watchers) == 0 {
		return run
	}
	t.again = make([]switchnet.Cycle, len(t.watchers))
	run.Trace = func(h switchnet.Hop) {
		if h.Truncated { // they have been told that it was dropped
			return
		}
		for _, w := range t.watchers {
			w.Hop(h)
		}
	}
	run.Dropped = func(packet uint32, at switchnet.Device) {
		for _, w := range t.watchers {
			w.Drop(t.net.Now(), packet, at)
		}
	}
	return run
}

// callWatchers calls Look on the watchers that are due, and returns when the next one is.
func (t *trial) callWatchers() switchnet.Cycle {
	next := never
	for i, w := range t.watchers {
		if t.eventful || t.again[i] <= t.net.Now() {
			t.again[i] = w.Look(Moment{Network: t.net, Host: t.host, Roles: t.roles, Eventful: t.eventful})
		}
		next = min(next, t.again[i])
	}
	t.eventful = false
	return next
}

// detachWatchers calls Look a last time, and returns the watchers. They are told of no more packets.
func (t *trial) detachWatchers() (watchers []Watcher) {
	for _, w := range t.watchers {
		w.Look(Moment{Network: t.net, Host: t.host, Roles: t.roles, Last: true})
	}
	watchers, t.watchers = t.watchers, nil
	return watchers
}

// timeline is the window that is being recorded.
type timeline struct {
	windowStart, windowEnd switchnet.Cycle
	windowCycles           switchnet.Cycle
	before                 switchnet.Tally // at its start
}

// never is later than any cycle.
const never switchnet.Cycle = math.MaxInt32

func (t *trial) startTimeline() {
	t.windowEnd = never
	if run := t.plan.Run; t.record.Timeline {
		t.windowCycles = cmp.Or(run.Window, run.windowFor(100))
		t.windowEnd = min(t.windowCycles, run.End())
	}
}

func (t *trial) closeWindow() {
	now, tally := t.net.Now(), t.net.Tally()
	w := Window{Start: t.windowStart, Cycles: now - t.windowStart, Tally: tally.Since(t.before), Backlog: t.net.Backlog()}
	w.NodesServed, w.Performance = t.working()
	t.result.Timeline = append(t.result.Timeline, w)
	t.windowStart, t.windowEnd, t.before = now, never, tally
	if end := t.plan.Run.End(); now < end {
		t.windowEnd = min(now+t.windowCycles, end)
	}
}

// takeUsage reads the network's counts. They hold only once the measured cycles are over, since
// the engine counts a packet's flits ahead.
func (t *trial) takeUsage() {
	h, r := t.plan.Machine.Hardware(), t.result
	if !r.Complete(t.plan) {
		return
	}
	for d := range switchnet.Device(len(h.Devices)) {
		r.RelayCycles += t.net.RelayCycles(d)
	}
	if !t.record.Figures {
		return
	}
	u := &Usage{make([][2]int64, len(h.Links)), make([]int64, len(h.Devices)), append([]int64(nil), t.net.Received()...)}
	for l := range u.Links {
		u.Links[l][0], u.Links[l][1] = t.net.LinkFlits(switchnet.Link(l))
	}
	for d := range u.RelayCycles {
		u.RelayCycles[d] = t.net.RelayCycles(switchnet.Device(d))
	}
	r.Usage = u
}

// bound returns that of the network as it is now, or nil without traffic or if it would cost too much.
// It may always spend about a twentieth of a second, and beyond that a fraction of what the trial has cost.
func (t *trial) bound() *switchnet.Bound {
	const modest = 1_200_000 // flit-hops
	tally := t.net.Tally()
	if tally.Traffic.Generated == 0 {
		return nil
	}
	bound, ok := t.net.Bound(max(modest, tally.FlitHops/8))
	if !ok {
		return nil
	}
	return &bound
}

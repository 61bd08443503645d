package faults

import (
	"context"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/faults/internal/reach"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/host"
)

// trial is one emulation under way. Once its context is done or a deadlock is found, no more cycles run.
type trial struct {
	*Emulator
	plan   *Plan // the emulator's, with the length of the run once a job has shown it
	ctx    context.Context
	record Record
	result *Result

	upcoming []Disturbance // in order of time
	faultView
	timeline
	phases
	settling
	observers
	late         *lateness
	prober       reach.Prober
	deadlock     []switchnet.Channel
	untilJobEnds bool // no cycle runs after the job's last

	// From the cycle stopFrom on, a backlog above stopBacklog ends the measured cycles, unless stopBacklog is 0.
	stopFrom    switchnet.Cycle
	stopBacklog int64
}

// start applies the disturbances of cycle 0, which are known from the start.
func (t *trial) start(seed uint64) error {
	t.known = t.plan.Machine.Hardware().NewPartSet()
	var first []Disturbance
	for len(t.upcoming) > 0 && t.upcoming[0].At == 0 {
		d := t.upcoming[0].changes(t.known)
		d.applyTo(t.known)
		if len(d.Fail)+len(d.Repair) > 0 {
			t.result.Recoveries = append(t.result.Recoveries, Recovery{Fail: d.Fail, Repair: d.Repair})
			t.logChange(d)
		}
		first, t.upcoming = append(first, d), t.upcoming[1:]
	}
	t.roles, t.fromStart = t.healthy, len(t.result.Recoveries)
	if t.fromStart > 0 {
		t.roles = t.plan.Serve(t.known)
		t.logRoles(0, t.healthy)
	}
	t.actual = t.roles
	if !t.actual.ServesAll() {
		for i := range t.result.Recoveries {
			t.result.Recoveries[i].Recovered, t.result.Recoveries[i].NodeLost = NotYet, true
		}
	}

	traffic, err := t.plan.offeredTraffic(t.ctx)
	if err != nil {
		return err
	}
	run, grace := t.plan.Run, switchnet.Cycle(0)
	if t.record.Figures {
		grace = t.plan.grace()
	}
	if err := t.net.Start(t.attachWatchers(switchnet.Run{
		Seed: seed, Traffic: traffic, View: t.roles.View(), Warmup: run.Warmup, Cycles: run.Cycles, Listener: t.host, Supervisor: supervisor{t},
		OpenEnded: t.phasing == extended, Pairs: t.record.Pairs, Grace: grace,
	})); err != nil {
		return err
	}
	t.allowance = t.settleCycles()
	t.result.Spans.Settle = t.allowance
	hosted := host.Setup{Network: t.net, Seed: seed, Service: t.roles, Guest: guests{t}, Settle: t.allowance}
	if t.record.Log {
		hosted.Log = t.logHosted
	}
	t.host.Start(hosted)
	if t.job != nil {
		t.job.Start(t.net, t.roles, seed)
	}
	for _, d := range first {
		t.corrupt(d)
	}
	t.startTimeline()
	return nil
}

// measure runs the warm-up and the measured cycles, unless a deadlock or an overload ends them early.
func (t *trial) measure() queueing.Verdict {
	run, r := t.plan.Run, t.result
	measured, whole := queueing.NewReadings(), queueing.NewReadings()
	var warm switchnet.Tally
	overloaded := false
	for step := range queueing.Steps + 1 {
		end := run.Warmup + queueing.StepEnd(run.Cycles, step)
		for i := whole.Len(); i <= queueing.Steps && queueing.StepEnd(run.End(), i) <= end; i++ {
			t.advance(queueing.StepEnd(run.End(), i))
			whole.Take(t.net)
		}
		t.advance(end)
		measured.Take(t.net)
		if step == 0 {
			warm = t.net.Tally()
		}
		if t.record.Figures && (step%(queueing.Steps/queueing.MaxBatches) == 0 || t.over()) {
			r.Batches = append(r.Batches, t.snapshot())
		}
		overloaded = t.stopBacklog > 0 && t.net.Now() >= t.stopFrom && t.net.Backlog() > t.stopBacklog
		if t.over() || overloaded {
			break
		}
	}
	t.takeMeasured(warm)
	var verdict queueing.Verdict
	if overloaded {
		verdict.Trend = queueing.Diverging
	} else if !t.over() {
		verdict = t.plan.queueing().Judge(measured, whole, t.net.Tally(), !t.unchanged())
	}
	r.Trend = verdict.Trend
	return verdict
}

func (t *trial) snapshot() Snapshot { return Snapshot{t.net.Now(), t.net.Tally(), histogramsOf(t.net)} }

// takeMeasured records the measured cycles, which have just ended. warm is the tally at their start.
func (t *trial) takeMeasured(warm switchnet.Tally) {
	run, r := t.plan.Run, t.result
	t.lookForDeadlock()
	if t.windowEnd != never && t.net.Now() > t.windowStart { // a deadlock has cut it short
		t.closeWindow()
	}
	r.MeasuredCycles, r.Measured, r.Delays = max(0, t.net.Now()-run.Warmup), t.net.Tally().Since(warm), histogramsOf(t.net)
	if t.record.Figures {
		r.Flows = slices.Clone(t.net.Flows())
	}
	r.Pairs, r.Stranded = t.net.Pairs(), t.net.Parked()
}

// advance runs the cycles before end. What is due in a cycle happens before its packets move:
// first the disturbances, and then the fault notices.
func (t *trial) advance(end switchnet.Cycle) {
	for now := t.net.Now(); now < end && !t.over() && (!t.untilJobEnds || !t.job.Finished()); now = t.net.Now() {
		deadline := t.keepDeadline()
		t.closeUnseen()
		for ; len(t.upcoming) > 0 && t.upcoming[0].At == now; t.upcoming = t.upcoming[1:] {
			t.change(t.upcoming[0])
			t.corrupt(t.upcoming[0])
			t.eventful = true
		}
		t.applyNotices()
		next := min(end, deadline, t.strideEnd(), t.windowEnd, t.callWatchers(), t.followPhases())
		if len(t.upcoming) > 0 {
			next = min(next, t.upcoming[0].At)
		}
		if step, _ := t.nextStep(); len(t.notices)+len(t.watchers) > 0 {
			next = min(next, step)
		}
		t.net.RunUntil(next)
		next = t.net.Now() // a job that ends pauses the network
		if next == t.windowEnd {
			t.closeWindow()
		}
		if next%stride == 0 {
			t.lookForDeadlock()
		}
	}
}

// stride is the cycles between two checks for a deadlock. The context is checked at least as often.
const stride = 256

// strideEnd returns the end of the present stride or, while a job's ranks only compute, of the next in which anything happens.
func (t *trial) strideEnd() switchnet.Cycle {
	from := t.net.Now()
	if t.job != nil && from%stride == 0 {
		from = max(from, min(t.net.QuietUntil(), switchnet.MaxCycle))
	}
	return from - from%stride + stride
}

// lookForDeadlock ends the trial if there is one. It costs nothing where the routing rules one out.
func (t *trial) lookForDeadlock() {
	if t.deadlock == nil {
		t.deadlock = t.net.Deadlock()
	}
}

// over reports whether no more cycles may run.
func (t *trial) over() bool { return t.deadlock != nil || t.ctx.Err() != nil }

// applyRemainingFaults counts the faults that were still to come at a deadlock. Otherwise a deadlock would raise the chance of survival.
func (t *trial) applyRemainingFaults() {
	if len(t.upcoming) == 0 {
		return
	}
	failed := slices.Clone(t.net.Failed())
	for _, d := range t.upcoming {
		d.applyTo(failed)
	}
	t.actual = t.plan.Serve(failed)
}

func (t *trial) corrupt(d Disturbance) {
	t.logCorruption(d)
	if d.CorruptAll {
		t.host.CorruptAll()
	} else {
		t.host.Corrupt(d.Corrupt)
	}
}

// await runs on until done, or until a cycle. It checks less often as the wait grows.
func (t *trial) await(limit switchnet.Cycle, done func() bool) bool {
	from := t.net.Now()
	for !done() {
		now := t.net.Now()
		if now >= limit || t.over() {
			return false
		}
		t.advance(min(limit, now+16+(now-from)/16))
	}
	return true
}

// finish takes a trial from the end of its measured cycles to its result.
func (t *trial) finish() (*Result, error) {
	last := t.finishPhases()
	t.outlastEvents()
	t.late = t.settleLatePackets(last)
	t.conclude()
	if err := t.ctx.Err(); err != nil {
		return nil, err
	}
	return t.result, nil
}

// conclude takes the trial's figures, and only then sends the probes.
func (t *trial) conclude() {
	r := t.result
	t.closeUnseen()
	r.Deadlock, r.RanTwice = t.deadlock, t.twice != ""
	r.NoQuorum = t.deadlock == nil && t.actual.Survives && t.lacksQuorum()
	if r.Deadlock != nil {
		r.Trend, r.Settled = queueing.Unjudged, false
		t.applyRemainingFaults()
	}
	r.Service, r.End, r.Total, r.Protocols = t.actual, t.net.Now(), t.net.Tally(), t.protocolResults()
	r.LastArrival = t.net.LastArrival()
	t.takeServing()
	r.LongMessages = t.net.LongMessages()
	t.takeUsage()
	if t.record.Bound && !r.Halted {
		r.Bound = t.bound()
	}
	t.closePhases()
	if t.late != nil {
		t.addLate(t.late)
	}
	watchers := t.detachWatchers()
	t.closeRecoveries()
	r.Shortfall = t.shortfall()
	if r.Job != nil && !r.Job.Finished && r.Deadlock == nil {
		r.Shortfall, r.Excused = strings.TrimPrefix(r.Shortfall+"; "+r.Job.Unfinished, "; "), false
	}
	t.closeLog()
	for _, w := range watchers {
		w.End(r)
	}
}

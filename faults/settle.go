package faults

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Traffic may run on after the measured cycles, to measure the damaged machine. Protocols must not gain
// time from that, so settling records their state as a trial without that traffic would have found it.
type settling struct {
	allowance switchnet.Cycle   // Run.Settle, worked out
	overdue   string            // what was still under way, packets apart, when Run.Settle was over
	atRest    []protocol.Result // the results when all but the traffic had come to rest
}

// settleCycles returns Run.Settle. Its default allows for a recovery within the first half, in which a backlog is worked off.
func (t *trial) settleCycles() switchnet.Cycle {
	const usual = 50_000 // for packets and protocols to come to rest
	run := t.plan.Run
	if run.Settle != switchnet.Auto {
		return run.Settle
	}
	cycles := int64(usual)
	if len(t.upcoming) > 0 {
		cycles += 2 * t.net.RecoveryCycles()
	}
	// The probes may take as long again.
	return switchnet.Cycle(min(cycles, int64(switchnet.MaxCycle-run.End())/2))
}

// keepDeadline records what is still under way at the deadline, which is Run.Settle after the measured cycles.
// It returns the deadline, or never once that has come.
func (t *trial) keepDeadline() switchnet.Cycle {
	now, deadline := t.net.Now(), t.plan.Run.End()+t.allowance
	if now < deadline {
		return deadline
	}
	if now == deadline && t.phasing == extended {
		t.overdue = t.softwareActive()
	}
	return never
}

// settle runs on without new traffic until everything is at rest. A backlog stays pending if the
// network is saturated, or if half of the time for settling was not enough to work it off.
func (t *trial) settle() {
	done := func() bool { return t.net.InFlight() == 0 && (t.overdue != "" || t.softwareActive() == "") }
	t.awaitLongMessages()
	from, cycles := t.net.Now(), t.allowance
	if !t.result.Saturated() {
		t.await(from+cycles/2, done)
	}
	t.net.HoldBacklog()
	t.result.Settled = t.await(from+cycles, done) && t.overdue == ""
	t.lookForDeadlock()
}

// awaitLongMessages extends the default time for settling while the long messages of a trace are leaving their sources.
func (t *trial) awaitLongMessages() {
	if t.plan.Run.Settle != switchnet.Auto || t.plan.longestMessage == 0 || t.result.Saturated() {
		return
	}
	sent := func() bool { return t.net.Backlog() == 0 }
	for before := t.net.Backlog() + 1; t.net.Backlog() < before && !sent(); {
		before = t.net.Backlog()
		t.await(min(t.net.Now()+t.allowance, switchnet.MaxCycle-2*t.allowance), sent)
	}
}

// stillActive names something that kept the trial from settling.
func (t *trial) stillActive() string {
	_, recovering := t.nextStep()
	switch {
	case t.overdue != "":
		return t.overdue
	case !recovering && t.net.InFlight() > 0:
		return "packets are still under way"
	}
	return t.softwareActive()
}

// softwareActive names something other than traffic that is still under way, or is empty.
func (t *trial) softwareActive() string {
	switch _, recovering := t.nextStep(); {
	case recovering:
		return "routes do not follow every fault yet"
	case !t.net.Halted() && !t.host.Settled():
		return "a protocol is still converging"
	}
	return ""
}

// protocolResults returns the results from when the protocols came to rest. Later ones would count the phases
// and messages of the extra cycles. If a verdict has changed since then, it returns the final results.
func (t *trial) protocolResults() []protocol.Result {
	final := t.host.Results()
	sameVerdict := func(a, b protocol.Result) bool { return a.Verdict == b.Verdict && a.Violations == b.Violations }
	if t.atRest != nil && slices.EqualFunc(t.atRest, final, sameVerdict) {
		return t.atRest
	}
	return final
}

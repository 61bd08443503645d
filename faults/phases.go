package faults

import (
	"slices"

	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/switchnet"
)

// Phase is a state of the machine in which traffic is measured apart. Figures that mixed
// the phases would depend on the length of the run and on when its faults strike.
type Phase int

// The phases. Cycles between them belong to none.
const (
	Healthy   Phase = iota // measured cycles in which no part has failed yet
	Transient              // from each event until the machine has recovered from it
	Damaged                // after the last event, and another warm-up

	// Phases is the number of phases.
	Phases = 3

	noPhase Phase = -1
)

func (p Phase) String() string { return [Phases]string{"healthy", "transient", "damaged"}[p] }

// PhaseResult is the traffic of one phase of a trial.
type PhaseResult struct {
	Cycles      switchnet.Cycle
	Tally       switchnet.Tally
	Delays      switchnet.Histograms
	RelayCycles int64 // that all processors spent relaying
	// Delivered of Due packets arrived. Packets that are merely on their way at the phase's end are not due.
	Delivered, Due int64
	// Overloaded says that packets piled up, or were stranded or deadlocked, so that their delays have no bound.
	Overloaded bool
}

// Phased reports whether a campaign's trials have to wait for their damaged machine, because faults strike
// after cycle 0 or protocols have to stabilize. Otherwise all measured cycles count as Damaged.
// They also do under a timed model, and with a trace or a workload, which have no steady state to wait for.
func (p *Plan) Phased() bool {
	return !p.Campaign.Model.Traits().Timed && !p.HasWorkload() && p.Traffic.Load > 0 && (p.strikesLate() || len(p.Protocols) > 0)
}

// strikesLate reports whether a trial's parts may change after cycle 0.
func (p *Plan) strikesLate() bool {
	strike := p.Campaign.Strike
	return p.possibleCount() > 0 && (strike.During || strike.At > 0) || p.scriptsLate()
}

func (p *Plan) scriptsLate() bool {
	return slices.ContainsFunc(p.script, func(d Disturbance) bool { return d.At > 0 && len(d.Fail)+len(d.Repair) > 0 })
}

// damagedCycles is how long each trial of a campaign measures its damaged machine. Equal lengths give the trials equal weights.
// A quarter of the measured cycles leaves another quarter, after the default strikes, to recover in.
// A span shorter than the warm-up could miss the waves of a periodic protocol.
func (p *Plan) damagedCycles() switchnet.Cycle {
	cycles := p.Run.Cycles
	if p.strikesLate() {
		cycles = (cycles + 3) / 4
	}
	return max(cycles, p.Run.Warmup)
}

// phasing says how a trial is divided into phases.
type phasing uint8

const (
	undivided phasing = iota
	withinRun         // Damaged is what remains of the measured cycles
	extended          // traffic goes on until Damaged has had Plan.damagedCycles
)

// phases follows a trial from one phase to the next.
type phases struct {
	phasing
	current        Phase
	phaseStart     switchnet.Cycle
	atStart        switchnet.Tally
	relayedAtStart int64
	finished       bool

	unfinished      switchnet.Incident // the first that the machine has not recovered from
	warmUntil       switchnet.Cycle    // the end of the latest warm-up
	backlogAtWarmup int64              // when that began; 0 once it has ended
	damagedLength   switchnet.Cycle    // under extended
	damagedEnd      switchnet.Cycle    // 0 until Damaged begins
	pending         []float64          // at equal steps of a Damaged that outlasts the measured cycles
}

// followPhases enters the phase of this cycle, and returns when to call it again.
func (t *trial) followPhases() switchnet.Cycle {
	if t.phasing == undivided || t.finished {
		return never
	}
	phase, next := t.phaseNow()
	t.enter(phase)
	if phase == Damaged && t.damagedEnd > t.plan.Run.End() {
		next = t.readPending()
	}
	return next
}

func (t *trial) phaseNow() (phase Phase, until switchnet.Cycle) {
	run, now := t.plan.Run, t.net.Now()
	switch {
	case now < t.damagedEnd:
		return Damaged, t.damagedEnd
	case t.damagedEnd > 0, t.phasing == withinRun && now >= run.End():
		return noPhase, never
	}
	if until, recovering := t.recovering(); recovering && now < run.End()+t.allowance {
		return Transient, min(until, run.End()+t.allowance)
	}
	if t.current == Transient {
		t.warmUp()
	}
	if now >= t.warmUntil && t.backlogAtWarmup > 0 {
		// Packets that piled up in the transient may take many warm-ups to drain.
		drained := t.backlogAtWarmup - t.net.Backlog()
		t.backlogAtWarmup = 0
		if now < run.End()+t.allowance && t.plan.queueing().BeyondChance(float64(drained)) {
			t.warmUp()
		}
	}
	begin, length := max(t.warmUntil, run.Warmup), run.End()-now
	if t.phasing == extended {
		length = t.damagedLength
		begin = max(begin, run.End()-length)
	}
	if len(t.upcoming) > 0 {
		begin = never
	}
	// An election or a new spanning tree after a fault is a burst of messages that the damaged machine does not go on sending.
	if now >= begin && now < run.End()+t.allowance/2 && !t.net.Halted() && t.host.Stabilizing() {
		const interval = 64 // cycles between two checks, each of which visits every node
		t.warmUntil = now + interval
		begin = t.warmUntil
	}
	if t.backlogAtWarmup > 0 {
		begin = t.warmUntil
	}
	switch {
	case now >= begin:
		t.damagedEnd = now + length
		return Damaged, t.damagedEnd
	case now < run.Warmup:
		return noPhase, run.Warmup
	case len(t.result.Recoveries) == 0:
		return Healthy, begin
	}
	return noPhase, begin
}

// warmUp begins a warm-up of the damaged machine. It lasts long enough to show whether a backlog drains.
func (t *trial) warmUp() {
	t.warmUntil, t.backlogAtWarmup = t.net.Now()+max(t.plan.Run.Warmup, stride), t.net.Backlog()
}

// recovering reports whether some event has yet to reach the routes or has packets under way, and when to ask again.
func (t *trial) recovering() (again switchnet.Cycle, yes bool) {
	if next, yes := t.nextStep(); yes {
		return next, true
	}
	now := t.net.Now()
	for ; int(t.unfinished) < len(t.result.Recoveries)-t.fromStart; t.unfinished++ {
		r := t.recoveryOf(t.unfinished)
		// A routing that knows of no faults goes on dropping packets for good. That is its damaged state.
		lastTry := r.At + r.Rerouted + switchnet.MaxTries*t.plan.Network.RetryCycles
		if t.net.Damage(t.unfinished).Open > 0 && (now < lastTry || t.plan.Network.Routing.FollowsFaults()) {
			return now + 1, true
		}
	}
	return never, false
}

// enter ends the current phase and begins another, unless they are the same.
func (t *trial) enter(phase Phase) {
	if phase == t.current || t.phasing == undivided {
		return
	}
	now, tally := t.net.Now(), t.net.Tally()
	if t.current != noPhase {
		r := &t.result.Phases[t.current]
		r.Cycles += now - t.phaseStart
		r.Tally = r.Tally.Plus(tally.Since(t.atStart))
		r.RelayCycles += t.net.RelayedCycles() - t.relayedAtStart
	}
	t.current, t.phaseStart, t.atStart, t.relayedAtStart = phase, now, tally, t.net.RelayedCycles()
	if phase == noPhase {
		t.net.Collect(nil)
	} else {
		t.net.Collect(&t.result.Phases[phase].Delays)
	}
}

// readPending takes the readings that are due, and returns when the next one is.
func (t *trial) readPending() switchnet.Cycle {
	for len(t.pending) <= queueing.Steps {
		due := t.phaseStart + queueing.StepEnd(t.damagedEnd-t.phaseStart, len(t.pending))
		if due > t.net.Now() {
			return due
		}
		t.pending = append(t.pending, float64(t.net.InFlight()-t.net.Parked()))
	}
	return never
}

// finishPhases runs on until the damaged machine has been measured, and then stops the traffic. It returns the last phase.
func (t *trial) finishPhases() (last Phase) {
	pendingBefore := float64(t.net.InFlight() - t.net.Parked())
	measured := func() bool { return t.phasing != extended || t.damagedEnd > 0 && t.net.Now() >= t.damagedEnd }
	for !measured() && !t.over() {
		if t.atRest == nil && t.softwareActive() == "" {
			t.atRest = t.host.Results()
		}
		// A notice that is due now has not been applied yet, so followPhases may return the present cycle.
		next := max(t.followPhases(), t.net.Now()+1)
		if t.atRest == nil {
			const interval = 32 // cycles between two checks for rest
			next = min(next, t.net.Now()+interval)
		}
		t.advance(next)
	}
	if t.pending != nil && !t.over() {
		t.readPending()
		switch r := t.result; {
		case t.plan.queueing().Grows(t.pending):
			r.Trend = max(r.Trend, queueing.Rising)
		case r.Saturated() && t.pending[queueing.Steps] < pendingBefore/2: // what grew in the measured cycles was a transient
			r.Trend = queueing.Unjudged
		}
	}
	last = t.current
	t.enter(noPhase)
	t.finished = true
	t.net.StopTraffic()
	return last
}

// closePhases says of each phase how much it delivered. The trial has ended.
func (t *trial) closePhases() {
	p, r := t.plan, t.result
	damaged := &r.Phases[Damaged]
	planned := t.damagedLength
	r.Phased = t.phasing != undivided
	if t.phasing == undivided {
		*damaged = PhaseResult{Cycles: r.MeasuredCycles, Tally: r.Measured, Delays: r.Delays, RelayCycles: r.RelayCycles}
		planned = p.Run.Cycles
	}
	for i := range r.Phases {
		phase := &r.Phases[i]
		traffic := phase.Tally.Traffic
		phase.Delivered, phase.Due = traffic.Delivered, traffic.Delivered+traffic.LostTotal()
		piledUp := p.queueing().BeyondChance(float64(traffic.Pending()))
		phase.Overloaded = r.Saturated() && (phase == damaged || piledUp)
		// Under a routing that knows of no faults, packets pile up for all their tries before they count as lost.
		if phase.Overloaded || piledUp && r.Total.Traffic.Lost[switchnet.NoRoute] > 0 {
			phase.Due = max(phase.Due, traffic.Generated)
		}
	}
	if p.Traffic.Pattern == switchnet.Traced { // its first and last packets count as much as any
		damaged.Delivered, damaged.Due = r.Total.Traffic.Delivered, r.Total.Traffic.Generated
	}
	if r.Deadlock != nil && t.phasing != withinRun {
		damaged.addDeadlocked(planned-damaged.Cycles, r)
	}
}

// addDeadlocked counts the cycles that a deadlock cut off as offering what the trial did so far, and delivering nothing.
// Leaving them out would let a machine improve its figures by deadlocking.
func (p *PhaseResult) addDeadlocked(cycles switchnet.Cycle, r *Result) {
	scale := float64(cycles) / float64(r.End)
	p.Cycles += cycles
	p.Tally.OfferedFlits += int64(scale * float64(r.Total.OfferedFlits))
	p.Due += int64(scale * float64(r.Total.Traffic.Generated))
	p.Overloaded = true
}

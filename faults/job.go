package faults

import (
	"context"
	"fmt"

	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/faults/internal/ranks"
	"github.com/tritnet/tritnet/switchnet"
)

// JobResult is how far a workload came.
type JobResult struct {
	ranks.Result
	Ranks int
	// Unfinished says why the job has not finished. It is empty if it has.
	Unfinished string
	// Unstruck is the job of the same trial without its random faults. It is nil without Plan.TimesUnstruck.
	Unstruck *ranks.Result
}

// guests shares the tags that the host leaves between the job and the probes.
type guests struct{ *trial }

func (g guests) owner(tag uint32) switchnet.Listener {
	if tag >= ranks.FirstTag {
		return g.job
	}
	return &g.prober
}

func (g guests) Deliver(tag uint32, at switchnet.Device) { g.owner(tag).Deliver(tag, at) }
func (g guests) Lose(tag uint32, why switchnet.Cause)    { g.owner(tag).Lose(tag, why) }
func (g guests) Timer(tag uint32)                        { g.owner(tag).Timer(tag) }

// lasting returns a plan whose run has the length that its workload turned out to have. A plan without one stays as it is.
func (p *Plan) lasting(cycles switchnet.Cycle) *Plan {
	if !p.HasWorkload() {
		return p
	}
	timed := *p
	timed.Run.Cycles = cycles
	return &timed
}

// emulate runs a trial to its result.
//
// Traffic, timelines and watchers divide a run into equal parts, so they need its length beforehand. So do
// exact counts of the links' use, if packets are under way at the end. Such a job runs twice, first to find its end.
func (e *Emulator) emulate(ctx context.Context, p *Plan, seed uint64, disturbances []Disturbance, phasing phasing, record Record) (*trial, error) {
	jobAlone := p.HasWorkload() && p.Traffic.Load == 0 && len(p.Traffic.Trace) == 0
	if p.HasWorkload() {
		first, err := e.runJob(ctx, p, seed, disturbances, Record{Figures: record.Figures, Bound: record.Bound, Pairs: record.Pairs, Log: record.Log})
		if err != nil {
			return nil, err
		}
		underWay := record.Figures && e.net.Tally().Messages.Pending() > 0
		if jobAlone && !underWay && !record.Timeline && len(record.Watchers) == 0 {
			return first, nil
		}
		cycles := first.plan.Run.Cycles
		if !jobAlone && !first.result.Job.Finished && len(disturbances) > 0 {
			// If the traffic ended with a job that a fault has stopped, the worst damage would lose the fewest packets.
			healthy, err := e.runJob(ctx, p, seed, nil, Record{})
			if err != nil {
				return nil, err
			}
			cycles = max(cycles, healthy.plan.Run.Cycles)
		}
		p = p.lasting(cycles)
		if err := p.Run.check(); err != nil {
			return nil, err
		}
	}
	t, err := e.begin(ctx, p, seed, disturbances, phasing, record)
	if err != nil {
		return nil, err
	}
	t.measure()
	t.takeJob()
	if jobAlone { // as if it had run once
		t.result.Trend, t.result.Batches = queueing.Unjudged, []Snapshot{{}, t.snapshot()}
	}
	return t, nil
}

// runJob returns a trial whose measured cycles have lasted until its job ended, or could not go on.
func (e *Emulator) runJob(ctx context.Context, p *Plan, seed uint64, disturbances []Disturbance, record Record) (*trial, error) {
	t, err := e.begin(ctx, p, seed, disturbances, undivided, record)
	if err != nil {
		return nil, err
	}
	t.advance(1)
	t.untilJobEnds = true
	t.await(MaxJobCycles, func() bool { return t.job.Finished() || t.jobIsStuck() })
	t.untilJobEnds = false
	t.net.EndMeasuredCycles()
	t.plan = p.lasting(t.net.Now())
	t.result.Batches = []Snapshot{{}, t.snapshot()}
	t.takeMeasured(switchnet.Tally{})
	t.takeJob()
	return t, ctx.Err()
}

// unstruckJob runs the job of a trial without its random faults. It returns nil if there are none, or if nothing needs that run.
func (e *Emulator) unstruckJob(ctx context.Context, index int64, seed uint64) (*trial, error) {
	p := e.plan
	if !p.HasWorkload() || !p.Campaign.Strike.During && !p.TimesUnstruck || !e.sampler.strikes(index) {
		return nil, nil //nolint:nilnil // that no run is needed is an answer
	}
	return e.runJob(ctx, p, seed, p.script, Record{})
}

// jobIsStuck reports whether the job waits, and nothing is to come that could let it go on.
func (t *trial) jobIsStuck() bool {
	_, recovering := t.nextStep()
	return len(t.upcoming) == 0 && !recovering && (!t.job.Active() || t.net.QuietUntil() > switchnet.MaxCycle)
}

// takeJob records the job's result at the end of the measured cycles.
func (t *trial) takeJob() {
	if t.job == nil {
		return
	}
	r := &JobResult{Result: t.job.Result(), Ranks: t.plan.job.Program.Ranks()}
	switch {
	case r.Finished:
		if t.record.Log {
			t.log(r.Completion, JobEnds, "the job has finished")
		}
	case t.deadlock != nil:
		r.Unfinished = "the job is caught in a deadlock"
	case t.net.Now() >= MaxJobCycles:
		r.Unfinished = fmt.Sprintf("the job has not finished within the limit of %d cycles", MaxJobCycles)
	default:
		r.Unfinished = "the job cannot finish: " + t.job.Stuck()
	}
	t.result.Job = r
}

// outlastEvents runs on through the events that come after a job's end. Otherwise a faster machine would survive more often.
func (t *trial) outlastEvents() {
	if last := len(t.upcoming) - 1; last >= 0 {
		t.advance(t.upcoming[last].At + 1)
	}
}

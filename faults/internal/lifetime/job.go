package lifetime

import (
	"context"
	"math"
	"slices"

	"github.com/tritnet/tritnet/virtualnode"
)

// Job is a tightly coupled job that fills the machine for the whole mission, and writes checkpoints.
// Its times are those at full speed: a slower machine takes longer over all of them.
type Job struct {
	Checkpoint, Restart float64
	Interval            float64 // the work between two checkpoints; 0 for the best
}

// Intervals lists those that trials try for a job, in ascending order. They are about 10% apart and have two digits.
// The last is at least the mission, and so stands for no checkpoints.
func (m *Model) Intervals(job Job) []float64 {
	const perDecade, margin = 24, 20
	// The best is near Young's, or near the time between interruptions if that is shorter. Not every event interrupts.
	between := m.Mission / (m.Events() + 1)
	least := min(between, math.Sqrt(job.Checkpoint*between)) / margin
	intervals := []float64{m.Mission}
	if job.Interval > 0 {
		intervals = append(intervals, job.Interval)
	}
	for decade := int(math.Floor(math.Log10(least))) - 1; math.Pow10(decade+1) < m.Mission; decade++ {
		for step := range perDecade {
			digits := math.Round(10 * math.Pow(10, float64(step)/perDecade))
			interval := digits * math.Pow10(max(decade, 0)) / math.Pow10(max(-decade, 0))
			if interval >= least && interval < m.Mission {
				intervals = append(intervals, interval)
			}
		}
	}
	slices.Sort(intervals)
	return slices.Compact(intervals)
}

// JobRunner follows a job through the histories of trials, with all its Intervals at once. That is possible because
// neither interruptions nor speed depend on the interval. It is not safe for concurrent use.
type JobRunner struct {
	Job
	states    *Runner
	placer    *virtualnode.Placer
	intervals []float64
	written   []float64 // by interval: the checkpoints that this trial has finished

	placement, offered virtualnode.Placement
	progress
}

// progress is what a job has done in a trial so far. But for down, its times are those at full speed.
type progress struct {
	stall   float64 // what is left of a restart or a move
	stretch float64 // of work and checkpoints, since the last interruption

	down, slowed, stalled, running float64
	interruptions                  float64
}

// NewJobRunner returns a runner of a job on the model.
func (m *Model) NewJobRunner(job Job) *JobRunner {
	states, intervals := m.NewRunner(), m.Intervals(job)
	return &JobRunner{Job: job, states: states, placer: states.batch.NewPlacer(), intervals: intervals, written: make([]float64, len(intervals))}
}

// Run sums up the trials from one index up to another. The only error is that of the context.
func (j *JobRunner) Run(ctx context.Context, from, to int64) (*JobTotals, error) {
	t := newJobTotals(len(j.intervals))
	for trial := from; trial < to && ctx.Err() == nil; trial++ {
		r := j.states
		r.history.start(trial)
		clear(r.batch.Failed)
		clear(j.written)
		j.progress, j.placement.Speed = progress{}, 0
		for now := 0.0; now < r.history.Mission && ctx.Err() == nil; {
			lanes := r.fill(now, r.history.Mission, virtualnode.Lanes)
			j.follow(lanes)
			now = r.carryOver(lanes)
		}
		j.record(t, &t.Halves[trial%2])
	}
	return t, ctx.Err()
}

// follow takes the job through the states in some lanes.
func (j *JobRunner) follow(lanes int) {
	r := j.states
	up := j.placer.Survey(math.MaxUint64 >> (virtualnode.Lanes - lanes))
	for lane := range lanes {
		span := min(r.ends[lane+1], r.history.Mission) - r.ends[lane]
		if up>>lane&1 == 0 {
			j.interrupt()
			j.down += span
			continue
		}
		intact, inPlace := j.placer.Check(lane, &j.placement)
		if !intact {
			j.interrupt()
		}
		// The job stays where it is if it can, and would be no faster elsewhere.
		if j.placer.Place(lane, &j.offered); !inPlace || j.offered.Speed != j.placement.Speed {
			j.move()
			j.placement, j.offered = j.offered, j.placement
		}
		j.advance(span)
	}
}

// placed reports false at the start, and from an interruption until the job has processors again.
func (j *JobRunner) placed() bool { return j.placement.Speed > 0 }

func (j *JobRunner) interrupt() {
	if !j.placed() {
		return
	}
	for i, interval := range j.intervals {
		if j.stretch < interval+j.Checkpoint {
			break
		}
		j.written[i] += math.Floor(j.stretch / (interval + j.Checkpoint))
	}
	j.stretch, j.stall, j.placement.Speed = 0, j.Restart, 0
	j.interruptions++
}

// move takes as long as a checkpoint. A job that has no work to lose restarts instead, if that is quicker.
func (j *JobRunner) move() {
	if !j.placed() {
		return
	}
	j.stall += j.Checkpoint
	if j.stretch == 0 {
		j.stall = min(j.stall, j.Restart)
	}
}

func (j *JobRunner) advance(span float64) {
	done := float64(span * j.placement.Speed)
	stalled := min(j.stall, done)
	j.slowed += span - done
	j.stall -= stalled
	j.stalled += stalled
	j.stretch += done - stalled
	j.running += done - stalled
}

// record ends a trial. The job ends with the mission, so its last work needs no checkpoint.
func (j *JobRunner) record(t *JobTotals, half *Half) {
	share := func(time float64) float64 { return min(max(time/j.states.history.Mission, 0), 1) }
	t.Down.Add(share(j.down), 1)
	t.Slowed.Add(share(j.slowed), 1)
	t.Stalled.Add(share(j.stalled), 1)
	t.Interruptions.Add(j.interruptions, 1)
	half.Trials++
	for i, interval := range j.intervals {
		period := interval + j.Checkpoint
		last := math.Floor(j.stretch / period)
		useful := float64((j.written[i]+last)*interval) + min(j.stretch-float64(last*period), interval)
		kept := float64(j.written[i]*period) + j.stretch
		sums := &half.ByInterval[i]
		sums.Useful.add(share(useful))
		sums.Checkpoints.add(share(kept - useful))
		sums.Lost.add(share(j.running - kept))
	}
}

package study

import (
	"context"
	"slices"

	"github.com/tritnet/tritnet/faults"
)

// meter reports progress in trials, over all the rounds of a study.
type meter struct {
	options     Options
	done, total int64
}

// newMeter counts the most trials that the plans may take, leaving out those that are nil.
func newMeter(o Options, plans []*faults.Plan) *meter {
	m := &meter{options: o}
	for _, p := range plans {
		if p != nil {
			m.total += p.MostTrials()
		}
	}
	m.advance(0)
	return m
}

func (m *meter) advance(trials int64) {
	if m.done += trials; m.options.Progress != nil && m.total > 0 {
		m.options.Progress(m.done, m.total)
	}
}

// finish drops the trials that a precision did not need.
func (m *meter) finish() {
	if m.done < m.total {
		m.total = m.done
		m.advance(0)
	}
}

// quiet returns the options for jobs that report no progress themselves.
func (o Options) quiet() Options {
	o.Progress = nil
	return o
}

// round is the trials from one index up to another.
type round struct{ from, to int64 }

// firstRounds is empty for a plan that is nil.
func firstRounds(plans []*faults.Plan) []round {
	first := make([]round, len(plans))
	for i, p := range plans {
		if p != nil {
			first[i].to = p.NextRound(0, 0)
		}
	}
	return first
}

// rounds runs the trials of some points. A point decides only at the end of a round whether to
// go on, so that the workers cannot change where it stops.
type rounds[T any] struct {
	plans     []*faults.Plan
	jobTrials func(*faults.Plan) int64
	compute   func(ctx context.Context, e *faults.Emulator, point int, from, to int64) (T, error)
	// take gets a point's results in order, on the caller's goroutine.
	take func(point int, from int64, result T)
	// next is called at the end of a point's round, and returns the end of its next one, which may be empty.
	next func(point int) int64
}

// do begins with a round for each point, and goes on until all are empty.
func (r rounds[T]) do(ctx context.Context, m *meter, current []round) error {
	for {
		// The trials of all points form one list of jobs, so no worker waits for a point to end.
		firstJob, coming := make([]int64, len(current)+1), make([]round, len(current))
		for i, c := range current {
			if firstJob[i+1] = firstJob[i]; c.to > c.from {
				firstJob[i+1] += (c.to-c.from-1)/r.jobTrials(r.plans[i]) + 1
			}
		}
		if firstJob[len(current)] == 0 {
			return nil
		}
		locate := func(job int64) (point int, from, to int64) {
			next, _ := slices.BinarySearch(firstJob, job+1)
			point, size := next-1, r.jobTrials(r.plans[next-1])
			from = current[point].from + (job-firstJob[point])*size
			return point, from, min(from+size, current[point].to)
		}
		err := jobs[T]{
			total: firstJob[len(current)],
			plan: func(job int64) *faults.Plan {
				point, _, _ := locate(job)
				return r.plans[point]
			},
			compute: func(ctx context.Context, e *faults.Emulator, job int64) (T, error) {
				point, from, to := locate(job)
				return r.compute(ctx, e, point, from, to)
			},
			take: func(job int64, result T) {
				point, from, to := locate(job)
				if r.take(point, from, result); to == current[point].to {
					coming[point] = round{to, r.next(point)}
				}
				m.advance(to - from)
			},
		}.do(ctx, m.options.quiet())
		if current = coming; err != nil {
			return err
		}
	}
}

package lifetime

import "github.com/tritnet/tritnet/faults/internal/stats"

// JobTotals sums up the shares of the mission that a job spends in each way. Merge them as Totals. The zero value is empty.
type JobTotals struct {
	// Stalled is for restarts and moves. Slowed is what lowered speed takes.
	Down, Slowed, Stalled stats.Ratio
	Interruptions         stats.Ratio // a count
	Halves                [2]Half     // the even trials and the odd ones
}

// Half has the sums of some trials that depend on the interval.
type Half struct {
	Trials     int64
	ByInterval []IntervalSums // by Model.Intervals
}

// IntervalSums divides the time in which a job runs. Lost includes the checkpoints that were interrupted.
type IntervalSums struct{ Useful, Checkpoints, Lost Moments }

// Moments are the sums of some values and of their squares.
type Moments struct{ Sum, Squares float64 }

func (m *Moments) add(value float64) { m.merge(Moments{value, float64(value * value)}) }

func (m *Moments) merge(o Moments) {
	m.Sum += o.Sum
	m.Squares += o.Squares
}

func (s *IntervalSums) merge(o IntervalSums) {
	s.Useful.merge(o.Useful)
	s.Checkpoints.merge(o.Checkpoints)
	s.Lost.merge(o.Lost)
}

func newJobTotals(intervals int) *JobTotals {
	t := &JobTotals{}
	for i := range t.Halves {
		t.Halves[i].ByInterval = make([]IntervalSums, intervals)
	}
	return t
}

// Trials returns their number.
func (t *JobTotals) Trials() int64 { return t.Halves[0].Trials + t.Halves[1].Trials }

// Merge adds the totals of later trials.
func (t *JobTotals) Merge(o *JobTotals) {
	if t.Trials() == 0 {
		*t = *newJobTotals(len(o.Halves[0].ByInterval))
	}
	t.Down.Merge(o.Down)
	t.Slowed.Merge(o.Slowed)
	t.Stalled.Merge(o.Stalled)
	t.Interruptions.Merge(o.Interruptions)
	for h, half := range o.Halves {
		t.Halves[h].Trials += half.Trials
		for i, sums := range half.ByInterval {
			t.Halves[h].ByInterval[i].merge(sums)
		}
	}
}

// Best returns the index of the interval with the most useful work in all trials.
func (t *JobTotals) Best() int { return best(t.Halves[:]...) }

// best gives a tie to the longer interval.
func best(halves ...Half) (index int) {
	most := 0.0
	for i := range halves[0].ByInterval {
		useful := 0.0
		for _, half := range halves {
			useful += half.ByInterval[i].Useful.Sum
		}
		if useful >= most {
			index, most = i, useful
		}
	}
	return index
}

// JobShares has the means of IntervalSums.
type JobShares struct{ Useful, Checkpoints, Lost stats.Ratio }

// At returns the shares with one of the intervals.
func (t *JobTotals) At(interval int) JobShares { return t.shares(interval, interval) }

// AtBest returns the shares with the best interval. The highest of many noisy means is too high,
// so each half of the trials counts with the interval that is best in the other half.
func (t *JobTotals) AtBest() JobShares { return t.shares(best(t.Halves[1]), best(t.Halves[0])) }

func (t *JobTotals) shares(even, odd int) JobShares {
	sums := t.Halves[0].ByInterval[even]
	sums.merge(t.Halves[1].ByInterval[odd])
	mean := func(m Moments) stats.Ratio { return stats.Mean(t.Trials(), m.Sum, m.Squares) }
	return JobShares{mean(sums.Useful), mean(sums.Checkpoints), mean(sums.Lost)}
}

package aggregate

import (
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
)

// JobTotals sums up a workload over trials.
type JobTotals struct {
	Trials, Finished int64
	SetBack          int64 // restarted, or did not finish
	// Times counts the jobs that finished in each cycle. Rivals can differ by less than a histogram would show.
	Times                          map[switchnet.Cycle]int64
	Completion, Restarts, LostWork stats.Ratio // per job that finished
	Unstruck                       *JobTotals  // of the same trials without their random faults, if those were timed
}

func (t *JobTotals) add(r *faults.JobResult) {
	if r.Unstruck != nil {
		t.unstruck().add(&faults.JobResult{Result: *r.Unstruck})
	}
	t.Trials++
	t.SetBack += count(r.Restarts > 0 || !r.Finished)
	if !r.Finished {
		return
	}
	t.addTime(r.Completion, 1)
	t.Completion.Add(float64(r.Completion), 1)
	t.Restarts.Add(float64(r.Restarts), 1)
	t.LostWork.Add(float64(r.LostWork), 1)
}

func (t *JobTotals) addTime(at switchnet.Cycle, jobs int64) {
	if t.Times == nil {
		t.Times = map[switchnet.Cycle]int64{}
	}
	t.Times[at] += jobs
	t.Finished += jobs
}

func (t *JobTotals) unstruck() *JobTotals {
	if t.Unstruck == nil {
		t.Unstruck = new(JobTotals)
	}
	return t.Unstruck
}

func (t *JobTotals) merge(o *JobTotals) {
	if o.Unstruck != nil {
		t.unstruck().merge(o.Unstruck)
	}
	t.Trials += o.Trials
	t.SetBack += o.SetBack
	for at, jobs := range o.Times {
		t.addTime(at, jobs)
	}
	t.Completion.Merge(o.Completion)
	t.Restarts.Merge(o.Restarts)
	t.LostWork.Merge(o.LostWork)
}

// JobFigures describes a workload's trials. An unfinished job counts as infinitely late, and so may a percentile or its bounds.
type JobFigures struct {
	Trials, Finished       int64
	FinishedShare, SetBack table.Estimate
	P50, P90, P99          table.Estimate
	// The means are NaN unless all jobs finished, since losing its hard trials would lower a machine's.
	Completion, Restarts, LostWork table.Estimate
	Curve                          []FinishedBy
	Unstruck                       *JobFigures // as in JobTotals
}

// FinishedBy is the share of all jobs that had finished by some cycle.
type FinishedBy struct {
	Cycle switchnet.Cycle
	Share table.Estimate
}

// curveSteps is the equal parts of the finished jobs that JobFigures.Curve shows.
const curveSteps = 20

// Figures needs at least one trial.
func (t *JobTotals) Figures() *JobFigures {
	times := slices.Sorted(maps.Keys(t.Times))
	upTo, sum := make([]int64, len(times)), int64(0)
	for i, at := range times {
		sum += t.Times[at]
		upTo[i] = sum
	}
	share := func(i int) table.Estimate { return stats.Proportion(upTo[i], t.Trials) }
	earliest := func(enough func(table.Estimate) bool) float64 {
		if i := sort.Search(len(times), func(i int) bool { return enough(share(i)) }); i < len(times) {
			return float64(times[i])
		}
		return math.Inf(1)
	}
	// The bounds are order statistics, so they hold for any distribution.
	percentile := func(q float64) table.Estimate {
		e := table.Estimate{
			Value: earliest(func(s table.Estimate) bool { return s.Value >= q }),
			High:  earliest(func(s table.Estimate) bool { return s.Low >= q }),
		}
		if stats.Proportion(0, t.Trials).High < q {
			e.Low = earliest(func(s table.Estimate) bool { return s.High >= q })
		}
		return e
	}
	mean := func(r stats.Ratio) table.Estimate {
		if t.Finished < t.Trials {
			return stats.Alone(math.NaN())
		}
		return r.Estimate()
	}
	f := &JobFigures{
		Trials: t.Trials, Finished: t.Finished, FinishedShare: stats.Proportion(t.Finished, t.Trials), SetBack: stats.Proportion(t.SetBack, t.Trials),
		P50: percentile(0.5), P90: percentile(0.9), P99: percentile(0.99),
		Completion: mean(t.Completion), Restarts: mean(t.Restarts), LostWork: mean(t.LostWork),
	}
	for i, at := range times {
		if i == 0 || upTo[i]*curveSteps/t.Finished > upTo[i-1]*curveSteps/t.Finished {
			f.Curve = append(f.Curve, FinishedBy{at, share(i)})
		}
	}
	if t.Unstruck != nil {
		f.Unstruck = t.Unstruck.Figures()
	}
	return f
}

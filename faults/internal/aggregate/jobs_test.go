package aggregate

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
)

// jobsUpTo draws times from 1 to 10,000. Jobs that would take longer than a limit never finish.
func jobsUpTo(limit switchnet.Cycle, seed uint64) *JobFigures {
	var all JobTotals
	r := rand.New(rand.NewPCG(seed, 0))
	for range 100 {
		var (
			job faults.JobResult
			one JobTotals
		)
		job.Completion = 1 + switchnet.Cycle(r.IntN(10_000))
		job.Finished = job.Completion <= limit
		one.add(&job)
		all.merge(&one)
	}
	return all.Figures()
}

func TestLosingHardTrialsMakesNoFigureBetter(t *testing.T) {
	const samples = 200
	covered := 0
	for seed := range uint64(samples) {
		whole, lossy := jobsUpTo(10_000, seed), jobsUpTo(7000, seed)
		if lossy.P50.Value != whole.P50.Value || lossy.P50.High < whole.P50.High || !math.IsInf(lossy.P90.Value, 1) ||
			!math.IsNaN(lossy.Completion.Value) || math.IsNaN(whole.Completion.Value) || lossy.Curve[len(lossy.Curve)-1].Share != lossy.FinishedShare {
			t.Fatalf("seed %d: %+v against %+v", seed, lossy, whole)
		}
		if whole.P90.Low <= 9000 && 9000 <= whole.P90.High {
			covered++
		}
	}
	if covered < 0.93*samples || covered == samples {
		t.Errorf("%d of %d intervals hold the 90th percentile", covered, samples)
	}
}

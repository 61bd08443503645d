package weakness

import (
	"math"
	"testing"

	"github.com/tritnet/tritnet/faults"
)

// Without backups, five nodes need their one processor and two need one of their two.
func TestFactorsCoverAClosedForm(t *testing.T) {
	failure := func(p float64) float64 { return -math.Expm1(5*math.Log1p(-p) + 2*math.Log1p(-p*p)) }
	for _, p := range []float64{0.05, 1e-3, 1e-8} {
		covered, narrow, tried := 0, 0, 0
		for seed := range uint64(10) {
			e := faults.DefaultExperiment()
			c := &e.Campaign
			e.Seed, c.Method, c.Parts, c.Probability, c.Trials = seed, faults.Structural, []faults.PartKind{faults.Processors}, p, 500_000
			plan, err := faults.NewPlan(e)
			if err != nil {
				t.Fatal(err)
			}
			failures, err := DrawFailures(t.Context(), plan)
			if err != nil {
				t.Fatal(err)
			}
			response := failures.Response(plan, c.Assumptions()[0])
			for _, times := range []float64{0.01, 0.3, 2, 5, 15} {
				got, want := response.Factor(times*p), failure(times*p)/failure(p)
				tried++
				if got.Low <= want*(1+1e-6) && want <= got.High {
					covered++
				}
				if got.High-got.Low < 0.3*want {
					narrow++
				}
			}
		}
		if covered < tried*9/10 || narrow < tried/2 {
			t.Errorf("p = %v: of %d intervals, %d cover and %d are narrow", p, tried, covered, narrow)
		}
	}
}

// Package stats estimates figures from independent trials, each with a 95% interval.
//
// Its accumulators have a fixed size and can be merged, so a campaign's memory does not
// grow with its trials. Sums of floats depend on their order: merge in a fixed one.
package stats

import (
	"math"
	"sync"

	"github.com/tritnet/tritnet/faults/table"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// tail is the probability on each side of a 95% interval.
const tail = 0.025

// bounds says which ends of an interval to work out, since each is costly. Any other is left too wide.
type bounds uint8

const (
	lowerBound bounds = 1 << iota
	upperBound
	bothBounds = lowerBound | upperBound
)

// Alone returns a value without an interval.
func Alone(value float64) table.Estimate {
	return table.Estimate{Value: value, Low: math.NaN(), High: math.NaN()}
}

// Exactly returns a figure that has no error.
func Exactly(value float64) table.Estimate {
	return table.Estimate{Value: value, Low: value, High: value}
}

// Portion estimates the chance of a failure from its share of the draws. Those stand for outcomes
// that have the chance covered, and it may also happen in others that have the chance missed.
func Portion(share table.Estimate, covered, missed float64) table.Estimate {
	return table.Estimate{Value: covered * share.Value, Low: covered * share.Low, High: covered*share.High + missed}.Confine(0, 1)
}

// Proportion estimates a probability from hits among trials, with the exact binomial
// (Clopper-Pearson) interval. No hits give an upper bound, never certainty.
func Proportion(hits, trials int64) table.Estimate {
	if trials == 0 {
		return Alone(math.NaN())
	}
	k, n := float64(hits), float64(trials)
	low, high := binomialBounds(k, n, bothBounds)
	return table.Estimate{Value: k / n, Low: low, High: high}
}

// binomialBounds is the Clopper-Pearson interval. Its counts need not be whole.
func binomialBounds(k, n float64, wanted bounds) (low, high float64) {
	low, high = 0, 1
	if k > 0 && wanted&lowerBound != 0 {
		low = distuv.Beta{Alpha: k, Beta: n - k + 1}.Quantile(tail)
	}
	if k < n && wanted&upperBound != 0 {
		high = distuv.Beta{Alpha: k + 1, Beta: n - k}.Quantile(1 - tail)
	}
	return low, high
}

// student returns the upper 95% quantile of Student's t for the mean of n values.
func student(n int64) float64 {
	if n < int64(len(students)) {
		return students[n]()
	}
	return studentQuantile(n)
}

func studentQuantile(n int64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(1 - tail)
}

// students caches the quantiles for small counts. Computing them would cost as much as a small run.
var students = func() (table [64]func() float64) {
	for n := range table {
		table[n] = sync.OnceValue(func() float64 { return studentQuantile(int64(n)) })
	}
	return table
}()

// Narrower reports whether an estimate exists and has a narrower interval than another.
func Narrower(e, other table.Estimate) bool {
	return !math.IsNaN(e.Value) && e.High-e.Low < other.High-other.Low
}

// Rise is Student's t for the mean step of a series. A random walk has a standard deviation of about 1,
// and a level that only fluctuates has much less. One jump gives 1, however high. The series needs three values.
func Rise(series []float64) float64 {
	steps := make([]float64, len(series)-1)
	for i := range steps {
		steps[i] = series[i+1] - series[i]
	}
	mean, deviation := stat.MeanStdDev(steps, nil)
	if mean == 0 {
		return 0
	}
	return mean * math.Sqrt(float64(len(steps))) / deviation
}

// Grows reports whether a series rises steadily: its Rise is significant at the level 2.5%.
func Grows(series []float64) bool { return Rise(series) > student(int64(len(series)-1)) }

// Persistence is the correlation of successive values, by von Neumann's ratio. It is near 0 for
// independent values, near 1 for a random walk or a trend, and 0 for a constant.
func Persistence(series []float64) float64 {
	spread := stat.Variance(series, nil) * float64(len(series)-1)
	if spread == 0 {
		return 0
	}
	steps := 0.0
	for i := range len(series) - 1 {
		step := series[i+1] - series[i]
		steps += step * step
	}
	return 1 - steps/(2*spread)
}

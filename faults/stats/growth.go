package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Grows reports whether a series rises steadily: the mean of its steps is above zero by
// Student's t at the level 2.5%. One jump does not pass, however high, nor does a level that
// only fluctuates. The series needs three values.
func Grows(series []float64) bool {
	steps := make([]float64, len(series)-1)
	for i := range steps {
		steps[i] = series[i+1] - series[i]
	}
	mean, deviation := stat.MeanStdDev(steps, nil)
	n := len(steps)
	return mean > 0 && mean*math.Sqrt(float64(n)) > deviation*student(1-tail, int64(n))
}

package stats

import (
	"math"
	"sort"
)

// Quantile gives the interval of the quantile q of whole numbers that come in independent
// groups. It holds every x for which the share of values above x could be 1-q (Francisco and
// Fuller's method). There is no upper bound if the values are too few to give one.
//
// value is that quantile of all values together, and largest the largest of them.
// above returns a unit per group: how many of its values exceed x, of how many.
func Quantile(q float64, value, largest int, above func(x int) Ratio) Estimate {
	e := Alone(float64(value))
	if above(value).Units < 2 {
		return e
	}
	share := func(x int) (low, high float64) {
		r := above(x)
		grouped := r.Estimate()
		if v := grouped.Value; v > 0 {
			// A few groups hold most of a tail, so a sample tends to miss it by a factor:
			// the upper margin applies on the log scale.
			grouped.High = v * math.Exp(grouped.High/v-1)
		}
		// Groups that happen to agree cannot make values worth more than independent ones.
		low, high = binomialBounds(r.Y, r.X)
		return min(low, grouped.Low), max(high, grouped.High)
	}
	e.Low = float64(sort.Search(value, func(x int) bool {
		low, _ := share(x)
		return low <= 1-q
	}))
	high := value + sort.Search(largest-value+1, func(i int) bool {
		_, high := share(value + i)
		return high < 1-q
	})
	if high <= largest {
		e.High = float64(high)
	}
	return e
}

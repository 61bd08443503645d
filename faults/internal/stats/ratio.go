package stats

import (
	"math"
	"sort"

	"github.com/tritnet/tritnet/faults/table"
	"gonum.org/v1/gonum/stat/distuv"
)

// Ratio estimates a quotient of two sums over independent units, such as cycles of latency per
// packet over trials. Packets of one trial share its faults, so its intervals count units, not
// packets. A plain mean is a ratio whose denominators are all 1. The zero value is empty.
type Ratio struct {
	// Units counts those with a positive denominator. The others say nothing about the ratio.
	Units int64
	// Sums of the numerators y, the denominators x and their products.
	Y, X, YY, YX, XX float64
	// Min and Max are the extremes of y/x.
	Min, Max float64
}

// Mean returns the plain mean of so many values, from their sum and that of their squares.
// It lacks the extremes, so only Within gives its interval.
func Mean(count int64, sum, squares float64) Ratio {
	n := float64(count)
	return Ratio{Units: count, Y: sum, X: n, YY: squares, YX: sum, XX: n}
}

// Add records one unit.
func (r *Ratio) Add(y, x float64) {
	if x > 0 {
		r.Merge(Ratio{1, y, x, y * y, y * x, x * x, y / x, y / x})
	}
}

// Merge adds the units of another ratio.
func (r *Ratio) Merge(o Ratio) {
	switch {
	case r.Units == 0:
		*r = o
	case o.Units > 0:
		*r = Ratio{
			r.Units + o.Units, r.Y + o.Y, r.X + o.X, r.YY + o.YY, r.YX + o.YX, r.XX + o.XX,
			min(r.Min, o.Min), max(r.Max, o.Max),
		}
	}
}

// Value is the quotient of the sums, or NaN without units.
func (r Ratio) Value() float64 { return r.Y / r.X }

// Estimate gives the interval of a ratio that is never negative and has no known upper limit.
// It is Student's t on the residuals. As that is too short on the long side of a skewed sample,
// each bound also allows for one more unit like the most extreme one seen. It takes two units.
// Units that are all 0 say nothing about the size of one that is not, and give no upper bound.
func (r Ratio) Estimate() table.Estimate { return r.estimate(bothBounds) }

func (r Ratio) estimate(wanted bounds) table.Estimate {
	v := r.Value()
	if r.Units < 2 {
		return Alone(v)
	}
	if v == 0 {
		return table.Estimate{Value: 0, Low: 0, High: math.NaN()}
	}
	if r.margin() == 0 {
		return Exactly(v)
	}
	return r.widen(r.within(r.Min, r.Max, wanted))
}

// Sparse is Estimate for a mean whose units may all agree by chance, or be mostly 0.
// It also allows for one more unit of 0, and for one of twice the largest.
func (r Ratio) Sparse() table.Estimate {
	if r.Units < 2 || r.Y == 0 {
		return r.Estimate()
	}
	return r.widen(r.Within(0, 2*r.Max))
}

// margin is that of Student's t on the residuals.
func (r Ratio) margin() float64 {
	n := float64(r.Units)
	return student(r.Units) * math.Sqrt(r.squares()*n/(n-1)) / r.X
}

// widen makes an interval at least as wide as the margin.
func (r Ratio) widen(e table.Estimate) table.Estimate {
	margin := r.margin()
	return table.Estimate{Value: e.Value, Low: max(0, min(e.Low, e.Value-margin)), High: max(e.High, e.Value+margin)}
}

// Share gives the interval of a share of things that come in groups, such as the packets of trials.
// Each unit counts those that have some property, and all. It takes two units.
func (r Ratio) Share() table.Estimate { return r.share(bothBounds) }

func (r Ratio) share(wanted bounds) table.Estimate {
	e := r.estimate(wanted)
	if r.Units < 2 {
		return e
	}
	if e.Value == 0 {
		e.High = 0
	} else {
		// A few groups hold most of a rare kind, so a sample tends to miss it by a factor:
		// the upper margin applies on the log scale.
		e.High = e.Value * math.Exp(e.High/e.Value-1)
	}
	// The interval is at least that of independent things, even if the groups happen to agree.
	low, high := binomialBounds(r.Y, r.X, wanted)
	return table.Estimate{Value: e.Value, Low: min(low, e.Low), High: min(max(high, e.High), 1)}
}

// Fraction gives the interval of a share that has no counts, such as one of time. It is that of Estimate,
// unless all units agree: only the ends of the range then say how far another could lie.
func (r Ratio) Fraction() table.Estimate {
	if r.Units >= 2 && r.squares() == 0 {
		return r.Within(0, 1)
	}
	return r.Estimate().Confine(0, 1)
}

// Within gives the interval of a ratio that lies between least and most in every unit. Each bound
// allows for one more unit at its end of that range, so that a rare outcome which the sample
// missed is covered. For units that all lie at the ends, this is the Clopper-Pearson interval.
func (r Ratio) Within(least, most float64) table.Estimate { return r.within(least, most, bothBounds) }

func (r Ratio) within(least, most float64, wanted bounds) table.Estimate {
	v := r.Value()
	if r.Units == 0 {
		return Alone(v)
	}
	// A bound is a quantile of the ratio under uniformly random weights on the units,
	// taken from the beta distribution with the same mean and variance.
	bound := func(extreme, p float64) float64 {
		with, size, span := r, r.X/float64(r.Units), most-least
		with.Add(extreme*size, size)
		n := float64(with.Units)
		variance := with.squares() / (with.X * with.X) * n / (n + 1)
		if variance == 0 {
			return with.Value()
		}
		mean := (with.Value() - least) / span
		// Units of very unequal size can give more variance than any beta distribution has.
		weight := max(mean*(1-mean)*span*span/variance-1, 1)
		return least + span*distuv.Beta{Alpha: mean * weight, Beta: (1 - mean) * weight}.Quantile(p)
	}
	e := table.Estimate{Value: v, Low: least, High: most}
	if wanted&lowerBound != 0 {
		e.Low = min(v, bound(least, tail))
	}
	if wanted&upperBound != 0 {
		e.High = max(v, bound(most, 1-tail))
	}
	return e
}

// squares is the sum of the squared residuals y - Value*x.
func (r Ratio) squares() float64 {
	const rounding = 1e-13 // what is left of equal units, relative to the terms that cancel
	v := r.Value()
	if s := r.YY - 2*v*r.YX + v*v*r.XX; s > rounding*r.YY {
		return s
	}
	return 0
}

// Quantile gives the interval of the quantile q of whole numbers that come in independent
// groups. It holds every x for which the share of values above x could be 1-q (Francisco and
// Fuller's method). There is no upper bound if the values are too few to give one.
//
// value is that quantile of all values together, and largest the largest of them.
// above returns a unit per group: how many of its values exceed x, of how many.
func Quantile(q float64, value, largest int, above func(x int) Ratio) table.Estimate {
	e := Alone(float64(value))
	if above(value).Units < 2 {
		return e
	}
	e.Low = float64(value - nearest(value, func(i int) bool { return above(value-1-i).share(lowerBound).Low > 1-q }))
	if high := value + nearest(largest-value+1, func(i int) bool { return above(value+i).share(upperBound).High < 1-q }); high <= largest {
		e.High = float64(high)
	}
	return e
}

// nearest is sort.Search for an answer that is likely to be small.
func nearest(n int, found func(int) bool) int {
	from, to := 0, 0
	for to < n && !found(to) {
		from, to = to+1, min(2*to+1, n)
	}
	return from + sort.Search(to-from, func(i int) bool { return found(from + i) })
}

package virtualnode

// Fraction is an exact share of a processor's time, in lowest terms.
type Fraction struct{ Num, Den int64 }

// NewFraction reduces num/den. Den must be positive.
func NewFraction(num, den int64) Fraction {
	divisor := den
	for rest := num; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	return Fraction{num / divisor, den / divisor}
}

// Float returns the nearest float64.
func (f Fraction) Float() float64 { return float64(f.Num) / float64(f.Den) }

package lifetime

import (
	"cmp"
	"math"
)

// Law says how one part or group fails and is repaired. Its times are in the unit of the mission.
type Law struct {
	MTTF  float64 // the mean life; 0 if it never fails
	MTTR  float64 // the mean of an exponential repair; 0 if it is never repaired
	Shape float64 // of the Weibull life; 0 stands for 1, which is exponential
}

// Limits of Law.Shape.
const (
	MinShape = 0.2
	MaxShape = 100.0
)

// HeavyShape is the shape below which a few long lives make up so much of a mean that its interval is often too low.
const HeavyShape = 0.5

// distribution is a Law with its Weibull scale worked out.
type distribution struct {
	mttf, shape, scale float64
	mttr               float64 // 0 without repair
}

func (l Law) distribution() distribution {
	mttf, shape := l.MTTF, cmp.Or(l.Shape, 1)
	return distribution{mttf, shape, mttf / math.Gamma(1+1/shape), l.MTTR}
}

// Faster returns the law whose failure rate is so many times as high at every age.
func (l Law) Faster(times float64) Law {
	l.MTTF /= math.Pow(times, 1/cmp.Or(l.Shape, 1))
	return l
}

// Repaired reports whether it fails and is repaired.
func (l Law) Repaired() bool { return l.MTTF > 0 && l.MTTR > 0 }

// FailsBy is the chance that the first life ends before a time.
func (l Law) FailsBy(by float64) float64 {
	if l.MTTF == 0 {
		return 0
	}
	c := l.distribution()
	return c.cdf(by)
}

// DownAt is the chance to be down at a time, if no repair waits. For a Weibull life with repair,
// it is only that of an exponential life with the same mean, or FailsBy if that is less.
func (l Law) DownAt(at float64) float64 {
	if !l.Repaired() {
		return l.FailsBy(at)
	}
	return min(l.FailsBy(at), l.MTTR/(l.MTTF+l.MTTR)*-math.Expm1(-at/l.MTTF-at/l.MTTR))
}

// exponential turns a random number into one with a mean of 1. It keeps their order, and is never 0.
func exponential(draw uint64) float64 { return -math.Log1p(-(float64(draw>>12) + 0.5) / (1 << 52)) }

func (c *distribution) life(draw uint64) float64 {
	if c.shape == 1 {
		return c.scale * exponential(draw)
	}
	return c.scale * math.Exp(math.Log(exponential(draw))/c.shape)
}

// cdf is the cumulative distribution function of a life.
func (c *distribution) cdf(by float64) float64 { return -math.Expm1(-math.Pow(by/c.scale, c.shape)) }

// hazard is the failure rate at an age.
func (c *distribution) hazard(age float64) float64 {
	return c.shape / c.scale * math.Pow(age/c.scale, c.shape-1)
}

// lifeBelow turns a uniform number into a life that ends before a time.
func (c *distribution) lifeBelow(by, uniform float64) float64 {
	return min(by, c.scale*math.Pow(-math.Log1p(-uniform*c.cdf(by)), 1/c.shape))
}

// events bounds the mean number of faults and repairs before a time.
func (c *distribution) events(by float64) float64 {
	cdf := c.cdf(by)
	if c.mttr == 0 {
		return cdf
	}
	// Each life must end within the time; and Lorden's bound holds for any renewal process.
	period := c.mttf + c.mttr
	variance := c.scale*c.scale*math.Gamma(1+2/c.shape) - c.mttf*c.mttf + c.mttr*c.mttr
	return 2 * min(cdf/(1-cdf), by/period+1+variance/(period*period))
}

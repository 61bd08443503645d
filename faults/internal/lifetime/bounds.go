package lifetime

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// bounds holds what is certain of a model with repair at any time, whatever the history.
// Any k components are down together with a chance of at most crowding(k) times the product of their down.
type bounds struct {
	down []float64 // by cohort
	// By cohort: the faults of one member in a unit of time, over its down.
	turnover []float64
	faults   float64 // of all components in a unit of time

	crews int     // 0 if no repair ever waits
	load  float64 // the mean number of busy crews, were all repairs as slow as the slowest
	// The longest and the shortest MTTR.
	slowest, fastest float64
	// settled is the time after which the start no longer shows in the state. It is infinite if parts age or stay down.
	settled float64
}

// maxRareShape limits the shape of a repaired part. A higher one has nearly all of its hazard in a few draws.
const maxRareShape = 5

// newBounds says in its error why a model has none.
func (m *Model) newBounds() (*bounds, error) {
	if !m.Machine.Monotone() {
		return nil, errors.New("a fault can end an outage under this replacement, though not under `fair`")
	}
	b, repaired, faults, steady := &bounds{fastest: math.Inf(1)}, 0, 0.0, true
	for _, c := range m.cohorts {
		steady = steady && c.mttr > 0 && c.shape == 1
		if c.mttr == 0 {
			continue
		}
		if c.shape < 1 || c.shape > maxRareShape {
			return nil, fmt.Errorf("a repaired part has a shape outside 1 to %d", maxRareShape)
		}
		repaired += len(c.components)
		faults += float64(len(c.components)) * c.hazard(m.Mission)
		b.slowest, b.fastest = max(b.slowest, c.mttr), min(b.fastest, c.mttr)
	}
	b.load = faults * b.slowest
	relaxation := b.slowest
	if m.Crews > 0 && m.Crews < repaired {
		const busiest, mostLoad = 0.95, 500 // beyond which the sums of crowding are slow, or overflow
		if b.load > min(busiest*float64(m.Crews), mostLoad) {
			return nil, errors.New("the crews would not keep up if every repair took the longest mttr")
		}
		b.crews = m.Crews
		gap := math.Sqrt(float64(b.crews)) - math.Sqrt(b.load)
		relaxation /= min(1, gap*gap) // that of an M/M/c queue
	}
	const relaxations = 30
	b.settled = math.Inf(1)
	if steady {
		b.settled = relaxations * relaxation
	}
	const resolution = 1e-12 // of a time, in which rounding does not yet show
	if b.fastest < resolution*min(m.Mission, b.settled) {
		return nil, errors.New("an mttr is too short beside the mission")
	}
	for _, c := range m.cohorts {
		down := c.cdf(m.Mission)
		rate := down / m.Mission
		if c.mttr > 0 {
			stay := c.mttr
			if b.crews > 0 {
				stay = b.slowest
			}
			rate = c.hazard(m.Mission) // no life is older
			down = min(rate*stay, 1)
		}
		b.faults += float64(len(c.components)) * rate
		b.down, b.turnover = append(b.down, down), append(b.turnover, rate/max(down, math.SmallestNonzeroFloat64))
	}
	return b, nil
}

// crowding is the factor by which waiting for crews may raise the chance that k components are down together.
// More faults and slower repairs only lengthen each wait, so an M/M/c queue with the same load bounds the real one.
// The factor is the k-th factorial moment of its length, over load^k.
func (b *bounds) crowding(k int) float64 {
	if b.crews == 0 {
		return 1
	}
	moment := func(k int) (sum float64) {
		delay := func(n int) float64 { return max(1, float64(n)/float64(b.crews)) }
		term := 1.0
		for n := 1; n <= k; n++ {
			term *= delay(n)
		}
		for others := 1; term > 1e-17*sum; others++ {
			sum += term
			term *= b.load / float64(others) * delay(others+k)
		}
		return sum
	}
	return moment(k) / moment(0)
}

// sizeFactors returns the factor of a set's size in cuts.Listing.Missed, so that this bounds the share of the time
// that other sets are down, and with missedRate how often they begin an outage.
func (b *bounds) sizeFactors() func(int) float64 {
	factors := []float64{1}
	return func(size int) float64 {
		for k := len(factors); k <= size; k++ {
			factors = append(factors, max(factors[k-1], float64(k)*b.crowding(k)))
		}
		return factors[size]
	}
}

// missedRate bounds the faults in a unit of time after which a set that was given up is down.
// Such a fault either completes the set, or finds it down.
func (b *bounds) missedRate(missed float64) float64 {
	return missed * (b.faults + slices.Max(b.turnover))
}

package lifetime

import (
	"maps"
	"math"
	"slices"
)

// The ages of a set's members come from a mixture of three ways in which they stay down together:
//
//   - apart: each is repaired at once. Without crews, this is the only way.
//   - queued: all wait for about as long as the oldest.
//   - blocked: other repairs hold up every crew, and those are forced too. A slow repair may be
//     too rare for any draw to meet, and still cause most outages.
//
// Whichever made a history, its density is that of the whole mixture, so one way covers what another misses.
const apartShare, queuedShare, blockedShare = 0.375, 0.375, 0.25

// queueing is what the ways with crews draw from.
type queueing struct {
	paces   []float64 // the rates at which a queue may move
	mttrs   []float64 // in ascending order
	classes [][]int32 // the components with each of those
}

func (m *Model) newQueueing(b *bounds) (q queueing) {
	// The last is below the rate at which long waits die out, which keeps the variance finite.
	least := min(1, float64(b.crews)-b.load) / b.slowest / 3
	for pace := 1 / b.fastest; pace > least; pace /= 2 {
		q.paces = append(q.paces, pace)
	}
	classes := map[float64][]int32{}
	for _, c := range m.cohorts {
		if c.mttr > 0 {
			classes[c.mttr] = append(classes[c.mttr], c.components...)
		}
	}
	q.mttrs = slices.Sorted(maps.Keys(classes))
	for _, mttr := range q.mttrs {
		q.classes = append(q.classes, classes[mttr])
	}
	return q
}

// blockedPace is half the rate at which one of the crews gets free, if all work on a class.
func (f *forcing) blockedPace(class int) float64 { return float64(f.crews) / f.mttrs[class] / 2 }

// forceAged forces the faults of the members that are repaired, and returns the density of its draw.
// With crews, it runs the history up to the last of those faults.
func (f *forcing) forceAged(set []int32, at float64) (density float64) {
	way, class := 0.0, 0
	if f.crews > 0 {
		way, class = f.random.Float64(), f.random.IntN(len(f.classes))
	}
	switch {
	case way < apartShare:
		f.drawApart(at)
	case way < apartShare+queuedShare:
		f.drawQueued(f.paces[f.random.IntN(len(f.paces))])
	default:
		f.drawQueued(f.blockedPace(class))
	}
	apart, oldest, youngest := 1.0, 0.0, math.Inf(1)
	for _, a := range f.aged {
		f.force(a.component, at-a.age, at)
		mttr := f.cohort(a.component).mttr
		apart *= math.Exp(-a.age/mttr) / mttr / -math.Expm1(-at/mttr)
		oldest, youngest = max(oldest, a.age), min(youngest, a.age)
	}
	if f.crews == 0 {
		return apart
	}
	density = apartShare * apart
	for _, pace := range f.paces {
		density += queuedShare / float64(len(f.paces)) * f.queuedDensity(pace, oldest)
	}
	// The crews are blocked from before the first member's fault, and until that or the last one's.
	from, ends := at-oldest, [2]float64{at - oldest, at - youngest}
	if way >= apartShare+queuedShare {
		f.block(set, class, from, ends[f.random.IntN(len(ends))])
	}
	for _, until := range ends {
		f.runTo(until)
		for class := range f.classes {
			if ages := f.queuedDensity(f.blockedPace(class), oldest); ages > 0 {
				density += blockedShare / float64(len(ends)*len(f.classes)) * ages * f.blockedOdds(set, class, from, until)
			}
		}
	}
	return density
}

// drawApart gives each member an exponential age below a limit.
func (f *forcing) drawApart(limit float64) {
	for i, a := range f.aged {
		mttr := f.cohort(a.component).mttr
		f.aged[i].age = -mttr * math.Log1p(f.random.Float64()*math.Expm1(-limit/mttr))
	}
}

// drawQueued gives any one member a gamma-distributed age, and the others uniform ones below that.
func (f *forcing) drawQueued(pace float64) {
	oldest := 0.0
	for range f.aged {
		oldest += f.random.ExpFloat64() / pace
	}
	for i := range f.aged {
		f.aged[i].age = oldest * f.random.Float64()
	}
	f.aged[f.random.IntN(len(f.aged))].age = oldest
}

func (f *forcing) queuedDensity(pace, oldest float64) float64 {
	density := math.Exp(-pace * oldest)
	for n := range f.aged {
		density *= pace / float64(n+1)
	}
	return density
}

// block forces one other component for each crew to be down from one time to another. Each is of a class or a slower one.
func (f *forcing) block(set []int32, class int, from, until float64) {
	for range f.crews {
		its := class + f.random.IntN(len(f.classes)-class)
		other := f.classes[its][f.random.IntN(len(f.classes[its]))]
		f.void = f.void || slices.Contains(set, other)
		f.force(other, from-f.mttrs[its]*f.random.ExpFloat64(), until)
	}
}

// blockedOdds is how much likelier block makes the history, which has run to the later time.
// It adds up every order in which the components that are down could have been forced.
func (f *forcing) blockedOdds(set []int32, class int, from, until float64) float64 {
	if len(f.failed) < f.crews {
		return 0
	}
	ways := make([]float64, f.crews+1) // by their number
	ways[0] = 1
	for _, other := range f.failed {
		c, s := f.cohort(other), &f.spells[other]
		if c.mttr < f.mttrs[class] || s.failed >= from || slices.Contains(set, other) {
			continue
		}
		its, _ := slices.BinarySearch(f.mttrs, c.mttr)
		age, served := from-s.failed, max(0, until-s.began)
		odds := math.Exp((served-age)/c.mttr) / c.mttr / float64((len(f.classes)-class)*len(f.classes[its])) / c.hazard(s.failed-s.born)
		for n := f.crews; n > 0; n-- {
			ways[n] += float64(n) * ways[n-1] * odds
		}
	}
	return ways[f.crews]
}

package cuts

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/faults/sample"
	"github.com/tritnet/tritnet/faults/stats"
)

// Rare is an estimate of a failure probability from fatal sets.
type Rare struct {
	// Estimate is the probability that one of the sets happens. Its upper bound includes Missed.
	stats.Estimate
	Sets    int     // the minimal fatal sets that were used
	Missed  float64 // a certain bound on the probability of failing in any other way
	Samples int64   // drawn to find how much the sets overlap; 0 if there was no need
}

// Probability estimates the chance that a system fails, until the 95% interval lies within a relative
// precision of the value or the effort is spent. It suits probabilities that sampling would never see.
//
// It lists the likely minimal fatal sets, and bounds the others. The chance of their union is then
// sampled as Karp and Luby did: draw a set by its chance, make it happen, let all else happen by chance,
// and count the draw if no earlier set has happened too. The counted draws are a fair sample of
// failures, and failure, unless it is nil, is shown up to most of them.
func Probability(ctx context.Context, system System, precision float64, seed uint64, effort Effort, failure func([]Cause), most int) Rare {
	s := newSearch(ctx, &system, effort)
	if s.invulnerable() {
		return Rare{}
	}
	u, missed := union{}, 1.0
	for least := 1e-2; missed > precision/2*u.total() && least > 0 && s.run(math.MaxInt32, least); least /= 16 {
		u, missed = newUnion(&system, s.found), s.missed
	}
	if len(u.sets) == 0 {
		return Rare{Estimate: stats.Estimate{Value: math.NaN(), High: min(missed, 1)}, Missed: missed}
	}
	r := Rare{Sets: len(u.sets), Missed: missed}
	d := newDraws(&u, seed)
	// Each round is judged on its own draws, and the first has so many that a second is seldom needed.
	for blocks := int64(max(64, most/sample.BlockTrials)); ; blocks *= 4 {
		counted := int64(0)
		for range blocks {
			lanes := d.next()
			counted += int64(bits.OnesCount64(lanes))
			for ; lanes != 0 && most > 0 && failure != nil; lanes, most = lanes&(lanes-1), most-1 {
				failure(d.lane(bits.TrailingZeros64(lanes)))
			}
		}
		r.Samples = blocks * sample.BlockTrials
		share := stats.Proportion(counted, r.Samples)
		r.Estimate = stats.Estimate{Value: min(1, u.total()*share.Value), Low: min(1, u.total()*share.Low), High: min(1, u.total()*share.High+missed)}
		s.spent += Effort(blocks) * Effort(len(system.Chances)+len(u.sets)) / 8
		if share.High-share.Low <= precision*share.Value/2 || s.exhausted() {
			return r
		}
	}
}

// union is a list of fatal sets, the most likely first.
type union struct {
	system *System
	sets   [][]Cause
	sums   []float64 // of the sets' chances, up to each
}

func newUnion(system *System, sets [][]Cause) union {
	chance := func(set []Cause) float64 {
		product := 1.0
		for _, c := range set {
			product *= system.Chances[c]
		}
		return product
	}
	slices.SortStableFunc(sets, func(a, b []Cause) int { return cmp.Compare(chance(b), chance(a)) })
	u := union{system: system, sets: sets}
	for _, set := range sets {
		u.sums = append(u.sums, u.total()+chance(set))
	}
	return u
}

func (u *union) total() float64 {
	if len(u.sums) == 0 {
		return 0
	}
	return u.sums[len(u.sums)-1]
}

// draws makes blocks of failures that each begin from one set.
type draws struct {
	*union
	key      sample.Key
	block    int64
	odds     []*sample.Chance // by cause
	happened []uint64         // by cause: the lanes
	scratch  []Cause
}

func newDraws(u *union, seed uint64) *draws {
	d := &draws{union: u, key: sample.NewKey(seed, "fatal sets"), happened: make([]uint64, len(u.system.Chances))}
	known := map[float64]*sample.Chance{}
	for _, chance := range u.system.Chances {
		if known[chance] == nil {
			known[chance] = sample.NewChance(chance)
		}
		d.odds = append(d.odds, known[chance])
	}
	return d
}

// next draws a block, and returns the lanes in which the drawn set is the first that has happened.
func (d *draws) next() (counted uint64) {
	for c, odds := range d.odds {
		d.happened[c] = odds.Block(d.key.Join(sample.Key(c)), d.block)
	}
	var drawn [sample.BlockTrials]struct{ set, lane int }
	for lane := range drawn {
		at := float64(d.key.Draw(d.block*sample.BlockTrials+int64(lane))>>11) / (1 << 53) * d.total()
		set, _ := slices.BinarySearch(d.sums, at)
		drawn[lane].set, drawn[lane].lane = min(set, len(d.sets)-1), lane
		for _, c := range d.sets[drawn[lane].set] {
			d.happened[c] |= 1 << lane
		}
	}
	d.block++
	slices.SortFunc(drawn[:], func(a, b struct{ set, lane int }) int { return a.set - b.set })
	earlier, seen := uint64(0), 0
	for _, draw := range drawn {
		for ; seen < draw.set; seen++ {
			lanes := ^uint64(0)
			for _, c := range d.sets[seen] {
				lanes &= d.happened[c]
			}
			earlier |= lanes
		}
		counted |= 1 << draw.lane &^ earlier
	}
	return counted
}

func (d *draws) lane(lane int) []Cause {
	d.scratch = d.scratch[:0]
	for c, lanes := range d.happened {
		if lanes>>lane&1 != 0 {
			d.scratch = append(d.scratch, Cause(c))
		}
	}
	return d.scratch
}

package cuts

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
)

// Rare is an estimate of a failure probability from fatal sets.
type Rare struct {
	// Estimate is the probability that one of the sets happens. Its upper bound includes Missed.
	table.Estimate
	Sets    int     // the minimal fatal sets that were used
	Missed  float64 // a certain bound on the probability of failing in any other way
	Samples int64   // drawn to find how much the sets overlap; 0 if there was no need
	// Sum adds up the chances of the sets, to at most 1. Any kind of failure in which one of them happens has
	// this chance times the share of the draws that show it.
	Sum float64

	draws *draws
}

// Probability estimates the chance that a system fails, until the 95% interval lies within a relative
// precision of the value or the effort is spent. It suits probabilities that sampling would never see.
//
// It lists the likely minimal fatal sets, and bounds the others. The chance of their union is then
// sampled as Karp and Luby did: draw a set by its chance, make it happen, let all else happen by chance,
// and count the draw if no earlier set has happened too. Sets whose chances add up to 1 or more overlap so much
// that plain draws do better, and only those keep the estimate below 1.
//
// A machine that is not monotone may survive a set that holds a fatal one, so there a draw counts only if it fails.
func Probability(ctx context.Context, system System, precision float64, seed uint64, effort Effort) Rare {
	var judge *Tester
	if !system.Machine.Monotone() {
		judge = NewTester(&system)
	}
	s := newSearch(ctx, &system, effort)
	if s.invulnerable() {
		return Rare{}
	}
	r, u := Rare{Estimate: table.Estimate{Value: math.NaN(), High: 1}, Missed: 1}, union{}
	// The sets overlap, so their sum only says when it is worth sampling. Draws are cheaper than sets, so the missed sets get most of the precision.
	for least, overlap := 1e-2, 1.0; ; overlap = r.Value / r.Sum {
		for ; r.Missed > 0.7*precision*overlap*u.total() && least > 0 && s.run(math.MaxInt32, least); least /= 16 {
			u, r.Missed = newUnion(&system, s.found), s.missed
		}
		if len(u.sets) == 0 && r.Missed == 0 && judge != nil {
			return Rare{}
		}
		if len(u.sets) == 0 {
			r.High = min(r.Missed, 1)
			return r
		}
		r.measure(s, newDraws(&u, judge, seed), precision)
		if r.High <= (1+precision)*r.Value || s.exhausted() || least == 0 {
			return r
		}
	}
}

// measure samples a union until its interval takes up half of the precision.
func (r *Rare) measure(s *search, d *draws, precision float64) {
	r.Sets, r.Sum, r.draws = len(d.sets), d.total(), d
	// Each round is judged on its own draws, and the first has so many that a second is seldom needed.
	each := Effort(len(s.Chances)+len(d.sets))/8 + 1 // block
	for blocks := int64(max(4, min(64, s.effort/each/2))); ; blocks *= 4 {
		counted := int64(0)
		for i := int64(0); i < blocks && s.ctx.Err() == nil; i++ {
			counted += int64(bits.OnesCount64(r.draws.next()))
		}
		r.Samples = blocks * sample.BlockTrials
		share := stats.Proportion(counted, r.Samples)
		r.Estimate = stats.Portion(share, r.Sum, r.Missed)
		s.spent += Effort(blocks) * each
		if d.judge != nil {
			s.spent += Effort(blocks)*Effort(len(s.Chances)/4+2*sample.BlockTrials) + Effort(d.judge.Steps)
			d.judge.Steps = 0
		}
		if share.High-share.Low <= precision*share.Value/2 || s.exhausted() {
			return
		}
	}
}

// Draw makes 64 more draws, and shows the causes of those that count. They are a fair sample of
// the failures in which one of the sets happens. There must be Sets.
func (r Rare) Draw(failure func([]Cause)) { EachLane(r.draws.happened, r.draws.next(), failure) }

// union is a list of fatal sets, the most likely first.
type union struct {
	system *System
	sets   [][]Cause
	sums   []float64 // of the sets' chances, up to each
}

func newUnion(system *System, sets [][]Cause) union {
	chance := system.chanceOf
	slices.SortStableFunc(sets, func(a, b []Cause) int { return cmp.Compare(chance(b), chance(a)) })
	u := union{system: system, sets: sets}
	for _, set := range sets {
		u.sums = append(u.sums, u.total()+chance(set))
	}
	return u
}

// total bounds the chance that one of the sets happens.
func (u *union) total() float64 {
	if len(u.sums) == 0 {
		return 0
	}
	return min(u.sums[len(u.sums)-1], 1)
}

// draws makes blocks of failures in which one of the sets happens.
type draws struct {
	*union
	judge    *Tester // unless it is nil, it has to fail too
	key      sample.Key
	block    int64
	odds     []*sample.Chance // by cause
	happened []uint64         // by cause: the lanes
}

func newDraws(u *union, judge *Tester, seed uint64) *draws {
	chances := u.system.Chances
	return &draws{union: u, judge: judge, key: sample.NewKey(seed, "fatal sets"), odds: sample.NewChances(chances), happened: make([]uint64, len(chances))}
}

// next draws a block, and returns the lanes that count.
func (d *draws) next() (counted uint64) {
	for c, odds := range d.odds {
		d.happened[c] = odds.Block(d.key.Join(sample.Key(c)), d.block)
	}
	if d.total() < 1 {
		counted = d.forceSets()
	} else {
		for _, set := range d.sets {
			counted |= d.lanesOf(set)
		}
	}
	d.block++
	if d.judge != nil {
		d.judge.Clear()
		for c, lanes := range d.happened {
			if lanes != 0 {
				d.judge.Strike(Cause(c), lanes)
			}
		}
		counted &^= d.judge.SurvivorsAmong(counted)
	}
	return counted
}

// lanesOf returns those in which all of a set has happened.
func (d *draws) lanesOf(set []Cause) uint64 {
	lanes := ^uint64(0)
	for _, c := range set {
		lanes &= d.happened[c]
	}
	return lanes
}

// forceSets makes a set happen in each lane, and returns the lanes in which it is the first that has happened.
func (d *draws) forceSets() (counted uint64) {
	var drawn [sample.BlockTrials]struct{ set, lane int }
	for lane := range drawn {
		at := float64(d.key.Draw(d.block*sample.BlockTrials+int64(lane))>>11) / (1 << 53) * d.total()
		set, _ := slices.BinarySearch(d.sums, at)
		drawn[lane].set, drawn[lane].lane = min(set, len(d.sets)-1), lane
		for _, c := range d.sets[drawn[lane].set] {
			d.happened[c] |= 1 << lane
		}
	}
	slices.SortFunc(drawn[:], func(a, b struct{ set, lane int }) int { return a.set - b.set })
	earlier, seen := uint64(0), 0
	for _, draw := range drawn {
		for ; seen < draw.set; seen++ {
			earlier |= d.lanesOf(d.sets[seen])
		}
		counted |= 1 << draw.lane &^ earlier
	}
	return counted
}

// Approximation is a failure probability that was computed without sampling, so that close designs can be ranked.
type Approximation struct {
	Found  float64 // the chance that one of the fatal sets that were found happens
	Missed float64 // a certain bound on the chance of failing in any other way
	Spent  Effort
}

// Approximate lists fatal sets until what it may have missed is within a share of what it has found, or
// negligible, or the effort is spent. Found is exact for a few sets that overlap in pairs at most.
// Otherwise it is off by a share of about the chance of one cause.
func Approximate(ctx context.Context, system System, share, negligible float64, effort Effort) Approximation {
	s, r := newSearch(ctx, &system, effort), Approximation{Missed: 1}
	if s.invulnerable() {
		return Approximation{}
	}
	for least := 1e-2; r.Missed > max(share*r.Found, negligible) && least > 0 && s.run(math.MaxInt32, least); least /= 8 {
		u := newUnion(&system, s.found)
		found, spent := u.chance()
		r.Found, r.Missed, s.spent = found, s.missed, s.spent+spent
	}
	r.Spent = s.spent + Effort(s.lines.Steps)
	return r
}

// chance adds up, for each set, the chance that it happens and no earlier one does. Comparing every pair of sets
// would take longer than finding them, so a run of unlikely sets is taken to overlap as much as the one before it.
func (u *union) chance() (sum float64, spent Effort) {
	const exactSets, runs = 128, 128
	holders := make([][]int, len(u.system.Chances)) // by cause: the sets so far
	own, shared := make([]float64, len(u.sets)), make([]float64, len(u.sets))
	var near []int
	none := 1.0            // the chance that no earlier set happens, were they independent
	apart, run := 1.0, 0.0 // the correction for shared causes, and the sum of the chances since it was computed
	for i, set := range u.sets {
		own[i] = u.system.chanceOf(set)
		run += own[i]
		if i < exactSets || run >= u.total()/runs {
			apart, run, near = 1, 0, near[:0]
			for _, c := range set {
				for _, j := range holders[c] {
					if shared[j] == 0 {
						shared[j], near = 1, append(near, j)
					}
					shared[j] *= u.system.Chances[c]
				}
			}
			for _, j := range near {
				apart *= (1 - own[j]/shared[j]) / (1 - own[j])
				shared[j] = 0
			}
			spent += Effort(len(near) / 2)
		}
		for _, c := range set {
			holders[c] = append(holders[c], i)
		}
		// This also covers the sorting of the sets.
		spent += Effort(4 * len(set))
		sum, none = sum+float64(own[i]*none*apart), none*(1-own[i])
		if none == 0 {
			return 1, spent
		}
	}
	return sum, spent
}

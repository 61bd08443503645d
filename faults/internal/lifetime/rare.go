package lifetime

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
)

// Rare is the figures of outages that are too rare for plain trials. Those that are unknown are NaN.
type Rare struct {
	Failure, Unavailability, Rate, MTTF table.Estimate
}

// NoRare returns figures that are all unknown.
func NoRare() Rare {
	unknown := stats.Alone(math.NaN())
	return Rare{unknown, unknown, unknown, unknown}
}

// CheckRare says why RareOutages can tell nothing of a structural model with repair, if that is so.
func (m *Model) CheckRare() error {
	_, err := m.newBounds()
	return err
}

// RareOutages estimates the outages of a structural model with repair, until each 95% interval lies within a relative
// precision of its value or the effort is spent.
//
// It lists the likely minimal fatal sets, and forces one after another to be down. The intervals also hold a certain
// bound on all other sets. The MTTF is known only if all parts are repaired and none ages. It then rests on the
// hazard of the first outage being constant once the model has settled, and so does all else after that time.
func (m *Model) RareOutages(ctx context.Context, precision float64, seed uint64, effort cuts.Effort) Rare {
	b, err := m.newBounds()
	if err != nil {
		return NoRare()
	}
	system := m.AtMissionEnd()
	for i, component := range m.Components {
		system.Chances[component.Cause] = b.down[m.cohortOf[i]]
	}
	s := rareStudy{forcing: m.newForcing(b, seed), ctx: ctx, precision: precision, mostWork: int64(effort) / 4}
	s.listing = cuts.NewListing(ctx, system, b.sizeFactors(), effort)
	for !s.listsEnough(s.guess()) && s.listing.Extend() {
		s.takeSets()
	}
	if len(s.sets) == 0 || len(s.sets[0]) == 0 || !(s.states.likely > 0) {
		return NoRare()
	}
	for {
		r, longer := s.measure(), false
		for !s.listsEnough(r.Unavailability.Value, min(r.Rate.Value, s.firstRate)) && s.work < s.mostWork && s.listing.Extend() {
			longer = true
		}
		if !longer {
			return r
		}
		s.takeSets()
	}
}

// rareStudy is the state of RareOutages.
type rareStudy struct {
	*forcing
	ctx       context.Context
	precision float64
	mostWork  int64
	listing   *cuts.Listing
	// The choice of a set that is down, and of one that begins an outage.
	states, starts choice
	firstRate      float64 // of the outages that are the first of their mission
}

// weights sums draws in a unit of about their size, since their own squares could be too small for a float.
type weights struct {
	sums stats.Ratio
	unit float64
}

func (w *weights) add(weight float64) { w.sums.Add(weight/w.unit, 1) }

func (w *weights) mean() table.Estimate { return scaled(w.sums.Sparse(), w.unit) }

// choice draws sets by a mixture of their likely and their greatest share, so that a poor guess costs little.
type choice struct {
	likely float64   // the sum over all sets
	sums   []float64 // of the chances to be drawn, up to each
}

func newChoice(sets [][]int32, shares func(set []int32) (likely, most float64)) (c choice) {
	all := 0.0
	for _, set := range sets {
		likely, most := shares(set)
		c.likely, all = c.likely+likely, all+most
	}
	sum := 0.0
	for _, set := range sets {
		likely, most := shares(set)
		sum += (3*likely/c.likely + most/all) / 4
		c.sums = append(c.sums, sum)
	}
	return c
}

func (c choice) draw(uniform float64) (set int, chance float64) {
	set, _ = slices.BinarySearch(c.sums, uniform)
	set = min(set, len(c.sums)-1)
	if set == 0 {
		return 0, c.sums[0]
	}
	return set, c.sums[set] - c.sums[set-1]
}

// takeSets turns the listed sets into sets of components, the smallest first.
func (s *rareStudy) takeSets() {
	componentOf := map[cuts.Cause]int32{}
	for i, component := range s.Components {
		componentOf[component.Cause] = int32(i)
	}
	s.sets, s.holders = nil, make([][]int32, len(s.Components))
	slices.SortStableFunc(s.listing.Sets, func(a, b []cuts.Cause) int { return cmp.Compare(len(a), len(b)) })
	for i, causes := range s.listing.Sets {
		set := make([]int32, len(causes))
		for j, cause := range causes {
			set[j] = componentOf[cause]
			s.holders[set[j]] = append(s.holders[set[j]], int32(i))
		}
		s.sets = append(s.sets, set)
	}
	usual := make([]float64, len(s.cohorts)) // about the share of the time that a member is down
	for i, c := range s.cohorts {
		usual[i] = c.events(s.Mission) / 2 * s.stay(c.components[0]) / s.Mission
	}
	down := func(set []int32) (likely, most float64) {
		likely, most = 1, 1
		for _, member := range set {
			likely, most = likely*usual[s.cohortOf[member]], most*s.down[s.cohortOf[member]]
		}
		return likely, most
	}
	s.states = newChoice(s.sets, down)
	s.starts = newChoice(s.sets, func(set []int32) (likely, most float64) {
		likely, most = down(set)
		return likely * s.pace(set), most * s.pace(set)
	})
}

// stay is about how long a component stays down in the mission.
func (s *rareStudy) stay(component int32) float64 {
	return min(cmp.Or(s.cohort(component).mttr, s.Mission), s.Mission)
}

// pace is about how often a set comes and goes, for each unit of time that it is down.
func (s *rareStudy) pace(set []int32) (sum float64) {
	for _, member := range set {
		sum += 1 / s.stay(member)
	}
	return sum
}

func (s *rareStudy) guess() (unavailability, rate float64) { return s.states.likely, s.starts.likely }

// listsEnough reports whether the sets that were missed leave most of the precision to the draws.
func (s *rareStudy) listsEnough(unavailability, rate float64) bool {
	share := 0.4 * s.precision
	return s.listing.Missed <= share*unavailability && s.missedRate(s.listing.Missed) <= share*rate
}

// sample adds draws to a mean until some figures that follow from it are precise, or more draws would not help.
// It reports whether there were enough to trust their spread.
func (s *rareStudy) sample(draw func(), errors func() (figures, draws float64)) bool {
	const fewest = 4096
	limit := s.work + s.mostWork/3
	for done, goal := 0, fewest; ; goal += goal / 2 {
		for ; done < goal && s.work < limit && s.ctx.Err() == nil; done++ {
			draw()
		}
		if figures, draws := errors(); done < goal || figures <= s.precision || draws <= s.precision/4 {
			return done >= fewest
		}
	}
}

func (s *rareStudy) measure() Rare {
	r := NoRare()
	down, starts := weights{unit: s.states.likely}, weights{unit: s.starts.likely}
	all, first := starts, starts
	unavailability := func() table.Estimate { return plus(down.mean(), s.listing.Missed).Confine(0, 1) }
	if s.sample(func() {
		set, chance := s.states.draw(s.random.Float64())
		weight, _ := s.draw(s.sets[set], noTrigger, min(s.instant(), s.settled))
		down.add(weight / chance)
	}, func() (float64, float64) { return unavailability().RelativeError(), down.mean().RelativeError() }) {
		r.Unavailability = unavailability()
	}
	if s.sample(func() { s.drawStart(&all, &first, min(s.instant(), s.settled)) }, func() (float64, float64) {
		if all.mean().Value*s.Mission > 1 && first.mean().Value*s.Mission > 0.1 { // plain trials soon give the failure probability
			return s.rate(all).RelativeError(), all.mean().RelativeError()
		}
		return max(s.rate(all).RelativeError(), s.failure(all, first).RelativeError()), max(all.mean().RelativeError(), first.mean().RelativeError())
	}) {
		r.Rate, r.Failure = s.rate(all), s.failure(all, first)
	}
	s.firstRate = first.mean().Value
	const mostFaults = 1e5 // in one draw
	if s.settled*s.faults > mostFaults {
		return r
	}
	all, first = starts, starts
	if s.sample(func() { s.drawStart(&all, &first, s.settled) }, func() (float64, float64) {
		return s.mttf(all, first).RelativeError(), first.mean().RelativeError()
	}) {
		r.MTTF = s.mttf(all, first)
	}
	return r
}

// instant draws a time in the mission.
func (s *rareStudy) instant() float64 { return (1 - s.random.Float64()) * s.Mission }

// drawStart adds a draw of the rate at which outages begin at a time, and of that at which the first does.
// A trigger that is never repaired has a time of its own, and stands for the whole mission.
func (s *rareStudy) drawStart(all, first *weights, at float64) {
	index, chance := s.starts.draw(s.random.Float64())
	set := s.sets[index]
	// Half of the triggers are drawn evenly. The slow members begin few of the outages, but many of the first.
	trigger := set[s.random.IntN(len(set))]
	if s.random.IntN(2) == 0 {
		left := s.random.Float64() * s.pace(set)
		for i := 0; i < len(set) && left >= 0; i++ {
			trigger = set[i]
			left -= 1 / s.stay(trigger)
		}
	}
	chance *= (1/float64(len(set)) + 1/s.stay(trigger)/s.pace(set)) / 2
	if c := s.cohort(trigger); c.mttr == 0 {
		at = c.lifeBelow(s.Mission, 1-s.random.Float64())
		chance *= s.Mission / c.cdf(s.Mission)
	}
	weight, isFirst := s.draw(set, trigger, at)
	all.add(weight / chance)
	if !isFirst {
		weight = 0
	}
	first.add(weight / chance)
}

func plus(e table.Estimate, missed float64) table.Estimate {
	e.High += missed
	return e
}

// rate allows for the sets that were missed. They may begin outages, and may also join two into one.
func (s *rareStudy) rate(draws weights) table.Estimate {
	missed := s.missedRate(s.listing.Missed)
	e := plus(draws.mean(), missed)
	e.Low = max(0, e.Low-missed)
	return e
}

// reliability is the chance of no outage up to a time, at the least. Outages only get likelier as a model settles.
func (s *rareStudy) reliability(all weights, by float64) (value, least float64) {
	rate := s.rate(all)
	return max(0, 1-rate.Value*by), max(0, 1-rate.High*by)
}

func (s *rareStudy) failure(all, first weights) table.Estimate {
	e := scaled(plus(first.mean(), s.missedRate(s.listing.Missed)), s.Mission)
	if s.Mission <= s.settled {
		return e.Confine(0, 1)
	}
	// The draws ended when the model had settled. Over the reliability, they give the integral of the hazard.
	value, least := s.reliability(all, s.settled)
	return table.Estimate{Value: -math.Expm1(-e.Value / value), Low: -math.Expm1(-e.Low), High: -math.Expm1(-e.High / least)}
}

// mttf takes draws at the settled time. With a reliability R and a density f of the first outage there,
// the hazard is f/R, and R*R/f of the mean lies beyond it.
func (s *rareStudy) mttf(all, first weights) table.Estimate {
	density := s.rate(first)
	value, least := s.reliability(all, s.settled)
	if !(least > 0 && density.Low > 0) {
		return stats.Alone(math.NaN())
	}
	return table.Estimate{Value: value / density.Value, Low: least * least / density.High, High: s.settled + 1/density.Low}
}

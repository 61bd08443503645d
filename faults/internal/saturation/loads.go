package saturation

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// These are shares of the high bound.
const (
	closing = 0.03              // the distance of the low bound that the search tries first
	widest  = 0.99 * resolution // and next
	worth   = 0.012             // the least by which a probe that follows an estimate should lower the high bound
)

// mostAimed is the most probes of a round that follow an estimate. After them it bisects, so a wrong one costs little.
const mostAimed = 3

// next returns the load to try, if there is one. Once some loads are undecided, it bisects the gaps on both sides of them.
func (s *search) next() (load float64, more bool) {
	if !s.bounded && !slices.Contains(s.undecided, s.high) {
		tried := slices.Max(append([]float64{s.low}, s.undecided...))
		return min(s.high, max(s.first, 4*tried)), s.low < s.high
	}
	if s.resolved() {
		return 0, false
	}
	if load = s.aim(); s.aimed < mostAimed && load > s.low {
		s.aimed++
		return load, true
	}
	if len(s.undecided) == 0 {
		return roundLoad((s.low + s.high) / 2), true
	}
	// The limit is near the undecided loads, however far a bound is.
	least, greatest := slices.Min(s.undecided), slices.Max(s.undecided)
	below, above, step := least-s.low, s.high-greatest, max(greatest-least, closing*least)
	load = greatest + min(above/2, step)
	if below >= above {
		load = least - min(below/2, step)
	}
	return roundLoad(load), max(below, above) > max((s.high-s.low)/4, s.high*resolution/3) && least > leastLoad
}

// aim returns a load just above the estimate of the limit or, if the high bound is that near, one that would end the search.
// It returns 0 if it has neither.
func (s *search) aim() float64 {
	if s.estimate() == 0 {
		return 0
	}
	if load, worthwhile := s.justAbove(); worthwhile {
		return load
	}
	for _, distance := range [...]float64{closing, widest} {
		if load := s.under(distance); !s.undecidedUpTo(load) {
			return load
		}
	}
	return 0
}

// justAbove returns the least load that a probe is likely to show as too high, and whether that would lower the high bound enough.
func (s *search) justAbove() (load float64, worthwhile bool) {
	const deviations = 3.5 // of the number of packets, by which an excess must stand out
	load = slices.Max(append([]float64{s.estimate()}, s.undecided...))
	run := s.network
	run.Load = load
	load *= 1 + deviations/math.Sqrt(run.Packets(run.Cycles))
	return roundLoad(load), load < s.under(worth)
}

func (s *search) under(distance float64) float64 { return roundLoad(s.high * (1 - distance)) }

func (s *search) undecidedUpTo(load float64) bool {
	return len(s.undecided) > 0 && slices.Min(s.undecided) <= load
}

// estimate returns what the overloaded probe with the least load has carried, or the ceiling if that is lower and is the high bound.
// Either may be far off: throughput can collapse, flows can miss the bottleneck, and few channels are ever full.
// It is 0 if there is none between the bounds.
func (s *search) estimate() float64 {
	estimate := math.Inf(1)
	if s.high == s.ceiling {
		estimate = s.ceiling
	}
	if overloads := s.overloads(); len(overloads) > 0 && overloads[0].carried() > s.low {
		estimate = min(estimate, overloads[0].carried())
	}
	if estimate > s.high {
		return 0
	}
	return estimate
}

// overloads lists the overloaded probes, the lowest load first.
func (s *search) overloads() []Probe {
	probes := slices.DeleteFunc(slices.Clone(s.probes), func(p Probe) bool { return p.Verdict != Overloaded })
	slices.SortStableFunc(probes, func(a, b Probe) int { return cmp.Compare(a.Load, b.Load) })
	return probes
}

// carried is the part of its load that a probe did not pile up.
func (p Probe) carried() float64 {
	t := p.Tally.Traffic
	return p.Load * float64(t.Delivered+t.LostTotal()) / float64(t.Generated)
}

// needsLonger reports whether more probes of this length would be wasted, since the high bound is near the limit and the low one needs longer probes.
func (s *search) needsLonger() bool {
	if s.resolved() || !s.bounded || s.estimate() < s.under(2*closing) {
		return false
	}
	if s.rounds > 0 {
		return s.undecidedUpTo(s.under(widest))
	}
	// The first round's probes end no search. Two loads of which as much is carried show a limit on the whole network.
	o := s.overloads()
	level := len(o) > 1 && math.Abs(o[1].carried()-o[0].carried()) < (o[1].Load-o[0].Load)/3
	_, worthwhile := s.justAbove()
	return !worthwhile && (level || len(s.undecided) > 0)
}

// roundLoad keeps four digits, so that a user can type the load in.
func roundLoad(load float64) float64 {
	load, _ = strconv.ParseFloat(strconv.FormatFloat(load, 'g', 4, 64), 64) // cannot fail
	return load
}

// roundUp is like roundLoad, but a high bound stays one.
func roundUp(load float64) float64 {
	if rounded := roundLoad(load); rounded >= load {
		return rounded
	}
	return roundLoad(load + math.Pow10(int(math.Floor(math.Log10(load)))-3)/2)
}

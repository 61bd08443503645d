package rewire

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// Work 1 allows so many steps for each switch, up to a limit.
	stepsPerSwitch = 8e7
	mostSteps      = 1e10
	// Above so many switches, candidates are compared by a sample of sources.
	mostCompared = 10_000
	// Annealing holds up to four bits for each pair of an orbit and a switch.
	mostPairs = 400_000_000
)

// search keeps the best graph so far: the one of highest connectivity, and among those the one of least mean distance.
type search struct {
	ctx          context.Context
	random       *rand.Rand
	degrees      []int
	bound        float64
	best         graph
	measured     Result // of best
	connectivity int
	sawFragile   bool // a graph had shorter paths than the best, but less connectivity
}

// Search returns the best graph that it finds, which depends only on the Problem. It prefers a vertex connectivity
// of the least degree to shorter paths, but never returns a higher Mean than that of a Start that keeps to Degrees.
// If the context ends first, it returns the best graph so far with the context's error.
func Search(ctx context.Context, p Problem) (Result, error) {
	degrees, err := p.usableDegrees()
	if err != nil {
		return Result{}, err
	}
	n := len(degrees)
	if n == 1 {
		return Result{}, ctx.Err()
	}
	const stream = 0x726577697265 // "rewire"
	r := rand.New(rand.NewPCG(p.Seed, stream))
	s := search{ctx: ctx, random: r, degrees: slices.Clone(degrees), bound: mooreBound(degrees), measured: Result{Mean: math.Inf(1)}}
	// One port of an odd number stays free, and a switch of the highest degree misses it least.
	s.degrees[slices.Index(degrees, slices.Max(degrees))] -= sum(degrees) % 2
	s.offer(backbone(s.degrees, r).join(r).splice(r))
	if s.connectivity < min(2, slices.Min(s.degrees)) {
		s.offer(backbone(s.degrees, r).join(r))
	}
	if len(p.Start) > 0 && n <= mostCompared { // a larger one is too costly to improve
		s.offer(newGraph(s.degrees, p.Start).join(r).splice(r))
	}
	s.improve(p.Work * min(stepsPerSwitch*float64(n), mostSteps))

	sample := n > mostCompared && (p.Sample || ctx.Err() != nil)
	result := s.measured
	if n > mostCompared && !sample {
		result = s.best.measure(false)
	}
	start := newGraph(degrees, p.Start)
	dropped := slices.ContainsFunc(p.Start, func(l [2]int) bool { return start.apart(l[0], l[1]) })
	if !dropped && start.biconnectivity() > 0 {
		if other := start.measure(sample || result.Sampled); other.Mean < result.Mean {
			result = other
		}
	}
	return result, ctx.Err()
}

// offer keeps a graph if it is the best so far, and returns its mean distance.
func (s *search) offer(g graph) float64 {
	if g.biconnectivity() == 0 {
		return math.Inf(1)
	}
	measured := g.measure(len(s.degrees) > mostCompared)
	mean, wanted := measured.Mean, slices.Min(s.degrees)
	if mean >= s.measured.Mean && s.connectivity == wanted {
		return mean
	}
	c := g.connectivity(wanted)
	s.sawFragile = s.sawFragile || c < wanted
	if c > s.connectivity || c == s.connectivity && mean < s.measured.Mean {
		s.best, s.measured, s.connectivity = g, measured, c
	}
	return mean
}

func (s *search) done() bool { return s.ctx.Err() != nil || s.measured.Mean <= s.bound }

// improve tries several symmetries briefly, then the best of them at length, and then none.
func (s *search) improve(steps float64) {
	if steps == 0 {
		return
	}
	n, ports := len(s.degrees), sum(s.degrees)
	polish := 0.0
	if moves := steps / (s.measured.Mean * levelCost(ports, n, 1)); moves > 4*float64(ports) {
		polish = steps / 3
	}
	symmetries := s.symmetries()
	switch len(symmetries) {
	case 0:
		polish = steps
	case 1:
		s.annealSymmetric(symmetries[0], steps-polish)
	default:
		share := (steps - polish) / 2
		best, least := symmetries[0], math.Inf(1)
		for _, orbits := range symmetries {
			if mean := s.annealSymmetric(orbits, share/float64(len(symmetries))); mean < least {
				best, least = orbits, mean
			}
		}
		s.annealSymmetric(best, share)
	}
	s.polish(polish)
}

// symmetries lists ways to group the switches into orbits, from few orbits to many.
func (s *search) symmetries() (symmetries [][][]int) {
	n, ports := len(s.degrees), sum(s.degrees)
	classes := make([][]int, slices.Max(s.degrees)+1)
	for v, d := range s.degrees {
		classes[d] = append(classes[d], v)
	}
	classes = slices.DeleteFunc(classes, func(class []int) bool { return class == nil })
	// Voltages commute, which closes short cycles if the orbits are few for the length of the paths.
	fewest, wanted := max(2, s.bound*s.bound/4), 8
	if n > mostCompared {
		fewest, wanted = 2*fewest, 1
	}
	for largest := int(float64(n) / fewest); largest > max(1, n*n/mostPairs) && len(symmetries) < wanted; largest = largest * 2 / 3 {
		var best [][]int
		least := ports / 4
		for size := largest; size > largest*2/3 && size > largest-1000; size-- {
			if orbits, spare := orbitsOf(classes, s.degrees, size); spare < least {
				best, least = orbits, spare
			}
		}
		if best != nil {
			symmetries = append(symmetries, best)
		}
	}
	return symmetries
}

func (s *search) annealSymmetric(orbits [][]int, steps float64) float64 {
	if s.done() {
		return math.Inf(1)
	}
	r := s.random
	v := randomVoltages(orbits, s.degrees, r)
	v.anneal(&budget{ctx: s.ctx, allowed: steps}, hot, r, func() bool { return true })
	return s.offer(v.lift(s.degrees).splice(r).join(r))
}

// polish anneals the best graph without symmetry. Connectivity is costly, so it is watched only where it was seen to fall.
func (s *search) polish(steps float64) {
	for range 2 {
		if s.done() || steps == 0 || len(s.degrees)*len(s.degrees) > mostPairs {
			return
		}
		v, b := withoutSymmetry(s.best), &budget{ctx: s.ctx, allowed: steps / 2}
		v.anneal(b, warm, s.random, func() bool {
			cost := float64(len(v.ports) * 100 * s.connectivity)
			return !s.sawFragile || b.spend(cost) && v.lift(s.degrees).connectivity(s.connectivity) == s.connectivity
		})
		s.offer(v.lift(s.degrees).join(s.random))
	}
}

package traffic

import (
	"context"
	"math/rand/v2"
	"slices"
)

func (s *search) totalsOf(source int32) []float32 { return s.totals[int(source)*s.Nodes:][:s.Nodes] }

// breakTies changes partners without taking load from the busiest resource, or from those that the sources were matched for.
// A matching takes the first of the partners that load its resource alike. Those are often near, and side by side,
// so that their packets meet fewer others than under a random permutation. So ties go to distant partners, and then to random ones.
func (s *search) breakTies(ctx context.Context, busiest int32) {
	const (
		mostRounds = 4
		draws      = 32 // for each source
	)
	sources, random := int32(len(s.partners)), rand.New(rand.NewPCG(0, 0))
	for round, swapped := 0, true; round < mostRounds && swapped; round++ {
		swapped = false
		for a := int32(0); a < sources && ctx.Err() == nil; a++ {
			for b := a + 1; b < sources; b++ {
				swapped = s.trySwap(a, b, busiest, 1+rounding) || swapped
			}
		}
	}
	for i := int32(0); i < draws*sources && ctx.Err() == nil; i++ {
		s.trySwap(i%sources, random.Int32N(sources), busiest, 1-rounding)
	}
}

// trySwap swaps the partners of two sources if their load on the whole network grows by more than a factor, and swapKeeps allows it.
func (s *search) trySwap(a, b, busiest int32, factor float32) bool {
	ofA, ofB, x, y := s.totalsOf(a), s.totalsOf(b), s.partners[a], s.partners[b]
	if ofA[y]+ofB[x] <= (ofA[x]+ofB[y])*factor || s.AvoidSelf && (s.Owners[a] == y || s.Owners[b] == x) ||
		!s.swapKeeps(a, b, [...]int32{busiest, s.aims[a], s.aims[b]}) {
		return false
	}
	s.partners[a], s.partners[b] = y, x
	return true
}

// swapKeeps reports whether some resources would be at least as busy after a swap.
func (s *search) swapKeeps(a, b int32, resources [3]int32) bool {
	const noise = 1e-9 // of sums in another order
	var gains [len(resources)]float64
	add := func(source, node int32, sign float64) {
		for _, l := range s.Loads(source, node) {
			for i, r := range resources {
				if r == l.Resource {
					gains[i] += float64(sign * l.Busy)
				}
			}
		}
	}
	add(a, s.partners[a], -1)
	add(b, s.partners[b], -1)
	add(a, s.partners[b], 1)
	add(b, s.partners[a], 1)
	return slices.Min(gains[:]) > -noise
}

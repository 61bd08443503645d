package cuts

import (
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/virtualnode"
)

// enumerate is Smallest for a machine that is not monotone: it tries every set of one size after another.
func (s *search) enumerate() Fatal {
	possible := s.Possible()
	var lanes [virtualnode.Lanes][]Cause
	filled := 0
	test := func() {
		s.spent += Effort(len(s.Chances)/2 + virtualnode.Lanes)
		for fatal := (1<<filled - 1) &^ s.tester.Survivors(); fatal != 0; fatal &= fatal - 1 {
			s.found = append(s.found, slices.Clone(lanes[bits.TrailingZeros64(fatal)]))
		}
		s.tester.Clear()
		filled = 0
	}
	var extend func(set, rest []Cause, more int) bool
	extend = func(set, rest []Cause, more int) bool {
		if more > 0 {
			for i, c := range rest[:len(rest)-more+1] {
				if !extend(append(set, c), rest[i+1:], more-1) {
					return false
				}
			}
			return true
		}
		if filled == len(lanes) {
			test()
			if s.exhausted() {
				return false
			}
		}
		lanes[filled] = append(lanes[filled][:0], set...)
		for _, c := range set {
			s.tester.Strike(c, 1<<filled)
		}
		filled++
		return true
	}
	s.tester.Clear()
	for size := range len(possible) + 1 {
		complete := extend(make([]Cause, 0, size), possible, size)
		test()
		if !complete || len(s.found) > 0 {
			return Fatal{size, s.found, complete}
		}
	}
	return Fatal{Complete: true}
}

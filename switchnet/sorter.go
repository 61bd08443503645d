package switchnet

import "math/bits"

// sorter orders numbers below a limit by setting a bit for each. Under heavy load, comparing them would take a tenth of a run.
type sorter struct {
	words []uint64
	used  []uint64 // a bit for each word that is not 0
}

func newSorter(limit int) sorter {
	return sorter{make([]uint64, limit/64+1), make([]uint64, limit/(64*64)+1)}
}

// distinct sorts numbers in place, and leaves out the repeated ones.
func (s *sorter) distinct(numbers []int32) []int32 {
	if len(numbers) < 2 {
		return numbers
	}
	for _, i := range numbers {
		s.words[i>>6] |= 1 << (i & 63)
		s.used[i>>12] |= 1 << (i >> 6 & 63)
	}
	numbers = numbers[:0]
	for u, used := range s.used {
		for s.used[u] = 0; used != 0; used &= used - 1 {
			w := u<<6 + bits.TrailingZeros64(used)
			for word := s.words[w]; word != 0; word &= word - 1 {
				numbers = append(numbers, int32(w<<6+bits.TrailingZeros64(word)))
			}
			s.words[w] = 0
		}
	}
	return numbers
}

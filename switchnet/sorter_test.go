package switchnet

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSorterAgreesWithComparing(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 1))
	for _, limit := range []int{1, 64, 65, 4096, 10_000} {
		s := newSorter(limit)
		for count := range 100 {
			numbers := make([]int32, count)
			for i := range numbers {
				numbers[i] = int32(limit - 1 - r.IntN(limit))
			}
			want := slices.Compact(slices.Sorted(slices.Values(numbers)))
			if got := s.distinct(numbers); !slices.Equal(got, want) {
				t.Fatalf("below %d: got %v, want %v", limit, got, want)
			}
		}
	}
}

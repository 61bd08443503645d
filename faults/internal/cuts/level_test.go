package cuts_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/virtualnode"
)

func systemWithLevel(t *testing.T, seed uint64, causes int, policy virtualnode.Replacement) (cuts.System, []cuts.Cause) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 4))
	s, live := randomSystemUnder(t, r, causes, policy)
	s.Machine = s.Machine.WithMinSpeed([]float64{0.25, 0.4, 0.5, 0.6, 0.75, 1}[r.IntN(6)])
	return s, live
}

func TestSmallestAgreesWithTryingEverySetAtALevel(t *testing.T) {
	t.Parallel()
	sizes := map[[2]int]int{}
	for seed := range uint64(900) {
		s, live := systemWithLevel(t, seed, 8+int(seed%23), []virtualnode.Replacement{virtualnode.Fair, virtualnode.GiveAway, virtualnode.NoReplacement}[seed%3])
		want := cuts.Fatal{Complete: true}
		for size := 0; size <= len(live) && want.Sets == nil && (len(live) < 12 || fatal(s, live)); size++ {
			subsets(live, size, func(set []cuts.Cause) {
				if fatal(s, set) {
					want.Size, want.Sets = size, append(want.Sets, set)
				}
			})
		}
		if want.Sets == nil && len(live) >= 12 && !s.Machine.Monotone() {
			continue // too many sets to try
		}
		if got := cuts.Smallest(t.Context(), s, plenty); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
		sizes[[2]int{int(seed % 3), want.Size}]++
	}
	if len(sizes) < 11 {
		t.Errorf("the random systems had only these policies and sizes: %v", sizes)
	}
}

// The bounds must hold however early the search stops, and under a rule that is not monotone.
func TestProbabilityCoversTheExactValueAtALevel(t *testing.T) {
	t.Parallel()
	precise, misses := map[bool]int{}, 0
	for seed := range uint64(300) {
		policy, effort := virtualnode.Fair, plenty
		if seed%4 >= 2 {
			policy = virtualnode.GiveAway
		}
		if seed%2 == 1 {
			effort = cuts.Effort(100 << (seed % 7))
		}
		s, live := systemWithLevel(t, seed, 9, policy)
		want, got := exactly(s, live), cuts.Probability(t.Context(), s, 0.02, seed, effort)
		if want > got.High*1.01 || want < got.Low*0.99 {
			misses++
		}
		if effort == plenty && (got.High > 1.02*got.Value || math.Abs(got.Value-want) > 0.02*want) {
			t.Errorf("seed %d: got %+v, want %v", seed, got, want)
		}
		if want > 0 && want < 0.1 && got.High < 1.1*got.Low {
			precise[s.Machine.Monotone()]++
		}
	}
	if precise[true] < 10 || precise[false] < 10 || misses > 4 {
		t.Errorf("%d intervals miss, and %v are precise, by whether the machine is monotone", misses, precise)
	}
}

package cuts

import (
	"context"
	"math"
)

// Listing is the likely minimal fatal sets of a system, for a caller that weighs them by itself.
type Listing struct {
	Sets [][]Cause
	// Missed bounds the other ways to fail. Each holds one of some sets that were given up,
	// and Missed is at least the sum of their chances, each times the factor of its size.
	Missed float64

	search *search
	least  float64
}

// NewListing returns a listing without sets. The factor must not fall as the size grows.
func NewListing(ctx context.Context, system System, factor func(size int) float64, effort Effort) *Listing {
	l := &Listing{Missed: math.Inf(1), search: newSearch(ctx, &system, effort), least: 1e-2}
	l.search.factor = factor
	if l.search.invulnerable() {
		l.Missed, l.least = 0, 0
	}
	return l
}

// Extend lists less likely sets too. It reports false, and changes nothing, if there are no more or the effort is spent.
func (l *Listing) Extend() bool {
	if l.least == 0 || l.Missed == 0 || !l.search.run(math.MaxInt32, l.least) {
		return false
	}
	l.Sets, l.Missed, l.least = l.search.found, l.search.missed, l.least/16
	return true
}

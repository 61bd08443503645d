// Package worst finds the sets of a given number of faults that do a machine most harm.
//
// It tries every set that could be among the worst if that is affordable, and otherwise searches.
// Work is counted in steps, never in time, so results are reproducible.
package worst

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/virtualnode"
)

// Harm is what a set of faults leaves of a machine, as in virtualnode.Service.
type Harm struct {
	NodesServed int
	Survives    bool
	Performance int
	Slowest     float64
}

// Compare puts the worse first. Survives adds to NodesServed only on a machine with a least speed.
func (h Harm) Compare(o Harm) int {
	return cmp.Or(
		cmp.Compare(h.NodesServed, o.NodesServed),
		cmp.Compare(oneIf(h.Survives), oneIf(o.Survives)),
		cmp.Compare(h.Performance, o.Performance),
		cmp.Compare(h.Slowest, o.Slowest),
	)
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Set is some causes, in ascending order, and their harm.
type Set struct {
	Causes []cuts.Cause
	Harm
	Exact bool // every set that does more harm is listed before it
}

// Limits bounds the work of each stage. A stage may pass its limit by one batch.
type Limits struct{ FatalSets, Enumeration, Search cuts.Effort }

// DefaultLimits come to about ten seconds.
func DefaultLimits() Limits { return Limits{FatalSets: 4e7, Enumeration: 2e8, Search: 1e8} }

// Find returns from one to most sets of count causes, worst first. The system must have so many causes that can happen.
// If the context is done, the result means nothing.
func Find(ctx context.Context, system cuts.System, count, most int, seed uint64, limits Limits) []Set {
	r := newRanking(ctx, &system, count, most)
	r.limit = limits.Enumeration
	everySet := [][]cuts.Cause{nil}
	fatal, complete := r.fatalSets(cuts.Effort(min(r.workAround(everySet)/8, float64(limits.FatalSets))))
	// A fatal set is worse than any other, and holds a minimal one.
	var exact []Set
	if complete && r.tryAround(fatal) {
		exact = slices.Clone(r.sets)
	}
	if len(exact) < most && r.tryAround(everySet) {
		exact = r.sets
	}
	if len(exact) > 0 {
		for i := range exact {
			exact[i].Exact = true
		}
		return exact
	}
	r.limit = r.spent + limits.Search
	newSearch(r, seed, fatal).run(limits.Search)
	for i := range r.sets {
		r.sets[i].Exact = r.sets[i].NodesServed == 0
	}
	return r.sets
}

// fatalSets returns minimal fatal sets, and whether they are all that fit in the count. They are those that lose a node if there are any.
// That is monotone in the faults under every replacement, and a least speed may not be.
func (r *ranking) fatalSets(effort cuts.Effort) (fatal [][]cuts.Cause, complete bool) {
	list := func(m *virtualnode.Machine, effort cuts.Effort) {
		system := *r.System
		system.Machine, complete = m, false
		for size, sets := range cuts.Minimal(r.ctx, system, effort) {
			fatal, complete = sets, size == r.count
			if complete || r.workAround(sets) > float64(r.limit) {
				return
			}
		}
	}
	if !r.Machine.HasMinSpeed() {
		list(r.Machine, effort)
	} else if list(r.Machine.WithMinSpeed(0), effort/2); complete && len(fatal) == 0 {
		list(r.Machine, effort/2)
	}
	return fatal, complete
}

// workAround is the least work of tryAround.
func (r *ranking) workAround(cores [][]cuts.Cause) (work float64) {
	for _, core := range cores {
		more := r.count - len(core)
		sets := math.Exp(combin.LogGeneralizedBinomial(float64(len(r.possible)-len(core)), float64(more)))
		work += sets / virtualnode.Lanes * float64(r.batchWork(virtualnode.Lanes*r.count))
	}
	return work
}

// tryAround tries every set that holds one of some cores, and reports whether the work sufficed.
func (r *ranking) tryAround(cores [][]cuts.Cause) bool {
	if r.workAround(cores) > float64(r.limit-r.spent) {
		return false
	}
	var lanes [virtualnode.Lanes][]cuts.Cause
	filled := 0
	for _, core := range cores {
		var rest []cuts.Cause
		if len(core) < r.count {
			rest = slices.DeleteFunc(slices.Clone(r.possible), func(c cuts.Cause) bool { return slices.Contains(core, c) })
		}
		chosen := make([]int, r.count-len(core))
		for sets := combin.NewCombinationGenerator(len(rest), len(chosen)); sets.Next(); filled++ {
			if filled == len(lanes) {
				r.try(nil, lanes[:])
				filled = 0
				if r.exhausted() {
					return false
				}
			}
			lanes[filled] = append(lanes[filled][:0], core...)
			for _, i := range sets.Combination(chosen) {
				lanes[filled] = append(lanes[filled], rest[i])
			}
		}
	}
	r.try(nil, lanes[:filled])
	return true
}

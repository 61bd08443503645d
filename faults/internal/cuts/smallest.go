package cuts

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Fatal is the outcome of a search for the smallest fatal sets.
type Fatal struct {
	// Size is that of the Sets. If there are none, no set of fewer causes is fatal.
	Size int
	// Sets are in ascending order. A system that is down before anything happens has the empty set.
	Sets [][]Cause
	// Complete is false if the effort ran out, so that there may be more sets of this size.
	// A complete result without sets means that the system survives every set of its causes.
	Complete bool
}

// newSearchBySize returns a search to which all possible causes are alike.
func newSearchBySize(ctx context.Context, system System, effort Effort) *search {
	system.Chances = slices.Clone(system.Chances)
	for c, chance := range system.Chances {
		system.Chances[c] = math.Ceil(chance) // only sizes matter, and products of chances could vanish
	}
	return newSearch(ctx, &system, effort)
}

// Minimal yields each size from 0 with all minimal fatal sets of at most that size, until the effort runs out.
// It yields nothing for a machine that is not monotone.
func Minimal(ctx context.Context, system System, effort Effort) iter.Seq2[int, [][]Cause] {
	return func(yield func(int, [][]Cause) bool) {
		if !system.Machine.Monotone() {
			return
		}
		s := newSearchBySize(ctx, system, effort)
		invulnerable := s.invulnerable()
		for size := 0; invulnerable || s.run(size, 0); size++ {
			if size > len(s.Chances) || !yield(size, s.found) {
				return
			}
		}
	}
}

// Smallest finds every fatal set of the least size.
func Smallest(ctx context.Context, system System, effort Effort) Fatal {
	s := newSearchBySize(ctx, system, effort)
	if s.invulnerable() {
		return Fatal{Complete: true}
	}
	for size := 0; ; size++ {
		if complete := s.run(size, 0); !complete || len(s.found) > 0 {
			return Fatal{size, s.found, complete}
		}
		if s.missed == 0 {
			return Fatal{Complete: true}
		}
	}
}

// invulnerable reports whether the system is monotone and survives all of its causes together.
func (s *search) invulnerable() bool {
	s.tester = NewTester(s.System)
	for c, chance := range s.Chances {
		if chance > 0 {
			s.tester.Strike(Cause(c), 1)
		}
	}
	return s.Machine.Monotone() && s.tester.Survivors()&1 != 0
}

// NodeCuts returns, by address, the fewest parts of any kind whose failure leaves none of a node's
// processors and backups a way to a switch. It is 0 for a node that takes more than its share of the effort.
func NodeCuts(ctx context.Context, m *virtualnode.Machine, tunnels bool, effort Effort) []int {
	system := System{Machine: m, Tunnels: tunnels, Chances: slices.Repeat([]float64{1}, m.Hardware().Parts())}
	s, sizes := newSearch(ctx, &system, 0), make([]int, len(m.Nodes()))
	for a, need := range m.BareNeeds() {
		s.effort += (effort - s.effort) / Effort(len(sizes)-a)
		sizes[a] = s.nodeCut(need)
		s.effort = s.spent + Effort(s.lines.Steps)
	}
	return sizes
}

func (s *search) nodeCut(need virtualnode.Need) int {
	s.most = len(s.Chances)
	lifelines, _ := s.gather(need, switchnet.NoDevice, 1)
	s.stack = s.stack[:0]
	// Most nodes have as many separate lifelines as processors or as switches, which settles it.
	n := &s.Machine.Nodes()[need.Node]
	if lifelines == len(n.Candidates) || lifelines == len(n.Switches) && s.cutsOff(need.Node, n.Switches) {
		return lifelines
	}
	for s.most = lifelines; !s.exhausted(); s.most++ {
		found := false
		s.cut(need, switchnet.NoDevice, 1, func(float64) bool {
			found = true
			return false
		})
		if found {
			return s.most
		}
	}
	return 0
}

func (s *search) cutsOff(a switchnet.Address, devices []switchnet.Device) bool {
	for _, d := range devices {
		s.block(Cause(d), 1)
		defer s.block(Cause(d), -1)
	}
	return len(s.lines.Find(s.path[:0], a, switchnet.NoDevice)) == 0
}

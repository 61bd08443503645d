package goal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/internal/program"
)

// follower is the number of an operation that requires another, with two flags above it. So a sorted list has
// sends before computations, and no send waits for a computation that became ready with it. LogGOPSim does the same.
type follower uint32

const (
	afterEnd follower = 1 << 31 // requires, and not irequires
	computes follower = 1 << 30
)

func (f follower) id() int32 { return int32(f &^ (afterEnd | computes)) }

type requirement struct {
	follower follower
	of       int32
}

// link gives the operations of the last block their followers.
func (s *Schedule) link(b block, requirements []requirement) {
	for _, r := range requirements {
		s.op(r.of).followersEnd++
		s.op(r.follower.id()).needs++
	}
	end := uint32(len(s.followers))
	for id := b.first; id < b.end; id++ {
		op := s.op(id)
		op.followersEnd, end = end, end+op.followersEnd
	}
	s.followers = append(s.followers, make([]follower, len(requirements))...)
	for _, r := range requirements {
		if s.op(r.follower.id()).kind == program.Compute {
			r.follower |= computes
		}
		op := s.op(r.of)
		s.followers[op.followersEnd] = r.follower
		op.followersEnd++
	}
	for id := b.first; id < b.end; id++ {
		slices.Sort(s.followersOf(id))
		if op := s.op(id); op.kind == program.Send && op.needs == 0 {
			s.burst++
		}
	}
}

// findCycle returns operations of a block of which each requires the next, and the last the first. It may find none.
func (s *Schedule) findCycle(b block, requirements []requirement) []int32 {
	if !slices.ContainsFunc(requirements, func(r requirement) bool { return r.of >= r.follower.id() }) {
		return nil
	}
	needs, free := make([]int32, b.end-b.first), []int32(nil)
	for id := b.first; id < b.end; id++ {
		needs[id-b.first] = s.op(id).needs
		if s.op(id).needs == 0 {
			free = append(free, id)
		}
	}
	for len(free) > 0 {
		last := free[len(free)-1]
		free = free[:len(free)-1]
		for _, f := range s.followersOf(last) {
			needs[f.id()-b.first]--
			if needs[f.id()-b.first] == 0 {
				free = append(free, f.id())
			}
		}
	}
	at := int32(slices.IndexFunc(needs, func(n int32) bool { return n > 0 }))
	if at < 0 {
		return nil
	}
	// Each that is left requires another that is left, so a walk comes back to one.
	required := make([]int32, len(needs))
	for _, r := range requirements {
		if needs[r.of-b.first] > 0 {
			required[r.follower.id()-b.first] = r.of - b.first
		}
	}
	var walk []int32
	for ; needs[at] > 0; at = required[at] {
		needs[at], walk = 0, append(walk, b.first+at)
	}
	return walk[slices.Index(walk, b.first+at):]
}

func (s *Schedule) describeCycle(cycle []int32) string {
	const named = 8
	var names []string
	for _, id := range cycle[:min(len(cycle), named)] {
		names = append(names, s.name(id))
	}
	if len(cycle) > named {
		names = append(names, fmt.Sprintf("%d more in turn", len(cycle)-named))
	}
	return strings.Join(append(names, s.name(cycle[0])), " requires ")
}

// Package cuts finds the sets of faults that a machine does not survive, without trying them all.
//
// A machine fails only if some node loses lifelines that it needs to a working switch. The search therefore
// takes one service path and tries the failure of each of its parts in turn. Paths that share no part
// must each be cut, which bounds the size and the probability of whatever lies further down.
//
// [Smallest] lists the smallest fatal sets, [Probability] estimates failure probabilities that are too
// small to sample, and [NodeCuts] measures single nodes. Effort is counted in steps, never in time, so
// results are reproducible.
package cuts

import (
	"math/bits"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Cause is something that happens independently of all else: the failure of one part, which keeps
// the part's index, or after those that of a group.
type Cause int32

// System is a machine with the ways in which it can fail.
type System struct {
	Machine *virtualnode.Machine
	Tunnels bool             // as for Machine.Serve
	Failed  []switchnet.Part // in any case
	Groups  [][]switchnet.Part
	// Chances holds each cause's probability. One with 0 never happens.
	Chances []float64
}

// Parts lists the parts that a cause takes down. The caller must not change the result.
func (s *System) Parts(c Cause) []switchnet.Part {
	if group := int(c) - s.Machine.Hardware().Parts(); group >= 0 {
		return s.Groups[group]
	}
	return []switchnet.Part{switchnet.Part(c)}
}

// Possible lists the causes that can happen.
func (s *System) Possible() (possible []Cause) {
	for c, chance := range s.Chances {
		if chance > 0 {
			possible = append(possible, Cause(c))
		}
	}
	return possible
}

// GroupsOf gives each part the causes of the groups that it is in.
func (s *System) GroupsOf() map[switchnet.Part][]Cause {
	groupsOf := map[switchnet.Part][]Cause{}
	for i, group := range s.Groups {
		for _, p := range group {
			groupsOf[p] = append(groupsOf[p], Cause(s.Machine.Hardware().Parts()+i))
		}
	}
	return groupsOf
}

// chanceOf is the chance that all of a set happens.
func (s *System) chanceOf(set []Cause) float64 {
	product := 1.0
	for _, c := range set {
		product *= s.Chances[c]
	}
	return product
}

// Tester tries sets of causes on a system, 64 at a time. It is not safe for concurrent use.
type Tester struct {
	*virtualnode.Batch
	system  *System
	touched []switchnet.Part
	kept    []uint64
}

// NewTester returns a tester on which only System.Failed has failed.
func NewTester(s *System) *Tester {
	b := &Tester{Batch: s.Machine.NewBatch(s.Tunnels), system: s}
	b.Clear()
	return b
}

// Clear takes back every Strike.
func (b *Tester) Clear() {
	for _, p := range b.touched {
		b.Failed[p] = 0
	}
	b.touched = b.touched[:0]
	for _, p := range b.system.Failed {
		b.Failed[p] = ^uint64(0)
	}
}

// Strike makes a cause happen in some lanes.
func (b *Tester) Strike(c Cause, lanes uint64) {
	for _, p := range b.system.Parts(c) {
		b.Failed[p] |= lanes
		b.touched = append(b.touched, p)
	}
}

// ServeWith is Serve with one more cause in every lane, which it then takes back.
func (b *Tester) ServeWith(c Cause) *virtualnode.Outcomes {
	parts := b.system.Parts(c)
	b.kept = b.kept[:0]
	for _, p := range parts {
		b.kept, b.Failed[p] = append(b.kept, b.Failed[p]), ^uint64(0)
	}
	o := b.Serve()
	for i, p := range parts {
		b.Failed[p] = b.kept[i]
	}
	return o
}

// Critical appends those of some causes without which the machine would survive the others, and
// reports whether all together are fatal. It clears the tester first.
func (b *Tester) Critical(critical, causes []Cause) (_ []Cause, fatal bool) {
	const spared = virtualnode.Lanes - 1 // the last lane keeps every cause
	for from := 0; from == 0 || from < len(causes); from += spared {
		b.Clear()
		for i, c := range causes {
			lanes := ^uint64(0)
			if i >= from && i < from+spared {
				lanes &^= 1 << (i - from)
			}
			b.Strike(c, lanes)
		}
		survivors := b.SurvivorsAmong(1<<spared | (1<<min(len(causes)-from, spared) - 1))
		if survivors>>spared != 0 {
			return critical, false
		}
		for ; survivors != 0; survivors &= survivors - 1 {
			critical = append(critical, causes[from+bits.TrailingZeros64(survivors)])
		}
	}
	return critical, true
}

// EachLane shows the causes that have happened in each of some lanes, in a slice that it then reuses.
func EachLane(happened []uint64, lanes uint64, visit func([]Cause)) {
	var causes []Cause
	for ; lanes != 0; lanes &= lanes - 1 {
		causes = causes[:0]
		for c, in := range happened {
			if in&lanes&-lanes != 0 {
				causes = append(causes, Cause(c))
			}
		}
		visit(causes)
	}
}

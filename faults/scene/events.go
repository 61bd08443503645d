package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/virtualnode/host"
)

// The kinds of the line that stands for the events that a long log leaves out.
const (
	More        = "more"
	MoreRoutine = "more routine" // all faults, repairs, corruptions, losses and replacements are listed
)

// precedence orders the kinds of entry that a long log keeps. All others are routine, and come last.
var precedence = [][]faults.EntryKind{
	{faults.End, faults.JobEnds},
	{faults.NodeLost},
	{faults.Replacement},
	{faults.EntryKind(host.Violation), faults.EntryKind(host.Halt)},
	{faults.Fault, faults.Repair, faults.Corruption},
}

func rankOf(e faults.Entry) int {
	for rank, kinds := range precedence {
		if slices.Contains(kinds, e.Kind) {
			return rank
		}
	}
	return len(precedence)
}

// addEvents takes up to MostEvents lines, in their order. One of them stands where the first is left out.
func (s *Builder) addEvents(log []faults.Entry) {
	var omitted []int
	kind, what := More, "more"
	if len(log) > MostEvents {
		for i := range log {
			omitted = append(omitted, i)
		}
		slices.SortStableFunc(omitted, func(a, b int) int { return cmp.Compare(rankOf(log[a]), rankOf(log[b])) })
		omitted = omitted[MostEvents-1:]
		if rankOf(log[omitted[0]]) == len(precedence) {
			kind, what = MoreRoutine, "routine"
		}
		slices.Sort(omitted)
	}
	for i, e := range log {
		switch place, left := slices.BinarySearch(omitted, i); {
		case !left:
			s.Events = append(s.Events, Event{e.Cycle, string(e.Kind), e.Text, s.partOf(e)})
		case place == 0:
			s.Events = append(s.Events, Event{e.Cycle, kind, fmt.Sprintf("from here on, %d %s events are left out", len(omitted), what), None})
		}
	}
}

func (s *Builder) partOf(e faults.Entry) int {
	switch {
	case len(e.Nodes) == 1:
		return s.node[e.Nodes[0]]
	case len(e.Parts) == 1:
		return int(s.part[e.Parts[0]])
	}
	return None
}

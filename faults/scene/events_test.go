package scene

import (
	"slices"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
)

func TestALongLogKeepsLossesAndReplacementsFirst(t *testing.T) {
	for filler, more := range map[faults.EntryKind]string{faults.Detection: MoreRoutine, faults.Fault: More} {
		var log []faults.Entry
		for i, kind := range append(slices.Repeat([]faults.EntryKind{filler}, 2*MostEvents), faults.Replacement, faults.NodeLost, faults.End) {
			log = append(log, faults.Entry{Cycle: switchnet.Cycle(i), Kind: kind})
		}
		s := &Builder{Scene: &Scene{}}
		s.addEvents(log)
		var kinds []string
		for _, e := range s.Events {
			kinds = append(kinds, e.Kind)
		}
		if got := slices.Compact(kinds); len(s.Events) != MostEvents || !slices.Equal(got, []string{string(filler), more, "replacement", "node lost", "end"}) {
			t.Errorf("%d events: %q", len(s.Events), got)
		}
	}
}

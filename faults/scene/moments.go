package scene

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// DropMoments keeps only the moments that show a listed event. The changes of the others go to the next frame.
func (s *Scene) DropMoments() {
	listed := map[switchnet.Cycle]bool{}
	for _, e := range s.Events {
		listed[e.Cycle], listed[e.Cycle+1] = true, true // what devices do shows when the next cycle begins
	}
	var (
		kept []Frame
		late []Change
	)
	for i, f := range s.Frames {
		if s.IsMoment(i) && !listed[f.Start] {
			late = append(late, f.Changes...)
			continue
		}
		if late != nil {
			f.Changes, late = latest(append(late, f.Changes...)), nil
		}
		kept = append(kept, f)
	}
	s.Frames = kept
}

// latest keeps the last change of each part.
func latest(changes []Change) []Change {
	slices.Reverse(changes)
	slices.SortStableFunc(changes, func(a, b Change) int { return a.Part - b.Part })
	return slices.CompactFunc(changes, func(a, b Change) bool { return a.Part == b.Part })
}

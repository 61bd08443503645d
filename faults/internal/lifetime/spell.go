package lifetime

// spell is what a forced history knows of a component's latest life and repair.
type spell struct {
	down bool
	// The times at which its life began and ended, and its repair began. The last is infinite while it waits.
	born, failed, began float64

	chosen bool    // for a forced fault
	forced bool    // its own events from before the forced fault no longer count
	until  float64 // the repair of the forced fault does not end before this
}

// beginRepair notes that a crew starts work, and returns the time from which it may finish.
func (s *spell) beginRepair(at float64) float64 {
	s.began = at
	if s.forced {
		return max(at, s.until)
	}
	return at
}

package recovery

import "slices"

// View is what the root of an epoch has concluded. It never changes.
type View struct {
	Epoch   Epoch
	Members Set     // the devices that the root reaches
	Dead    []int32 // ascending: the links that members know to be dead
	Quorate bool
	// Wait is for how long a member must have had the view before any processor that it misses has surely stopped.
	Wait int64

	Adopted, Committed *Record // with a quorum: the record of a member once it has the view, and once that is committed
}

// conclude makes the view of an epoch from what its members have reported.
func (m *Machine) conclude(e Epoch, dead []int32, past *Record) *View {
	v := m.survey.view(m.Wiring, e, dead)
	v.Quorate = past.allows(v.Members, m.Wiring.Voters)
	if !v.Quorate {
		return v
	}
	session := &Session{e, v.Members}
	v.Adopted, v.Committed = past.merge(&Record{Formed: past.Formed, Tried: []*Session{session}}), &Record{Formed: session}
	// Some device of a missing piece has noticed the cut by now. Its epoch may have to pass all the others.
	// A member that failed briefly may know of the cut too soon. It begins another epoch when it notices, so the wait outlasts a Hop.
	if devices := m.survey.largestMissingPiece(m.Wiring, v.Members, past); devices > 0 {
		v.Wait = max(int64(devices-1)*m.Timing.Hop+m.Timing.Lease, m.Timing.Hop) + 1
	}
	return v
}

// survey searches the wiring. It holds only scratch space.
type survey struct {
	marked Set
	queue  []int32
}

// view returns one with its members and dead links.
func (s *survey) view(w *Wiring, e Epoch, dead []int32) *View {
	v := &View{Epoch: e, Members: newSet(w.Devices()), Dead: slices.Compact(slices.Sorted(slices.Values(dead)))}
	s.marked = append(s.marked[:0], newSet(w.Links)...)
	for _, l := range v.Dead {
		s.marked.add(l)
	}
	s.spread(w, e.Root, v.Members, func(p Port) bool { return !s.marked.Has(p.Link) })
	return v
}

// largestMissingPiece counts the devices of the largest connected set of non-members that has
// one which may still have roles. It is 0 if none may.
func (s *survey) largestMissingPiece(w *Wiring, members Set, past *Record) (most int) {
	s.marked = append(s.marked[:0], members...)
	for d := range int32(w.Devices()) {
		if !s.marked.Has(d) && w.Serves[d] && past.includes(d) {
			most = max(most, s.spread(w, d, s.marked, func(Port) bool { return true }))
		}
	}
	return most
}

// spread adds to a set the devices outside it that one reaches over some ports, and counts them.
func (s *survey) spread(w *Wiring, from int32, reached Set, passes func(Port) bool) int {
	reached.add(from)
	s.queue = append(s.queue[:0], from)
	for i := 0; i < len(s.queue); i++ {
		d := s.queue[i]
		for _, port := range w.Ports[w.First[d]:w.First[d+1]] {
			if !reached.Has(port.Peer) && passes(port) {
				reached.add(port.Peer)
				s.queue = append(s.queue, port.Peer)
			}
		}
	}
	return len(s.queue)
}

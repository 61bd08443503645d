package recovery

import (
	"cmp"
	"math/bits"
	"slices"
)

// Session is a view that had a quorum.
type Session struct {
	Epoch   Epoch
	Members Set
}

// Record is what a device knows of past quorums, for dynamic linear voting (Yeger Lotem, Keidar and Dolev, 1997). It never changes.
type Record struct {
	Formed *Session   // the latest that is known to have been committed
	Tried  []*Session // later ones that may have been, in ascending order
}

// merge returns the record of one who knows both.
func (r *Record) merge(other *Record) *Record {
	if r == other {
		return r
	}
	merged := &Record{Formed: r.Formed}
	if other.Formed.Epoch.Compare(r.Formed.Epoch) > 0 {
		merged.Formed = other.Formed
	}
	all := slices.Concat(r.Tried, other.Tried)
	slices.SortFunc(all, func(a, b *Session) int { return a.Epoch.Compare(b.Epoch) })
	for i, s := range all {
		// Of two in a row with the same members, the later asks for the same quorum and for longer.
		if s.Epoch.Compare(merged.Formed.Epoch) > 0 && (i+1 == len(all) || !slices.Equal(s.Members, all[i+1].Members)) {
			merged.Tried = append(merged.Tried, s)
		}
	}
	// Returning a record that is there keeps the next merge quick.
	for _, known := range [...]*Record{r, other} {
		if known.Formed == merged.Formed && slices.Equal(known.Tried, merged.Tried) {
			return known
		}
	}
	return merged
}

// HasQuorum reports whether some devices would find a quorum if they pooled their records now.
// It is for observers, since it reads the states of them all.
func (m *Machine) HasQuorum(members Set) bool {
	var past *Record
	for d := range m.Devices {
		if own := m.Devices[d].Record; members.Has(int32(d)) {
			past = cmp.Or(past, own).merge(own)
		}
	}
	return past != nil && past.allows(members, m.Wiring.Voters)
}

// allows reports whether some devices are a quorum of every session that may be the latest committed.
func (r *Record) allows(members Set, voters int) bool {
	return r.Formed.hasQuorum(members, voters) && !slices.ContainsFunc(r.Tried, func(s *Session) bool { return !s.hasQuorum(members, voters) })
}

// includes reports whether a device is a member of any of those sessions.
func (r *Record) includes(d int32) bool {
	return r.Formed.Members.Has(d) || slices.ContainsFunc(r.Tried, func(s *Session) bool { return s.Members.Has(d) })
}

// hasQuorum reports whether some devices include more than half of the session's voters, or half with its first.
func (s *Session) hasQuorum(members Set, voters int) bool {
	all, present, hasFirst := 0, 0, false
	for i := 0; 64*i < voters; i++ {
		own := s.Members[i]
		if left := voters - 64*i; left < 64 {
			own &= 1<<left - 1
		}
		if all == 0 {
			hasFirst = own&-own&members[i] != 0
		}
		all += bits.OnesCount64(own)
		present += bits.OnesCount64(own & members[i])
	}
	return 2*present > all || 2*present == all && hasFirst
}

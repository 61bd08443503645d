package faults

import (
	"slices"
	"sort"

	"github.com/tritnet/tritnet/switchnet"
)

// instant is the state of switchnet.Instant, under which the emulator recovers for the machine.
type instant struct {
	known switchnet.PartSet
	// newest holds, by part, the latest incident that has become known. A notice can overtake an older one.
	newest  map[switchnet.Part]switchnet.Incident
	notices []notice // on their way, in order of arrival
}

// notice tells the whole machine of an incident.
type notice struct {
	due      switchnet.Cycle
	incident switchnet.Incident
}

func (t *trial) sendNotice(incident switchnet.Incident) {
	r := t.recoveryOf(incident)
	due := r.At + r.Detected + t.net.NoticeCycles(slices.Concat(r.Fail, r.Repair), t.actual.Island)
	place := sort.Search(len(t.notices), func(i int) bool { return t.notices[i].due > due })
	t.notices = slices.Insert(t.notices, place, notice{due, incident})
}

// applyNotices acts on the notices that arrive now. Routes, roles and hosts all change in this one cycle.
func (t *trial) applyNotices() {
	now := t.net.Now()
	if len(t.notices) == 0 || t.notices[0].due > now {
		return
	}
	cause := t.notices[0].incident
	for ; len(t.notices) > 0 && t.notices[0].due == now; t.notices = t.notices[1:] {
		incident := t.notices[0].incident
		t.mark(t.recoveryOf(incident).Fail, true, incident)
		t.mark(t.recoveryOf(incident).Repair, false, incident)
		t.rerouted(incident, now)
	}
	roles := t.actual
	if !slices.Equal(t.known, t.net.Failed()) {
		roles = t.plan.Serve(t.known)
	}
	t.net.Reroute(roles.View(), cause)
	t.adopt(roles)
}

func (v *instant) mark(parts []switchnet.Part, failed bool, incident switchnet.Incident) {
	if v.newest == nil {
		v.newest = map[switchnet.Part]switchnet.Incident{}
	}
	for _, part := range parts {
		if incident >= v.newest[part] {
			v.newest[part] = incident
			v.known.Put(part, failed)
		}
	}
}

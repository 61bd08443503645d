package faults

import (
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// faultView is what the machine knows of its faults. It lags behind the real faults until it has recovered.
type faultView struct {
	roles, actual virtualnode.Service // with the known faults, and with the real ones
	// fromStart counts the recoveries of cycle 0. The others follow, one for each incident.
	fromStart int
	instant
	supervision
}

func (t *trial) recoveryOf(i switchnet.Incident) *Recovery {
	return &t.result.Recoveries[t.fromStart+int(i)]
}

// unchanged reports whether no part has failed or been repaired after cycle 0.
func (t *trial) unchanged() bool { return len(t.result.Recoveries) == t.fromStart }

// change fails and repairs parts now.
func (t *trial) change(d Disturbance) {
	d = d.changes(t.net.Failed())
	if len(d.Fail)+len(d.Repair) == 0 {
		return
	}
	t.logChange(d)
	t.enter(Transient) // before the change, which loses packets
	incident := t.net.Change(d.Fail, d.Repair)
	t.host.Change(d.Fail, d.Repair)
	if t.job != nil {
		t.job.Change(d.Fail)
	}
	t.actual = t.plan.Serve(t.net.Failed())

	detection := t.plan.Network.DetectionCycles
	t.result.Recoveries = append(t.result.Recoveries, Recovery{
		At: d.At, Fail: d.Fail, Repair: d.Repair, Detected: detection, Rerouted: NotYet, Recovered: NotYet, NodeLost: !t.actual.ServesAll(),
	})
	t.logEvent(t.recoveryOf(incident), d.At+detection, Detection, "neighbours notice %s")
	if t.plan.Network.Recovery == switchnet.Instant {
		t.sendNotice(incident)
	}
}

// rerouted notes that the last device has routes that follow an incident.
func (t *trial) rerouted(incident switchnet.Incident, at switchnet.Cycle) {
	r := t.recoveryOf(incident)
	r.Rerouted = at - r.At
	r.NodeLost = r.NodeLost || !t.actual.ServesAll()
	t.logEvent(r, at, NewRoutes, "all routes follow %s")
}

// adopt makes a service that of the machine.
func (t *trial) adopt(roles virtualnode.Service) {
	before := t.roles
	t.roles, t.eventful = roles, true
	t.logRoles(t.net.Now(), before)
	t.host.Reroute(roles)
	if t.job != nil {
		t.job.Reroute(roles)
	}
}

// nextStep returns the next cycle before which the recovery from some incident may have moved on, and false if none is under way.
func (t *trial) nextStep() (switchnet.Cycle, bool) {
	if len(t.notices) > 0 {
		return t.notices[0].due, true
	}
	if next, yes := t.net.Recovering(); yes {
		return max(next, t.net.Now()) + 1, true
	}
	return never, false
}

// closeRecoveries fills in what each incident did to traffic.
func (t *trial) closeRecoveries() {
	for i := range switchnet.Incident(len(t.result.Recoveries) - t.fromStart) {
		r := t.recoveryOf(i)
		r.Damage = t.net.Damage(i)
		if r.At+r.Detected >= t.net.Now() {
			r.Detected = NotYet
		}
		if r.Rerouted != NotYet && r.Open == 0 {
			if r.LastArrival >= 0 && t.record.Log {
				t.logEvent(r, r.LastArrival, LastArrival, "the last packet hit by %s arrives (%d dropped, %d lost)", r.Dropped, r.Lost)
			}
			if !r.NodeLost && r.Unroutable == 0 {
				r.Recovered = max(r.Rerouted, r.LastArrival-r.At, t.resumed[i]-r.At)
			}
		}
	}
}

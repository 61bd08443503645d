package verify

import (
	"github.com/tritnet/tritnet/internal/recovery"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// This file follows the roles of processors through a recovery, and judges them.

// The properties of the recovery.
const (
	oneHost    = "no node runs twice"
	oneQuorum  = "no two disjoint views are committed side by side"
	rightRoles = "an island with a quorum ends with the roles for its faults, and any other with none"
	endsAtRest = "the recovery comes to rest"
)

// roles remembers what Machine.Serve gives.
type roles struct {
	machine *virtualnode.Machine
	tunnels bool
	known   map[mask][]mask
}

func newRoles(m *virtualnode.Machine, tunnels bool) roles {
	return roles{m, tunnels, map[mask][]mask{}}
}

// within returns each device's nodes if some parts have failed, and so has every device outside an island.
func (r roles) within(island, failed mask) []mask {
	devices := len(r.machine.Hardware().Devices)
	failed |= ^island & (1<<devices - 1)
	if r.known[failed] == nil {
		nodes, service := make([]mask, devices), r.machine.Serve(switchnet.PartSet{uint64(failed)}, r.tunnels)
		for a := range r.machine.Nodes() {
			for _, role := range service.Servers(switchnet.Address(a)) {
				nodes[role.Processor] |= 1 << a
			}
		}
		r.known[failed] = nodes
	}
	return r.known[failed]
}

func (r roles) rolesIn(v *recovery.View) []mask {
	return r.within(mask(v.Members[0]), maskOf(v.Dead)<<r.machine.Hardware().LinkPart(0))
}

// Install implements recovery.Env.
func (w *recovering) Install(d int32, v *recovery.View) {
	if !v.Quorate {
		w.Suspend(d)
		return
	}
	w.acting.nodes &= w.rolesIn(v)[d]
}

// Suspend implements recovery.Env.
func (w *recovering) Suspend(int32) { w.acting.nodes, w.acting.under = 0, 0 }

// Commit implements recovery.Env.
func (w *recovering) Commit(d int32, v *recovery.View) {
	w.takeUp(d, v)
	for other, given := range w.rolesIn(v) {
		switch s := w.stationAt(&w.next, int32(other)); {
		case int32(other) == d:
		case s.nodes&^given&w.acting.nodes != 0:
			w.next.broken = w.mark(oneHost)
			return
		case s.under != 0 && w.acting.under != 0 && s.under&w.acting.under == 0:
			w.next.broken = w.mark(oneQuorum)
		}
	}
}

func (w *recovering) takeUp(d int32, v *recovery.View) {
	if w.devices.Wiring.Serves[d] {
		w.acting.nodes, w.acting.under = w.rolesIn(v)[d], mask(v.Members[0])
	}
}

func (*recovering) properties() []string { return []string{rightRoles, endsAtRest} }

func (w *recovering) verdict() (broken string, unmet uint32, done bool) {
	switch {
	case w.present.broken != 0:
		return w.broken[w.present.broken], 0, false
	case !w.present.atRest():
		return "", 1 << 1, false
	case !w.hasRightRoles():
		return "", 1 << 0, false
	}
	return "", 0, true
}

// hasRightRoles compares the roles with those for the real faults, which no device is told.
func (w *recovering) hasRightRoles() bool {
	now := &w.present
	for d := range now.stations {
		w.devices.Devices[d] = w.stationAt(now, int32(d)).Device
	}
	for d := range int32(len(now.stations)) {
		var want mask
		if island := w.islandOf(d); w.devices.HasQuorum(recovery.Set{uint64(island)}) {
			want = w.within(island, now.failed)[d]
		}
		if w.stationAt(now, d).nodes != want {
			return false
		}
	}
	return true
}

// islandOf returns the devices that one reaches over working links.
func (w *recovering) islandOf(d int32) mask {
	island := mask(1) << d
	for before := mask(0); island != before; {
		before = island
		for l, link := range w.hardware.Links {
			if ends := mask(1)<<link.A | 1<<link.B; island&ends != 0 && w.carries(&w.present, int32(l)) {
				island |= ends
			}
		}
	}
	return island
}

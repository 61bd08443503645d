package switchnet

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// installed says which routes each device follows, and which roles each processor has.
// Devices with the same view share one set of routes, so there are seldom more than two.
type installed struct {
	routes *routes // the newest in use
	// mixed is false only if no device or packet has other routes than those.
	mixed bool
	// divided says that devices recover by themselves, and that something has changed since cycle 0.
	// Until then, and under Instant, all devices have the newest routes and the roles of their view.
	divided bool

	sets []*routes // in use or spare; the first is that of cycle 0
	handover
	newRoutes func() *routes
	updates   int32
	ofDevice  []*routes         // if divided; nil for a device that has none
	roles     [][]route.Address // if divided, by device: the nodes that it serves now
}

func (n *Network) resetInstalled() {
	n.mixed, n.divided, n.updates = false, false, 0
	for _, rs := range n.sets {
		rs.users, rs.tag = 0, 0
	}
	n.routes = n.sets[0]
	n.updateRoutes(n.routes, n.run.View)
	n.handOverTable()
}

// updateRoutes makes some routes follow a view. Packets that have their earlier form are redirected where they next ask.
func (n *Network) updateRoutes(rs *routes, v View) {
	if rs.standIn != nil {
		n.settledAt = n.now + settledCycles
	}
	rs.update(v, n.config.tailCycles(n.generator.usual))
	for taken := true; taken; {
		n.updates++
		tag := uint8(n.updates%math.MaxUint8) + 1
		taken = slices.ContainsFunc(n.sets, func(other *routes) bool { return other != rs && other.users > 0 && other.tag == tag })
		rs.serial, rs.tag = n.updates, tag
	}
	for id := range n.packets {
		if p := &n.packets[id]; p.routes == rs.tag {
			p.routes = 0
		}
	}
}

// spareRoutes returns routes that no device uses. It prefers the newest, whose table needs the least repair.
func (n *Network) spareRoutes() *routes {
	var spare *routes
	for _, rs := range n.sets {
		if rs.users == 0 && (spare == nil || rs.serial > spare.serial) {
			spare = rs
		}
	}
	if spare == nil {
		spare = n.newRoutes()
		n.sets = append(n.sets, spare)
	}
	return spare
}

// routesAt returns those that a device follows. It may return the newest for a device that has none, whose channels are all avoided.
func (n *Network) routesAt(d Device) *routes {
	if n.mixed && n.divided {
		return n.ofDevice[d]
	}
	return n.routes
}

func (n *Network) lacksRoutes(d Device) bool { return n.divided && n.ofDevice[d] == nil }

// sharedTable returns the table that all devices follow, if there is one.
func (n *Network) sharedTable() *route.Table {
	if n.mixed {
		return nil
	}
	return n.routes.table
}

// divide gives each device routes and roles of its own: those of cycle 0 if it is a member, and else none.
func (n *Network) divide(isMember func(Device) bool) {
	devices := len(n.hardware.Devices)
	if n.ofDevice == nil {
		n.ofDevice, n.roles = make([]*routes, devices), make([][]route.Address, devices)
	}
	n.divided = true
	for d := range Device(devices) {
		n.ofDevice[d], n.roles[d] = nil, n.roles[d][:0]
		if !isMember(d) {
			n.followRoutes(d)
			continue
		}
		n.ofDevice[d], n.roles[d] = n.routes, n.routes.view.Serves(n.roles[d], route.Device(d))
		n.routes.users++
	}
}

// install gives a device other routes, or none.
func (n *Network) install(d Device, rs *routes) {
	if old := n.ofDevice[d]; old != nil {
		old.users--
	}
	n.ofDevice[d] = rs
	if rs != nil {
		rs.users++
		if rs.serial > n.routes.serial {
			n.routes = rs
		}
		n.mixed = true
	}
	n.followRoutes(d)
}

// followRoutes makes a device's channels and waiting packets follow its new routes.
func (n *Network) followRoutes(d Device) {
	h := n.hardware
	for c := h.first[d]; c < h.first[d+1]; c++ {
		n.avoid(c, n.lacksRoutes(d) || n.noticedDead[h.ports[c].Link])
	}
	n.datapath.requestAgain(d)
	n.unpark(d)
}

// unmix clears mixed if it can. It takes time in proportion to the packets.
func (n *Network) unmix() {
	if n.now < n.settledAt {
		return
	}
	only := n.routes
	if n.divided {
		inUse := 0
		for _, rs := range n.sets {
			if rs.users > 0 {
				only, inUse = rs, inUse+1
			}
		}
		if inUse > 1 {
			return
		}
	}
	if !slices.ContainsFunc(n.packets, func(p packet) bool {
		return p.routes != only.tag && p.state&unused == 0 && !p.isArriving() && p.state&(dropped|truncated) != dropped
	}) {
		n.routes, n.mixed = only, false
		n.handOverTable()
	}
}

// Reroute gives all devices the routes and roles of a view in one cycle. Packets that this drops are charged to cause.
// It is for runs in which the devices do not recover by themselves.
func (n *Network) Reroute(v View, cause Incident) {
	n.updateRoutes(n.routes, v)
	n.mixed, n.latest, n.nextRecovery = true, cause, n.now
	// Channels are avoided as soon as they are noticed, so only the devices with packets that have yet to get a channel have anything to do.
	holders := n.hardware.NewPartSet()
	for id := range n.packets {
		if p := &n.packets[id]; p.state&unused == 0 && (p.out != p.in || p.state&atSource != 0) {
			holders.Put(Part(p.At), true)
		}
	}
	for _, d := range holders.List() {
		n.datapath.requestAgain(Device(d))
	}
	n.unparkAll()
}

// Serves reports whether a processor serves a node now. Under Instant a dead one does until Reroute.
func (n *Network) Serves(processor Device, a Address) bool {
	if n.divided {
		return slices.Contains(n.roles[processor], route.Address(a))
	}
	return slices.Contains(n.routes.view.Serves(nil, route.Device(processor)), route.Address(a))
}

// HasRoutes reports whether a device has any. One that has been repaired or has no quorum does not.
func (n *Network) HasRoutes(d Device) bool { return !n.lacksRoutes(d) }

// Halted reports whether no device has routes.
func (n *Network) Halted() bool {
	return n.divided && !slices.ContainsFunc(n.sets, func(rs *routes) bool { return rs.users > 0 })
}

// senderAt returns the server that makes a node's packets at a position of route.View.SenderAt, with its routes and its role.
// The routes are nil if no processor claims that position now. The sender is then the one that will, or route.NoDevice.
func (n *Network) senderAt(a route.Address, position uint32) (sender route.Device, rs *routes, role int32) {
	if !n.divided {
		sender, role = n.routes.view.SenderAt(a, position)
		return sender, n.routes, role
	}
	for _, set := range n.sets {
		if set.users == 0 || rs != nil && rs.serial < set.serial {
			continue
		}
		if d, r := set.view.SenderAt(a, position); r >= 0 && n.ofDevice[d] == set && slices.Contains(n.roles[d], a) {
			sender, rs, role = d, set, r
		}
	}
	if rs == nil {
		sender, role = n.routes.view.SenderAt(a, position)
	}
	return sender, rs, role
}

package route

import (
	"math"
	"slices"
)

// Detours finds the routes that a device keeps ready for when one of its links dies, as in IP fast reroute.
type Detours struct {
	search bidirectional
	codes  *codeRoutes // nil unless it searches by shifts
	closed []closure
	relays []Device
}

// closure is a link that is left out of one search.
type closure struct {
	channels [2]int32
	ends     [2]Device
	stepped  bool // the search's steps know of it
}

// MinShiftSwitches is the size from which detours are found by the codes, where there are any. Smaller graphs fit the cache.
const MinShiftSwitches = 2000

// NewDetours returns those of a view. They are equally good with and without the codes.
func NewDetours(v *View, byCodes bool) *Detours {
	d := &Detours{search: bidirectional{view: v}}
	if byCodes && !v.Ruled && hasShifts(v.Graph) {
		d.codes = newCodeRoutes(&d.search)
	}
	return d
}

// Update follows the view, which has been built again.
func (d *Detours) Update() {
	d.search.reset()
	if d.codes != nil {
		d.codes.reset()
	}
}

// Find returns the channels of a best route that leaves out some dead ones, or none. The packet has just asked for the one that is blocked.
// A link seldom dies alone, so the route keeps away from the device behind it if it can, and goes to another server if that is the receiver.
func (d *Detours) Find(p *Packet, blocked int32, dead, route []int32) []int32 {
	f, v := &d.search, d.search.view
	f.index()
	if d.codes != nil {
		d.codes.lastsOf(p.Target) // while all is open
	}
	defer d.reopen(0)
	for _, c := range dead {
		d.close(v.origin(c), c)
	}
	known, behind := len(d.closed), v.Channels[blocked].To
	for c := v.First[behind]; c < v.First[behind+1]; c++ {
		d.close(behind, c)
	}
	route = d.route(p, route)
	if t := v.targets[p.Target]; len(route) == 0 && t.role >= 0 && p.Receiver == NoDevice && p.From != p.To {
		other, all := *p, v.nodes[p.To].targets
		for i := int32(1); i < all.len() && len(route) == 0; i++ {
			other.Target = all.from + (p.Target-all.from+i)%all.len()
			if v.targets[other.Target].role != t.role {
				route = d.route(&other, route)
			}
		}
	}
	if len(route) == 0 {
		d.reopen(known)
		route = d.route(p, route)
	}
	return route
}

// route returns a best one over the channels that are open now.
func (d *Detours) route(p *Packet, route []int32) []int32 {
	if d.codes != nil && d.beginsAtSwitches(p) {
		lasts := d.lasts(p.Target)
		if route = d.codes.searchRoute(p, lasts, route); len(route) > 0 && !d.sourceMayBeat(p, lasts) {
			return route
		}
	}
	for i := range d.closed {
		d.closed[i].stepped = true
		d.follow(&d.closed[i])
	}
	return d.search.route(p, route)
}

// beginsAtSwitches reports whether a packet can get to another node only over switches.
func (d *Detours) beginsAtSwitches(p *Packet) bool {
	switch v := d.search.view; {
	case p.From == p.To:
		return false
	case p.Hops == 0:
		return v.roles[p.Role].plain
	default:
		return int(p.At) < v.Switches || v.relaysFor(p.At, p.From) && !v.tied[p.At]
	}
}

// lasts returns the fastest accesses to a target that are open now: by its own switch if there are any.
func (d *Detours) lasts(target int32) []access {
	r, v := d.codes, d.search.view
	isClosed := func(way access) bool { return !v.open[way.port] || way.relay >= 0 && !v.open[way.relay] }
	if r.ends[target] != unknown && !slices.ContainsFunc(r.lastsOf(target), isClosed) && len(r.lastsOf(target)) > 0 {
		return r.lastsOf(target)
	}
	t := v.targets[target]
	if lasts := r.findLasts(t); len(lasts) > 0 {
		return lasts
	}
	t.via = NoDevice
	return r.findLasts(t)
}

// sourceMayBeat reports whether a route through a relay of a packet's source, which is no tunnel, may be faster than the last search's.
func (d *Detours) sourceMayBeat(p *Packet, lasts []access) bool {
	f, v := &d.search, d.search.view
	d.relays = d.relays[:0]
	passage := math.MaxInt32
	for _, relay := range v.relays[p.From] {
		searched := relay == p.At
		if p.Hops == 0 {
			port := v.port(relay, &v.roles[p.Role])
			searched = port != NoChannel && v.open[port]
		}
		if !searched && slices.Contains(v.open[v.First[relay]:v.First[relay+1]], true) {
			if v.tied[relay] {
				return true
			}
			d.relays, passage = append(d.relays, relay), min(passage, int(v.Devices[relay].Cycles)+v.tailCycles)
		}
	}
	if len(d.relays) == 0 {
		return false
	}
	onward := math.MaxInt32
	for _, last := range lasts {
		hops := d.codes.fans.hops(d.relays, last.to)
		if hops == 0 {
			return true
		}
		onward = min(onward, int(f.least[0])+hops*v.hop()+int(last.delay))
	}
	gain := int(f.shifts.total) - passage - onward
	return gain > 0 && (int(p.At) >= v.Switches || gain > v.LinkCycles+d.codes.fans.hops(d.relays, p.At)*v.hop())
}

// close takes the link of a device's channel out of the view.
func (d *Detours) close(from Device, c int32) {
	if v := d.search.view; v.open[c] {
		d.closed = append(d.closed, closure{channels: [2]int32{c, v.Reverse[c]}, ends: [2]Device{from, v.Channels[c].To}})
		d.setOpen(&d.closed[len(d.closed)-1], false)
	}
}

// reopen puts back all closed links but the first so many.
func (d *Detours) reopen(keep int) {
	for i := keep; i < len(d.closed); i++ {
		d.setOpen(&d.closed[i], true)
	}
	d.closed = d.closed[:keep]
}

func (d *Detours) setOpen(l *closure, open bool) {
	v := d.search.view
	v.open[l.channels[0]], v.open[l.channels[1]] = open, open
	if l.stepped {
		d.follow(l)
	} else if shifts := d.search.shifts; shifts != nil && int(max(l.ends[0], l.ends[1])) < v.Switches {
		shifts.setOpen(l.ends[0], l.ends[1], open)
		shifts.setOpen(l.ends[1], l.ends[0], open)
	}
}

func (d *Detours) follow(l *closure) {
	d.search.follow(l.channels[0])
	d.search.follow(l.channels[1])
}

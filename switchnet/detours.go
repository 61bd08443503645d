package switchnet

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// maxReroutes is how often one attempt may take a detour or come under older routes. It ends any loop between devices that know
// different things, since every such loop has one of those steps. Newer routes do not count, or dense faults would drop packets that met none.
const maxReroutes = 8

// detours holds what the headers of rerouted packets have beyond the usual.
type detours struct {
	reroutes []reroute // by packetID
}

type reroute struct {
	count int
	met   []int32 // the dead channels that it has been turned away from
	route []int32 // of its detour
	from  int32   // its hops at the start of that
}

// countReroute returns a packet's entry, or nil if it has been rerouted too often.
func (n *Network) countReroute(p *packet) *reroute {
	if missing := len(n.packets) - len(n.reroutes); missing > 0 {
		n.reroutes = append(n.reroutes, make([]reroute, missing)...)
	}
	r := &n.reroutes[p.Slot]
	if p.state&rerouted == 0 {
		p.state |= rerouted
		r.count, r.met = 0, r.met[:0]
	}
	r.count++
	if r.count > maxReroutes {
		return nil
	}
	return r
}

// redirect brings a packet under the routes of its device, and reports whether they have a way for it.
func (n *Network) redirect(p *packet, rs *routes) bool {
	goesBack := p.state&atSource == 0 && slices.ContainsFunc(n.sets, func(own *routes) bool { return own.tag == p.routes && own.serial > rs.serial })
	if goesBack && n.countReroute(p) == nil || !rs.of(p).Redirect(&p.Packet) {
		return false
	}
	p.routes = rs.tag
	if n.liesInEscapeVC(p) {
		p.state |= stale
	}
	return true
}

func (n *Network) nextOfDetour(p *packet) int32 {
	r := &n.reroutes[p.Slot]
	return r.route[p.Hops-r.from]
}

// ends reports whether a channel into a relaying processor is a packet's last.
func (n *Network) ends(p *packet, rs *routes, c int32) bool {
	if p.state&detouring == 0 {
		return rs.view.Ends(p.Target, c)
	}
	r := &n.reroutes[p.Slot]
	return int(p.Hops-r.from) == len(r.route)-1
}

// goRound returns the first channel of a detour for a packet that cannot take the channel that it was given.
// If there is none, it drops the packet and returns route.NoChannel.
func (n *Network) goRound(p *packet, rs *routes, c int32) int32 {
	switch {
	case n.lacksRoutes(Device(p.At)):
		n.drop(p, n.latest, unrouted)
	case c == route.NoChannel && p.state&escaping != 0:
		n.drop(p, n.latest, unrouted)
	case c == route.NoChannel:
		n.drop(p, n.latest, refused)
	case !rs.view.Open(c) && p.state&detouring == 0:
		n.drop(p, n.causeOf(c), refused)
	case !n.avoids[c] && rs.view.Open(c):
		n.drop(p, n.causeOf(c), destroyed)
	default:
		return n.takeDetour(p, rs, c)
	}
	return route.NoChannel
}

// takeDetour is goRound where the device knows that the channel is dead.
func (n *Network) takeDetour(p *packet, rs *routes, c int32) int32 {
	h, cause := n.hardware, n.causeOf(c)
	var r *reroute
	// Resume is false for a rule, whose promises a detour would break.
	if n.config.Detours && p.state&escaping == 0 && rs.of(p).Resume(&p.Packet) {
		r = n.countReroute(p)
	}
	first := r != nil && len(r.met) == 0
	if r != nil {
		for own := h.first[p.At]; own < h.first[p.At+1]; own++ {
			if n.avoids[own] && rs.view.Open(own) && !slices.Contains(r.met, own) {
				r.met = append(r.met, own)
			}
		}
		r.route, r.from = rs.detours.Find(&p.Packet, c, r.met, r.route), p.Hops
	}
	switch {
	case (r == nil || len(r.route) == 0) && rs.view.Open(c):
		n.drop(p, cause, blocked)
	case r == nil || len(r.route) == 0: // its detour came from older routes
		n.drop(p, cause, unrouted)
	case n.channels[r.route[0]].class == broken: // which the device has yet to notice
		n.drop(p, n.causeOf(r.route[0]), destroyed)
	default:
		p.state |= detouring
		if first && cause != noIncident && !p.message && p.state&dropped == 0 {
			n.damage[cause].Detoured++
		}
		return r.route[0]
	}
	return route.NoChannel
}

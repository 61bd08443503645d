package route

import "slices"

// OnDemand is the Router that finds each packet's route when it sets out. Its routes are as good as those of a Table.
type OnDemand struct {
	search bidirectional
	routes [][]int32 // by Packet.Slot
	other  []int32   // a route that is only weighed
}

// NewOnDemand returns a router that needs memory only in proportion to the channels, and at most maxHopBytes more.
func NewOnDemand(v *View) *OnDemand {
	return &OnDemand{search: bidirectional{view: v, geodesics: newHealthyPaths(v.Topology)}}
}

// Update implements Router.
func (o *OnDemand) Update() { o.search.reset() }

// Redirect implements Router.
func (o *OnDemand) Redirect(p *Packet) bool { return o.search.view.retarget(p) }

// Resume implements Router.
func (*OnDemand) Resume(p *Packet) bool {
	p.pinned = false
	return true
}

// Next implements Router. It keeps in Packet.path the hops at which the packet's route begins.
func (o *OnDemand) Next(p *Packet) (channel int32, class int) {
	route := o.routeOf(p)
	if !p.pinned || int(p.Hops-p.path) >= len(*route) {
		p.pinned, p.path, *route = true, p.Hops, o.find(p, (*route)[:0])
		if len(*route) == 0 {
			return NoChannel, AnyClass
		}
	}
	return (*route)[p.Hops-p.path], AnyClass
}

func (o *OnDemand) routeOf(p *Packet) *[]int32 {
	for int(p.Slot) >= len(o.routes) {
		o.routes = append(o.routes, nil)
	}
	return &o.routes[p.Slot]
}

func (o *OnDemand) find(p *Packet, route []int32) []int32 {
	v := o.search.view
	if p.Hops == 0 && p.From == p.To {
		if at := v.pathWithin(p.Role, p.Target); at >= 0 {
			return append(route, v.pathAt(at)...)
		}
	}
	if p.Hops == 0 {
		if at := v.assignedPath(p); at >= 0 {
			// From its assigned switch on, the source's relays are tunnels like any other.
			path, rest := v.pathAt(at), *p
			rest.At, rest.Hops, rest.From = v.Channels[path[len(path)-1]].To, int32(len(path)), -1
			return slices.Insert(o.search.route(&rest, route), 0, path...)
		}
	}
	return o.search.route(p, route)
}

// trace appends the route through the meeting. Each search began at a channel that ends says.
func (f *bidirectional) trace(route []int32, ends func(side int, by int32) bool) []int32 {
	h := f.view.Graph
	for side := range 2 {
		for d := f.meeting; ; {
			c := f.visits[side][d].by
			if c < 0 {
				break
			}
			d = h.origin(c)
			if side == 1 {
				route = append(route, h.Reverse[c])
			} else {
				route = append(route, c)
			}
			if ends(side, c) {
				break
			}
		}
		if side == 0 {
			slices.Reverse(route)
		}
	}
	return route
}

// route returns the channels of a best route from a packet's place to its target, or none.
func (f *bidirectional) route(pk *Packet, route []int32) []int32 {
	route = f.fromCodes(pk, route)
	if len(route) > 0 {
		return route
	}
	// Leaving tunnels out is much faster, and enough if any costs more than a whole route.
	price, tunnels := f.view.tunnelPrice()
	if price > 0 {
		route = f.search(pk, false, route)
		if len(route) > 0 {
			return route
		}
	}
	return f.search(pk, tunnels, route)
}

func (f *bidirectional) search(pk *Packet, tunnels bool, route []int32) []int32 {
	p, h := f.view, f.view.Graph
	t := p.targets[pk.Target]
	f.begin(request{pk.From, pk.To, t.via, pk.Salt, tunnels})
	var ports []int32
	if pk.Hops == 0 {
		ports = p.portsOf(&p.roles[pk.Role])
	} else {
		f.reach(0, pk.At, 0, -1)
	}
	for _, c := range ports {
		if p.open[c] && h.Devices[h.Channels[c].To].Kind == Processor && p.Ends(pk.Target, c) {
			return append(route[:0], c)
		}
		f.forward(pk.At, c, 0)
	}
	for r := p.receivers(t); r.from < r.to; r.from++ {
		for _, c := range p.portsOf(&p.roles[r.from]) {
			if p.accepts(t, r.from) {
				f.backward(c, 0, true)
			}
		}
	}
	f.run()
	if f.meeting == NoDevice {
		return route[:0]
	}
	route = f.trace(route[:0], func(side int, c int32) bool {
		if side == 0 {
			return slices.Contains(ports, c)
		}
		return h.Devices[h.origin(c)].Kind == Processor && p.Ends(pk.Target, h.Reverse[c])
	})
	// A search nearly always comes to the first of several parallel channels.
	for i, c := range route {
		if to := h.Channels[c].To; int(c)+1 < len(h.Channels) && h.Channels[c+1].To == to || c > 0 && h.Channels[c-1].To == to {
			route[i] = p.chooseBetween(h.origin(c), to, pk.Salt)
		}
	}
	return route
}

// step returns the first channel of a shortest route between two switches over switches, or -1.
func (f *bidirectional) step(from, to Device, salt uint32) int32 {
	f.begin(request{from: -1, to: -1, via: NoDevice, salt: salt})
	f.reach(0, from, 0, -1)
	f.reach(1, to, 0, -1)
	f.run()
	if f.meeting == NoDevice {
		return -1
	}
	f.scratch = f.trace(f.scratch[:0], func(int, int32) bool { return false })
	return f.scratch[0]
}

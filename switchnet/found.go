package switchnet

import "slices"

// trace appends the route through the meeting. Each search began at a channel that ends says.
func (f *finder) trace(route []int32, ends func(side int, by int32) bool) []int32 {
	h := f.plan.hardware
	for side := range 2 {
		for d := f.meeting; ; {
			c := f.visits[side][d].by
			if c < 0 {
				break
			}
			if d = h.origin(c); side == 1 {
				route = append(route, h.reverse[c])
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
func (f *finder) route(pk *packet, route []int32) []int32 {
	if route = f.computed(pk, route); len(route) > 0 {
		return route
	}
	// Leaving tunnels out is much faster, and enough if any costs more than a whole route.
	price, tunnels := f.plan.tunnelPrice()
	if price > 0 {
		if route = f.search(pk, false, route); len(route) > 0 {
			return route
		}
	}
	return f.search(pk, tunnels, route)
}

func (f *finder) search(pk *packet, tunnels bool, route []int32) []int32 {
	p, h := f.plan, f.plan.hardware
	t := p.targets[pk.target]
	f.begin(request{pk.from, pk.to, t.via, pk.salt, tunnels})
	var doors []int32
	if pk.state&atSource != 0 {
		doors = p.doorsOf(&p.roles[pk.role])
	} else {
		f.reach(0, pk.at, 0, -1)
	}
	for _, c := range doors {
		if h.Devices[h.ports[c].Peer].Kind == Processor && p.ends(pk.target, c) {
			return append(route[:0], c)
		}
		f.forward(pk.at, c, 0)
	}
	for r := p.receivers(t); r.from < r.to; r.from++ {
		for _, c := range p.doorsOf(&p.roles[r.from]) {
			if p.accepts(t, r.from) {
				f.backward(c, 0, true)
			}
		}
	}
	if f.run(); f.meeting == NoDevice {
		return route[:0]
	}
	return f.trace(route[:0], func(side int, c int32) bool {
		if side == 0 {
			return slices.Contains(doors, c)
		}
		return h.Devices[h.origin(c)].Kind == Processor && p.ends(pk.target, h.reverse[c])
	})
}

// step returns the first channel of a shortest route between two switches over switches, or -1.
func (f *finder) step(from, to Device, salt uint32) int32 {
	f.begin(request{from: -1, to: -1, via: NoDevice, salt: salt})
	f.reach(0, from, 0, -1)
	f.reach(1, to, 0, -1)
	if f.run(); f.meeting == NoDevice {
		return -1
	}
	f.scratch = f.trace(f.scratch[:0], func(int, int32) bool { return false })
	return f.scratch[0]
}

// nextFound returns a packet's next channel where there is no table, or -1. While the packet is
// guided, its route is in found, and begins at the hop p.path.
func (n *Network) nextFound(id packetID, p *packet) int32 {
	for int(id) >= len(n.found) {
		n.found = append(n.found, nil)
	}
	route := &n.found[id]
	if p.state&guided == 0 || int(p.hops-p.path) >= len(*route) {
		p.state, p.path, *route = p.state|guided, p.hops, (*route)[:0]
		if p.state&atSource != 0 && p.from == p.to {
			if at := n.plan.pathWithin(p.role, p.target); at >= 0 {
				path := n.plan.paths[at:]
				*route = append(*route, path[:slices.Index(path, -1)]...)
			}
		}
		if len(*route) == 0 {
			if *route = n.finder.route(p, *route); len(*route) == 0 {
				return -1
			}
		}
	}
	return (*route)[p.hops-p.path]
}

package route

import "slices"

// trace appends the route through the meeting. Each search began at a channel that ends says.
func (f *bidirectional) trace(route []int32, ends func(side int, by int32, from Device) bool) []int32 {
	h := f.view.Graph
	for side := range 2 {
		for d := f.meeting; ; {
			v := f.visit(side, d)
			c := v.by
			if c < 0 {
				break
			}
			d = v.from
			if side == 1 {
				route = append(route, h.Reverse[c])
			} else {
				route = append(route, c)
			}
			if ends(side, c, d) {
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
		f.reach(0, pk.At, visit{by: -1})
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
				f.backward(p.roles[r.from].processor, c, 0, true)
			}
		}
	}
	f.run()
	if f.meeting == NoDevice {
		return route[:0]
	}
	route = f.trace(route[:0], func(side int, c int32, from Device) bool {
		if side == 0 {
			return slices.Contains(ports, c)
		}
		return int(from) >= h.Switches && h.Devices[from].Kind == Processor && p.Ends(pk.Target, h.Reverse[c])
	})
	if !f.parallel {
		return route
	}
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
	f.reach(0, from, visit{by: -1})
	f.reach(1, to, visit{by: -1})
	f.run()
	if f.meeting == NoDevice {
		return -1
	}
	f.scratch = f.trace(f.scratch[:0], func(int, int32, Device) bool { return false })
	return f.scratch[0]
}

// stepTo returns a working channel between two switches, or NoChannel.
func (f *bidirectional) stepTo(from, to Device, salt uint32) int32 {
	if s := f.shifts; s != nil && s.first[from] != NoChannel && (f.view.intact || s.closed[from] == 0) {
		return s.first[from] + s.port(uint32(from), uint32(to))
	}
	first, found := f.view.First[from], NoChannel
	for i, s := range f.steps[first:f.view.First[from+1]] {
		if s.to == to {
			found = first + int32(i)
		}
	}
	if f.parallel && found != NoChannel {
		return f.view.chooseBetween(from, to, salt)
	}
	return found
}

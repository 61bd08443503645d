package route

import "math"

// maxPairs limits the pairs of first and last switches that fromCodes weighs.
const maxPairs = 512

// fromCodes returns a best route that the healthy paths, such as the codes of a de Bruijn graph, give, or none if it cannot be
// sure of one. No route without tunnels beats the best pair of accesses with a shortest path of the
// healthy graph between them, so one that works is a best route. This is ten times as fast as a search.
func (f *bidirectional) fromCodes(pk *Packet, route []int32) []int32 {
	p, h, t := f.view, f.view.Graph, f.view.targets[pk.Target]
	f.firsts, f.lasts, route = f.firsts[:0], f.lasts[:0], route[:0]
	switch {
	case f.geodesics == nil || p.Tunnels == FreeTunnels || p.Uneven:
		return route
	case int(pk.At) < h.Switches:
		f.firsts = append(f.firsts, access{pk.At, -1, -1, 0})
	case pk.Hops == 0 && p.roles[pk.Role].plain:
		f.firsts = append(f.firsts, p.accessesOf(&p.roles[pk.Role])...)
	}
	for r := p.receivers(t); r.from < r.to; r.from++ {
		if role := &p.roles[r.from]; p.accepts(t, r.from) {
			for _, way := range p.accessesOf(role) {
				if t.via == NoDevice || t.via == way.to || !h.isSwitchOf(way.to, t.node) {
					f.lasts = append(f.lasts, way)
				}
			}
			if !role.plain || len(f.firsts)*len(f.lasts) > maxPairs {
				return route
			}
		}
	}
	var first, last access
	hop, choice := p.hop(), newBest(pk.Salt)
	for _, z := range f.lasts {
		for _, a := range f.firsts {
			ends := int(a.delay + z.delay)
			if ends <= choice.cost && choice.prefers(ends+hop*f.geodesics.Within(int(a.to), int(z.to), min((choice.cost-ends)/hop, math.MaxInt32))) {
				first, last = a, z
			}
		}
	}
	if choice.ties == 0 {
		return route
	}
	f.switches = f.geodesics.Path(f.switches[:0], int(first.to), int(last.to), pk.Salt)
	route = appendChannels(route, first.port, first.relay)
	at := first.to
	for _, next := range f.switches {
		c := p.chooseBetween(at, Device(next), pk.Salt)
		if !p.open[c] {
			return route[:0]
		}
		route, at = append(route, c), Device(next)
	}
	if last.relay >= 0 {
		route = append(route, h.Reverse[last.relay])
	}
	return append(route, h.Reverse[last.port])
}

func appendChannels(route []int32, channels ...int32) []int32 {
	for _, c := range channels {
		if c >= 0 {
			route = append(route, c)
		}
	}
	return route
}

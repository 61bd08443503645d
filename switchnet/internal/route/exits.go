package route

import (
	"cmp"
	"slices"
)

// cost orders routes: by tunnels, then by whether they arrive by the target's switch, then by delay.
type cost int64

const (
	wrongSwitchCost cost = 1 << 38
	tunnelCost      cost = 1 << 40
)

// Price returns what a tunnel adds to a route, and false if routes take none.
func (t Tunnels) Price() (int64, bool) {
	if t == FewestTunnels {
		return int64(tunnelCost), true
	}
	return 0, t == FreeTunnels
}

func (p *View) tunnelPrice() (cost, bool) {
	price, taken := p.Tunnels.Price()
	return cost(price), taken
}

// delay returns the cycles from entering a channel until a packet can leave the device at its end.
func (p *View) delay(c int32) cost { return cost(p.Channels[c].Delay) + cost(p.tailCycles) }

// hop is the delay of an ordinary channel into a switch.
func (p *View) hop() int { return p.LinkCycles + p.SwitchCycles + p.tailCycles }

// exit is a way for a route to begin. Routes are stored by destination, so they cannot know that
// the source's own relays are no tunnels. Each exit therefore leads up to the last of those.
type exit struct {
	path int32 // in View.paths
	last int32 // its last channel
	cost cost  // of the channels before that one
}

func (p *View) addExits(r *role) {
	h := p.Graph
	r.exits.from = int32(len(p.exits))
	p.search.clear()
	for _, c := range p.portsOf(r) {
		p.exits = append(p.exits, exit{path: p.addPath(c), last: c})
		p.search.mark(h.Channels[c].To)
	}
	// A relay without a direct link matters only if it leads somewhere new.
	far := p.reached[:0]
	for _, relay := range p.relays[r.node] {
		for c := h.First[relay]; c < h.First[relay+1] && !p.search.marked(relay); c++ {
			if peer := h.Channels[c].To; p.open[c] && h.Devices[peer].forwards() && !p.search.marked(peer) && !p.relaysFor(peer, r.node) {
				far = append(far, relay)
				break
			}
		}
	}
	p.reached = far
	if len(far) > 0 {
		p.addFarExits(r, far)
	}
	r.exits.to = int32(len(p.exits))
	r.likeRelay = h.Devices[r.processor].Relay && len(far) == 0 && int(r.ports.len()) == len(h.From(r.processor)) &&
		!slices.ContainsFunc(h.From(r.processor), func(port Channel) bool { return p.relaysFor(port.To, r.node) })
	r.column = h.First[r.processor]
	if r.chooses() {
		r.column, p.columns = p.columns, p.columns+r.exits.len()
	}
	r.plain = len(far) == 0 && !slices.ContainsFunc(p.portsOf(r), func(port int32) bool { return p.leadsToOtherNode(port, r.node) })
}

// addFarExits adds the best way to each of some relays of a role's node, the cheapest first.
func (p *View) addFarExits(r *role, relays []Device) {
	// All channels into a relay take equally long, so the first way that comes to it is the best.
	s, left := &p.search, relays
	p.explore(r, func(Device) bool {
		for len(left) > 0 && s.marked(left[0]) {
			left = left[1:]
		}
		return len(left) > 0
	})
	relays = slices.DeleteFunc(relays, func(d Device) bool { return !s.marked(d) })
	slices.SortStableFunc(relays, func(a, b Device) int { return cmp.Compare(s.cost[a], s.cost[b]) })
	for _, d := range relays {
		p.exits = append(p.exits, exit{p.tracePath(r, d), s.by[d], s.cost[d] - p.delay(s.by[d])})
	}
}

func (p *View) exitsOf(r *role) []exit { return p.exits[r.exits.from:r.exits.to] }

// chooses reports whether a role has columns of its own in the table.
func (r *role) chooses() bool { return !r.likeRelay && r.exits.len() > 1 }

// leadsToOtherNode reports whether a port leads to another node's processor or VNS, directly or through
// a relay of its own node.
func (p *View) leadsToOtherNode(port int32, a Address) bool {
	h := p.Graph
	peer := h.Channels[port].To
	return h.isForeign(peer, a) || p.relaysFor(peer, a) && p.tied[peer]
}

// isForeign reports whether a device is no switch, and not of some node.
func (g *Graph) isForeign(d Device, a Address) bool {
	return int(d) >= g.Switches && g.Devices[d].Address != a
}

// explore visits devices in the order of their cost from a role's ports, while visit returns true.
func (p *View) explore(r *role, visit func(Device) bool) {
	h, s := p.Graph, &p.search
	price, tunnels := p.tunnelPrice()
	offer := func(c int32, sofar cost) {
		ch := &p.Channels[c]
		switch spec := h.Devices[ch.To]; {
		case !p.open[c] || !spec.forwards():
		case !spec.Relay || spec.Address == r.node:
			s.offer(ch.To, sofar+p.delay(c), c)
		case tunnels:
			s.offer(ch.To, sofar+p.delay(c)+price, c)
		}
	}
	s.clear()
	for _, c := range p.portsOf(r) {
		offer(c, 0)
	}
	for d, ok := s.next(); ok && visit(d); d, ok = s.next() {
		for c := h.First[d]; c < h.First[d+1]; c++ {
			offer(c, s.cost[d])
		}
	}
}

// tracePath stores the way by which explore came to a device.
func (p *View) tracePath(r *role, d Device) int32 {
	start := len(p.paths)
	for {
		c := p.search.by[d]
		p.paths = append(p.paths, c)
		if _, port := slices.BinarySearch(p.portsOf(r), c); port {
			break
		}
		d = p.origin(c)
	}
	slices.Reverse(p.paths[start:])
	p.paths = append(p.paths, -1)
	return int32(start)
}

func (p *View) addPath(c int32) int32 {
	p.paths = append(p.paths, c, -1)
	return int32(len(p.paths) - 2)
}

// pathAt returns the channels of the path that begins at a place in View.paths.
func (p *View) pathAt(at int32) []int32 {
	path := p.paths[at:]
	return path[:slices.Index(path, -1)]
}

// pathWithin returns how a packet to its own node begins, or -1 if like any other.
// It goes by a switch to come back to the same processor.
func (p *View) pathWithin(from, to int32) int32 {
	r, t := &p.roles[from], p.targets[to]
	if t.role != from {
		return -1
	}
	if r.within < 0 {
		via := t.via
		p.explore(r, func(d Device) bool {
			if d == via || via == NoDevice && p.Devices[d].Kind == Switch {
				r.within = p.tracePath(r, d)
			}
			return r.within < 0
		})
	}
	return r.within
}

package switchnet

import (
	"cmp"
	"math"
	"slices"
)

// span is a range of indices, without to.
type span struct{ from, to int32 }

func (s span) len() int32 { return s.to - s.from }

// plan holds what follows from a view: who sends and receives for each node, and how.
type plan struct {
	hardware *Hardware
	config   Config
	channels []channel  // only their fixed fields
	relays   [][]Device // by address
	ruled    bool       // routes follow a rule, and need ramps in place of exits

	stay    int    // the cycles that a packet of the usual size waits for its tail in each device
	open    []bool // by channel: believed to work
	nodes   []nodePlan
	roles   []role
	roleOf  []int32 // by device: its first role, or -1
	doors   []int32 // the roles' working ports, as channels from the processor
	targets []target
	limits  []uint32 // by target: the last position in its node's traffic that it takes
	exits   []exit
	columns int32   // of the table: one per channel, then those of exits
	paths   []int32 // lists of channels, each ended by -1
	ramps   []ramp
	forest  forest
	intact  bool // all switches and their links work

	search  search
	reached []Device
	scratch []ramp
	tallies []int32
}

type nodePlan struct {
	roles   span
	targets span  // of its servers; empty if it is lost
	nearest int32 // the target for any server, or -1
}

// role is a processor as an endpoint of one node.
type role struct {
	processor Device
	node      Address
	next      int32 // the processor's next role, or -1
	exits     span
	column    int32 // of its first exit in the table
	ramps     span
	targets   span
	doors     span // ascending
	share     float64
	likeRelay bool   // its routes are those of its processor as a relay, so they need no columns of their own
	plain     bool   // every route without tunnels uses one of its ramps, or could as well
	home      Device // the first switch that it is linked to, for ordering
	within    int32  // cache for pathWithin
}

// target is where a route ends.
type target struct {
	node Address
	role int32  // -1 for any server
	via  Device // the node's switch to arrive by, or NoDevice for any
}

func (p *plan) init(h *Hardware, c Config, channels []channel, ruled bool) {
	p.hardware, p.config, p.channels, p.ruled = h, c, channels, ruled
	p.open = make([]bool, len(h.ports))
	p.nodes = make([]nodePlan, h.Addresses)
	p.roleOf = make([]int32, len(h.Devices))
	p.relays = make([][]Device, h.Addresses)
	for d, spec := range h.Devices {
		if spec.Relay {
			p.relays[spec.Address] = append(p.relays[spec.Address], Device(d))
		}
	}
	p.search.init(len(h.Devices))
}

func (p *plan) build(v View) {
	h := p.hardware
	for c := range p.open {
		p.open[c] = true
	}
	p.intact = true
	for _, part := range v.Failed.List() {
		for s := h.channelsOf(part); s.from < s.to; s.from++ {
			p.open[s.from], p.open[h.reverse[s.from]] = false, false
			p.intact = p.intact && int(max(h.ports[s.from].Peer, h.origin(s.from))) >= h.Switches
		}
	}
	p.forest.build(p)
	for d := range p.roleOf {
		p.roleOf[d] = -1
	}
	p.roles, p.doors, p.exits, p.paths = p.roles[:0], p.doors[:0], p.exits[:0], p.paths[:0]
	p.targets, p.limits, p.columns = p.targets[:0], p.limits[:0], int32(len(h.ports))
	// The targets that traffic uses stand together, since routes are computed 64 targets at a time.
	for a := range p.nodes {
		if p.nodes[a].nearest = -1; p.config.Delivery == Nearest && !p.ruled {
			p.nodes[a].nearest = p.addTarget(target{Address(a), -1, NoDevice}, 0)
		}
	}
	for a := range p.nodes {
		var endpoints []Endpoint
		if a < len(v.Endpoints) {
			endpoints = v.Endpoints[a]
		}
		p.addRoles(Address(a), endpoints)
	}
	if p.ruled {
		p.keepRamps()
	}
	for a := range p.nodes {
		p.spread(&p.nodes[a])
	}
	for i := range p.roles {
		r := &p.roles[i]
		if r.targets.len() == 0 {
			t := p.addTarget(target{r.node, int32(i), p.entries(r)[0]}, 0)
			r.targets = span{t, t + 1}
		}
		r.next, p.roleOf[r.processor] = p.roleOf[r.processor], int32(i)
		if !p.ruled {
			p.addExits(r)
		}
	}
}

func (p *plan) addRoles(a Address, endpoints []Endpoint) {
	h := p.hardware
	first := len(p.roles)
	for _, e := range endpoints {
		r := role{processor: e.Processor, node: a, share: e.Share, home: math.MaxInt32, within: -1}
		r.doors.from = int32(len(p.doors))
		for _, l := range e.Ports {
			i, _ := slices.BinarySearchFunc(h.Ports(e.Processor), l, func(p Port, l Link) int { return cmp.Compare(p.Link, l) })
			c := h.first[e.Processor] + int32(i)
			if peer := h.ports[c].Peer; h.Devices[peer].Kind == Switch {
				r.home = min(r.home, peer)
			}
			if p.open[c] {
				p.doors = append(p.doors, c)
			}
		}
		r.doors.to = int32(len(p.doors))
		slices.Sort(p.doorsOf(&r))
		p.roles = append(p.roles, r)
	}
	// In this order, spread pairs each processor with its own switch where it can.
	slices.SortStableFunc(p.roles[first:], func(a, b role) int { return cmp.Compare(a.home, b.home) })
	p.nodes[a].roles = span{int32(first), int32(len(p.roles))}
}

func (p *plan) doorsOf(r *role) []int32 { return p.doors[r.doors.from:r.doors.to] }

func (p *plan) addTarget(t target, limit uint32) int32 {
	p.targets, p.limits = append(p.targets, t), append(p.limits, limit)
	return int32(len(p.targets) - 1)
}

// spread lays a node's traffic on a line from 0 to 1. Servers take stretches of it by their
// shares, and the switches that a server can use divide the same line evenly.
func (p *plan) spread(node *nodePlan) {
	const slack = 1e-9 // rounding must not leave slivers
	total, from := 0.0, 0.0
	for _, r := range p.roles[node.roles.from:node.roles.to] {
		total += r.share
	}
	node.targets.from = int32(len(p.targets))
	for i := node.roles.from; i < node.roles.to; i++ {
		r := &p.roles[i]
		if r.share <= 0 {
			continue
		}
		to, switches := from+r.share/total, p.entries(r)
		k := float64(len(switches))
		r.targets.from = int32(len(p.targets))
		for j, via := range switches {
			if lo, hi := max(from, float64(j)/k), min(to, float64(j+1)/k); hi > lo+slack {
				p.addTarget(target{r.node, i, via}, uint32(min(hi, 1)*math.MaxUint32))
			}
		}
		r.targets.to, from = int32(len(p.targets)), to
	}
	if node.targets.to = int32(len(p.targets)); node.targets.len() > 0 {
		p.limits[node.targets.to-1] = math.MaxUint32
	}
}

func (p *plan) relaysFor(d Device, a Address) bool {
	spec := p.hardware.Devices[d]
	return spec.Relay && spec.Address == a
}

// at returns the target at a position on the line of spread, or -1 if the node is lost.
func (p *plan) at(a Address, position uint32) int32 {
	s := p.nodes[a].targets
	if s.len() == 0 {
		return -1
	}
	t := s.from + below(position, s.len())
	for p.limits[t] < position {
		t++
	}
	for t > s.from && p.limits[t-1] >= position {
		t--
	}
	return t
}

// find returns a processor's role for a node, or -1.
func (p *plan) find(processor Device, a Address) int32 {
	r := p.roleOf[processor]
	for r >= 0 && p.roles[r].node != a {
		r = p.roles[r].next
	}
	return r
}

// targetFor returns where a parcel must go now, or -1 if there is no such place.
func (p *plan) targetFor(c *parcel) int32 {
	if c.receiver == NoDevice && c.from != c.to {
		t := p.at(c.to, c.salt)
		if t >= 0 && p.nodes[c.to].nearest >= 0 {
			return p.nodes[c.to].nearest
		}
		return t
	}
	receiver := c.receiver
	if receiver == NoDevice {
		receiver = c.sender // a packet to its own node comes back
	}
	r := p.find(receiver, c.to)
	if r < 0 {
		return -1
	}
	s := p.roles[r].targets
	if c.from == c.to {
		return s.from // the one that pathWithin leads to
	}
	return s.from + below(c.salt, s.len())
}

// receivers returns the roles among which accepts picks those that end a route.
func (p *plan) receivers(t target) span {
	if t.role >= 0 {
		return span{t.role, t.role + 1}
	}
	return p.nodes[t.node].roles
}

func (p *plan) accepts(t target, r int32) bool {
	return r == t.role || t.role < 0 && p.roles[r].share > 0
}

// ends reports whether a channel into a processor completes the route to a target.
func (p *plan) ends(t, c int32) bool {
	goal := p.targets[t]
	r := p.find(p.hardware.ports[c].Peer, goal.node)
	if r < 0 || !p.accepts(goal, r) {
		return false
	}
	role, first := &p.roles[r], p.hardware.first
	if role.doors.len() == first[role.processor+1]-first[role.processor] {
		return true
	}
	_, found := slices.BinarySearch(p.doorsOf(role), p.hardware.reverse[c])
	return found
}

package route

import (
	"cmp"
	"math"
	"slices"
)

// Tunnels says when a route may pass through a relay of a third node.
type Tunnels uint8

// The uses of tunnels.
const (
	NoTunnels     Tunnels = iota
	FewestTunnels         // only where nothing else works
	FreeTunnels           // wherever they are faster
)

// Policy says which routes are wanted.
type Policy struct {
	Tunnels Tunnels
	Nearest bool // a packet goes to the closest server of its node, and not to each by its share
	Ruled   bool // routes follow a rule between two switches, which packets reach by an access
}

// Endpoint is a processor that can send and receive for a node.
type Endpoint struct {
	Processor Device
	Ports     []int32 // the channels from it that it may use for this node, working or not
	Share     float64 // of its speed; with none it only sends what it holds
}

// View holds what is known of a machine: which channels work, and who sends and receives for each node.
type View struct {
	*Graph
	Policy
	relays [][]Device // by address
	tied   []bool     // by device: it is a relay with a link to another node's processor or VNS

	tailCycles int    // the cycles that a packet of the usual size waits for its tail in each device
	open       []bool // by channel: believed to work
	nodes      []nodeView
	roles      []role
	roleOf     []int32 // by device: its first role, or -1
	ports      []int32 // the roles' working ports, as channels from the processor
	targets    []target
	limits     []uint32 // by target: the last position in its node's traffic that it takes
	exits      []exit
	columns    int32   // of the table: one per channel, then those of exits
	paths      []int32 // lists of channels, each ended by -1
	accesses   []access
	forest     forest
	intact     bool // all switches and their links work

	search  dijkstra
	reached []Device
	scratch []access
	votes   []int32
	recent  recentSwitches
}

type nodeView struct {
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
	accesses  span
	targets   span
	ports     span // ascending
	share     float64
	likeRelay bool   // its routes are those of its processor as a relay, so they need no columns of their own
	plain     bool   // every route without tunnels uses one of its accesses, or could as well
	home      Device // the first switch that it is linked to, for ordering
	within    int32  // cache for pathWithin
	outlets   outlets
	onlyPort  int32 // one more than the channel by which all its packets for other nodes leave, once Table.First has found that
}

// target is where a route ends.
type target struct {
	node   Address
	role   int32  // -1 for any server
	via    Device // the node's switch to arrive by, or NoDevice for any
	server Device // the role's processor, which spares each new packet a cache miss
}

// NewView returns a view that must be built before it is used.
func NewView(h *Graph, policy Policy) *View {
	p := &View{Graph: h, Policy: policy}
	p.open = make([]bool, len(h.Channels))
	p.nodes = make([]nodeView, h.Addresses)
	p.roleOf = make([]int32, len(h.Devices))
	p.relays, p.tied = make([][]Device, h.Addresses), make([]bool, len(h.Devices))
	for d, spec := range h.Devices {
		if spec.Relay {
			p.relays[spec.Address] = append(p.relays[spec.Address], Device(d))
			p.tied[d] = slices.ContainsFunc(h.From(Device(d)), func(port Channel) bool { return h.isForeign(port.To, spec.Address) })
		}
	}
	p.search.init(len(h.Devices))
	return p
}

// takesShortcuts reports whether best routes may take tunnels where there are others.
func (p *View) takesShortcuts() bool {
	return p.Tunnels == FreeTunnels && slices.ContainsFunc(p.relays, func(relays []Device) bool { return len(relays) > 0 })
}

// Build replaces all that is known. Each closed channel stands for its whole link.
// A packet of the usual size waits tailCycles for its tail in each device.
// The result of endpoints need only last until its next call. Routers must then be updated.
func (p *View) Build(closed []int32, tailCycles int, endpoints func(Address) []Endpoint) {
	h := p.Graph
	for c := range p.open {
		p.open[c] = true
	}
	p.intact, p.tailCycles = true, tailCycles
	for _, c := range closed {
		p.open[c], p.open[h.Reverse[c]] = false, false
		p.intact = p.intact && int(max(h.Channels[c].To, h.origin(c))) >= h.Switches
	}
	p.forest.build(p)
	p.recent.forget()
	for d := range p.roleOf {
		p.roleOf[d] = -1
	}
	p.roles, p.ports, p.exits, p.paths = p.roles[:0], p.ports[:0], p.exits[:0], p.paths[:0]
	p.targets, p.limits, p.columns = p.targets[:0], p.limits[:0], int32(len(h.Channels))
	// The targets that traffic uses stand together, since routes are computed 64 targets at a time.
	for a := range p.nodes {
		p.nodes[a].nearest = -1
		if p.Nearest && (!p.Ruled || p.Tunnels != NoTunnels) {
			p.nodes[a].nearest = p.addTarget(target{Address(a), -1, NoDevice, NoDevice}, 0)
		}
	}
	for a := range p.nodes {
		p.addRoles(Address(a), endpoints(Address(a)))
	}
	if p.Ruled {
		p.keepAccesses()
	}
	for a := range p.nodes {
		p.divideTraffic(&p.nodes[a])
	}
	for i := range p.roles {
		r := &p.roles[i]
		if r.targets.len() == 0 {
			t := p.addTarget(target{r.node, int32(i), p.entries(r)[0], r.processor}, 0)
			r.targets = span{t, t + 1}
		}
		r.next, p.roleOf[r.processor] = p.roleOf[r.processor], int32(i)
		if !p.Ruled {
			p.addExits(r)
		}
	}
}

func (p *View) addRoles(a Address, endpoints []Endpoint) {
	h := p.Graph
	first := len(p.roles)
	for _, e := range endpoints {
		r := role{processor: e.Processor, node: a, share: e.Share, home: math.MaxInt32, within: -1}
		r.ports.from = int32(len(p.ports))
		for _, c := range e.Ports {
			if peer := h.Channels[c].To; h.Devices[peer].Kind == Switch {
				r.home = min(r.home, peer)
			}
			if p.open[c] {
				p.ports = append(p.ports, c)
			}
		}
		r.ports.to = int32(len(p.ports))
		slices.Sort(p.portsOf(&r))
		p.roles = append(p.roles, r)
	}
	// In this order, divideTraffic pairs each processor with its own switch where it can.
	slices.SortStableFunc(p.roles[first:], func(a, b role) int { return cmp.Compare(a.home, b.home) })
	p.nodes[a].roles = span{int32(first), int32(len(p.roles))}
}

func (p *View) portsOf(r *role) []int32 { return p.ports[r.ports.from:r.ports.to] }

func (p *View) addTarget(t target, limit uint32) int32 {
	p.targets, p.limits = append(p.targets, t), append(p.limits, limit)
	return int32(len(p.targets) - 1)
}

// divideTraffic makes a node's targets. It maps the node's traffic to positions from 0 to 1.
// Each server takes an interval by its share, and the switches that it can use divide the positions evenly.
func (p *View) divideTraffic(node *nodeView) {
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
		for j := max(0, int(from*k)-1); j < len(switches) && float64(j)/k < to; j++ {
			if lo, hi := max(from, float64(j)/k), min(to, float64(j+1)/k); hi > lo+slack {
				p.addTarget(target{r.node, i, switches[j], r.processor}, uint32(min(hi, 1)*math.MaxUint32))
			}
		}
		r.targets.to, from = int32(len(p.targets)), to
	}
	node.targets.to = int32(len(p.targets))
	if node.targets.len() > 0 {
		p.limits[node.targets.to-1] = math.MaxUint32
	}
}

// at returns the target at a position of divideTraffic, or -1 if the node is lost.
func (p *View) at(a Address, position uint32) int32 {
	s := p.nodes[a].targets
	if s.len() == 1 {
		return s.from
	}
	return p.among(s, position)
}

// among is at for any number of targets.
func (p *View) among(s span, position uint32) int32 {
	if s.len() == 0 {
		return -1
	}
	t := s.choose(position)
	for p.limits[t] < position {
		t++
	}
	for t > s.from && p.limits[t-1] >= position {
		t--
	}
	return t
}

// SenderAt returns the server that sends a node's packets at a position from 0 to math.MaxUint32, and its role.
// The role is -1 if the node is lost.
func (p *View) SenderAt(a Address, position uint32) (processor Device, role int32) {
	t := p.at(a, position)
	if t < 0 {
		return NoDevice, -1
	}
	return p.targets[t].server, p.targets[t].role
}

// Targets counts the ways in which packets can reach a node. It is 0 if the node is lost.
func (p *View) Targets(a Address) int32 { return p.nodes[a].targets.len() }

// Open reports whether a channel is believed to work.
func (p *View) Open(channel int32) bool { return p.open[channel] }

// Choices lists a header for each pair of a sender and a target that packets between two nodes can have.
func (p *View) Choices(from, to Address) (headers []Header) {
	senders, targets := p.nodes[from].roles, p.nodes[to].targets
	for _, r := range p.roles[senders.from:senders.to] {
		previous := int32(-1)
		for t := targets.from; t < targets.to && r.share > 0; t++ {
			// The salt at a target's limit selects that target.
			h := Header{Salt: p.limits[t], From: from, To: to, Sender: r.processor, Receiver: NoDevice}
			if target := p.TargetFor(&h); target != previous {
				headers, previous = append(headers, h), target
			}
		}
	}
	return headers
}

// Role returns a processor's role for a node, or -1.
func (p *View) Role(processor Device, a Address) int32 {
	r := p.roleOf[processor]
	for r >= 0 && p.roles[r].node != a {
		r = p.roles[r].next
	}
	return r
}

// TargetFor returns where a packet must go now, or -1 if there is no such place.
func (p *View) TargetFor(c *Header) int32 {
	if c.Receiver == NoDevice && c.From != c.To {
		t := p.at(c.To, c.Salt)
		if t >= 0 && p.nodes[c.To].nearest >= 0 {
			return p.nodes[c.To].nearest
		}
		return t
	}
	receiver := c.Receiver
	if receiver == NoDevice {
		receiver = c.Sender // a packet to its own node comes back
	}
	r := p.Role(receiver, c.To)
	if r < 0 {
		return -1
	}
	s := p.roles[r].targets
	if c.From == c.To {
		return s.from // the one that pathWithin leads to
	}
	return s.choose(c.Salt)
}

// receivers returns the roles among which accepts picks those that end a route.
func (p *View) receivers(t target) span {
	if t.role >= 0 {
		return span{t.role, t.role + 1}
	}
	return p.nodes[t.node].roles
}

func (p *View) accepts(t target, r int32) bool {
	return r == t.role || t.role < 0 && p.roles[r].share > 0
}

// Ends reports whether a channel into a processor completes the route to a target.
func (p *View) Ends(t, c int32) bool {
	goal := p.targets[t]
	r := p.Role(p.Channels[c].To, goal.node)
	if r < 0 || !p.accepts(goal, r) {
		return false
	}
	role, first := &p.roles[r], p.First
	if role.ports.len() == first[role.processor+1]-first[role.processor] {
		return true
	}
	_, found := slices.BinarySearch(p.portsOf(role), p.Reverse[c])
	return found || p.Devices[p.origin(c)].Kind == InnerNetwork
}

// isLast is Ends for any channel of a route.
func (p *View) isLast(target, c int32) bool {
	ch := &p.Channels[c]
	return int(ch.To) >= p.Switches && (!ch.ToRelay || p.Ends(target, c))
}

// Serves appends the nodes of which a processor is a server.
func (p *View) Serves(nodes []Address, processor Device) []Address {
	for r := p.roleOf[processor]; r >= 0; r = p.roles[r].next {
		if p.roles[r].share > 0 {
			nodes = append(nodes, p.roles[r].node)
		}
	}
	return nodes
}

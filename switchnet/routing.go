package switchnet

import (
	"cmp"

	"github.com/tritnet/tritnet/switchnet/internal/hugepages"
	"github.com/tritnet/tritnet/switchnet/internal/route"
	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
)

// routes holds those of one view, which all devices that have installed it share.
// It joins a network to package route, which makes every choice of a channel.
type routes struct {
	hardware *Hardware
	serial   int32 // rises with every update in a run
	tag      uint8 // not 0, and that of no other routes in use
	users    int   // devices that have installed them
	detours  *route.Detours
	view     *route.View
	router   route.Router
	escape   *route.Escape
	within   *route.Within
	shortest route.Router // the router, or that among whose routes it chooses
	adapts   bool
	choose   func(route.Best) route.Router // nil unless it does
	standIn  *route.OnDemand               // nil unless they share a large table; see handover
	table    *route.Table                  // shortest, if it is a table; most hops then skip the indirect call, which costs a twentieth of a hop

	// Reused by every update.
	closed    []int32
	ports     []int32
	endpoints []route.Endpoint
}

// newRoutes picks the router of a routing, whose rule is r or nil.
func newRoutes(h *Hardware, g *route.Graph, c Config, r rule.Rule, ports *ports) *routes {
	v := route.NewView(g, route.Policy{Tunnels: c.tunnels(), Nearest: c.Delivery == Nearest, Ruled: r != nil})
	processors := 0
	for _, spec := range h.Devices {
		if spec.Kind == Processor {
			processors++
		}
	}
	spec := c.Routing.describe()
	rs := &routes{hardware: h, view: v, detours: route.NewDetours(v, h.Switches >= route.MinShiftSwitches), escape: route.NewEscape(v), adapts: spec.adapts}
	rs.within = route.NewWithin(v, ports.steersRound)
	if spec.choose != nil {
		rs.choose = func(best route.Best) route.Router { return spec.choose(v, best, ports, c) }
	}
	switch tableBytes := c.TableBytes(processors, len(g.Channels)); {
	case c.Routing == Tree:
		trees, _ := rule.NewTrees(h.Graph) // ruleFor has found that they fit
		rs.use(route.NewTrees(v, trees))
	case r != nil:
		rs.use(route.NewRuled(v, r, ports, c.credits()))
	case tableBytes == 0:
		rs.use(route.NewOnDemand(v, c.Recovery == Instant))
	case c.SharesTable(tableBytes, h.Graph.Spec()):
		rs.standIn = route.NewOnDemand(v, c.Recovery == Instant)
		rs.use(rs.standIn)
	default:
		rs.use(route.NewTable(v, route.WhereFaster))
	}
	return rs
}

func (rs *routes) use(r route.Router) {
	rs.router, rs.shortest = r, r
	if best, ok := r.(route.Best); ok && rs.choose != nil {
		rs.router = rs.choose(best)
	}
	rs.table, _ = r.(*route.Table)
}

// followAllTies reports whether route.Loads can follow all routes at once, and need not sample them.
func (rs *routes) followAllTies() bool { return rs.table != nil && rs.choose == nil }

// followLoad reports whether routes have depended on credits.
func (rs *routes) followLoad() bool {
	ruled, ok := rs.router.(*route.Ruled)
	return rs.adapts || ok && ruled.Adapts()
}

// ports shows a router the load on the channels of its device.
type ports Network

func (p *ports) Occupancy(c int32) int32 {
	flits, _ := p.datapath.uncredited(c)
	if p.channels[c].queued {
		flits += p.datapath.queuedFor(c)
	}
	return flits
}

// steersRound reports whether the device that a channel leaves has noticed that it is dead, and may choose another.
func (p *ports) steersRound(c int32) bool { return p.config.Detours && p.avoids[c] }

// of returns the router that a packet follows.
func (rs *routes) of(p *packet) route.Router {
	if p.state&escaping != 0 {
		return rs.escape
	}
	if rs.within.Takes(&p.Packet) {
		return rs.within
	}
	return rs.router
}

// update makes all routes follow a view. A packet of the usual size waits tailCycles for its tail in each device.
func (rs *routes) update(v View, tailCycles int) {
	rs.findOnDemand()
	rs.closed = rs.closed[:0]
	for _, part := range v.Failed.List() {
		for s := rs.hardware.channelsOf(part); s.from < s.to; s.from++ {
			rs.closed = append(rs.closed, s.from)
		}
	}
	rs.view.Build(rs.closed, tailCycles, func(a route.Address) []route.Endpoint {
		if int(a) >= len(v.Endpoints) {
			return nil
		}
		return rs.byChannel(v.Endpoints[a])
	})
	rs.router.Update()
	rs.escape.Update()
	rs.detours.Update()
}

// byChannel names the ports of some endpoints by channel. The result is valid until the next call.
func (rs *routes) byChannel(endpoints []Endpoint) []route.Endpoint {
	h := rs.hardware
	rs.ports, rs.endpoints = rs.ports[:0], rs.endpoints[:0]
	for _, e := range endpoints {
		first := len(rs.ports)
		for _, l := range e.Ports {
			rs.ports = append(rs.ports, h.channelsOver(l, e.Processor).from)
		}
		rs.endpoints = append(rs.endpoints, route.Endpoint{Processor: route.Device(e.Processor), Ports: rs.ports[first:], Share: e.Share})
	}
	return rs.endpoints
}

// routingGraph describes the hardware, with its delays, as package route needs it.
func (h *Hardware) routingGraph(c Config) *route.Graph {
	g := &route.Graph{
		Topology: h.Graph, Switches: h.Switches, Addresses: h.Addresses, First: h.first, Reverse: h.reverse,
		Devices: make([]route.DeviceSpec, len(h.Devices)), Channels: hugepages.Advise(make([]route.Channel, len(h.ports))),
		LinkCycles: int(c.LinkCycles),
	}
	kinds := [...]route.Kind{Switch: route.Switch, Processor: route.Processor, VNS: route.VNS, InnerNetwork: route.InnerNetwork}
	for d, spec := range h.Devices {
		cycles := c.DeviceCycles(spec.Kind, len(h.Ports(Device(d))))
		g.Devices[d] = route.DeviceSpec{Kind: kinds[spec.Kind], Relay: spec.Relay, Cycles: int16(cycles), Address: route.Address(spec.Address)}
	}
	g.SwitchCycles = int(g.Devices[0].Cycles)
	for _, spec := range g.Devices[:h.Switches] {
		g.Uneven = g.Uneven || spec.Cycles != g.Devices[0].Cycles
		g.SwitchCycles = min(g.SwitchCycles, int(spec.Cycles))
	}
	if !h.Graph.OneTerminalEach() {
		g.FirstTerminal = h.firstTerminal
		for _, t := range h.Terminals {
			g.Terminals = append(g.Terminals, route.Address(t.Address))
		}
	}
	for i, port := range h.ports {
		l, to, wire := h.Links[port.Link], g.Devices[port.Peer], h.wireCycles(port, Cycle(g.LinkCycles))
		g.Asymmetric = g.Asymmetric || l.Cycles != l.Back
		g.Channels[i] = route.Channel{To: route.Device(port.Peer), Wire: int16(wire), Delay: int16(wire) + to.Cycles, ToRelay: to.Relay}
		g.Channels[i].Ahead = h.straightOn(int32(i))
	}
	return g
}

// wireCycles returns the delay of a port's link towards its peer, which is the usual one unless the link has its own.
func (h *Hardware) wireCycles(port Port, usual Cycle) Cycle {
	l := h.Links[port.Link]
	if port.Peer == l.A {
		return cmp.Or(Cycle(l.Back), usual)
	}
	return cmp.Or(Cycle(l.Cycles), usual)
}

// Limits of what routes hold, for estimates of memory.
const (
	EscapeBytes       = route.MaxUpDownBytes // of the escape routes of one view
	HopBytes          = route.MaxHopBytes    // of the distances between switches, where there is no table and no codes
	MaxSpreadSwitches = route.MaxSpreadGraph // of a graph whose senders load their switches evenly
	KeptSpreads       = route.KeptSpreads    // ways to do so, for each node
)

// SharesTable reports whether old and new routes take turns with a table of some size. That needs codes which give routes quickly in the meantime.
func (c Config) SharesTable(tableBytes int, graph topology.Spec) bool {
	const large = 4 << 20
	return tableBytes > large && graph.ShiftRadix() > 0 && c.CyclesPerDoubling == 0 && c.tunnels() != route.FreeTunnels && !c.Routing.ChoosesRoutes() && c.Delivery != Nearest
}

// TableBytes returns about the size of a machine's table of routes, or 0 if it has none.
func (c Config) TableBytes(processors, ports int) int {
	if c.Routing.FollowsRule() {
		return 0
	}
	return route.TableBytes(processors, ports, c.tunnels() == route.FreeTunnels)
}

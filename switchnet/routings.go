package switchnet

import (
	"math"

	"github.com/tritnet/tritnet/switchnet/internal/route"
	"github.com/tritnet/tritnet/switchnet/rule"
)

// Routing names a way of choosing routes.
type Routing string

// The routings that are built in.
const (
	Tunnel         Routing = "tunnel"    // fewest tunnels, then least delay
	Shortcut       Routing = "shortcut"  // least delay
	NoTunnel       Routing = "no-tunnel" // least delay without tunnels
	Adaptive       Routing = "adaptive"  // that of Tunnel's routes with the most credits
	Valiant        Routing = "valiant"   // by a random switch
	UGAL           Routing = "ugal"      // as Adaptive or as Valiant, whichever promises to be faster
	Tree           Routing = "tree"
	Shift          Routing = "shift"
	DimensionOrder Routing = "dimension-order"
)

// routingSpec describes a routing.
type routingSpec struct {
	name    Routing
	tunnels route.Tunnels
	rule    rule.Maker // nil for best routes over the working parts
	// choose, if set, makes a router that chooses among best routes.
	choose func(v *route.View, best route.Best, ports route.Ports, c Config) route.Router
	adapts bool // routes depend on the load
	// fallsBack says that the routing takes a best route where the rule's are broken.
	fallsBack bool
}

// routings lists those that are built in. A new one is a line here, and its rule or its route.Router.
var routings = []routingSpec{
	{name: Tunnel, tunnels: route.FewestTunnels},
	{name: Shortcut, tunnels: route.FreeTunnels},
	{name: NoTunnel},
	{name: Tree, tunnels: route.FewestTunnels, rule: rule.Tree, fallsBack: true},
	{name: Shift, rule: rule.Shift},
	{name: DimensionOrder, rule: rule.DimensionOrder},
	{name: Adaptive, tunnels: route.FewestTunnels, choose: newAdaptive, adapts: true},
	{name: Valiant, tunnels: route.FewestTunnels, choose: newValiant},
	{name: UGAL, tunnels: route.FewestTunnels, choose: newUGAL, adapts: true},
}

func newAdaptive(_ *route.View, best route.Best, ports route.Ports, _ Config) route.Router {
	return route.NewAdaptive(best, ports)
}

func newValiant(v *route.View, best route.Best, _ route.Ports, _ Config) route.Router {
	return route.NewValiant(v, best)
}

// newUGAL's bias is half a buffer, which chance alone often fills.
func newUGAL(v *route.View, best route.Best, ports route.Ports, c Config) route.Router {
	return route.NewUGAL(v, best, ports, int32(c.BufferFlits+1)/2)
}

// tunnels says when the routes take tunnels.
func (c Config) tunnels() route.Tunnels {
	spec := c.Routing.describe()
	if c.Shortcuts && spec.choose != nil {
		return route.FreeTunnels
	}
	return spec.tunnels
}

// tailCycles returns how long a packet of so many flits waits for its tail in each device.
func (c Config) tailCycles(flits float64) int {
	if c.Switching != StoreAndForward {
		return 0
	}
	return int(math.Round(flits)) - 1
}

// HopCost returns what a hop through a port adds to a route between two switches, for packets of so many flits.
// The best routes have the least sum. It returns false if routes do not pass the port's peer.
func (c Config) HopCost(h *Hardware, port Port, flits float64) (cost int64, passes bool) {
	to := h.Devices[port.Peer]
	delay := h.wireCycles(port, c.LinkCycles) + c.DeviceCycles(to.Kind, len(h.Ports(port.Peer)))
	cost = int64(delay) + int64(c.tailCycles(flits))
	if to.Kind == Switch {
		return cost, true
	}
	price, taken := c.tunnels().Price()
	return cost + price, taken && to.Relay
}

// Routings lists those that are built in.
func Routings() []Routing {
	names := make([]Routing, len(routings))
	for i, spec := range routings {
		names[i] = spec.name
	}
	return names
}

// describe returns the zero value for a user's routing.
func (r Routing) describe() routingSpec {
	for _, spec := range routings {
		if spec.name == r {
			return spec
		}
	}
	return routingSpec{}
}

// TakesTunnels reports whether routes may pass through the relays of a third node.
func (r Routing) TakesTunnels() bool { return r.describe().tunnels != route.NoTunnels }

// FollowsFaults reports whether routes are sure to find any way that the known faults leave.
func (r Routing) FollowsFaults() bool { return !r.FollowsRule() || r.describe().fallsBack }

// ChoosesRoutes reports whether each packet's route is chosen by the load or by a random detour. FindWorst then follows the shortest routes instead.
func (r Routing) ChoosesRoutes() bool { return r.describe().choose != nil }

// FollowsRule reports whether routes are computed between two switches, as a user's are.
func (r Routing) FollowsRule() bool {
	spec := r.describe()
	return spec.name == "" || spec.rule != nil
}

// maker is nil for a routing that has no rule.
func (c Config) maker() rule.Maker {
	if c.Rule != nil {
		return *c.Rule
	}
	return c.Routing.describe().rule
}

package switchnet

import (
	"cmp"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
)

// MaxBuffers limits the buffers of an emulated machine: two per link and virtual channel.
const MaxBuffers = 1 << 26

// Check returns a *setting.Error for the first setting that cannot be used on any machine.
func (c Config) Check() error {
	routing := setting.CheckChoice("network.routing", c.Routing, Routings()...)
	if builtIn := routing == nil; c.Rule != nil && builtIn {
		routing = topology.Refuse("network.routing", "%s is built in; give your own rule another name", c.Routing)
	} else if c.Rule != nil {
		routing = nil
	}
	return cmp.Or(
		routing,
		setting.CheckWord("network.deadlock_avoidance", c.DeadlockAvoidance),
		setting.CheckWord("network.delivery", c.Delivery),
		setting.CheckWord("network.switching", c.Switching),
		setting.CheckWord("network.recovery", c.Recovery),
		CheckAuto("network.route_cycles", c.RouteCycles, 0, MaxRouteCycles),
		CheckAuto("network.lease_cycles", c.LeaseCycles, 1, MaxRouteCycles),
		setting.CheckWord("network.router", c.Router),
		setting.CheckRange("network.virtual_channels", c.VirtualChannels, 1, MaxVirtualChannels),
		setting.CheckRange("network.buffer_flits", c.BufferFlits, 1, MaxFlits),
		setting.CheckRange("network.flit_bytes", c.FlitBytes, 1, MaxFlitBytes),
		setting.CheckRange("network.link_cycles", c.LinkCycles, 1, MaxHopCycles),
		setting.CheckRange("network.switch_cycles", c.SwitchCycles, 0, MaxHopCycles),
		setting.CheckRange("network.vns_cycles", c.VNSCycles, 0, MaxHopCycles),
		setting.CheckRange("network.inner_cycles", c.InnerCycles, 0, MaxHopCycles),
		setting.CheckRange("network.processor_cycles", c.ProcessorCycles, 0, MaxHopCycles),
		setting.CheckRange("network.cycles_per_doubling", c.CyclesPerDoubling, 0, MaxDoublingCycles),
		setting.CheckRange(keyErrorRate, c.FlitErrorRate, 0, 1),
		setting.CheckRange("network.detection_cycles", c.DetectionCycles, 0, MaxDelay),
		setting.CheckRange("network.retry_cycles", c.RetryCycles, 1, MaxDelay),
	)
}

// CheckAuto returns a *setting.Error unless a span is Auto or in a range.
func CheckAuto(key string, cycles, least, most Cycle) error {
	if cycles == Auto {
		return nil
	}
	return setting.CheckRange(key, cycles, least, most)
}

// CheckOn returns a *setting.Error for the first setting that cannot be used on this hardware.
func (c Config) CheckOn(h *Hardware) error {
	_, err := c.ruleFor(h)
	return err
}

// ruleFor checks the settings and returns the routing's rule, which is nil if it has none.
func (c Config) ruleFor(h *Hardware) (r rule.Rule, err error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	if maker := c.maker(); maker != nil {
		if r, err = maker(h.Graph); err != nil {
			return nil, topology.Refuse("network.routing", "%s does not fit this topology: %v; use tunnel, which fits all", c.Routing, err)
		}
	}
	if need := cmp.Or(c.classes(r), 2); c.VirtualChannels < need {
		return nil, topology.Refuse(keyChannels, "%s routing needs %d here to avoid deadlock; raise it, or set network.deadlock_avoidance to none", c.Routing, need)
	}
	return r, c.CheckBuffers(h.Channels() / 2)
}

// Blind reports whether the routing has a rule that fits a graph, and does not find the ways round its faults; see rule.Blind.
func (c Config) Blind(g *topology.Graph) bool {
	maker := c.maker()
	if maker == nil || c.Routing.FollowsFaults() {
		return false
	}
	r, err := maker(g)
	return err == nil && rule.Blind(r, g)
}

const keyChannels = "network.virtual_channels"

// CheckBuffers returns a *setting.Error if a machine with so many links has too many buffers to emulate.
func (c Config) CheckBuffers(links int) error {
	if buffers := 2 * links * c.VirtualChannels; buffers > MaxBuffers {
		return topology.Refuse(keyChannels, "this machine would have %d buffers, and at most %d can be emulated; use fewer, or a smaller machine", buffers, MaxBuffers)
	}
	return nil
}

// CheckFlits returns a *setting.Error for key if the network cannot carry packets of this size.
func (c Config) CheckFlits(key string, flits int) error {
	if err := setting.CheckRange(key, flits, 1, MaxFlits); err != nil {
		return err
	}
	if flits > c.BufferFlits && c.Switching != Wormhole {
		return topology.Refuse(key,
			"%s switching needs room for a whole packet, but %d flits do not fit in %d; raise network.buffer_flits, or use smaller packets or wormhole switching",
			c.Switching, flits, c.BufferFlits)
	}
	return c.checkErrorRate(flits)
}

package switchnet

import (
	"cmp"

	"github.com/tritnet/tritnet/topology"
)

// MaxBuffers limits the buffers of an emulated machine: two per link and virtual channel.
const MaxBuffers = 1 << 26

// Check returns a *SettingError for the first setting that cannot be used.
func (c Config) Check() error {
	return cmp.Or(
		topology.CheckChoice("network.routing", c.Routing, Tunnel, Shortcut, NoTunnel),
		topology.CheckChoice("network.delivery", c.Delivery, Balanced, Nearest),
		topology.CheckChoice("network.switching", c.Switching, CutThrough),
		within("network.virtual_channels", c.VirtualChannels, 2, MaxVirtualChannels),
		within("network.buffer_flits", c.BufferFlits, 1, MaxFlits),
		within("network.link_cycles", c.LinkCycles, 1, MaxHopCycles),
		within("network.switch_cycles", c.SwitchCycles, 0, MaxHopCycles),
		within("network.vns_cycles", c.VNSCycles, 0, MaxHopCycles),
		within("network.processor_cycles", c.ProcessorCycles, 0, MaxHopCycles),
		within("network.detection_cycles", c.DetectionCycles, 0, MaxDelay),
		within("network.retry_cycles", c.RetryCycles, 1, MaxDelay),
	)
}

// CheckFlits returns a *SettingError for key if the network cannot carry packets of this size.
func (c Config) CheckFlits(key string, flits int) error {
	if err := within(key, flits, 1, MaxFlits); err != nil {
		return err
	}
	if flits > c.BufferFlits {
		return topology.Refuse(key,
			"%s switching needs room for a whole packet, but %d flits do not fit in %d; raise network.buffer_flits or use smaller packets",
			c.Switching, flits, c.BufferFlits)
	}
	return nil
}

// Check returns a *SettingError for the first setting that cannot be used on a network.
func (t Traffic) Check(c Config) error {
	return cmp.Or(
		topology.CheckChoice("traffic.pattern", t.Pattern, Uniform),
		within("traffic.load", t.Load, 0, 1),
		c.CheckFlits("traffic.packet_flits", t.PacketFlits),
	)
}

func within[T int | Cycle | float64](key string, v, low, high T) error {
	if v >= low && v <= high {
		return nil
	}
	return topology.Refuse(key, "%v is out of range; use a value from %v to %v", v, low, high)
}

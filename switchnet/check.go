package switchnet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// MaxBuffers limits the buffers of an emulated machine: two per link and virtual channel.
const MaxBuffers = 1 << 26

// Check returns a *SettingError for the first setting that cannot be used.
func (c Config) Check() error {
	return cmp.Or(
		oneOf("network.routing", c.Routing, Tunnel, Shortcut, NoTunnel),
		oneOf("network.delivery", c.Delivery, Balanced, Nearest),
		oneOf("network.switching", c.Switching, CutThrough),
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
		return &SettingError{Key: key, Problem: fmt.Sprintf(
			"%s switching needs room for a whole packet, but %d flits do not fit in %d; raise network.buffer_flits or use smaller packets",
			c.Switching, flits, c.BufferFlits)}
	}
	return nil
}

// Check returns a *SettingError for the first setting that cannot be used on a network.
func (t Traffic) Check(c Config) error {
	return cmp.Or(
		oneOf("traffic.pattern", t.Pattern, Uniform),
		within("traffic.load", t.Load, 0, 1),
		c.CheckFlits("traffic.packet_flits", t.PacketFlits),
	)
}

func within[T int | Cycle | float64](key string, v, low, high T) error {
	if v >= low && v <= high {
		return nil
	}
	return &SettingError{Key: key, Problem: fmt.Sprintf("%v is out of range; use a value from %v to %v", v, low, high)}
}

func oneOf[T ~string](key string, v T, choices ...T) error {
	if slices.Contains(choices, v) {
		return nil
	}
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = string(c)
	}
	return &SettingError{Key: key, Problem: fmt.Sprintf("%q is unknown; use one of %s", v, strings.Join(names, ", "))}
}

package switchnet

// class decides which virtual channels a packet may use on a channel.
type class uint8

const (
	transit   class = iota // between switches and relays
	injection              // from a processor that relays nothing, so no cycle can pass here
	ejection               // to such a processor
	doorway                // to a relaying processor, which may be the receiver
	broken
)

// channel is one direction of a link.
type channel struct {
	to      Device
	wire    int16 // cycles on the link
	delay   int16 // wire, plus the head's cycles in the device at its end
	class   class
	toRelay bool

	// The rest belongs to the mover. It lies here so that a hop touches one cache line.
	guarded bool   // needs more than its gate, see cutThrough.guard
	last    uint8  // the virtual channel granted last
	blocked uint32 // the virtual channels that waiting packets have asked for
	gate    int32  // the channel whose freeAt stands for this one's
	freeAt  Cycle
	carried int32 // flits in the measured cycles
}

func (c *Config) wireCycles(l LinkSpec) Cycle {
	if l.Cycles > 0 {
		return l.Cycles
	}
	return c.LinkCycles
}

func (c *Config) deviceCycles(k Kind) Cycle {
	switch k {
	case Switch:
		return c.SwitchCycles
	case VNS:
		return c.VNSCycles
	default:
		return c.ProcessorCycles
	}
}

// classOf returns the class of a working channel.
func (h *Hardware) classOf(c int32) class {
	from, to := h.Devices[h.origin(c)], h.Devices[h.ports[c].Peer]
	switch {
	case !to.Forwards():
		return ejection
	case to.Kind == Processor:
		return doorway
	case !from.Forwards():
		return injection
	default:
		return transit
	}
}

func newChannels(h *Hardware, cfg Config) []channel {
	channels := make([]channel, len(h.ports))
	for c, port := range h.ports {
		to, wire := h.Devices[port.Peer], cfg.wireCycles(h.Links[port.Link])
		channels[c] = channel{
			to: port.Peer, wire: int16(wire), delay: int16(wire + cfg.deviceCycles(to.Kind)),
			class: h.classOf(int32(c)), toRelay: to.Relay,
		}
	}
	return channels
}

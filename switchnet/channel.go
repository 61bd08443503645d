package switchnet

// class decides which virtual channels a packet may use on a channel.
type class uint8

const (
	trunk     class = iota // switch to switch
	branch                 // to or from a relay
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
	trunk   uint8 // 1 between switches
	toRelay bool

	// The rest belongs to the mover. It lies here so that a hop touches one cache line.
	guarded bool   // needs more than its gate, see cutThrough.guard
	last    uint8  // the virtual channel granted last
	blocked uint32 // the virtual channels that waiting packets have asked for
	gate    int32  // the channel whose freeAt stands for this one's
	freeAt  Cycle
	carried int32 // flits in the measured cycles
}

// escapeLane is the virtual channel that is kept for escape routes.
const escapeLane uint32 = 1

// laneTable gives the virtual channels open to a packet, by class and by its depth.
type laneTable [doorway + 1][MaxVirtualChannels]uint32

// newLaneTable opens one more virtual channel with each switch-to-switch hop. New packets then
// cannot fill the network, which is what keeps throughput up past saturation.
func newLaneTable(virtualChannels int) (t laneTable) {
	all := uint32(1<<virtualChannels - 1)
	open := all &^ escapeLane
	for depth := range MaxVirtualChannels {
		t[trunk][depth] = open & uint32(uint64(4)<<depth-1)
		t[branch][depth], t[doorway][depth] = open, open
		t[injection][depth] = all
	}
	return t
}

func (c Config) wireCycles(l LinkSpec) Cycle {
	if l.Cycles > 0 {
		return l.Cycles
	}
	return c.LinkCycles
}

func (c Config) deviceCycles(k Kind) Cycle {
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
	case from.Kind == Switch && to.Kind == Switch:
		return trunk
	default:
		return branch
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
		if channels[c].class == trunk {
			channels[c].trunk = 1
		}
	}
	return channels
}

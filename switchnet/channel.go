package switchnet

import "slices"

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
	ahead   uint8 // the port of to that leads straight on, or noPort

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

// noPort is beyond the ports among which a packet can go straight on.
const noPort = 63

// straightOn returns the port that continues a channel in a grid: the only one at its end that is no
// side of a square with it. Among equal routes, packets keep straight on. Routes that turn at random
// crowd into the middle of a mesh, and deadlock there so often that its throughput collapses.
func (h *Hardware) straightOn(c int32) uint8 {
	const mostNeighbours = 8 // of a grid of four dimensions
	from, to := h.origin(c), h.ports[c].Peer
	if int(max(from, to)) >= h.Switches {
		return noPort
	}
	g, found := h.Graph, uint8(noPort)
	behind, onward := g.Neighbours(int(from)), g.Neighbours(int(to))
	if max(len(behind), len(onward)) > mostNeighbours {
		return noPort
	}
	for _, next := range onward {
		square := slices.ContainsFunc(behind, func(side int32) bool { return Device(side) != to && slices.Contains(g.Neighbours(int(side)), next) })
		if Device(next) == from || square {
			continue
		}
		if found != noPort {
			return noPort
		}
		found = uint8(min(h.channelTo(to, Device(next))-h.first[to], noPort))
	}
	return found
}

func newChannels(h *Hardware, cfg Config) []channel {
	channels := make([]channel, len(h.ports))
	for c, port := range h.ports {
		to, wire := h.Devices[port.Peer], cfg.wireCycles(h.Links[port.Link])
		channels[c] = channel{
			to: port.Peer, wire: int16(wire), delay: int16(wire + cfg.deviceCycles(to.Kind)),
			class: h.classOf(int32(c)), toRelay: to.Relay, ahead: h.straightOn(int32(c)),
		}
	}
	return channels
}

package switchnet

import (
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// class decides which virtual channels a packet may use on a channel.
type class uint8

const (
	transit   class = iota // between switches and relays
	injection              // from a processor that relays nothing, or into an inner network, so no cycle can pass here
	ejection               // to such a processor
	intoRelay              // to a relaying processor, which may be the receiver
	avoided                // works, but its sender has no route over it, or believes it dead
	broken
)

// channel is one direction of a link.
type channel struct {
	to      Device
	wire    int16 // cycles on the link
	delay   int16 // wire, plus the head's cycles in the device at its end
	back    int16 // cycles that a credit takes to return, as a flit does in the other direction
	class   class
	toRelay bool
	ahead   uint8 // the port of to that leads straight on, or route.NoPort

	// The rest belongs to the datapath. It lies here so that a hop touches one cache line.
	plain   bool  // see markPlain
	guarded bool  // needs more than its gate, see cutThrough.guard
	last    uint8 // the virtual channel granted last
	queued  bool  // its request queue is not empty
	gate    int32 // the channel whose freeAt stands for this one's
	freeAt  Cycle // when the last turn that its queue has given ends; of a gate, the last turn at all
	carried int32 // flits in the measured cycles
}

// classOf returns the class of a working channel.
func (h *Hardware) classOf(c int32) class {
	from, to := h.Devices[h.origin(c)], h.Devices[h.ports[c].Peer]
	switch {
	case to.Kind == InnerNetwork:
		return injection
	case !to.Forwards():
		return ejection
	case to.Kind == Processor:
		return intoRelay
	case !from.Forwards():
		return injection
	default:
		return transit
	}
}

// straightOn returns the port that continues a channel in a grid: the only one at its end that is no
// side of a square with it. Among equal routes, packets keep straight on. Routes that turn at random
// crowd into the middle of a mesh, and deadlock there so often that its throughput collapses.
func (h *Hardware) straightOn(c int32) uint8 {
	const mostNeighbours = 8 // of a grid of four dimensions
	from, to := h.origin(c), h.ports[c].Peer
	if int(max(from, to)) >= h.Switches {
		return route.NoPort
	}
	g, found := h.Graph, uint8(route.NoPort)
	behind, onward := g.Neighbours(int(from)), g.Neighbours(int(to))
	// Keeping straight on would use only the first of several parallel channels.
	if max(len(behind), len(onward)) > mostNeighbours || h.hasParallelChannels(to) {
		return route.NoPort
	}
	for _, next := range onward {
		square := slices.ContainsFunc(behind, func(side int32) bool { return Device(side) != to && slices.Contains(g.Neighbours(int(side)), next) })
		if Device(next) == from || square {
			continue
		}
		if found != route.NoPort {
			return route.NoPort
		}
		found = uint8(min(h.channelTo(to, Device(next))-h.first[to], route.NoPort))
	}
	return found
}

func (h *Hardware) hasParallelChannels(d Device) bool {
	ports := h.Ports(d)
	for i := 1; i < len(ports); i++ {
		if ports[i].Peer == ports[i-1].Peer {
			return true
		}
	}
	return false
}

func newChannels(h *Hardware, g *route.Graph) []channel {
	channels := make([]channel, len(g.Channels))
	for c, fixed := range g.Channels {
		channels[c] = channel{
			to: Device(fixed.To), wire: fixed.Wire, delay: fixed.Delay, back: g.Channels[g.Reverse[c]].Wire, toRelay: fixed.ToRelay,
			class: h.classOf(int32(c)), ahead: fixed.Ahead,
		}
	}
	return channels
}

// roundTrip returns the cycles from sending a head until its credit is back, if it does not wait.
func (c *channel) roundTrip() Cycle { return Cycle(c.delay) + Cycle(c.back) }

// nextVC returns the first of some virtual channels after the one that a channel has granted last.
func (c *channel) nextVC(vcs uint32) uint32 {
	first := uint32(c.last) + 1
	return (first + uint32(bits.TrailingZeros32(bits.RotateLeft32(vcs, -int(first))))) % MaxVirtualChannels
}

package switchnet

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/hugepages"
)

// layout numbers a datapath's buffers: by channel and virtual channel, then a sender's queue for each device.
type layout struct {
	vcs     int32
	queues  int32 // the first queue
	nowhere int32 // the channel that leads to the queues
}

// newLayout also gives every channel its gate: the resource that passes one flit per cycle.
// A channel is its own gate, except that a processor's links share one for sending and one for receiving.
// Those two, one for the queue of packets that end at a relaying processor, and nowhere are appended to the channels.
func newLayout(n *Network) layout {
	h := n.hardware
	l := layout{vcs: int32(n.config.VirtualChannels), nowhere: int32(len(h.ports))}
	l.queues = l.nowhere * l.vcs
	n.channels = append(n.channels, channel{wire: 1, back: 1})
	for c := range l.nowhere {
		n.channels[c].gate = c
	}
	for d, spec := range h.Devices {
		ports := h.Ports(Device(d))
		if spec.Kind != Processor || len(ports) == 1 && !spec.Relay && h.Devices[ports[0].Peer].Kind != Processor {
			continue
		}
		send := int32(len(n.channels))
		n.channels = append(n.channels, channel{}, channel{}, channel{})
		for c := h.first[d]; c < h.first[d+1]; c++ {
			out := &n.channels[c]
			toProcessor := h.Devices[out.to].Kind == Processor
			out.gate, out.guarded = send, toProcessor || spec.Relay
			if !toProcessor {
				n.channels[h.reverse[c]].gate = send + 1
			}
		}
	}
	n.channels = hugepages.Advise(slices.Clone(n.channels))
	n.markPlain()
	return l
}

// receivingGate returns that of a processor which is linked to another.
func (n *Network) receivingGate(d Device) int32 { return n.channels[n.hardware.first[d]].gate + 1 }

// queueOf returns the channel in whose request queue a packet waits. Those that end at a processor wait in one, by whatever link they come.
func (n *Network) queueOf(p *packet) int32 {
	if p.vcs != 0 {
		return p.out
	}
	return n.endQueueOf(p.out)
}

// endQueueOf is queueOf for a packet that ends at the processor to which a channel leads.
func (n *Network) endQueueOf(out int32) int32 {
	c := &n.channels[out]
	gate := c.gate
	if c.guarded {
		gate = n.receivingGate(c.to)
	}
	if c.toRelay { // packets that it relays take turns at the gate too
		gate++
	}
	return gate
}

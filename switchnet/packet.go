package switchnet

import (
	"github.com/tritnet/tritnet/switchnet/internal/hugepages"
	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// packetID indexes Network.packets. 0 is no packet.
type packetID int32

// state holds a packet's flags.
type state uint16

const (
	atSource  state = 1 << iota // still in its sender's queue
	escaping                    // keeps to the escape route until it arrives
	dropped                     // its flits only wait to be cleared away
	unused                      // in the free list
	entering                    // has yet to reach its first switch, or is late there
	offered                     // has looked whether it may use the escape channel of out
	stale                       // lies in an escape channel that earlier routes gave it
	jammed                      // has stood still for so long that it warns the switches on its way
	truncated                   // is dropped, but its head has passed the fault and goes on; its receiver throws it away
	rerouted                    // has an entry in Network.reroutes
	detouring                   // follows the channels of that entry
	tentative                   // has a request that holds only if its head leaves in the cycle of its grant
	unaimed                     // has been looked up, but its request is not complete
)

// These stand for the channel that a packet asks for.
const (
	discard   int32 = -1 - iota // its flits are to be thrown away
	withdrawn                   // its request was tentative
)

// transfer is what a source must deliver. It outlives a dropped packet.
type transfer struct {
	route.Header
	flits int32
	record
}

// record is what the emulator keeps of a transfer, beside what the hardware sees.
type record struct {
	created    Cycle
	serial     uint32
	tag        uint32
	hit        int32 // its latest entry in Network.hits, or 0
	tries      uint8 // attempts that found no route
	message    bool  // a protocol's, not traffic
	senderDied bool  // so nobody can resend it
	tunnels    uint8 // on this attempt, up to its range
}

// packet is one attempt at a transfer. It fills two cache lines, and a hop mostly reads only the first.
type packet struct {
	state   state
	escapes uint8 // how often it has left its route for an escape channel
	routes  uint8 // the tag of the routes that its target and role belong to
	flits   int32
	out     int32  // the channel that it asks for, or discard
	vcs     uint32 // the virtual channels that it may use on out; none if out ends at its receiver
	in      int32  // the channel that leads to At
	buffer  int32
	behind  packetID // the next in the same buffer
	ready   Cycle    // when the head may leave At
	route.Packet
	record

	source   int32 // the traffic source that counts it as queued, or -1
	departed Cycle
	born     Cycle    // from when its age counts: its creation, unless it is a message behind older packets
	waiter   packetID // the next that waits for the same channel
}

// isArriving reports whether a packet has got its last channel.
func (p *packet) isArriving() bool { return p.vcs == 0 && p.in == p.out && p.Hops > 0 }

func (p *packet) transfer() transfer { return transfer{p.Header, p.flits, p.record} }

// pool recycles packets, so that a steady run allocates nothing.
type pool struct {
	packets []packet
	free    []packetID
}

func (p *pool) resetPool() {
	p.packets = append(p.packets[:0], packet{state: unused})
	p.free = p.free[:0]
}

// alloc may move the packets: pointers to them do not survive it.
func (p *pool) alloc() packetID {
	if last := len(p.free) - 1; last >= 0 {
		id := p.free[last]
		p.free = p.free[:last]
		return id
	}
	if len(p.packets) == cap(p.packets) {
		p.packets = append(hugepages.Advise(make([]packet, 0, 2*len(p.packets))), p.packets...)
	}
	p.packets = append(p.packets, packet{})
	return packetID(len(p.packets) - 1)
}

func (p *pool) release(id packetID) {
	p.packets[id].state = unused
	p.free = append(p.free, id)
}

func (p *pool) empty() bool { return len(p.free) == len(p.packets)-1 }

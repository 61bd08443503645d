package switchnet

// packetID indexes Network.packets. 0 is no packet.
type packetID int32

// state holds a packet's flags.
type state uint8

const (
	atSource state = 1 << iota // still in its sender's queue
	guided                     // follows plan.paths[path:]
	escaping                   // keeps to the escape route until it arrives
	ghost                      // dropped: its flits only wait to be cleared away
	landing                    // has claimed its last channel
	computed                   // its route is in no table
	unused                     // in the free list

	offTable = atSource | guided | escaping | ghost | computed
)

// Values of packet.out that are no channel.
const (
	cleared int32 = -1 - iota // its flits are to be thrown away
	held                      // it is to ask again in the next cycle
)

// parcel is what a source must deliver. It outlives a dropped packet.
type parcel struct {
	flits    int32
	salt     uint32 // decides every random choice on the way
	from, to Address
	sender   Device
	receiver Device // NoDevice unless a message names one
	created  Cycle
	serial   uint32
	tag      uint32
	blame    int32 // its latest entry in Network.blames, or 0
	tries    uint8 // attempts that found no route
	message  bool  // a protocol's, not traffic
	orphan   bool  // the sender has died since, so nobody can resend it
}

// packet is one attempt to carry a parcel. The fields that every hop reads come first.
type packet struct {
	state  state
	ahead  uint8  // as in the channel in
	at     Device // where the head is, or is going
	target int32  // in plan.targets
	out    int32  // the channel that it asks for, or cleared or held
	lanes  uint32 // the virtual channels that it may use on out; none if out ends at its receiver
	in     int32  // the channel that leads to at
	buffer int32
	behind packetID // the next in the same buffer
	ready  Cycle    // when the head may leave at
	hops   int32    // channels claimed
	parcel

	role     int32 // the sender's, in plan.roles
	path     int32
	source   int32 // the traffic source that counts it as queued, or -1
	departed Cycle // until then, when it first asked to, or -1
	tunnels  int32
	waiter   packetID // the next that waits for the same channel
	goal     Device   // the switch that a rule leads it to, or where its escape route leaves the forest
	start    Device   // its first switch, for a rule
	memo     uint32   // the rule's
	escapeAt int32    // hops when it began to escape
}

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
	p.packets = append(p.packets, packet{})
	return packetID(len(p.packets) - 1)
}

func (p *pool) release(id packetID) {
	p.packets[id].state = unused
	p.free = append(p.free, id)
}

func (p *pool) empty() bool { return len(p.free) == len(p.packets)-1 }

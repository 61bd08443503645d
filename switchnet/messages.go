package switchnet

import (
	"math/rand/v2"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// Message is what software sends. It is cut into packets of Config.BulkFlits, which are resent like traffic and
// counted apart from it. It ends in exactly one call of Deliver or Lose. Messages may overtake one another.
type Message struct {
	From, To Address
	// Sender and Receiver are endpoints of the two nodes, or NoDevice to let the network choose.
	Sender, Receiver Device
	Flits            int // at least 1
	Tag              uint32
}

// Listener hears of messages and timers, in the cycle in which they happen.
// It may call Send and After.
type Listener interface {
	Deliver(tag uint32, at Device)
	// Lose also reports a Receiver that is no longer an endpoint, as NodeLost.
	Lose(tag uint32, why Cause)
	Timer(tag uint32)
}

type messages struct {
	salts     rand.PCG
	bulkFlits int       // Config.BulkFlits
	sendings  []sending // a packet's tag is its index
	spare     []uint32  // of those
	outboxes  []outbox  // by device; nil until the first message
	hungry    []Device  // senders with room for further packets of their outboxes
	losses    queue[loss]

	timerTags []uint32 // by alarm, after those of the sources
	idle      []int32  // alarms that are free again
}

// sending is a message that has yet to end.
type sending struct {
	Message       // with the flits that have yet to be made into packets
	packets int32 // that are pending
	failed  bool
	why     Cause
}

// outbox holds a processor's long messages. It makes packets of the first only as the link takes them,
// so a message needs no memory for its size.
type outbox struct {
	queue[uint32]
	queued int32 // its packets in the sender's queue
	open   int32 // the sender's messages that have yet to end, short ones included
}

// A message of up to shortPackets is queued whole, so that a stream of shorter ones cannot hold it up.
// It waits in the outbox like a long one if its sender has over manyMessages under way.
const (
	shortPackets = 16
	manyMessages = 64
)

// outboxWindow is how many packets an outbox keeps in its sender's queue.
const outboxWindow = 3

type loss struct {
	tag uint32
	why Cause
}

func (n *Network) resetMessages() {
	n.salts = randomStream(n.run.Seed, messageStream)
	n.timerTags, n.idle = n.timerTags[:0], n.idle[:0]
	n.bulkFlits = n.config.BulkFlits()
	n.losses.reset()
	n.sendings, n.spare, n.hungry = n.sendings[:0], n.spare[:0], n.hungry[:0]
	for d := range n.outboxes {
		o := &n.outboxes[d]
		o.reset()
		o.queued, o.open = 0, 0
	}
}

// Send hands a message to its sender in the present cycle. It never calls the Listener itself.
// Between two processors of one node, a message needs no switch if an inner link, the inner network or a VNS joins them.
func (n *Network) Send(m Message) {
	id := uint32(len(n.sendings))
	if last := len(n.spare) - 1; last >= 0 {
		id, n.spare = n.spare[last], n.spare[:last]
	} else {
		n.sendings = append(n.sendings, sending{})
	}
	salt := uint32(n.salts.Uint64())
	if m.Sender == NoDevice {
		sender, _, _ := n.senderAt(route.Address(m.From), salt*0x9e3779b1)
		m.Sender = Device(sender)
	}
	n.sendings[id] = sending{Message: m}
	if m.Sender == NoDevice {
		n.sendPacket(id, salt, noSource)
		return
	}
	if n.outboxes == nil {
		n.outboxes = make([]outbox, len(n.hardware.Devices))
	}
	o := &n.outboxes[m.Sender]
	o.open++
	if m.Flits <= shortPackets*n.bulkFlits && o.open <= manyMessages {
		n.sendPacket(id, salt, noSource)
		for n.sendings[id].Flits > 0 {
			n.sendPacket(id, uint32(n.salts.Uint64()), noSource)
		}
		return
	}
	o.push(id)
	n.feed(m.Sender)
}

// sendPacket sends the next packet of a message, and reports whether that has reached its sender's queue.
func (n *Network) sendPacket(id, salt uint32, source int32) bool {
	s := &n.sendings[id]
	c := transfer{
		Header: route.Header{
			Salt: salt, From: route.Address(s.From), To: route.Address(s.To), Sender: route.Device(s.Sender), Receiver: route.Device(s.Receiver),
		},
		flits:  int32(min(s.Flits, n.bulkFlits)),
		record: record{created: n.now, serial: n.serial, tag: id, message: true},
	}
	s.Flits -= int(c.flits)
	s.packets++
	n.serial++
	n.tally.Messages.Generated++
	if c.Sender == route.NoDevice {
		n.lose(&c, NodeLost)
		return false
	}
	return n.attempt(&c, source)
}

// feed fills a sender's queue from its outbox.
func (n *Network) feed(sender Device) {
	for o := &n.outboxes[sender]; len(o.waiting()) > 0 && o.queued < outboxWindow; {
		id := o.waiting()[0]
		s := &n.sendings[id]
		s.packets++ // so that it cannot end while it is in the outbox
		if !s.failed && n.sendPacket(id, uint32(n.salts.Uint64()), fromOutbox) {
			o.queued++
		} else if !s.failed && s.Flits > 0 { // the sender has no role, and the rest would only pile up
			s.failed, s.why = true, NodeLost
		}
		if s.failed || s.Flits == 0 {
			o.pop()
			s.Flits = 0
		}
		n.endPacket(id, NoDevice)
	}
}

// Values of packet.source for a message.
const (
	noSource   int32 = -1
	fromOutbox int32 = -2
)

// unqueuePiece notes that a packet from an outbox has left its sender's queue.
func (n *Network) unqueuePiece(sender Device) {
	o := &n.outboxes[sender]
	if o.queued == outboxWindow {
		n.hungry = append(n.hungry, sender)
	}
	o.queued--
}

func (n *Network) feedHungry() {
	for _, sender := range n.hungry {
		n.feed(sender)
	}
	n.hungry = n.hungry[:0]
}

// endPacket counts a packet of a message that has arrived at a device, or NoDevice. The last one ends the message.
func (n *Network) endPacket(id uint32, at Device) {
	s := &n.sendings[id]
	s.packets--
	if s.packets > 0 || s.Flits > 0 {
		return
	}
	n.spare = append(n.spare, id)
	if s.Sender != NoDevice {
		n.outboxes[s.Sender].open--
	}
	switch {
	case n.run.Listener == nil:
	case s.failed:
		n.losses.push(loss{s.Tag, s.why})
	default:
		n.run.Listener.Deliver(s.Tag, at)
	}
}

// losePacket fails the message of a packet that is lost.
func (n *Network) losePacket(id uint32, why Cause) {
	s := &n.sendings[id]
	s.failed, s.why = true, why
	if s.Sender == NoDevice {
		s.Flits = 0
	}
	n.endPacket(id, NoDevice)
}

// Waiting counts a processor's messages that have yet to be made into packets. Each has a flit or more still to send.
func (n *Network) Waiting(sender Device) int {
	if n.outboxes == nil {
		return 0
	}
	return len(n.outboxes[sender].waiting())
}

// Withdraw makes no further packets of the messages with some tags. Those that had more to come end as lost.
func (n *Network) Withdraw(has func(tag uint32) bool) {
	for id := range n.sendings {
		if s := &n.sendings[id]; s.Flits > 0 && has(s.Tag) {
			s.failed, s.why = true, NodeLost
		}
	}
}

// FlitsOf returns the flits of a message of so many bytes. An empty one has one.
func (c Config) FlitsOf(bytes int64) int {
	return int(max(1, (bytes+int64(c.FlitBytes)-1)/int64(c.FlitBytes)))
}

// reportLosses tells the Listener of the losses so far. Those that it causes wait for the next cycle.
func (n *Network) reportLosses() {
	for range n.losses.waiting() {
		l := n.losses.pop()
		n.run.Listener.Lose(l.tag, l.why)
	}
}

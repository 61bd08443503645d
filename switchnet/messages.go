package switchnet

import (
	"math/rand/v2"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// Message is a protocol's packet. It is resent like traffic, counted apart from it, and ends in
// exactly one call of Deliver or Lose. Messages may overtake one another.
type Message struct {
	From, To Address
	// Sender and Receiver are endpoints of the two nodes, or NoDevice to let the network choose.
	Sender, Receiver Device
	Flits            int // must pass Config.CheckFlits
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
	timerTags []uint32 // by alarm, after those of the sources
	idle      []int32  // alarms that are free again
	losses    queue[loss]
}

type loss struct {
	tag uint32
	why Cause
}

func (n *Network) resetMessages() {
	n.salts = stream(n.run.Seed, messageStream)
	n.timerTags, n.idle = n.timerTags[:0], n.idle[:0]
	n.losses.reset()
}

// Send hands a message to its sender in the present cycle. It never calls the Listener itself.
// Between two processors of one node, a message takes their inner link if that works.
func (n *Network) Send(m Message) {
	c := transfer{
		Header: route.Header{
			Salt: uint32(n.salts.Uint64()), From: route.Address(m.From), To: route.Address(m.To),
			Sender: route.Device(m.Sender), Receiver: route.Device(m.Receiver),
		},
		flits:  int32(m.Flits),
		record: record{created: n.now, serial: n.serial, tag: m.Tag, message: true},
	}
	n.serial++
	n.tally.Messages.Generated++
	if c.Sender == route.NoDevice {
		c.Sender, _, _ = n.senderAt(c.From, c.Salt*0x9e3779b1)
	}
	if c.Sender == route.NoDevice {
		n.lose(&c, NodeLost)
		return
	}
	n.attempt(&c)
}

// After calls the Listener's Timer in a later cycle. The delay is at least 1.
func (n *Network) After(delay Cycle, tag uint32) {
	var id int32
	if last := len(n.idle) - 1; last >= 0 {
		id, n.idle = n.idle[last], n.idle[:last]
		n.timerTags[int(id)-1-len(n.streams)] = tag
	} else {
		id = int32(len(n.agenda.alarms))
		n.agenda.alarms, n.timerTags = append(n.agenda.alarms, alarm{}), append(n.timerTags, tag)
	}
	n.agenda.set(id, n.now+min(max(delay, 1), MaxCycle))
}

func (n *Network) ring(id int32) {
	n.idle = append(n.idle, id)
	n.run.Listener.Timer(n.timerTags[int(id)-1-len(n.streams)])
}

// reportLosses tells the Listener of the losses so far. Those that it causes wait for the next cycle.
func (n *Network) reportLosses() {
	for range n.losses.waiting() {
		l := n.losses.pop()
		n.run.Listener.Lose(l.tag, l.why)
	}
}

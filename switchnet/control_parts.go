package switchnet

import "github.com/tritnet/tritnet/internal/recovery"

// A Report or a view that names many dead links would close a link to traffic for long. So it goes in parts, which take at most
// a quarter of the link's cycles. A device passes each part on as it comes, and acts on the message when it has the last.
const (
	deadPerFlit = 4 // one more flit of each packet holds all else
	partFlits   = 8
	deadPerPart = deadPerFlit * (partFlits - 1)
	partCycles  = 4 * partFlits // from one to the next
)

// fullParts counts the packets before the last, of a message that names so many dead links.
func fullParts(dead int) int { return max(0, dead-1) / deadPerPart }

// lastFlits returns the length of a message's last packet.
func lastFlits(p *recovery.Packet) Cycle {
	dead := deadIn(p)
	return Cycle(1 + (dead-fullParts(dead)*deadPerPart+deadPerFlit-1)/deadPerFlit)
}

func deadIn(p *recovery.Packet) int {
	if p.View != nil {
		return len(p.View.Dead)
	}
	return len(p.Dead)
}

// partSenders holds the messages that devices send in parts.
type partSenders struct {
	senders    []partSender // by device
	departures wheel[int32] // devices
}

type partSender struct {
	partedMessage
	freeAt Cycle // for its next part
	listed bool  // in departures
}

// partedMessage is a Report on its way to a device's parent, or a view on its way to the children.
type partedMessage struct {
	recovery.Packet       // only its kind and epoch, until it is whole
	whole           bool  // the device has all of it
	ready, sent     int32 // parts
	began           Cycle
}

// sending returns a device's message of some kind and epoch, which takes the place of any other. The caller adds parts to it.
func (c *control) sending(d int32, kind recovery.Kind, e recovery.Epoch) *partedMessage {
	s, now := &c.senders[d], c.n.now
	if s.Kind != kind || s.Epoch != e {
		s.partedMessage = partedMessage{Packet: recovery.Packet{Kind: kind, Epoch: e}}
	}
	if !s.listed {
		s.listed = true
		c.underWay++
		c.departures.add(now, max(now, s.freeAt), d)
	}
	return &s.partedMessage
}

// passOn takes a part that is not the last. A root has nobody to pass a Report on to.
func (c *control) passOn(d int32, kind recovery.Kind, e recovery.Epoch) {
	if s := &c.machine.Devices[d]; s.Epoch == e && s.Parent != recovery.NoPort {
		c.sending(d, kind, e).ready++
	}
}

// sendParts sends those that are due. A device gives a message up when it leaves its epoch, since its Invites would overtake the rest.
func (c *control) sendParts() {
	now := c.n.now
	for _, d := range c.departures.take(now) {
		s := &c.senders[d]
		if s.Epoch == c.machine.Devices[d].Epoch {
			c.sendPart(d, &s.partedMessage)
			s.freeAt = now + partCycles
			if s.sent < s.ready {
				c.departures.add(now, s.freeAt, d)
				continue
			}
		}
		s.listed = false
		c.underWay--
	}
}

func (c *control) sendPart(d int32, m *partedMessage) {
	if m.sent == 0 {
		m.began = c.n.now
	}
	m.sent++
	first := c.machine.Wiring.First
	for port := first[d]; port < first[d+1]; port++ {
		switch {
		case m.Kind == recovery.Report && port != c.machine.Devices[d].Parent:
		case m.Kind == recovery.Announce && c.machine.Ports[port] != recovery.Child:
		case m.whole && m.sent == m.ready:
			c.transmit(port, lastFlits(&m.Packet), controlPacket{epoch: m.Epoch, began: m.began, body: c.store(m.Packet)})
		default:
			c.transmit(port, partFlits, controlPacket{epoch: m.Epoch, began: m.began, body: -int32(m.Kind)})
		}
	}
}

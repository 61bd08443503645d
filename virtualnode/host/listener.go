package host

import (
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// packet is the content of a packet in the network, which itself carries only the tag.
type packet struct {
	payload                        []byte
	owner                          *instance // the sender; nil for a part of a handover, and when unused
	to                             switchnet.Address
	channel                        int32
	fromIncarnation, toIncarnation uint32
}

// newPacket returns an unused packet, whose payload keeps its storage from earlier uses.
func (h *Host) newPacket() (uint32, *packet) {
	tag := uint32(len(h.packets))
	switch last := len(h.free) - 1; {
	case last >= 0:
		tag, h.free = h.free[last], h.free[:last]
	case len(h.packets) < cap(h.packets):
		h.packets = h.packets[:tag+1]
	default:
		h.packets = append(h.packets, packet{})
	}
	return tag, &h.packets[tag]
}

func (h *Host) release(tag uint32) {
	if p := &h.packets[tag]; p.owner != nil {
		p.owner.inFlight[p.channel]--
		p.owner = nil
	}
	h.free = append(h.free, tag)
}

// current reports whether neither end of a message has changed its incarnation since it was sent.
func (h *Host) current(p *packet) bool {
	return p.toIncarnation == h.seats[p.to].incarnation && p.fromIncarnation == p.owner.seat.incarnation
}

// Deliver implements switchnet.Listener.
func (h *Host) Deliver(tag uint32, at switchnet.Device) {
	if tag >= GuestTag {
		h.run.Guest.Deliver(tag, at)
		return
	}
	switch p := &h.packets[tag]; {
	case p.owner == nil:
		if h.awaits(p) {
			h.statePacketArrived(p.to)
		}
	case h.current(p) && h.seats[p.to].running:
		from, to := p.owner, &p.owner.runner.instances[p.to]
		to.automaton.Receive(to, from.node, p.payload)
		h.release(tag) // only now, or an answer would overwrite the payload
		to.acted(protocol.Received)
		return
	}
	h.release(tag)
}

// Lose implements switchnet.Listener. Nobody tells a protocol that its message was lost.
func (h *Host) Lose(tag uint32, why switchnet.Cause) {
	if tag >= GuestTag {
		h.run.Guest.Lose(tag, why)
		return
	}
	if p := &h.packets[tag]; p.owner == nil && h.awaits(p) {
		h.statePacketLost(p.to)
	}
	h.release(tag)
}

// alarm is a timer that can be set again and cancelled, which those of the network cannot.
type alarm struct {
	owner *instance // nil for a node's own, which ends a failed handover
	at    switchnet.Cycle
}

// never marks an alarm that is not set. No timer can expire at cycle 0.
const never switchnet.Cycle = 0

func (h *Host) setAlarm(tag uint32, delay switchnet.Cycle) {
	h.alarms[tag].at = h.net.Now() + delay
	h.net.After(delay, tag)
}

// Timer implements switchnet.Listener.
func (h *Host) Timer(tag uint32) {
	if tag >= GuestTag {
		h.run.Guest.Timer(tag)
		return
	}
	switch al := &h.alarms[tag]; {
	case al.at != h.net.Now():
	case al.owner == nil:
		al.at = never
		h.restart(switchnet.Address(tag))
		h.disturb()
	case al.owner.seat.running: // otherwise it stays due until the node wakes
		al.at = never
		al.owner.expire(tag)
	}
}

package host

import (
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/internal/channel"
)

// packet is what a tag in the network stands for: a handover, or one attempt to carry a message.
type packet struct {
	runner                         *runner // nil for a handover
	message                        channel.ID
	from, to                       switchnet.Address
	fromIncarnation, toIncarnation uint32
	failed                         bool // it could not be sent, which its timer will report
}

// heldTag marks the timer of a message that waits to be sent. The rest of the tag is its packet's.
const heldTag = GuestTag >> 1

func (h *Host) newPacket() (uint32, *packet) {
	tag := uint32(len(h.packets))
	if last := len(h.free) - 1; last >= 0 {
		tag, h.free = h.free[last], h.free[:last]
	} else {
		h.packets = append(h.packets, packet{})
	}
	return tag, &h.packets[tag]
}

// launch puts a message into the network.
func (h *Host) launch(tag uint32) {
	p := &h.packets[tag]
	m, awaited := p.runner.channels.Message(p.message)
	p.from, p.to = switchnet.Address(m.From), switchnet.Address(m.To)
	from, to := &h.placements[p.from], &h.placements[p.to]
	p.fromIncarnation, p.toIncarnation = from.incarnation, to.incarnation
	if !awaited || !from.running || to.host == switchnet.NoDevice || p.runner.halted != 0 {
		p.failed = true
		h.net.After(1, heldTag|tag) // the channel must not hear of it within its own call
		return
	}
	flits := max(p.runner.needs.MessageFlits, h.config.FlitsOf(int64(len(m.Payload))))
	h.net.Send(switchnet.Message{From: p.from, To: p.to, Sender: from.host, Receiver: to.host, Flits: flits, Tag: tag})
}

// current reports whether neither end of a message has changed its incarnation since it was sent.
func (h *Host) current(p *packet) bool {
	return p.toIncarnation == h.placements[p.to].incarnation && p.fromIncarnation == h.placements[p.from].incarnation
}

// Deliver implements switchnet.Listener.
func (h *Host) Deliver(tag uint32, at switchnet.Device) {
	if tag >= GuestTag {
		h.run.Guest.Deliver(tag, at)
		return
	}
	h.end(tag, false)
}

// Lose implements switchnet.Listener.
func (h *Host) Lose(tag uint32, why switchnet.Cause) {
	if tag >= GuestTag {
		h.run.Guest.Lose(tag, why)
		return
	}
	h.end(tag, true)
}

// end takes a packet that has left the network.
func (h *Host) end(tag uint32, lost bool) {
	p := h.packets[tag]
	h.free = append(h.free, tag)
	switch {
	case p.runner == nil && !h.awaits(&p):
	case p.runner == nil && lost:
		h.stateLost(p.to)
	case p.runner == nil:
		h.stateArrived(p.to)
	case p.runner.halted != 0:
	case !lost && h.current(&p) && h.placements[p.to].running:
		p.runner.channels.Arrive(p.message)
	default:
		p.runner.channels.Fail(p.message)
	}
}

// alarm is a timer that can be reset and cancelled. The network's timers cannot.
type alarm struct {
	owner  *instance // nil for a node's own, which ends a failed handover, and for a protocol's start
	starts *runner
	job    *job // the latest computation on this timer, if any
	at     switchnet.Cycle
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
	if tag >= heldTag {
		tag -= heldTag
		if h.packets[tag].failed {
			h.end(tag, true)
		} else {
			h.launch(tag)
		}
		return
	}
	switch al := &h.alarms[tag]; {
	case al.at != h.net.Now():
	case al.starts != nil:
		al.starts.begin()
	case tag == h.edgeAlarm():
		h.passEdge()
	case al.owner == nil:
		al.at = never
		h.restart(switchnet.Address(tag))
		h.disturb()
	case !al.owner.placement.running || al.owner.runner.halted != 0: // it stays due until the node wakes
	case al.job == nil || h.completes(al.job):
		al.at = never
		al.owner.expire(tag)
	}
}

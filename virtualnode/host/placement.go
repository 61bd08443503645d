package host

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

const noAddress switchnet.Address = -1

// placement says on which processor a node's protocols run, and where their state is.
type placement struct {
	host        switchnet.Device // NoDevice while the node is lost
	incarnation uint32
	running     bool // implies holder == host

	holder   switchnet.Device // the live processor whose memory has the state, or NoDevice
	sender   switchnet.Device // of the handover under way
	awaited  bool             // a handover is under way
	unplaced bool             // the host has changed, and no handover or restart has begun
}

// Change takes the parts that have just failed and been repaired. The machine does not know yet,
// but a dead processor stops at once, and one that is repaired while still a host starts again.
func (h *Host) Change(fail, repair []switchnet.Part) {
	if len(fail)+len(repair) == 0 {
		return
	}
	failed := h.net.Failed()
	dies := func(d switchnet.Device) bool {
		return d != switchnet.NoDevice && (failed.Has(switchnet.Part(d)) || slices.Contains(fail, switchnet.Part(d)))
	}
	h.moveJobs(dies)
	for a := range h.placements {
		s := &h.placements[a]
		if dies(s.holder) {
			s.holder = switchnet.NoDevice
		}
		if dies(s.host) {
			h.suspend(switchnet.Address(a))
		}
		if s.unplaced && !failed.Has(switchnet.Part(s.host)) {
			s.incarnation++
		}
	}
	h.placeAll()
	h.disturb()
}

// Reroute takes the service whose view the network has just taken. A node keeps its host for as
// long as that serves it. A new host starts once it has taken up the node; see Role.
func (h *Host) Reroute(service virtualnode.Service) {
	h.adoptService(service)
	h.moveJobs(func(d switchnet.Device) bool { return h.sendsAs[d] == noAddress })
	moved := false
	for i := range h.placements {
		a, s := switchnet.Address(i), &h.placements[i]
		stays := false
		for server := range service.EachServer(a) {
			stays = stays || server == s.host
		}
		old, next := s.host, firstServer(service, a)
		if stays || old == next {
			continue
		}
		moved = true
		h.notifyProtocols(a, old, next)
		s.host = next
		s.incarnation++
		h.suspend(a)
		if next == switchnet.NoDevice {
			s.holder, s.unplaced = switchnet.NoDevice, false
		}
		h.log(Event{Kind: HostChanged, Node: a, From: old, To: next})
	}
	if !moved {
		return
	}
	for a := range h.placements {
		for in := range h.active(switchnet.Address(a)) {
			if !in.placement.running {
				break
			}
			h.around = in.around(h.around[:0])
			if !slices.Equal(in.neighbours, h.around) {
				in.connect()
			}
		}
	}
	h.placeAll()
	h.disturb()
}

// Role tells that a processor has just taken up a node, or given it up. Only in between does it compute for the node.
// A host that gives its node up keeps the state.
func (h *Host) Role(processor switchnet.Device, a switchnet.Address, serves bool) {
	h.moveJobs(func(switchnet.Device) bool { return false })
	switch s := &h.placements[a]; {
	case s.host != processor:
		return
	case serves:
		h.place(a)
	default:
		h.suspend(a)
	}
	h.disturb()
}

// notifyProtocols tells the protocols of a node that is about to be lost, or to return.
func (h *Host) notifyProtocols(a switchnet.Address, old, next switchnet.Device) {
	for in := range h.active(a) {
		switch {
		case old == switchnet.NoDevice:
			in.runner.Tolerates(protocol.NodeReturn)
		case next == switchnet.NoDevice && in.runner.Tolerates(protocol.NodeLoss):
			in.leave()
		}
	}
}

// adoptService notes which nodes are served, who neighbours whom, and which processors can send.
func (h *Host) adoptService(service virtualnode.Service) {
	h.service = service
	for d := range h.sendsAs {
		h.sendsAs[d] = noAddress
	}
	for a, endpoints := range service.View().Endpoints {
		h.served[a], h.computing[a].roles = service.Served(switchnet.Address(a)), nil
		for _, e := range endpoints {
			if h.served[a] && h.sendsAs[e.Processor] == noAddress {
				h.sendsAs[e.Processor] = switchnet.Address(a)
			}
		}
	}
	h.survivors.Update(h.served)
}

func firstServer(service virtualnode.Service, a switchnet.Address) switchnet.Device {
	for server := range service.EachServer(a) {
		return server
	}
	return switchnet.NoDevice
}

// suspend stops a node's protocols and abandons any handover.
func (h *Host) suspend(a switchnet.Address) {
	s := &h.placements[a]
	if s.awaited { // so that it counts for no later handover
		s.incarnation++
	}
	s.running, s.unplaced, s.awaited = false, true, false
	h.alarms[a].at = never
}

func (h *Host) placeAll() {
	for a := range h.placements {
		h.place(switchnet.Address(a))
	}
}

// place brings a suspended node onto its host, if that lives and serves it.
func (h *Host) place(a switchnet.Address) {
	s := &h.placements[a]
	if !s.unplaced || h.net.Failed().Has(switchnet.Part(s.host)) || !h.net.Serves(s.host, a) {
		return
	}
	s.unplaced = false
	switch {
	case s.holder == s.host: // the role came back before the state had left
		h.resume(a)
	case s.holder != switchnet.NoDevice && h.sendsAs[s.holder] != noAddress:
		h.handOver(a)
	default:
		h.restart(a)
	}
}

func (h *Host) restart(a switchnet.Address) {
	h.log(Event{Kind: Restart, Node: a, From: switchnet.NoDevice, To: h.placements[a].host})
	for in := range h.active(a) {
		if !in.connected || in.runner.Tolerates(protocol.Restart) {
			in.leave()
			in.automaton.Reset()
		}
	}
	h.resume(a)
}

// resume runs a node on its host, with the state that its automata hold.
func (h *Host) resume(a switchnet.Address) {
	s := &h.placements[a]
	h.advance(a) // past the pause
	s.running, s.holder = true, s.host
	for in := range h.active(a) {
		if in.corrupted {
			in.automaton.Corrupt(in.runner.rand)
		}
		in.corrupted = false
		in.wake()
		in.connect()
	}
}

// timerBytes is the size of a timer in a handover.
const timerBytes = 4

// handOver sends the state of a node's protocols from its holder to its host.
func (h *Host) handOver(a switchnet.Address) {
	s := &h.placements[a]
	size := 0
	for in := range h.active(a) {
		if in.connected {
			in.saved = in.automaton.Encode(in.saved[:0])
			size += len(in.saved) + timerBytes*in.runner.needs.Timers + in.runner.channels.HeldBytes(in.node)
		}
	}
	s.sender = s.holder
	if size == 0 {
		h.resume(a)
		return
	}
	tag, p := h.newPacket()
	*p = packet{to: a, toIncarnation: s.incarnation}
	s.awaited = true
	h.net.Send(switchnet.Message{From: h.sendsAs[s.holder], To: a, Sender: s.holder, Receiver: s.host, Flits: h.config.FlitsOf(int64(size)), Tag: tag})
}

// awaits reports whether a handover is still under way.
func (h *Host) awaits(p *packet) bool {
	s := &h.placements[p.to]
	return s.awaited && s.incarnation == p.toIncarnation
}

// stateArrived ends a handover, and resumes the node.
func (h *Host) stateArrived(a switchnet.Address) {
	s := &h.placements[a]
	s.awaited = false
	for in := range h.active(a) {
		if in.connected {
			in.automaton.Decode(in.saved)
		}
	}
	h.log(Event{Kind: Handover, Node: a, From: s.sender, To: s.host})
	h.resume(a)
	h.disturb()
}

// stateLost gives a handover up. The restart waits for the next cycle, since the network may
// be in the middle of a change of which the host has yet to hear.
func (h *Host) stateLost(a switchnet.Address) {
	h.placements[a].awaited = false
	h.setAlarm(uint32(a), 1)
}

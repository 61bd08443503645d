package switchnet

// relay is a processor's progress in passing packets on.
type relay struct {
	stream int32 // the buffer that it is in the middle of, or -1
	rested Cycle // the cycle after its last flit
}

// pausing reports whether a processor cannot relay a stream yet. It turns to another packet only
// after a pause of its whole delay, and leaves one unfinished only if that is stuck.
func (m *wormhole) pausing(s *stream) bool {
	n := m.n
	r := m.relays[n.hardware.origin(s.out)]
	return s.from < m.queues && r.stream != s.from && (n.now < r.rested+n.config.ProcessorCycles || r.stream >= 0 && n.now <= r.rested)
}

// guard returns the cycle in which a processor begins to send for some cycles, and charges it for relaying.
func (m *wormhole) guard(s *stream, cycles Cycle) Cycle {
	n := m.n
	start := n.now
	if to := s.onward.to; n.hardware.Devices[to].Kind == Processor {
		port := &m.ports[n.receivingGate(to)].gate
		start = max(start, port.freeAt)
		port.freeAt = start + cycles
	}
	if at := n.hardware.origin(s.out); s.from < m.queues {
		r, began := &m.relays[at], start
		if r.stream != s.from {
			began -= n.config.ProcessorCycles
		}
		n.chargeRelay(at, began, start+cycles)
		*r = relay{s.from, start + cycles}
		if s.left == 0 {
			r.stream = -1
		}
	}
	return start
}

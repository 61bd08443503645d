package switchnet

// stream is the flits of a packet that have their way out of a buffer, and compete for the crossbar.
type stream struct {
	// These are read in every cycle, where pointers take half the instructions of indices.
	source, target *flitBuffer
	back, onward   *channel
	gate           *gate
	input          *input

	way
	packet    packetID
	left      int32  // flits
	turn      uint32 // its gate's count of turns when it was last served
	born      Cycle  // its packet
	began     Cycle
	sent      Cycle  // when its latest flit left
	replays   uint16 // damaged copies that go before the head
	isHead    bool   // the next flit is the head
	shares    bool   // its input of the crossbar, with other virtual channels
	prompt    bool   // its flits and credits arrive in the next cycle
	guarded   bool
	uncounted bool // its flits count for nothing
}

// way leads from a buffer at the end of channel in to one at the end of out.
type way struct{ from, to, in, out int32 }

// promptChannels marks those on which a flit arrives in the cycle after its turn at the gate.
func (m *wormhole) promptChannels() []bool {
	n := m.n
	contested := make([]bool, len(n.channels)) // the receiving gates that other processors take without a bid
	for _, c := range n.channels[:m.nowhere] {
		if c.guarded && n.hardware.Devices[c.to].Kind == Processor {
			contested[n.receivingGate(c.to)] = true
		}
	}
	prompt := make([]bool, m.nowhere)
	for i, c := range n.channels[:m.nowhere] {
		prompt[i] = c.wire == 1 && !c.guarded && !contested[c.gate]
	}
	return prompt
}

// begin makes a stream of a packet's last flits. It has the last turn at its gate.
func (m *wormhole) begin(id packetID, w way, flits int32) *stream {
	n := m.n
	if len(m.spare) == 0 {
		m.spare = append(m.spare, new(stream))
	}
	s := m.spare[len(m.spare)-1]
	m.spare, m.streams = m.spare[:len(m.spare)-1], append(m.streams, s)
	s.source, s.target = &m.buffers[w.from], &m.buffers[w.to]
	s.back, s.onward = &n.channels[w.in], &n.channels[w.out]
	s.gate, s.input = &m.ports[s.onward.gate].gate, &m.ports[w.in].input
	s.way, s.packet, s.left, s.born, s.began = w, id, flits, n.packets[id].born, n.now
	s.replays, s.isHead, s.uncounted = 0, false, false
	s.shares, s.guarded, s.prompt = m.shares(w.from), s.onward.guarded, m.prompt[w.out] && s.back.back == 1
	s.takeTurn()
	s.gate.streams++
	s.input.streams += one[uint8](s.shares)
	s.target.owned = true
	return s
}

func (s *stream) takeTurn() {
	s.gate.turns++
	s.turn = s.gate.turns
}

// end undoes begin. The stream stays in its list, and readable, until the end of the cycle.
func (m *wormhole) end(s *stream) {
	s.gate.streams--
	s.input.streams -= one[uint8](s.shares)
	m.spare, s.target.owned, s.left = append(m.spare, s), false, 0
}

// move sends a flit of each of some streams. It returns those whose flit was the head or the tail, and those that may be alone now.
func (m *wormhole) move(matched []*stream) (heads, tails, alone []*stream) {
	n := m.n
	heads, tails, alone = matched, m.lists[len(matched):], m.lists[2*len(matched):]
	var headCount, tailCount, aloneCount int
	for _, s := range matched {
		s.input.best = noRank
		if s.replays > 0 {
			m.replay(s)
			continue
		}
		s.left--
		s.sent = n.now
		if s.prompt {
			s.source.book(1)
			s.target.await(1, n.now+1)
		} else {
			m.sendSlowly(s)
		}
		s.takeTurn()
		s.gate.book(noBurst, s.sent+1)
		s.input.last = uint8(s.from)
		if !s.uncounted && s.sent >= n.run.Warmup && s.sent < n.end {
			s.onward.carried++
		}
		if s.back.queued {
			m.wake(s.in, n.now+1)
		}
		if s.onward.queued { // the channel is more crowded, and may have a virtual channel free
			m.wake(s.out, n.now+1)
		}
		heads[headCount], tails[tailCount], alone[aloneCount] = s, s, s
		headCount += one[int](s.isHead)
		tailCount += one[int](s.left == 0)
		aloneCount += one[int](s.seemsAlone())
	}
	return heads[:headCount], tails[:tailCount], alone[:aloneCount]
}

// sendSlowly puts a flit and its credit on links that may take more than a cycle.
func (m *wormhole) sendSlowly(s *stream) {
	s.sent = max(s.sent, s.gate.freeAt) // another processor may just have taken a receiving gate
	if s.guarded {
		s.sent = m.guard(s, 1)
	}
	m.pop(s.from, s.in)
	s.target.credits--
	if s.to != m.receiver {
		m.flits.add(m.n.now, s.sent+Cycle(s.onward.wire), s.to)
	}
}

func (m *wormhole) afterHead(s *stream) {
	p := &m.n.packets[s.packet]
	s.isHead = false
	m.headLeaves(p, s.from, s.to, s.sent, s.sent == s.began)
	if m.n.run.Trace != nil {
		m.n.trace(p, s.out, s.sent, s.from >= m.queues, s.to == m.receiver)
	}
}

func (m *wormhole) afterTail(s *stream) {
	p := &m.n.packets[s.packet]
	m.end(s)
	m.popTail(s.from, s.source, p, m.n.now+1)
	if s.to == m.receiver {
		m.expect(s.packet, p, s.sent+Cycle(s.onward.wire))
	}
}

package switchnet

import (
	"cmp"
	"slices"
)

// These methods are the twin of vcAllocator: they decide which packet gets a channel.

type naiveTimer struct {
	due   Cycle
	looks int
}

// hasStayed reports whether the packet at the front of a buffer has been there long enough.
func (m *naive) hasStayed(b naiveBuffer) bool {
	p, counts := &m.n.packets[b.flits[0].id], 0
	if p.state&atSource != 0 {
		return true
	}
	if m.n.config.Switching == StoreAndForward {
		counts = int(p.flits) - 1
	}
	return counts < len(b.flits) && b.flits[counts].arrives+PlainCycles(m.n.hardware, m.n.config, Device(p.At)) <= m.n.now
}

func (m *naive) request() {
	n := m.n
	var ready []packetID
	for _, b := range m.buffers {
		if len(b.flits) > 0 && len(b.claims) > 0 {
			if f := b.flits[0]; f.id == b.claims[0] && f.index == 0 && !m.busy[f.id] && m.paused[f.id] <= n.now && m.hasStayed(b) {
				ready = append(ready, f.id)
			}
		}
	}
	slices.SortFunc(ready, func(a, b packetID) int { return cmp.Compare(m.tickets[a], m.tickets[b]) })
	for c, line := range m.waiting {
		n.channels[c].queued = len(line) > 0
	}
	n.steer(ready)
	for _, id := range ready {
		p := &n.packets[id]
		if p.out == discard {
			m.grant(id, -1)
			continue
		}
		if n.isLate(p) && n.now-p.born <= n.lateAfter {
			p.state &^= entering
		}
		if n.isLate(p) && p.vcs != 0 && n.pausedUntil(p) > n.now {
			m.paused[id] = n.pausedUntil(p)
			m.askAgain(id)
			continue
		}
		q, behind := n.queueOf(p), int32(0)
		if len(m.waiting[q]) == 0 && n.channels[p.out].gate == p.out {
			behind = p.flits
		}
		if _, ok := m.try(id, behind); !ok {
			m.join(id)
		}
	}
}

// unsent counts the cycles that are left of the turns that a queue has given.
func (m *naive) unsent(queue int32) (flits int32) {
	for _, t := range m.turns {
		if t.queue == queue {
			flits += t.flits - t.sent + t.damaged*m.refusedAfter(t) - t.wasted
		}
	}
	return flits
}

// roomIn returns the next of some virtual channels, in turn, that has room and that nobody in the queue has asked for, or -1.
func (m *naive) roomIn(c int32, vcs uint32, flits int32) int {
	for i := range m.vcs() {
		vc := (m.last[c] + 1 + i) % m.vcs()
		if vcs&^m.asked[c]>>vc&1 != 0 && m.buffers[int(c)*m.vcs()+vc].credits >= int(flits) {
			return vc
		}
	}
	return -1
}

// try grants a packet its channel if at most so many flits are before it, and else notes what it asks for.
func (m *naive) try(id packetID, behind int32) (vc int, granted bool) {
	n := m.n
	p := &n.packets[id]
	q := n.queueOf(p)
	vc = -1
	switch crowded, _ := n.crowded(p.out); {
	case m.unsent(q) > behind:
	case p.vcs == 0:
		granted = len(m.waiting[q]) == 0
	case crowded && n.isLate(p) && p.state&escaping == 0 && p.born >= m.passed[q]:
		return -1, false
	default:
		vc = m.roomIn(q, p.vcs, p.flits)
		if vc < 0 && n.offerEscapeVC(p) {
			vc = m.roomIn(q, p.vcs, p.flits)
		}
		granted = vc >= 0
	}
	if granted {
		m.grant(id, vc)
	} else {
		m.asked[q] |= p.vcs
	}
	return vc, granted
}

func (m *naive) mayEscape(id packetID) bool { return m.n.mayEscape(&m.n.packets[id]) }

func (m *naive) join(id packetID) {
	n := m.n
	p := &n.packets[id]
	q := n.queueOf(p)
	if m.mayEscape(id) {
		if m.timers[q] == nil {
			m.timers[q] = &naiveTimer{due: n.now + n.timeoutOf(&n.channels[q])}
		}
		if n.liesInEscapeVC(p) {
			m.timers[q].due = min(m.timers[q].due, n.now+1)
		}
	}
	m.waiting[q], m.busy[id] = append(m.waiting[q], id), true
	slices.SortStableFunc(m.waiting[q], func(a, b packetID) int { return cmp.Compare(n.packets[a].born, n.packets[b].born) })
}

func (m *naive) serve(q int32) {
	n, line, timer := m.n, m.waiting[q], m.timers[q]
	if len(line) == 0 {
		return
	}
	timeout := n.timeoutOf(&n.channels[q])
	timedOut := timer != nil && timer.due <= n.now && m.unsent(q) == 0
	if timedOut {
		*timer = naiveTimer{n.now + max(1, timeout/looksPerTimeout), timer.looks + 1}
	}
	m.waiting[q], m.asked[q] = nil, 0
	for _, id := range line {
		asked := m.asked[q]
		switch vc, granted := m.try(id, 0); {
		case granted && vc > 0 && timer != nil:
			*timer, timedOut = naiveTimer{due: n.now + timeout}, false
		case granted:
		case timedOut && m.mayEscape(id) && m.escape(id, timer, asked):
		default:
			m.waiting[q] = append(m.waiting[q], id)
		}
	}
	if !slices.ContainsFunc(m.waiting[q], m.mayEscape) {
		delete(m.timers, q)
	}
	if len(m.waiting[q]) == 0 {
		delete(m.passed, q)
	}
}

// escape takes a packet out of its queue if it can. Those before it have asked for some virtual channels.
func (m *naive) escape(id packetID, timer *naiveTimer, before uint32) bool {
	n := m.n
	p := &n.packets[id]
	q, asked := p.out, m.asked[p.out]
	m.asked[q] = before
	if timer.looks >= int(n.jamLooks) {
		p.state |= jammed
	}
	if overdue := timer.looks >= lastLook; overdue || n.turnsHome(p) || n.isStranded(p, int32(timer.looks)) {
		if overdue {
			timer.looks = 0
		}
		n.commitToEscape(p)
		m.askAgain(id)
		return true
	}
	if out := n.escapeHop(p); out >= 0 && m.roomIn(out, escapeVC, p.flits) == 0 {
		p.out = out
		n.divert(p)
		m.grant(id, 0)
		return true
	}
	m.asked[q] = asked
	return false
}

func (m *naive) lastQueued(sender Device) packetID {
	if claims := m.buffers[m.queues()+int(sender)].claims; len(claims) > 0 {
		return claims[len(claims)-1]
	}
	return 0
}

func (m *naive) uncredited(c int32) (flits int32, falling bool) {
	for _, b := range m.buffers[int(c)*m.vcs():][:m.vcs()] {
		flits += int32(m.n.config.BufferFlits - b.credits)
	}
	return flits, true
}

func (m *naive) queuedFor(c int32) (flits int32) {
	for _, id := range m.waiting[c] {
		flits += m.n.packets[id].flits
	}
	return flits
}

func (m *naive) askAgain(id packetID) { m.busy[id], m.tickets[id] = false, m.nextTicket() }

func (m *naive) requestAgain(d Device) {
	n := m.n
	for c := n.hardware.first[d]; c < n.hardware.first[d+1]; c++ {
		queues := []int32{c}
		if n.hardware.Devices[n.channels[c].to].Kind == Processor {
			queues = append(queues, n.endQueueOf(c))
		}
		for _, q := range queues {
			m.waiting[q] = slices.DeleteFunc(m.waiting[q], func(id packetID) bool {
				p := &n.packets[id]
				if Device(p.At) == d {
					p.state &^= offered
					m.askAgain(id)
				}
				return Device(p.At) == d
			})
			if len(m.waiting[q]) == 0 {
				delete(m.timers, q)
				delete(m.asked, q)
				delete(m.passed, q)
			}
		}
	}
}

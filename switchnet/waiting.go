package switchnet

import "slices"

// waitingRoom holds the packets that found no room, in a line per channel.
//
// A packet may pass those before it only in virtual channels that they have not asked for, so
// nobody starves. A line is looked at only in cycles in which something can have changed.
type waitingRoom struct {
	lines []line
	wakes wheel[int32] // channels
}

type line struct {
	first, last packetID
	wakeAt      Cycle
	timed       packetID // the first that could escape
	deadline    Cycle    // when it does
}

func (m *cutThrough) resetLines() {
	clear(m.n.stalled)
	for i := range m.lines {
		m.lines[i] = line{wakeAt: never}
	}
	m.wakes.reset()
}

func (m *cutThrough) wake(c int32, at Cycle) {
	if l := &m.lines[c]; at < l.wakeAt {
		l.wakeAt = at
		m.wakes.add(m.n.now, at, c)
	}
}

// wait puts a packet at the end of its channel's line. It may find room in cycle at.
func (m *cutThrough) wait(id packetID, at Cycle) {
	n := m.n
	p := &n.packets[id]
	l := &m.lines[p.out]
	if l.first == 0 {
		l.first = id
	} else {
		n.packets[l.last].waiter = id
	}
	l.last, p.waiter = id, 0
	n.stalled[p.at]++
	n.channels[p.out].blocked |= p.lanes
	if l.timed == 0 && n.mayEscape(p) {
		l.timed, l.deadline = id, n.now+n.patience
		at = min(at, l.deadline)
	}
	m.wake(p.out, at)
}

// expect wakes a line when the credits that have just set out from a buffer are of use to it.
func (m *cutThrough) expect(c, buffer int32) {
	lane := uint32(1) << (buffer - c*m.lanes)
	if m.n.channels[c].blocked&lane == 0 {
		return
	}
	p := &m.n.packets[m.lines[c].first]
	for p.lanes&lane == 0 {
		p = &m.n.packets[p.waiter]
	}
	m.wake(c, max(m.n.now+1, m.buffers[buffer].roomAt(p.flits)))
}

func (m *cutThrough) serveLines() {
	due := m.wakes.take(m.n.now)
	slices.Sort(due)
	for _, c := range due {
		if m.lines[c].wakeAt == m.n.now {
			m.serve(c)
		}
	}
}

func (m *cutThrough) serve(out int32) {
	n := m.n
	c, l := &n.channels[out], &m.lines[out]
	id, timed, deadline := l.first, l.timed, l.deadline
	*l, c.blocked = line{wakeAt: never}, 0
	for id != 0 {
		p := &n.packets[id]
		next := p.waiter
		n.stalled[p.at]--
		switch lane, at := m.choose(p, c, p.lanes&^c.blocked); {
		case lane >= 0:
			m.grant(id, p, c, lane)
		case id != timed:
			m.wait(id, at)
		case deadline > n.now:
			l.timed, l.deadline = id, deadline
			m.wait(id, min(at, deadline))
		default:
			n.escape(p)
			m.requests.add(n.now, n.now, id)
		}
		id = next
	}
}

func (m *cutThrough) recall() {
	n := m.n
	for c := range m.lines {
		for id := m.lines[c].first; id != 0; id = n.packets[id].waiter {
			m.requests.add(n.now, n.now, id)
		}
		n.channels[c].blocked = 0
	}
	m.resetLines()
}

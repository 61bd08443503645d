package switchnet

import "slices"

// allocator hands out virtual channels.
type allocator interface {
	// choose returns the next of some lanes, in turn, that a packet can have. If there is none, it
	// returns -1 and the first cycle in which there will be one, as far as is known.
	choose(p *packet, c *channel, lanes uint32) (lane int32, at Cycle)
	// grant sends a packet into a lane or, if that is -1, to its receiver.
	grant(id packetID, p *packet, c *channel, lane int32)
	// clear throws away the flits of a dropped packet.
	clear(id packetID, p *packet)
	// warm reads what granting some steered packets will need; see manyRequests.
	warm(batch []packetID)
}

// waitingRoom holds the packets that are to ask for a channel, and those that found no room, in a
// line per channel.
//
// A line is in the order in which its packets set out, which keeps far sources from starving behind
// near ones. A packet may pass those before it only in virtual channels that they have not asked for.
// A line is looked at only in cycles in which something can have changed.
type waitingRoom struct {
	n        *Network
	owner    allocator
	requests wheel[packetID]
	lines    []line
	wakes    wheel[int32] // channels
}

type line struct {
	first, last packetID
	wakeAt      Cycle
	// deadline is when the first that could escape does. It is put off whenever the line moves,
	// other than on the escape route, and is never while nobody could.
	deadline Cycle
}

var emptyLine = line{wakeAt: never, deadline: never}

func newWaitingRoom(n *Network, owner allocator) waitingRoom {
	return waitingRoom{n: n, owner: owner, lines: make([]line, len(n.hardware.ports))}
}

func (w *waitingRoom) resetLines() {
	clear(w.n.stalled)
	for c := range w.lines {
		w.lines[c], w.n.channels[c].blocked = emptyLine, 0
	}
	w.wakes.reset()
}

func (w *waitingRoom) wake(c int32, at Cycle) {
	if l := &w.lines[c]; at < l.wakeAt {
		l.wakeAt = at
		w.wakes.add(w.n.now, at, c)
	}
}

// wait puts a packet in its channel's line. It may find room in cycle at.
func (w *waitingRoom) wait(id packetID, at Cycle) {
	n := w.n
	p := &n.packets[id]
	l := &w.lines[p.out]
	place := &l.first
	if l.first != 0 && n.packets[l.last].departed > p.departed {
		for n.packets[*place].departed <= p.departed {
			place = &n.packets[*place].waiter
		}
		at = n.now + 1 // it may fit where those whom it passes do not
	} else {
		if l.first != 0 {
			place = &n.packets[l.last].waiter
		}
		l.last = id
	}
	p.waiter, *place = *place, id
	n.stall(p)
	n.channels[p.out].blocked |= p.lanes
	if l.deadline == never && n.mayEscape(p) {
		l.deadline = n.now + n.patience
	}
	w.wake(p.out, min(at, l.deadline))
}

// manyRequests in a cycle mean a machine that does not fit the caches. Short loops then read ahead
// what the long ones need, because the misses of a short loop overlap.
const manyRequests = 384

// allocate serves the lines, and then the packets that ask in this cycle.
func (w *waitingRoom) allocate() {
	n, now := w.n, w.n.now
	if due := w.wakes.take(now); len(due) > 0 {
		slices.Sort(due)
		for _, c := range due {
			if w.lines[c].wakeAt == now {
				w.serve(c)
			}
		}
	}
	batch := w.requests.take(now)
	if len(batch) == 0 {
		return
	}
	if len(batch) < manyRequests {
		n.steer(batch)
	} else {
		n.warmRoutes(batch)
		n.steer(batch)
		w.owner.warm(batch)
	}
	for _, id := range batch {
		switch p := &n.packets[id]; {
		case p.out == cleared:
			n.unqueue(p)
			w.owner.clear(id, p)
		case p.out == held:
			w.requests.add(now, now+1, id)
		case p.lanes == 0:
			w.owner.grant(id, p, &n.channels[p.out], -1)
		default:
			c := &n.channels[p.out]
			if lane, at := w.owner.choose(p, c, p.lanes&^c.blocked); lane >= 0 {
				w.owner.grant(id, p, c, lane)
			} else {
				w.wait(id, at)
			}
		}
	}
}

func (w *waitingRoom) serve(out int32) {
	n := w.n
	c, l := &n.channels[out], &w.lines[out]
	wakeAt, deadline, risk := never, l.deadline, false
	c.blocked, l.wakeAt = 0, never
	for place := &l.first; *place != 0; {
		id := *place
		p := &n.packets[id]
		lane, at := int32(-1), never
		if open := p.lanes &^ c.blocked; open != 0 {
			lane, at = w.owner.choose(p, c, open)
		}
		if lane < 0 && (deadline > n.now || !n.mayEscape(p)) {
			c.blocked |= p.lanes
			wakeAt, risk = min(wakeAt, at), risk || n.mayEscape(p)
			l.last, place = id, &p.waiter
			continue
		}
		*place = p.waiter
		n.stalled[p.at]--
		if p.state&escaping == 0 {
			deadline = n.now + n.patience
		}
		if lane >= 0 {
			w.owner.grant(id, p, c, lane)
		} else {
			n.escape(p)
			w.requests.add(n.now, n.now, id)
		}
	}
	if l.deadline = never; risk {
		l.deadline = deadline
	}
	w.wake(out, min(wakeAt, l.deadline))
}

func (w *waitingRoom) recall() {
	w.eachWaiter(func(id packetID, _ *packet) { w.requests.add(w.n.now, w.n.now, id) })
	w.resetLines()
}

// eachWaiter visits the lines in the order of their channels.
func (w *waitingRoom) eachWaiter(visit func(packetID, *packet)) {
	for c := range w.lines {
		for id := w.lines[c].first; id != 0; id = w.n.packets[id].waiter {
			visit(id, &w.n.packets[id])
		}
	}
}

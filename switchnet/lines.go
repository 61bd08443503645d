package switchnet

import "slices"

// allocator hands out virtual channels.
type allocator interface {
	// choose returns the next of some lanes, in turn, that a packet can have. If there is none, it
	// returns -1 and the first cycle in which there will be one, as far as is known.
	choose(p *packet, c *channel, lanes uint32) (lane int32, at Cycle)
	// grant sends a packet into a lane or, if that is -1, to its receiver.
	grant(id packetID, p *packet, c *channel, lane int32)
}

// waitingRoom holds the packets that are to ask for a channel, and those that found no room, in a
// line per channel.
//
// A packet may pass those before it only in virtual channels that they have not asked for, so
// nobody starves. A line is looked at only in cycles in which something can have changed.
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
	timed       packetID // the first that could escape
	deadline    Cycle    // when it does
}

func newWaitingRoom(n *Network, owner allocator) waitingRoom {
	return waitingRoom{n: n, owner: owner, lines: make([]line, len(n.hardware.ports))}
}

func (w *waitingRoom) resetLines() {
	clear(w.n.stalled)
	for c := range w.lines {
		w.lines[c], w.n.channels[c].blocked = line{wakeAt: never}, 0
	}
	w.wakes.reset()
}

func (w *waitingRoom) wake(c int32, at Cycle) {
	if l := &w.lines[c]; at < l.wakeAt {
		l.wakeAt = at
		w.wakes.add(w.n.now, at, c)
	}
}

// wait puts a packet at the end of its channel's line. It may find room in cycle at.
func (w *waitingRoom) wait(id packetID, at Cycle) {
	n := w.n
	p := &n.packets[id]
	l := &w.lines[p.out]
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
	w.wake(p.out, at)
}

// asking serves the lines, and returns the packets that ask in this cycle, steered.
func (w *waitingRoom) asking() []packetID {
	now := w.n.now
	if due := w.wakes.take(now); len(due) > 0 {
		slices.Sort(due)
		for _, c := range due {
			if w.lines[c].wakeAt == now {
				w.serve(c)
			}
		}
	}
	batch := w.requests.take(now)
	if len(batch) > 0 {
		w.n.steer(batch)
	}
	return batch
}

func (w *waitingRoom) serve(out int32) {
	n := w.n
	c, l := &n.channels[out], &w.lines[out]
	id, timed, deadline := l.first, l.timed, l.deadline
	*l, c.blocked = line{wakeAt: never}, 0
	for id != 0 {
		p := &n.packets[id]
		next, lane, at := p.waiter, int32(-1), never
		n.stalled[p.at]--
		if open := p.lanes &^ c.blocked; open != 0 {
			lane, at = w.owner.choose(p, c, open)
		}
		switch {
		case lane >= 0:
			w.owner.grant(id, p, c, lane)
		case id != timed:
			w.wait(id, at)
		case deadline > n.now:
			l.timed, l.deadline = id, deadline
			w.wait(id, min(at, deadline))
		default:
			n.escape(p)
			w.requests.add(n.now, n.now, id)
		}
		id = next
	}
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

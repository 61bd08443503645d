package switchnet

import "slices"

// bufferOwner is the part of a datapath that a vcAllocator hands virtual channels out from.
type bufferOwner interface {
	// choose returns the next of some virtual channels, in turn, that a packet can have. If there is none, it
	// returns -1 and the first cycle in which there will be one, as far as is known.
	choose(p *packet, c *channel, vcs uint32) (vc int32, at Cycle)
	// grant sends a packet into a virtual channel or, if that is -1, to its receiver.
	grant(id packetID, p *packet, c *channel, vc int32)
	// pass grants a packet that meets nothing unusual, and reports whether it did; see pass.go.
	pass(id packetID, p *packet) bool
	// clear throws away the flits of a dropped packet.
	clear(id packetID, p *packet)
	// prefetch reads what granting some steered packets will need; see manyRequests.
	prefetch(batch []packetID)
}

// vcAllocator grants virtual channels and turns on the links. Requests that must wait do so in a queue for each channel.
//
// A queue is served oldest first, so that all sources get the same share of what they offer.
// A packet may pass older ones only in virtual channels that they have not asked for, or while those are held back.
// A queue is looked at only in cycles in which something can have changed.
type vcAllocator struct {
	n          *Network
	owner      bufferOwner
	requests   wheel[packetID]
	waiting    []requestQueue
	wakes      wheel[int32] // channels
	order      sorter       // of wakes
	isMeasured int32        // 1 or 0; see passes
}

type requestQueue struct {
	first, last packetID
	wakeAt      Cycle
	flits       int32  // of its packets
	blocked     uint32 // the virtual channels that they have asked for
	// deadline is when its packets next look for room on their escape routes, or never if none may.
	// It is put off whenever the queue gives out an ordinary virtual channel.
	deadline Cycle
	looks    int32 // since then
	// passed is when the youngest packet was born that has got the channel while this queue had others.
	passed Cycle
}

var emptyQueue = requestQueue{wakeAt: never, deadline: never}

func newVCAllocator(n *Network, owner bufferOwner) vcAllocator {
	return vcAllocator{n: n, owner: owner, waiting: make([]requestQueue, len(n.channels)), order: newSorter(len(n.channels))}
}

func (w *vcAllocator) queuedFor(c int32) int32 { return w.waiting[c].flits }

func (w *vcAllocator) resetQueues() {
	for c := range w.waiting {
		w.waiting[c], w.n.channels[c].queued = emptyQueue, false
	}
	w.wakes.reset()
	w.requests.reset()
	w.requests.cover(0, Cycle(w.n.config.BufferFlits)+nearCycles)
}

func (w *vcAllocator) wake(c int32, at Cycle) {
	if l := &w.waiting[c]; at < l.wakeAt {
		l.wakeAt = at
		w.wakes.cover(w.n.now, at)
		w.wakes.put(at, c)
	}
}

// wait puts a packet in the queue of channel q. It may be served in cycle at.
func (w *vcAllocator) wait(id packetID, q int32, at Cycle) {
	n := w.n
	p := &n.packets[id]
	l := &w.waiting[q]
	place := &l.first
	if l.first != 0 && n.packets[l.last].born > p.born {
		for n.packets[*place].born <= p.born {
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
	l.flits += p.flits
	if l.deadline == never && n.mayEscape(p) {
		l.deadline, l.looks = n.now+n.timeoutOf(&n.channels[q]), 0
	}
	// The escape routes would drain slowly if their packets waited for a timeout at every hop.
	if n.mayEscape(p) && n.liesInEscapeVC(p) {
		l.deadline = min(l.deadline, n.now+1)
	}
	w.wake(q, min(at, max(l.deadline, n.channels[q].freeAt, n.now+1)))
}

// allocate serves the queues, and then the packets that ask in this cycle.
func (w *vcAllocator) allocate() {
	n, now := w.n, w.n.now
	if due := w.wakes.take(now); len(due) > 0 {
		for _, c := range w.order.distinct(due) {
			if w.waiting[c].wakeAt == now {
				w.serve(c)
			}
		}
	}
	switch batch := w.requests.take(now); {
	case len(batch) == 0:
	case len(batch) < n.manyRequests:
		n.lookUp(batch)
		w.admitAll(batch)
	case n.readsCredits:
		w.admitAll(n.lookAhead(batch, w.owner))
	default:
		for part := range slices.Chunk(batch, min(n.manyRequests, partRequests)) {
			w.admitAll(n.lookAhead(part, w.owner))
		}
	}
}

// admitAll steers and admits some requests that have been looked up.
func (w *vcAllocator) admitAll(batch []packetID) {
	n, passes := w.n, w.passes()
	if n.readsCredits {
		n.aimAll(batch)
	}
	for _, id := range batch {
		p := &n.packets[uint32(id)]
		if p.state&unaimed != 0 {
			n.aim(p)
		}
		if !passes || !w.owner.pass(id, p) {
			w.admit(id, p)
		}
	}
}

// admit grants a new request that has been steered, or makes it wait.
func (w *vcAllocator) admit(id packetID, p *packet) {
	n, now := w.n, w.n.now
	switch {
	case p.out == withdrawn:
		return
	case p.out == discard:
		n.unqueue(p)
		w.owner.clear(id, p)
		return
	case !n.isLate(p):
	case now-p.born <= n.lateAfter:
		p.state &^= entering
	case p.vcs != 0 && n.pausedUntil(p) > now:
		w.requests.add(now, n.pausedUntil(p), id)
		return
	}
	if c := &n.channels[p.out]; p.vcs != 0 && !c.queued && c.freeAt <= now+c.bookable(p) && !n.isLate(p) {
		if vc, _ := w.owner.choose(p, c, p.vcs); vc >= 0 {
			w.owner.grant(id, p, c, vc)
			return
		}
	}
	w.request(id, p)
}

// bookable returns how many cycles ahead a new request can book its turn, if nobody is queued.
// Queueing for every short wait would be slow. Booking further ahead would serve the inputs equally, and not the oldest packets.
func (c *channel) bookable(p *packet) Cycle {
	return Cycle(p.flits) & -one[Cycle](c.gate == p.out)
}

// request grants a new request, or puts it in its queue.
func (w *vcAllocator) request(id packetID, p *packet) {
	n := w.n
	queue := n.queueOf(p)
	q, by := &n.channels[queue], n.now
	if !q.queued {
		by += n.channels[p.out].bookable(p)
	}
	vc, at := w.pick(p, q, by)
	if vc < toReceiver {
		w.waiting[queue].keep(p, q, vc)
		w.wait(id, queue, at)
		return
	}
	w.grant(id, p, vc)
}

// grant lets the packets that stay in the channel's queue look again in the next cycle and not before, since the channel has changed for them.
func (w *vcAllocator) grant(id packetID, p *packet, vc int32) {
	c := &w.n.channels[p.out]
	if l := &w.waiting[p.out]; c.queued {
		l.passed, l.wakeAt = max(l.passed, p.born), never
		w.wake(p.out, w.n.now+1)
	}
	w.owner.grant(id, p, c, vc)
}

// Answers of pick that are no virtual channel.
const (
	toReceiver int32 = -1 - iota
	mustWait
	heldBack
)

// pick returns the virtual channel that a packet can have now, if its turn can begin by some cycle.
// Otherwise it also returns the first cycle in which that may change, as far as is known.
func (w *vcAllocator) pick(p *packet, q *channel, by Cycle) (vc int32, at Cycle) {
	n := w.n
	switch {
	case q.freeAt > by:
		return mustWait, q.freeAt
	case p.vcs == 0 && q.queued:
		return mustWait, never
	case p.vcs == 0:
		return toReceiver, 0
	}
	l := &w.waiting[p.out]
	// A late packet is held back until a younger one has passed it, so that its source keeps its share.
	if n.isLate(p) && p.state&escaping == 0 && p.born >= l.passed {
		if full, until := n.crowded(p.out); full {
			return heldBack, until
		}
	}
	vc, at = w.owner.choose(p, q, p.vcs&^l.blocked)
	if vc < 0 && n.offerEscapeVC(p) {
		vc, at = w.owner.choose(p, q, p.vcs&^l.blocked)
	}
	if vc < 0 {
		return mustWait, at
	}
	return vc, 0
}

// keep marks a channel for a packet that stays in its queue.
func (l *requestQueue) keep(p *packet, q *channel, why int32) {
	q.queued = true
	if why != heldBack {
		l.blocked |= p.vcs
	}
}

func (w *vcAllocator) serve(queue int32) {
	n := w.n
	q, l := &n.channels[queue], &w.waiting[queue]
	wakeAt, risk, timedOut := never, false, max(l.deadline, q.freeAt) <= n.now
	if timedOut {
		l.deadline, l.looks = n.now+max(1, n.timeoutOf(q)/looksPerTimeout), l.looks+1
	}
	l.blocked, q.queued, l.wakeAt = 0, false, never
	for place := &l.first; *place != 0; {
		id := *place
		p := &n.packets[id]
		vc, at := mustWait, q.freeAt
		if at <= n.now { // most stand behind one that has just got the channel
			vc, at = w.pick(p, q, n.now)
		}
		switch {
		case vc >= toReceiver:
			if vc > 0 {
				l.deadline, l.looks, timedOut = n.now+n.timeoutOf(q), 0, false
			}
			w.grant(id, p, vc)
		case timedOut && n.mayEscape(p) && w.escape(id, p, l):
		default:
			l.keep(p, q, vc)
			wakeAt, risk = min(wakeAt, at), risk || n.mayEscape(p)
			l.last, place = id, &p.waiter
			continue
		}
		*place = p.waiter
		l.flits -= p.flits
	}
	if !risk {
		l.deadline = never
	}
	if !q.queued {
		l.passed = 0
	}
	w.wake(queue, min(wakeAt, max(l.deadline, q.freeAt)))
}

// escape takes a packet out of a queue that has timed out, if its escape route has room now or it has waited too long for that.
func (w *vcAllocator) escape(id packetID, p *packet, l *requestQueue) bool {
	n := w.n
	if l.looks >= n.jamLooks {
		p.state |= jammed
	}
	if overdue := l.looks >= lastLook; overdue || n.turnsHome(p) || n.isStranded(p, l.looks) {
		if overdue {
			l.looks = 0
		}
		n.commitToEscape(p)
		w.requests.add(n.now, n.now, id)
		return true
	}
	out := n.escapeHop(p)
	if out < 0 || w.waiting[out].blocked&escapeVC != 0 {
		return false
	}
	c, wanted := &n.channels[out], p.out
	p.out = out
	vc, _ := w.owner.choose(p, c, escapeVC)
	if vc < 0 {
		p.out = wanted
		return false
	}
	n.divert(p)
	w.grant(id, p, vc)
	return true
}

func (w *vcAllocator) requestAgain(d Device) {
	n := w.n
	for c := n.hardware.first[d]; c < n.hardware.first[d+1]; c++ {
		w.recall(c, d)
		if n.hardware.Devices[n.channels[c].to].Kind == Processor {
			w.recall(n.endQueueOf(c), d)
		}
	}
}

// recall makes the packets of one device leave a queue and ask again.
func (w *vcAllocator) recall(queue int32, d Device) {
	n := w.n
	q, l := &n.channels[queue], &w.waiting[queue]
	if !q.queued {
		return
	}
	for place := &l.first; *place != 0; {
		id := *place
		p := &n.packets[id]
		if Device(p.At) != d {
			l.last, place = id, &p.waiter
			continue
		}
		*place = p.waiter
		l.flits -= p.flits
		p.state &^= offered
		w.requests.add(n.now, n.now, id)
	}
	if l.first == 0 {
		*l, q.queued = emptyQueue, false
	}
}

// eachWaiter visits the queues in the order of their channels.
func (w *vcAllocator) eachWaiter(visit func(packetID, *packet)) {
	for c := range w.waiting {
		for id := w.waiting[c].first; id != 0; id = w.n.packets[id].waiter {
			visit(id, &w.n.packets[id])
		}
	}
}

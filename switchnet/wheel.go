package switchnet

import "slices"

// wheel holds events by cycle, and those of one cycle in the order in which they were added.
// It grows to reach its farthest event.
type wheel[T ~int32 | controlPacket] struct {
	slots [][]T // a power of two; cycle c is at c mod len
}

func (w *wheel[T]) reset() {
	if w.slots == nil {
		const slots, room = 64, 16 // with some room from the start, rare events do not allocate long into a run
		w.slots = slices.Collect(slices.Chunk(make([]T, slots*room), room))
	}
	for i := range w.slots {
		w.slots[i] = w.slots[i][:0]
	}
}

func (w *wheel[T]) add(now, at Cycle, event T) {
	w.cover(now, at)
	w.put(at, event)
}

// cover and put are the halves of add. Unlike the whole, the compiler inlines them in a hot path.
func (w *wheel[T]) cover(now, at Cycle) {
	if int(at-now) >= len(w.slots) {
		w.reach(now, at)
	}
}

func (w *wheel[T]) put(at Cycle, event T) {
	s := &w.slots[uint(uint32(at))&uint(len(w.slots)-1)]
	*s = append(*s, event)
}

func (w *wheel[T]) slot(at Cycle) *[]T { return &w.slots[int(at)&(len(w.slots)-1)] }

// take removes a cycle's events. They stay readable while later ones are added.
func (w *wheel[T]) take(now Cycle) []T {
	s := w.slot(now)
	events := *s
	*s = (*s)[:0]
	return events
}

func (w *wheel[T]) reach(now, at Cycle) {
	old := *w
	size := len(old.slots)
	for size <= int(at-now) {
		size *= 2
	}
	w.slots = make([][]T, size)
	for c := now; c < now+Cycle(len(old.slots)); c++ {
		*w.slot(c) = *old.slot(c)
	}
}

// agendaSlots is the length of one turn of an agenda.
const agendaSlots = 1024

// agenda holds alarms that may lie far ahead. One that is not due yet stays for another turn.
type agenda struct {
	first  [agendaSlots]int32 // 0 ends a list
	alarms []alarm            // alarms[0] is unused
}

type alarm struct {
	due  Cycle
	next int32
}

func (a *agenda) set(id int32, due Cycle) {
	first := &a.first[uint32(due)%agendaSlots]
	a.alarms[id] = alarm{due, *first}
	*first = id
}

// take removes the alarms that are due now, and returns the first of their list. The others keep their order,
// so skipping a cycle in which none is due changes nothing.
func (a *agenda) take(now Cycle) (first int32) {
	last := &first
	for place := &a.first[uint32(now)%agendaSlots]; *place != 0; {
		id := *place
		if at := &a.alarms[id]; at.due == now {
			*place, *last, last = at.next, id, &at.next
		} else {
			place = &at.next
		}
	}
	*last = 0
	return first
}

// earliest returns when the next alarm is due, or never.
func (a *agenda) earliest() Cycle {
	due := never
	for _, id := range a.first {
		for ; id != 0; id = a.alarms[id].next {
			due = min(due, a.alarms[id].due)
		}
	}
	return due
}

// queue is a first-in, first-out list.
type queue[T loss | notice | probation | uint32] struct {
	items []T
	head  int
}

func (q *queue[T]) reset()       { q.items, q.head = q.items[:0], 0 }
func (q *queue[T]) waiting() []T { return q.items[q.head:] }
func (q *queue[T]) push(item T)  { q.items = append(q.items, item) }

func (q *queue[T]) pop() T {
	item := q.items[q.head]
	q.head++
	if 2*q.head >= len(q.items) {
		q.items, q.head = q.items[:copy(q.items, q.waiting())], 0
	}
	return item
}

package ranks

import (
	"iter"
	"slices"

	"github.com/tritnet/tritnet/internal/program"
)

// inbox holds a rank's receives and messages that have no match yet. Matching takes constant time on average, however many wait.
type inbox struct{ posted, unexpected backlog }

// arrive returns the oldest receive that takes a message, or else keeps the message.
func (b *inbox) arrive(e envelope) (program.Op, bool) {
	at, sure := b.posted.scan(func(pattern envelope) bool { return pattern.takes(e) })
	for w := wildcards(0); !sure && w <= anyOfBoth; w++ {
		if found := b.posted.lookUp(0, e.with(w)); found != none && (at == none || found < at) {
			at = found
		}
	}
	if at == none {
		b.unexpected.add(program.Op{Peer: e.from, Tag: e.tag}, e.iteration)
		return program.Op{}, false
	}
	return b.posted.take(at), true
}

// receive takes the oldest message that a receive matches, or else keeps the receive.
func (b *inbox) receive(op program.Op, iteration int64) bool {
	pattern := envelope{iteration, op.Tag, op.Peer}
	at, sure := b.unexpected.scan(pattern.takes)
	if !sure {
		at = b.unexpected.lookUp(pattern.wildcards(), pattern)
	}
	if at == none {
		b.posted.add(op, iteration)
		return false
	}
	b.unexpected.take(at)
	return true
}

// envelope is what is matched. That of a receive may hold program.Any.
type envelope struct {
	iteration, tag int64
	from           int32
}

type wildcards uint8

const (
	anySender wildcards = 1 << iota
	anyTag
	anyOfBoth = anySender | anyTag
)

func (e envelope) wildcards() (w wildcards) {
	if e.from == program.Any {
		w |= anySender
	}
	if e.tag == program.Any {
		w |= anyTag
	}
	return w
}

func (e envelope) with(w wildcards) envelope {
	if w&anySender != 0 {
		e.from = program.Any
	}
	if w&anyTag != 0 {
		e.tag = program.Any
	}
	return e
}

func (e envelope) takes(message envelope) bool { return message.with(e.wildcards()) == e }

func (e envelope) hash() uint32 {
	const golden = 0x9e3779b97f4a7c15
	return uint32(((uint64(e.iteration)*golden+uint64(e.tag))*golden + uint64(e.from)) * golden >> 32)
}

// backlog is a list, oldest first. As a rule one of the first matches, so an index is made only when none does.
type backlog struct {
	entries     []entry
	first, gone int32                 // the first that is not taken, and how many are
	indexes     *[anyOfBoth + 1]index // by the wildcards that are put into the envelopes
}

type entry struct {
	op        program.Op
	iteration int64 // or taken
}

const taken = -1

func (e *entry) envelope() envelope { return envelope{e.iteration, e.op.Tag, e.op.Peer} }

// index chains the entries whose envelopes have one hash. It covers the first len(next).
type index struct {
	chains map[uint32]chain
	next   []int32
}

type chain struct{ first, last int32 }

func (b *backlog) add(op program.Op, iteration int64) {
	b.entries = append(b.entries, entry{op, iteration})
}

// scan looks among the first few entries. It is not sure if none of those fits, and there are more.
func (b *backlog) scan(fits func(envelope) bool) (at int32, sure bool) {
	const few = 16
	end := min(b.first+few, int32(len(b.entries)))
	for at := b.first; at < end; at++ {
		if fits(b.entries[at].envelope()) {
			return at, true
		}
	}
	return none, int(end) == len(b.entries)
}

// lookUp returns the oldest entry that has an envelope once some wildcards are put in, or none.
func (b *backlog) lookUp(w wildcards, e envelope) int32 {
	x := b.index(w)
	c, ok := x.chains[e.hash()]
	if !ok {
		return none
	}
	for c.first != c.last && b.entries[c.first].iteration == taken {
		c.first = x.next[c.first]
		x.chains[e.hash()] = c
	}
	at := c.first
	for at != none && b.entries[at].envelope().with(w) != e {
		at = x.next[at]
	}
	return at
}

// index returns one that covers all entries.
func (b *backlog) index(w wildcards) *index {
	if b.indexes == nil {
		b.indexes = new([anyOfBoth + 1]index)
	}
	x := &b.indexes[w]
	if x.chains == nil {
		x.chains = map[uint32]chain{}
	}
	for at := int32(len(x.next)); int(at) < len(b.entries); at++ {
		x.next = append(x.next, none)
		if b.entries[at].iteration == taken {
			continue
		}
		hash := b.entries[at].envelope().with(w).hash()
		c, ok := x.chains[hash]
		if ok {
			x.next[c.last] = at
		} else {
			c.first = at
		}
		x.chains[hash] = chain{c.first, at}
	}
	return x
}

// take removes an entry. The list closes up when most are gone.
func (b *backlog) take(at int32) program.Op {
	op := b.entries[at].op
	b.entries[at].iteration = taken
	b.gone++
	if 4*int(b.gone) > 3*len(b.entries) {
		*b = backlog{entries: slices.DeleteFunc(b.entries, func(e entry) bool { return e.iteration == taken })}
		return op
	}
	for b.entries[b.first].iteration == taken {
		b.first++
	}
	return op
}

func (b *backlog) all() iter.Seq[program.Op] {
	return func(yield func(program.Op) bool) {
		for _, e := range b.entries {
			if e.iteration != taken && !yield(e.op) {
				return
			}
		}
	}
}

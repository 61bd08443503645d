package verify

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/internal/recovery"
)

// This file holds a state of the recovery, and encodes it.

// mask is a set of parts or of nodes.
type mask uint64

func (m mask) has(i int32) bool { return m>>i&1 != 0 }

func (m mask) all(yield func(int32) bool) {
	for m != 0 && yield(int32(bits.TrailingZeros64(uint64(m)))) {
		m &= m - 1
	}
}

func maskOf(list []int32) (m mask) {
	for _, i := range list {
		m |= 1 << i
	}
	return m
}

// A clock is stopped, or else due plus the ticks that it has left.
const (
	stopped = 0
	due     = 1
)

// moment is one state of the whole machine.
type moment struct {
	broken          byte // see store
	failed          mask
	faults, repairs int      // so far
	stations        []uint32 // by device: a number in the catalogue
	timers          []uint8  // clocks, by device and timer
	flights         flights
	changes         []change // of those that share a link, the oldest first
}

// change is the death or return of some links, which their ends have yet to notice.
type change struct {
	links mask
	works bool
	left  uint8 // the clock of its deadline
}

// addChange keeps unrelated changes in one order, so that the order of their causes makes no further state.
func (m *moment) addChange(c change) {
	at := len(m.changes)
	for at > 0 && m.changes[at-1].links&c.links == 0 && m.changes[at-1].links > c.links {
		at--
	}
	m.changes = slices.Insert(m.changes, at, c)
}

// flight is a packet on a link.
type flight struct {
	port   int32  // that sent it
	left   uint8  // the clock of its deadline
	packet uint32 // a number in the catalogue
}

// flights is sorted by port, and then oldest first.
type flights []flight

func (q *flights) add(f flight) {
	at := len(*q)
	for at > 0 && (*q)[at-1].port > f.port {
		at--
	}
	*q = slices.Insert(*q, at, f)
}

func (q flights) oldest(port int32) int {
	return slices.IndexFunc(q, func(f flight) bool { return f.port == port })
}

func (q *flights) take(port int32) flight {
	at := q.oldest(port)
	f := (*q)[at]
	*q = slices.Delete(*q, at, at+1)
	return f
}

// clocks visits those that a tick moves or must wait for. A routes timer may expire late, and so is none once it is due.
func (m *moment) clocks(visit func(*uint8)) {
	for i, left := range m.timers {
		if left > due || left == due && recovery.Timer(i%recovery.Timers) != recovery.RoutesTimer {
			visit(&m.timers[i])
		}
	}
	for i := range m.flights {
		if m.flights[i].left != stopped {
			visit(&m.flights[i].left)
		}
	}
	for i := range m.changes {
		visit(&m.changes[i].left)
	}
}

// canTick reports whether a clock runs and none is due.
func (m *moment) canTick() bool {
	runs, waits := false, false
	m.clocks(func(left *uint8) { runs, waits = true, waits || *left == due })
	return runs && !waits
}

func (m *moment) tick() { m.clocks(func(left *uint8) { *left-- }) }

func (m *moment) atRest() bool {
	return len(m.flights)+len(m.changes) == 0 && slices.Max(m.timers) == stopped
}

func (m *moment) copy(from *moment) {
	*m = moment{
		from.broken, from.failed, from.faults, from.repairs,
		append(m.stations[:0], from.stations...), append(m.timers[:0], from.timers...),
		append(m.flights[:0], from.flights...), append(m.changes[:0], from.changes...),
	}
}

func (m *moment) encode(b []byte) []byte {
	b = appendNumbers(append(append(b, m.broken), m.timers...), uint64(m.failed), uint64(m.faults), uint64(m.repairs))
	for _, s := range m.stations {
		b = appendNumbers(b, uint64(s))
	}
	b = appendNumbers(b, uint64(len(m.flights)))
	for _, f := range m.flights {
		b = appendNumbers(b, uint64(f.port), uint64(f.left), uint64(f.packet))
	}
	for _, c := range m.changes {
		b = appendNumbers(b, uint64(c.links), uint64(c.left), uint64(bit(c.works)))
	}
	return b
}

func (m *moment) decode(b []byte, devices int) {
	m.broken, m.timers, b = b[0], append(m.timers[:0], b[1:][:recovery.Timers*devices]...), b[1+recovery.Timers*devices:]
	next := func() (x uint64) {
		x, b = uvarint(b)
		return x
	}
	m.failed, m.faults, m.repairs, m.stations = mask(next()), int(next()), int(next()), m.stations[:0]
	for range devices {
		m.stations = append(m.stations, uint32(next()))
	}
	m.flights, m.changes = m.flights[:0], m.changes[:0]
	for range next() {
		m.flights = append(m.flights, flight{int32(next()), uint8(next()), uint32(next())})
	}
	for len(b) > 0 {
		m.changes = append(m.changes, change{links: mask(next()), left: uint8(next()), works: next() != 0})
	}
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// station is the state of one device, with what the checker knows of it.
type station struct {
	recovery.Device
	ports []recovery.PortState
	nodes mask // that it serves
	under mask // of a processor that may serve: the members of the view that it last committed
}

func (w *recovering) stationAt(m *moment, d int32) *station { return &w.stations.list[m.stations[d]] }

func (w *recovering) portsOf(d int32) []recovery.PortState {
	first := w.devices.Wiring.First
	return w.devices.Ports[first[d]:first[d+1]]
}

// wake readies a device for a step, and file records what the step made of it.
func (w *recovering) wake(d int32) {
	w.acting = *w.stationAt(&w.next, d)
	w.devices.Devices[d] = w.acting.Device
	copy(w.portsOf(d), w.acting.ports)
}

func (w *recovering) file(d int32) {
	s := &w.devices.Devices[d]
	b := appendNumbers(w.stations.key[:0], uint64(w.acting.nodes), uint64(w.acting.under),
		uint64(s.Phase), uint64(s.Lease), uint64(s.Parent+1), uint64(s.Awaited), uint64(maskOf(s.Dead)))
	b = appendView(appendRecord(appendRecord(appendEpoch(b, s.Epoch), s.Record), s.Gathered), s.View)
	for _, p := range w.portsOf(d) {
		b = append(b, byte(p))
	}
	w.next.stations[d] = w.stations.number(b, func() station {
		s.Dead = slices.Clip(s.Dead) // many steps will append to it
		return station{*s, slices.Clone(w.portsOf(d)), w.acting.nodes, w.acting.under}
	})
}

// catalogue numbers the values that many states share, by keys that say all about them.
type catalogue[T any] struct {
	list    []T
	numbers map[string]uint32
	key     []byte // scratch
	bytes   int64
}

// entryBytes guesses what a value takes beside its key.
const entryBytes = 400

func (c *catalogue[T]) number(key []byte, value func() T) uint32 {
	c.key = key
	n, known := c.numbers[string(key)]
	if !known {
		if c.numbers == nil {
			c.numbers = map[string]uint32{}
		}
		n = uint32(len(c.list))
		c.numbers[string(key)], c.list, c.bytes = n, append(c.list, value()), c.bytes+entryBytes+int64(len(key))
	}
	return n
}

func appendNumbers(b []byte, numbers ...uint64) []byte {
	for _, x := range numbers {
		b = binary.AppendUvarint(b, x)
	}
	return b
}

func appendEpoch(b []byte, e recovery.Epoch) []byte {
	return appendNumbers(b, uint64(e.Number), uint64(e.Root))
}

func appendRecord(b []byte, r *recovery.Record) []byte {
	if r == nil {
		return append(b, 0)
	}
	b = appendSession(appendNumbers(b, uint64(1+len(r.Tried))), r.Formed)
	for _, s := range r.Tried {
		b = appendSession(b, s)
	}
	return b
}

func appendSession(b []byte, s *recovery.Session) []byte {
	return appendNumbers(appendEpoch(b, s.Epoch), s.Members[0])
}

// appendView leaves out Quorate, which a view is exactly if it has records.
func appendView(b []byte, v *recovery.View) []byte {
	if v == nil {
		return append(b, 0)
	}
	b = appendEpoch(appendNumbers(b, v.Members[0], uint64(maskOf(v.Dead)), uint64(v.Wait)), v.Epoch)
	return appendRecord(appendRecord(b, v.Adopted), v.Committed)
}

func appendPacket(b []byte, p *recovery.Packet) []byte {
	b = appendEpoch(appendNumbers(b, uint64(p.Kind), uint64(maskOf(p.Dead))), p.Epoch)
	return appendView(appendRecord(b, p.Record), p.View)
}

package ordering

import (
	"encoding/binary"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// serial is the sequence number of the views that a node sends to one neighbour. It wraps, so that even
// a corrupt value can be overtaken.
type serial uint32

// before reports whether a is older than b. Of two serials half a turn apart neither is.
func (a serial) before(b serial) bool { return int32(b-a) > 0 }

// serials is the sequence numbers at one end of a link.
type serials struct {
	sent  serial // of the view that it has told
	heard serial // of the view that it has cached
	echo  serial // of the peer's last message, even if that was refused as too old
}

// syncLink is one node's end of the exchange with one neighbour.
type syncLink struct {
	serials
	told  SyncView
	acked bool   // the peer holds told
	due   bool   // a message must go out
	asks  bool   // and it must be answered even if it brings nothing new
	wait  uint8  // ticks from one repeat of an unacknowledged view to the next
	quiet uint16 // ticks since told was new or repeated
}

// syncMessage is all that neighbours say to each other: the sender's view, and an acknowledgement of
// the receiver's.
type syncMessage struct {
	serials
	view SyncView
	asks bool // for an answer; any serial but the one last heard gets one anyway
}

func (l *syncLink) message() syncMessage { return syncMessage{l.serials, l.told, l.asks} }

// syncMessageBytes leaves room in one flit of the default size for the byte that a composition adds.
const syncMessageBytes = 15

var le = binary.LittleEndian

func (m syncMessage) put(b *[syncMessageBytes]byte) {
	le.PutUint64(b[0:], uint64(m.sent)|uint64(m.heard)<<32)
	le.PutUint32(b[8:], uint32(m.echo))
	le.PutUint16(b[12:], m.view.H())
	b[14] = byte(m.view) | bit(m.asks)<<7 // P, D and C take six bits
}

func parseSyncMessage(b []byte) syncMessage {
	numbers := serials{serial(le.Uint32(b)), serial(le.Uint32(b[4:])), serial(le.Uint32(b[8:]))}
	return syncMessage{numbers, SyncView(le.Uint16(b[12:]))<<16 | SyncView(b[14]&63), b[14]>>7 != 0}
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// show returns what a node tells a neighbour whose cached view is j. It is the node's state, with
// D given as F wherever no guard of that neighbour would notice the difference. Most neighbours
// then hear once a wave instead of three times.
func show(s SyncState, reader int, j SyncView) SyncView {
	noticing := pointing(AtReader) &^ coloured(s.C) // R3 waits for F
	switch {
	case s.D == FT:
		noticing |= pointing(AtNil) | coloured(s.C.next()) // R6, R5
	case s.P == Parent(reader):
		noticing = ^viewSet(0) // R0 and R2 wait for B
	}
	if j.kind()&noticing == 0 {
		s.D = F
	}
	return s.SeenBy(reader)
}

// phaseCounter follows each node's phase without wrapping, since with two or three phases any two
// values look consecutive.
type phaseCounter struct {
	modulus int
	phase   []uint16
	count   []int64 // phases entered since start; absent for a lost node
	low     int64   // the least count
	atLow   int     // nodes that have it
}

const absent = 1 << 62

func newPhaseCounter(nodes, modulus int) phaseCounter {
	return phaseCounter{modulus: modulus, phase: make([]uint16, nodes), count: make([]int64, nodes)}
}

// start begins with every served node in one phase.
func (c *phaseCounter) start(w protocol.World, phase uint16) {
	for n := range c.count {
		c.phase[n], c.count[n] = phase, 0
		if w.Presence(protocol.Node(n)) == protocol.Lost {
			c.count[n] = absent
		}
	}
	c.findLow()
}

// enter records a node's phase and reports whether Definition 1 allows it: a node may only go one
// phase on, and only when no node is behind it.
func (c *phaseCounter) enter(n protocol.Node, phase uint16) bool {
	if phase == c.phase[n] {
		return true
	}
	step := (int(phase) - int(c.phase[n]) + c.modulus) % c.modulus
	wasLow := c.count[n] == c.low
	c.phase[n] = phase
	c.count[n] += int64(step)
	if wasLow {
		c.atLow--
		if c.atLow == 0 {
			c.findLow()
		}
	}
	return wasLow && step == 1
}

func (c *phaseCounter) findLow() {
	c.low, c.atLow = slices.Min(c.count), 0
	for _, count := range c.count {
		c.atLow += int(bit(count == c.low))
	}
}

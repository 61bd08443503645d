package phasesync

import "encoding/binary"

// serial numbers the sights that a node shows to one neighbour. It wraps, so that no value, however
// corrupt, is too large to overtake.
type serial uint32

// before reports whether a is older than b. Of two serials half a turn apart neither is.
func (a serial) before(b serial) bool { return int32(b-a) > 0 }

// serials is one end's account of the exchange between two neighbours.
type serials struct {
	sent  serial // of the sight that it has told
	heard serial // of the sight that it has cached
	echo  serial // of the peer's last message, even if that was refused as too old
}

// link is one node's end of the exchange with one neighbour.
type link struct {
	serials
	told  Sight
	acked bool   // the peer holds told
	due   bool   // a message must go out
	asks  bool   // and it must be answered even if it brings nothing new
	wait  uint8  // ticks from one repeat of an unacknowledged sight to the next
	quiet uint16 // ticks since told was new or repeated
}

// message is all that neighbours say to each other: the sender's sight, and an acknowledgement of
// the receiver's.
type message struct {
	serials
	sight Sight
	asks  bool // for an answer; any serial but the one last heard gets one anyway
}

func (l *link) message() message { return message{l.serials, l.told, l.asks} }

// messageBytes leaves room in one flit for the byte that a composition adds.
const messageBytes = 15

var le = binary.LittleEndian

func (m message) put(b *[messageBytes]byte) {
	le.PutUint64(b[0:], uint64(m.sent)|uint64(m.heard)<<32)
	le.PutUint32(b[8:], uint32(m.echo))
	le.PutUint16(b[12:], m.sight.H())
	b[14] = byte(m.sight) | bit(m.asks)<<7 // P, D and C take six bits
}

func parseMessage(b []byte) message {
	numbers := serials{serial(le.Uint32(b)), serial(le.Uint32(b[4:])), serial(le.Uint32(b[8:]))}
	return message{numbers, Sight(le.Uint16(b[12:]))<<16 | Sight(b[14]&63), b[14]>>7 != 0}
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}

// show returns what a node tells a neighbour whose cached sight is j. It is the node's state, with
// D given as F wherever no guard of that neighbour would notice the difference. Most neighbours
// then hear once a wave instead of three times.
func show(s State, reader int, j Sight) Sight {
	noticing := pointing(AtReader) &^ coloured(s.C) // R3 waits for F
	switch {
	case s.D == FT:
		noticing |= pointing(AtNil) | coloured(s.C.next()) // R6, R5
	case s.P == Parent(reader):
		noticing = ^kinds(0) // R0 and R2 wait for B
	}
	if j.kind()&noticing == 0 {
		s.D = F
	}
	return s.SeenBy(reader)
}

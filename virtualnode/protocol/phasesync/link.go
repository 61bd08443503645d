package phasesync

import (
	"encoding/binary"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// serial numbers the sights that a node shows to one neighbour. It wraps, so that no value, however
// corrupt, is too large to overtake.
type serial uint32

// before reports whether a is older than b. Of two serials half a turn apart neither is.
func (a serial) before(b serial) bool { return int32(b-a) > 0 }

// link is one node's end of the exchange with one neighbour.
type link struct {
	peer  protocol.Node
	sent  serial // of told
	heard serial // of the cached sight of the peer
	told  Sight
	acked bool  // the peer holds told
	due   bool  // a message must go out
	wait  uint8 // ticks from one repeat of an unacknowledged message to the next
	quiet uint16
}

// message is all that neighbours say to each other: the sender's sight, and an acknowledgement of
// the receiver's.
type message struct {
	sent, heard serial
	sight       Sight
	asks        bool // for an acknowledgement
}

const (
	sightBytes   = 3
	messageBytes = 4 + 4 + sightBytes + 1
)

func (j Sight) append(b []byte) []byte {
	return append(b, byte(j.P)<<4|byte(j.D)<<2|byte(j.C), byte(j.H), byte(j.H>>8))
}

func parseSight(b []byte) Sight {
	return Sight{Pointer(b[0] >> 4), Direction(b[0] >> 2 & 3), Colour(b[0] & 3), binary.LittleEndian.Uint16(b[1:])}
}

func (m message) append(b []byte) []byte {
	b = binary.LittleEndian.AppendUint32(b, uint32(m.sent))
	b = binary.LittleEndian.AppendUint32(b, uint32(m.heard))
	return append(m.sight.append(b), bit(m.asks))
}

func parseMessage(b []byte) message {
	_ = b[messageBytes-1]
	return message{
		sent: serial(binary.LittleEndian.Uint32(b)), heard: serial(binary.LittleEndian.Uint32(b[4:])),
		sight: parseSight(b[8:]), asks: b[messageBytes-1] != 0,
	}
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
	sight := s.SeenBy(reader)
	notices := j.P == AtReader && j.C != s.C // R3 waits for F
	switch s.D {
	case FT:
		notices = notices || j.P == AtNil || j.C == s.C.next() // R6, R5
	case B:
		notices = notices || sight.P == AtReader // R0, R2
	}
	if !notices {
		sight.D = F
	}
	return sight
}

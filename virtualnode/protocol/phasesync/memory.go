package phasesync

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// The encoding is the state, then a record of fixed size for each link.
const (
	stateBytes = 4 + sightBytes
	linkBytes  = 4 + messageBytes + sightBytes + 1 + 1 + 2
)

func (n *node) Encode(b []byte) []byte {
	b = binary.LittleEndian.AppendUint32(b, uint32(n.state.P))
	b = Sight{D: n.state.D, C: n.state.C, H: n.state.H}.append(b)
	for i, l := range n.links {
		b = binary.LittleEndian.AppendUint32(b, uint32(l.peer))
		b = message{l.sent, l.heard, l.told, !l.acked}.append(b)
		b = append(n.seen[i].append(b), bit(l.due), l.wait)
		b = binary.LittleEndian.AppendUint16(b, l.quiet)
	}
	return b
}

func (n *node) Decode(b []byte) {
	own := parseSight(b[4:])
	n.state = State{Parent(binary.LittleEndian.Uint32(b)), own.D, own.C, own.H}
	n.links, n.seen = n.links[:0], n.seen[:0]
	for b = b[stateBytes:]; len(b) > 0; b = b[linkBytes:] {
		m, rest := parseMessage(b[4:]), b[4+messageBytes+sightBytes:]
		n.seen = append(n.seen, parseSight(b[4+messageBytes:]))
		n.links = append(n.links, link{
			peer: protocol.Node(binary.LittleEndian.Uint32(b)),
			sent: m.sent, heard: m.heard, told: m.sight, acked: !m.asks,
			due: rest[0] != 0, wait: rest[1], quiet: binary.LittleEndian.Uint16(rest[2:]),
		})
	}
	n.derive()
}

// Corrupt spares what the paper takes as given: who the neighbours are, and who is the root.
func (n *node) Corrupt(r *rand.Rand) {
	sight := func() Sight {
		return Sight{Pointer(r.IntN(4)), Direction(r.IntN(3)), Colour(r.IntN(3)), uint16(r.IntN(n.phases))}
	}
	own := sight()
	n.state = State{Parent(r.IntN(len(n.links)+1) - 1), own.D, own.C, own.H}
	if n.isRoot {
		n.state.P, n.state.D = Self, Direction(r.IntN(2))
	}
	for i := range n.links {
		n.seen[i] = sight()
		n.links[i] = link{
			peer: n.links[i].peer, sent: serial(r.Uint32()), heard: serial(r.Uint32()), told: sight(),
			acked: r.IntN(2) == 0, due: r.IntN(2) == 0, wait: uint8(r.Uint32()), quiet: uint16(r.IntN(int(n.refresh))),
		}
	}
	n.derive()
}

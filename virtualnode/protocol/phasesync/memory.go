package phasesync

import (
	"math/rand/v2"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// The encoding is the state, then a record for each neighbour.
const (
	stateBytes = 8
	linkBytes  = messageBytes + 14
)

func (n *node) Encode(b []byte) []byte {
	b = le.AppendUint32(b, uint32(n.state.P))
	b = le.AppendUint16(append(b, byte(n.state.D), byte(n.state.C)), n.state.H)
	for i, l := range n.links {
		var m [messageBytes]byte
		l.message().put(&m)
		b = le.AppendUint32(append(b, m[:]...), uint32(n.peers[i]))
		b = le.AppendUint32(b, uint32(n.seen[i]))
		b = le.AppendUint32(b, uint32(l.quiet)<<16|uint32(l.wait))
		b = append(b, bit(l.acked), bit(l.due))
	}
	return b
}

func (n *node) Decode(b []byte) {
	n.Reset()
	n.state = State{Parent(le.Uint32(b)), Direction(b[4]), Colour(b[5]), le.Uint16(b[6:])}
	for b = b[stateBytes:]; len(b) > 0; b = b[linkBytes:] {
		m, rest := parseMessage(b), b[messageBytes:]
		n.peers = append(n.peers, protocol.Node(le.Uint32(rest)))
		n.seen = append(n.seen, Sight(le.Uint32(rest[4:])))
		n.links = append(n.links, link{
			serials: m.serials, told: m.sight, asks: m.asks,
			wait: rest[8], quiet: le.Uint16(rest[10:]), acked: rest[12] != 0, due: rest[13] != 0,
		})
	}
	n.derive()
}

// Corrupt spares what the paper takes as given: who the neighbours are, and a fixed root.
func (n *node) Corrupt(r *rand.Rand) {
	sight := func() Sight {
		return sightOf(Pointer(r.IntN(4)), Direction(r.IntN(3)), Colour(r.IntN(3)), uint16(r.IntN(n.phases)))
	}
	own := sight()
	n.state = State{Parent(r.IntN(len(n.links)+1) - 1), own.D(), own.C(), own.H()}
	if n.isRoot || n.elected && r.IntN(len(n.links)+2) == 0 {
		n.state.P, n.state.D = Self, Direction(r.IntN(2))
	}
	for i := range n.links {
		n.seen[i] = sight()
		n.links[i] = link{
			serials: serials{serial(r.Uint32()), serial(r.Uint32()), serial(r.Uint32())}, told: sight(),
			acked: r.IntN(2) == 0, due: r.IntN(2) == 0, asks: r.IntN(2) == 0,
			wait: uint8(r.Uint32()), quiet: uint16(r.IntN(int(n.refresh))),
		}
	}
	n.derive()
}

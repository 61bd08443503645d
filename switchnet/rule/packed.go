package rule

import (
	"math/bits"

	"github.com/tritnet/tritnet/topology"
)

// packedCodes gives each digit of a code its own bits, so that codes are compared without division.
type packedCodes struct {
	codes
	width  int      // bits per packed digit
	lows   uint64   // the lowest bit of each
	packed []uint32 // by switch, last digit lowest
}

func newPackedCodes(g *topology.Graph) (packedCodes, error) {
	c, err := newCodes(g)
	if err != nil {
		return packedCodes{}, err
	}
	m := packedCodes{codes: c, width: bits.Len32(c.radix - 1), packed: make([]uint32, g.Order())}
	for i := range int(c.rank) {
		m.lows |= 1 << (i * m.width)
	}
	for v := 1; v < len(m.packed); v++ {
		m.packed[v] = m.packed[uint32(v)/c.radix]<<m.width | uint32(v)%c.radix
	}
	return m, nil
}

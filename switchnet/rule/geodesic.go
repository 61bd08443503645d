package rule

import (
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/topology"
)

// Geodesics computes shortest paths in a healthy de Bruijn graph from the codes alone.
//
// A path that keeps l digits of its first code, and moves them by s places, shifts them to one end,
// then to the other, and then into place. That takes 2(rank-l)-s hops. Keeping none takes rank hops.
type Geodesics struct{ packedCodes }

// NewGeodesics returns nil for a graph that has no codes.
func NewGeodesics(g *topology.Graph) *Geodesics {
	c, err := newPackedCodes(g)
	if err != nil {
		return nil
	}
	return &Geodesics{c}
}

// match has the lowest bit set of each digit of x that equals the digit s places further right in y.
func (m *Geodesics) match(x, y uint32, s int) uint64 {
	differ := uint64(x>>(s*m.width&31) ^ y)
	for i, d := 1, differ; i < m.width; i++ {
		differ |= d >> (i & 63)
	}
	return m.lows >> (s * m.width & 63) &^ differ
}

// longest returns the length of the longest run of digits in a match, and the right end of one.
func (m *Geodesics) longest(match uint64) (length, at int) {
	ends := uint64(0)
	for ; match != 0; match &= match >> (m.width & 63) {
		length, ends = length+1, match
	}
	return length, bits.TrailingZeros64(ends)
}

// Within returns the distance between two switches if that is at most limit, and else more than limit.
func (m *Geodesics) Within(from, to, limit int) int {
	x, y, rank := m.packed[from], m.packed[to], int(m.rank)
	least := min(rank, limit+1)
	// Moving digits by s places takes at least s hops.
	for s := 0; s < least; s++ {
		// Both directions go through one word, with a gap between them.
		runs := m.match(x, y, s) | m.match(y, x, s)<<32
		kept := (2*rank-s-least)/2 + 1 // the fewest that would be better
		for range kept - 1 {
			runs &= runs >> (m.width & 63)
		}
		for ; runs != 0; runs &= runs >> (m.width & 63) {
			least, kept = 2*(rank-kept)-s, kept+1
		}
	}
	return least
}

// Path appends the switches after from on a shortest path. The salt chooses among such paths.
func (m *Geodesics) Path(path []int, from, to int, salt uint32) []int {
	// By default it keeps no digit, and moves them all out in one direction or the other.
	rank, flip := int(m.rank), Toss(salt, 0, 2) == 0
	least, ties, kept, moved, right := rank, 1, 0, rank, 0
	for i := range 2 * rank {
		x, y, s := m.packed[from], m.packed[to], i/2
		if i%2 == 1 {
			x, y = y, x
		}
		l, at := m.longest(m.match(x, y, s))
		hops := 2*(rank-l) - s
		if l == 0 || hops > least {
			continue
		}
		if hops < least {
			least, ties = hops, 0
		}
		if ties++; Toss(salt, i+1, ties) == 0 {
			flip, kept, moved, right = i%2 == 1, l, s, at/m.width
		}
	}
	// The kept digits move right from x to y, where they have `right` digits after them.
	x, y, start := uint32(from), uint32(to), len(path)
	if flip {
		x, y = y, x
	}
	path = append(path, int(x))
	left := rank - kept - moved - right
	digitOfY := func(place int) uint32 {
		if place >= rank {
			return uint32(Toss(salt, -place, int(m.radix))) // it will be shifted out again
		}
		return y / m.powers[place] % m.radix
	}
	for i := range left {
		x = m.left(x, digitOfY(2*rank+i))
		path = append(path, int(x))
	}
	for i := range rank - kept {
		x = m.right(x, digitOfY(right+kept+i))
		path = append(path, int(x))
	}
	for i := range right {
		x = m.left(x, digitOfY(right-1-i))
		path = append(path, int(x))
	}
	if flip {
		slices.Reverse(path[start:])
	}
	return slices.Delete(path, start, start+1)
}

// Group holds up to 64 switches, one bit of a word each. It has a word for each place and digit.
type Group []uint64

// NewGroup returns that of some switches. The first has the lowest bit.
func (m *Geodesics) NewGroup(switches []int) Group {
	g := make(Group, m.rank*m.radix)
	for i, v := range switches {
		for place := range m.rank {
			g[place*m.radix+uint32(v)/m.powers[place]%m.radix] |= 1 << i
		}
	}
	return g
}

// Paths holds, by a number of hops, some members of a Group that have a path of that length.
// Each member first appears at its distance.
type Paths [32]uint64

// FromGroup finds the distances of all members of a group to a switch at once.
func (m *Geodesics) FromGroup(paths *Paths, g Group, to int) {
	rank, radix := int(m.rank), int(m.radix)
	var digits [32]int
	for place, y := 0, m.packed[to]; place < rank; place, y = place+1, y>>(m.width&31) {
		digits[place&31] = int(y & (1<<(m.width&31) - 1))
	}
	*paths = Paths{}
	for _, members := range g[:radix] {
		paths[rank] |= members
	}
	var back, forth [32]uint64
	for s := 1 - rank; s < rank; s++ {
		// So many digits face each other. Only a run of more than half saves hops, and each such run covers the middle.
		own, other, facing := g[max(s, 0)*radix:], digits[max(-s, 0):], rank-max(s, -s)
		middle, run := facing/2, ^uint64(0)
		for i := middle; i < facing; i++ {
			run &= own[i*radix+other[i]]
			forth[i&31] = run
		}
		run = forth[middle&31]
		back[middle&31] = run
		for i := middle - 1; i >= 0; i-- {
			run &= own[i*radix+other[i]]
			back[i&31] = run
		}
		for length := middle + 1; length <= facing; length++ {
			found := uint64(0)
			for i := 0; i+length <= facing; i++ {
				found |= back[i&31] & forth[(i+length-1)&31]
			}
			paths[(rank+facing-2*length)&31] |= found
		}
	}
}

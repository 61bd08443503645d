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

// Path appends the switches after from on a shortest path, which must have so many hops. The salt chooses among such paths.
func (m *Geodesics) Path(path []int, from, to, hops int, salt uint32) []int {
	// By default it keeps no digit, and moves them all out in one direction or the other.
	rank, flip := int(m.rank), Toss(salt, 0, 2) == 0
	ties, kept, moved, right := hops/rank, 0, rank, 0
	for s := hops % 2; s <= hops && s < rank; s += 2 {
		l := rank - (hops+s)/2
		runs := m.match(m.packed[from], m.packed[to], s) | m.match(m.packed[to], m.packed[from], s)<<32
		for range l - 1 {
			runs &= runs >> (m.width & 63)
		}
		for i := 0; runs != 0; i, runs = i+1, runs>>32 {
			if uint32(runs) == 0 {
				continue
			}
			if ties++; Toss(salt, 2*s+i+1, ties) == 0 {
				flip, kept, moved, right = i == 1, l, s, bits.TrailingZeros64(runs)/m.width
			}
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

// Nearest returns those of some members of a group that are nearest to a switch, and their distance.
func (m *Geodesics) Nearest(g Group, among uint64, to int) (nearest uint64, hops int) {
	rank, radix := int(m.rank), int(m.radix)
	var digits [32]int
	for place, y := 0, m.packed[to]; place < rank; place, y = place+1, y>>(m.width&31) {
		digits[place&31] = int(y & (1<<(m.width&31) - 1))
	}
	nearest, hops = among, rank
	var back, forth [32]uint64
	// Moving digits by s places takes at least s hops.
	for i := 1; i/2 <= min(hops, rank-1); i++ {
		s, own, other := i/2, g, digits[:]
		if i%2 == 0 {
			own = g[s*radix:]
		} else {
			other = digits[s:]
		}
		// So many digits face each other. Only a run of more than half saves hops, and each such run covers the middle.
		facing := rank - s
		middle, run := facing/2, among
		for j := middle; j < facing; j++ {
			run &= own[j*radix+other[j]]
			forth[j&31] = run
		}
		run = among
		for j := middle; j >= 0; j-- {
			run &= own[j*radix+other[j]]
			back[j&31] = run
		}
		for length := max(middle+1, (2*rank-s-hops+1)/2); length <= facing; length++ {
			found := uint64(0)
			for j := 0; j+length <= facing; j++ {
				found |= back[j&31] & forth[(j+length-1)&31]
			}
			if found == 0 {
				break
			}
			if 2*(rank-length)-s < hops {
				nearest, hops = 0, 2*(rank-length)-s
			}
			nearest |= found
		}
	}
	return nearest, hops
}

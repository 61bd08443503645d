package route

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// shiftSearch searches the switches of a de Bruijn graph breadth first, from both ends. It computes the neighbours
// from the codes and marks switches by single bits, so it stays in the cache where a bidirectional does not.
type shiftSearch struct {
	radix, high uint32   // high is the value of a code's first digit
	closed      []uint16 // by switch: its shifts whose links do not work, as neighbour numbers them
	first       []int32  // by switch: its first channel if port applies to it, or NoChannel
	sides       [2]shiftSide

	total   int32    // the delay of the best route so far
	meeting [2]int32 // its visit on each side
}

type shiftSide struct {
	seen   []uint64
	visits []shiftVisit // by ascending delay
	next   int          // the first that has yet to be expanded
}

type shiftVisit struct {
	at, delay int32
	parent    int32 // a visit, or the complement of an access's index
}

// maxShiftRadix lets the shifts of a switch fit shiftSearch.closed.
const maxShiftRadix = 8

// hasShifts is false for a graph without codes, or with too many digits.
func hasShifts(g *Graph) bool {
	radix := g.Topology.Spec().ShiftRadix()
	return radix > 0 && radix <= maxShiftRadix
}

// newShiftSearch returns nil unless hasShifts.
func newShiftSearch(g *Graph) *shiftSearch {
	if !hasShifts(g) {
		return nil
	}
	radix := g.Topology.Spec().ShiftRadix()
	s := &shiftSearch{radix: uint32(radix), high: uint32(g.Switches / radix), closed: make([]uint16, g.Switches)}
	for i := range s.sides {
		s.sides[i].seen = make([]uint64, (g.Switches+63)/64)
	}
	s.first = slices.Clone(g.First[:g.Switches])
	var around [2 * maxShiftRadix]uint32
	for v := range uint32(g.Switches) {
		s.neighbours(v, &around)
		ports := g.From(Device(v))
		for _, to := range around[:2*radix] {
			if i := int(s.port(v, to)); i >= len(ports) || ports[i].To != Device(to) {
				s.first[v] = NoChannel
			}
		}
	}
	return s
}

// port counts the shifts of a switch that are less than one of them. Nearly all switches have their channels in that order.
func (s *shiftSearch) port(from, to uint32) int32 {
	left, right, radix := int32(from%s.high*s.radix), int32(from/s.radix), int32(s.radix)
	return min(max(int32(to)-left, 0), radix) + (int32(to+s.high)-1-right)/int32(s.high)
}

// neighbours lists the left shifts of a switch and then the right ones. Some may be equal, or the switch itself.
func (s *shiftSearch) neighbours(v uint32, into *[2 * maxShiftRadix]uint32) {
	left, right := v%s.high*s.radix, v/s.radix
	for digit := range s.radix {
		into[digit%maxShiftRadix], into[(s.radix+digit)%(2*maxShiftRadix)] = left+digit, right+digit*s.high
	}
}

// setOpen notes whether the channel between two switches works.
func (s *shiftSearch) setOpen(from, to Device, open bool) {
	var around [2 * maxShiftRadix]uint32
	s.neighbours(uint32(from), &around)
	for i, v := range around[:2*s.radix] {
		if Device(v) != to {
			continue
		}
		s.closed[from] |= 1 << i
		if open {
			s.closed[from] &^= 1 << i
		}
	}
}

// path finds a fastest way from one of some accesses to one of some others, and appends its switches after the first.
// It reports false if there is none, or if the accesses of one end differ by more than a hop.
func (s *shiftSearch) path(path []int, ends [2][]access, hop int32, salt uint32) (_ []int, first, last access, found bool) {
	s.total = math.MaxInt32
	if !s.seed(0, ends[0], hop, salt) || !s.seed(1, ends[1], hop, salt) {
		return path, first, last, false
	}
	s.run(hop, salt)
	if s.total == math.MaxInt32 {
		return path, first, last, false
	}
	start, v := len(path), s.sides[0].visits[s.meeting[0]]
	for ; v.parent >= 0; v = s.sides[0].visits[v.parent] {
		path = append(path, int(v.at))
	}
	slices.Reverse(path[start:])
	first = ends[0][^v.parent]
	for v = s.sides[1].visits[s.meeting[1]]; v.parent >= 0; {
		v = s.sides[1].visits[v.parent]
		path = append(path, int(v.at))
	}
	return path, first, ends[1][^v.parent], true
}

// seed begins a side. The first of equal ways wins, so the salt says where to begin.
func (s *shiftSearch) seed(side int, ways []access, hop int32, salt uint32) bool {
	own := &s.sides[side]
	for _, v := range own.visits {
		own.seen[v.at>>6] = 0
	}
	own.visits, own.next = own.visits[:0], 0
	if len(ways) == 0 {
		return false
	}
	start := rule.Toss(salt, -1-side, len(ways))
	for i := range ways {
		i = (start + i) % len(ways)
		own.visits = append(own.visits, shiftVisit{int32(ways[i].to), ways[i].delay, ^int32(i)})
	}
	seeds := own.visits
	slices.SortStableFunc(seeds, func(a, b shiftVisit) int { return cmp.Compare(a.delay, b.delay) })
	even := seeds[len(seeds)-1].delay-seeds[0].delay <= hop
	own.visits = own.visits[:0]
	for _, v := range seeds {
		if own.has(uint32(v.at)) {
			continue
		}
		own.seen[v.at>>6] |= 1 << (v.at & 63)
		own.visits = append(own.visits, v)
		if side == 1 && s.sides[0].has(uint32(v.at)) {
			s.meet(side)
		}
	}
	return even
}

func (s *shiftSide) has(v uint32) bool { return s.seen[v>>6]>>(v&63)&1 != 0 }

// meet weighs the route through a side's last visit. If the other side has expanded that switch, they have met before.
func (s *shiftSearch) meet(side int) {
	own, other := &s.sides[side], &s.sides[1-side]
	v := own.visits[len(own.visits)-1]
	for i := other.next; i < len(other.visits) && v.delay+other.visits[i].delay < s.total; i++ {
		if other.visits[i].at == v.at {
			s.total = v.delay + other.visits[i].delay
			s.meeting[side], s.meeting[1-side] = int32(len(own.visits)-1), int32(i)
		}
	}
}

// run widens the smaller front by a hop at a time, until no better meeting is possible.
func (s *shiftSearch) run(hop int32, salt uint32) {
	var around [2 * maxShiftRadix]uint32
	for {
		side := 0
		if a, b := &s.sides[0], &s.sides[1]; len(b.visits)-b.next < len(a.visits)-a.next {
			side = 1
		}
		own, other := &s.sides[side], &s.sides[1-side]
		if own.next == len(own.visits) {
			return
		}
		for end := len(own.visits); own.next < end; own.next++ {
			from := own.visits[own.next]
			if from.delay+hop+other.visits[other.next].delay >= s.total {
				return
			}
			s.neighbours(uint32(from.at), &around)
			open := (1<<(2*s.radix) - 1) &^ uint32(s.closed[from.at])
			start := rule.Toss(salt, int(from.at), int(2*s.radix))
			for left := bits.RotateLeft32(open, -start); left != 0; left &= left - 1 {
				v := around[(start+bits.TrailingZeros32(left))%len(around)]
				if own.has(v) {
					continue
				}
				own.seen[v>>6] |= 1 << (v & 63)
				own.visits = append(own.visits, shiftVisit{int32(v), from.delay + hop, int32(own.next)})
				if other.has(v) {
					s.meet(side)
				}
			}
		}
	}
}

package rule

import (
	"math"
	"math/bits"

	"github.com/tritnet/tritnet/topology"
)

// Trees are the shift trees of a de Bruijn graph. There is one for each digit: a code's parent is the
// code shifted left with that digit appended, so the root repeats the digit.
//
// What remains of a code without the tree's digits at its end is its stem. The stem's length is
// the code's depth, and its suffixes are the stems of its ancestors.
type Trees struct {
	packedCodes
	digitsIn [33]uint8 // by a number of bits: the whole digits in them, at most rank
}

// NewTrees returns an error for a graph that has no codes.
func NewTrees(g *topology.Graph) (*Trees, error) {
	c, err := newPackedCodes(g)
	if err != nil {
		return nil, err
	}
	t := &Trees{packedCodes: c}
	for i := range t.digitsIn {
		t.digitsIn[i] = uint8(min(i/c.width, int(c.rank)))
	}
	return t, nil
}

// Count returns the number of trees. Their digits count from 0.
func (t *Trees) Count() int { return int(t.radix) }

// Root returns the switch at the root of a tree.
func (t *Trees) Root(digit int) int { return digit * ((len(t.packed) - 1) / int(t.radix-1)) }

// Parent returns that of a switch in a tree. The root is its own.
func (t *Trees) Parent(v, digit int) int { return int(t.left(uint32(v), uint32(digit))) }

// zeros counts the digits at the end of a packed code that are 0.
func (t *Trees) zeros(packed uint32) int { return int(t.digitsIn[bits.TrailingZeros32(packed)]) }

// stem returns a switch's stem, each of its digits XORed with the tree's, and its depth.
func (t *Trees) stem(v, digit int) (stem uint32, depth int) {
	stem = t.packed[v] ^ uint32(t.lows)*uint32(digit)
	tail := t.zeros(stem)
	return stem >> (tail * t.width & 31), int(t.rank) - tail
}

// Distance counts the hops between two switches in a tree.
func (t *Trees) Distance(from, to, digit int) int {
	a, depthA := t.stem(from, digit)
	b, depthB := t.stem(to, digit)
	return depthA + depthB - 2*min(t.zeros(a^b), depthA, depthB)
}

// Step returns the next switch on the way to another in a tree.
func (t *Trees) Step(from, to, digit int) int {
	a, depthA := t.stem(from, digit)
	b, depthB := t.stem(to, digit)
	if depthA > min(t.zeros(a^b), depthB) {
		return t.Parent(from, digit)
	}
	return int(t.right(uint32(from), b>>(depthA*t.width&31)&(1<<t.width-1)^uint32(digit)))
}

// Best returns the tree with the shortest working way between two switches, and its hops.
// The salt decides among equals. The digit is negative if no tree has a way.
func (t *Trees) Best(from, to int, salt uint32, works func(digit int) bool) (digit, hops int) {
	digit, hops = -1, math.MaxInt
	ties := 0
	for d := range t.Count() {
		distance := t.Distance(from, to, d)
		if distance > hops || !works(d) {
			continue
		}
		if distance < hops {
			hops, ties = distance, 0
		}
		if ties++; Toss(salt, d, ties) == 0 {
			digit = d
		}
	}
	return digit, hops
}

type tree struct{ *Trees }

// Tree makes the rule that follows one of the [Trees].
//
// A packet takes the tree with the shortest working route, and keeps to it while that works.
// Where no tree has one, it takes a hop of the shortest route and looks again.
// A rule sees only switches, so unlike the routing that is built in, this one takes no tunnel.
func Tree(g *topology.Graph) (Rule, error) {
	t, err := NewTrees(g)
	return tree{t}, err
}

// joins reports whether the way between two switches in a tree works.
func (t tree) joins(from, to, digit int, links Links) bool {
	if links.AllWork() {
		return true
	}
	for from != to {
		next := t.Step(from, to, digit)
		if !links.Works(from, next) {
			return false
		}
		from = next
	}
	return true
}

// Next keeps the digit of the packet's tree, plus one, in its memo.
func (t tree) Next(p *Packet, links Links) int {
	works := func(digit int) bool { return t.joins(p.At, p.Goal, digit, links) }
	digit := int(p.Memo) - 1
	if digit < 0 || !works(digit) {
		digit, _ = t.Best(p.At, p.Goal, p.Salt, works)
		p.Memo = uint32(digit + 1)
	}
	if digit < 0 {
		return Shortest
	}
	return t.Step(p.At, p.Goal, digit)
}

func (t tree) Hops(from, to int) int {
	hops := math.MaxInt
	for digit := range t.Count() {
		hops = min(hops, t.Distance(from, to, digit))
	}
	return hops
}

func (tree) Classes() int { return 0 }

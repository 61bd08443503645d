package rule

import "github.com/tritnet/tritnet/topology"

type tree struct {
	codes
	up, down []int // scratch for route
}

// Tree makes the rule that follows a shift tree. There is one for each digit: a code's parent is the
// code shifted left with that digit appended, so the root repeats the digit.
//
// A packet takes the tree with the shortest working route, and keeps to it while that works.
// Where no tree has one, it takes a hop of the shortest route and looks again.
func Tree(g *topology.Graph) (Rule, error) {
	c, err := newCodes(g)
	return &tree{codes: c}, err
}

// depth counts the steps from a code to the root of a digit's tree.
func (t *tree) depth(code, digit uint32) uint32 {
	d := t.rank
	for ; d > 0 && code%t.radix == digit; d-- {
		code /= t.radix
	}
	return d
}

// route lists the switches from one to another in a digit's tree. It is valid until the next call.
func (t *tree) route(from, to int, digit uint32) []int {
	a, b := uint32(from), uint32(to)
	depthA, depthB := t.depth(a, digit), t.depth(b, digit)
	t.up, t.down = append(t.up[:0], from), t.down[:0]
	for a != b {
		if depthA >= depthB {
			a, depthA = t.left(a, digit), depthA-1
			t.up = append(t.up, int(a))
		} else {
			t.down = append(t.down, int(b))
			b, depthB = t.left(b, digit), depthB-1
		}
	}
	for i := len(t.down) - 1; i >= 0; i-- {
		t.up = append(t.up, t.down[i])
	}
	return t.up
}

func works(route []int, links Links) bool {
	if links.AllWork() {
		return true
	}
	for i, to := range route[1:] {
		if !links.Works(route[i], to) {
			return false
		}
	}
	return true
}

// Next keeps the digit of the packet's tree, plus one, in its memo.
func (t *tree) Next(p *Packet, links Links) int {
	if p.Memo > 0 {
		if route := t.route(p.At, p.Goal, p.Memo-1); works(route, links) {
			return route[1]
		}
	}
	next, length, ties := Shortest, 0, 0
	p.Memo = 0
	for digit := range t.radix {
		route := t.route(p.At, p.Goal, digit)
		if next != Shortest && len(route) > length || !works(route, links) {
			continue
		}
		if len(route) != length {
			length, ties = len(route), 0
		}
		if ties++; Toss(p.Salt, int(digit), ties) == 0 {
			next, p.Memo = route[1], digit+1
		}
	}
	return next
}

func (t *tree) Hops(from, to int) int {
	hops := 2 * int(t.rank)
	for digit := range t.radix {
		hops = min(hops, len(t.route(from, to, digit))-1)
	}
	return hops
}

func (*tree) Classes() int { return 0 }

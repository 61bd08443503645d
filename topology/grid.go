package topology

import (
	"cmp"
	"slices"
)

// Grid returns the sizes of a mesh, torus, ring or hypercube, and whether its rows close into rings.
// A hypercube is a mesh with Rank sizes of 2. A row of 1 or 2 switches gains no link by closing.
// For other kinds, size is nil.
func (s Spec) Grid() (size []int, wraps bool) {
	switch s.Kind {
	case Hypercube:
		return slices.Repeat([]int{2}, s.Rank), false
	case Mesh, Torus, Ring:
		return s.Size, s.Kind != Mesh
	}
	return nil, false
}

// Limits on a grid. The rank is the highest within MaxLinks.
const (
	maxHypercubeRank = 19
	maxDimensions    = 20
)

func (s Spec) checkGrid() error {
	switch {
	case s.Kind == Hypercube:
		return checkRank(s.Rank, maxHypercubeRank)
	case s.Kind == Ring && len(s.Size) != 1:
		return Refuse(keySize, "a ring has one size, such as 16; for more dimensions use kind: torus")
	case len(s.Size) == 0 || len(s.Size) > maxDimensions:
		return Refuse(keySize, "a %s needs a size for each of 1 to %d dimensions, such as [8, 8]", s.Kind, maxDimensions)
	}
	order := 1
	for _, k := range s.Size {
		if k < 1 {
			return Refuse(keySize, "each size must be 1 or more, not %d", k)
		}
		if k > MaxSwitches/order {
			return Refuse(keySize, "%v is past the limit of %d switches; use smaller sizes", s.Size, MaxSwitches)
		}
		order *= k
	}
	if _, links := gridCounts(s); links > MaxLinks {
		return Refuse(keySize, "%v is past the limit of %d links; use smaller sizes or fewer dimensions", s.Size, MaxLinks)
	}
	return nil
}

// axis is one dimension of a grid.
type axis struct {
	size   int
	stride int  // the step in index between neighbours
	closed bool // a link joins the ends of each row
}

func axesOf(s Spec) []axis {
	size, wraps := s.Grid()
	var axes []axis
	stride := 1
	for _, k := range size {
		axes = append(axes, axis{k, stride, wraps && k > 2})
		stride *= k
	}
	return axes
}

func gridCounts(s Spec) (order, links int) {
	axes := axesOf(s)
	last := axes[len(axes)-1]
	order = last.stride * last.size
	for _, a := range axes {
		if links += order; !a.closed {
			links -= order / a.size
		}
	}
	return order, links
}

// buildGrid builds a checked spec. Each axis reaches less far than the stride of the next, so the links come out sorted.
func buildGrid(s Spec) *Graph {
	order, count := gridCounts(s)
	axes := axesOf(s)
	numbers := make([]Node, order)
	links := make([]Link, 0, count)
	for v := range order {
		numbers[v] = Node(v)
		for _, a := range axes {
			x := v / a.stride % a.size
			if x+1 < a.size {
				links = append(links, Link{A: int32(v), B: int32(v + a.stride)})
			}
			if x == 0 && a.closed {
				links = append(links, Link{A: int32(v), B: int32(v + (a.size-1)*a.stride)})
			}
		}
	}
	g := connect(numbers, links)
	g.shape = s
	return g
}

// gridDistances adds up the axes, since a shortest path moves along each on its own.
func gridDistances(axes []axis, order int64) (diameter int, sum int64) {
	for _, a := range axes {
		k := int64(a.size)
		longest, inRow := a.size-1, (k*k*k-k)/3
		if a.closed {
			longest, inRow = a.size/2, k*(k*k/4)
		}
		diameter += longest
		sum += inRow * (order / k) * (order / k)
	}
	return diameter, sum
}

// gridHalf marks the lower half of the switches, with the axes that are cheapest to cut as the leading digits.
func gridHalf(axes []axis, order int) []bool {
	axes = slices.Clone(axes)
	slices.SortStableFunc(axes, func(a, b axis) int {
		cuts := map[bool]int{false: 1, true: 2} // in each row
		return cmp.Compare(cuts[a.closed]*b.size, cuts[b.closed]*a.size)
	})
	half := make([]bool, order)
	for v := range half {
		place := 0
		for _, a := range axes {
			place = place*a.size + v/a.stride%a.size
		}
		half[v] = place < order/2
	}
	return half
}

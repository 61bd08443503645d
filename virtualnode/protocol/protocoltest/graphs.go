package protocoltest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// builder is a graph on consecutive node numbers.
type builder struct{ protocol.Graph }

func nodes(first, count int) *builder {
	b := &builder{protocol.Graph{Neighbours: make([][]protocol.Node, count)}}
	for n := range count {
		b.Numbers = append(b.Numbers, first+n)
	}
	return b
}

// link ignores a loop and a pair that is linked already.
func (b *builder) link(x, y int) {
	for _, ends := range [][2]int{{x, y}, {y, x}} {
		list, other := &b.Neighbours[ends[0]-b.Numbers[0]], protocol.Node(ends[1]-b.Numbers[0])
		if i, linked := slices.BinarySearch(*list, other); !linked && x != y {
			*list = slices.Insert(*list, i, other)
		}
	}
}

// Links returns a graph such as "0-1 1-2", on the nodes from 0 to the highest. It panics on other text.
func Links(links string) *protocol.Graph {
	var pairs [][2]int
	count := 1
	for link := range strings.FieldsSeq(links) {
		var x, y int
		if _, err := fmt.Sscanf(link, "%d-%d", &x, &y); err != nil {
			panic(fmt.Sprintf("protocoltest: %q is not a link such as 0-1", link))
		}
		pairs, count = append(pairs, [2]int{x, y}), max(count, x+1, y+1)
	}
	b := nodes(0, count)
	for _, p := range pairs {
		b.link(p[0], p[1])
	}
	return &b.Graph
}

func path(n int) *builder {
	b := nodes(0, n)
	for x := 1; x < n; x++ {
		b.link(x-1, x)
	}
	return b
}

// Path returns n nodes in a row.
func Path(n int) *protocol.Graph { return &path(n).Graph }

// Ring returns a path whose ends are linked.
func Ring(n int) *protocol.Graph {
	b := path(n)
	b.link(0, n-1)
	return &b.Graph
}

// Complete returns n nodes that are all linked.
func Complete(n int) *protocol.Graph {
	b := nodes(0, n)
	for x := range n {
		for y := range x {
			b.link(x, y)
		}
	}
	return &b.Graph
}

// Random returns a random tree on n nodes, with up to this many more links.
func Random(n, extraLinks int, seed uint64) *protocol.Graph {
	b, r := nodes(0, n), rand.New(rand.NewPCG(seed, 0))
	order := r.Perm(n)
	for i := 1; i < n; i++ {
		b.link(order[i], order[r.IntN(i)])
	}
	for range extraLinks {
		b.link(r.IntN(n), r.IntN(n))
	}
	return &b.Graph
}

// Excess returns the virtual nodes of the excess de Bruijn network of a rank.
func Excess(rank int) *protocol.Graph {
	top := 1 << (rank - 1)
	b := nodes(1-2*top, 4*top-1)
	for rest := 1 - top; rest < top; rest++ { // the number of all digits but one
		for first := -1; first <= 1; first++ {
			for last := -1; last <= 1; last++ {
				b.link(first*top+rest, 2*rest+last)
			}
		}
	}
	return &b.Graph
}

package rewire

import (
	"math/bits"
	"math/rand/v2"
	"slices"
)

// voltageGraph stands for a graph with a cyclic symmetry. Its switches form orbits of one size, and a link from orbit
// a to b with voltage t joins switch i of a to switch i+t of b, for every i. With orbits of one switch it is any graph.
// Loops and repeated links are allowed: they waste ports, so annealing removes them.
type voltageGraph struct {
	size        int
	orbits      [][]int // their switches
	first       []int   // orbit a has ports[first[a]:first[a+1]]
	ports       []port
	reach, next []uint64
}

// port is one end of a link.
type port struct{ orbit, mate, voltage int }

// orbitsOf groups switches of equal degree. It also counts the ports that the symmetry leaves without a link.
func orbitsOf(classes [][]int, degrees []int, size int) (orbits [][]int, spare int) {
	ports := 0
	for _, class := range classes {
		for ; len(class) >= size; class = class[size:] {
			orbits = append(orbits, class[:size])
			ports += degrees[class[0]]
		}
		for _, v := range class {
			spare += degrees[v]
		}
	}
	return orbits, spare + ports%2*size
}

// randomVoltages pairs the ports of the orbits at random.
func randomVoltages(orbits [][]int, degrees []int, r *rand.Rand) *voltageGraph {
	v := unlinked(orbits, func(s int) int { return degrees[s] })
	for order := r.Perm(len(v.ports)); len(order) >= 2; order = order[2:] {
		v.pair(order[0], order[1], r.IntN(v.size))
	}
	return v
}

// withoutSymmetry copies a graph. Its free ports can take part in later moves.
func withoutSymmetry(g graph) *voltageGraph {
	orbits := make([][]int, len(g.peers))
	for s := range orbits {
		orbits[s] = []int{s}
	}
	v := unlinked(orbits, func(s int) int { return g.degrees[s] })
	for a, peers := range g.peers {
		for i, b := range peers {
			v.ports[v.first[a]+i].mate = v.first[b] + slices.Index(g.peers[b], int32(a))
		}
	}
	return v
}

// unlinked makes each port its own mate.
func unlinked(orbits [][]int, degree func(s int) int) *voltageGraph {
	v := &voltageGraph{size: len(orbits[0]), orbits: orbits, first: []int{0}}
	for a, orbit := range orbits {
		for range degree(orbit[0]) {
			v.ports = append(v.ports, port{orbit: a, mate: len(v.ports)})
		}
		v.first = append(v.first, len(v.ports))
	}
	return v
}

func (v *voltageGraph) pair(p, q, voltage int) {
	if p == q {
		voltage = 0
	}
	v.ports[p].mate, v.ports[p].voltage = q, voltage
	v.ports[q].mate, v.ports[q].voltage = p, (v.size-voltage)%v.size
}

// lift returns the graph that v stands for.
func (v *voltageGraph) lift(degrees []int) graph {
	g := newGraph(degrees, nil)
	for _, p := range v.ports {
		far := v.orbits[v.ports[p.mate].orbit]
		for i, s := range v.orbits[p.orbit] {
			g.link(s, far[(i+p.voltage)%v.size])
		}
	}
	return g
}

// hops sums the distances from the first switch of each orbit, with a penalty for each switch out of reach.
// It means nothing once the budget is spent.
//
// Each orbit has a row of bits for the switches within reach, where switch i of orbit a has bit i*len(orbits)+a.
// The row of any other switch is a rotation of its orbit's, so a row is stored twice in succession.
func (v *voltageGraph) hops(b *budget) int {
	m := len(v.orbits)
	n := m * v.size
	words := (n + 63) / 64
	stride := words
	if v.size > 1 {
		stride = 2*words + 1
	}
	if v.reach == nil {
		v.reach, v.next = make([]uint64, m*stride), make([]uint64, m*stride)
	}
	reach, next := v.reach, v.next
	clear(reach)
	for a := range m {
		reach[a*stride+a/64] = 1 << (a % 64)
		repeat(reach[a*stride:][:stride], n)
	}
	total := 0
	for missing := m * (n - 1); missing > 0 && b.spend(levelCost(len(v.ports), n, v.size)); {
		total += missing
		before := missing
		missing = m * n
		for a := range m {
			row := next[a*stride:][:words]
			copy(row, reach[a*stride:])
			for _, p := range v.ports[v.first[a]:v.first[a+1]] {
				far := v.ports[p.mate]
				merge(row, reach[far.orbit*stride:], uint(far.voltage*m))
			}
			row[words-1] &= ^uint64(0) >> (-n & 63)
			for _, word := range row {
				missing -= bits.OnesCount64(word)
			}
			repeat(next[a*stride:][:stride], n)
		}
		if missing == before {
			return total + missing*n
		}
		reach, next = next, reach
	}
	return total
}

// merge adds to a row the bits of another, from an offset on.
func merge(row, from []uint64, offset uint) {
	from = from[offset/64:]
	shift := offset % 64
	if shift == 0 {
		for i, word := range from[:len(row)] {
			row[i] |= word
		}
		return
	}
	low := from[0]
	for i, high := range from[1:][:len(row)] {
		row[i] |= low>>shift | high<<(-shift%64)
		low = high
	}
}

// repeat copies the first n bits of a row to the next n, if it has room for them.
func repeat(row []uint64, n int) {
	words := (n + 63) / 64
	if len(row) == words {
		return
	}
	clear(row[words:])
	shift := uint(n) % 64
	for i := words - 1; i >= 0; i-- {
		word := row[i]
		row[n/64+i+1] |= word >> (64 - shift)
		row[n/64+i] |= word << shift
	}
}

// levelCost is the steps that one more hop takes in hops.
func levelCost(ports, switches, size int) float64 {
	words := float64((switches + 63) / 64)
	if size == 1 {
		return float64(ports) * (0.6*words + 3)
	}
	return float64(ports) * (words + 5)
}

package route

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
)

// landmarks finds shortest paths in a wide graph, where a search from both ends would visit much of it.
// It is A*: two switches are at least as far apart as their hops to any landmark differ (Goldberg and Harrelson, 2005).
type landmarks struct {
	graph *topology.Graph
	hops  [][landmarkCount]uint16 // by switch, cut off at the type's limit; nil until needed

	visits []guidedVisit // by switch
	round  uint32
	stacks [3][]int32 // by least length of a path, modulo 3: one hop adds at most 2

	from, to, length int // of the last search
}

const landmarkCount = 32

type guidedVisit struct {
	round       uint32
	by          int32 // the switch before
	sofar, left int32 // hops; at least so many are left
}

// newLandmarks returns nil unless a graph is connected, and few switches are equally far from the first.
func newLandmarks(g *topology.Graph) *landmarks {
	const oneIn = 12
	counts := make([]int, g.Order())
	for _, hops := range g.HopsFrom(0) {
		if hops < 0 {
			return nil
		}
		counts[hops]++
	}
	if slices.Max(counts)*oneIn > g.Order() {
		return nil
	}
	return &landmarks{graph: g}
}

// place puts each landmark as far as it can be from those before.
func (l *landmarks) place() {
	l.hops, l.visits = make([][landmarkCount]uint16, l.graph.Order()), make([]guidedVisit, l.graph.Order())
	nearest := l.graph.HopsFrom(0)
	for i := range landmarkCount {
		for v, hops := range l.graph.HopsFrom(slices.Index(nearest, slices.Max(nearest))) {
			l.hops[v][i], nearest[v] = uint16(min(hops, math.MaxUint16)), min(nearest[v], hops)
		}
	}
}

func (l *landmarks) atLeast(from, to int32) int32 {
	a, b := &l.hops[from], &l.hops[to]
	var most, least int32
	for i := range a {
		difference := int32(a[i]) - int32(b[i])
		most, least = max(most, difference), min(least, difference)
	}
	return max(most, -least)
}

// search goes depth first among equally promising switches, so exact bounds lead it along one path.
func (l *landmarks) search(from, to int32, salt uint32) {
	if l.hops == nil {
		l.place()
	}
	if l.round == math.MaxUint32 {
		l.round = 0
		clear(l.visits)
	}
	l.round++
	for i := range l.stacks {
		l.stacks[i] = l.stacks[i][:0]
	}
	reach := func(v, by, sofar int32) {
		visit := &l.visits[v]
		if visit.round != l.round {
			visit.round, visit.left = l.round, l.atLeast(v, to)
		} else if visit.sofar <= sofar {
			return
		}
		visit.by, visit.sofar = by, sofar
		stack := &l.stacks[(sofar+visit.left)%3]
		*stack = append(*stack, v)
		// Those that one switch adds stand in a random order.
		first := len(*stack) - 1
		for first > 0 && l.visits[(*stack)[first-1]].by == by {
			first--
		}
		other := first + rule.Toss(salt, int(v), len(*stack)-first)
		(*stack)[other], (*stack)[len(*stack)-1] = v, (*stack)[other]
	}
	reach(from, -1, 0)
	for length := l.visits[from].left; ; length++ {
		for stack := &l.stacks[length%3]; len(*stack) > 0; {
			v := (*stack)[len(*stack)-1]
			*stack = (*stack)[:len(*stack)-1]
			if v == to {
				l.from, l.to, l.length = int(from), int(to), int(length)
				return
			}
			if visit := l.visits[v]; visit.sofar+visit.left == length {
				for _, next := range l.graph.Neighbours(int(v)) {
					reach(next, v, visit.sofar+1)
				}
			}
		}
	}
}

func (l *landmarks) Within(from, to, _ int) int {
	if from != l.from || to != l.to {
		l.search(int32(from), int32(to), 0)
	}
	return l.length
}

func (l *landmarks) Path(into []int, from, to, _ int, salt uint32) []int {
	l.search(int32(from), int32(to), salt)
	start := len(into)
	for v := to; v != from; v = int(l.visits[v].by) {
		into = append(into, v)
	}
	slices.Reverse(into[start:])
	return into
}

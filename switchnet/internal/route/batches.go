package route

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/topology"
)

// batches orders the targets so that each 64 lie close together. The filler visits a vertex once for each distinct cost
// to its targets: in a mesh about 50 times for a row of them, and 12 times for a patch.
type batches struct {
	rank  []int32 // by switch; nil until needed, and empty where any order is as good
	order []int32 // of the targets; empty until a view needs it
	place []int32 // by target: its index in order
}

// isWide reports whether a graph is so many hops across that its routes have many distinct costs.
func (g *Graph) isWide() bool {
	if g.farthest == 0 {
		g.farthest = g.Topology.Farthest(0)
	}
	return g.farthest > 16
}

// around lists the targets from the beginning of one's batch on.
func (b *batches) around(p *View, target int32) []int32 {
	if len(b.order) == 0 {
		b.arrange(p)
	}
	return b.order[b.place[target]&^63:]
}

func (b *batches) arrange(p *View) {
	if b.rank == nil {
		b.rank = []int32{}
		if p.isWide() {
			b.rank = ranksByPatch(p.Topology)
		}
	}
	b.order, b.place = resize(b.order, len(p.targets)), resize(b.place, len(p.targets))
	for i := range b.order {
		b.order[i] = int32(i)
	}
	if len(b.rank) > 0 {
		for i, t := range p.targets {
			b.place[i] = b.key(p, t)
		}
		slices.SortStableFunc(b.order, func(s, t int32) int { return cmp.Compare(b.place[s], b.place[t]) })
	}
	for i, t := range b.order {
		b.place[t] = int32(i)
	}
}

// key keeps apart the targets for any server, for one server, and for a processor that serves nothing. Traffic uses just one kind.
func (b *batches) key(p *View, t target) int32 {
	kind, near, roles := 0, t.via, p.receivers(t)
	if t.role >= 0 {
		kind = 2
		if p.roles[t.role].share > 0 {
			kind = 1
		}
	}
	if near == NoDevice && roles.len() > 0 {
		near = p.roles[roles.from].home
	}
	return int32(kind*p.Switches) + b.rank[min(max(int(near), 0), p.Switches-1)]
}

// ranksByPatch halves the switches again and again, by their hops from one at the rim.
func ranksByPatch(g *topology.Graph) []int32 {
	order, rank := make([]int32, g.Order()), make([]int32, g.Order())
	for v := range order {
		order[v] = int32(v)
	}
	waiting, queue := make([]bool, g.Order()), make([]int32, 0, g.Order())
	// sweep sorts a part by breadth-first search from its last switch, one connected piece after another.
	sweep := func(part []int32) {
		for _, v := range part {
			waiting[v] = true
		}
		queue = queue[:0]
		for _, first := range slices.Backward(part) {
			i := len(queue)
			if waiting[first] {
				waiting[first], queue = false, append(queue, first)
			}
			for ; i < len(queue); i++ {
				for _, w := range g.Neighbours(int(queue[i])) {
					if waiting[w] {
						waiting[w], queue = false, append(queue, w)
					}
				}
			}
		}
		copy(part, queue)
	}
	var halve func(part []int32)
	halve = func(part []int32) {
		if len(part) > 64 {
			sweep(part)
			sweep(part)
			half := (len(part)/2 + 63) &^ 63
			halve(part[:half])
			halve(part[half:])
		}
	}
	halve(order)
	for i, v := range order {
		rank[v] = int32(i)
	}
	return rank
}

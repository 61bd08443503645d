package topology

import "slices"

// flows finds many small flows in one network whose arcs carry one unit, by Dinic's method.
// Unlike gonum's, a flow costs only as much as the part of the network that it searches.
type flows struct {
	first []int32 // the arcs from v are arcs[first[v]:first[v+1]]
	arcs  []flowArc
	sink  []bool
	steps *int64 // the work that is left; once it is negative, results mean nothing

	// Between flows, every level is 0 and no arc is used.
	level []int32 // 1 at the source
	next  []int32 // the arc to try next
	queue []int32
	used  []int32
}

type flowArc struct {
	to, reverse int32
	room        int8
}

// newFlows calls list twice. Each arc has room for one unit, and its reverse for back.
func newFlows(vertices int, steps *int64, list func(arc func(from, to int32, back int8))) *flows {
	f := &flows{first: make([]int32, vertices+1), sink: make([]bool, vertices), level: make([]int32, vertices), steps: steps}
	list(func(from, to int32, _ int8) {
		f.first[from+1]++
		f.first[to+1]++
	})
	for v := range vertices {
		f.first[v+1] += f.first[v]
	}
	f.arcs, f.next = make([]flowArc, f.first[vertices]), slices.Clone(f.first)
	list(func(from, to int32, back int8) {
		a, b := f.next[from], f.next[to]
		f.arcs[a], f.arcs[b] = flowArc{to, b, 1}, flowArc{from, a, back}
		f.next[from]++
		f.next[to]++
	})
	return f
}

// most returns the greatest flow from a source to the sinks, but no more than limit.
func (f *flows) most(source, limit int) int {
	flow := 0
	for progress := true; progress && flow < limit && *f.steps >= 0; {
		progress = false
		f.layer(int32(source), limit-flow)
		for flow < limit && f.push(int32(source)) {
			flow, progress = flow+1, true
		}
		for _, v := range f.queue {
			f.level[v] = 0
		}
	}
	for _, a := range f.used {
		f.send(f.arcs[a].reverse)
	}
	f.used = f.used[:0]
	return flow
}

// layer gives levels by breadth-first search, until it has found so many arcs into sinks.
func (f *flows) layer(source int32, wanted int) {
	f.level[source], f.next[source], f.queue = 1, f.first[source], append(f.queue[:0], source)
	for i := 0; i < len(f.queue) && wanted > 0; i++ {
		v := f.queue[i]
		if f.sink[v] {
			continue
		}
		arcs := f.arcs[f.first[v]:f.first[v+1]]
		*f.steps -= int64(len(arcs)) + 1
		for _, a := range arcs {
			if a.room == 0 {
				continue
			}
			if f.sink[a.to] {
				wanted--
			}
			if f.level[a.to] == 0 {
				f.level[a.to], f.next[a.to], f.queue = f.level[v]+1, f.first[a.to], append(f.queue, a.to)
			}
		}
	}
}

// push sends one unit down the levels, if it can. The path so far is the end of f.used.
func (f *flows) push(source int32) bool {
	start := len(f.used)
	for v := source; !f.sink[v]; {
		*f.steps--
		switch at := f.next[v]; {
		case at < f.first[v+1]:
			f.next[v]++
			if a := f.arcs[at]; a.room > 0 && (f.level[a.to] == f.level[v]+1 || f.sink[a.to]) {
				v, f.used = a.to, append(f.used, at)
			}
		case v == source:
			return false
		default:
			last := len(f.used) - 1
			v, f.used = f.arcs[f.arcs[f.used[last]].reverse].to, f.used[:last]
		}
	}
	for _, a := range f.used[start:] {
		f.send(a)
	}
	return true
}

func (f *flows) send(a int32) {
	f.arcs[a].room--
	f.arcs[f.arcs[a].reverse].room++
}

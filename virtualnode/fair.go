package virtualnode

import "slices"

// source is a node or a processor from which a node may get time, in a breadth-first tree.
type source struct {
	vertex    int32 // as in roster.excess
	parent    int32 // in the tree
	candidate int32 // that joins it to its parent
	time      int64 // that it can pass on, and then that it is asked for
}

// draw raises a node to the level along shortest augmenting paths, and lowers no other node below it.
// If it fails, r.sources has the nodes that compete with this one and all their processors, which have nothing to spare.
func (r *roster) draw(a int32) bool {
	r.open(a)
	for r.excess[a] < 0 {
		if !r.findSources(a) {
			return false
		}
		r.augment()
	}
	return true
}

// findSources grows the tree until it holds as much spare time as its root lacks. It reports whether it holds any.
func (r *roster) findSources(a int32) bool {
	r.search++
	r.seenIn[a], r.sources = r.search, append(r.sources[:0], source{vertex: a})
	nodes, lack, found := int32(len(r.ranges)), -r.excess[a], int64(0)
	add := func(vertex, parent, candidate int32) {
		if r.seenIn[vertex] != r.search {
			spare := max(r.excess[vertex], 0)
			r.seenIn[vertex], r.sources = r.search, append(r.sources, source{vertex, parent, candidate, spare})
			found += spare
		}
	}
	for at := int32(0); int(at) < len(r.sources) && found < lack; at++ {
		v := r.sources[at].vertex
		if v >= nodes {
			for _, i := range r.uses[r.firstUse[v-nodes]:r.firstUse[v-nodes+1]] {
				if r.openedIn[r.node[i]] == r.round && r.held[i] > 0 {
					add(r.node[i], at, i)
				}
			}
			continue
		}
		for i := r.ranges[v].own; i < r.ranges[v].end; i++ {
			// A processor that the node holds whole leads nowhere.
			if p := r.processor[i]; r.can(i) && r.held[i] < r.whole {
				r.open(r.home[p])
				add(nodes+p, at, i)
			}
		}
	}
	return found > 0
}

// augment moves as much time to the tree's root as it lacks and the tree can carry. The nearest sources give first.
func (r *roster) augment() {
	tree, nodes := r.sources, int32(len(r.ranges))
	for at := len(tree) - 1; at > 0; at-- {
		s := &tree[at]
		if s.vertex < nodes {
			s.time = min(s.time, r.held[s.candidate])
		}
		tree[s.parent].time += s.time
	}
	tree[0].time = min(tree[0].time, -r.excess[tree[0].vertex])
	r.excess[tree[0].vertex] += tree[0].time
	for at := 1; at < len(tree); at++ {
		s := &tree[at]
		passed := min(s.time, tree[s.parent].time)
		tree[s.parent].time -= passed
		own := min(passed, max(r.excess[s.vertex], 0))
		r.excess[s.vertex] -= own
		s.time = passed - own
		if s.vertex < nodes {
			passed = -passed
		}
		r.held[s.candidate] += passed
	}
}

// shareFairly returns, by candidate, the lexicographic max-min shares. It uses up r.able.
//
// It is Fujishige's decomposition. A block of nodes tries to share its processors in proportion to demand. If a maximum flow
// does not give every node that much, its cut parts the nodes below the mean, with all their processors, from the others.
func (r *roster) shareFairly() []Fraction {
	shares, all := make([]Fraction, len(r.held)), slices.Clone(r.everyNode)
	slow := make([]bool, len(all))
	for blocks := [][]int32{all}; len(blocks) > 0; {
		block := blocks[len(blocks)-1]
		blocks = blocks[:len(blocks)-1]
		demand := int64(0)
		for _, a := range block {
			demand, slow[a] = demand+r.demand[a], false
		}
		r.restart(demand, r.markProcessors(block))
		var below []int32
		for _, a := range block {
			if slow[a] || r.draw(a) {
				continue
			}
			for _, s := range r.sources {
				if int(s.vertex) < len(slow) && !slow[s.vertex] {
					slow[s.vertex], below = true, append(below, s.vertex)
				}
			}
		}
		if below == nil {
			for _, a := range block {
				for i := r.ranges[a].own; i < r.ranges[a].end; i++ {
					shares[i] = NewFraction(r.held[i], r.whole)
				}
			}
			continue
		}
		slices.Sort(below)
		above := slices.DeleteFunc(block, func(a int32) bool { return slow[a] })
		r.markProcessors(below)
		for _, a := range above {
			for i := r.ranges[a].own; i < r.ranges[a].end; i++ {
				if r.seenIn[r.processor[i]] == r.search {
					r.able[i] = 0
				}
			}
		}
		blocks = append(blocks, below, above)
	}
	return shares
}

// markProcessors marks and counts those that can serve any of some nodes.
func (r *roster) markProcessors(nodes []int32) (count int64) {
	r.search++
	for _, a := range nodes {
		for i := r.ranges[a].own; i < r.ranges[a].end; i++ {
			if p := r.processor[i]; r.can(i) && r.seenIn[p] != r.search {
				r.seenIn[p] = r.search
				count++
			}
		}
	}
	return count
}

package topology

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"
)

// Distances sums up the shortest paths between switches, or between their terminals, in hops.
type Distances struct {
	Diameter int
	Sum      int64   // over ordered pairs
	Mean     float64 // over pairs of different ones; 0 if there is only one
}

// The reasons why a graph has no Distances. Their text is fit to show as a note.
var (
	ErrDisconnected = errors.New("the switch graph is not connected, so it has no diameter or mean distance")
	ErrTooLarge     = errors.New("the switch graph is too large for an exact diameter and mean distance")
)

// maxSearchSteps bounds the work of Distances to some seconds. It counts steps, not time, so every computer gives the same answer.
const maxSearchSteps = 4e9

// Distances measures all pairs exactly. Meshes, tori, rings and hypercubes have closed forms. Other graphs get a
// breadth-first search from 64 switches at a time, and in a de Bruijn graph from only one switch of each orbit.
//
// The search takes at most sources/64 * diameter * links steps. Where that would be more than some seconds, which
// for the excess graph is only at rank 12, it returns ErrTooLarge after one search. It never estimates.
func (g *Graph) Distances() (Distances, error) {
	n := int64(g.Order())
	if g.axes != nil {
		diameter, sum := gridDistances(g.axes, n)
		return distancesOf(diameter, sum, n), nil
	}
	if !g.connected() {
		return Distances{}, ErrDisconnected
	}
	ones := slices.Repeat([]int32{1}, g.Order())
	if g.deBruijn.rank > 0 {
		return g.searchDistances(g.deBruijn.orbits(), ones)
	}
	return g.searchDistances(ones, ones)
}

// TerminalDistances is like Distances for all pairs of terminals. It counts the hops between their switches,
// so two at one switch are 0 apart. Only the switches that have terminals must be connected.
func (g *Graph) TerminalDistances() (Distances, error) {
	counts := g.terminalCounts()
	if each := int64(slices.Max(counts)); each > 0 && each == int64(slices.Min(counts)) {
		d, err := g.Distances()
		return distancesOf(d.Diameter, d.Sum*each*each, int64(g.TerminalCount())), err
	}
	return g.searchTerminals(counts, counts)
}

// TerminalHops estimates the mean hops from a terminal to any terminal, itself included, with one search from
// 64 switches that are evenly spread. It is exact for a grid, and if no more switches have terminals.
func (g *Graph) TerminalHops() (float64, error) {
	if n := int64(g.Order()); g.axes != nil {
		_, sum := gridDistances(g.axes, n)
		return float64(sum) / float64(n*n), nil
	}
	counts, asSource := g.terminalCounts(), make([]int32, g.Order())
	var ends []int
	for v, count := range counts {
		if count > 0 {
			ends = append(ends, v)
		}
	}
	sources, terminals := min(len(ends), 64), 0
	for i := range sources {
		v := ends[i*len(ends)/sources]
		asSource[v] = counts[v]
		terminals += int(counts[v])
	}
	d, err := g.searchTerminals(asSource, counts)
	return float64(d.Sum) / (float64(terminals) * float64(g.TerminalCount())), err
}

func (g *Graph) terminalCounts() []int32 {
	counts := make([]int32, g.Order())
	for v := range counts {
		counts[v] = int32(len(g.Terminals(v)))
	}
	return counts
}

// searchTerminals is searchDistances to all terminals, which it first checks to be connected.
func (g *Graph) searchTerminals(asSource, counts []int32) (Distances, error) {
	first := slices.IndexFunc(counts, func(count int32) bool { return count > 0 })
	if first < 0 {
		return Distances{}, ErrDisconnected
	}
	for v, hops := range g.HopsFrom(first) {
		if hops < 0 && counts[v] > 0 {
			return Distances{}, ErrDisconnected
		}
	}
	return g.searchDistances(asSource, counts)
}

func distancesOf(diameter int, sum, ends int64) Distances {
	return Distances{diameter, sum, float64(sum) / float64(max(1, ends*(ends-1)))}
}

// searchDistances counts each switch so many times as a source and as a target. Those that count must be connected.
func (g *Graph) searchDistances(asSource, asTarget []int32) (Distances, error) {
	n := int64(g.Order())
	batches := batchesOf(asSource)
	s := &search{g: g, weights: asTarget, seen: make([]uint64, n), frontier: make([]uint64, n), next: make([]uint64, n)}
	for _, weight := range asTarget {
		s.total += int64(weight)
	}
	maxDepth := int(maxSearchSteps / (int64(len(batches)) * (n + int64(len(g.peers)))))
	var d Distances
	for i, b := range batches {
		// No switch is more than twice as far from another as from the first source.
		depth, sum, done := s.run(b.sources, maxDepth*min(i+1, 2))
		if !done {
			return Distances{}, ErrTooLarge
		}
		d.Diameter = max(d.Diameter, depth)
		d.Sum += sum * b.weight
	}
	return distancesOf(d.Diameter, d.Sum, s.total), nil
}

// Farthest returns the hops from switch v to the farthest that it reaches. The diameter of a connected graph is at most twice that.
func (g *Graph) Farthest(v int) int { return int(slices.Max(g.HopsFrom(v))) }

func (g *Graph) connected() bool { return !slices.Contains(g.HopsFrom(0), -1) }

// HopsFrom returns the hops from switch v to each switch, and -1 for those that it does not reach.
func (g *Graph) HopsFrom(v int) []int32 {
	hops := slices.Repeat([]int32{-1}, g.Order())
	hops[v] = 0
	queue := append(make([]int32, 0, g.Order()), int32(v))
	for i := 0; i < len(queue); i++ {
		for _, w := range g.Neighbours(int(queue[i])) {
			if hops[w] < 0 {
				hops[w], queue = hops[queue[i]]+1, append(queue, w)
			}
		}
	}
	return hops
}

// batch is up to 64 sources, each of which stands for weight switches.
type batch struct {
	sources []int32
	weight  int64
}

func batchesOf(weights []int32) []batch {
	var sources []int32
	for v, weight := range weights {
		if weight > 0 {
			sources = append(sources, int32(v))
		}
	}
	slices.SortStableFunc(sources, func(v, w int32) int { return cmp.Compare(weights[v], weights[w]) })
	var batches []batch
	for len(sources) > 0 {
		weight, size := weights[sources[0]], 1
		for size < min(64, len(sources)) && weights[sources[size]] == weight {
			size++
		}
		batches = append(batches, batch{sources[:size], int64(weight)})
		sources = sources[size:]
	}
	return batches
}

// search holds a word for each switch, with a bit for each source.
type search struct {
	g                    *Graph
	weights              []int32 // of the switches as targets
	total                int64   // of the weights
	seen, frontier, next []uint64
	active, reached      []int32 // the switches that have bits in frontier, and in next
}

// run returns the greatest and the total distance from the sources, or false if maxDepth levels are too few.
func (s *search) run(sources []int32, maxDepth int) (depth int, sum int64, done bool) {
	clear(s.seen)
	var unseen int64
	for i, v := range sources {
		s.seen[v] = 1 << i
		unseen += s.total - int64(s.weights[v])
	}
	copy(s.frontier, s.seen)
	s.active = append(s.active[:0], sources...)
	for unseen > 0 && depth < maxDepth {
		depth++
		// A long, thin graph has many levels, each with few switches.
		const narrow = 8
		advance := s.pull
		if narrow*len(s.active) < len(s.seen) {
			advance = s.push
		}
		found := advance()
		sum += found * int64(depth)
		unseen -= found
		s.frontier, s.next, s.active, s.reached = s.next, s.frontier, s.reached, s.active
	}
	return depth, sum, unseen == 0
}

// pull finds the next level by asking every switch, and empties the frontier. It returns the weight of the new pairs.
func (s *search) pull() (found int64) {
	seen, frontier, next := s.seen, s.frontier, s.next
	reached, count := slices.Grow(s.reached[:0], len(seen))[:len(seen)], 0
	for v := range seen {
		var arriving uint64
		for _, w := range s.g.Neighbours(v) {
			arriving |= frontier[w]
		}
		arriving &^= seen[v]
		next[v] = arriving
		seen[v] |= arriving
		sources := bits.OnesCount64(arriving)
		found += int64(sources) * int64(s.weights[v])
		reached[count] = int32(v)
		count += min(sources, 1)
	}
	s.reached = reached[:count]
	clear(frontier)
	return found
}

// push is pull from the active switches alone.
func (s *search) push() (found int64) {
	s.reached = s.reached[:0]
	for _, v := range s.active {
		for _, w := range s.g.Neighbours(int(v)) {
			arriving := s.frontier[v] &^ s.seen[w]
			if arriving == 0 {
				continue
			}
			if s.next[w] == 0 {
				s.reached = append(s.reached, w)
			}
			s.next[w] |= arriving
			s.seen[w] |= arriving
			found += int64(bits.OnesCount64(arriving)) * int64(s.weights[w])
		}
		s.frontier[v] = 0
	}
	return found
}

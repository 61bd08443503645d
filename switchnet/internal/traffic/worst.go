package traffic

import (
	"cmp"
	"context"
	"slices"
)

// Load is the share of its time for which a resource is busy.
type Load struct {
	Resource int32
	Busy     float64
}

// Network is what Worst needs to know. Each source is also a place at its node that one source can send to.
type Network struct {
	Owners           []int32 // by source: its node; at most 65,536 of them
	Nodes, Resources int
	// Loads lists those of a source that sends one flit per cycle to a node, each resource once.
	// It must always give the same answer, which need only last until the next call.
	Loads func(source, node int32) []Load
	// AvoidSelf asks that no source is left with its own node, where that costs the busiest resource nothing.
	AvoidSelf bool
}

// Effort limits a search.
type Effort struct {
	Edges int   // loads of single pairs that are held at one time
	Steps int64 // of matching, to show that no resource can be busier than the one found
}

// Permutation gives each source a node.
type Permutation struct {
	Nodes []int32
	// Busy is the load of the busiest resource. No permutation passes Ceiling, which is the same unless the effort ran out.
	Busy, Ceiling float64
}

const (
	unmatched = -1
	rounding  = 1e-6 // of the weights to 32 bits
)

// search holds a permutation in the making.
type search struct {
	Network
	Effort
	matcher
	partners []int32   // by source
	room     []int32   // by node
	fixed    []int32   // the sources that have a partner, in that order
	aims     []int32   // by source: the resource that it got its partner for
	totals   []float32 // by source and then node: the pair's load on all resources together, which grows with its distance

	// By resource:
	busy   []float64 // under the fixed pairs
	bounds []float64 // on that under any permutation that keeps them
	counts []int     // of the free pairs that use it, at the last survey
	edges  [][]edge  // those pairs, for the resources in hand

	hand    []int32
	whole   bool      // every resource that a free pair uses is in hand
	largest []float32 // by node; zero between uses
}

// Worst returns the permutation that makes some resource busiest. For one resource that is a matching of greatest weight
// (Towles and Dally, 2002), and bounds spare most resources theirs. The sources that it leaves free then go to the resource
// that they can make busiest, and so on, until all have a partner.
func Worst(ctx context.Context, n Network, effort Effort) (Permutation, error) {
	s := &search{
		Network: n, Effort: effort, partners: slices.Repeat([]int32{unmatched}, len(n.Owners)), room: make([]int32, n.Nodes),
		busy: make([]float64, n.Resources), bounds: make([]float64, n.Resources), counts: make([]int, n.Resources), largest: make([]float32, n.Nodes),
		aims: make([]int32, len(n.Owners)), totals: make([]float32, len(n.Owners)*n.Nodes),
	}
	for _, node := range n.Owners {
		s.room[node]++
	}
	s.survey(ctx)
	busiest, matching := s.heaviest(ctx)
	s.fix(busiest, matching)
	ceiling, decisive := slices.Max(s.bounds), len(s.fixed)
	for s.spread(); !s.whole && ctx.Err() == nil; s.spread() {
		s.survey(ctx)
		s.collect(ctx)
	}
	s.placeRest(decisive)
	s.breakTies(ctx, busiest)
	clear(s.busy)
	for source := range int32(len(s.partners)) {
		s.addLoads(source)
	}
	p := Permutation{Nodes: s.partners, Busy: slices.Max(s.busy), Ceiling: ceiling}
	if ceiling <= p.Busy*(1+2*rounding) {
		p.Ceiling = p.Busy
	}
	return p, ctx.Err()
}

// free lists the sources without a partner and the nodes with room. It lists none once the context is done.
func (s *search) free(ctx context.Context) (sources, nodes func(yield func(int32) bool)) {
	where := func(values []int32, is func(int32) bool) func(func(int32) bool) {
		return func(yield func(int32) bool) {
			for i := 0; i < len(values) && ctx.Err() == nil; i++ {
				if is(values[i]) && !yield(int32(i)) {
					return
				}
			}
		}
	}
	return where(s.partners, func(p int32) bool { return p == unmatched }), where(s.room, func(room int32) bool { return room > 0 })
}

// survey bounds every resource, as if each free source, or else each free place, had the partner that loads it most.
func (s *search) survey(ctx context.Context) {
	sources, nodes := s.free(ctx)
	most, bySources, byNodes := make([]float32, s.Resources), make([]float64, s.Resources), make([]float64, s.Resources)
	clear(s.counts)
	addMost := func(sums []float64, times int32) {
		for r, weight := range most {
			sums[r] += float64(float64(weight) * float64(times))
		}
		clear(most)
	}
	for source := range sources {
		for node := range nodes {
			total := 0.0
			for _, l := range s.Loads(source, node) {
				most[l.Resource] = max(most[l.Resource], float32(l.Busy))
				s.counts[l.Resource]++
				total += l.Busy
			}
			s.totalsOf(source)[node] = float32(total)
		}
		addMost(bySources, 1)
	}
	total := 0
	for _, count := range s.counts {
		total += count
	}
	if total <= s.Edges { // all will be in hand, where tighten finds the second bound at less cost
		byNodes = bySources
	} else {
		for node := range nodes {
			for source := range sources {
				for _, l := range s.Loads(source, node) {
					most[l.Resource] = max(most[l.Resource], float32(l.Busy))
				}
			}
			addMost(byNodes, s.room[node])
		}
	}
	for r := range s.bounds {
		s.bounds[r] = s.busy[r] + min(bySources[r], byNodes[r])
	}
}

// byBound puts the highest bound first.
func (s *search) byBound(a, b int32) int {
	return cmp.Or(cmp.Compare(s.bounds[b], s.bounds[a]), cmp.Compare(a, b))
}

// collect takes in hand the resources with the highest bounds, as many as the effort allows.
func (s *search) collect(ctx context.Context) {
	s.hand, s.edges, s.whole = s.hand[:0], make([][]edge, s.Resources), true
	for r, count := range s.counts {
		if count > 0 {
			s.hand = append(s.hand, int32(r))
		}
	}
	slices.SortFunc(s.hand, s.byBound)
	held := 0
	for i, r := range s.hand {
		if held += s.counts[r]; held > s.Edges && i > 0 {
			s.hand, s.whole = s.hand[:i], false
			break
		}
		s.edges[r] = make([]edge, 0, s.counts[r])
	}
	sources, nodes := s.free(ctx)
	for source := range sources {
		for node := range nodes {
			for _, l := range s.Loads(source, node) {
				if edges := &s.edges[l.Resource]; *edges != nil {
					*edges = append(*edges, edge{uint16(source), uint16(node), float32(l.Busy)})
				}
			}
		}
	}
	for _, r := range s.hand {
		s.tighten(r)
	}
	slices.SortFunc(s.hand, s.byBound)
}

// tighten drops the pairs that are no longer free from a resource in hand, and bounds it as survey does.
func (s *search) tighten(r int32) {
	s.edges[r] = slices.DeleteFunc(s.edges[r], func(e edge) bool { return s.partners[e.source] != unmatched || s.room[e.node] == 0 })
	bySources, byNodes := 0.0, 0.0
	for own := range bySource(s.edges[r]) {
		most := float32(0)
		for _, e := range own {
			most, s.largest[e.node] = max(most, e.weight), max(s.largest[e.node], e.weight)
		}
		bySources += float64(most)
	}
	for _, e := range s.edges[r] {
		byNodes += float64(float64(s.largest[e.node]) * float64(s.room[e.node]))
		s.largest[e.node] = 0
	}
	s.bounds[r] = min(s.bounds[r], s.busy[r]+min(bySources, byNodes))
}

// heaviest returns the resource with the heaviest matching, and that matching. It lowers the bound of each that it solves to that matching's weight.
func (s *search) heaviest(ctx context.Context) (resource int32, best []edge) {
	const mostBatches = 5
	weight := 0.0
	for range mostBatches {
		s.collect(ctx)
		for _, r := range s.hand {
			if s.bounds[r] <= weight*(1+rounding) || s.work > s.Steps || ctx.Err() != nil {
				break
			}
			var matching []edge
			if matching, s.bounds[r] = s.match(s.edges[r], s.room); s.bounds[r] > weight*(1+rounding) {
				resource, best, weight = r, matching, s.bounds[r]
			}
		}
		if s.work > s.Steps || slices.Max(s.bounds) <= weight*(1+rounding) {
			break
		}
	}
	return resource, best
}

func (s *search) fix(resource int32, matching []edge) {
	for _, e := range matching {
		source, node := int32(e.source), int32(e.node)
		s.partners[source], s.fixed = node, append(s.fixed, source)
		s.room[node]--
		s.aims[source] = resource
		s.addLoads(source)
	}
}

// addLoads adds those of a source with its partner.
func (s *search) addLoads(source int32) {
	for _, l := range s.Loads(source, s.partners[source]) {
		s.busy[l.Resource] += l.Busy
	}
}

// spread fixes the matchings of the resources in hand, always that with the highest bound.
// If others are not in hand, it leaves half of the free sources to them.
func (s *search) spread() {
	enough := (len(s.fixed) + len(s.partners)) / 2
	slices.SortFunc(s.hand, s.byBound)
	for len(s.hand) > 0 && (s.whole || len(s.fixed) <= enough) {
		r := s.hand[0]
		s.tighten(r)
		place, _ := slices.BinarySearchFunc(s.hand[1:], r, s.byBound)
		if place > 0 && len(s.edges[r]) > 0 {
			copy(s.hand, s.hand[1:place+1])
			s.hand[place] = r
			continue
		}
		matching, _ := s.match(s.edges[r], s.room)
		s.fix(r, matching)
		s.hand = s.hand[1:]
	}
}

// placeRest gives partners to the sources that can load nothing. It keeps those of the first sources that were fixed.
func (s *search) placeRest(keep int) {
	node := int32(0)
	for source, own := range s.Owners {
		if s.partners[source] != unmatched {
			continue
		}
		for s.room[node] == 0 {
			node++
		}
		s.partners[source], s.fixed = node, append(s.fixed, int32(source))
		s.room[node]--
		for _, other := range slices.Backward(s.fixed[keep:]) {
			if s.AvoidSelf && s.partners[source] == own && s.Owners[other] != own && s.partners[other] != own {
				s.partners[source], s.partners[other] = s.partners[other], own
			}
		}
	}
}

package distance

import (
	"cmp"
	"context"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// graph lists the hops that routes may take from device d in arcs[starts[d]:starts[d+1]].
type graph struct {
	starts []int
	arcs   []arc
	costs  []int64 // the different costs of hops
	into   []int32 // by device: the index of the usual cost of a hop into it
	isEnd  []bool  // by device: it is a switch with terminals
}

type arc struct {
	to   switchnet.Device
	link switchnet.Link
	cost int32 // an index in costs, or usual
}

// usual stands for the cost in graph.into.
const usual = -1

func newGraph(h *switchnet.Hardware, network switchnet.Config, flits float64) graph {
	g, index := graph{starts: make([]int, len(h.Devices)+1), isEnd: make([]bool, len(h.Devices))}, map[int64]int32{}
	g.into = slices.Repeat([]int32{usual}, len(h.Devices))
	for d := range switchnet.Device(len(h.Devices)) {
		g.isEnd[d] = int(d) < h.Switches && len(h.TerminalsAt(d)) > 0
		for _, port := range h.Ports(d) {
			cost, passes := network.HopCost(h, port, flits)
			if !passes {
				continue
			}
			if _, known := index[cost]; !known {
				index[cost], g.costs = int32(len(g.costs)), append(g.costs, cost)
			}
			a := arc{port.Peer, port.Link, index[cost]}
			if into := &g.into[a.to]; *into == usual || *into == a.cost {
				*into, a.cost = a.cost, usual
			}
			g.arcs = append(g.arcs, a)
		}
		g.starts[d+1] = len(g.arcs)
	}
	return g
}

func (g graph) from(d switchnet.Device) []arc { return g.arcs[g.starts[d]:g.starts[d+1]] }

// only returns the graph of the links that work.
func (g graph) only(works func(switchnet.Link) bool) graph {
	left := graph{make([]int, len(g.starts)), make([]arc, 0, len(g.arcs)), g.costs, g.into, g.isEnd}
	for d := range switchnet.Device(len(g.isEnd)) {
		for _, a := range g.from(d) {
			if works(a.link) {
				left.arcs = append(left.arcs, a)
			}
		}
		left.starts[d+1] = len(left.arcs)
	}
	return left
}

// arrival is a device with some of a search's sources, each of which has a bit.
type arrival struct {
	at      switchnet.Device
	sources uint64
}

// level holds the ends of the routes that have one cost and one number of hops.
type level struct {
	cost     int64
	hops     int
	arrivals []arrival
}

// search is Dijkstra's, from up to 64 sources at once.
type search struct {
	graph
	levels      []*level // the best last
	spare       []*level
	onward      []*level // by index of cost: where such a hop leads from the present level, once one has
	seen, fresh []uint64 // by device: the sources that reach it, and those that do so first at the present level
	reached     []switchnet.Device
	merged      []uint64 // by device; zero between levels
	touched     []switchnet.Device
	ends        []arrival
	missing     int // the ends that some source has yet to reach
	everySource uint64
}

func newSearch(g graph) *search {
	n := len(g.isEnd)
	return &search{
		graph: g, onward: make([]*level, len(g.costs)),
		seen: make([]uint64, n), fresh: make([]uint64, n), merged: make([]uint64, n), touched: make([]switchnet.Device, n+1),
	}
}

// run tells of the ends that the sources reach, level by level. It returns, by end, all sources that reach it, until the next run.
func (s *search) run(ctx context.Context, sources []switchnet.Device, visit func(hops int, ends []arrival)) []uint64 {
	clear(s.seen)
	s.everySource, s.missing = 1<<len(sources)-1, 0
	for _, isEnd := range s.isEnd {
		if isEnd {
			s.missing++
		}
	}
	first := s.levelAt(0, 0)
	for i, d := range sources {
		first.arrivals = append(first.arrivals, arrival{d, 1 << i})
	}
	for len(s.levels) > 0 && s.missing > 0 && ctx.Err() == nil {
		l := s.levels[len(s.levels)-1]
		s.levels = s.levels[:len(s.levels)-1]
		s.settle(l)
		if l.hops > 0 && len(s.ends) > 0 {
			visit(l.hops, s.ends)
		}
		s.extend(l)
		s.spare = append(s.spare, l)
	}
	s.spare, s.levels = append(s.spare, s.levels...), s.levels[:0]
	return s.seen
}

// settle finds the arrivals of a level that are the first from their sources.
func (s *search) settle(l *level) {
	s.reached, s.ends = s.reached[:0], s.ends[:0]
	for _, a := range l.arrivals {
		sources := a.sources &^ s.seen[a.at]
		if sources != 0 && s.fresh[a.at] == 0 {
			s.reached = append(s.reached, a.at)
		}
		s.fresh[a.at] |= sources
	}
	for _, d := range s.reached {
		s.seen[d] |= s.fresh[d]
		if s.isEnd[d] {
			s.ends = append(s.ends, arrival{d, s.fresh[d]})
		}
		if s.isEnd[d] && s.seen[d] == s.everySource {
			s.missing--
		}
	}
}

// extend takes those routes one hop further. Hops of the usual cost into a device are merged before they are queued.
func (s *search) extend(l *level) {
	clear(s.onward)
	queue := func(cost int32, to switchnet.Device, sources uint64) {
		sources &^= s.seen[to]
		if sources == 0 {
			return
		}
		if s.onward[cost] == nil {
			s.onward[cost] = s.levelAt(l.cost+s.costs[cost], l.hops+1)
		}
		s.onward[cost].arrivals = append(s.onward[cost].arrivals, arrival{to, sources})
	}
	merged, touched, count := s.merged, s.touched, 0
	for _, d := range s.reached {
		sources := s.fresh[d]
		s.fresh[d] = 0
		for _, a := range s.from(d) {
			if a.cost != usual {
				queue(a.cost, a.to, sources)
				continue
			}
			before := merged[a.to]
			merged[a.to], touched[count] = before|sources, a.to
			if before == 0 {
				count++
			}
		}
	}
	for _, d := range touched[:count] {
		queue(s.into[d], d, merged[d])
		merged[d] = 0
	}
}

// levelAt finds a level in the queue, or adds it.
func (s *search) levelAt(cost int64, hops int) *level {
	i, found := slices.BinarySearchFunc(s.levels, level{cost: cost, hops: hops}, func(l *level, want level) int {
		return cmp.Or(cmp.Compare(want.cost, l.cost), cmp.Compare(want.hops, l.hops))
	})
	if found {
		return s.levels[i]
	}
	if len(s.spare) == 0 {
		s.spare = append(s.spare, new(level))
	}
	l := s.spare[len(s.spare)-1]
	*l = level{cost, hops, l.arrivals[:0]}
	s.spare, s.levels = s.spare[:len(s.spare)-1], slices.Insert(s.levels, i, l)
	return l
}

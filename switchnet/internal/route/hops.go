package route

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
)

// healthyPaths gives shortest paths of the healthy graph, as rule.Geodesics does.
type healthyPaths interface {
	Within(from, to, most int) int
	Path(into []int, from, to, hops int, salt uint32) []int
}

// newHealthyPaths returns nil if a graph has no quick way to them.
func newHealthyPaths(g *topology.Graph) healthyPaths {
	if codes := rule.NewGeodesics(g); codes != nil {
		return codes
	}
	if grid := newGrid(g); grid != nil {
		return grid
	}
	if slices.ContainsFunc(g.Links(), func(l topology.Link) bool { return l.Cycles != 0 || l.Back != 0 }) {
		return nil
	}
	if table := newHopTable(g); table != nil {
		return table
	}
	if guided := newLandmarks(g); guided != nil {
		return guided
	}
	return nil
}

func newHopTable(g *topology.Graph) *hopTable {
	if g.OneTerminalEach() {
		return nil
	}
	goals := 0
	for v := range g.Order() {
		goals += min(len(g.Terminals(v)), 1)
	}
	t := &hopTable{graph: g, rows: make([][]uint8, g.Order())}
	// No two switches are farther apart than twice the farthest from one.
	if int64(goals)*int64(g.Order()) > MaxHopBytes || slices.Max(t.row(0)) > unreached/2 {
		return nil
	}
	return t
}

const (
	// MaxHopBytes limits a hopTable.
	MaxHopBytes = maxTableBytes / 4
	unreached   = math.MaxUint8
)

// hopTable holds the hops to each switch with terminals. Where many nodes share a switch, it is far smaller than a Table.
type hopTable struct {
	graph *topology.Graph
	rows  [][]uint8 // by goal, once needed
	queue []int32
}

func (t *hopTable) row(goal int) []uint8 {
	if t.rows[goal] != nil {
		return t.rows[goal]
	}
	hops := slices.Repeat([]uint8{unreached}, t.graph.Order())
	hops[goal] = 0
	queue := t.queue[:0]
	queue = append(queue, int32(goal))
	for i := 0; i < len(queue) && len(queue) < len(hops) && hops[queue[i]] < unreached-1; i++ {
		for _, w := range t.graph.Neighbours(int(queue[i])) {
			if hops[w] == unreached {
				hops[w], queue = hops[queue[i]]+1, append(queue, w)
			}
		}
	}
	t.rows[goal], t.queue = hops, queue
	return hops
}

func (t *hopTable) Within(from, to, _ int) int { return int(t.row(to)[from]) }

func (t *hopTable) Path(into []int, from, to, _ int, salt uint32) []int {
	hops := t.row(to)
	for from != to {
		nearer := t.queue[:0]
		for _, w := range t.graph.Neighbours(from) {
			if hops[w] < hops[from] {
				nearer = append(nearer, w)
			}
		}
		from = int(nearer[rule.Toss(salt, from, len(nearer))])
		into = append(into, from)
	}
	return into
}

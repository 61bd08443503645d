package route

import (
	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
)

// grid gives the shortest paths of a healthy mesh, torus, ring or hypercube from coordinates.
// A way is a direction along an axis from one coordinate, and stands for the channels of all rows there.
type grid struct {
	axes []axis
	ways int32
}

type axis struct {
	size, stride int
	closed       bool
	firstWay     int // its ways go up from each coordinate, and then down
}

// newGrid returns nil for another graph.
func newGrid(g *topology.Graph) *grid {
	sizes, wraps := g.Spec().Grid()
	if sizes == nil {
		return nil
	}
	found, stride := new(grid), 1
	for _, size := range sizes {
		found.axes = append(found.axes, axis{size, stride, wraps && size > 2, int(found.ways)})
		found.ways += 2 * int32(size)
		stride *= size
	}
	found.ways++ // at which the last range of markEnds may end
	return found
}

// evenGrid returns nil unless the best routes between a view's switches are those of a healthy grid.
func evenGrid(p *View) *grid {
	if !p.intact || p.Uneven { // the links of a grid have no delays of their own
		return nil
	}
	return newGrid(p.Topology)
}

func (a axis) of(v int) int { return v / a.stride % a.size }

// steps counts those between two switches along an axis, upwards and downwards. A direction with no path has more than the size.
func (a axis) steps(from, to int) (up, down int) {
	switch ahead := a.of(to) - a.of(from); {
	case a.closed:
		return (a.size + ahead) % a.size, (a.size - ahead) % a.size
	case ahead < 0:
		return a.size + 1, -ahead
	default:
		return ahead, a.size + 1
	}
}

// eachChannel visits those between switches.
func (g *grid) eachChannel(h *Graph, visit func(channel, way int32)) {
	for c := range h.First[h.Switches] {
		from, to := int(h.origin(c)), int(h.Channels[c].To)
		for i := 0; to < h.Switches && i < len(g.axes); i++ {
			a := g.axes[i]
			if up, down := a.steps(from, to); up == 1 {
				visit(c, int32(a.firstWay+a.of(from)))
			} else if down == 1 {
				visit(c, int32(a.firstWay+a.size+a.of(from)))
			}
		}
	}
}

// fill gives each way those of some goals to which it leads nearer.
func (g *grid) fill(ways []uint64, goals []Device, some uint64) {
	clear(ways)
	for i, goal := range goals {
		g.markEnds(ways, int(goal), some&(1<<i))
	}
	for i := 1; i < len(ways); i++ {
		ways[i] ^= ways[i-1]
	}
}

// markEnds flips a goal's bit at both ends of each range of ways that lead nearer to it.
func (g *grid) markEnds(ways []uint64, goal int, bit uint64) {
	for _, a := range g.axes {
		mark := func(first, from, to int) {
			ways[first+min(max(from, 0), a.size)] ^= bit
			ways[first+min(max(to, 0), a.size)] ^= bit
		}
		x, up, down, reach := a.of(goal), a.firstWay, a.firstWay+a.size, a.size
		if a.closed {
			reach = a.size / 2
			mark(up, x-reach+a.size, a.size)
			mark(down, 0, x+1+reach-a.size)
		}
		mark(up, x-reach, x)
		mark(down, x+1, x+1+reach)
	}
}

func (g *grid) Within(from, to, _ int) (hops int) {
	for _, a := range g.axes {
		hops += min(a.steps(from, to))
	}
	return hops
}

// Path takes any direction that leads nearer, and keeps straight on for as long as that does, as under a Table.
func (g *grid) Path(into []int, from, to, _ int, salt uint32) []int {
	for from != to {
		along, step, count, choices := axis{}, 0, 0, 0
		for i, a := range g.axes {
			up, down := a.steps(from, to)
			for j, steps := range [...]int{up, down} {
				if steps == 0 || steps > min(up, down) {
					continue
				}
				choices++
				if rule.Toss(salt, 2*(from*len(g.axes)+i)+j, choices) == 0 {
					along, step, count = a, 1-2*j, steps
				}
			}
		}
		x := along.of(from)
		for range count {
			next := (x + step + along.size) % along.size
			from, x = from+(next-x)*along.stride, next
			into = append(into, from)
		}
	}
	return into
}

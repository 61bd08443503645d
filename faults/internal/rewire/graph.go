package rewire

import (
	"math/rand/v2"
	"slices"
)

// graph is a simple graph that keeps to its degrees.
type graph struct {
	degrees []int
	peers   [][]int32
}

// newGraph leaves out loops, repeated links and those that find no free port.
func newGraph(degrees []int, links [][2]int) graph {
	g := graph{degrees, make([][]int32, len(degrees))}
	ports := make([]int32, sum(degrees))
	for v, d := range degrees {
		g.peers[v], ports = ports[:0:d], ports[d:]
	}
	for _, l := range links {
		g.link(l[0], l[1])
	}
	return g
}

func (g graph) free(v int) int { return g.degrees[v] - len(g.peers[v]) }

func (g graph) apart(v, w int) bool {
	if len(g.peers[v]) > len(g.peers[w]) {
		v, w = w, v
	}
	return v != w && !slices.Contains(g.peers[v], int32(w))
}

// link adds a link if it can.
func (g graph) link(v, w int) {
	if g.free(v) > 0 && g.free(w) > 0 && g.apart(v, w) {
		g.peers[v] = append(g.peers[v], int32(w))
		g.peers[w] = append(g.peers[w], int32(v))
	}
}

func (g graph) drop(v, peer int) {
	g.peers[v] = slices.DeleteFunc(g.peers[v], func(w int32) bool { return int(w) == peer })
}

func (g graph) links() [][2]int {
	links := make([][2]int, 0, sum(g.degrees)/2)
	for v, peers := range g.peers {
		slices.Sort(peers)
		for _, w := range peers {
			if v < int(w) {
				links = append(links, [2]int{v, int(w)})
			}
		}
	}
	return links
}

// backbone returns a ring through all switches. If some have one port, it is a path with those as leaves.
func backbone(degrees []int, r *rand.Rand) graph {
	g := newGraph(degrees, nil)
	order := r.Perm(len(degrees))
	slices.SortStableFunc(order, func(v, w int) int { return min(degrees[w], 2) - min(degrees[v], 2) })
	host := 0
	for i, v := range order[1:] {
		if degrees[v] > 1 {
			g.link(v, order[i])
			continue
		}
		for g.free(order[host]) == 0 {
			host++
		}
		g.link(v, order[host])
	}
	g.link(order[0], order[len(order)-1])
	return g
}

// join links free ports at random, until all switches that still have one are neighbours.
func (g graph) join(r *rand.Rand) graph {
	open := slices.DeleteFunc(r.Perm(len(g.peers)), func(v int) bool { return g.free(v) == 0 })
	for len(open) > 0 {
		v := open[0]
		open = open[1:]
		for tried := 0; tried < len(open) && g.free(v) > 0; {
			i := tried + r.IntN(len(open)-tried)
			g.link(v, open[i])
			if g.free(open[i]) == 0 {
				open[i] = open[len(open)-1]
				open = open[:len(open)-1]
			} else {
				open[i], open[tried] = open[tried], open[i]
				tried++
			}
		}
	}
	return g
}

// splice gives pairs of free ports the two ends of a random link.
func (g graph) splice(r *rand.Rand) graph {
	var ports []int
	for v := range g.peers {
		ports = append(ports, slices.Repeat([]int{v}, g.free(v))...)
	}
	for ; len(ports) >= 2; ports = ports[2:] {
		for range 100 {
			a := r.IntN(len(g.peers))
			if peers := g.peers[a]; len(peers) > 0 && g.split(a, int(peers[r.IntN(len(peers))]), ports[0], ports[1]) {
				break
			}
		}
	}
	return g
}

// split replaces the link a-b with a-v and b-w, if it can.
func (g graph) split(a, b, v, w int) bool {
	if !g.apart(a, v) || !g.apart(b, w) || a == w || b == v {
		return false
	}
	g.drop(a, b)
	g.drop(b, a)
	g.link(a, v)
	g.link(b, w)
	return true
}

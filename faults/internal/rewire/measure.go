package rewire

import (
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/tritnet/tritnet/topology"
)

// A sample has enough sources to visit so many switches in all, and no fewer than fewestSources.
const (
	sampledVisits = 5_000_000
	fewestSources = 32
)

// measure finds the mean distance of a connected graph. It samples if told to, or if all pairs are too many.
func (g graph) measure(sample bool) Result {
	if !sample {
		if d, err := g.topology().Distances(); err == nil {
			return Result{Links: g.links(), Mean: d.Mean}
		}
	}
	n := len(g.peers)
	sources := min(n, max(fewestSources, sampledVisits/n))
	result := Result{Links: g.links(), Sampled: sources < n}
	var means []float64
	hops, queue := make([]int32, n), make([]int32, 0, n)
	// All graphs get the same sources, which makes their difference more precise.
	for _, source := range rand.New(rand.NewPCG(1, 1)).Perm(n)[:sources] {
		clear(hops)
		total := 0
		queue = append(queue[:0], int32(source))
		for i := 0; i < len(queue); i++ {
			v := queue[i]
			total += int(hops[v])
			for _, w := range g.peers[v] {
				if hops[w] == 0 && int(w) != source {
					hops[w] = hops[v] + 1
					queue = append(queue, w)
				}
			}
		}
		means = append(means, float64(total)/float64(n-1))
	}
	result.Mean = stat.Mean(means, nil)
	if result.Sampled {
		result.Margin = 4 * stat.StdErr(stat.StdDev(means, nil), float64(sources))
	}
	return result
}

func (g graph) topology() *topology.Graph {
	var links []topology.Link
	for _, l := range g.links() {
		links = append(links, topology.Link{A: int32(l[0]), B: int32(l[1])})
	}
	switches := make([]topology.Switch, len(g.peers))
	for v := range switches {
		switches[v] = topology.Switch{Name: strconv.Itoa(v), Number: topology.Node(v)}
	}
	t, err := topology.New(switches, links)
	if err != nil {
		panic(err) // the problem was checked against the same limits
	}
	return t
}

// connectivity returns the vertex connectivity, up to most. Of a graph too large for flows, it proves no more than 2.
func (g graph) connectivity(most int) int {
	known := g.biconnectivity()
	if known == 2 && most > 2 {
		if c, err := g.topology().Connectivity(); err == nil {
			known = c.Vertex
		}
	}
	return min(known, most)
}

// biconnectivity is 0 for a split graph, 1 if it has a cut vertex, and otherwise 2. It is Hopcroft and Tarjan's search.
func (g graph) biconnectivity() int {
	order := make([]int, len(g.peers))
	visited, result := 0, 2
	var visit func(v int32) int
	visit = func(v int32) int {
		visited++
		order[v] = visited
		low := visited
		for _, w := range g.peers[v] {
			reach := order[w]
			if reach == 0 {
				reach = visit(w)
				// Nothing lies above the root, so its first subtree shows no cut.
				if reach >= order[v] && order[w] > 2 {
					result = 1
				}
			}
			low = min(low, reach)
		}
		return low
	}
	visit(0)
	if visited < len(order) {
		return 0
	}
	return result
}

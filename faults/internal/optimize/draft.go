package optimize

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
)

// maxCluster is the most nodes that a move may tie together. Larger clusters seldom recur, and are slow to measure.
const maxCluster = 8

// draft is a design that is being changed. Moves edit it, and weigh then tells what they would do.
type draft struct {
	*scoreCache
	design
	rand *rand.Rand

	clusters [][]int // by address: the nodes of its cluster, as of the last keep
	scores   []score // by address: that of its cluster for the first node, and nothing for the others

	region   []int    // the nodes of all clusters that have been edited
	before   []choice // by place in the region
	split    [][]int  // the region's new clusters
	proposed []score  // by those
	sorted   []int    // holds them
	groups   [5]group // room for regroup
}

func newDraft(l *scoreCache, d design, r *rand.Rand) *draft {
	n := len(d.nodes)
	w := &draft{scoreCache: l, design: design{d.tunnels, slices.Clone(d.nodes)}, rand: r, clusters: make([][]int, n), scores: make([]score, n)}
	clusters := w.design.clusters()
	l.measureAll(w.design, clusters)
	for _, cluster := range clusters {
		s := l.score(w.design, cluster, true)
		w.enter(cluster, s)
		w.offerTemplate(w.design, cluster, s)
	}
	return w
}

// clusters lists the nodes of each.
func (d design) clusters() (all [][]int) {
	ties, seen := make([][]int, len(d.nodes)), make([]bool, len(d.nodes))
	for a := range d.nodes {
		for b := range d.nodes[a].ties {
			ties[a], ties[b] = append(ties[a], b), append(ties[b], a)
		}
	}
	for a := range d.nodes {
		if seen[a] {
			continue
		}
		cluster := []int{a}
		seen[a] = true
		for i := 0; i < len(cluster); i++ {
			for _, b := range ties[cluster[i]] {
				if !seen[b] {
					seen[b], cluster = true, append(cluster, b)
				}
			}
		}
		all = append(all, cluster)
	}
	return all
}

// ties yields the nodes that a node has a tunnel to or a backup from.
func (c *choice) ties(yield func(int) bool) {
	_ = slices.ContainsFunc(c.partners, func(b int) bool { return !yield(b) }) ||
		slices.ContainsFunc(c.backups, func(l backup) bool { return !yield(l.node) })
}

func (c *choice) tiedTo(b int) bool {
	return slices.Contains(c.partners, b) || slices.ContainsFunc(c.backups, func(l backup) bool { return l.node == b })
}

func (w *draft) enter(cluster []int, s score) {
	for _, a := range cluster {
		w.clusters[a], w.scores[a] = cluster, score{}
	}
	w.scores[cluster[0]] = s
}

// total adds the clusters up afresh, since a running sum would lose the small losses in rounding.
func (w *draft) total() score {
	sum := score{cost: w.core}
	for _, s := range w.scores {
		sum = sum.plus(s)
	}
	w.spent += cuts.Effort(len(w.scores) / 16)
	return sum
}

func (s score) plus(o score) score { return score{s.cost + o.cost, s.loss + o.loss, s.ports + o.ports} }

// edit returns a node's choice for changing. Its slices must be replaced, not changed.
func (w *draft) edit(a int) *choice {
	if !slices.Contains(w.region, a) {
		for _, b := range w.clusters[a] {
			w.region, w.before = append(w.region, b), append(w.before, w.nodes[b])
		}
	}
	return &w.nodes[a]
}

// edited returns the score of the region as it was.
func (w *draft) edited() (sum score) {
	for _, a := range w.region {
		sum = sum.plus(w.scores[a])
	}
	return sum
}

// price drops the ties that the edits have made impossible, and returns the region's new score without its loss.
func (w *draft) price() (sum score) {
	for _, a := range w.region {
		c := &w.nodes[a]
		c.partners = without(c.partners, func(b int) bool { return w.direct(*c) || w.direct(w.nodes[b]) })
		c.backups = without(c.backups, func(l backup) bool {
			return w.direct(*c) || w.direct(w.nodes[l.node]) || l.index >= w.processors(l.node, w.nodes[l.node])
		})
	}
	w.sorted, w.split = append(w.sorted[:0], w.region...), w.split[:0]
	for rest := w.sorted; len(rest) > 0; {
		size := 1
		for i := 0; i < size; i++ {
			for j := size; j < len(rest); j++ {
				if w.nodes[rest[i]].tiedTo(rest[j]) || w.nodes[rest[j]].tiedTo(rest[i]) {
					rest[size], rest[j], size = rest[j], rest[size], size+1
				}
			}
		}
		if size > max(maxCluster, len(w.clusters[rest[0]])) {
			return score{cost: math.Inf(1)}
		}
		w.split, rest = append(w.split, rest[:size]), rest[size:]
	}
	for _, cluster := range w.split {
		sum = sum.plus(w.score(w.design, cluster, false))
	}
	return sum
}

// weigh must follow price. It reports whether the region's new loss is at most so much.
func (w *draft) weigh(most float64) bool {
	w.proposed = w.proposed[:0]
	for i := 0; i < len(w.split) && most >= 0; i++ {
		w.proposed = append(w.proposed, w.score(w.design, w.split[i], true))
		w.offerTemplate(w.design, w.split[i], w.proposed[i])
		most -= w.proposed[i].loss
	}
	return most >= 0
}

// keep makes the edits final, after weigh has returned true.
func (w *draft) keep() {
	for i, cluster := range w.split {
		w.enter(slices.Clone(cluster), w.proposed[i])
	}
	w.region, w.before = w.region[:0], w.before[:0]
}

func (w *draft) undo() {
	for i, a := range w.region {
		w.nodes[a] = w.before[i]
	}
	w.region, w.before = w.region[:0], w.before[:0]
}

func (w *draft) copy() design { return design{w.tunnels, slices.Clone(w.nodes)} }

// without returns s without some items, and does not change s.
func without[T any](s []T, drop func(T) bool) []T {
	if !slices.ContainsFunc(s, drop) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), drop)
}

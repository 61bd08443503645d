package optimize

import (
	"math"
	"slices"
)

// A template is a scored cluster with its nodes numbered from 0, in order of class. It fits any nodes of the
// same classes, so nodes can be regrouped into new clusters without measuring them.

// group is some nodes that are to become a cluster.
type group struct {
	nodes    []int
	template *entry // nil if none is known
}

// repartition takes the nodes of a few clusters and groups them differently.
func (w *draft) repartition(among []int) (groups []group, was score) {
	groups = w.groups[:0]
	add := func(nodes []int) {
		groups = groups[:len(groups)+1]
		g := &groups[len(groups)-1]
		g.nodes = append(g.nodes[:0], nodes...)
	}
	for range 1 + w.rand.IntN(len(w.groups)-1) {
		cluster := w.clusters[w.other(oneOf(w, among), among, 0)]
		if !slices.ContainsFunc(groups, func(g group) bool { return g.nodes[0] == cluster[0] }) {
			add(cluster)
			was = was.plus(w.scores[cluster[0]])
		}
	}
	add(nil)
	for again := w.chance(0.9); again; again = w.chance(0.55) {
		from, to := &groups[w.rand.IntN(len(groups))], &groups[w.rand.IntN(len(groups))]
		if from == to || len(from.nodes) == 0 {
			continue
		}
		if i := w.rand.IntN(len(from.nodes)); len(to.nodes) > 0 && w.chance(0.4) {
			j := w.rand.IntN(len(to.nodes))
			from.nodes[i], to.nodes[j] = to.nodes[j], from.nodes[i]
		} else if len(to.nodes) < maxCluster {
			to.nodes, from.nodes = append(to.nodes, from.nodes[i]), slices.Delete(from.nodes, i, i+1)
		}
	}
	return groups, was
}

// regroup repartitions some nodes and builds each group from a template, unless the templates show that this is worse by more than
// a margin. It reports whether it has edited the draft.
func (w *draft) regroup(among []int, rate, margin float64, left room) bool {
	const effort = 25
	w.spent += effort
	groups, was := w.repartition(among)
	var sum score
	known := true
	for i := range groups {
		g := &groups[i]
		g.template = nil
		if len(g.nodes) == 0 {
			continue
		}
		slices.SortFunc(g.nodes, func(a, b int) int { return w.sites[a].class - w.sites[b].class })
		if templates := w.templatesFor(w.tunnels, g.nodes); len(templates) > 0 && w.chance(0.998) {
			ownRate := rate
			if w.chance(0.3) { // another rate lets one cluster save cost for another
				ownRate *= math.Exp(2 * w.rand.NormFloat64())
			}
			g.template = templates.bestAtRate(ownRate)
			sum = sum.plus(g.template.score)
		} else {
			least := 0.0
			for _, a := range g.nodes {
				least += w.sites[a].leastCost
			}
			sum.cost, known = sum.cost+least, false
		}
	}
	same := known && math.Abs(sum.cost-was.cost) <= rounding*was.cost && math.Abs(sum.loss-was.loss) <= rounding*was.loss
	// Large groups are many and seldom good, so few of the unknown ones are tried.
	rare := func(g group) bool { return g.template == nil && !w.chance(math.Pow(0.1, float64(len(g.nodes)-2))) }
	if same || !left.holds(was, sum) || sum.at(rate) > was.at(rate)+margin || slices.ContainsFunc(groups, rare) {
		return false
	}
	w.spent += 4 * effort
	for _, g := range groups {
		for _, a := range g.nodes {
			w.edit(a)
		}
		if g.template == nil {
			w.assemble(g.nodes)
			continue
		}
		for i, a := range g.nodes {
			w.nodes[a] = g.template.nodes[i].renamed(func(j int) int { return g.nodes[j] })
		}
	}
	return true
}

// assemble gives some nodes one shape, and ties each to all the others as closely as it may. One may get a spare for all.
func (w *draft) assemble(nodes []int) {
	shape := w.anyShape(len(nodes) > 1)
	for _, a := range nodes {
		w.nodes[a] = choice{shape: shape}
	}
	if len(nodes) > 1 && w.chance(0.3) {
		w.addSpare(oneOf(w, nodes))
	}
	w.tieAll(nodes)
}

// addSpare does nothing if the node may have no more.
func (w *draft) addSpare(a int) {
	larger := w.shapes[w.nodes[a].shape]
	larger.spares++
	if i := slices.Index(w.shapes, larger); i >= 0 {
		w.edit(a).shape = i
	}
}

// tryPoolSpares makes templates of the draft's clusters with one spare each. A pool needs that to keep a speed,
// and random moves seldom build it, since it is poor until it is whole.
func (w *draft) tryPoolSpares() {
	for _, cluster := range w.design.clusters() {
		if len(cluster) > 1 {
			w.addSpare(cluster[0])
			w.tieAll(cluster)
			w.region, w.before = w.region[:0], w.before[:0]
		}
	}
	newDraft(w.scoreCache, w.design, nil)
}

func (w *draft) tieAll(nodes []int) {
	for _, a := range nodes {
		for _, b := range nodes {
			w.link(a, b)
			for range min(w.processors(b, w.nodes[b]), w.MaxBackups) {
				w.borrowFrom(a, b, 0)
			}
		}
	}
}

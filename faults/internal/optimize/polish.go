package optimize

import (
	"math"
	"reflect"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/virtualnode"
)

// worthwhile is the least share of the loss that a move must promise.
const worthwhile = 0.005

// buildEffort is that of building a machine and preparing to test it, for each of its parts.
const buildEffort = 16

// whole measures the draft as one machine, switch network and all.
func (w *draft) whole(effort, extra cuts.Effort) measurement {
	m, err := virtualnode.Build(w.Machine.Graph(), w.spec(w.design, w.all))
	if err != nil { // too large, though each cluster is not
		return measurement{loss: math.Inf(1)}
	}
	measured := w.measure(w.ctx, w.FaultsOn(m), len(w.nodes), accuracy{share: 0.05, blocks: 32, effort: effort, extra: extra})
	w.spent += measured.spent + cuts.Effort(buildEffort*m.Hardware().Parts())
	return measured
}

// prune drops the ties that do nothing. Some cost nothing either, and would only clutter the file.
func (w *draft) prune(effort cuts.Effort) {
	from := w.spent
	for a := range w.nodes {
		for tie := len(w.nodes[a].partners) + len(w.nodes[a].backups) - 1; tie >= 0 && w.spent-from < effort && w.ctx.Err() == nil; tie-- {
			w.dropTie(a, tie)
			if was := w.edited(); w.price().cost <= was.cost && w.weigh(was.loss*(1+rounding)) {
				w.keep()
			} else {
				w.undo()
			}
		}
	}
}

// polish is a local search on the whole machine, up to a cost limit and down to a floor of the loss. The clusters'
// loss is about a lower bound on the machine's, so most moves are rejected without measuring it. It returns
// the design with its clusters' score, and its measurement as a whole. That is not accurate if the machine is too large for the effort.
func (w *draft) polish(limit, floor float64, effort cuts.Effort) (entry, measurement) {
	const tries, pruneEffort = 8, 5e6
	start := w.copy()
	w.prune(max(effort, pruneEffort))
	if cuts.Effort(buildEffort*w.Machine.Hardware().Parts()) > max(effort, pruneEffort)/2 {
		return entry{w.total(), w.copy()}, measurement{loss: math.Inf(1)}
	}
	from, best := w.spent, w.whole(effort/tries, 0)
	now := w.total()
	// Clusters cannot see what a tunnel does for the switch network.
	if (!best.accurate || now.loss < best.loss*(1-worthwhile)) && !reflect.DeepEqual(start, w.design) {
		unpruned := newDraft(w.scoreCache, start, w.rand)
		if m := unpruned.whole(effort/tries, 0); m.loss < best.loss*(1-worthwhile) && (m.accurate || best.accurate) {
			w, best, now = unpruned, m, unpruned.total()
		}
	}
	for best.accurate && max(now.loss, floor) < best.loss*(1-worthwhile) && w.spent-from < effort && w.ctx.Err() == nil {
		w.move(w.all)
		was, cost := w.edited(), w.price().cost
		most := was.loss + best.loss*(1-worthwhile) - now.loss
		if now.cost-was.cost+cost > limit*(1+rounding) || !w.weigh(most) {
			w.undo()
		} else if next := w.whole(effort/tries, 0); next.accurate && (next.loss < best.loss*(1-rounding) || next.loss <= best.loss*(1+rounding) && cost < was.cost) {
			w.keep()
			best, now = next, w.total()
		} else {
			w.undo()
		}
	}
	if extra := w.extraEffort(effort / tries); best.accurate && extra > 0 {
		best = w.whole(effort/tries, extra)
	}
	return entry{now, w.copy()}, best
}

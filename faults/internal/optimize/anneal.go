package optimize

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
)

// The first and last temperatures, in units of space.unit. At higher ones, needless ties would give every cluster
// a pattern that is not cached. Regrouping adds no such ties, so its temperature is higher by a factor.
const hot, cold, regroupFactor = 0.6, 0.1, 4

// anneal minimizes cost + rate*loss, and adds the designs that it visits to a front. That objective is a sum
// over clusters, so a good cluster still improves while a bad one dominates the loss.
func (w *draft) anneal(rate, ceiling float64, effort cuts.Effort, passed *front) {
	const regroupShare, stages = 0.4, 32
	now, regrouping := w.total(), cuts.Effort(0)
	for from, stage := w.spent, cuts.Effort(0); stage < stages && w.ctx.Err() == nil; stage++ {
		temperature, among := w.unit*hot*math.Pow(cold/hot, float64(stage)/stages), w.worthMoving(rate)
		for w.spent-from < effort*(stage+1)/stages && w.ctx.Err() == nil {
			// Drawing the margin first decides most moves by their cost, which is quick to find.
			before, margin := w.spent, temperature*w.rand.ExpFloat64()
			left := room{max(ceiling-now.cost, 0), w.mostPorts - now.ports}
			regroups := float64(regrouping) < regroupShare*float64(w.spent-from)
			if regroups {
				margin *= regroupFactor
			} else {
				w.move(among)
			}
			if (!regroups || w.regroup(among, rate, margin, left)) && w.accept(rate, margin, left) {
				now = w.total()
				if passed.wants(now) {
					passed.add(entry{now, w.copy()})
					w.spent += cuts.Effort(len(w.nodes) + len(*passed))
				}
			}
			if regroups {
				regrouping += w.spent - before
			}
		}
	}
}

// room is what a design may still add.
type room struct {
	cost  float64
	ports int
}

// holds reports whether there is room for a part of the design to change from one score to another.
func (r room) holds(was, next score) bool {
	return next.cost-was.cost <= r.cost && next.ports-was.ports <= r.ports
}

// accept keeps the edits if there is room for them, and they add at most margin to the objective. Otherwise it undoes them.
func (w *draft) accept(rate, margin float64, left room) bool {
	was, next := w.edited(), w.price()
	if !left.holds(was, next) || !w.weigh((was.at(rate)+margin-next.cost)/rate) {
		w.undo()
		return false
	}
	w.keep()
	return true
}

// worthMoving leaves out the nodes that are as cheap as they can be and lose next to nothing.
func (w *draft) worthMoving(rate float64) []int {
	among := slices.DeleteFunc(slices.Clone(w.all), func(a int) bool {
		return len(w.clusters[a]) == 1 && w.nodes[a].shape == w.cheapest.nodes[a].shape && rate*w.scores[a].loss < w.unit/100
	})
	w.spent += cuts.Effort(len(w.all))
	if len(among) == 0 {
		return w.all
	}
	return among
}

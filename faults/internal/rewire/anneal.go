package rewire

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	hot     = 0.004 // the share of uphill moves taken at first from a random graph
	warm    = 0.001 // and from a good one
	cooling = 0.2   // the part of that share that is left at the end
	// A run starts no hotter than its moves for each port, divided by this.
	movesToSettle = 10_000
)

// budget counts the steps of one run. A step is about one operation on a word.
type budget struct {
	ctx                     context.Context
	allowed, spent, checked float64
}

// spend reports whether the run may go on.
func (b *budget) spend(steps float64) bool {
	b.spent += steps
	if b.spent > b.checked+1e6 {
		b.checked = b.spent
		if b.ctx.Err() != nil {
			b.allowed = 0
		}
	}
	return b.spent < b.allowed
}

// anneal leaves v as the best graph that it met. It takes only moves whose result is allowed.
//
// The cost of a move differs widely between problems, so the temperature is steered by the share of uphill moves
// that are taken. That share is heat at first, or less in a short run, and then falls.
func (v *voltageGraph) anneal(b *budget, heat float64, r *rand.Rand, allowed func() bool) {
	current := v.hops(b)
	least, best := current, slices.Clone(v.ports)
	moves := b.allowed / b.spent
	heat = min(heat, moves/float64(len(v.ports))/movesToSettle)
	gain := min(0.05, 200/(moves*heat))
	temperature := 0.5
	for b.spend(40) {
		undo := v.move(r)
		hops := v.hops(b)
		take := float64(hops-current) <= temperature*r.ExpFloat64() && b.spend(0)
		if hops > current {
			temperature *= 1 + gain*heat*math.Pow(cooling, b.spent/b.allowed)
			if take {
				temperature *= 1 - gain
			}
		}
		if !take || !allowed() {
			for _, u := range undo {
				v.ports[u.index] = u.port
			}
			continue
		}
		current = hops
		if hops < least {
			least = hops
			copy(best, v.ports)
		}
	}
	v.ports = best
}

type savedPort struct {
	index int
	port  port
}

// move gives a link a new voltage, or exchanges the ends of two links. It returns the ports as they were.
func (v *voltageGraph) move(r *rand.Rand) (undo [4]savedPort) {
	p, q := r.IntN(len(v.ports)), r.IntN(len(v.ports))
	if v.size > 1 && r.IntN(2) == 0 {
		q = v.ports[p].mate
	}
	a, b := v.ports[p], v.ports[q]
	for i, index := range [...]int{p, q, a.mate, b.mate} {
		undo[i] = savedPort{index, v.ports[index]}
	}
	voltage := r.IntN(v.size)
	// The two mates are linked in turn, unless p or q was free, or they were each other's.
	v.pair(a.mate, a.mate, 0)
	v.pair(b.mate, b.mate, 0)
	if a.mate != p && b.mate != q && a.mate != q {
		v.pair(a.mate, b.mate, (voltage+v.size-a.voltage+b.voltage)%v.size)
	}
	v.pair(p, q, voltage)
	return undo
}

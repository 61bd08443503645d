package verify

import (
	"math"
	"slices"
)

// lasso looks for the cycle that takes the fewest steps, counting the way to it.
type lasso struct {
	*search
	finding Finding

	property int
	loop     []hop // the best so far
	length   int
	effort   int // steps looked at
}

// maxEffort ends the search for a shorter cycle, which can take time in the square of a trap's size.
const maxEffort = 2_000_000

// debts is a set of up to maxDebts tasks from a list, to which a cycle has yet to be fair.
type debts uint64

const maxDebts = 64

// consider tries each state of a trap as the start of the cycle. A cycle is best entered at its
// lowest state, which is nearest to the start states, so each try leaves the lower ones out.
func (l *lasso) consider(t trap) {
	keep := func(loop []hop) {
		l.property, l.loop, l.length = t.property, loop, l.depth(loop[0].from)+len(loop)
	}
	if l.loop == nil {
		keep(l.anyLoop(t))
	}
	for i, home := range t.states {
		room := l.length - l.depth(home) - 1
		if room < 1 || l.effort > maxEffort {
			return
		}
		owed := l.owedAt(home)
		if len(owed) > maxDebts {
			l.effort += maxEffort
			return
		}
		loop, _ := l.nearest(trap{t.property, t.states[i:]}, home, owed, room, maxEffort, func(to state, left debts) bool {
			return to == home && left == 0
		})
		if loop != nil {
			keep(loop)
		}
	}
}

// owedAt returns the tasks that a cycle through a state must excuse. That state excuses all others.
func (l *lasso) owedAt(home state) []task {
	if l.finding == UnfairCycle {
		return nil
	}
	return l.enabledTasks(home)
}

// anyLoop finds a cycle quickly: it excuses the nearest task until none is left, and then goes back.
func (l *lasso) anyLoop(t trap) (loop []hop) {
	home := t.states[0]
	for at, owed := home, l.owedAt(home); len(owed) > 0 || at != home || loop == nil; at = loop[len(loop)-1].to {
		batch := owed[:min(len(owed), maxDebts)]
		leg, left := l.nearest(t, at, batch, math.MaxInt, math.MaxInt, func(to state, left debts) bool {
			return left != 1<<len(batch)-1 || len(batch) == 0 && to == home
		})
		for i := range slices.Backward(batch) {
			if left>>i&1 == 0 {
				owed = slices.Delete(owed, i, i+1)
			}
		}
		loop = append(loop, leg...)
	}
	return loop
}

// nearest returns a shortest way within a trap that ends as wanted, and the tasks that it leaves
// unexcused. It returns nil if that takes more than room steps, or more effort than allowed.
func (l *lasso) nearest(t trap, from state, owed []task, room, effort int, wanted func(state, debts) bool) ([]hop, debts) {
	type place struct {
		at   state
		left debts
	}
	type visit struct {
		place
		step          []move
		before, depth int
	}
	visits := []visit{{place: place{from, 1<<len(owed) - 1}}}
	seen, found := map[place]bool{visits[0].place: true}, false
	for i := 0; !found; i++ {
		if i == len(visits) || visits[i].depth == room || l.effort > effort {
			return nil, 0
		}
		here := visits[i]
		l.steps(here.at, func(step []move, to state) bool {
			if l.effort++; !t.has(to) {
				return true
			}
			next := place{to, here.left}
			for k := range owed {
				if l.excuses(step, owed[k]) {
					next.left &^= 1 << k
				}
			}
			if found = wanted(to, next.left); found || !seen[next] {
				seen[next], visits = true, append(visits, visit{next, slices.Clone(step), i, here.depth + 1})
			}
			return !found
		})
	}
	end := visits[len(visits)-1]
	way := make([]hop, end.depth)
	for v := end; v.depth > 0; v = visits[v.before] {
		way[v.depth-1] = hop{visits[v.before].at, v.at, v.step}
	}
	return way, end.left
}

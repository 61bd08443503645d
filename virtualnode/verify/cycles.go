package verify

import (
	"cmp"
	"math"
	"slices"
)

// trap is a strongly connected set of states, with a cycle, none of which meets a liveness property.
type trap struct {
	property int
	states   []state // ascending
}

func (t trap) has(s state) bool {
	_, found := slices.BinarySearch(t.states, s)
	return found
}

// traps visits the largest traps of a property, by Tarjan's algorithm. Visit must not keep their states.
func (s *search) traps(property int, visit func(trap)) {
	const finished = math.MaxUint32
	type frame struct {
		at           state
		next, number uint32 // an index into targets, and the order of its discovery
	}
	var calls []frame
	var open []state
	low, count := make([]uint32, s.explored()), uint32(0)
	for at, unmet := range s.unmet {
		if unmet>>property&1 == 0 {
			low[at] = finished
		}
	}
	enter := func(at state) {
		count++
		low[at], open, calls = count, append(open, at), append(calls, frame{at, s.first[at], count})
	}
	for root := range s.explored() {
		if root&pollMask == 0 && s.ctx.Err() != nil {
			return
		}
		if low[root] == 0 {
			enter(root)
		}
		for len(calls) > 0 {
			f := &calls[len(calls)-1]
			if f.next < s.first[f.at+1] {
				switch to := s.targets[f.next]; {
				case to >= s.explored():
					f.next++
				case low[to] == 0:
					enter(to) // the step is looked at again on the way back
				default:
					low[f.at] = min(low[f.at], low[to])
					f.next++
				}
				continue
			}
			if calls = calls[:len(calls)-1]; low[f.at] != f.number {
				continue
			}
			bottom := len(open) - 1
			for ; open[bottom] != f.at; bottom-- {
				low[open[bottom]] = finished
			}
			low[f.at] = finished
			if members := open[bottom:]; len(members) > 1 || slices.Contains(s.successors(f.at), f.at) {
				slices.Sort(members)
				visit(trap{property, members})
			}
			open = open[:bottom]
		}
	}
}

// keepBetter keeps the trap that is nearer to a start state, or else smaller.
func (s *search) keepBetter(best *trap, t trap) {
	if best.states == nil ||
		cmp.Or(cmp.Compare(s.depth(t.states[0]), s.depth(best.states[0])), cmp.Compare(len(t.states), len(best.states))) < 0 {
		*best = trap{t.property, append(best.states[:0], t.states...)}
	}
}

func (s *search) enabledTasks(at state) (tasks []task) {
	s.model.load(at)
	s.moves = s.model.moves(s.moves[:0])
	for _, m := range s.moves {
		if m.task != noTask && !slices.Contains(tasks, m.task) {
			tasks = append(tasks, m.task)
		}
	}
	return tasks
}

func inTask(t task) func(move) bool { return func(m move) bool { return m.task == t } }

// excuses reports whether a step from the present state is fair to a task: it moves, or is not enabled.
func (s *search) excuses(step []move, t task) bool {
	return slices.ContainsFunc(step, inTask(t)) || !slices.ContainsFunc(s.moves, inTask(t))
}

// isFair reports whether a tour of all the steps within a trap is weakly fair. If it is not, no cycle there is.
func (s *search) isFair(t trap) bool {
	owed := s.enabledTasks(t.states[0])
	for i, at := range t.states {
		if len(owed) == 0 || i&pollMask == pollMask && s.ctx.Err() != nil {
			break
		}
		s.steps(at, func(step []move, to state) bool {
			if t.has(to) {
				owed = slices.DeleteFunc(owed, func(k task) bool { return s.excuses(step, k) })
			}
			return len(owed) > 0
		})
	}
	return len(owed) == 0
}

// loop returns a cycle from a trap's first state that is fair to these tasks. Each leg is a
// shortest way to a step that excuses one more of them, and the last is a shortest way back.
func (s *search) loop(t trap, owed []task) (hops []hop) {
	home := t.states[0]
	for at := home; len(owed) > 0 || at != home || hops == nil; at = hops[len(hops)-1].to {
		leg := s.nearest(t, at, func(step []move, to state) bool {
			return len(owed) == 0 && to == home || slices.ContainsFunc(owed, func(k task) bool { return s.excuses(step, k) })
		})
		last := leg[len(leg)-1]
		s.model.load(last.from)
		s.moves = s.model.moves(s.moves[:0])
		owed, hops = slices.DeleteFunc(owed, func(k task) bool { return s.excuses(last.step, k) }), append(hops, leg...)
	}
	return hops
}

// nearest returns a shortest way within a trap whose last step is wanted.
func (s *search) nearest(t trap, from state, wanted func(step []move, to state) bool) []hop {
	reached := map[state]hop{from: {}}
	var way []hop
	for queue := []state{from}; way == nil; queue = queue[1:] {
		s.steps(queue[0], func(step []move, to state) bool {
			if _, seen := reached[to]; t.has(to) && wanted(step, to) {
				way = []hop{{queue[0], to, slices.Clone(step)}}
			} else if t.has(to) && !seen {
				reached[to], queue = hop{queue[0], to, slices.Clone(step)}, append(queue, to)
			}
			return way == nil
		})
	}
	for way[len(way)-1].from != from {
		way = append(way, reached[way[len(way)-1].from])
	}
	slices.Reverse(way)
	return way
}

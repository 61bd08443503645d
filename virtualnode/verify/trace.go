package verify

import (
	"slices"
	"strings"
)

// hop is a step between two states.
type hop struct {
	from, to state
	step     []move
}

// wayTo returns the states on a shortest way from a start state.
func (s *search) wayTo(end state) []state {
	way := []state{end}
	for depth := s.depth(end); depth > 0; depth-- {
		from := state(0) // the first on the level before
		if depth > 1 {
			from = s.levels[depth-2]
		}
		for !slices.Contains(s.successors(from), way[len(way)-1]) {
			from++
		}
		way = append(way, from)
	}
	slices.Reverse(way)
	return way
}

// show adds a counterexample: a way from a start state, and a loop from its end if there is one.
func (s *search) show(f Finding, property string, way []state, loop []hop) {
	var hops []hop
	for i, to := range way[1:] {
		best := hop{from: way[i], to: to}
		s.steps(way[i], func(step []move, target state) bool {
			if target == to && (best.step == nil || len(step) < len(best.step)) {
				best.step = slices.Clone(step)
			}
			return true
		})
		hops = append(hops, best)
	}
	s.model.load(way[0])
	c := Counterexample{Finding: f, Property: property, Trace: []Step{{State: s.model.describeState()}}, Loop: len(hops)}
	for _, h := range append(hops, loop...) {
		actions := make([]string, len(h.step))
		for i, m := range h.step {
			actions[i] = s.model.describeMove(m)
		}
		s.model.load(h.to)
		c.Trace = append(c.Trace, Step{strings.Join(actions, ", "), s.model.describeState()})
	}
	s.report.Counterexamples = append(s.report.Counterexamples, c)
}

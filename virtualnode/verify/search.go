package verify

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// search is one breadth-first exploration, and the graph that it leaves.
type search struct {
	ctx      context.Context
	options  Options
	progress func(states int64)
	model    model
	report   *Report
	stepper  stepper
	moves    []move // scratch

	starts  state
	levels  []state  // the first state at each distance from the start states, from 1 up
	first   []uint32 // by explored state, and one more: where its steps begin in targets
	targets []state
	unmet   []uint32 // by explored state, a bit for each liveness property

	violation state   // the first
	deadlocks []state // the first few
}

// stateBytes is what the search and the hunt for cycles keep per state.
const stateBytes = 16

// startSteps guesses the steps from a start state, to spare the copying of a long list.
const startSteps = 4

// shownDeadlocks bounds the deadlocks shown when they are start states, and so take a line each.
const shownDeadlocks = 3

// pollMask sets how often the context is checked.
const pollMask = 1<<10 - 1

func newSearch(ctx context.Context, o Options, progress func(states int64)) *search {
	return &search{ctx: ctx, options: o, progress: progress, report: &Report{LegalStates: -1}}
}

func (s *search) run() (*Report, error) {
	s.explore()
	if s.ctx.Err() == nil {
		s.findCycles()
	}
	if s.ctx.Err() != nil {
		return nil, s.ctx.Err()
	}
	return s.report, nil
}

func (s *search) explore() {
	r := s.report
	s.stepper.scheduler, s.violation = s.options.Scheduler, beyond
	s.starts, _, _ = s.model.size()
	s.first, s.unmet = make([]uint32, 1, s.starts+1), make([]uint32, 0, s.starts)
	s.targets = make([]state, 0, startSteps*int(s.starts))
	branches := 0
	follow := func(step []move) bool {
		if to := s.model.after(step); to != beyond {
			s.targets = append(s.targets, to)
		}
		branches++
		return branches <= MaxBranches
	}
	for at, levelEnd := state(0), s.starts; at&pollMask != 0 || s.poll(at); at++ {
		states, bytes, full := s.model.size()
		r.States = int64(states)
		if at == states || full || !s.fits(bytes+stateBytes*r.States+4*r.Steps) {
			return
		}
		if at == levelEnd {
			s.levels, levelEnd = append(s.levels, at), states
		}
		branches = 0
		whole := s.stepper.each(s.inspect(at), follow)
		s.first, r.Steps = append(s.first, uint32(len(s.targets))), r.Steps+int64(branches)
		if !whole {
			r.leaveOut(fmt.Sprintf("a state has more than %d steps; use a smaller machine or the central scheduler", MaxBranches))
			return
		}
	}
}

// poll tells the progress, and reports whether to go on.
func (s *search) poll(explored state) bool {
	s.progress(int64(explored))
	return s.ctx.Err() == nil
}

// fits reports whether states and steps of this size are within the limits, and records it if not.
func (s *search) fits(bytes int64) bool {
	switch r, limit := s.report, s.options.MaxMegabytes; {
	case bytes > MaxBytes:
		r.leaveOut(fmt.Sprintf("the states and steps fill the limit of %d GiB; use a smaller machine", MaxBytes>>30))
	case r.Form == Timed && bytes > int64(limit)<<20:
		r.leaveOut(fmt.Sprintf("verify.max_megabytes stopped the search at %d MiB; use fewer devices, faults or repairs", limit))
	case r.Form != SharedMemory && bytes > int64(limit)<<20:
		r.leaveOut(fmt.Sprintf("verify.max_megabytes stopped the search at %d MiB; use two or three nodes, or give the protocol less to do", limit))
	default:
		return true
	}
	return false
}

// inspect judges a state, and returns the moves to follow from it.
func (s *search) inspect(at state) []move {
	s.model.load(at)
	broken, unmet, done := s.model.verdict()
	s.unmet, s.moves = append(s.unmet, unmet), s.model.moves(s.moves[:0])
	switch {
	case broken != "":
		s.report.Violations++
		s.violation = min(s.violation, at)
	case !done && !slices.ContainsFunc(s.moves, func(m move) bool { return m.task != noTask }):
		s.report.Deadlocks++
		if len(s.deadlocks) == 0 || len(s.deadlocks) < shownDeadlocks && at < s.starts {
			s.deadlocks = append(s.deadlocks, at)
		}
	}
	return s.moves
}

func (s *search) explored() state { return state(len(s.unmet)) }

func (s *search) successors(of state) []state { return s.targets[s.first[of]:s.first[of+1]] }

func (s *search) depth(of state) int {
	depth, _ := slices.BinarySearch(s.levels, of+1)
	return depth
}

// steps visits again the steps from an explored state, until visit returns false.
func (s *search) steps(from state, visit func(step []move, to state) bool) {
	s.model.load(from)
	s.moves = s.model.moves(s.moves[:0])
	branches := 0
	s.stepper.each(s.moves, func(step []move) bool {
		branches++
		return visit(step, s.model.after(step)) && branches <= MaxBranches
	})
}

// findCycles looks for cycles, and writes the counterexamples.
func (s *search) findCycles() {
	if s.violation != beyond {
		s.model.load(s.violation)
		broken, _, _ := s.model.verdict()
		s.show(Violation, broken, s.wayTo(s.violation), nil)
	}
	properties := s.model.properties()
	for _, at := range s.deadlocks {
		property := "some node can move"
		if unmet := s.unmet[at]; unmet != 0 {
			property = properties[bits.TrailingZeros32(unmet)]
		}
		s.show(Deadlock, property, s.wayTo(at), nil)
	}
	fair, unfair := lasso{search: s, finding: FairCycle}, lasso{search: s, finding: UnfairCycle}
	for property := range properties {
		s.components(property, func(t component) {
			if s.isFair(t) {
				s.report.FairCycles++
				fair.consider(t)
			} else if s.report.UnfairCycles++; s.options.Fairness == Unfair {
				unfair.consider(t)
			}
		})
	}
	for _, l := range []lasso{fair, unfair} {
		if l.loop == nil {
			continue
		}
		s.show(l.finding, properties[l.property], s.wayTo(l.loop[0].from), l.loop)
		if l.effort > maxEffort {
			s.report.note(fmt.Sprintf("the %s is the shortest that was found in %d steps of search; there may be a shorter one", l.finding, maxEffort))
		}
	}
}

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

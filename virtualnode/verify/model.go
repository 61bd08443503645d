package verify

import (
	"math"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// state numbers the states in the order of their discovery, start states first.
type state uint32

// beyond is where a step leads that the search does not follow.
const beyond state = math.MaxUint32

// task is a thread of control. Its top half is the node.
type task int64

// noTask is that of a move which fairness never forces.
const noTask task = -1

// nobody makes the moves that happen on their own under every scheduler.
const nobody protocol.Node = -1

// move is what one node can do in a state.
type move struct {
	node   protocol.Node
	kind   moveKind
	task   task
	action protocol.Action
	detail int32 // a Local, a Timer, the index of a message or the node that crashes; in a recovery a port, change, timer or part
}

type moveKind uint8

const (
	act moveKind = iota
	expire
	receive
	lose
	repeat
	split
	heal
	crash
	notice
	tick
)

func taskOf(n protocol.Node, kind moveKind, index int) task {
	return task(n)<<32 | task(kind)<<24 | task(index)
}

// model is a protocol's form as a graph of states.
type model interface {
	// size returns the states numbered so far, the bytes that they take, and whether there is room for no more.
	size() (states state, bytes int64, full bool)
	// properties names the liveness properties.
	properties() []string
	// load makes a state the present one, which the methods below are about.
	load(s state)
	// verdict returns the safety property that is broken, if any, and a bit for each liveness
	// property that is unmet. Coming to rest is a deadlock unless done.
	verdict() (broken string, unmet uint32, done bool)
	// moves appends the possible moves, those of one node together.
	moves(list []move) []move
	// after returns where moves of different nodes lead. The present state stays.
	after(step []move) state
	describeState() string
	describeMove(m move) string
}

// stepper combines moves into the steps of a scheduler.
type stepper struct {
	scheduler Scheduler
	step      []move
}

// each visits the steps, until visit returns false. It reports whether it saw them all.
func (s *stepper) each(moves []move, visit func(step []move) bool) bool {
	for len(moves) > 0 && (s.scheduler == Central || moves[0].node == nobody) {
		if !visit(moves[:1]) {
			return false
		}
		moves = moves[1:]
	}
	s.step = s.step[:0]
	return s.combine(moves, visit)
}

// combine extends the step in every way by the nodes that have these moves.
func (s *stepper) combine(moves []move, visit func([]move) bool) bool {
	if len(moves) == 0 {
		return len(s.step) == 0 || visit(s.step)
	}
	own := 1
	for own < len(moves) && moves[own].node == moves[0].node {
		own++
	}
	if s.scheduler == Distributed && !s.combine(moves[own:], visit) {
		return false
	}
	for _, m := range moves[:own] {
		s.step = append(s.step, m)
		if !s.combine(moves[own:], visit) {
			return false
		}
		s.step = s.step[:len(s.step)-1]
	}
	return true
}

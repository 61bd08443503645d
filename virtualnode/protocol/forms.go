package protocol

import "math/rand/v2"

// Local numbers the states of one node's variables, from 0.
type Local uint32

// Move is an action of a node in shared memory, and the state in which it leaves that node.
type Move struct {
	Action Action
	To     Local
}

// Invariant is a named condition on a configuration, which holds a Local by Node.
type Invariant struct {
	Name  string
	Holds func(c []Local) bool
}

// SharedMemory is a self-stabilizing protocol in the form in which a node reads its neighbours'
// variables atomically. The checker starts it from every configuration. Each node is one task.
type SharedMemory struct {
	Locals []int // by Node, the number of its states
	// Moves appends what a node could do in a configuration.
	Moves func(c []Local, n Node, moves []Move) []Move
	// Goal must come to hold again and again. The legal configurations are those in which it holds,
	// and those that single moves lead to from there.
	Goal Invariant
	// Silent lets the protocol come to rest where the Goal holds. Otherwise any rest is a deadlock.
	Silent bool
	// Safety must hold in every legal configuration.
	Safety    []Invariant
	Signature Signature
	// Describe puts a node's state into words.
	Describe func(n Node, l Local) string
	// Note, if not empty, says what this form leaves out.
	Note string
}

// Shared is a Spec that the checker explores in shared memory, unless it is asked for messages.
type Shared interface {
	Spec
	// SharedMemory is given a graph that passed Check.
	SharedMemory(g *Graph) SharedMemory
}

// Exchange is a self-stabilizing protocol as it runs on the hardware, with what the checker needs to keep its
// states finite. It never stops sending, so a message that finds its channel's window full is lost.
// Its monitors start afresh whenever a node restarts, and its automata draw nothing but the delays of timers.
type Exchange struct {
	System
	// Reduce, if set, rewrites the automata and the payloads in flight after each step, so that
	// states which behave alike become equal. System.Note says what that leaves out.
	Reduce func(w World)
	// Part, if set, says which part of a composition sent a message. Each has its own window.
	Part func(payload []byte) int
	// Corrupt gives the variables of all nodes arbitrary values.
	Corrupt func(r *rand.Rand)
	// DescribeNode puts a node's state into words.
	DescribeNode func(n Node) string
}

// Exchanging is a Shared Spec that the checker can also explore over channels.
type Exchanging interface {
	Shared
	// Exchange is given a graph that passed Check.
	Exchange(g *Graph) Exchange
}

// Simulation claims that one automaton implements another: every trace of Concrete is one of Abstract.
// Both start from Reset, have the same inputs and outputs by name, and use no Env.
type Simulation struct {
	Concrete, Abstract IOAutomaton
	// Related reports whether the present states of the two are in the simulation relation.
	Related func() bool
	// Inputs appends the inputs to try in Concrete's present state. Leaving some out bounds the search.
	Inputs func(actions []Action) []Action
	// Note, if not empty, states that bound.
	Note string
}

// Simulated is a Spec for which the checker checks a simulation relation.
type Simulated interface {
	Spec
	Simulation() Simulation
}

package protocol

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

// Shared is a Spec that the checker explores in shared memory, and not over channels.
type Shared interface {
	Spec
	// SharedMemory is given a graph that passed Check.
	SharedMemory(g *Graph) SharedMemory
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

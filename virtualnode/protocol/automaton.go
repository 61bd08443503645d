package protocol

import "math/rand/v2"

type (
	// Node is the index of a virtual node, from 0, in ascending order of node number.
	Node int32
	// Cycle is a point in emulated time, or a span of it.
	Cycle int32
	// Timer is one of an automaton's timers, from 0 to Needs.Timers-1.
	Timer uint8
	// Action is a step of an automaton. Each protocol numbers its own from 0.
	// The negative ones are the inputs that every automaton takes.
	Action int32
)

// The inputs that an observer sees.
const (
	Received Action = -1 - iota
	TimedOut
)

// Env is all that an automaton can do to the outside, or learn from it.
type Env interface {
	// Send copies a message into the channel to any node. Channels lose and reorder messages,
	// but neither alter nor repeat them.
	Send(to Node, payload []byte)
	// Set makes a timer expire after at least one cycle, in place of any earlier setting.
	Set(t Timer, delay Cycle)
	// Running reports whether a timer is set and has not expired.
	Running(t Timer) bool
	// Rand is the only source of chance.
	Rand() *rand.Rand
}

// Automaton is the software of one node. It must not keep or change the slices that it is given.
type Automaton interface {
	// Reset empties the memory. Connect follows before any other input.
	Reset()
	// Connect gives the node's neighbours in ascending order: whenever it starts or resumes on a
	// processor, and whenever they change.
	Connect(env Env, neighbours []Node)
	// Receive takes a message that the same protocol sent.
	Receive(env Env, from Node, payload []byte)
	// Timeout takes the expiry of a timer.
	Timeout(env Env, t Timer)

	// Enabled appends the actions that the automaton could take now, and changes nothing.
	// The scheduler chooses which one happens, and when.
	Enabled(env Env, actions []Action) []Action
	// Do takes an enabled action.
	Do(env Env, a Action)

	// Encode appends the state, timers apart. Equal states give equal bytes.
	Encode(state []byte) []byte
	// Decode replaces the whole state with one that Encode gave.
	Decode(state []byte)
	// Corrupt gives every variable an arbitrary value of its type.
	Corrupt(r *rand.Rand)
}

// Package protocol is the interface between the software that virtual nodes run and whatever
// runs it.
//
// A [Spec] holds a protocol's settings and builds a [System]: one [Automaton] per node and one
// [Observer] that watches them from outside. An automaton is a pure state machine. It has no
// clock, goroutine or random source of its own, and acts only through its [Env], so the same code
// can run on emulated hardware, on an abstract network, or under a model checker.
package protocol

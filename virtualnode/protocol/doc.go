// Package protocol is the interface between the software that virtual nodes run and whatever
// runs it.
//
// A [Spec] holds a protocol's settings and builds a [System]: one [Automaton] per node and one
// [Observer] that watches them from outside. An automaton is a pure state machine. It has no
// clock, goroutine or random source of its own, and acts only through its [Env], so the same code
// can run on emulated hardware, on an abstract network, or under a model checker.
//
// With a [Signature] it is an I/O automaton, which package ioa can compose with others. [Needs]
// states its channels and fault assumptions. A [Monitor] is a safety or liveness property, and a
// [Watch] makes an observer of some.
package protocol

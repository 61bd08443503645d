// Package ioa holds the operations on I/O automata: [Compose], [Hide] and [Rename].
//
// Each returns an automaton like any other, which runs on the hardware and under the checker.
// The parts of a composition stand on one node and share actions by name. Between nodes, automata
// are composed with channels by whatever runs them.
package ioa

// Package lamport is the logical clocks of Lamport, "Time, Clocks, and the Ordering of Events in a
// Distributed System".
//
// Any automaton can keep a [Clock] and stamp its messages with it. [Spec] builds a protocol that
// does nothing else, with a monitor that checks the clock condition: an event that happened before
// another has the smaller time.
package lamport

// Package peterson is Peterson's leader election on a one-way ring.
//
// In each phase an active node learns the identifiers of the two active nodes before it. It takes
// over the nearer one if that is the greatest of the three, and otherwise becomes a relay. The
// leader is the last active node, which holds the greatest identifier but need not own it. That
// takes at most 2n⌊log2 n⌋ + n messages, and n more to announce the leader.
package peterson

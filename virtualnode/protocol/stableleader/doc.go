// Package stableleader is a self-stabilizing leader election for any connected graph.
//
// From any state, and whichever nodes are lost or return, the served nodes come to agree on the
// first of them in the order 0, 1, -1, 2, -2 and so on. Each node follows the neighbour that offers
// the best leader at the fewest hops. A node knows its own number, its neighbours and the size of
// the healthy machine. Messages may be lost, repeated and reordered.
//
// [Spec] runs the election alone. To compose it with another protocol, take the automata of an
// [Election], whose outputs [Lead] and [Yield] tell each node whether it is the leader.
package stableleader

// Package election is what the leader elections share: identifiers, the announcement on a ring,
// and the monitors of the problem.
package election

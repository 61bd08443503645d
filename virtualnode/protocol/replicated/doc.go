// Package replicated keeps tuplespaces on groups of servers, after Enterprise TSpaces, for protocols
// to embed. A [Cluster] gives each node an [Endpoint], which is both a client and a server.
//
// A group changes in numbered steps. A server locks a majority for the next step, and then has that
// majority accept a batch of operations. A locked voter reports any batch that it has accepted
// already, and that one goes first, so a step has one outcome whoever finishes it. The schemes
// differ in who votes when, what a batch holds, and which operations need none.
//
// A member is a node in one of its lives. One that restarts empty has no vote until the others have
// voted its new life in, so the votes that it has forgotten can never be contradicted.
//
// client.go and server.go handle an operation, and vote.go and replica.go a step. change.go and
// prevote.go carry out an administrator's orders. partition.go divides a space among groups.
// copy.go is for observers.
package replicated

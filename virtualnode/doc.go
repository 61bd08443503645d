// Package virtualnode wires processors and virtual node switches (VNS units) to a graph of switches,
// and says which nodes a damaged machine still serves.
//
// [Build] turns a graph and a [Spec] into an immutable [Machine]: see build.go, wiring.go, tunnels.go and backups.go.
// [Machine.Serve] takes a set of failed parts and returns a [Service]: the main island, who serves which node, and at
// what performance. See service.go and islands.go. A roster hands out the roles, by the rule of replace.go or fair.go,
// and level.go says how much speed is enough. A [Batch] does that for 64 sets at once.
// The names of parts are in names.go.
//
// The software on the nodes is in package protocol. Package host runs it on the emulator, and package verify
// explores all its states.
package virtualnode

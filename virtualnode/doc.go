// Package virtualnode wires processors and virtual node switches (VNS units) to a graph of switches,
// and says which nodes a damaged machine still serves.
//
// [Build] turns a graph and a [Spec] into an immutable [Machine]. [Machine.Serve] takes a set of failed parts
// and returns a [Service]: the main island, who serves which node, and at what performance.
// [Machine.Export] writes it as a graph file.
// The rules are in docs/machine.md.
package virtualnode

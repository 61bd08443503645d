// Package verify is a model checker. It explores every state of a protocol on a small graph, and
// finds deadlocks, violations of safety, and cycles that never meet a liveness property.
//
// [Check] takes a protocol in one of three forms: the automata that also run on the hardware, over
// channels whose faults are choices; a protocol.SharedMemory, from every configuration; or a
// protocol.Simulation. The search is breadth-first and deterministic, so the way to a finding is a
// shortest one. docs/verify.md defines the schedulers, fairness and limits.
package verify

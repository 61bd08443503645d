// Package verify is a model checker. It explores every state of a protocol on a small graph, and
// finds deadlocks, violations of safety, and cycles that never meet a liveness property.
//
// [Check] takes a protocol in one of three forms: the automata that also run on the hardware, over channels
// whose faults are choices (network.go, and exchange.go if they never stop); a protocol.SharedMemory, from every configuration (memory.go); or a
// protocol.Simulation (simulation.go). The search (search.go) is breadth-first and deterministic, so the path to a
// finding is a shortest one. cycles.go and lasso.go check liveness. docs/protocols.md defines the schedulers, fairness and limits.
//
// [CheckRecovery] puts a machine's recovery from faults through the same search, in ticks of time (recovery.go).
package verify

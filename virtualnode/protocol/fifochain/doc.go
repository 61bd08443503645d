// Package fifochain is the textbook case of composition and simulation: two FIFO channel automata
// in a row, with the action between them hidden, implement one.
//
// The checker checks the simulation relation. On the hardware each node feeds numbers through a
// chain of its own, under a monitor of their order, and sends no message.
package fifochain

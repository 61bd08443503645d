// Package snapshot is the algorithm of Chandy and Lamport, "Distributed Snapshots: Determining
// Global States of Distributed Systems", run on a bank.
//
// Nodes transfer money to their neighbours and never pause for a snapshot. A node records its
// balance, sends a marker on every channel, and records the money that arrives on each channel until
// that channel's marker does. Monitors check that every snapshot is a consistent cut, holds the
// money that was in flight across the cut, and adds up to the total. This needs FIFO channels.
package snapshot

// Package bakery is the mutual exclusion algorithm of Lamport, "A New Solution of Dijkstra's
// Concurrent Programming Problem", over the registers of his "On Interprocess Communication".
//
// Each node owns two registers, choosing and number. It alone writes them, a write takes time, and
// the others read them by messages. [Registers] says what a read returns in the middle of a write.
// Monitors check mutual exclusion, first come first served, and freedom from starvation.
package bakery

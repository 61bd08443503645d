// Package program describes parallel applications as operations that wait for one another. It knows nothing of machines or time.
//
// A [Program] is one iteration of an application. The collectives and the stencil work out each rank's operations
// as they are needed (steps.go), so they take no memory. Package goal reads others from files.
package program

// Kind says what an operation does.
type Kind uint8

// The kinds of operation.
const (
	Compute Kind = iota // occupies its stream
	Send                // waits for its stream, and finishes as soon as the network has the message
	Receive             // finishes when a matching message has arrived
)

// Any is the Peer or Tag of a Receive that matches all.
const Any = -1

// Op is one operation of a rank.
type Op struct {
	Size   int64 // bytes, or the cycles of a Compute at speed P
	Tag    int64
	ID     int32 // the program's own, and not negative
	Peer   int32 // a rank
	Kind   Kind
	Stream uint16 // a rank's streams run side by side
}

// Program is what the ranks of an application do in one iteration. It never changes, so goroutines may share it.
type Program interface {
	Ranks() int
	// NewExecution returns the state of one run of it.
	NewExecution() Execution
}

// Execution says which operations become ready. Each method appends those of one rank to a list.
// The rank's iteration is over when all that it was given have finished.
type Execution interface {
	// Begin starts an iteration afresh, whatever the rank had done.
	Begin(rank int32, ready []Op) []Op
	// Start tells that an operation has begun, and Finish that it has ended.
	Start(rank, id int32, ready []Op) []Op
	Finish(rank, id int32, ready []Op) []Op
	// Label names an operation as its user knows it, or is empty.
	Label(rank, id int32) string
}

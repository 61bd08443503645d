package election

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
)

// Logic is one node's part in an election. Embedding a [Candidate] gives it the first two methods.
type Logic interface {
	Standing() *Candidate
	// Holds returns the identifier for which the node stands.
	Holds() int64
	process.Logic
}

// Candidate is a node with an identifier. It decides on the number of the leader.
type Candidate struct {
	process.Node
	ID     int64 // from 1
	Number int64 // by which users know the node
}

// Standing returns the candidate.
func (c *Candidate) Standing() *Candidate { return c }

// Holds returns the node's own identifier.
func (c *Candidate) Holds() int64 { return c.ID }

// Announce is the first kind of message in every election. A is the number of the leader.
const Announce process.Kind = 0

// AnnounceFormat prints it.
const AnnounceFormat = "the leader is node %d"

// The links of a node on a ring.
const (
	Predecessor = iota
	Successor
)

// Proclaim decides on a leader and tells the successor. The news goes once round the ring.
func (c *Candidate) Proclaim(leader int64) {
	if !c.Decided() {
		c.Decide(leader)
		c.Send(Successor, process.Message{Kind: Announce, A: leader})
	}
}

func (c *Candidate) String() string { return fmt.Sprint("id=", c.ID) }

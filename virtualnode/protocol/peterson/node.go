package peterson

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/election"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
)

const claim = election.Announce + 1

var formats = process.Formats{election.Announce: election.AnnounceFormat, claim: "identifier %d"}

// none is no identifier.
const none = 0

type node struct {
	election.Candidate
	held   int64 // none at a relay
	nearer int64 // of the active node before this one, once it has come in this phase
}

func (n *node) Holds() int64 { return n.held }

func (n *node) Start() { n.stand(n.ID) }

// stand begins a phase.
func (n *node) stand(id int64) {
	n.held, n.nearer = id, none
	n.Send(election.Successor, process.Message{Kind: claim, A: id})
}

func (n *node) Handle(_ int, m process.Message) {
	switch {
	case m.Kind == election.Announce:
		n.Proclaim(m.A)
	case n.held == none:
		n.Send(election.Successor, m)
	case n.nearer == none && m.A == n.held:
		n.Proclaim(n.Number)
	case n.nearer == none:
		n.nearer = m.A
		n.Send(election.Successor, m)
	case n.nearer > max(n.held, m.A):
		n.stand(n.nearer)
	default:
		n.held, n.nearer = none, none
	}
}

func (n *node) Vars(c *protocol.Codec) { protocol.Int(c, &n.held, &n.nearer) }

func (n *node) String() string {
	if n.held == none {
		return "relay"
	}
	return fmt.Sprintf("holds=%d nearer=%d", n.held, n.nearer)
}

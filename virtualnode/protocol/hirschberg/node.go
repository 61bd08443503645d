package hirschberg

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/election"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
)

// A message names the link on which it travels, since on a ring of one or two the sender does not tell.
const (
	probe = election.Announce + 1 + iota // identifier A, on link B, with C hops to go
	reply                                // to identifier A, on link B
)

var formats = process.Formats{
	election.Announce: election.AnnounceFormat,
	probe:             "probe by %d, direction %d, hops left %d",
	reply:             "reply to %d, direction %d",
}

type node struct {
	election.Candidate
	reach   int64 // of this phase's probes
	replies int   // to them
}

func (n *node) Start() { n.probe(1) }

func (n *node) probe(reach int64) {
	n.reach, n.replies = reach, 0
	for link := range n.Peers {
		n.pass(process.Message{Kind: probe, A: n.ID, B: int64(link), C: reach})
	}
}

func (n *node) pass(m process.Message) { n.Send(int(m.B), m) }

func (n *node) Handle(_ int, m process.Message) {
	switch {
	case m.Kind == election.Announce:
		n.Proclaim(m.A)
	case m.Kind == reply && m.A != n.ID:
		n.pass(m)
	case m.Kind == reply:
		if n.replies++; n.replies == 2 {
			n.probe(2 * n.reach)
		}
	case m.A == n.ID:
		n.Proclaim(n.Number)
	case m.A < n.ID:
	case m.C > 1:
		m.C--
		n.pass(m)
	default:
		n.pass(process.Message{Kind: reply, A: m.A, B: 1 - m.B})
	}
}

func (n *node) Vars(c *protocol.Codec) {
	protocol.Int(c, &n.reach)
	protocol.Int(c, &n.replies)
}

func (n *node) String() string {
	return fmt.Sprintf("id=%d reach=%d replies=%d", n.ID, n.reach, n.replies)
}

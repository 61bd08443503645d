package lcr

import (
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/election"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
)

const claim = election.Announce + 1

var formats = process.Formats{election.Announce: election.AnnounceFormat, claim: "identifier %d"}

type node struct{ election.Candidate }

func (n *node) Start() { n.Send(election.Successor, process.Message{Kind: claim, A: n.ID}) }

func (n *node) Handle(_ int, m process.Message) {
	switch {
	case m.Kind == election.Announce:
		n.Proclaim(m.A)
	case m.A == n.ID:
		n.Proclaim(n.Number)
	case m.A > n.ID:
		n.Send(election.Successor, m)
	}
}

func (*node) Vars(*protocol.Codec) {}

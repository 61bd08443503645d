package floodmax

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/election"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
)

const (
	flood = election.Announce + 1 + iota
	echo
)

var formats = process.Formats{election.Announce: election.AnnounceFormat, flood: "flood of %d", echo: "echo of %d"}

type node struct {
	election.Candidate
	greatest int64 // the flood in which it takes part
	parent   int   // the link on which that came first
	awaited  int   // links that have brought neither that flood nor its echo
	children []bool
}

func (n *node) Start() { n.join(process.NoLink, n.ID) }

func (n *node) join(parent int, id int64) {
	n.greatest, n.parent, n.children = id, parent, process.PerLink(&n.Node, n.children)
	n.awaited = n.Flood(parent, process.Message{Kind: flood, A: id})
	n.answer()
}

func (n *node) Handle(link int, m process.Message) {
	switch {
	case m.Kind == election.Announce:
		n.announce(m.A)
	case m.A > n.greatest:
		n.join(link, m.A)
	case m.A == n.greatest:
		n.children[link] = m.Kind == echo
		n.awaited--
		n.answer()
	}
}

func (n *node) answer() {
	switch {
	case n.awaited != 0:
	case n.parent == process.NoLink:
		n.announce(n.Number)
	default:
		n.Send(n.parent, process.Message{Kind: echo, A: n.greatest})
	}
}

func (n *node) announce(leader int64) {
	n.Decide(leader)
	for link, child := range n.children {
		if child {
			n.Send(link, process.Message{Kind: election.Announce, A: leader})
		}
	}
}

func (n *node) Vars(c *protocol.Codec) {
	protocol.Int(c, &n.greatest)
	protocol.Int(c, &n.parent, &n.awaited)
	for link := range n.children {
		protocol.Bool(c, &n.children[link])
	}
}

func (n *node) String() string {
	return fmt.Sprintf("id=%d greatest=%d parent=%s awaited=%d", n.ID, n.greatest, n.Peer(n.parent), n.awaited)
}

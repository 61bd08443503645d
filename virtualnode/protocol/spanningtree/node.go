package spanningtree

import (
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/tree"
)

const (
	search process.Kind = iota
	echo
)

var formats = process.Formats{search: "search at depth %d", echo: "echo"}

type node struct {
	tree.Vertex
	awaited int // links that have brought nothing yet
}

func (n *node) Start() {
	n.Uproot()
	n.awaited = len(n.Peers)
	if n.IsRoot {
		n.spread()
		n.answer()
	}
}

func (n *node) spread() { n.Flood(n.Parent, process.Message{Kind: search, A: n.Distance + 1}) }

func (n *node) Handle(link int, m process.Message) {
	if n.Distance == tree.Far {
		n.Parent, n.Distance = link, m.A
		n.spread()
	}
	n.awaited--
	n.answer()
}

func (n *node) answer() {
	switch {
	case n.awaited != 0:
	case n.IsRoot:
		n.Decide(0)
	default:
		n.Send(n.Parent, process.Message{Kind: echo})
	}
}

func (n *node) Vars(c *protocol.Codec) {
	n.Vertex.Vars(c)
	protocol.Int(c, &n.awaited)
}

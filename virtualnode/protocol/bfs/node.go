package bfs

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/tree"
)

const (
	search process.Kind = iota // for the nodes at depth A
	grown                      // some were found this way
	barren                     // none will ever be
)

var formats = process.Formats{search: "search for depth %d", grown: "grown", barren: "barren"}

type node struct {
	tree.Vertex
	// finder is the link on which it was found, and on which later rounds come. Parent may move to
	// a lower node of the same layer.
	finder  int
	closed  []bool // by link: no new node lies that way
	awaited int    // answers in this round
	round   int64  // at the root
}

func (n *node) Start() {
	n.Uproot()
	n.finder, n.closed, n.awaited, n.round = process.NoLink, process.PerLink(&n.Node, n.closed), 0, 0
	if n.IsRoot {
		n.answer()
	}
}

func (n *node) Handle(link int, m process.Message) {
	if m.Kind != grown {
		n.closed[link] = true
	}
	switch {
	case m.Kind != search:
		n.awaited--
		n.answer()
	case link == n.finder:
		n.search(m.A)
		n.answer()
	case n.Relax(link, m.A):
		n.finder = link
		n.answer()
	default:
		n.Send(link, process.Message{Kind: barren})
	}
}

func (n *node) search(depth int64) {
	for link, closed := range n.closed {
		if !closed {
			n.Send(link, process.Message{Kind: search, A: depth})
			n.awaited++
		}
	}
}

// answer ends the node's part in a round, once nothing is awaited.
func (n *node) answer() {
	if n.awaited != 0 {
		return
	}
	switch open := slices.Contains(n.closed, false); {
	case n.IsRoot && open:
		n.round++
		n.search(n.round)
	case n.IsRoot:
		n.Decide(0)
	case open:
		n.Send(n.finder, process.Message{Kind: grown})
	default:
		n.Send(n.finder, process.Message{Kind: barren})
	}
}

func (n *node) Vars(c *protocol.Codec) {
	n.Vertex.Vars(c)
	protocol.Int(c, &n.finder, &n.awaited)
	protocol.Int(c, &n.round)
	for link := range n.closed {
		protocol.Bool(c, &n.closed[link])
	}
}

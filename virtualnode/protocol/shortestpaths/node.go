package shortestpaths

import (
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/tree"
)

const (
	offer   process.Kind = iota // of a path of length A to the receiver
	settled                     // the offer and all that it caused have been dealt with
)

var formats = process.Formats{offer: "offer of distance %d", settled: "settled"}

type node struct {
	tree.Vertex
	unsettled int // offers that it has made
	// debt is the link whose offer made it busy, and is settled last. The debts of all busy nodes
	// form a tree, so the root is idle only when all are.
	debt int
}

func (n *node) Start() {
	n.Uproot()
	n.unsettled, n.debt = 0, process.NoLink
	if n.IsRoot {
		n.offer()
		n.settle()
	}
}

func (n *node) offer() {
	for link, weight := range n.Weights {
		if link != n.Parent {
			n.Send(link, process.Message{Kind: offer, A: n.Distance + weight})
			n.unsettled++
		}
	}
}

func (n *node) Handle(link int, m process.Message) {
	if m.Kind == settled {
		n.unsettled--
		n.settle()
		return
	}
	busy := n.unsettled > 0
	if n.Relax(link, m.A) {
		n.offer()
	}
	if !busy && n.unsettled > 0 {
		n.debt = link
	} else {
		n.Send(link, process.Message{Kind: settled})
	}
}

func (n *node) settle() {
	switch {
	case n.unsettled != 0:
	case n.IsRoot:
		n.Decide(0)
	case n.debt != process.NoLink:
		n.Send(n.debt, process.Message{Kind: settled})
		n.debt = process.NoLink
	}
}

func (n *node) Vars(c *protocol.Codec) {
	n.Vertex.Vars(c)
	protocol.Int(c, &n.unsettled, &n.debt)
}

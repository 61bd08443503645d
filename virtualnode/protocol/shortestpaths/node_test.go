package shortestpaths

import (
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol/internal/algotest"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/process"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/tree"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
)

type flaw = algotest.Flaw[*node]

func TestMonitorsCatchFlaws(t *testing.T) {
	hasty := func(n *node, link int, m process.Message) {
		n.Handle(link, m)
		if n.debt != process.NoLink {
			n.Send(n.debt, process.Message{Kind: settled})
			n.debt = process.NoLink
		}
	}
	algotest.CatchEach(t, Default(), protocoltest.Random(9, 8, 1),
		flaw{Monitor: tree.Spans, Name: "settles its debt at once", Handle: hasty},
		flaw{Monitor: tree.SilentAfter, Name: "settles its debt at once", Handle: hasty},
		flaw{Monitor: tree.Shortest, Name: "keeps the first offer", Handle: func(n *node, link int, m process.Message) {
			if m.Kind == offer && n.Distance != tree.Far {
				m.A = tree.Far
			}
			n.Handle(link, m)
		}},
		flaw{Monitor: tree.Terminates, Name: "leaves a longer offer unsettled", Handle: func(n *node, link int, m process.Message) {
			if m.Kind != offer || m.A <= n.Distance {
				n.Handle(link, m)
			}
		}},
	)
}

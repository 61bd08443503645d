package snapshot

import (
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/variant"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
)

func small(snapshots, transfers int, channel protocol.ChannelKind) *Spec {
	s := busy(channel)
	s.Snapshots, s.Transfers, s.Period, s.Balance = snapshots, transfers, 0, 4
	return s
}

func TestTheCheckerPassesIt(t *testing.T) {
	variant.Holds(t, small(2, 2, protocol.FIFO), protocoltest.Path(1))
	variant.Holds(t, small(2, 2, protocol.FIFO), protocoltest.Path(2))
	variant.Holds(t, small(1, 1, protocol.FIFO), protocoltest.Links("0-2 1-2")) // two initiators
}

func TestTheCheckerCatchesBrokenVariantsAndChannels(t *testing.T) {
	fifo := small(1, 1, protocol.FIFO)
	for _, spec := range []variant.Spec{
		{Only: "money in flight", Spec: fifo, Wrap: forgetting},
		{Only: "conserved total", Spec: fifo, Wrap: forgetting},
		{Only: "snapshots complete", Spec: fifo, Wrap: silencing},
		{Only: "consistent cut", Spec: small(1, 1, protocol.Reorder)},
		{Only: "money in flight", Spec: small(1, 1, protocol.Reorder)},
		{Only: "conserved total", Spec: small(1, 1, protocol.Reorder)},
		{Only: "conserved total", Spec: small(1, 1, protocol.Lossy)},
		{Only: "conserved total", Spec: small(1, 1, protocol.Duplicating)},
	} {
		variant.Breaks(t, spec, protocoltest.Path(2))
	}
}

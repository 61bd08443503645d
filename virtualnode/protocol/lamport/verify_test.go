package lamport

import (
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/variant"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
)

func TestTheCheckerPassesIt(t *testing.T) {
	for _, channel := range []protocol.ChannelKind{protocol.FIFO, protocol.Reorder, protocol.Lossy, protocol.Duplicating} {
		variant.Holds(t, brief(3, channel), protocoltest.Path(1))
		variant.Holds(t, brief(2, channel), protocoltest.Path(2))
	}
	variant.Holds(t, brief(1, protocol.FIFO), protocoltest.Ring(3))
}

func TestTheCheckerCatchesEachFlaw(t *testing.T) {
	for _, flaw := range flaws {
		variant.Breaks(t, variant.Spec{Spec: brief(3, protocol.FIFO), Wrap: following(flaw), Only: "clock condition"}, protocoltest.Path(2))
	}
}

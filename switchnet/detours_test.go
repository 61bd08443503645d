package switchnet_test

import (
	"fmt"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// A packet goes from node 0 to node 30 of a row. It has a thousand flits and is stored at every switch,
// so control packets are much faster. Meanwhile the processors in between fail one by one.
func TestNewRoutesDropNoPacketThatMeetsNoFault(t *testing.T) {
	const last, flits, faults = 30, 1000, 20
	m := build(t, grid(topology.Mesh, last+1, 1), layout(virtualnode.Direct))
	for _, recovery := range switchnet.Distributed.Choices() {
		c, traffic := switchnet.DefaultConfig(), uniform(0, flits)
		c.Recovery, c.RouteCycles, c.LeaseCycles, c.Switching, c.BufferFlits = recovery, 10, 400, switchnet.StoreAndForward, flits
		traffic.Pattern, traffic.Trace = switchnet.Traced, []switchnet.TracePacket{{From: 0, To: last}}
		n, s := supervised(t, m, c, switchnet.Run{Traffic: traffic, Cycles: 100})
		for i := range switchnet.Cycle(faults) {
			n.RunUntil(2000 + 1300*i)
			incident := n.Change(named(t, m, fmt.Sprint("proc/", i+1)), nil)
			if recovery == switchnet.Instant {
				n.Reroute(viewOf(m, c, n.Failed()), incident)
			}
		}
		n.RunUntil(100_000)
		if recovery == switchnet.Distributed && len(s.agreed) != faults {
			t.Errorf("%d of %d epochs were committed", len(s.agreed), faults)
		}
		if got := n.Tally().Traffic; got.Dropped != 0 || got.Delivered != 1 {
			t.Errorf("%s: %+v", recovery, got)
		}
	}
}

// Switch 1 alone believes that its link to switch 2 is dead, so it sends a packet back to switch 0, which sends it on again.
func TestALoopBetweenOldAndNewRoutesEnds(t *testing.T) {
	m, c := build(t, grid(topology.Ring, 8), layout(virtualnode.Direct)), switchnet.DefaultConfig()
	traffic, hops := uniform(0, 1), 0
	traffic.Pattern, traffic.Trace = switchnet.Traced, []switchnet.TracePacket{{From: 0, To: 3}}
	c.RetryCycles = 10_000
	n, _ := supervised(t, m, c, switchnet.Run{Traffic: traffic, Cycles: 100, Trace: func(switchnet.Hop) { hops++ }})
	n.Mislead(1, viewOf(m, c, m.Hardware().NewPartSet(named(t, m, "switch/1~switch/2")...)))
	n.RunUntil(5000)
	if dropped := n.Tally().Traffic.Dropped; dropped != 1 || hops < 16 || hops > 20 {
		t.Errorf("%d drops after %d hops", dropped, hops)
	}
}

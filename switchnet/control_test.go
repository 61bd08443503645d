package switchnet_test

import (
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// A part of a long message names 28 links, and one leaves every 32 cycles.
func TestALongViewSharesItsLinksWithTraffic(t *testing.T) {
	t.Parallel()
	m := build(t, topology.Spec{Kind: topology.Hypercube, Rank: 9}, layout(virtualnode.Direct))
	dead := withFailedLinks(m, 0.3).List()
	for _, switching := range pipelined {
		c, slowest := switchnet.DefaultConfig(), switchnet.Cycle(0)
		c.Switching, c.RouteCycles, c.LeaseCycles = switching, 0, 10_000
		n, s := supervised(t, m, c, switchnet.Run{Seed: 1, Traffic: uniform(0.05, 5), Cycles: 3000, Trace: func(h switchnet.Hop) {
			slowest = max(slowest, h.Arrives-h.Departed)
		}})
		n.RunUntil(10)
		n.Change(dead, nil)
		n.RunUntil(3000)
		// Both ends report each link, and the view names it again. Devices that waited for the last part would need this at every hop.
		once := switchnet.Cycle(len(dead) / 28 * 32)
		if len(s.agreed) != 1 || s.agreed[0].Installed < once || s.agreed[0].Installed > 3*once+300 {
			t.Errorf("%s: %d views, though one takes %d cycles to cross a link", switching, len(s.agreed), once)
		}
		if whole := switchnet.Cycle(len(dead) / 4); slowest > whole*2/3 {
			t.Errorf("%s: a packet took %d cycles, beside a view of %d flits", switching, slowest, whole)
		}
	}
}

func TestTheDefaultLeaseOutlastsALongView(t *testing.T) {
	t.Parallel()
	m, c := build(t, topology.Spec{Kind: topology.Hypercube, Rank: 12}, layout(virtualnode.Direct)), switchnet.DefaultConfig()
	c.RouteCycles = 0
	n, s := supervised(t, m, c, switchnet.Run{Cycles: 5000})
	n.Change(withFailedLinks(m, 1.0/32).List(), nil)
	n.RunUntil(5000)
	if len(s.agreed) != 1 || len(s.log) > 0 {
		t.Errorf("%d views, and %d changes of roles", len(s.agreed), len(s.log))
	}
}

func TestAViewIsLostWithAnyOfItsParts(t *testing.T) {
	t.Parallel()
	m, c := build(t, topology.Spec{Kind: topology.Hypercube, Rank: 7}, layout(virtualnode.Direct)), switchnet.DefaultConfig()
	c.DetectionCycles = 5000 // so that no further epoch begins
	h := m.Hardware()
	processor := switchnet.Device(h.Switches)
	link := []switchnet.Part{h.LinkPart(h.Ports(processor)[0].Link)}
	// viewAt returns when the processor has the view, if its link is dead between two cycles.
	viewAt := func(from, to switchnet.Cycle) switchnet.Cycle {
		n, _ := supervised(t, m, c, switchnet.Run{Cycles: 10_000})
		n.Change(withFailedLinks(m, 0.3).List(), nil)
		for n.RunUntil(5000); n.Now() < 7000 && !n.Progress(processor).Computing; n.RunUntil(n.Now() + 1) {
			switch n.Now() {
			case from:
				n.Change(link, nil)
			case to:
				n.Change(nil, link)
			}
		}
		return n.Now()
	}
	usual := viewAt(0, 0)
	if early := viewAt(5100, 5101); usual >= 7000 || early != usual {
		t.Fatalf("the view came in cycle %d, and in %d after a break before its first part", usual, early)
	}
	for _, from := range []switchnet.Cycle{5100, usual - 70} {
		if at := viewAt(from, usual-30); at < 7000 {
			t.Errorf("the view came in cycle %d, though the link was dead from %d to %d", at, from, usual-30)
		}
	}
}

func TestAStormOfEpochsLeavesAProcessorItsPort(t *testing.T) {
	t.Parallel()
	m, c := build(t, excess(5), layout(virtualnode.Simple)), switchnet.DefaultConfig()
	n, _ := supervised(t, m, c, switchnet.Run{Seed: 1, Traffic: uniform(0.2, 5), Cycles: 1000})
	n.RunUntil(200)
	usual := n.InFlight()
	for _, link := range withFailedLinks(m, 0.08).List() {
		n.Change([]switchnet.Part{link}, nil)
		n.RunUntil(n.Now() + 10)
	}
	if n.InFlight() > 3*usual {
		t.Errorf("%d packets are pending, and before the faults %d were", n.InFlight(), usual)
	}
}

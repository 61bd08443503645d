package switchnet_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func TestTheTreeRuleConnectsEveryPairThatIsServedWithoutTunnels(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(150)) {
		r := rand.New(rand.NewPCG(seed, 10))
		m, c := randomMachine(t, r), randomConfig(r)
		h := m.Hardware()
		if c.Routing, c.Rule = "mine", new(rule.Maker(rule.Tree)); c.CheckOn(h) != nil {
			continue
		}
		v := viewOf(m, c, h.NewPartSet(randomParts(r, h, r.IntN(h.Parts()/4))...))
		d := damaged{start(t, newNetwork(t, m, c), switchnet.Run{View: v}), h, c, v}
		d.config.Routing = switchnet.NoTunnel // for weigh, which then allows no tunnel
		d.eachPair(r, 40, func(from, to switchnet.Address, sender switchnet.Endpoint) {
			d.weigh(t, d.Walk(from, to, sender.Processor, r.Uint32(), r.IntN(3)), from, to, sender)
		})
	}
}

func TestRoutingThatKnowsNoFaultsLosesWhatCrossesOne(t *testing.T) {
	m, c := build(t, grid(topology.Mesh, 3, 3), layout(virtualnode.Direct)), switchnet.DefaultConfig()
	c.Routing = switchnet.DimensionOrder
	traffic := pattern(switchnet.Traced, 0)
	traffic.Trace = []switchnet.TracePacket{{From: 0, To: 8}, {From: 8, To: 0}}
	failed := m.Hardware().NewPartSet(named(t, m, "switch/1~switch/2")...)
	n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, failed), Traffic: traffic, Cycles: 1})
	n.RunUntil(5000)
	want := switchnet.Ledger{Generated: 2, Delivered: 1, Dropped: switchnet.MaxTries, Resent: switchnet.MaxTries - 1}
	if want.Lost[switchnet.NoRoute] = 1; n.Tally().Traffic != want {
		t.Errorf("got %+v", n.Tally().Traffic)
	}
}

func TestNearestDeliveryShiftsToTheNearestCode(t *testing.T) {
	m, c := build(t, excess(2), layout(virtualnode.Direct)), switchnet.DefaultConfig()
	c.Routing, c.Delivery = switchnet.Shift, switchnet.Nearest
	n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil)})
	// Node 1 is 01 and 1T, of which only 01 is one shift from 00.
	for salt := range uint32(20) {
		w := n.Walk(address(t, m, 0), address(t, m, 1), switchnet.Device(named(t, m, "proc/0")[0]), salt<<27, 0)
		if len(w.Devices) != 4 || m.Name(switchnet.Part(w.Devices[2])) != "switch/01" {
			t.Fatalf("route %v", w.Devices)
		}
	}
}

func TestBadRulesLosePacketsAndNeverHang(t *testing.T) {
	m := build(t, grid(topology.Ring, 6), layout(virtualnode.Switched))
	for name, next := range map[string]rule.Func{
		"no neighbour": func(p *rule.Packet, _ rule.Links) int { return p.Goal },
		"no switch":    func(*rule.Packet, rule.Links) int { return 99 },
		"endless":      func(p *rule.Packet, _ rule.Links) int { return p.At ^ 1 },
	} {
		c, maker := switchnet.DefaultConfig(), rule.Maker(func(*topology.Graph) (rule.Rule, error) { return next, nil })
		c.Routing, c.Rule = "mine", &maker
		traffic := pattern(switchnet.Traced, 0)
		traffic.Trace = []switchnet.TracePacket{{From: 0, To: 3}}
		n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: traffic, Cycles: 1})
		if n.RunUntil(5000); n.Tally().Traffic.Lost[switchnet.NoRoute] != 1 {
			t.Errorf("%s: %+v", name, n.Tally().Traffic)
		}
	}
}

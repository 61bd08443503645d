package switchnet_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

var choosing = []switchnet.Routing{switchnet.Adaptive, switchnet.Valiant, switchnet.UGAL}

func TestChoosingRoutingsDeliverWhatTunnelDoes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(40)) {
		r := rand.New(rand.NewPCG(seed, 14))
		m, c := randomMachine(t, r), randomConfig(r)
		failed, onDemand := m.Hardware().NewPartSet(randomParts(r, m.Hardware(), r.IntN(10))...), r.IntN(3) == 0
		c.Shortcuts = r.IntN(3) == 0
		play := func(routing switchnet.Routing) switchnet.Ledger {
			c.Routing = routing
			n := newNetwork(t, m, c)
			if onDemand {
				n.DropTable()
			}
			start(t, n, switchnet.Run{Seed: seed, View: viewOf(m, c, failed), Traffic: uniform(0.7, 5), Cycles: 200}).RunUntil(100_000)
			return n.Tally().Traffic
		}
		want := play(switchnet.Tunnel)
		for _, routing := range choosing {
			if got := play(routing); got != want || got.Pending() != 0 {
				t.Errorf("seed %d, %s: %+v against %+v", seed, routing, got, want)
			}
		}
	}
}

func TestAdaptiveKeepsToShortestRoutesAndSpreadsTheLoad(t *testing.T) {
	t.Parallel()
	m, traffic := build(t, grid(topology.Mesh, 6, 6), layout(virtualnode.Direct)), uniform(0.3, 5)
	traffic.Pattern = switchnet.Transpose
	play := func(routing switchnet.Routing, onDemand bool) switchnet.Tally {
		c := switchnet.DefaultConfig()
		c.Routing, c.BufferFlits = routing, 64
		n := newNetwork(t, m, c)
		if onDemand {
			n.DropTable()
		}
		start(t, n, switchnet.Run{Seed: 1, View: viewOf(m, c, nil), Traffic: traffic, Cycles: 1500}).RunUntil(20_000)
		return n.Tally()
	}
	for _, onDemand := range []bool{false, true} {
		fixed, adaptive := play(switchnet.Tunnel, onDemand), play(switchnet.Adaptive, onDemand)
		if adaptive.Hops != fixed.Hops || adaptive.LatencyCycles > fixed.LatencyCycles*95/100 {
			t.Errorf("on demand %v: %d hops in %d cycles, against %d in %d", onDemand, adaptive.Hops, adaptive.LatencyCycles, fixed.Hops, fixed.LatencyCycles)
		}
	}
}

// On a ring of 16, each leg to or from a random switch has a mean of 4 hops.
func TestValiantGoesByARandomSwitch(t *testing.T) {
	t.Parallel()
	m, c, traffic := build(t, grid(topology.Ring, 16), layout(virtualnode.Direct)), switchnet.DefaultConfig(), uniform(0.05, 5)
	traffic.Pattern = switchnet.Neighbour
	for routing, want := range map[switchnet.Routing]float64{switchnet.Valiant: 8, switchnet.UGAL: 1} {
		c.Routing = routing
		n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: 1, View: viewOf(m, c, nil), Traffic: traffic, Cycles: 40_000})
		n.RunUntil(41_000)
		tally := n.Tally()
		if hops := float64(tally.Hops)/float64(tally.Traffic.Delivered) - 1; hops < 0.97*want || hops > 1.03*want {
			t.Errorf("%s: %.2f hops between switches", routing, hops)
		}
	}
}

func TestTheSampledBoundOfValiantRulesOutNoLoad(t *testing.T) {
	t.Parallel()
	m, c := build(t, grid(topology.Ring, 16), layout(virtualnode.Direct)), switchnet.DefaultConfig()
	for routing, sure := range map[switchnet.Routing]bool{switchnet.Valiant: false, switchnet.Tunnel: true} {
		c.Routing = routing
		b, ok := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: uniform(0.1, 5)}).Bound(1e9)
		if !ok || b.RulesOut(b.Load) || b.RulesOut(1.02*b.Load) != sure {
			t.Errorf("%s: %+v", routing, b)
		}
	}
}

// A packet may pass its receiver on the way out. If it is stuck there, it must not block the escape channel.
func TestValiantKeepsItsThroughputUnderOverload(t *testing.T) {
	t.Parallel()
	m, c := build(t, grid(topology.Mesh, 8, 8), layout(virtualnode.Direct)), switchnet.DefaultConfig()
	c.Routing, c.Switching, c.VirtualChannels = switchnet.Valiant, switchnet.Wormhole, 2
	const bound = 0.25 // half that of shortest routes
	if got := measure(t, m, c, uniform(1, 5), 10_000).accepted; got < 0.7*bound {
		t.Errorf("%.3f at load 1", got)
	}
}

func TestUGALOnADragonfly(t *testing.T) {
	t.Parallel()
	m, c := build(t, dragonfly, layout(virtualnode.Direct)), switchnet.DefaultConfig()
	run := switchnet.Run{Seed: 1, View: viewOf(m, c, nil), Traffic: uniform(0, 5), Warmup: 1500, Cycles: 3000}
	worst, err := switchnet.FindWorst(context.Background(), m.Hardware(), c, run.View, run.Traffic)
	if err != nil {
		t.Fatal(err)
	}
	for pattern, gain := range map[switchnet.Pattern]float64{switchnet.Uniform: 0.9, switchnet.Worst: 2} {
		run.Traffic.Pattern, run.Traffic.Worst = pattern, worst
		c.Routing = switchnet.Tunnel
		shortest, _ := throughputs(t, m, c, run, 1)
		c.Routing = switchnet.UGAL
		ugal, _ := throughputs(t, m, c, run, 1)
		t.Logf("%s: %.3f against %.3f", pattern, ugal, shortest)
		if ugal < gain*shortest || shortest == 0 {
			t.Fail()
		}
	}
}

func TestShortcutsLetAHealthyMachineTakeTunnels(t *testing.T) {
	t.Parallel()
	m, c := build(t, excess(4), layout(virtualnode.Hybrid)), switchnet.DefaultConfig()
	for _, c.Routing = range choosing {
		for _, c.Shortcuts = range []bool{false, true} {
			n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: 1, View: viewOf(m, c, nil), Traffic: uniform(0.1, 5), Cycles: 500})
			n.RunUntil(500)
			if tunnelled := n.Tally().Tunnelled; tunnelled > 0 != c.Shortcuts {
				t.Errorf("%s, shortcuts %v: %d packets took a tunnel", c.Routing, c.Shortcuts, tunnelled)
			}
		}
	}
}

// Four terminals of switch 0 send to switch 3 of a square, which has two routes of one flit per cycle.
func TestRuleReadsCredits(t *testing.T) {
	t.Parallel()
	spec := grid(topology.Mesh, 2, 2)
	spec.Terminals = 4
	m, traffic := build(t, spec, layout(virtualnode.Direct)), uniform(0, 5)
	traffic.Pattern = switchnet.Traced
	for i := range 2000 {
		traffic.Trace = append(traffic.Trace, switchnet.TracePacket{From: topology.Node(i % 4), To: topology.Node(12 + i%4)})
	}
	var seen []int
	for reads, want := range map[bool]float64{false: 1, true: 2} {
		var maker rule.Maker = func(*topology.Graph) (rule.Rule, error) {
			return rule.Func(func(p *rule.Packet, _ rule.Links) int {
				switch {
				case p.At != 0:
					return 3
				case !reads:
					return 1
				}
				seen = append(seen, p.Ports.Credits(1))
				if p.Ports.Credits(2) > max(p.Ports.Credits(1), p.Ports.Credits(3)) {
					return 2
				}
				return 1
			}), nil
		}
		c := switchnet.DefaultConfig()
		c.Routing, c.Rule = "own", &maker
		n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: traffic, Cycles: 2000})
		n.RunUntil(2000)
		_, bounded := n.Bound(1e9)
		if got := float64(n.Tally().AcceptedFlits) / 2000; got < 0.95*want || got > want || bounded == reads {
			t.Errorf("reading credits %v: %.2f flits per cycle, with a bound %v", reads, got, bounded)
		}
	}
	if seen[0] != 64 || slices.Min(seen) > 54 {
		t.Errorf("the rule saw %d credits at first, and %d at least", seen[0], slices.Min(seen))
	}
}

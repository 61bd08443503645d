package switchnet_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func TestBoundsEqualKnownLimits(t *testing.T) {
	mesh := func(size ...int) topology.Spec { return topology.Spec{Kind: topology.Mesh, Size: size} }
	concentrated := mesh(4, 4)
	concentrated.Terminals = 4
	for _, c := range []struct {
		spec       topology.Spec
		routing    switchnet.Routing
		pattern    switchnet.Pattern
		want       float64
		bottleneck virtualnode.Class
	}{
		{mesh(8, 8), switchnet.DimensionOrder, switchnet.Transpose, 1.0 / 7, virtualnode.SwitchLinkClass},
		{mesh(8, 8), switchnet.DimensionOrder, switchnet.Uniform, 0.5, virtualnode.SwitchLinkClass},
		{mesh(6, 1), switchnet.Tunnel, switchnet.Complement, 1.0 / 3, virtualnode.SwitchLinkClass},
		{mesh(4, 4), switchnet.Tunnel, switchnet.Hotspot, 1 / 4.75, virtualnode.ProcessorClass},
		{concentrated, switchnet.DimensionOrder, switchnet.Uniform, 0.25, virtualnode.SwitchLinkClass},
		{topology.Spec{Kind: topology.Ring, Size: []int{16}}, switchnet.Tunnel, switchnet.Uniform, 0.5, virtualnode.SwitchLinkClass},
	} {
		m := build(t, c.spec, func(s *virtualnode.Spec) { s.Layout = virtualnode.Direct })
		config, traffic := switchnet.DefaultConfig(), uniform(0.1, 5)
		config.Routing, traffic.Pattern, traffic.IncludeSelf, traffic.HotspotShare = c.routing, c.pattern, true, 0.25
		n := start(t, newNetwork(t, m, config), switchnet.Run{View: viewOf(m, config, nil), Traffic: traffic})
		got, ok := n.Bound(math.MaxInt64)
		if !ok || math.Abs(got.Load/c.want-1) > 1e-5 || m.Class(got.Bottleneck) != c.bottleneck {
			t.Errorf("%+v: %v at %s", c, got.Load, m.Name(got.Bottleneck))
		}
		if _, ok := n.Bound(1); ok {
			t.Errorf("%+v: a bound at no cost", c)
		}
	}
}

// Dimension order tosses a coin half way round a ring, where a table has both ways.
func TestASampledBoundRulesOutNoLoadBelowTheExactOne(t *testing.T) {
	t.Parallel()
	m, below := build(t, grid(topology.Ring, 8), layout(virtualnode.Direct)), 0
	for seed := range uint64(seeds(12)) {
		bound := func(routing switchnet.Routing) switchnet.Bound {
			c, traffic := switchnet.DefaultConfig(), uniform(0.1, 5)
			c.Routing, traffic.Pattern = routing, switchnet.Permutation
			b, _ := start(t, newNetwork(t, m, c), switchnet.Run{Seed: seed, View: viewOf(m, c, nil), Traffic: traffic}).Bound(math.MaxInt64)
			return b
		}
		exact, sampled := bound(switchnet.Tunnel), bound(switchnet.DimensionOrder)
		if exact.Margin != 0 || sampled.RulesOut(exact.Load) || !sampled.RulesOut(1.08*exact.Load) {
			t.Errorf("seed %d: %+v, and exactly %+v", seed, sampled, exact)
		}
		if sampled.Load < exact.Load {
			below++
		}
	}
	if below == 0 {
		t.Error("no sample was too low")
	}
}

// At a low load, each resource is busy in proportion to the load, so the bound must predict the busiest that a run measures.
func TestTheBoundPredictsTheBusiestResource(t *testing.T) {
	t.Parallel()
	const cycles = 60_000
	for seed := range uint64(seeds(40)) {
		r := rand.New(rand.NewPCG(seed, 16))
		m, c := randomMachine(t, r), switchnet.DefaultConfig()
		h := m.Hardware()
		c.Routing, c.Delivery = pick(r, switchnet.Tunnel, switchnet.Shortcut, switchnet.NoTunnel), pick(r, switchnet.Balanced, switchnet.Nearest)
		traffic := uniform(0.1, 1)
		traffic.Pattern, traffic.IncludeSelf = pick(r, switchnet.Uniform, switchnet.Hotspot, switchnet.Complement, switchnet.Neighbour), r.IntN(2) == 0
		run := switchnet.Run{Seed: seed, View: viewOf(m, c, h.NewPartSet(randomParts(r, h, r.IntN(4))...)), Traffic: traffic, Cycles: cycles}
		n := newNetwork(t, m, c)
		if seed%4 == 0 {
			n.DropTable()
		}
		bound, ok := start(t, n, run).Bound(math.MaxInt64)
		if !ok {
			continue
		}
		run.Traffic.Load = 0.3 * bound.Load
		start(t, n, run).RunUntil(cycles)
		sent, received, busiest := make([]int64, len(h.Devices)), make([]int64, len(h.Devices)), 0.0
		for l, link := range h.Links {
			forth, back := n.LinkFlits(switchnet.Link(l))
			sent[link.A], received[link.B] = sent[link.A]+forth, received[link.B]+forth
			sent[link.B], received[link.A] = sent[link.B]+back, received[link.A]+back
			busiest = max(busiest, float64(max(forth, back))/float64(link.Channels()))
		}
		for d, spec := range h.Devices {
			if spec.Kind == switchnet.Processor {
				busiest = max(busiest, float64(max(sent[d], received[d], n.RelayCycles(switchnet.Device(d)))))
			}
		}
		if got := busiest / cycles; math.Abs(got/0.3-1) > 0.08 {
			t.Errorf("seed %d, %+v: at 0.3 of the bound %v, the busiest resource has %v", seed, traffic, bound.Load, got)
		}
	}
}

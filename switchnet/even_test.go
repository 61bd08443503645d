package switchnet_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// contains lists pairs of layouts of which the first has every link of the second.
var contains = [][2]virtualnode.Layout{
	{virtualnode.Simple, virtualnode.Direct},
	{virtualnode.Hybrid, virtualnode.Direct},
	{virtualnode.Hybrid, virtualnode.Switched},
	{virtualnode.SwitchedAdvanced, virtualnode.Switched},
}

func uniformBound(t *testing.T, m *virtualnode.Machine, failed ...string) float64 {
	t.Helper()
	c := switchnet.DefaultConfig()
	view := viewOf(m, c, m.Hardware().NewPartSet(named(t, m, failed...)...))
	bound, _ := start(t, newNetwork(t, m, c), switchnet.Run{View: view, Traffic: uniform(0.1, 5)}).Bound(math.MaxInt64)
	return min(bound.Load, 1) // no terminal can offer more
}

func TestMoreLinksDoNotLowerTheBound(t *testing.T) {
	t.Parallel()
	for rank := 2; rank <= 5; rank++ {
		for spares := range 2 {
			plain := map[virtualnode.Layout]float64{}
			for _, tunnels := range []virtualnode.TunnelKind{virtualnode.NoTunnels, virtualnode.NodeTunnels, virtualnode.SwitchTunnels} {
				bounds := map[virtualnode.Layout]float64{}
				for _, l := range virtualnode.Layouts() {
					bounds[l] = uniformBound(t, build(t, excess(rank), func(s *virtualnode.Spec) {
						s.Layout, s.Spares, s.ArtificialTunnels, s.Backups.Auto = l, spares, tunnels, tunnels != virtualnode.NoTunnels
					}))
					if tunnels == virtualnode.NoTunnels {
						plain[l] = bounds[l]
					} else if bounds[l] < 0.97*plain[l] {
						t.Errorf("rank %d, %d spares: %s has the bound %v with %s tunnels, and %v without", rank, spares, l, bounds[l], tunnels, plain[l])
					}
				}
				for _, pair := range contains {
					if more, fewer := bounds[pair[0]], bounds[pair[1]]; more < 0.97*fewer {
						t.Errorf("rank %d, %d spares, tunnels %s: %v have the bounds %v and %v", rank, spares, tunnels, pair, more, fewer)
					}
				}
			}
		}
	}
}

// The one VNS of switched node -5 has a link to each of 5 switches, and 4 must do when one has died.
func TestTheSwitchesThatANodeHasLeftAreLoadedEvenly(t *testing.T) {
	m := build(t, excess(4), layout(virtualnode.Switched))
	switches := m.Nodes()[address(t, m, -5)].Switches
	for _, dead := range switches {
		limit := float64(len(switches)-1) / float64(len(switches))
		if got := uniformBound(t, m, m.Name(switchnet.Part(dead))); got < 0.9*limit {
			t.Errorf("without %s the bound is %v, of %v at best", m.Name(switchnet.Part(dead)), got, limit)
		}
	}
}

// A simple node can begin at any switch that a sender of a direct one begins at. The same salt gives both the same receiver.
func TestAnEvenLoadCostsLittleDelay(t *testing.T) {
	c, r := switchnet.DefaultConfig(), rand.New(rand.NewPCG(1, 17))
	simple, direct := build(t, excess(5), layout(virtualnode.Simple)), build(t, excess(5), layout(virtualnode.Direct))
	spread := start(t, newNetwork(t, simple, c), switchnet.Run{View: viewOf(simple, c, nil)})
	fixed := start(t, newNetwork(t, direct, c), switchnet.Run{View: viewOf(direct, c, nil)})
	got, least := 0, 0
	for range 5000 {
		from, to, salt := switchnet.Address(r.IntN(63)), switchnet.Address(r.IntN(63)), r.Uint32()
		got += len(spread.Walk(from, to, simple.Nodes()[from].Processors[0], salt, 0).Links)
		shortest := math.MaxInt
		for _, sender := range direct.Nodes()[from].Processors {
			shortest = min(shortest, len(fixed.Walk(from, to, sender, salt, 0).Links))
		}
		least += shortest
	}
	if got <= least || float64(got) > 1.01*float64(least) {
		t.Errorf("routes have %d links in all, and the shortest %d", got, least)
	}
}

func TestRoutesOnDemandCostWhatThoseOfTheTableDo(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(60)) {
		r := rand.New(rand.NewPCG(seed, 17))
		l := pick(r, virtualnode.Layouts()...)
		m, c := build(t, excess(pick(r, 2, 3, 4)), []func(*virtualnode.Spec){layout(l), protected(l)}[seed%2]), switchnet.DefaultConfig()
		h := m.Hardware()
		v := viewOf(m, c, h.NewPartSet(randomParts(r, h, r.IntN(h.Parts()/10))...))
		table, onDemand := damaged{newNetwork(t, m, c), h, c, v}, newNetwork(t, m, c)
		onDemand.DropTable()
		start(t, table.Network, switchnet.Run{View: v})
		start(t, onDemand, switchnet.Run{View: v})
		table.eachPair(r, 200, func(from, to switchnet.Address, sender switchnet.Endpoint) {
			salt := r.Uint32()
			want, _ := table.weigh(t, table.Walk(from, to, sender.Processor, salt, 0), from, to, sender)
			if got, _ := table.weigh(t, onDemand.Walk(from, to, sender.Processor, salt, 0), from, to, sender); got != want {
				t.Fatalf("seed %d: the route from %d to %d weighs %v on demand, and %v in the table", seed, from, to, got, want)
			}
		})
	}
}

// Bound does not count the wait for a processor at the far end of a node tunnel.
func TestNodeTunnelsDoNotHoldUpSenders(t *testing.T) {
	const cycles = 5000
	delivered := func(edit func(*virtualnode.Spec)) float64 {
		m, c := build(t, excess(2), edit), switchnet.DefaultConfig()
		n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: uniform(1, 5), Cycles: cycles})
		n.RunUntil(cycles)
		return float64(n.Tally().Traffic.Delivered)
	}
	if with, without := delivered(protected(virtualnode.Simple)), delivered(layout(virtualnode.Direct)); with < 0.97*without {
		t.Errorf("simple with tunnels delivers %v packets, and direct %v", with, without)
	}
}

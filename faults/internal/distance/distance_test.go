package distance

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/tritnet/tritnet/faults/internal/machines"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// A weight is a route's relays if they are avoided, then its delay, and then its hops, each in a range of its own.
const (
	perCycle = 1 << 10
	perRelay = 1 << 30
)

func shortest(h *switchnet.Hardware, c switchnet.Config, failed switchnet.PartSet, hopsAlone bool) path.AllShortest {
	g := simple.NewWeightedDirectedGraph(0, math.Inf(1))
	for d, spec := range h.Devices {
		if (spec.Kind == switchnet.Switch || c.Routing != switchnet.NoTunnel && spec.Relay) && !failed.Has(switchnet.Part(d)) {
			g.AddNode(simple.Node(d))
		}
	}
	weight := func(to switchnet.Device) float64 {
		if hopsAlone {
			return 1
		}
		w := 1 + perCycle*float64(c.LinkCycles+c.DeviceCycles(h.Devices[to].Kind, len(h.Ports(to))))
		if h.Devices[to].Relay && c.Routing != switchnet.Shortcut && !c.Shortcuts {
			w += perRelay
		}
		return w
	}
	for l, ends := range h.Links {
		if a, b := g.Node(int64(ends.A)), g.Node(int64(ends.B)); a != nil && b != nil && !failed.Has(h.LinkPart(switchnet.Link(l))) {
			g.SetWeightedEdge(g.NewWeightedEdge(a, b, weight(ends.B)))
			g.SetWeightedEdge(g.NewWeightedEdge(b, a, weight(ends.A)))
		}
	}
	return path.DijkstraAllPaths(g)
}

func byGonum(h *switchnet.Hardware, healthy, damaged, fewest path.AllShortest) (p Paths) {
	for a := range int64(h.Switches) {
		for b := range int64(h.Switches) {
			if a == b || len(h.TerminalsAt(switchnet.Device(a))) == 0 || len(h.TerminalsAt(switchnet.Device(b))) == 0 {
				continue
			}
			p.Pairs++
			if hops := math.Mod(damaged.Weight(a, b), perCycle); !math.IsNaN(hops) {
				p.Joined++
				p.Diameter = max(p.Diameter, int(hops))
				p.Hops += int64(hops)
				p.HealthyHops += int64(healthy.Weight(a, b)) % perCycle
				p.Closeness += 1 / fewest.Weight(a, b)
			}
		}
	}
	return p
}

func TestPathsAgreeWithGonumAndNoFaultRaisesCloseness(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	excess := func(rank int) topology.Spec {
		s := topology.DefaultSpec()
		s.Rank = rank
		return s
	}
	for _, c := range []struct {
		graph  topology.Spec
		layout virtualnode.Layout
	}{
		{excess(4), virtualnode.Hybrid},
		{excess(3), virtualnode.Simple},
		{excess(2), virtualnode.SwitchedAdvanced},
		{topology.Spec{Kind: topology.Ring, Size: []int{12}}, virtualnode.Switched},
		{topology.Spec{Kind: topology.FatTree, Radix: 3, Rank: 3}, virtualnode.Direct},
	} {
		nodes := virtualnode.DefaultSpec()
		nodes.Layout, nodes.ArtificialTunnels = c.layout, virtualnode.NodeTunnels
		d, _, err := machines.NewCache().Find(c.graph, nodes)
		if err == nil {
			err = d.Build()
		}
		if err != nil {
			t.Fatal(err)
		}
		h := d.Machine.Hardware()
		for _, routing := range []switchnet.Routing{switchnet.NoTunnel, switchnet.Tunnel, switchnet.Shortcut, switchnet.UGAL} {
			network := switchnet.DefaultConfig()
			network.Routing, network.Shortcuts = routing, routing == switchnet.UGAL && c.layout == virtualnode.SwitchedAdvanced
			m, failed, before := NewMeter(t.Context(), h, network, 1), h.NewPartSet(), math.Inf(1)
			healthy := shortest(h, network, failed, false)
			for step := range 8 {
				got, want := m.Measure(t.Context(), failed), byGonum(h, healthy, shortest(h, network, failed, false), shortest(h, network, failed, true))
				if math.Abs(got.Closeness-want.Closeness) < 1e-6 {
					want.Closeness = got.Closeness
				}
				if got != want || got.Closeness > before+1e-9 {
					t.Errorf("%s, %s, %s, step %d: got %+v after a closeness of %v, want %+v", c.graph.Kind, c.layout, routing, step, got, before, want)
				}
				before = got.Closeness
				for range 1 + step*step*h.Parts()/50 {
					failed.Put(switchnet.Part(random.IntN(h.Parts())), true)
				}
			}
		}
	}
}

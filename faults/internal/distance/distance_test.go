package distance

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tritnet/tritnet/faults/internal/machines"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
)

func shortest(h *switchnet.Hardware, tunnels bool, failed switchnet.PartSet) path.AllShortest {
	g := simple.NewUndirectedGraph()
	for d, spec := range h.Devices {
		if (spec.Kind == switchnet.Switch || tunnels && spec.Relay) && !failed.Has(switchnet.Part(d)) {
			g.AddNode(simple.Node(d))
		}
	}
	for l, ends := range h.Links {
		if a, b := g.Node(int64(ends.A)), g.Node(int64(ends.B)); a != nil && b != nil && !failed.Has(h.LinkPart(switchnet.Link(l))) {
			g.SetEdge(g.NewEdge(a, b))
		}
	}
	return path.DijkstraAllPaths(g)
}

func byGonum(h *switchnet.Hardware, healthy, damaged path.AllShortest) (p Paths) {
	for a := range int64(h.Switches) {
		for b := range int64(h.Switches) {
			if a == b || len(h.TerminalsAt(switchnet.Device(a))) == 0 || len(h.TerminalsAt(switchnet.Device(b))) == 0 {
				continue
			}
			p.Pairs++
			if hops := damaged.Weight(a, b); !math.IsInf(hops, 1) {
				p.Joined++
				p.Diameter = max(p.Diameter, int(hops))
				p.Hops += int64(hops)
				p.HealthyHops += int64(healthy.Weight(a, b))
				p.Closeness += 1 / hops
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
		for _, tunnels := range []bool{false, true} {
			m, failed, before := NewMeter(t.Context(), h, tunnels), h.NewPartSet(), math.Inf(1)
			healthy := shortest(h, tunnels, failed)
			for step := range 8 {
				got, want := m.Measure(t.Context(), failed), byGonum(h, healthy, shortest(h, tunnels, failed))
				if math.Abs(got.Closeness-want.Closeness) < 1e-6 {
					want.Closeness = got.Closeness
				}
				if got != want || got.Closeness > before+1e-9 {
					t.Errorf("%s, %s, tunnels %v, step %d: got %+v after a closeness of %v, want %+v", c.graph.Kind, c.layout, tunnels, step, got, before, want)
				}
				before = got.Closeness
				for range 1 + step*step*h.Parts()/50 {
					failed.Put(switchnet.Part(random.IntN(h.Parts())), true)
				}
			}
		}
	}
}

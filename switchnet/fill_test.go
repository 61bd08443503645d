package switchnet_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func randomGrid(r *rand.Rand) topology.Spec {
	spec := grid(pick(r, topology.Mesh, topology.Torus), 2+r.IntN(pick(r, 6, 40, 40)))
	for range r.IntN(3) {
		spec.Size = append(spec.Size, 1+r.IntN(5))
	}
	if r.IntN(8) == 0 { // with a fault, some neighbours are then far apart
		return grid(topology.Ring, 130+r.IntN(200))
	}
	return spec
}

// withoutFamily returns the same graph, with nothing to say that it is a grid.
func withoutFamily(t *testing.T, g *topology.Graph, terminals int) topology.Spec {
	t.Helper()
	switches := make([]topology.Switch, g.Order())
	for v := range switches {
		switches[v] = topology.Switch{Name: strconv.Itoa(v), Number: topology.Node(v)}
	}
	plain, err := topology.New(switches, g.Links())
	if err != nil {
		t.Fatal(err)
	}
	spec := topology.Given("plain", plain)
	spec.Terminals = terminals
	return spec
}

func TestRoutesFromAGridsCoordinatesEqualThoseOfASearch(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(120)) {
		r := rand.New(rand.NewPCG(seed, 41))
		spec, c, nodes := randomGrid(r), randomConfig(r), virtualnode.DefaultSpec()
		spec.Terminals, c.Routing = pick(r, 1, 1, 2), pick(r, switchnet.Tunnel, switchnet.Shortcut, switchnet.NoTunnel)
		nodes.Layout, nodes.Spares = pick(r, virtualnode.Layouts()...), r.IntN(2)
		edit := func(s *virtualnode.Spec) { *s = nodes }
		m := build(t, spec, edit)
		failed := m.Hardware().NewPartSet()
		for _, part := range randomParts(r, m.Hardware(), r.IntN(3)) {
			failed.Put(part, true)
		}
		rows := func(m *virtualnode.Machine) [][]uint64 {
			filled, _ := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, failed)}).FillTable()
			return filled
		}
		if !slices.EqualFunc(rows(m), rows(build(t, withoutFamily(t, m.Graph(), spec.Terminals), edit)), slices.Equal) {
			t.Fatalf("seed %d: the tables of a %s differ", seed, spec.Title())
		}
	}
}

func TestAGridWithoutATableTakesTheSameSetOfRoutes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(60)) {
		r := rand.New(rand.NewPCG(seed, 42))
		m, c := build(t, randomGrid(r), layout(virtualnode.Direct)), switchnet.DefaultConfig()
		if size, _ := m.Graph().Spec().Grid(); slices.Min(size) < 5 {
			m = build(t, grid(m.Graph().Spec().Kind, 5+r.IntN(4), 5+r.IntN(4)), layout(virtualnode.Direct))
		}
		h := m.Hardware()
		from, to := switchnet.Address(r.IntN(h.Addresses)), switchnet.Address(r.IntN(h.Addresses))
		routes := func(n *switchnet.Network) (found [][]int32) {
			view := viewOf(m, c, nil)
			start(t, n, switchnet.Run{View: view})
			for salt := range uint32(200) {
				found = append(found, n.Walk(from, to, view.Endpoints[from][0].Processor, salt, 0).Channels)
			}
			slices.SortFunc(found, slices.Compare)
			return slices.CompactFunc(found, slices.Equal)
		}
		onDemand := newNetwork(t, m, c)
		onDemand.DropTable()
		if got, want := routes(onDemand), routes(newNetwork(t, m, c)); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("seed %d, %s, %d to %d: %v, not %v", seed, m.Graph().Spec().Title(), from, to, got, want)
		}
	}
}

func TestAWideGraphWithoutATableTakesShortestRoutes(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(12)) {
		r := rand.New(rand.NewPCG(seed, 43))
		spec := grid(pick(r, topology.Mesh, topology.Torus), 40+r.IntN(20), 1+r.IntN(30))
		m, c := build(t, withoutFamily(t, build(t, spec, layout(virtualnode.Direct)).Graph(), 1), layout(virtualnode.Direct)), switchnet.DefaultConfig()
		n, view := newNetwork(t, m, c), viewOf(m, c, nil)
		n.DropTable()
		start(t, n, switchnet.Run{View: view})
		from := r.IntN(m.Graph().Order())
		for to, hops := range m.Graph().HopsFrom(from) {
			w := n.Walk(switchnet.Address(from), switchnet.Address(to), view.Endpoints[from][0].Processor, r.Uint32(), 0)
			if !w.Arrives || len(w.Channels) != int(hops)+2 {
				t.Fatalf("seed %d, %s: from %d to %d are %d hops, but the route is %v", seed, spec.Title(), from, to, hops, w.Devices)
			}
		}
	}
}

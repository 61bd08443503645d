package switchnet_test

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/tritnet/tritnet/internal/topologytest"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func long() bool { return os.Getenv("TRITNET_LONG") != "" }

// seeds returns how many random cases a test tries.
func seeds(quick int) int {
	if long() {
		return 30 * quick
	}
	return quick
}

// seedsAfter lists some seeds of rare cases, and then as many others as seeds says.
func seedsAfter(quick int, rare ...uint64) []uint64 {
	for seed := range uint64(seeds(quick)) {
		rare = append(rare, seed)
	}
	return rare
}

func pick[T comparable](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func build(tb testing.TB, t topology.Spec, edit func(*virtualnode.Spec)) *virtualnode.Machine {
	tb.Helper()
	g, err := t.Build()
	if err != nil {
		tb.Fatal(err)
	}
	return wire(tb, g, edit)
}

func wire(tb testing.TB, g *topology.Graph, edit func(*virtualnode.Spec)) *virtualnode.Machine {
	tb.Helper()
	spec := virtualnode.DefaultSpec()
	edit(&spec)
	m, err := virtualnode.Build(g, spec)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func layout(l virtualnode.Layout) func(*virtualnode.Spec) {
	return func(s *virtualnode.Spec) { s.Layout = l }
}

// protected is a layout with the paper's tunnels and backups.
func protected(l virtualnode.Layout) func(*virtualnode.Spec) {
	return func(s *virtualnode.Spec) {
		s.Layout, s.ArtificialTunnels, s.Backups.Auto = l, virtualnode.NodeTunnels, true
	}
}

func excess(rank int) topology.Spec { return topology.Spec{Kind: topology.Excess, Rank: rank} }

func deBruijn(rank int) topology.Spec {
	return topology.Spec{Kind: topology.DeBruijn, Radix: 3, Rank: rank}
}

func grid(kind topology.Kind, size ...int) topology.Spec {
	return topology.Spec{Kind: kind, Size: size}
}

// randomGraph is connected, with links of several delays and nodes of several switches.
func randomGraph(tb testing.TB, r *rand.Rand) *topology.Graph {
	tb.Helper()
	switches := make([]topology.Switch, 5+r.IntN(12))
	var links []topology.Link
	seen := map[[2]int32]bool{}
	for i := range switches {
		switches[i] = topology.Switch{Name: string(rune('a' + i)), Number: topology.Node(min(i, r.IntN(2*len(switches))))}
		for range min(i, 1+r.IntN(3)) {
			if ends := [2]int32{int32(r.IntN(i)), int32(i)}; !seen[ends] {
				seen[ends] = true
				links = append(links, topology.Link{A: ends[0], B: ends[1], Cycles: int32(r.IntN(5))})
			}
		}
	}
	g, err := topology.New(switches, links)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func randomNodes(r *rand.Rand) func(*virtualnode.Spec) {
	return func(s *virtualnode.Spec) {
		s.Layout = pick(r, virtualnode.Layouts()...)
		s.Spares = pick(r, 0, 0, 0, 1)
		s.InnerLinks = r.IntN(4) == 0
		s.Virtualize = pick(r, virtualnode.VirtualizeAll, virtualnode.VirtualizeAll, virtualnode.VirtualizeConflicting)
		s.ArtificialTunnels = pick(r, virtualnode.NoTunnels, virtualnode.SwitchTunnels, virtualnode.NodeTunnels)
		s.Backups.Auto = r.IntN(3) > 0
		s.Replacement = pick(r, virtualnode.GiveAway, virtualnode.GiveAway, virtualnode.Share, virtualnode.NoReplacement)
	}
}

func randomMachine(tb testing.TB, r *rand.Rand) *virtualnode.Machine {
	tb.Helper()
	edit := randomNodes(r)
	if r.IntN(3) == 0 {
		g := randomGraph(tb, r)
		if r.IntN(3) == 0 {
			g = build(tb, excess(2), edit).Graph()
		}
		return wire(tb, topologytest.Vary(r, g), edit)
	}
	if r.IntN(4) == 0 {
		return wire(tb, randomGraph(tb, r), func(s *virtualnode.Spec) {
			edit(s)
			s.ArtificialTunnels = virtualnode.NoTunnels
		})
	}
	grids := []topology.Spec{grid(topology.Mesh, 4, 3), grid(topology.Torus, 4, 5), grid(topology.Ring, 7), {Kind: topology.Hypercube, Rank: 3}}
	spec := excess(pick(r, 2, 2, 3))
	if r.IntN(4) == 0 {
		spec = grids[r.IntN(len(grids))]
	}
	if r.IntN(12) == 0 {
		spec = topology.Spec{Kind: topology.FatTree, Radix: 2, Rank: pick(r, 2, 3)}
	}
	if spec.Rank < 3 {
		spec.Terminals = pick(r, 1, 1, 1, 2, 3)
	}
	return build(tb, spec, edit)
}

func randomConfig(r *rand.Rand) switchnet.Config {
	c := switchnet.DefaultConfig()
	c.Routing = pick(r, switchnet.Tunnel, switchnet.Tunnel, switchnet.Shortcut, switchnet.NoTunnel)
	c.Delivery = pick(r, switchnet.Balanced, switchnet.Nearest)
	c.VirtualChannels = pick(r, 2, 2, 3, 4)
	c.BufferFlits = pick(r, 5, 6, 11, 16)
	c.LinkCycles = pick[switchnet.Cycle](r, 1, 1, 2, 7)
	c.SwitchCycles = pick[switchnet.Cycle](r, 0, 2, 3)
	c.VNSCycles = pick[switchnet.Cycle](r, 0, 1, 4)
	c.ProcessorCycles = pick[switchnet.Cycle](r, 0, 1, 10)
	c.RetryCycles = pick[switchnet.Cycle](r, 1, 20, 90)
	c.CyclesPerDoubling = (c.RetryCycles + c.VNSCycles) % 2 * 3 // another draw would change the cases of the rare seeds
	return c
}

// randomRule sets one of the routings that follow a rule, if any fits the machine.
func randomRule(r *rand.Rand, m *virtualnode.Machine, c *switchnet.Config) {
	ruled := *c
	for _, i := range r.Perm(3) {
		if ruled.Routing = []switchnet.Routing{switchnet.Tree, switchnet.Shift, switchnet.DimensionOrder}[i]; ruled.CheckOn(m.Hardware()) == nil {
			*c = ruled
		}
	}
}

func randomParts(r *rand.Rand, h *switchnet.Hardware, count int) []switchnet.Part {
	parts := make([]switchnet.Part, count)
	for i := range parts {
		parts[i] = switchnet.Part(r.IntN(h.Parts()))
	}
	return parts
}

func viewOf(m *virtualnode.Machine, c switchnet.Config, failed switchnet.PartSet) switchnet.View {
	return m.Serve(failed, c.Routing.TakesTunnels()).View()
}

func newNetwork(tb testing.TB, m *virtualnode.Machine, c switchnet.Config) *switchnet.Network {
	tb.Helper()
	n, err := switchnet.New(m.Hardware(), c)
	if err != nil {
		tb.Fatal(err)
	}
	return n
}

func start(tb testing.TB, n *switchnet.Network, r switchnet.Run) *switchnet.Network {
	tb.Helper()
	if r.Traffic.Pattern == "" {
		r.Traffic = uniform(0, 5)
	}
	if err := n.Start(r); err != nil {
		tb.Fatal(err)
	}
	return n
}

func uniform(load float64, flits int) switchnet.Traffic {
	t := switchnet.DefaultTraffic()
	t.Load, t.PacketFlits = load, flits
	return t
}

func named(tb testing.TB, m *virtualnode.Machine, names ...string) []switchnet.Part {
	tb.Helper()
	parts := make([]switchnet.Part, len(names))
	for i, name := range names {
		var err error
		if parts[i], err = m.Part(name); err != nil {
			tb.Fatal(err)
		}
	}
	return parts
}

func address(tb testing.TB, m *virtualnode.Machine, node topology.Node) switchnet.Address {
	tb.Helper()
	a, err := m.Address(node)
	if err != nil {
		tb.Fatal(err)
	}
	return a
}

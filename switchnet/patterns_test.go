package switchnet_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func TestPatternsOfDigits(t *testing.T) {
	type node = topology.Node
	twice := deBruijn(2)
	twice.Terminals = 2
	for _, c := range []struct {
		graph   topology.Spec
		pattern switchnet.Pattern
		senders int
		to      func(from node) node
	}{
		{grid(topology.Ring, 8), switchnet.Tornado, 8, func(v node) node { return (v + 3) % 8 }},
		{grid(topology.Mesh, 5, 4), switchnet.Tornado, 20, func(v node) node { return (v+2)%5 + 5*((v/5+1)%4) }},
		{deBruijn(2), switchnet.Tornado, 9, func(v node) node { return (v+1)%3 + 3*((v/3+1)%3) }},
		{grid(topology.Mesh, 4, 4), switchnet.Shuffle, 14, func(v node) node { return v<<1&15 | v>>3 }},
		{grid(topology.Mesh, 4, 4), switchnet.BitReverse, 12, func(v node) node { return node(bits.Reverse8(uint8(v)) >> 4) }},
		{deBruijn(3), switchnet.Shuffle, 24, func(v node) node { return v%9*3 + v/9 }},
		{grid(topology.Mesh, 9, 3), switchnet.BitReverse, 18, func(v node) node { return v%3*9 + v/3%3*3 + v/9 }},
		{twice, switchnet.Shuffle, 12, func(v node) node { return (v/2%3*3+v/6)*2 + v%2 }},
	} {
		pairs := pairsOf(t, build(t, c.graph, layout(virtualnode.Direct)), switchnet.DefaultConfig(), pattern(c.pattern, 0.05), 400)
		for _, p := range pairs {
			if node(p.To) != c.to(node(p.From)) {
				t.Errorf("%s on %s: packets from %d to %d", c.pattern, c.graph.Kind, p.From, p.To)
			}
		}
		if len(pairs) != c.senders {
			t.Errorf("%s on %s: %d pairs", c.pattern, c.graph.Kind, len(pairs))
		}
	}
}

func pairsOf(t *testing.T, m *virtualnode.Machine, c switchnet.Config, traffic switchnet.Traffic, cycles switchnet.Cycle) []switchnet.Pair {
	t.Helper()
	n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: traffic, Cycles: cycles, Pairs: true})
	n.RunUntil(cycles)
	return n.Pairs()
}

func TestPatternsThatDoNotFitAreRefused(t *testing.T) {
	tooMuch := listed(0.5, switchnet.Flow{From: 1, To: 2, Rate: 1})
	for _, c := range []struct {
		graph   topology.Spec
		traffic switchnet.Traffic
		want    string
	}{
		{topology.Spec{Kind: topology.Hypercube, Rank: 3}, pattern(switchnet.Tornado, 0.1), "a side of 3 or more"},
		{grid(topology.Dragonfly, 4, 1), pattern(switchnet.Tornado, 0.1), "use worst"},
		{grid(topology.Mesh, 4, 3), pattern(switchnet.Shuffle, 0.1), "and it is 12"},
		{grid(topology.Ring, 7), pattern(switchnet.BitReverse, 0.1), "and it is 7"},
		{grid(topology.Ring, 2201), pattern(switchnet.Worst, 0.1), "at most 2200 terminals"},
		{grid(topology.Ring, 6), tooMuch, "from node 1 come to 3 flits per cycle for each of its terminals, which can send 1"},
		{grid(topology.Ring, 6), tooMuch, "up to 0.1666"},
		{grid(topology.Ring, 6), listed(0.1, switchnet.Flow{To: 6, Rate: 1}), "the flow from 0 to 6"},
	} {
		err := c.traffic.CheckOn(build(t, c.graph, layout(virtualnode.Direct)).Hardware(), switchnet.DefaultConfig())
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func listed(load float64, flows ...switchnet.Flow) switchnet.Traffic {
	t := pattern(switchnet.Flows, load)
	t.Flows = flows
	return t
}

func TestFlowsCarryTheirRates(t *testing.T) {
	const cycles = 40_000
	m := build(t, excess(2), layout(virtualnode.Direct))
	// Node 1 has two terminals.
	traffic := listed(0, []switchnet.Flow{{From: -3, To: 2, Rate: 0.1}, {From: 1, To: -2, Rate: 0.6}, {From: 1, To: 3, Rate: 0.3}, {From: 1, To: 3, Rate: 0.2}, {To: 1}}...)
	for _, scale := range []float64{1, 0.5} {
		traffic.Load = scale * traffic.WrittenLoad(m.Hardware())
		pairs := pairsOf(t, m, switchnet.DefaultConfig(), traffic, cycles)
		if !slices.EqualFunc(pairs, []float64{0.1, 0.6, 0.5}, func(p switchnet.Pair, rate float64) bool {
			return near(float64(p.AcceptedFlits), scale*rate*cycles, 0.06) && near(float64(p.OfferedFlits), float64(p.AcceptedFlits), 0.01)
		}) {
			t.Errorf("at %v times the rates: %+v", scale, pairs)
		}
	}
}

func boundOf(t *testing.T, n *switchnet.Network, v switchnet.View, traffic switchnet.Traffic) float64 {
	t.Helper()
	if bound, sent := start(t, n, switchnet.Run{View: v, Traffic: traffic}).Bound(math.MaxInt64); sent {
		return bound.Load
	}
	return math.Inf(1)
}

func worstOf(t *testing.T, m *virtualnode.Machine, c switchnet.Config, v switchnet.View) (traffic switchnet.Traffic) {
	t.Helper()
	var err error
	traffic = pattern(switchnet.Worst, 0.05)
	if traffic.Worst, err = switchnet.FindWorst(t.Context(), m.Hardware(), c, v, traffic); err != nil {
		t.Fatal(err)
	}
	return traffic
}

func TestWorstEqualsKnownResults(t *testing.T) {
	for _, c := range []struct {
		graph   topology.Spec
		routing switchnet.Routing
		want    float64
	}{
		{grid(topology.Mesh, 6, 6), switchnet.DimensionOrder, 1.0 / 5}, // as transpose
		{grid(topology.Ring, 11), switchnet.Tunnel, 1.0 / 5},           // as tornado
		{topology.Spec{Kind: topology.FatTree, Radix: 3, Rank: 3}, switchnet.Tunnel, 1},
	} {
		m, config := build(t, c.graph, layout(virtualnode.Direct)), switchnet.DefaultConfig()
		config.Routing = c.routing
		view := viewOf(m, config, nil)
		traffic := worstOf(t, m, config, view)
		if w, got := traffic.Worst, boundOf(t, newNetwork(t, m, config), view, traffic); !near(got, c.want, 1e-5) || !near(w.Load, c.want, 1e-5) || w.Floor != w.Load {
			t.Errorf("%s: the bound is %v, and the search says %+v", c.graph.Kind, got, w)
		}
		if pairs := pairsOf(t, m, config, traffic, 400); len(pairs) != len(m.Nodes()) {
			t.Errorf("%s: only %d nodes send", c.graph.Kind, len(pairs))
		}
	}
}

// Under the group shift, all terminals of a group send to the next group. The worst permutation must hold the whole machine back as much.
func TestWorstOnADragonflyIsAsBadAsTheGroupShift(t *testing.T) {
	const group, nodes = 8, 72
	graph := grid(topology.Dragonfly, 4, 2)
	graph.Terminals = 2
	m, c, shift := build(t, graph, layout(virtualnode.Direct)), switchnet.DefaultConfig(), listed(1)
	for v := range topology.Node(nodes) {
		shift.Flows = append(shift.Flows, switchnet.Flow{From: v, To: (v + group) % nodes, Rate: 1})
	}
	n, view := newNetwork(t, m, c), viewOf(m, c, nil)
	worst := worstOf(t, m, c, view)
	if got, want := boundOf(t, n, view, worst), boundOf(t, n, view, shift); got > want || !near(got, 1.0/group, 1e-5) {
		t.Errorf("the bound is %v, and that of the shift %v", got, want)
	}
	accepted := func(traffic switchnet.Traffic) float64 {
		traffic.Load = 0.5
		start(t, n, switchnet.Run{View: view, Traffic: traffic, Cycles: 2000}).RunUntil(2000)
		return float64(n.Tally().AcceptedFlits) / 2000 / nodes
	}
	if got, want := accepted(worst), accepted(shift); got > 1.2*want {
		t.Errorf("it carries %v, and the shift %v", got, want)
	}
}

// In a fat tree many permutations have the lowest bound, and some of them never reach the top.
func TestWorstTakesTheFarthestOfEqualPartners(t *testing.T) {
	const radix = 3
	for _, terminals := range []int{2, 4} { // the bottleneck is a processor's port, or a link
		m, c := build(t, topology.Spec{Kind: topology.FatTree, Radix: radix, Rank: 3, Terminals: terminals}, layout(virtualnode.Direct)), switchnet.DefaultConfig()
		pairs, pod := pairsOf(t, m, c, worstOf(t, m, c, viewOf(m, c, nil)), 1000), radix*terminals
		if len(pairs) != len(m.Nodes()) {
			t.Errorf("only %d nodes send", len(pairs))
		}
		for _, p := range pairs {
			if int(p.From)/pod == int(p.To)/pod {
				t.Errorf("with %d terminals at a leaf, node %d sends to %d in its own subtree", terminals, p.From, p.To)
			}
		}
	}
}

func TestWorstIsNoMilderThanARandomPermutation(t *testing.T) {
	m, c := build(t, topology.Spec{Kind: topology.FatTree, Radix: 5, Rank: 3, Terminals: 6}, layout(virtualnode.Direct)), switchnet.DefaultConfig()
	c.Routing = switchnet.UGAL
	n, view := newNetwork(t, m, c), viewOf(m, c, nil)
	accepted := func(traffic switchnet.Traffic) float64 {
		traffic.Load = 1
		start(t, n, switchnet.Run{View: view, Traffic: traffic, Cycles: 1500}).RunUntil(1500)
		return float64(n.Tally().AcceptedFlits)
	}
	if worst, random := accepted(worstOf(t, m, c, view)), accepted(pattern(switchnet.Permutation, 1)); worst > random {
		t.Errorf("it carries %v flits, and a random permutation %v", worst, random)
	}
}

func TestNoPermutationIsWorseThanWorst(t *testing.T) {
	for seed := range uint64(seeds(12)) {
		r := rand.New(rand.NewPCG(seed, 17))
		graph := pick(r, 0, 1, 2)
		m := build(t, []topology.Spec{grid(topology.Mesh, 3, 2), grid(topology.Ring, 5), grid(topology.Ring, 6)}[graph], layout(pick(r, virtualnode.Layouts()...)))
		h, c := m.Hardware(), switchnet.DefaultConfig()
		c.Routing, c.BufferFlits = pick(r, switchnet.Tunnel, switchnet.Shortcut), pick(r, 1, 16)
		n, view := newNetwork(t, m, c), viewOf(m, c, h.NewPartSet(randomParts(r, h, r.IntN(3))...))
		partners, least := r.Perm(len(h.Terminals)), math.Inf(1)
		var enumerate func(from int)
		enumerate = func(from int) {
			for i := from; i < len(partners); i++ {
				partners[from], partners[i] = partners[i], partners[from]
				enumerate(from + 1)
				partners[from], partners[i] = partners[i], partners[from]
			}
			if from < len(partners) {
				return
			}
			traffic := listed(0)
			for v, w := range partners {
				if v != w {
					traffic.Flows = append(traffic.Flows, switchnet.Flow{From: topology.Node(v), To: topology.Node(w), Rate: 1})
				}
			}
			if traffic.Flows != nil {
				least = min(least, boundOf(t, n, view, traffic)/traffic.WrittenLoad(h))
			}
		}
		enumerate(0)
		if got := boundOf(t, n, view, worstOf(t, m, c, view)); got != least && !near(got, least, 1e-4) {
			t.Errorf("seed %d: the bound is %v, and enumeration finds %v", seed, got, least)
		}
	}
}

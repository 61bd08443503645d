package switchnet_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// twoSwitches has so many nodes at each end of some links.
func twoSwitches(t *testing.T, each int, links ...topology.Link) *virtualnode.Machine {
	t.Helper()
	g, err := topology.New([]topology.Switch{{Name: "a", Number: 0}, {Name: "b", Number: 1}}, links)
	if err != nil {
		t.Fatal(err)
	}
	spec := topology.Given("pair", g)
	spec.Terminals = each
	return build(t, spec, layout(virtualnode.Direct))
}

// crossing offers full load between the two switches, and returns each link's flits per cycle in its two directions.
func crossing(t *testing.T, m *virtualnode.Machine, c switchnet.Config, flits int, failed ...string) (rates [][2]float64) {
	t.Helper()
	const warmup, cycles = 1000, 6000
	traffic := uniform(1, flits)
	traffic.Pattern = switchnet.Complement
	view := viewOf(m, c, m.Hardware().NewPartSet(named(t, m, failed...)...))
	n := start(t, newNetwork(t, m, c), switchnet.Run{View: view, Traffic: traffic, Warmup: warmup, Cycles: cycles})
	n.RunUntil(warmup + cycles)
	for l := range m.Graph().Links() {
		there, back := n.LinkFlits(switchnet.Link(l))
		rates = append(rates, [2]float64{float64(there) / cycles, float64(back) / cycles})
	}
	return rates
}

func TestACreditReturnsInTheDelayOfTheOtherDirection(t *testing.T) {
	m, c := twoSwitches(t, 1, topology.Link{B: 1, Cycles: 2, Back: 16}), switchnet.DefaultConfig()
	c.DeadlockAvoidance, c.VirtualChannels, c.BufferFlits, c.Router = switchnet.NoAvoidance, 1, 4, switchnet.Ideal
	for _, c.Switching = range []switchnet.Switching{switchnet.CutThrough, switchnet.Wormhole} {
		// Four credits go round in 2 + 16 cycles on the link and 2 in the switch.
		if got := crossing(t, m, c, 1)[0]; got != [2]float64{0.2, 0.2} {
			t.Errorf("%s: %v flits per cycle, want 0.2 each way", c.Switching, got)
		}
		for from, want := range []switchnet.Cycle{2 + 6, 16 + 6} {
			j, err := switchnet.Follow(m.Hardware(), c, viewOf(m, c, nil), switchnet.Address(from), switchnet.Address(1-from), 1)
			if err != nil || j.Latency != want {
				t.Errorf("%s, from %d: %+v, %v; want latency %d", c.Switching, from, j, err, want)
			}
		}
	}
}

func TestEachChannelBetweenTwoSwitchesCarriesUpToAFlitPerCycle(t *testing.T) {
	plain, wide := topology.Link{B: 1}, topology.Link{B: 1, Width: 2}
	for name, test := range map[string]struct {
		links  []topology.Link
		failed []string
		want   []float64
	}{
		"plain":         {[]topology.Link{plain}, nil, []float64{1}},
		"wide":          {[]topology.Link{wide}, nil, []float64{2}},
		"parallel":      {[]topology.Link{plain, plain}, nil, []float64{1, 1}},
		"both":          {[]topology.Link{plain, wide}, nil, []float64{1, 2}},
		"first failed":  {[]topology.Link{plain, wide}, []string{"switch/a~switch/b"}, []float64{0, 2}},
		"second failed": {[]topology.Link{plain, wide}, []string{"switch/b~switch/a#2"}, []float64{1, 0}},
	} {
		for i, got := range crossing(t, twoSwitches(t, 12, test.links...), switchnet.DefaultConfig(), 5, test.failed...) {
			if want := test.want[i]; min(got[0], got[1]) < 0.98*want || max(got[0], got[1]) > want {
				t.Errorf("%s: link %d carries %v flits per cycle, want %v", name, i, got, want)
			}
		}
	}
}

func TestAJourneyNamesTheLinkThatItTook(t *testing.T) {
	m, c := twoSwitches(t, 1, topology.Link{B: 1, Cycles: 2, Back: 9}, topology.Link{B: 1, Cycles: 5}), switchnet.DefaultConfig()
	for from, want := range []string{"switch/a~switch/b", "switch/a~switch/b#2"} {
		j, err := switchnet.Follow(m.Hardware(), c, viewOf(m, c, nil), switchnet.Address(from), switchnet.Address(1-from), 1)
		if err != nil || m.Name(m.Hardware().LinkPart(j.Steps[2].Link)) != want {
			t.Errorf("from %d: %+v, %v; want %s", from, j, err, want)
		}
	}
	if _, err := m.Part("switch/a~switch/b#3"); err == nil {
		t.Error("a third link was found")
	}
}

func TestPacketsShareParallelChannelsEvenly(t *testing.T) {
	c, r := switchnet.DefaultConfig(), rand.New(rand.NewPCG(1, 2))
	for _, widths := range [][]int32{{1, 2}, {40, 64}, {64, 64, 64, 64, 64}} {
		var links []topology.Link
		channels := 0
		for _, width := range widths {
			links, channels = append(links, topology.Link{B: 1, Width: width}), channels+int(width)
		}
		m := twoSwitches(t, 12, append(links, topology.Link{B: 1, Cycles: 9})...)
		for _, onDemand := range []bool{false, true} {
			n := newNetwork(t, m, c)
			if onDemand {
				n.DropTable()
			}
			start(t, n, switchnet.Run{View: viewOf(m, c, nil)})
			counts := map[int32]int{}
			for range 100 * channels {
				counts[n.Walk(0, 12, m.Nodes()[0].Processors[0], r.Uint32(), 0).Channels[1]]++
			}
			if most := slices.Max(slices.Collect(maps.Values(counts))); len(counts) != channels || most > 145 {
				t.Errorf("widths %v, on demand %t: %d channels are used, and one by %d packets for a share of 100", widths, onDemand, len(counts), most)
			}
		}
	}
}

func TestRoutesOnDemandLoadAFatTreeEvenly(t *testing.T) {
	tree := build(t, topology.Spec{Kind: topology.FatTree, Radix: 4, Rank: 4}, layout(virtualnode.Direct))
	// With a delay of its own on one link, each route takes a search.
	g, links := tree.Graph(), slices.Clone(tree.Graph().Links())
	links[0].Cycles = 1
	switches := make([]topology.Switch, g.Order())
	for v := range switches {
		switches[v] = topology.Switch{Name: g.Name(v), Terminals: append([]topology.Node{}, g.Terminals(v)...)}
	}
	searched, err := topology.New(switches, links)
	if err != nil {
		t.Fatal(err)
	}
	for i, m := range []*virtualnode.Machine{tree, wire(t, searched, layout(virtualnode.Direct))} {
		c := switchnet.DefaultConfig()
		n := newNetwork(t, m, c)
		n.DropTable()
		start(t, n, switchnet.Run{View: viewOf(m, c, nil), Traffic: uniform(0.3, 1), Cycles: 2000}).RunUntil(2000)
		var most int64
		for l := range links {
			up, down := n.LinkFlits(switchnet.Link(l))
			most = max(most, up, down)
		}
		// A link from a leaf has a share of 593 flits.
		if most < 593 || most > 700 {
			t.Errorf("tree %d: the busiest link carries %d flits", i, most)
		}
	}
}

func TestNeighbourTrafficOnALargeFatTreeIsRefused(t *testing.T) {
	traffic := uniform(0.1, 5)
	traffic.Pattern = switchnet.Neighbour
	for terminals, fits := range map[int]bool{1: true, 128: false} {
		m := build(t, topology.Spec{Kind: topology.FatTree, Radix: 20, Rank: 3, Terminals: terminals}, layout(virtualnode.Direct))
		if err := traffic.CheckOn(m.Hardware(), switchnet.DefaultConfig()); (err == nil) != fits {
			t.Errorf("%d terminals at a leaf: %v", terminals, err)
		}
	}
}

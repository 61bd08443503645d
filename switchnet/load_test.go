package switchnet_test

import (
	"encoding/csv"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// measure returns the offered and accepted load and the mean latency after a warm-up.
func measure(t *testing.T, m *virtualnode.Machine, c switchnet.Config, traffic switchnet.Traffic, cycles switchnet.Cycle) point {
	t.Helper()
	n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: 1, View: viewOf(m, c, nil), Traffic: traffic, Cycles: cycles + cycles/3})
	n.RunUntil(cycles / 3)
	before := n.Tally()
	n.RunUntil(n.Now() + cycles)
	d := n.Tally().Since(before)
	slots := float64(cycles) * float64(m.Graph().TerminalCount())
	return point{float64(d.OfferedFlits) / slots, float64(d.AcceptedFlits) / slots, float64(d.LatencyCycles) / float64(d.Traffic.Delivered)}
}

// point is one load of a curve. Those in testdata were measured with BookSim 2 (commit 28f43299).
type point struct{ offered, accepted, latency float64 }

type booksimCurve struct {
	network string
	flits   int
}

func readCurves(t *testing.T, path string) map[booksimCurve][]point {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	rows, err := csv.NewReader(f).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	curves := map[booksimCurve][]point{}
	for _, row := range rows[1:] {
		number := func(column int) float64 {
			v, err := strconv.ParseFloat(row[column], 64)
			if err != nil {
				t.Fatal(err)
			}
			return v
		}
		curve := booksimCurve{row[0] + "/" + row[1], int(number(2))}
		curves[curve] = append(curves[curve], point{number(5), number(6), number(7)})
	}
	return curves
}

func TestWormholeAgreesWithBookSim(t *testing.T) {
	t.Parallel()
	mesh, torus := grid(topology.Mesh, 8, 8), grid(topology.Torus, 8, 8)
	fatTree := topology.Spec{Kind: topology.FatTree, Radix: 4, Rank: 3}
	hyperX := topology.Spec{Kind: topology.HyperX, Size: []int{4, 4}, Terminals: 4}
	networks := map[string]struct {
		graph               topology.Spec
		routing             switchnet.Routing
		pattern             switchnet.Pattern
		latency, throughput float64 // tolerances
	}{
		"mesh8x8/uniform":              {mesh, switchnet.DimensionOrder, switchnet.Uniform, 0.05, 0.15},
		"mesh8x8/transpose":            {mesh, switchnet.DimensionOrder, switchnet.Transpose, 0.05, 0.15},
		"torus8x8/uniform":             {torus, switchnet.DimensionOrder, switchnet.Uniform, 0.05, 0.15},
		"torus8x8/transpose":           {torus, switchnet.DimensionOrder, switchnet.Transpose, 0.05, 0.15},
		"debruijn3_rank4/uniform":      {deBruijn(4), switchnet.Tunnel, switchnet.Uniform, 0.10, math.Inf(1)},
		"fattree4_rank3/uniform":       {fatTree, switchnet.Tunnel, switchnet.Uniform, 0.10, 0.15},
		"hyperx4x4_terminals4/uniform": {hyperX, switchnet.Tunnel, switchnet.Uniform, 0.10, 0.15},
	}
	curves := readCurves(t, "testdata/booksim-curves.csv")
	if long() {
		maps.Copy(curves, readCurves(t, "testdata/booksim-more-curves.csv"))
	}
	for curve, points := range curves {
		t.Run(curve.network+"/"+strconv.Itoa(curve.flits), func(t *testing.T) {
			t.Parallel()
			network, c := networks[curve.network], switchnet.DefaultConfig()
			c.Routing, c.Switching, c.SwitchCycles, c.BufferFlits = network.routing, switchnet.Wormhole, 4, 8
			m := build(t, network.graph, layout(virtualnode.Direct))
			at := func(load float64) point {
				traffic := uniform(load, curve.flits)
				traffic.Pattern, traffic.IncludeSelf = network.pattern, true
				return measure(t, m, c, traffic, switchnet.Cycle(max(4500, 60*float64(curve.flits)/load)))
			}
			saturation := points[len(points)-1].accepted
			for _, p := range points {
				if p.offered > 0.7*saturation {
					break
				}
				latency := at(p.offered).latency
				t.Logf("load %.3f: latency %.2f against %.2f, %+.1f%%", p.offered, latency+1, p.latency, 100*((latency+1)/p.latency-1))
				if math.Abs((latency+1)/p.latency-1) > network.latency {
					t.Fail()
				}
			}
			// Saturation is the highest load of which 98.5% is accepted.
			for _, p := range points {
				if p.accepted >= 0.985*p.offered {
					saturation = p.accepted
				}
			}
			sustained := 0.0
			for load := 0.8 * saturation; load < 1; load += 0.03 * saturation {
				p := at(load)
				if p.accepted < 0.985*p.offered {
					break
				}
				sustained = p.accepted
			}
			t.Logf("saturation %.3f against %.3f, %+.1f%%", sustained, saturation, 100*(sustained/saturation-1))
			if math.Abs(sustained/saturation-1) > network.throughput {
				t.Fail()
			}
		})
	}
}

func TestThroughputHoldsPastSaturation(t *testing.T) {
	t.Parallel()
	for rank, window := range map[int]switchnet.Cycle{4: 4000, 6: 700} {
		m, c := build(t, deBruijn(rank), layout(virtualnode.Direct)), switchnet.DefaultConfig()
		switches := m.Hardware().Switches
		n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: 1, View: viewOf(m, c, nil), Traffic: uniform(1, 5), Cycles: 5 * window})
		for range 5 {
			before := n.Tally()
			n.RunUntil(n.Now() + window)
			if accepted := float64(n.Tally().Since(before).AcceptedFlits) / float64(window) / float64(switches); accepted < 0.65 {
				t.Errorf("rank %d, up to cycle %d: accepted %.3f", rank, n.Now(), accepted)
			}
		}
		if n.Packets() > 70*switches || n.Backlog() < int64(n.Packets()) {
			t.Errorf("rank %d: a backlog of %d packets took %d records", rank, n.Backlog(), n.Packets())
		}
	}
}

func TestProcessorReceivesOneFlitPerCycle(t *testing.T) {
	for _, switching := range []switchnet.Switching{switchnet.CutThrough, switchnet.Wormhole} {
		for _, l := range virtualnode.Layouts() {
			m, c, traffic := build(t, excess(2), protected(l)), switchnet.DefaultConfig(), uniform(1, 5)
			c.Switching, c.Routing, traffic.Pattern, traffic.HotspotShare = switching, switchnet.Shortcut, switchnet.Hotspot, 1
			n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: traffic, Warmup: 500, Cycles: 2000})
			n.RunUntil(2500)
			h, hot, flits := m.Hardware(), switchnet.Device(named(t, m, "proc/0")[0]), int64(0)
			for _, port := range h.Ports(hot) {
				there, back := n.LinkFlits(port.Link)
				if h.Links[port.Link].A == hot {
					there = back
				}
				flits += there
			}
			if packets := n.Received()[hot]; flits > 2000 || 5*packets < 1900 {
				t.Errorf("%s, %s: the hot processor received %d flits and %d packets in 2000 cycles", switching, l, flits, packets)
			}
		}
	}
}

func TestSteadyStateAllocatesNothing(t *testing.T) {
	for _, switching := range []switchnet.Switching{switchnet.CutThrough, switchnet.Wormhole} {
		m, c := build(t, deBruijn(4), layout(virtualnode.Direct)), switchnet.DefaultConfig()
		c.Switching = switching
		n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: uniform(0.2, 5), Cycles: switchnet.MaxCycle})
		n.RunUntil(30000)
		if allocations := testing.AllocsPerRun(20, func() { n.RunUntil(n.Now() + 1000) }); allocations > 0 {
			t.Errorf("%s: %v allocations in 1000 cycles", switching, allocations)
		}
	}
}

func TestGridsDoNotCollapseOrStarveAtFullLoad(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		graph   topology.Spec
		routing switchnet.Routing
		failed  int     // one link in so many
		least   float64 // 70% of what the bisection allows; half of that with faults
	}{
		{grid(topology.Mesh, 16, 16), switchnet.Tunnel, 0, 0.175}, {grid(topology.Torus, 16, 16), switchnet.Tunnel, 0, 0.35},
		{grid(topology.Ring, 32), switchnet.DimensionOrder, 0, 0.175}, {grid(topology.Mesh, 16, 16), switchnet.Tunnel, 19, 0.0875},
	} {
		m, config := build(t, c.graph, layout(virtualnode.Direct)), switchnet.DefaultConfig()
		config.Routing = c.routing
		failed := m.Hardware().NewPartSet()
		for l := c.failed; 0 < l && l < len(m.Graph().Links()); l += c.failed {
			failed.Put(m.Hardware().LinkPart(switchnet.Link(l)), true)
		}
		n := start(t, newNetwork(t, m, config), switchnet.Run{View: viewOf(m, config, failed), Traffic: uniform(1, 5), Warmup: 4000, Cycles: 4000})
		n.RunUntil(8000)
		mean := float64(n.Delays()[switchnet.Latency].Count()) / float64(len(n.Flows()))
		least := slices.MinFunc(n.Flows(), func(a, b switchnet.NodeFlow) int { return int(a.Sent - b.Sent) }).Sent
		if accepted := 5 * mean / 4000; accepted < c.least || float64(least) < 0.1*mean {
			t.Errorf("%v, %s: accepted %.3f, and one node sent %d of a mean %.0f", c.graph, c.routing, accepted, least, mean)
		}
	}
}

//go:build unix

package switchnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/switchnet/internal/route"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

type workload struct {
	graph topology.Spec
	side  int // of a mesh
	flits int
	load  float64
}

func (w workload) String() string {
	if w.side > 0 {
		return fmt.Sprintf("mesh-%d/load-%g", w.side, w.load)
	}
	return fmt.Sprintf("debruijn-%d/load-%g", w.graph.Rank, w.load)
}

func workloads(flits int) (all []workload) {
	for rank := 3; rank <= 6; rank++ {
		all = append(all, workload{deBruijn(rank), 0, flits, 0.05}, workload{deBruijn(rank), 0, flits, 0.2})
	}
	for side, load := 8, 0.2; side <= 32 && flits == 5; side, load = 2*side, load/2 {
		mesh := grid(topology.Mesh, side, side)
		all = append(all, workload{mesh, side, flits, load / 4}, workload{mesh, side, flits, load})
	}
	return all
}

func cpuNanos() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // cannot fail with these arguments
	return float64(usage.Utime.Nano() + usage.Stime.Nano())
}

// steady returns a network under traffic that has warmed up, with all of its routes computed.
func steady(tb testing.TB, m *virtualnode.Machine, c switchnet.Config, t switchnet.Traffic) *switchnet.Network {
	tb.Helper()
	n := start(tb, newNetwork(tb, m, c), switchnet.Run{Seed: 1, View: viewOf(m, c, nil), Traffic: t, Cycles: switchnet.MaxCycle})
	n.RunUntil(switchnet.Cycle(min(400, 3e6/m.Hardware().Switches)))
	return n
}

// timeEngine returns CPU nanoseconds per flit-hop over some million packets' hops.
func timeEngine(n *switchnet.Network, m *virtualnode.Machine, t switchnet.Traffic) float64 {
	before, began := n.Tally(), cpuNanos()
	n.RunUntil(n.Now() + 1 + switchnet.Cycle(2e5*float64(t.PacketFlits)/t.Load/float64(m.Graph().TerminalCount())))
	return (cpuNanos() - began) / float64(n.Tally().Since(before).FlitHops)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// BenchmarkPeers times the engine and the peers in turn, and reports medians and their ratios.
func BenchmarkPeers(b *testing.B) {
	for _, mode := range []struct {
		switching switchnet.Switching
		flits     int
	}{{switchnet.CutThrough, 5}, {switchnet.CutThrough, 1}, {switchnet.Wormhole, 5}, {switchnet.Wormhole, 1}} {
		ratios := map[string][]float64{}
		for _, w := range workloads(mode.flits) {
			b.Run(fmt.Sprintf("%s-%d/%s", mode.switching, mode.flits, w), func(b *testing.B) {
				m, c, t := build(b, w.graph, layout(virtualnode.Direct)), switchnet.DefaultConfig(), uniform(w.load, w.flits)
				c.Switching, c.BufferFlits = mode.switching, 8
				n, nanos := steady(b, m, c, t), map[string][]float64{}
				for b.Loop() {
					nanos["own"] = append(nanos["own"], timeEngine(n, m, t))
					if *booksim != "" {
						nanos["booksim"] = append(nanos["booksim"], timeBookSim(b, w, m.Graph()))
					}
					if *cnsim != "" && mode.switching == switchnet.CutThrough {
						nanos["cnsim"] = append(nanos["cnsim"], timeCNSim(b, w, m.Graph()))
					}
				}
				own := median(nanos["own"])
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(own, "ns/flit-hop")
				for _, peer := range []string{"booksim", "cnsim"} {
					if len(nanos[peer]) > 0 && nanos[peer][0] > 0 {
						ratios[peer] = append(ratios[peer], median(nanos[peer])/own)
						b.ReportMetric(median(nanos[peer])/own, "x-"+peer)
					}
				}
			})
		}
		for _, peer := range []string{"booksim", "cnsim"} {
			if r := ratios[peer]; len(r) > 0 {
				fmt.Printf("%s, %d flits: %.2f times %s (geometric mean of %d; least %.2f)\n",
					mode.switching, mode.flits, stat.GeometricMean(r, nil), peer, len(r), slices.Min(r))
			}
		}
	}
}

// BenchmarkHybrid shows how the cost of a flit-hop grows with the machine.
func BenchmarkHybrid(b *testing.B) {
	for _, rank := range []int{2, 4, 6, 8, 9, 10} {
		b.Run(fmt.Sprint("rank-", rank), func(b *testing.B) {
			m, t := build(b, excess(rank), protected(virtualnode.Hybrid)), uniform(0.2, 5)
			n := steady(b, m, switchnet.DefaultConfig(), t)
			var nanos []float64
			b.ReportAllocs()
			for b.Loop() {
				nanos = append(nanos, timeEngine(n, m, t))
			}
			b.ReportMetric(median(nanos), "ns/flit-hop")
		})
	}
}

// BenchmarkRoutings times a flit-hop under each routing, in turn with Tunnel.
func BenchmarkRoutings(b *testing.B) {
	machines := []*virtualnode.Machine{
		build(b, excess(4), protected(virtualnode.Hybrid)), build(b, excess(6), protected(virtualnode.Hybrid)),
		build(b, grid(topology.Torus, 8, 8), layout(virtualnode.Direct)),
		build(b, topology.Spec{Kind: topology.Dragonfly, Size: []int{8, 4}, Terminals: 4}, layout(virtualnode.Direct)),
		build(b, topology.Spec{Kind: topology.FatTree, Radix: 10, Rank: 3}, layout(virtualnode.Direct)),
	}
	for _, m := range machines {
		for _, load := range []float64{0.2, 0.5} {
			for _, routing := range []switchnet.Routing{switchnet.Adaptive, switchnet.UGAL} {
				b.Run(fmt.Sprint(m.Graph().Spec().Title(), "/", load, "/", routing), func(b *testing.B) {
					c, t := switchnet.DefaultConfig(), uniform(load, 5)
					base := steady(b, m, c, t)
					c.Routing = routing
					n := steady(b, m, c, t)
					var ratios []float64
					for b.Loop() {
						ratios = append(ratios, timeEngine(n, m, t)/timeEngine(base, m, t))
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(median(ratios), "x-tunnel")
				})
			}
		}
	}
}

// families lists a de Bruijn graph and then the other families, each with about so many terminals: 256, 1,024 or 4,096.
func families(terminals int) []topology.Spec {
	i := slices.Index([]int{256, 1024, 4096}, terminals)
	of := func(sizes ...int) int { return sizes[i] }
	return []topology.Spec{
		{Kind: topology.DeBruijn, Radix: 4, Rank: of(4, 5, 6)},
		{Kind: topology.Kautz, Radix: of(3, 3, 5), Rank: of(5, 6, 5)},
		{Kind: topology.GeneralizedDeBruijn, Radix: 3, Switches: terminals},
		{Kind: topology.FatTree, Radix: of(4, 10, 16), Rank: of(4, 3, 3)},
		{Kind: topology.FatTree, Radix: of(16, 32, 64), Rank: 2}, // the most equally good ports
		{Kind: topology.Dragonfly, Size: []int{of(6, 8, 12), of(2, 4, 5)}, Terminals: of(3, 4, 6)},
		{Kind: topology.SlimFly, Radix: of(5, 9, 13), Terminals: of(5, 6, 12)},
		{Kind: topology.HyperX, Size: []int{of(8, 16, 8), of(8, 8, 8), of(1, 1, 8)}, Terminals: of(4, 8, 8)},
		{Kind: topology.RandomRegular, Switches: terminals / 4, Degree: 12, Terminals: 4},
	}
}

// BenchmarkFamilies times a flit-hop in each family, in turn with a de Bruijn graph of about as many terminals.
func BenchmarkFamilies(b *testing.B) {
	for _, switching := range []switchnet.Switching{switchnet.CutThrough, switchnet.Wormhole} {
		for _, terminals := range []int{256, 1024, 4096} {
			c, t, specs := switchnet.DefaultConfig(), uniform(0.2, 5), families(terminals)
			c.Switching, c.BufferFlits = switching, 8
			for _, spec := range specs[1:] {
				b.Run(fmt.Sprint(switching, "/", terminals, "/", spec.Title()), func(b *testing.B) {
					base, m := build(b, specs[0], layout(virtualnode.Direct)), build(b, spec, layout(virtualnode.Direct))
					baseNetwork, n := steady(b, base, c, t), steady(b, m, c, t)
					var nanos, ratios []float64
					for b.Loop() {
						own := timeEngine(n, m, t)
						nanos, ratios = append(nanos, own), append(ratios, own/timeEngine(baseNetwork, base, t))
					}
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(median(nanos), "ns/flit-hop")
					b.ReportMetric(median(ratios), "x-debruijn")
				})
			}
		}
	}
}

// BenchmarkReroute times the roles and all routes after one fault, and after its repair, with traffic under way.
func BenchmarkReroute(b *testing.B) {
	for _, l := range virtualnode.Layouts() {
		b.Run(fmt.Sprint("rank-6/", l), func(b *testing.B) {
			m, c := build(b, excess(6), protected(l)), switchnet.DefaultConfig()
			n := steady(b, m, c, uniform(0.2, 5))
			i := n.Change(named(b, m, "switch/01T01T"), nil)
			reroute := func(failed switchnet.PartSet) float64 {
				began := cpuNanos()
				n.Reroute(viewOf(m, c, failed), i)
				n.FillTable()
				return (cpuNanos() - began) / 1e6
			}
			var faults, repairs []float64
			for b.Loop() {
				faults, repairs = append(faults, reroute(n.Failed())), append(repairs, reroute(nil))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(faults), "ms/fault")
			b.ReportMetric(median(repairs), "ms/repair")
		})
	}
}

// BenchmarkRouters times whole trials in which 1% of the parts fail one by one, with each way of finding the same routes.
// It shows which of them earn their code.
func BenchmarkRouters(b *testing.B) {
	routers := []struct {
		name string
		use  func(*switchnet.Network)
	}{
		{"table", func(*switchnet.Network) {}},
		{"table-unrepaired", func(n *switchnet.Network) { n.RepairWhen(route.Repair{MinTargets: math.MaxInt}) }},
		{"on-demand", (*switchnet.Network).DropTable},
	}
	for _, rank := range []int{4, 6} {
		m, c := build(b, excess(rank), protected(virtualnode.Hybrid)), switchnet.DefaultConfig()
		faults := randomParts(rand.New(rand.NewPCG(1, 1)), m.Hardware(), m.Hardware().Parts()/100)
		for _, router := range routers {
			b.Run(fmt.Sprint("rank-", rank, "/", router.name), func(b *testing.B) {
				n := newNetwork(b, m, c)
				router.use(n)
				for b.Loop() {
					start(b, n, switchnet.Run{View: viewOf(m, c, nil), Traffic: uniform(0.1, 5), Warmup: 1000, Cycles: 10_000})
					for i := range faults {
						n.RunUntil(switchnet.Cycle(1000 + 5000*i/len(faults)))
						incident := n.Change(faults[i:i+1], nil)
						n.Reroute(viewOf(m, c, n.Failed()), incident)
					}
					n.RunUntil(11_000)
				}
			})
		}
	}
}

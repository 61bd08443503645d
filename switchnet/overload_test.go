package switchnet_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

var pipelined = []switchnet.Switching{switchnet.CutThrough, switchnet.Wormhole}

func TestOverloadDoesNotDelayAFlowOnOtherLinks(t *testing.T) {
	t.Parallel()
	const width, height, hot = 16, 8, 3*16 + 3
	m, traffic := build(t, grid(topology.Mesh, width, height), layout(virtualnode.Direct)), uniform(0, 5)
	traffic.Pattern = switchnet.Traced
	far := switchnet.TracePacket{From: hot + 11, To: hot + 12}
	for cycle := switchnet.Cycle(0); cycle < 3000; cycle += 10 {
		for node := range topology.Node(width * height) {
			if node%width < width/2 && node != hot {
				traffic.Trace = append(traffic.Trace, switchnet.TracePacket{Cycle: cycle, From: node, To: hot})
			}
		}
		far.Cycle = cycle
		traffic.Trace = append(traffic.Trace, far)
	}
	for _, switching := range pipelined {
		c, arrived := switchnet.DefaultConfig(), 0
		c.Switching = switching
		n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: traffic, Cycles: 3000, Trace: func(h switchnet.Hop) {
			if h.Last && h.Source == address(t, m, far.From) {
				arrived++
				if latency := h.Arrives + 4 - h.Created; latency != 11 {
					t.Fatalf("%s: the far packet of cycle %d took %d cycles", switching, h.Created, latency)
				}
			}
		}})
		n.RunUntil(3020)
		if tally := n.Tally(); arrived != 300 || tally.Escaped == 0 || n.Backlog() < 10_000 {
			t.Errorf("%s: %d far packets arrived beside a backlog of %d, and %d others escaped", switching, arrived, n.Backlog(), tally.Escaped)
		}
	}
}

func TestLongLinkCarriesWhatItsCreditsAllow(t *testing.T) {
	t.Parallel()
	for _, switching := range pipelined {
		for _, vcs := range []int{2, 4} {
			c := switchnet.DefaultConfig()
			c.Switching, c.VirtualChannels, c.LinkCycles = switching, vcs, 100
			limit := float64(vcs*c.BufferFlits) / (2*100 + 2 + 4) // a packet sets out once its last credit is back
			got := measure(t, build(t, grid(topology.Mesh, 2, 1), layout(virtualnode.Direct)), c, uniform(1, 5), 30_000).accepted
			if got < 0.93*limit || got > limit {
				t.Errorf("%s, %d virtual channels: %.4f of %.4f", switching, vcs, got, limit)
			}
		}
	}
}

func TestEqualSendersShareAHotSpot(t *testing.T) {
	t.Parallel()
	graphs := []topology.Spec{grid(topology.Mesh, 8, 1), grid(topology.Mesh, 4, 2), grid(topology.Ring, 8), {Kind: topology.DeBruijn, Radix: 2, Rank: 3}}
	for _, spec := range graphs {
		for _, switching := range pipelined {
			for _, l := range []virtualnode.Layout{virtualnode.Direct, virtualnode.Hybrid} {
				m, c, traffic := build(t, spec, layout(l)), switchnet.DefaultConfig(), uniform(1, 5)
				c.Switching, traffic.Pattern, traffic.HotspotShare = switching, switchnet.Hotspot, 1
				n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: 1, View: viewOf(m, c, nil), Traffic: traffic, Warmup: 1000, Cycles: 20_000})
				n.RunUntil(21_000)
				var sent []int64
				for _, f := range n.Flows()[1:] {
					sent = append(sent, f.Sent)
				}
				if 4*slices.Max(sent) > 5*slices.Min(sent) {
					t.Errorf("%s, %s, %s: the senders got %v", spec.Title(), switching, l, sent)
				}
			}
		}
	}
}

// withFailedLinks fails a share of the links between switches.
func withFailedLinks(m *virtualnode.Machine, share float64) switchnet.PartSet {
	h, links := m.Hardware(), len(m.Graph().Links())
	failed := h.NewPartSet()
	for _, l := range rand.New(rand.NewPCG(1, 9)).Perm(links)[:int(share*float64(links))] {
		failed.Put(h.LinkPart(switchnet.Link(l)), true)
	}
	return failed
}

// throughputs returns the highest load of which 99% arrives, to within 2% of a load that is too high, and what arrives at load 1.
func throughputs(t *testing.T, m *virtualnode.Machine, c switchnet.Config, run switchnet.Run, tooHigh float64) (saturation, full float64) {
	t.Helper()
	n := newNetwork(t, m, c)
	at := func(load float64) (accepted, share float64) {
		run.Traffic.Load = load
		start(t, n, run).RunUntil(run.Warmup)
		before := n.Tally()
		n.RunUntil(run.Warmup + run.Cycles)
		d := n.Tally().Since(before)
		return float64(d.AcceptedFlits) / float64(run.Cycles) / float64(m.Graph().TerminalCount()),
			float64(d.Traffic.Delivered) / float64(d.Traffic.Generated-d.Traffic.LostTotal())
	}
	for step := tooHigh / 2; step > 0.01*tooHigh; step /= 2 {
		if _, share := at(saturation + step); share >= 0.99 {
			saturation += step
		}
	}
	full, _ = at(1)
	return saturation, full
}

var dragonfly = topology.Spec{Kind: topology.Dragonfly, Size: []int{4, 2}, Terminals: 2}

func TestThroughputAtFullLoadStaysNearSaturation(t *testing.T) {
	t.Parallel()
	type network struct {
		spec    topology.Spec
		cycles  switchnet.Cycle
		tooHigh float64
	}
	networks := []network{{excess(4), 1500, 1}, {grid(topology.Mesh, 8, 8), 2500, 0.6}, {dragonfly, 1500, 1}}
	if long() {
		networks = []network{{excess(6), 8000, 1}, {grid(topology.Mesh, 16, 16), 50_000, 0.3}, {topology.Spec{Kind: topology.Dragonfly, Size: []int{6, 3}, Terminals: 3}, 8000, 1}}
	}
	for _, net := range networks {
		m := build(t, net.spec, layout(virtualnode.Direct))
		for vcs, least := range map[int]float64{2: 0.70, 4: 0.85} {
			for _, failed := range []float64{0, 0.1} {
				c := switchnet.DefaultConfig()
				c.VirtualChannels = vcs
				run := switchnet.Run{Seed: 1, View: viewOf(m, c, withFailedLinks(m, failed)), Traffic: uniform(0, 5), Warmup: net.cycles, Cycles: net.cycles}
				saturation, full := throughputs(t, m, c, run, net.tooHigh)
				t.Logf("%s, %d virtual channels, %v failed: %.3f at load 1, %.3f at saturation", net.spec.Title(), vcs, failed, full, saturation)
				if full < least*saturation || saturation < 0.2*net.tooHigh {
					t.Fail()
				}
			}
		}
	}
}

// A backlog that took the escape routes from its VNS units would keep itself up.
func TestABacklogDrainsAfterAPassingBlockage(t *testing.T) {
	t.Parallel()
	m := build(t, excess(5), layout(virtualnode.Hybrid))
	for _, switching := range pipelined {
		c := switchnet.DefaultConfig()
		c.Switching, c.VirtualChannels = switching, 2
		n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: 1, View: viewOf(m, c, nil), Traffic: uniform(0.4, 5), Cycles: 5000})
		n.RunUntil(500)
		usual := n.InFlight()
		for l := 0; l < len(m.Graph().Links()); l += 4 {
			n.Block(switchnet.Link(l), 500)
		}
		n.RunUntil(1000)
		piledUp := n.InFlight()
		n.RunUntil(5000)
		if piledUp < 10*usual || n.InFlight() > 2*usual {
			t.Errorf("%s: %d packets were pending, then %d, and at last %d", switching, usual, piledUp, n.InFlight())
		}
	}
}

func TestOverloadKeepsMovingWhileEscapeRoutesAreDead(t *testing.T) {
	t.Parallel()
	m := build(t, grid(topology.Mesh, 8, 8), layout(virtualnode.Direct))
	for _, switching := range pipelined {
		c := switchnet.DefaultConfig()
		c.Switching, c.VirtualChannels, c.RouteCycles = switching, 2, 100_000
		n, _ := supervised(t, m, c, switchnet.Run{Seed: 1, Traffic: uniform(1, 5), Cycles: 4000})
		n.Change(withFailedLinks(m, 0.08).List(), nil)
		delivered := func(until switchnet.Cycle) int64 {
			before := n.Tally()
			n.RunUntil(until)
			return n.Tally().Since(before).Traffic.Delivered
		}
		if first, later := delivered(2000), delivered(4000); 2*later < first {
			t.Errorf("%s: %d packets arrived, and then %d", switching, first, later)
		}
	}
}

// Without new faults, nothing may be stuck or dropped, whatever the sizes of packets and buffers.
func TestOverloadDrainsWithoutDrops(t *testing.T) {
	t.Parallel()
	for seed := range uint64(seeds(60)) {
		r := rand.New(rand.NewPCG(seed, 15))
		m, c := randomMachine(t, r), randomConfig(r)
		c.Routing, c.Shortcuts = pick(r, switchnet.Routings()...), r.IntN(2) == 0
		c.VirtualChannels, c.Router = pick(r, 2, 2, 2, 3, switchnet.MaxVirtualChannels), pick(r, switchnet.Classic, switchnet.Ideal)
		c.Switching = pick(r, switchnet.CutThrough, switchnet.Wormhole, switchnet.Wormhole, switchnet.StoreAndForward)
		largest := c.BufferFlits
		if c.Switching == switchnet.Wormhole {
			c.BufferFlits = 1 + r.IntN(6)
			largest = pick(r, c.BufferFlits, c.BufferFlits+1, 24)
		}
		if !c.Routing.FollowsFaults() || c.CheckOn(m.Hardware()) != nil {
			continue
		}
		n, traffic := newNetwork(t, m, c), uniform(1, 1)
		if r.IntN(4) == 0 && !c.Routing.FollowsRule() {
			n.DropTable()
		}
		traffic.Pattern, traffic.IncludeSelf = pick(r, switchnet.Uniform, switchnet.Permutation, switchnet.Complement), r.IntN(3) == 0
		traffic.Sizes = []switchnet.Size{{Flits: largest, Weight: pick(r, 0.02, 1)}, {Flits: 1 + r.IntN(largest), Weight: 1}}
		failed := m.Hardware().NewPartSet(randomParts(r, m.Hardware(), r.IntN(12))...)
		start(t, n, switchnet.Run{Seed: seed, View: viewOf(m, c, failed), Traffic: traffic, Cycles: 1000}).RunUntil(1000)
		n.HoldBacklog()
		n.RunUntil(100_000)
		if dropped := n.Tally().Traffic.Dropped; n.InFlight() > 0 || dropped > 0 {
			t.Errorf("seed %d, %s: %d packets are stuck, and %d were dropped", seed, c.Routing, n.InFlight(), dropped)
		}
	}
}

// Each routing must drain after full load with overlapping faults, with two virtual channels and packets of mixed sizes.
func TestNoRoutingDeadlocks(t *testing.T) {
	t.Parallel()
	for _, routing := range switchnet.Routings() {
		t.Run(fmt.Sprint(routing), func(t *testing.T) {
			t.Parallel()
			for seed, tried := uint64(0), 0; tried < seeds(6); seed++ {
				r := rand.New(rand.NewPCG(seed, 13))
				m, c := randomMachine(t, r), randomConfig(r)
				c.Routing, c.Shortcuts, c.VirtualChannels, c.BufferFlits = routing, r.IntN(3) == 0, 2, 5
				c.Switching = pick(r, switchnet.CutThrough, switchnet.Wormhole, switchnet.Wormhole, switchnet.StoreAndForward)
				if c.Switching == switchnet.Wormhole {
					c.BufferFlits = 1 + r.IntN(6)
				}
				if c.CheckOn(m.Hardware()) != nil {
					continue
				}
				tried++
				if !drains(t, m, c, seed, 0) {
					t.Errorf("seed %d: deadlock", seed)
				}
			}
		})
	}
}

package switchnet_test

import (
	"math"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// meanRetries is the mean of the geometric number of damaged copies.
func meanRetries(rate float64, flits int) float64 { return math.Pow(1-rate, -float64(flits)) - 1 }

func TestDamagedCopiesDelayAPacketOnAnIdlePath(t *testing.T) {
	t.Parallel()
	const packets, gap, flits, rate = 3000, 400, 5, 0.05
	m, c := twoSwitches(t, 1, topology.Link{B: 1, Cycles: 3, Back: 7}), switchnet.DefaultConfig()
	c.FlitErrorRate = rate
	// What one damaged copy costs on each link of the path.
	costs := []switchnet.Cycle{flits - 1 + 2, flits - 1 + 3 + 7, flits - 1 + 2}
	var added []int64
	for _, c.Switching = range c.Switching.Choices() {
		view := viewOf(m, c, nil)
		clean, err := switchnet.Follow(m.Hardware(), c, view, 0, 1, flits)
		if err != nil {
			t.Fatal(err)
		}
		var hops []switchnet.Hop
		n := start(t, newNetwork(t, m, c), switchnet.Run{Seed: 1, View: view, Trace: func(h switchnet.Hop) { hops = append(hops, h) }})
		var retries, sound, lost int64
		for range packets {
			hops = hops[:0]
			sent := n.Now()
			n.Send(switchnet.Message{To: 1, Sender: switchnet.NoDevice, Receiver: switchnet.NoDevice, Flits: flits})
			n.RunUntil(sent + gap)
			if len(hops) != len(costs) {
				t.Fatalf("%s: hops %+v", c.Switching, hops)
			}
			before := switchnet.Cycle(0)
			for i, h := range hops {
				late := h.Arrives - sent - clean.Steps[i+1].Cycle
				if late < before || (late-before)%costs[i] != 0 {
					t.Fatalf("%s: link %d takes %d cycles more, which is no multiple of %d", c.Switching, i, late-before, costs[i])
				}
				retries, before = retries+int64((late-before)/costs[i]), late
			}
			if lost += int64(before); before == 0 {
				sound++
			}
		}
		if got := n.Tally(); got.LinkRetries != retries || got.Messages.Delivered != packets {
			t.Errorf("%s: the delays show %d retries, but the books say %+v", c.Switching, retries, got)
		}
		if got, want := float64(lost)/packets, meanRetries(rate, flits)*float64(costs[0]+costs[1]+costs[2]); math.Abs(got/want-1) > 0.08 {
			t.Errorf("%s: packets lose %v cycles, want %v", c.Switching, got, want)
		}
		// This holds only if the links draw independently.
		if got, want := float64(sound)/packets, math.Pow(1-rate, 3*flits); math.Abs(got-want) > 0.03 {
			t.Errorf("%s: a share of %v meets no damage, want %v", c.Switching, got, want)
		}
		added = append(added, lost)
	}
	if added[0] != added[1] {
		t.Errorf("cut-through loses %d cycles, and wormhole %d", added[0], added[1])
	}
}

func TestDamagedCopiesTakeTheCapacityThatTheBoundAllowsFor(t *testing.T) {
	t.Parallel()
	const warmup, cycles, rate = 1000, 60_000, 0.04
	lost := func(flits, bothWays int) float64 { return meanRetries(rate, flits) * float64(flits-1+bothWays) }
	for name, test := range map[string]struct {
		each  int // terminals
		link  topology.Link
		sizes []switchnet.Size
		want  float64 // flits per cycle
	}{
		"link":      {4, topology.Link{B: 1, Cycles: 2, Back: 4}, nil, 5 / (5 + lost(5, 6))},
		"one flit":  {4, topology.Link{B: 1, Cycles: 2}, []switchnet.Size{{Flits: 1, Weight: 1}}, 1 / (1 + lost(1, 4))},
		"mix":       {4, topology.Link{B: 1}, []switchnet.Size{{Flits: 1, Weight: 3}, {Flits: 9, Weight: 1}}, 12 / (12 + 3*lost(1, 2) + lost(9, 2))},
		"processor": {1, topology.Link{B: 1, Width: 4}, nil, 5 / (5 + lost(5, 2))},
	} {
		m, c, traffic := twoSwitches(t, test.each, test.link), switchnet.DefaultConfig(), uniform(1, 5)
		c.FlitErrorRate, c.Router, c.BufferFlits = rate, switchnet.Ideal, 64
		traffic.Pattern, traffic.Sizes = switchnet.Complement, test.sizes
		for _, c.Switching = range c.Switching.Choices() {
			n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: traffic, Warmup: warmup, Cycles: cycles})
			n.RunUntil(warmup + cycles)
			there, back := n.LinkFlits(0)
			if got := float64(there+back) / 2 / cycles; math.Abs(got/test.want-1) > 0.02 {
				t.Errorf("%s, %s: %v flits per cycle, want %v", name, c.Switching, got, test.want)
			}
			if bound, _ := n.Bound(math.MaxInt64); math.Abs(bound.Load*float64(test.each)/test.want-1) > 1e-5 {
				t.Errorf("%s, %s: the bound is %v for each of %d terminals, want %v in all", name, c.Switching, bound.Load, test.each, test.want)
			}
		}
	}
}

// The bound's resources include a processor's relaying, which must take the damaged copies' time under every switching.
func TestARelayIsBusyWithItsDamagedCopies(t *testing.T) {
	t.Parallel()
	const cycles, flits, rate = 40_000, 5, 0.1
	m, c := build(t, excess(2), protected(virtualnode.Simple)), switchnet.DefaultConfig()
	c.Routing, c.ProcessorCycles, c.LinkCycles, c.FlitErrorRate = switchnet.Shortcut, 0, 2, rate
	c.SwitchCycles = 20 // so that tunnels are the faster way
	for _, c.Switching = range c.Switching.Choices() {
		relayed := 0.0
		trace := func(h switchnet.Hop) {
			if !h.First && m.Hardware().Devices[h.From].Kind == switchnet.Processor {
				relayed++
			}
		}
		n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil), Traffic: uniform(0.05, flits), Cycles: cycles, Trace: trace})
		n.RunUntil(cycles)
		if got, want := float64(n.RelayedCycles())/relayed, flits+meanRetries(rate, flits)*(flits-1+4); !(math.Abs(got/want-1) < 0.06) {
			t.Errorf("%s: each of %v packets takes %v cycles to relay, want %v", c.Switching, relayed, got, want)
		}
	}
}

func TestAResentPacketMeetsOtherErrors(t *testing.T) {
	m, c := twoSwitches(t, 1, topology.Link{B: 1}), switchnet.DefaultConfig()
	c.FlitErrorRate, c.RetryCycles = 0.2, 500
	n := start(t, newNetwork(t, m, c), switchnet.Run{View: viewOf(m, c, nil)})
	n.Change(named(t, m, "switch/a~switch/b"), nil)
	n.Send(switchnet.Message{To: 1, Sender: switchnet.NoDevice, Receiver: switchnet.NoDevice, Flits: c.BulkFlits()}) // one packet
	seen := map[int64]bool{}
	for range 20 {
		before := n.Tally()
		n.Reroute(viewOf(m, c, nil), 0) // the sender waits for new routes, and these still lead to the dead link
		n.RunUntil(n.Now() + c.RetryCycles)
		if during := n.Tally().Since(before); during.Messages.Dropped == 1 {
			seen[during.LinkRetries] = true
		}
	}
	if len(seen) < 3 {
		t.Errorf("its attempts had only these numbers of retries: %v", seen)
	}
}

func TestARateThatLetsHardlyAPacketThroughIsRefused(t *testing.T) {
	for _, test := range []struct {
		rate  float64
		flits int
		want  string
	}{
		{0.6, 5, ""}, {0.61, 5, "at most 0.6,"}, {0.98, 1, ""}, {1, 1, "99 in 100"},
		{0.0011, 4096, ""}, {0.002, 4096, "at most 0.0011,"}, {-0.1, 5, "out of range"}, {math.NaN(), 5, "out of range"},
	} {
		c := switchnet.DefaultConfig()
		c.Switching, c.FlitErrorRate = switchnet.Wormhole, test.rate
		err := c.Check()
		if err == nil {
			err = uniform(0.1, test.flits).Check(c)
		}
		if (err == nil) != (test.want == "") || err != nil && (!strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), "flit_error_rate")) {
			t.Errorf("%+v: %v", test, err)
		}
	}
}

func TestLongTransfersAreCutIntoPacketsThatMostlyGetThrough(t *testing.T) {
	for rate, want := range map[float64]int{0: 4096, 0.01: 68, 0.9: 1} { // 0.99^68 is 0.505
		c := switchnet.DefaultConfig()
		c.BufferFlits, c.FlitErrorRate = 4096, rate
		if got := c.BulkFlits(); got != want || c.CheckFlits("size", got) != nil {
			t.Errorf("rate %v: %d flits, want %d", rate, got, want)
		}
	}
}

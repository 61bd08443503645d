package faults

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/faults/internal/saturation"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func searched(t *testing.T, e Experiment) (*Plan, *Result) {
	t.Helper()
	e.FindSaturation = true
	return runOnce(t, e)
}

func TestTheSearchBracketsKnownLimits(t *testing.T) {
	type known struct {
		Experiment
		limit float64
	}
	hot, hotLimit := hotSpot()
	cases := map[string]known{
		"hot spot, 4x4":   {hot, hotLimit},
		"complement, row": {with(grid(topology.Mesh, 6), pattern(switchnet.Complement)), 1.0 / 3},
	}
	seeds := uint64(1)
	if long {
		seeds = 20
		cases["transpose, 8x8"] = known{with(grid(topology.Mesh, 8, 8), pattern(switchnet.Transpose)), 1.0 / 7}
		cases["hot spot, 8x8"] = known{with(grid(topology.Mesh, 8, 8), pattern(switchnet.Hotspot)), 1 / (64*0.1 + 0.9)}
	}
	for name, c := range cases {
		var lows, highs []float64
		missed := uint64(0)
		for c.Seed = range seeds {
			p, r := searched(t, c.Experiment)
			load, accepted := r.Saturation.Load, r.Figures(p).Accepted.Value
			lows, highs = append(lows, load.Low/c.limit), append(highs, load.High/c.limit)
			if first := r.Saturation.Probes[0]; first.Verdict != saturation.Overloaded || first.Cycles > c.Run.Cycles/10 {
				t.Errorf("%s: the probe at full load did not stop early: %+v", name, first)
			}
			missed += uint64(count(load.Low > c.limit || load.High < c.limit))
			if load.Value < 0.94*c.limit || load.Value > 1.01*c.limit || r.Saturated() || math.Abs(accepted/load.Value-1) > 0.05 {
				t.Errorf("%s: %v for a limit of %.4f, accepting %.4f", name, load, c.limit, accepted)
			}
		}
		t.Logf("%s: low %.3f to %.3f and high %.3f to %.3f of %.4f; %d of %d miss it",
			name, slices.Min(lows), slices.Max(lows), slices.Min(highs), slices.Max(highs), c.limit, missed, seeds)
		if missed > seeds/10 {
			t.Errorf("%s: %d of %d searches miss the limit", name, missed, seeds)
		}
	}
}

// Where no formula gives the limit, a much longer run with another seed must agree on both sides of the bounds.
func TestLongRunsBearTheSearchOut(t *testing.T) {
	type bounded struct {
		Experiment
		most float64 // by the bisection
	}
	ring := with(grid(topology.Ring, 12), pattern(switchnet.Uniform))
	ring.Network.Routing = switchnet.Tunnel
	cases := map[string]bounded{"ring": {ring, 8.0 / 12}}
	if long {
		mesh := with(grid(topology.Mesh, 8, 8), pattern(switchnet.Uniform))
		cases["mesh"], cases["default"] = bounded{mesh, 0.5}, bounded{DefaultExperiment(), 1}
		cases["wormhole mesh"] = bounded{with(mesh, func(e *Experiment) { e.Network.Switching = switchnet.Wormhole }), 0.5}
	}
	for name, c := range cases {
		_, r := searched(t, c.Experiment)
		load := r.Saturation.Load
		c.Seed, c.Run.Cycles = 99, switchnet.Cycle(min(repeats(150_000), 1_000_000))
		c.Traffic.Load = load.Low
		_, below := runOnce(t, c.Experiment)
		c.Traffic.Load = load.High
		_, above := runOnce(t, c.Experiment)
		t.Logf("%s: %v", name, load)
		if load.Value > c.most || load.Low < 0.9*load.High || below.Saturated() || !above.Saturated() {
			t.Errorf("%s: %v; long runs saturate at the low bound: %v, and at the high one: %v", name, load, below.Saturated(), above.Saturated())
		}
	}
}

func TestTheResultOfASearchIsTheOrdinaryRunAtItsLoad(t *testing.T) {
	e := with(grid(topology.Mesh, 6), pattern(switchnet.Complement))
	e.Run.Cycles, e.Run.Warmup, e.Traffic.Load = 100, 0, 0.9 // too short for a probe, and a load that is not read
	_, got := searched(t, e)
	e.Traffic.Load = got.Saturation.Load.Value
	_, want := runOnce(t, e)
	if !reflect.DeepEqual(got.Batches, want.Batches) || math.Abs(got.Load-0.32) > 0.02 {
		t.Errorf("at %v: %+v, want %+v", got.Load, got.Measured, want.Measured)
	}
	first := slices.IndexFunc(got.Saturation.Probes, func(p saturation.Probe) bool { return p.Verdict == saturation.Sustained })
	if probes := got.Saturation.Probes; probes[0].Verdict != saturation.TooShort || probes[first].Cycles < 1600 {
		t.Errorf("%+v", probes[:first+1])
	}
}

func TestSearchesThatEndAtAnEdge(t *testing.T) {
	nan, ring := math.NaN(), grid(topology.Ring, 4)
	ring.Traffic.Pattern, ring.Traffic.PacketFlits, ring.Run.Cycles = switchnet.Neighbour, 1, 3000
	for name, c := range map[string]struct {
		change     func(*Experiment)
		load, high float64
	}{
		"full load":       {func(*Experiment) {}, 1, 1},
		"weak bursts":     {func(e *Experiment) { e.Traffic.BurstCycles, e.Traffic.BurstLoad = 10, 0.05 }, 0.05, nan},
		"a lone node":     {func(e *Experiment) { e.Topology = topology.Spec{Kind: topology.Mesh, Size: []int{1}} }, nan, nan},
		"all nodes break": {func(e *Experiment) { e.Script = []Event{fail(500, "proc/0", "proc/1", "proc/2", "proc/3")} }, nan, nan},
	} {
		same := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
		if _, r := searched(t, with(ring, c.change)); !same(r.Saturation.Load.Value, c.load) || !same(r.Saturation.Load.High, c.high) {
			t.Errorf("%s: %+v", name, r.Saturation)
		}
	}
}

func TestALoadThatDeadlocksIsNotSustained(t *testing.T) {
	_, r := searched(t, unprotected())
	s := r.Saturation
	jammed := slices.IndexFunc(s.Probes, func(p saturation.Probe) bool { return p.Verdict == saturation.Deadlocked && p.Load == s.Load.High })
	if jammed < 0 || !(s.Load.Value > 0.02) || r.Deadlock != nil {
		t.Errorf("%+v", s)
	}
}

// Two switches send to each other. Each buffer on the way is filled once in a credit's round trip, which gives the limit.
func TestTheSearchScalesWithTheNetworksDelays(t *testing.T) {
	const slow = 400
	pair := with(grid(topology.Mesh, 2), pattern(switchnet.Neighbour))
	pair.Run.Warmup, pair.Run.Cycles = slow/10, slow
	pair.Traffic.IncludeSelf, pair.Traffic.PacketFlits, pair.Network.VirtualChannels = false, 1, 1
	for name, c := range map[string]struct {
		change    func(*Experiment)
		roundTrip float64
	}{
		"links":    {func(e *Experiment) { e.Network.LinkCycles = slow }, 2*slow + 2},
		"switches": {func(e *Experiment) { e.Network.SwitchCycles = slow }, slow + 2},
		"VNS units": {func(e *Experiment) {
			e.Nodes.Layout, e.Network.VNSCycles = virtualnode.Switched, slow
		}, slow + 2},
		"long worms": {func(e *Experiment) {
			e.Network.LinkCycles, e.Network.Switching, e.Network.Router, e.Traffic.PacketFlits = slow/10, switchnet.Wormhole, switchnet.Ideal, 64
		}, 2*slow/10 + 2},
	} {
		p, r := searched(t, with(pair, c.change))
		limit, load, accepted := float64(p.Network.BufferFlits)/c.roundTrip, r.Saturation.Load, r.Figures(p).Accepted.Value
		if !(load.Value > 0.85*limit && load.Value < 1.01*limit && load.High > 0.99*limit && math.Abs(accepted/load.Value-1) < 0.1) {
			t.Errorf("%s: %v for a limit of %.3g, accepting %.3g", name, load, limit, accepted)
		}
		for _, probe := range r.Saturation.Probes {
			carried := float64(probe.Tally.AcceptedFlits) / p.Capacity(probe.Cycles)
			if float64(probe.Cycles) < 4*c.roundTrip || probe.Verdict == saturation.Overloaded && carried < 0.85*limit {
				t.Errorf("%s: a probe of %d cycles is %s at %.3g, and carries %.3g of %.3g", name, probe.Cycles, probe.Verdict, probe.Load, carried, limit)
			}
		}
	}
}

func TestNoProbeIsShorterThanTheSlowestLink(t *testing.T) {
	e := DefaultExperiment()
	e.Network.LinkCycles, e.FindSaturation = switchnet.MaxHopCycles, true
	p := planOf(t, e)
	p.Brief = true
	r, err := new(Emulator).Run(t.Context(), p, Record{})
	if err != nil {
		t.Fatal(err)
	}
	// A processor's link carries its 64 buffered flits once in a round trip.
	const limit = 64.0 / 20_002
	top, load := r.Saturation.Probes[0], r.Saturation.Load
	if carried := float64(top.Tally.AcceptedFlits) / p.Capacity(top.Cycles); top.Verdict != saturation.Overloaded || carried < 0.9*limit || load.Value < 0.8*limit || load.Value > limit {
		t.Errorf("%v for a limit of %.3g; the first probe is %+v", load, limit, top)
	}
}

func TestNoSaturationLoadExceedsItsBound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 16))
	var emulator Emulator
	for range repeats(12) {
		e := DefaultExperiment()
		e.FindSaturation, e.Run.Cycles, e.Seed = true, 4000, random.Uint64()
		e.Topology.Terminals = 1 + random.IntN(3)
		e.Nodes.Layout = virtualnode.Layouts()[random.IntN(5)]
		e.Network.Routing = []switchnet.Routing{switchnet.Tunnel, switchnet.Shortcut, switchnet.Shift, switchnet.Tree}[random.IntN(4)]
		e.Traffic.Pattern = []switchnet.Pattern{switchnet.Uniform, switchnet.Hotspot, switchnet.Complement, switchnet.Permutation}[random.IntN(4)]
		p := planOf(t, e)
		p.Brief = true
		r, err := emulator.Run(t.Context(), p, Record{Bound: true})
		if err != nil {
			t.Fatal(err)
		}
		if found := r.Saturation.Load.Value; !(found <= r.Bound.Load) {
			t.Errorf("%v, %v, %v, %d terminals: sustained %v with a bound of %v", e.Nodes.Layout, e.Network.Routing, e.Traffic.Pattern, e.Topology.Terminals, found, r.Bound.Load)
		}
	}
}

// BenchmarkSaturation reports the cycles that a search measures and the width of its interval, as means over some seeds.
func BenchmarkSaturation(b *testing.B) {
	adaptive := func(e *Experiment) { e.Network.Routing = switchnet.Adaptive }
	for _, c := range []struct {
		name string
		Experiment
	}{
		{"tight-bound", with(grid(topology.Mesh, 8, 8), pattern(switchnet.Transpose))},
		{"loose-bound", with(DefaultExperiment(), func(e *Experiment) { e.Topology.Rank = 4 })},
		{"no-bound", with(with(grid(topology.Mesh, 6, 6), pattern(switchnet.Transpose)), adaptive)},
	} {
		b.Run(c.name, func(b *testing.B) {
			const seeds = 5
			var cycles, width float64
			for b.Loop() {
				cycles, width = 0, 0
				for c.Seed = range uint64(seeds) {
					c.FindSaturation = true
					s, err := new(Emulator).Search(b.Context(), planOf(b, c.Experiment))
					if err != nil {
						b.Fatal(err)
					}
					width += 100 * (1 - s.Load.Low/s.Load.High) / seeds
					for _, probe := range s.Probes {
						cycles += float64(probe.Cycles) / seeds
					}
				}
			}
			b.ReportMetric(cycles, "cycles")
			b.ReportMetric(width, "%-wide")
		})
	}
}

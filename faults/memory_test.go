package faults

import (
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults/internal/memory"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/ordering"
)

func emulation(*Experiment, virtualnode.Extent) memory.Demand { return memory.Demand{Emulation: true} }

func liveBytes() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

func TestTheEstimateCoversWhatARunHolds(t *testing.T) {
	torus := topology.Spec{Kind: topology.Torus, Size: []int{16, 16}}
	for name, change := range map[string]func(*Experiment){
		"table":  func(e *Experiment) { e.Topology.Rank = 6 },
		"simple": func(e *Experiment) { e.Topology.Rank, e.Nodes.Layout = 6, virtualnode.Simple },
		"large nodes": func(e *Experiment) {
			e.Topology.Rank, e.Topology.Base, e.Nodes.VNS, e.Network.Routing = 7, 1, new(8), switchnet.Shift
			e.Network.VirtualChannels = 2
		},
		"wormhole": func(e *Experiment) {
			e.Topology, e.Network.Switching, e.Network.VirtualChannels = torus, switchnet.Wormhole, 32
		},
		"full buffers": func(e *Experiment) {
			e.Topology.Rank, e.Run.Cycles = 3, 6000
			e.Traffic.Pattern, e.Traffic.HotspotShare, e.Traffic.Load, e.Traffic.PacketFlits = switchnet.Hotspot, 0.9, 1, 1
		},
		"recovery": func(e *Experiment) {
			e.Topology.Rank, e.Run.Settle = 6, switchnet.Auto
			e.Script = []Event{{At: 100, Fail: []string{"switch/0000T1"}}}
		},
		"parked packets": func(e *Experiment) {
			e.Topology.Rank, e.Run.Cycles, e.Run.Settle = 3, 60_000, switchnet.Auto
			e.Network.Detours, e.Network.RouteCycles = false, 60_000
			e.Script = []Event{{At: 100, Fail: []string{"switch/0T1", "switch/01T", "switch/T01", "switch/10T"}}}
		},
		"long routes": func(e *Experiment) {
			e.Topology, e.Nodes.Layout = topology.Spec{Kind: topology.Ring, Size: []int{33_000}}, virtualnode.Direct
			e.Run.Cycles, e.Traffic.Load = 10, 0.1
		},
		"bakery":    func(e *Experiment) { e.Topology, e.Protocols = torus, []protocol.Spec{ordering.NewBakery()} },
		"broadcast": func(e *Experiment) { e.Topology, e.Protocols = torus, []protocol.Spec{ordering.NewBroadcast()} },
	} {
		e := DefaultExperiment()
		e.Run.Warmup, e.Run.Cycles, e.Run.Settle = 0, 300, 0
		change(&e)
		forecast := NewForecast(emulation)
		if err := forecast.Add(e, 1); err != nil {
			t.Fatal(err)
		}
		estimate := forecast.budget.Peak()

		before := liveBytes()
		p, err := NewPlan(e)
		var emulator Emulator
		if err == nil {
			_, err = emulator.Run(t.Context(), p, Record{})
		}
		held := liveBytes() - before
		runtime.KeepAlive(&emulator)
		t.Logf("%s: %.1f MB held, %.1f MB estimated", name, held/1e6, estimate/1e6)
		if err != nil || estimate < held || estimate > 8*held {
			t.Errorf("%s: holds %.0f bytes, and %.0f were estimated; %v", name, held, estimate, err)
		}
	}
}

// The runs are short and light, since the allowance for full buffers would hide what else is missing.
func TestTheEstimateCoversWhatTrialsWithFaultsHold(t *testing.T) {
	cases := map[string]func(*Experiment){
		"no faults": func(e *Experiment) { e.Campaign.Probability = 0 },
		"known":     func(e *Experiment) { e.Campaign.Strike, e.Campaign.Probability = Strike{}, 0.05 },
		"recovery":  func(*Experiment) {},
		"instant":   func(e *Experiment) { e.Network.Recovery = switchnet.Instant },
		"backups":   func(e *Experiment) { e.Nodes, e.Nodes.Spares = protected(virtualnode.SwitchedAdvanced).Nodes, 1 },
		"simple":    func(e *Experiment) { e.Nodes.Layout, e.Network.Routing = virtualnode.Simple, switchnet.Shortcut },
		"direct":    func(e *Experiment) { e.Nodes.Layout = virtualnode.Direct },
		"jam":       func(e *Experiment) { e.Network.Routing, e.Traffic.Load = switchnet.Tree, 0.02 },
	}
	ranks := []int{6}
	if long {
		ranks = []int{6, 7, 8}
	}
	campaign := func(*Experiment, virtualnode.Extent) memory.Demand {
		return memory.Demand{Emulation: true, RandomFaults: true}
	}
	for _, rank := range ranks {
		for name, change := range cases {
			e := DefaultExperiment()
			e.Topology.Rank, e.Traffic.Load, e.Network.RouteCycles = rank, 0.01, 300
			e.Run.Warmup, e.Run.Cycles, e.Campaign.Probability = 0, 100, 0.01
			change(&e)
			forecast := NewForecast(campaign)
			if err := forecast.Add(e, 1); err != nil {
				t.Fatal(err)
			}
			before, held := liveBytes(), 0.0
			p, emulator := planOf(t, e), new(Emulator)
			for trial := range int64(2) {
				result := trialOf(t, emulator, p, trial, Record{})
				held = max(held, liveBytes()-before)
				runtime.KeepAlive(result)
			}
			runtime.KeepAlive(emulator)
			estimate := forecast.budget.Peak()
			t.Logf("rank %d, %s: %.1f MB held, %.1f MB estimated", rank, name, held/1e6, estimate/1e6)
			if estimate < held || estimate > 8*held {
				t.Errorf("rank %d, %s: holds %.0f bytes, and %.0f were estimated", rank, name, held, estimate)
			}
		}
	}
}

func TestAnExtentIsKnownWithoutBuilding(t *testing.T) {
	for _, spec := range []topology.Spec{
		{Kind: topology.Excess, Rank: 1}, {Kind: topology.Excess, Rank: 5}, {Kind: topology.DeBruijn, Rank: 3, Radix: 4},
		{Kind: topology.Hypercube, Rank: 4}, {Kind: topology.Torus, Size: []int{2, 5}}, {Kind: topology.Ring, Size: []int{1}},
	} {
		for _, layout := range virtualnode.Layouts() {
			e := DefaultExperiment()
			e.Topology, e.Nodes.Layout, e.Nodes.Spares, e.Nodes.InnerLinks = spec, layout, 2, true
			p, err := NewPlan(e)
			if err != nil {
				t.Fatal(err)
			}
			outline, _ := spec.Outline()
			extent, err := e.Nodes.Extent(outline)
			if err != nil || extent != p.Machine.Extent() || !reflect.DeepEqual(outline, p.Machine.Graph().Outline()) {
				t.Errorf("%+v, %s: foresaw %+v, built %+v; %v", spec, layout, extent, p.Machine.Extent(), err)
			}
		}
	}
}

func TestTheMemoryLimitBoundsWorkersAndThenRefuses(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	e := DefaultExperiment()
	e.Topology.Rank = 7
	workers := func(limit int64) (int, error) {
		debug.SetMemoryLimit(limit)
		plans, _, err := NewPlansFor(emulation, []Experiment{e})
		if err != nil {
			return 0, err
		}
		return plans[0].MostWorkers(), nil
	}
	few, _ := workers(256 << 20)
	many, _ := workers(2560 << 20)
	if few < 1 || few > 5 || many < 10*few {
		t.Errorf("%d workers, and %d in ten times the memory", few, many)
	}
	if _, err := workers(48 << 20); err == nil || !strings.Contains(err.Error(), "GOMEMLIMIT") {
		t.Errorf("got %v", err)
	}
}

func TestPlansOfManyMachinesTakeLinearWork(t *testing.T) {
	allocations := func(machines int) float64 {
		experiments := make([]Experiment, machines)
		for i := range experiments {
			e := DefaultExperiment()
			e.Nodes.Overrides = map[topology.Node]virtualnode.Override{0: {Spares: new(i % 20)}, 1: {Spares: new(i / 20)}}
			e.Script = []Event{{Fail: []string{"proc/2(5)"}}} // which only the last has
			experiments[i] = e
		}
		experiments[machines-1].Nodes.Spares = 5
		return testing.AllocsPerRun(1, func() {
			if _, _, err := NewPlans(experiments); err != nil {
				t.Fatal(err)
			}
		})
	}
	if few, many := allocations(40), allocations(400); many > 15*few {
		t.Errorf("%.0f allocations, and %.0f for ten times the machines", few, many)
	}
}

func TestARefusalBlamesTheRoutesOnlyWhereTheyTakeTheMost(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100 << 20))
	for want, change := range map[string]func(*Experiment){
		"mostly for the routes":  func(e *Experiment) { e.Topology.Rank = 8 },
		"mostly for the network": func(e *Experiment) { e.Topology.Rank, e.Network.VirtualChannels = 9, 32 },
	} {
		e := DefaultExperiment()
		e.Traffic.Load = 0
		change(&e)
		if err := NewForecast(emulation).Add(e, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

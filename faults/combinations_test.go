package faults

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/internal/topologytest"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/topology/graphfile"
	"github.com/tritnet/tritnet/virtualnode"
)

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// fromFile is an irregular graph, with delays of its own.
func fromFile(t *testing.T) topology.Spec {
	g, err := topology.Read(strings.NewReader(`graph {
		a [node_number=0]; b [node_number=0]; c [node_number=1]; d [node_number=2]; e [node_number=2]; f [node_number=3]; g [node_number=5]
		a -- c [cycles=4]; a -- d; b -- e; b -- f [cycles=9]; c -- d; c -- g; d -- f; e -- g [cycles=2]; f -- g
	}`), graphfile.DOT, "")
	if err != nil {
		t.Fatal(err)
	}
	return topology.Given("irregular", g)
}

// anyExperiment draws a topology, layout, network and traffic. Some do not fit together.
func anyExperiment(rng *rand.Rand, file topology.Spec) Experiment {
	e := protected(oneOf(rng, virtualnode.Layouts()...))
	e.Seed, e.Run = rng.Uint64(), RunLength{Warmup: 100, Cycles: 900, Settle: 2_000_000}
	e.Topology = oneOf(rng,
		topology.DefaultSpec(), topology.Spec{Kind: topology.DeBruijn, Radix: 3, Rank: 2}, topology.Spec{Kind: topology.DeBruijn, Radix: 2, Rank: 4},
		topology.Spec{Kind: topology.Mesh, Size: []int{3, 3}}, topology.Spec{Kind: topology.Torus, Size: []int{4, 3}},
		topology.Spec{Kind: topology.Hypercube, Rank: 3}, topology.Spec{Kind: topology.Ring, Size: []int{7}}, file,
	)
	e.Nodes.Spares = rng.IntN(4) / 3
	n := &e.Network
	n.Routing, n.Delivery = oneOf(rng, switchnet.Routings()...), oneOf(rng, switchnet.Balanced, switchnet.Nearest)
	n.Switching = oneOf(rng, switchnet.CutThrough, switchnet.Wormhole, switchnet.StoreAndForward)
	n.Router = oneOf(rng, switchnet.Classic, switchnet.Ideal)
	n.VirtualChannels, n.BufferFlits = 2+rng.IntN(3), oneOf(rng, 2, 6, 16)
	if rng.IntN(4) == 0 {
		n.DeadlockAvoidance, n.VirtualChannels = switchnet.NoAvoidance, 1+rng.IntN(2)
	}
	t := &e.Traffic
	t.Pattern, t.Load, t.IncludeSelf = oneOf(rng, switchnet.Patterns()...), oneOf(rng, 0.05, 0.3, 1), rng.IntN(2) == 0
	t.PacketFlits, t.BurstCycles = oneOf(rng, 1, 5), oneOf(rng, 0.0, 0, 40)
	if t.Pattern == switchnet.Flows {
		t.BurstCycles, t.Flows = 0, []switchnet.Flow{{From: 0, To: 2, Rate: 0.3}, {From: 1, To: 0, Rate: 0.05}, {From: 1, To: 1, Rate: 0.1}}
	}
	if t.Pattern == switchnet.Traced {
		for range 300 {
			t.Trace = append(t.Trace, switchnet.TracePacket{
				Cycle: switchnet.Cycle(rng.IntN(1000)), From: topology.Node(rng.IntN(4)), To: topology.Node(rng.IntN(4)),
			})
		}
	} else if rng.IntN(3) == 0 {
		t.Sizes = []switchnet.Size{{Flits: 1, Weight: 2}, {Flits: 6, Weight: 1}}
	}
	return e
}

func TestFaultsAndTheSynchronizerOnEveryTopologySwitchingAndRouting(t *testing.T) {
	var emulator Emulator
	file, recovered, deadlocks := fromFile(t), map[string]int{}, 0
	for seed := range uint64(repeats(600)) {
		rng := rand.New(rand.NewPCG(seed, 11))
		e := anyExperiment(rng, file)
		switch g, _ := e.Topology.Build(); {
		case seed%600 >= 525:
			e.Topology = topology.Given("irregular", topologytest.Vary(rng, g))
		case seed%600 >= 450:
			e.Topology.Terminals = 2
		case seed%600 < 20: // deadlocks are otherwise too rare to count on
			e.Topology, e.Traffic = topology.Spec{Kind: topology.Ring, Size: []int{7}}, switchnet.Traffic{Pattern: switchnet.Tornado, Load: 1, PacketFlits: 2}
			e.Network.DeadlockAvoidance, e.Network.VirtualChannels = switchnet.NoAvoidance, 1
		}
		p, err := NewPlan(e)
		if err != nil || p.CheckEmulation() != nil {
			continue
		}
		e.Script = randomScript(rng, p.Machine, e.Run.End())
		// A blind routing is sure to find its ways only once all is mended.
		if failed := planOf(t, e).ScriptedFailures().List(); !e.Network.Routing.FollowsFaults() && len(failed) > 0 {
			e.Script = append(e.Script, repair(e.Run.End()-1, strings.Fields(p.Names(failed))...))
		}
		p = planOf(t, e)
		r, err := emulator.Run(t.Context(), p, everything)
		if err != nil {
			t.Fatal(err)
		}
		if problem := audit(&emulator, p, r); problem != "" {
			t.Errorf("seed %d, %s %s, %+v: %s", seed, e.Topology.Kind, e.Nodes.Layout, e.Network, problem)
		}
		deadlocks += int(count(r.Deadlock != nil))
		for _, name := range []any{e.Topology.Kind, e.Nodes.Layout, e.Network.Routing, e.Network.Switching, e.Traffic.Pattern} {
			recovered[fmt.Sprint(name)] += int(count(r.Recovered()))
		}
	}
	for name, trials := range recovered {
		if trials == 0 {
			t.Errorf("no trial with %s recovered", name)
		}
	}
	if len(recovered) != 7+5+9+3+12 || deadlocks == 0 {
		t.Errorf("%d deadlocks, and recoveries with %v", deadlocks, recovered)
	}
}

// audit says what is wrong with a result, whose network the emulator still holds.
func audit(e *Emulator, p *Plan, r *Result) string {
	traffic, survives := r.Total.Traffic, p.Serve(p.ScriptedFailures()).Survives
	var arrived, windows int64
	for _, flow := range r.Flows {
		arrived += flow.Received
	}
	for _, w := range r.Timeline {
		windows += w.Tally.Traffic.Generated
	}
	switch {
	case r.Service.Survives != survives || r.Violations() > 0:
		return fmt.Sprintf("survives %v, with %d violations", r.Service.Survives, r.Violations())
	case windows != traffic.Generated || arrived+r.Late != r.Measured.Traffic.Delivered || arrived+r.Late != r.Delays[switchnet.SourceWait].Count():
		return fmt.Sprintf("%d generated in the timeline and %d arrived at nodes, of %+v", windows, arrived, r.Measured.Traffic)
	case r.Deadlock != nil:
		if _, recovering := e.net.Recovering(); !recovering { // new routes may undo it
			e.net.RunUntil(r.End + 2000)
		}
		if p.Network.DeadlockAvoidance != switchnet.NoAvoidance || e.net.Deadlock() == nil {
			return "a deadlock that cannot be, or does not last"
		}
		return ""
	case !r.Settled || (r.Recovered() || r.NoQuorum) != survives:
		return fmt.Sprintf("survives %v: %q", survives, r.Shortfall)
	case traffic.Pending() != e.net.Backlog() || !r.Saturated() && traffic.Pending() != 0:
		return fmt.Sprintf("%+v with a backlog of %d", traffic, e.net.Backlog())
	}
	for l, flits := range r.Usage.Links {
		if max(flits[0], flits[1]) > int64(p.Run.Cycles)*int64(p.Machine.Hardware().Links[l].Channels()) {
			return fmt.Sprintf("link %d carried %v flits", l, flits)
		}
	}
	for d, cycles := range r.Usage.RelayCycles {
		if cycles > int64(p.Run.Cycles) {
			return fmt.Sprintf("device %d relayed for %d cycles", d, cycles)
		}
	}
	return ""
}

func TestTheAuditCatchesASpoiltResult(t *testing.T) {
	var e Emulator
	p := planOf(t, protected(virtualnode.Simple))
	for name, spoil := range map[string]func(*Result){
		"":                  func(*Result) {},
		"a vanished packet": func(r *Result) { r.Total.Traffic.Delivered-- },
		"a packet twice":    func(r *Result) { r.Flows[0].Received++ },
		"no recovery":       func(r *Result) { r.Shortfall = "stuck" },
		"a false deadlock":  func(r *Result) { r.Deadlock = make([]switchnet.Channel, 2) },
		"an overfull link":  func(r *Result) { r.Usage.Links[0][1] = 1e6 },
	} {
		r, err := e.Run(t.Context(), p, everything)
		if err != nil {
			t.Fatal(err)
		}
		spoil(r)
		if (audit(&e, p, r) == "") != (name == "") {
			t.Errorf("%q: %q", name, audit(&e, p, r))
		}
	}
}

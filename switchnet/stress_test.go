package switchnet_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/internal/topologytest"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/consensus"
	"github.com/tritnet/tritnet/virtualnode/protocol/network"
	"github.com/tritnet/tritnet/virtualnode/protocol/ordering"
	jobs "github.com/tritnet/tritnet/virtualnode/protocol/workload"
)

func anyOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

const shortRun = 1500

// stressedMachine draws a machine, its timing, its traffic and its protocols. Some do not fit together.
func stressedMachine(rng *rand.Rand) faults.Experiment {
	e := faults.DefaultExperiment()
	e.Seed, e.Run = rng.Uint64(), faults.RunLength{Cycles: shortRun, Settle: 400_000}
	e.Nodes.Layout, e.Nodes.Backups.Auto = anyOf(rng, virtualnode.Layouts()...), true
	e.Nodes.ArtificialTunnels = anyOf(rng, virtualnode.NodeTunnels, virtualnode.SwitchTunnels)
	e.Nodes.Spares, e.Nodes.InnerLinks = rng.IntN(4)/3, rng.IntN(4) == 0
	e.Topology = anyOf(rng,
		topology.DefaultSpec(), topology.DefaultSpec(), topology.Spec{Kind: topology.DeBruijn, Radix: 2, Rank: 3},
		topology.Spec{Kind: topology.Mesh, Size: []int{4, 2}}, topology.Spec{Kind: topology.Torus, Size: []int{3, 3}},
		topology.Spec{Kind: topology.Hypercube, Rank: 3}, topology.Spec{Kind: topology.Ring, Size: []int{6}},
	)
	if g, err := e.Topology.Build(); err == nil && rng.IntN(6) == 0 {
		e.Topology = topology.Given("irregular", topologytest.Vary(rng, g))
	}
	n := &e.Network
	n.Routing, n.Delivery = anyOf(rng, switchnet.Routings()...), anyOf(rng, n.Delivery.Choices()...)
	n.Switching, n.Router = anyOf(rng, n.Switching.Choices()...), anyOf(rng, n.Router.Choices()...)
	n.VirtualChannels, n.BufferFlits, n.Detours = 2+rng.IntN(3), anyOf(rng, 2, 6, 16), rng.IntN(4) > 0
	n.LinkCycles, n.SwitchCycles = anyOf[switchnet.Cycle](rng, 1, 1, 4), anyOf[switchnet.Cycle](rng, 0, 2, 2)
	n.DetectionCycles, n.RetryCycles = anyOf[switchnet.Cycle](rng, 0, 1, 5, 32, 100), anyOf[switchnet.Cycle](rng, 1, 30, 256)
	n.RouteCycles, n.LeaseCycles = anyOf(rng, switchnet.Auto, 0, 1, 7, 300), anyOf(rng, switchnet.Auto, switchnet.Auto, 1, 10, 400)
	n.FlitErrorRate = anyOf(rng, 0, 0, 0, 0.01)
	e.Traffic.Pattern = anyOf(rng, switchnet.Uniform, switchnet.Uniform, switchnet.Tornado)
	e.Traffic.Load, e.Traffic.PacketFlits = anyOf(rng, 0, 0.02, 0.05, 0.05, 0.2, 0.2, 1), anyOf(rng, 1, 5, 5)
	if e.Traffic.Load <= 0.02 && rng.IntN(3) > 0 {
		e.Run.Cycles = 12_000
	}
	paxos, steps := consensus.NewPaxos(), jobs.NewBarrierSteps()
	paxos.Decisions, paxos.Gap, steps.StepCycles = 5, 100, 1+rng.Int64N(200)
	e.Protocols = anyOf(rng, nil, []protocol.Spec{ordering.NewPhaseSync()}, []protocol.Spec{ordering.NewPhaseSync()},
		[]protocol.Spec{network.NewStableLeader()}, []protocol.Spec{paxos}, []protocol.Spec{steps})
	return e
}

// outages draws faults of single parts, of a node's processors and of many switches, flapping links, and partitions.
// Most are repaired. In a short run, most begin within the recovery from the last.
func outages(rng *rand.Rand, m *virtualnode.Machine, end switchnet.Cycle) (script []faults.Event) {
	h, at, longest := m.Hardware(), switchnet.Cycle(0), anyOf(rng, 40, 200, 700)
	span := func() switchnet.Cycle {
		if end > shortRun {
			return switchnet.Cycle(rng.IntN(3000))
		}
		return switchnet.Cycle(rng.IntN(anyOf(rng, 4, 40, longest, longest)))
	}
	for range 1 + rng.IntN(10) {
		at += span()
		parts, flaps := []string{m.Name(switchnet.Part(rng.IntN(anyOf(rng, len(h.Devices), h.Parts()))))}, 1
		switch rng.IntN(7) {
		case 0:
			parts, flaps = []string{m.Name(h.LinkPart(switchnet.Link(rng.IntN(len(h.Links)))))}, 2+rng.IntN(6)
		case 1:
			parts = cutRound(m, switchnet.Device(rng.IntN(len(h.Devices))), 1+rng.IntN(len(h.Devices)/2))
		case 2:
			parts = nil
			for _, d := range rng.Perm(h.Switches)[:h.Switches/2+rng.IntN(2)] {
				parts = append(parts, m.Name(switchnet.Part(d)))
			}
		case 3:
			// They live on behind their dead links, so only their leases stop them.
			parts = nil
			for _, d := range anyOf(rng, m.Nodes()...).Processors {
				parts = append(parts, cutRound(m, d, 1)...)
			}
		}
		for from := at; flaps > 0 && from < end && len(parts) > 0; flaps-- {
			script = append(script, faults.Event{At: from, Fail: parts})
			if from += span(); rng.IntN(5) > 0 {
				script = append(script, faults.Event{At: min(from, end-1), Repair: parts})
			}
			from += span()
		}
	}
	return script
}

// cutRound names the links that join the devices nearest to one with all others.
func cutRound(m *virtualnode.Machine, centre switchnet.Device, size int) (links []string) {
	h, side := m.Hardware(), []switchnet.Device{centre}
	for i := 0; i < len(side); i++ {
		for _, port := range h.Ports(side[i]) {
			switch {
			case slices.Contains(side, port.Peer):
			case len(side) < size:
				side = append(side, port.Peer)
			default:
				links = append(links, m.Name(h.LinkPart(port.Link)))
			}
		}
	}
	return links
}

func stressedPlan(t *testing.T, seed uint64) *faults.Plan {
	for rng := rand.New(rand.NewPCG(seed, 18)); ; {
		e := stressedMachine(rng)
		p, err := faults.NewPlan(e)
		if err != nil || p.CheckEmulation() != nil {
			continue
		}
		e.Script = outages(rng, p.Machine, e.Run.End())
		p = stressedPlanOf(t, e)
		last := faults.Event{At: e.Run.End() - 1}
		if !e.Network.Routing.FollowsFaults() { // it is sure to find its ways only once all is mended
			last.Repair = strings.Fields(p.Names(p.ScriptedFailures().List()))
		} else if rng.IntN(4) == 0 {
			last.Fail = needlessSwitches(rng, p)
		}
		if len(last.Fail)+len(last.Repair) > 0 {
			e.Script = append(e.Script, last)
		}
		return stressedPlanOf(t, e)
	}
}

func stressedPlanOf(t *testing.T, e faults.Experiment) *faults.Plan {
	p, err := faults.NewPlan(e)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// needlessSwitches names as many as a machine survives the loss of after its script. The rest may be too few for a quorum.
func needlessSwitches(rng *rand.Rand, p *faults.Plan) (names []string) {
	failed := p.ScriptedFailures()
	for _, d := range rng.Perm(p.Machine.Hardware().Switches) {
		more := slices.Clone(failed)
		more.Put(switchnet.Part(d), true)
		if p.Serve(more).Survives {
			failed, names = more, append(names, p.Machine.Name(switchnet.Part(d)))
		}
	}
	return names
}

func runWatched(t *testing.T, e *faults.Emulator, p *faults.Plan, watchers ...faults.Watcher) *faults.Result {
	r, err := e.Run(t.Context(), p, faults.Record{Log: true, Watchers: watchers})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestMachinesRecoverByThemselvesFromOverlappingFaults(t *testing.T) {
	trials, met := uint64(120), map[string]int{}
	if os.Getenv("TRITNET_LONG") == "1" {
		trials = 10_000
	}
	for seed := range trials {
		p, emulator := stressedPlan(t, seed), new(faults.Emulator)
		o := newRecoveryObserver(p, nil)
		r := runWatched(t, emulator, p, o)
		if len(o.findings) > 0 {
			t.Errorf("seed %d, %s %s, load %v, %+v: %v", seed, p.Topology.Kind, p.Nodes.Layout, p.Traffic.Load, p.Network, o.findings)
		}
		if !reflect.DeepEqual(runWatched(t, emulator, p), r) {
			t.Errorf("seed %d: the result depends on a watcher or on the emulator's last run", seed)
		}
		for name, yes := range o.met {
			if yes {
				met[name]++
			}
		}
	}
	t.Log(trials, "trials:", met)
	if len(met) != 7 {
		t.Errorf("some hard cases never came up: %v", met)
	}
}

func TestEachObserverOfTheRecoveryCatchesAMutant(t *testing.T) {
	for name, kinds := range map[string][]string{
		"no wait for leases":       {"two hosts", "ran twice"},
		"leases without end":       {"two hosts"},
		"a switch keeps its table": {"routes"},
		"no new roles":             {"roles", "shortfall"},
		"only two switches vote":   {"quorum"},
		"no escape routes":         {"deadlock"},
		"parked for ever":          {"pending"},
		"a needless resend":        {"delivered twice", "miscounted"},
	} {
		t.Run(name, func(t *testing.T) {
			found := map[string]string{}
			for seed := uint64(0); slices.ContainsFunc(kinds, func(kind string) bool { return found[kind] == "" }); seed++ {
				if seed == 500 {
					t.Fatalf("want %v, found only %v", kinds, found)
				}
				p := stressedPlan(t, seed)
				if (p.Traffic.Load == 1) != slices.Contains(kinds, "deadlock") { // the others are quicker
					continue
				}
				p.Run.Settle = 5000
				o := newRecoveryObserver(p, switchnet.Mutants[name])
				runWatched(t, new(faults.Emulator), p, o)
				maps.Copy(found, o.findings)
			}
		})
	}
}

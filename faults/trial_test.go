package faults

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/internal/topologytest"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func logLines(r *Result) (lines []string) {
	for _, e := range r.Log {
		lines = append(lines, fmt.Sprintf("%d %s: %s", e.Cycle, e.Kind, e.Text))
	}
	return lines
}

func TestAFaultIsDetectedReroutedReplacedAndStabilizedInThatOrder(t *testing.T) {
	e := protected(virtualnode.Hybrid)
	e.Traffic.Load, e.Script = 0.5, []Event{fail(1000, "proc/3")}
	_, r := runOnce(t, e)
	rest := logLines(r)
	rerouted := 1000 + r.Recoveries[0].Rerouted
	for _, want := range []string{
		"1000 fault: proc/3(0) fails",
		"1032 detection: neighbours notice the fault of proc/3(0)",
		fmt.Sprint(rerouted, " new routes"),
		"replacement: proc/1(0) replaces proc/3(0) in node 3",
		"host change: node 3 changes host from proc/3(0) to proc/1(0)",
		"stabilized: phase-sync",
		"end: recovered",
	} {
		at := slices.IndexFunc(rest, func(line string) bool { return strings.Contains(line, want) })
		if at < 0 {
			t.Fatalf("%q is missing or out of order in\n%s", want, strings.Join(logLines(r), "\n"))
		}
		rest = rest[at+1:]
	}
	got := r.Recoveries[0]
	if got.Dropped == 0 || got.Dropped > got.Resent+got.Lost || got.Lost != r.Total.Traffic.LostTotal() || got.Recovered < e.Network.RetryCycles || got.Recovered != got.LastArrival-1000 {
		t.Errorf("%+v", got)
	}
}

func TestAFaultNoticeTravelsAtLinkAndSwitchSpeed(t *testing.T) {
	// In a direct machine only switch 11 sees proc/3 die. The farthest switches are two links
	// away, and their processors a third, with two switches on the way.
	for _, c := range []struct{ detection, link, switching switchnet.Cycle }{{32, 1, 2}, {0, 5, 0}, {7, 3, 11}} {
		e := DefaultExperiment()
		e.Nodes.Layout, e.Script = virtualnode.Direct, []Event{fail(100, "proc/3")}
		e.Network.DetectionCycles, e.Network.LinkCycles, e.Network.SwitchCycles = c.detection, c.link, c.switching
		e.Network.Recovery = switchnet.Instant
		e.Run, e.Traffic.Load = RunLength{Cycles: 200, Window: 1, Settle: 1000}, 0
		_, r := runOnce(t, e)
		want := c.detection + 3*c.link + 2*c.switching
		if got := r.Recoveries[0]; got.Detected != c.detection || got.Rerouted != want || !got.NodeLost {
			t.Errorf("%+v: %+v, want new routes after %d", c, got, want)
		}
		if before, after := r.Timeline[99], r.Timeline[100]; before.NodesServed != 7 || after.NodesServed != 6 {
			t.Errorf("%+v: the node is not served from the fault on, but the timeline goes from %+v to %+v", c, before, after)
		}
	}
}

func TestFaultsOfCycleZeroAreKnownFromTheStart(t *testing.T) {
	e := protected(virtualnode.Hybrid)
	e.Script = []Event{fail(0, "proc/3", "switch/00", "vns/1"), repair(0, "vns/1")}
	_, r := runOnce(t, e)
	if traffic := r.Total.Traffic; traffic.Dropped != 0 || traffic.Delivered != traffic.Generated || !r.Recovered() {
		t.Errorf("%+v, %q", traffic, r.Shortfall)
	}
	if len(r.Recoveries) != 2 || r.Recoveries[0].Rerouted != 0 || r.Timeline[0].Performance != 8 {
		t.Errorf("%+v, %+v", r.Recoveries, r.Timeline[0])
	}
}

func TestAnOldNoticeDoesNotUndoANewerOne(t *testing.T) {
	// The notice of the fault goes with that of a far processor, so the notice of the repair overtakes it.
	e := protected(virtualnode.Direct)
	e.Network.Recovery, e.Network.SwitchCycles, e.Run.Window = switchnet.Instant, 50, 100
	e.Script = []Event{fail(0, "proc/3"), {At: 500, Fail: []string{"switch/01"}, Repair: []string{"proc/3"}}, repair(501, "switch/01")}
	_, r := runOnce(t, e)
	older, newer := r.Recoveries[1], r.Recoveries[2]
	if newer.At+newer.Rerouted >= older.At+older.Rerouted {
		t.Fatalf("the notice did not overtake: %+v, %+v", older, newer)
	}
	if last := r.Timeline[len(r.Timeline)-1]; last.Performance != 9 || !r.Recovered() {
		t.Errorf("the machine ends at %dP: %q", last.Performance, r.Shortfall)
	}
}

func TestALateFaultIsFollowedWhileTheRunSettles(t *testing.T) {
	e := protected(virtualnode.Hybrid)
	e.Traffic.Load, e.Script = 0.4, []Event{fail(e.Run.End()-1, "switch/00", "switch/01")}
	if _, r := runOnce(t, e); !r.Recovered() || r.Total.Traffic.Pending() != 0 || r.End < e.Run.End()+e.Network.RetryCycles-1 {
		t.Errorf("ended at %d with %+v: %q", r.End, r.Total.Traffic, r.Shortfall)
	}
	e.Run.Settle = 10
	_, r := runOnce(t, e)
	if r.Settled || !r.Service.Survives || !strings.HasPrefix(r.Shortfall, "routes do not follow") || r.End != e.Run.End()+10 {
		t.Errorf("ended at %d: %q", r.End, r.Shortfall)
	}
	if got := r.Recoveries[0]; got.Detected != NotYet || got.Rerouted != NotYet || got.Recovered != NotYet {
		t.Errorf("%+v", got)
	}
}

func TestALostNodeComesBackWithItsRepair(t *testing.T) {
	e := DefaultExperiment()
	e.Script = []Event{fail(2000, "proc/3")}
	_, lost := runOnce(t, e)
	if lost.Service.Survives || lost.Shortfall != "only 6 of 7 nodes are served" || lost.Total.Traffic.Lost[switchnet.NodeLost] == 0 {
		t.Errorf("%q, %+v", lost.Shortfall, lost.Total.Traffic)
	}
	e.Script = append(e.Script, repair(4000, "proc/3"))
	_, back := runOnce(t, e)
	if !back.Recovered() || back.Total.Traffic.LostTotal() >= lost.Total.Traffic.LostTotal()/3 {
		t.Errorf("%q, %+v", back.Shortfall, back.Total.Traffic)
	}
}

func TestCorruptionIsADisturbanceThatHeals(t *testing.T) {
	for _, event := range []Event{{CorruptAll: true}, {Corrupt: []topology.Node{0, -3}}} {
		e := protected(virtualnode.Hybrid)
		event.At = e.Run.End() - 1
		e.Script = []Event{event}
		_, r := runOnce(t, e)
		if last := r.Log[len(r.Log)-2]; !r.Recovered() || last.Kind != "stabilized" || last.Cycle <= event.At || len(r.Recoveries) != 0 {
			t.Errorf("%s", strings.Join(logLines(r), "\n"))
		}
	}
}

func TestProbesAreInNoFigure(t *testing.T) {
	e := DefaultExperiment()
	e.Traffic.Load, e.Network.DeadlockAvoidance = 0, switchnet.NoAvoidance // so that they are sent
	if _, r := runOnce(t, e); !r.Recovered() || r.Total != (switchnet.Tally{}) || r.End != e.Run.End() {
		t.Errorf("%q, %+v, ended at %d", r.Shortfall, r.Total, r.End)
	}
}

func TestProbesFindAFaultThatRoutesIgnore(t *testing.T) {
	var e Emulator
	experiment := protected(virtualnode.Direct)
	experiment.Protocols, experiment.Network.Recovery = nil, switchnet.Instant
	p := planOf(t, experiment)
	if err := e.fit(p); err != nil {
		t.Fatal(err)
	}
	run := &trial{Emulator: &e, plan: p, ctx: t.Context(), result: new(Result)}
	if err := run.start(1); err != nil {
		t.Fatal(err)
	}
	if got := run.probe(); got != "" {
		t.Fatalf("a healthy machine: %s", got)
	}
	part, _ := p.Machine.Part("proc/2")
	e.net.Change([]switchnet.Part{part}, nil)
	if got := run.probe(); !strings.HasPrefix(got, "a probe from node -3 to node 2 ") {
		t.Errorf("%q", got)
	}
}

func TestProbesOfAWideMachineFindAFaultThatRoutesIgnore(t *testing.T) {
	var e Emulator
	experiment := DefaultExperiment()
	experiment.Topology = topology.Spec{Kind: topology.Ring, Size: []int{200}}
	experiment.Nodes.Layout, experiment.Traffic.Load, experiment.Network.Recovery = virtualnode.Direct, 0, switchnet.Instant
	p := planOf(t, experiment)
	if err := e.fit(p); err != nil {
		t.Fatal(err)
	}
	for node := 0; node < 200; node += 33 {
		run := &trial{Emulator: &e, plan: p, ctx: t.Context(), result: new(Result)}
		if err := run.start(1); err != nil {
			t.Fatal(err)
		}
		if got := run.probe(); got != "" {
			t.Fatalf("a healthy machine: %s", got)
		}
		part, _ := p.Machine.Part(fmt.Sprint("proc/", node))
		e.net.Change([]switchnet.Part{part}, nil)
		if got := run.probe(); !strings.Contains(got, fmt.Sprintf("node %d ", node)) {
			t.Errorf("node %d is dead: %q", node, got)
		}
	}
}

// No probe would cross this link if the nodes took turns at their partners.
func TestProbesFindTheLinkAtWhichARuleFailsInAWideMachine(t *testing.T) {
	e := DefaultExperiment()
	e.Topology = topology.Spec{Kind: topology.Mesh, Size: []int{32, 32}}
	e.Nodes.Layout, e.Network.Routing, e.Traffic.Load = virtualnode.Direct, switchnet.DimensionOrder, 0
	g := planOf(t, e).Machine.Graph()
	e.Script = []Event{fail(0, "switch/"+g.Name(5)+"~switch/"+g.Name(37))}
	if _, r := runOnce(t, e); !strings.HasPrefix(r.Shortfall, "a probe from ") {
		t.Errorf("%q", r.Shortfall)
	}
}

// randomScript fails and repairs random parts, often before the notice of the last change has arrived.
func randomScript(rng *rand.Rand, m *virtualnode.Machine, end switchnet.Cycle) (script []Event) {
	at := switchnet.Cycle(0)
	for range 12 {
		at += switchnet.Cycle(rng.IntN([]int{10, 60, 300}[rng.IntN(3)]))
		part := m.Name(switchnet.Part(rng.IntN([]int{len(m.Hardware().Devices), m.Hardware().Parts()}[rng.IntN(2)])))
		script = append(script, fail(min(at, end-1), part))
		if rng.IntN(3) > 0 {
			script = append(script, repair(min(at+switchnet.Cycle(rng.IntN([]int{20, 500}[rng.IntN(2)])), end-1), part))
		}
	}
	return script
}

func TestNoDeadlockAtFullLoadWithOverlappingFaultsAndRepairs(t *testing.T) {
	var emulator Emulator
	for _, layout := range virtualnode.Layouts() {
		survived := 0
		for seed := range uint64(repeats(36)) {
			rng, e := rand.New(rand.NewPCG(seed, 7)), protected(layout)
			e.Seed, e.Topology.Rank, e.Run = seed, 2+rng.IntN(5)/4, RunLength{Cycles: 1200, Settle: 2_000_000}
			e.Nodes.ArtificialTunnels = []virtualnode.TunnelKind{virtualnode.NodeTunnels, virtualnode.SwitchTunnels}[rng.IntN(2)]
			e.Nodes.InnerLinks, e.Nodes.InnerNetwork = rng.IntN(4) == 0, seed%4 == 3
			e.Network.Routing = []switchnet.Routing{switchnet.Tunnel, switchnet.Shortcut, switchnet.NoTunnel}[seed%3]
			e.Network.Delivery = []switchnet.Delivery{switchnet.Balanced, switchnet.Nearest}[rng.IntN(2)]
			e.Traffic.Load, e.Traffic.PacketFlits = 1, 1+4*rng.IntN(2)
			e.Network.VirtualChannels, e.Network.BufferFlits = 2, e.Traffic.PacketFlits*(1+rng.IntN(3))
			e.Script = randomScript(rng, planOf(t, e).Machine, e.Run.End())
			p := planOf(t, e)
			r, err := emulator.Run(t.Context(), p, Record{})
			if err != nil {
				t.Fatal(err)
			}
			survives := p.Serve(p.ScriptedFailures()).Survives
			if !r.Settled || r.Recovered() != survives || r.Violations() > 0 {
				t.Errorf("%s, seed %d: survives %v, settled %v, %d violations: %q", layout, seed, survives, r.Settled, r.Violations(), r.Shortfall)
			}
			survived += int(count(survives))
		}
		if survived == 0 {
			t.Errorf("%s never survived, so recovery was not tested", layout)
		}
	}
}

func TestEmulatedTrialsSurviveAndRecoverExactlyWhenServeSaysSo(t *testing.T) {
	var emulator Emulator
	for i, layout := range slices.Repeat(virtualnode.Layouts(), 2) {
		e, trials := protected(layout), int64(150)
		e.Run.Cycles, e.Campaign.Probability, e.Campaign.Corrupt = 600, 0.08, 0.2
		if i >= len(virtualnode.Layouts()) {
			g := topologytest.Vary(rand.New(rand.NewPCG(uint64(i), 1)), planOf(t, e).Machine.Graph())
			e.Topology, trials = topology.Given("varied", g), 50
		}
		e.Script = []Event{fail(300, "switch/00~switch/01")}
		if i%2 == 1 {
			e.Campaign.Strike = Strike{}
		}
		p, outcomes := planOf(t, e), map[bool]int{}
		sampler := samplerOf(t, p)
		for index := range repeats(trials) {
			failed := p.ScriptedFailures()
			for _, d := range sampler.Trial(index) {
				d.applyTo(failed)
			}
			want, r := p.Machine.Serve(failed, true), trialOf(t, &emulator, p, index, Record{})
			if !reflect.DeepEqual(r.Service, want) || r.Recovered() != want.Survives {
				t.Errorf("%s, trial %d: survives %v, want %v: %q", layout, index, r.Service.Survives, want.Survives, r.Shortfall)
			}
			if r.Settled && !r.Saturated() && r.Total.Traffic.Pending() != 0 {
				t.Errorf("%s, trial %d: %+v", layout, index, r.Total.Traffic)
			}
			outcomes[want.Survives]++
		}
		if len(outcomes) != 2 {
			t.Errorf("%s: outcomes %v", layout, outcomes)
		}
	}
}

func TestATrialDependsOnNeitherEarlierTrialsNorWhatIsRecorded(t *testing.T) {
	e := protected(virtualnode.Simple)
	e.Campaign.Probability, e.Campaign.Corrupt, e.Traffic.Load, e.Run.Cycles = 0.08, 0.3, 0.4, 700
	bare, wide := e, e
	bare.Protocols, wide.Network.VirtualChannels = nil, 8
	plans, _, err := NewPlans([]Experiment{e, bare, wide, protected(virtualnode.Hybrid)})
	if err != nil {
		t.Fatal(err)
	}
	var used Emulator
	rng := rand.New(rand.NewPCG(1, 1))
	for range repeats(60) {
		p, index := plans[rng.IntN(8)%5%4], rng.Int64N(1000)
		got, want := trialOf(t, &used, p, index, everything), trialOf(t, new(Emulator), p, index, Record{})
		got.Batches, got.Flows, got.Usage, got.Timeline, got.Log = nil, nil, nil, nil, nil
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("trial %d:\n%+v\n%+v", index, got, want)
		}
	}
}

func TestTheTimelineAddsUpToTheRun(t *testing.T) {
	e := protected(virtualnode.Hybrid)
	e.Run.Window, e.Script = 150, []Event{fail(1050, "switch/00", "switch/01")}
	e.Run.Warmup, e.Traffic.Load = 300, 0.3
	_, r := runOnce(t, e)
	var cycles switchnet.Cycle
	var generated, accepted int64
	for _, w := range r.Timeline {
		if w.Start != cycles || (w.Tally.Traffic.Dropped > 0) != (w.Start == 1050) {
			t.Errorf("%+v", w)
		}
		cycles, generated = cycles+w.Cycles, generated+w.Tally.Traffic.Generated
		if w.Start >= e.Run.Warmup {
			accepted += w.Tally.AcceptedFlits
		}
	}
	if cycles != e.Run.End() || generated != r.Total.Traffic.Generated || accepted != r.Measured.AcceptedFlits {
		t.Errorf("%d cycles, %d generated, %d accepted; the run has %+v", cycles, generated, accepted, r.Total)
	}
}

func TestCancellingEndsALongRun(t *testing.T) {
	e := DefaultExperiment()
	e.Run.Cycles = 900_000_000
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := new(Emulator).Run(ctx, planOf(t, e), everything); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

package faults

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

func TestTheFaultsOfTable2StrikeOneByOneAndEndAt5P(t *testing.T) {
	for seed := range uint64(repeats(12)) {
		// The first order is the paper's. The shortest gap puts each fault within the recovery from the last.
		rng, gap := rand.New(rand.NewPCG(seed, 2)), []switchnet.Cycle{2000, 200, 20}[seed%3]
		e := protected(virtualnode.Hybrid)
		e.Seed, e.Traffic.Load, e.Run.Cycles = seed, 0.05, 10*gap+2000
		for i, other := range rng.Perm(len(figure16)) {
			if seed < 3 {
				other = i
			}
			e.Script = append(e.Script, fail(switchnet.Cycle(i+1)*gap, figure16[other]))
		}
		p, r := runOnce(t, e)
		last := r.Timeline[len(r.Timeline)-1]
		if !r.Recovered() || last.Performance != 5 || last.NodesServed != 7 || r.Protocols[0].Verdict != protocol.Holds {
			t.Errorf("%v: %dP, %q, %+v", e.Script, last.Performance, r.Shortfall, r.Protocols[0])
		}
		if !reflect.DeepEqual(r.Service, p.Serve(p.ScriptedFailures())) || len(r.Recoveries) != len(figure16) {
			t.Errorf("%v: %+v", e.Script, r.Recoveries)
		}
	}
}

func TestAProcessorComputesOnlyWhileItHasItsRole(t *testing.T) {
	// The processor is repaired at once, but gets no role until routes have been computed, which outlasts the run.
	e := working(farm(20_000))
	e.Network.RouteCycles = 2 * e.Run.End()
	e.Script = []Event{fail(500, "proc/-1(1)"), repair(501, "proc/-1(1)")}
	wantSpeed(t, fmt.Sprint(e.Script), workOf(t, e), "useful_performance", 8)
}

func TestAFaultThatNobodyCanNoticeIsNotChargedWithTheNextRecovery(t *testing.T) {
	e := working()
	e.Script = []Event{fail(100, "switch/00"), fail(2050, "switch/00~switch/01"), fail(2090, "proc/3")}
	_, r := runOnce(t, e)
	if unseen := r.Recoveries[1]; unseen.Rerouted != unseen.Detected {
		t.Errorf("%+v", unseen)
	}
}

func TestAMachineWithoutAQuorumDoesNotClaimToServeSomeNodes(t *testing.T) {
	e := working()
	e.Nodes.Layout, e.Nodes.Backups.Auto = virtualnode.Direct, false
	e.Script = []Event{fail(100, "switch/TT", "switch/T0", "switch/T1", "switch/0T", "switch/1T")}
	_, r := runOnce(t, e)
	if r.Service.NodesServed == 0 || r.Timeline[len(r.Timeline)-1].NodesServed != 0 || !strings.HasSuffix(r.Shortfall, "has no quorum") {
		t.Errorf("%d nodes on paper: %q", r.Service.NodesServed, r.Shortfall)
	}
}

func TestTheLogTellsOfEachProcessorThatStopsForWantOfAQuorum(t *testing.T) {
	e := working()
	e.Nodes.Layout, e.Nodes.Backups.Auto, e.Network.LeaseCycles = virtualnode.Simple, false, 1000
	e.Network.RouteCycles = 10
	e.Script = []Event{fail(100, "switch/TT", "switch/T0", "switch/T1", "switch/0T", "switch/1T")}
	_, r := runOnce(t, e)
	stopped := map[string]bool{}
	for _, entry := range r.Log {
		if name, _, _ := strings.Cut(entry.Text, " "); entry.Kind == NoQuorum {
			stopped[name] = true
		}
	}
	if !r.Halted || len(stopped) != 9 {
		t.Errorf("halted %t, and of nine processors these stopped: %v", r.Halted, stopped)
	}
}

func TestACommitThatLeavesOutAServerWhichStillRunsIsAViolation(t *testing.T) {
	for name, want := range map[string]bool{"switch/00~switch/01": false, "proc/-1(1)": true} {
		e := working()
		e.Script = []Event{fail(100, name)}
		p, _ := runOnce(t, e)
		run, err := new(Emulator).begin(t.Context(), p, 1, nil, undivided, Record{})
		if err != nil {
			t.Fatal(err)
		}
		// Nothing has really failed, so the processor keeps its role. Its node has another server, which takes up nothing.
		supervisor{run}.Commit(switchnet.Agreement{Failed: p.ScriptedFailures()})
		if run.conclude(); run.result.RanTwice != want {
			t.Errorf("a view without %s: %q", name, run.result.Shortfall)
		}
	}
}

func TestThePacketsOfAHaltedMachineAreLostForWantOfServers(t *testing.T) {
	e := working()
	e.Nodes.Layout, e.Nodes.Backups.Auto, e.Traffic.Load, e.Run.Cycles = virtualnode.Direct, false, 0.1, 10_000
	e.Script = []Event{fail(100, "switch/TT", "switch/T0", "switch/T1", "switch/0T", "switch/1T")}
	_, r := runOnce(t, e)
	if lost := r.Total.Traffic.Lost; !r.Halted || lost[switchnet.NodeLost] < 20*lost[switchnet.SenderDied] {
		t.Errorf("halted %t, and lost by cause: %v", r.Halted, lost)
	}
}

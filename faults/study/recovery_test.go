package study

import (
	"math"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
)

// struck is a short run in which some parts fail together.
func struck(parts ...string) faults.Experiment {
	e := fig15()
	e.Protocols, e.Traffic.Load, e.Run.Warmup, e.Run.Cycles = nil, 0.2, 200, 2000
	e.Script = []faults.Event{{At: 1000, Fail: parts}}
	e.Campaign.Trials, e.Campaign.Probability = 3, 0
	return e
}

func TestAMachineWithoutAQuorumServesNothing(t *testing.T) {
	for _, recovery := range []switchnet.Recovery{switchnet.Distributed, switchnet.Instant} {
		e := struck("switch/10", "switch/00", "switch/TT", "switch/T1", "switch/01") // five of nine
		e.Network.Recovery = recovery
		run, campaign := must(Run(t.Context(), alone(e), Options{Table: "timeline"})), must(Campaign(t.Context(), alone(e), Options{}))[0]
		summary, timeline, halts := run.Find("summary"), run.Find("timeline"), recovery == switchnet.Distributed
		for name, cell := range map[string]table.Cell{
			"nodes_served": summary.Cell(0, "nodes_served"), "performance": summary.Cell(0, "performance"), "a node": run.Find("nodes").Cell(0, "performance"),
			"the last window":  timeline.Cell(len(timeline.Rows)-1, "nodes_served"),
			"performance_mean": campaign.Cell(0, "performance_mean"), "delivered_share": campaign.Cell(0, "delivered_share"), "recovered": campaign.Cell(0, "recovered"),
		} {
			if (cell.Float() == 0) != halts {
				t.Errorf("%s: %s is %v", recovery, name, cell.Float())
			}
		}
		for name, got := range map[string]bool{
			"outcome": summary.Cell(0, "outcome") == table.Text("halted"), "no_quorum": campaign.Cell(0, "no_quorum").Float() == 3,
			"halted": campaign.Cell(0, "halted").Float() == 3, "control_flits": campaign.Cell(0, "control_flits").Float() > 0,
		} {
			if got != halts {
				t.Errorf("%s: %s is wrong", recovery, name)
			}
		}
		if campaign.Cell(0, "survival").Float() != 1 || campaign.Cell(0, "findings").Float() != 0 {
			t.Errorf("%s: it must survive on paper, with no finding", recovery)
		}
	}
}

func TestASlowerRecoveryNeverScoresBetter(t *testing.T) {
	var latency, served float64
	for i, cycles := range []switchnet.Cycle{300, 900, 5000, 20_000} { // the last two outlast the run
		e := struck("switch/01", "proc/3")
		e.Network.Detours, e.Network.RouteCycles = false, cycles
		run := must(Run(t.Context(), alone(e), Options{Table: "timeline"}))
		summary, timeline, sum := run.Find("summary"), run.Find("timeline"), 0.0
		for row := range timeline.Rows {
			sum += timeline.Cell(row, "nodes_served").Float() + timeline.Cell(row, "performance").Float()
		}
		mean := summary.Cell(0, "latency_mean").Float()
		if !(mean > latency) || i > 0 && sum > served || i == 1 && sum == served {
			t.Errorf("route_cycles %d: latency %v after %v, and service %v after %v", cycles, mean, latency, sum, served)
		}
		if summary.Cell(0, "route_cycles").Float() != float64(cycles) || summary.Cell(0, "outcome") != table.Text("ok") {
			t.Errorf("route_cycles %d: %v", cycles, summary.Rows[0])
		}
		latency, served = mean, sum
	}
}

func TestPacketsThatARecoveryHoldsBackAreNotDeliveredInTime(t *testing.T) {
	e := struck("switch/01")
	e.Network.Detours, e.Network.RouteCycles = false, 5000
	phases := must(Run(t.Context(), alone(e), Options{Table: "traffic_phases"})).Find("traffic_phases")
	transient := len(phases.Rows) - 1
	share := phases.Cell(transient, "accepted").Float() / phases.Cell(transient, "offered").Float()
	if got := phases.Cell(transient, "delivered_share").Float(); share > 0.95 || math.Abs(got-share) > 0.03 {
		t.Errorf("delivered_share is %v, and %v of the load was accepted", got, share)
	}
}

func TestStrandedPacketsLeaveNoMeanLatency(t *testing.T) {
	e := struck("switch/01")
	e.Network.Detours, e.Network.RouteCycles, e.Run.Settle = false, 20_000, 1000
	summary, campaign := must(Run(t.Context(), alone(e), Options{})).Find("summary"), must(Campaign(t.Context(), alone(e), Options{}))[0]
	if summary.Cell(0, "latency_mean") != table.Null() || campaign.Cell(0, "latency_mean") != table.Null() {
		t.Errorf("latencies of %v and %v", summary.Cell(0, "latency_mean"), campaign.Cell(0, "latency_mean"))
	}
	if delivered := campaign.Cell(0, "delivered_share").Float(); !(delivered < 0.95) || campaign.Cell(0, "saturated_share").Float() != 0 {
		t.Errorf("%v delivered, and %v saturated", delivered, campaign.Cell(0, "saturated_share").Float())
	}
}

func TestANodeThatRanTwiceIsAViolationAndAFinding(t *testing.T) {
	var totals aggregate.Totals
	totals.Add(must(faults.NewPlan(struck("switch/01"))), 0, &faults.Result{RanTwice: true, Shortfall: "twice"})
	if totals.Violations != 1 || totals.FindingCount != 1 {
		t.Errorf("%d violations and %d findings", totals.Violations, totals.FindingCount)
	}
}

func TestAnEmptyTableOfRecoveriesSaysWhy(t *testing.T) {
	e := struck("switch/01")
	for _, want := range []int{0, 1} {
		if notes := must(Run(t.Context(), alone(e), Options{Table: "recovery"})).Find("notes"); len(notes.Rows) != want {
			t.Errorf("with the faults %v, the notes are %v", e.Script, notes.Rows)
		}
		e.Script = nil
	}
}

package study

import (
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

func TestAStarvedFlowShowsInItsRowAndInLeastServed(t *testing.T) {
	e := grid(topology.Mesh, 4)
	e.Traffic.Pattern, e.Traffic.PacketFlits = switchnet.Flows, 1
	e.Traffic.Flows = []switchnet.Flow{{From: 0, To: 1, Rate: 1}, {From: 2, To: 3, Rate: 0.01}}
	tables := must(Run(t.Context(), alone(e), Options{}))
	if expect(t, tables[0], "least_served: 1"); tables.Find("flows") != nil {
		t.Error("flows were not asked for")
	}
	e.Script = []faults.Event{{Fail: []string{"proc/3"}}}
	tables = must(Run(t.Context(), alone(e), Options{Table: "flows"}))
	expect(t, tables[0], "least_served: 0")
	expect(t, tables.Find("flows"), "source: 0 2", "destination: 1 3", "accepted: 1 0", "latency_mean: 7 -", "latency_max: 7 -")
}

func TestPacketsOnTheirWayAtTheEndOfAShortRunAreNotUnfairness(t *testing.T) {
	e := grid(topology.Mesh, 8)
	e.Traffic.Load = 0.1
	for cycles, want := range map[switchnet.Cycle]string{200: "-", 1000: "1"} {
		e.Run.Cycles = cycles
		for e.Seed = range 10 {
			expect(t, must(Run(t.Context(), alone(e), Options{}))[0], "least_served: "+want)
		}
	}
}

func TestASearchScalesFlowsNoFurtherThanATerminalCanSend(t *testing.T) {
	e := grid(topology.Mesh, 4)
	e.Traffic.Pattern, e.Traffic.PacketFlits, e.FindSaturation = switchnet.Flows, 1, true
	e.Traffic.Flows = []switchnet.Flow{{From: 0, To: 1, Rate: 0.001}}
	expect(t, must(Run(t.Context(), alone(e), Options{}))[0], "saturation_load: 0.25", "throughput_bound: 0.25")
}

func TestWorstKnowsOnlyTheFaultsOfCycleZero(t *testing.T) {
	e := grid(topology.Ring, 9)
	e.Traffic.Pattern = switchnet.Worst
	partners := func(script ...faults.Event) (text string) {
		e.Script = script
		flows := must(Run(t.Context(), alone(e), Options{Table: "flows"})).Find("flows")
		for i := range flows.Rows {
			text += flows.Cell(i, "destination").String()
		}
		return text
	}
	cut := []string{"switch/1~switch/2"}
	if healthy, late, early := partners(), partners(faults.Event{At: 1, Fail: cut}), partners(faults.Event{Fail: cut}); late != healthy || early == healthy {
		t.Errorf("the partners are %s, after a later fault %s, and after one at the start %s", healthy, late, early)
	}
}

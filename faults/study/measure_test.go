package study

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/internal/optimize"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// measured returns the row and the notes of an experiment's own machine, as if a search had found it.
func measured(t *testing.T, e faults.Experiment) (c *candidate, row *table.Table, notes string) {
	t.Helper()
	b := must(newBuilder("optimize", []Point{{Experiment: e}}, Options{}, checkSearchable))
	all := b.candidates(0, []optimize.Design{{Graph: b.plans[0].Machine.Graph(), Nodes: e.Nodes}}, nil)
	if err := b.measure(t.Context(), all, nil, nil); err != nil {
		t.Fatal(err)
	}
	b.addCandidate(all[0], "")
	for i := range b.notes.Rows {
		notes += b.notes.Cell(i, table.NoteText.Name).String() + "\n"
	}
	return all[0], b.table(table.FoundTable), notes
}

func pooled(rank, width int) faults.Experiment {
	e := DefaultComparison()
	e.Topology.Rank, e.Nodes = rank, virtualnode.DefaultSpec()
	e.Nodes.Layout, e.Nodes.Pool = virtualnode.Direct, width
	return e
}

func TestWorstFaultAgreesWithEmulatingEveryFault(t *testing.T) {
	simple, adaptive := DefaultComparison(), pooled(2, 3)
	simple.Nodes.Layout, adaptive.Network.Routing = virtualnode.Simple, switchnet.Adaptive
	simple.Run.Cycles, adaptive.Run.Cycles = 4000, 4000
	simple.Campaign.Parts = []faults.PartKind{faults.Switches, faults.Processors, faults.SwitchLinks}
	adaptive.Script = []faults.Event{{Fail: []string{"proc/0(0)"}}}
	adaptive.Campaign.Parts = []faults.PartKind{faults.Switches, faults.Processors}
	for name, e := range map[string]faults.Experiment{"simple": simple, "adaptive": adaptive} {
		c, row, _ := measured(t, e)
		least, most, emulator := math.Inf(1), 0.0, new(faults.Emulator)
		for _, part := range c.Plan.FallibleParts() {
			limit := aggregate.LimitOf(must(emulator.SaturationWithout(t.Context(), c.Plan, part)))
			least, most = min(least, limit.Throughput), max(most, limit.Throughput)
		}
		if got := row.Cell(0, "throughput_after_fault").Float(); !(got >= least && got <= 1.1*least) || most < 1.3*least {
			t.Errorf("%s: %v is left without %v, and single faults leave %v to %v", name, got, row.Cell(0, "worst_fault"), least, most)
		}
		expect(t, row, "screened_share: 1")
	}
}

func TestLosingANodeLeavesNoThroughput(t *testing.T) {
	e := pooled(2, 0)
	_, row, _ := measured(t, e)
	expect(t, row, "throughput_after_fault: 0", "throughput_after_fault_high: 0", "proc_degree_max: 1", "vns_degree_max: 0")
	e.Script = []faults.Event{{Fail: []string{row.Cell(0, "worst_fault").String()}}}
	p := must(faults.NewPlan(e))
	if p.Serve(p.ScriptedFailures()).Survives {
		t.Errorf("%v is not fatal", e.Script[0].Fail)
	}
	if got, want := row.Cell(0, "mean_distance").Float(), must(p.Machine.Graph().Distances()).Mean; got != want {
		t.Errorf("the mean distance is %v, want %v", got, want)
	}
}

func TestMeasuringAgreesWithTheCampaignOfTheFile(t *testing.T) {
	for _, change := range []func(*faults.Experiment){
		func(e *faults.Experiment) { e.Campaign.Probability = 0.001 },
		func(e *faults.Experiment) { e.Campaign.Probability = 0.1 },
		func(e *faults.Experiment) {
			e.Campaign.Probability, e.Campaign.MinSpeed, e.Nodes.Replacement = 0.0001, 0.5, virtualnode.Fair
		},
		func(e *faults.Experiment) {
			e.Campaign.Model, e.Campaign.Count, e.Campaign.Trials = faults.ByCount, 6, 20_000
		},
		func(e *faults.Experiment) {
			c := &e.Campaign
			c.Model, c.Lifetime.Mission = "lifetime", faults.Span{Value: 100, Unit: faults.Days}
			c.Lifetime.MTTF.All, c.Lifetime.MTTR.All = faults.Span{Value: 1000, Unit: faults.Days}, faults.Span{Value: 1, Unit: faults.Days}
		},
	} {
		e := pooled(2, 3)
		e.Traffic.Load = 0
		change(&e)
		c, row, notes := measured(t, e)
		want := campaignRows(t, c.written).Cell(0, "failure_probability")
		if expect(t, row, "failure_probability: "+want.String()); want.Float() == 0 || strings.Contains(notes, "optimize.effort") {
			t.Errorf("it fails with %v, and notes:\n%s", want, notes)
		}
	}
}

func TestLittleEffortWidensOrLeavesOutWithANote(t *testing.T) {
	e := pooled(4, 4)
	e.Campaign.Probability, e.Traffic.Load = 0.003, 0
	_, full, _ := measured(t, e)
	truth := full.Cell(0, "failure_probability").Float()
	e.Optimize.Effort, e.Traffic.Load = faults.MinEffort, 0.1
	_, row, notes := measured(t, e)
	if !covers(row, 0, "failure_probability", truth) || row.Cell(0, "failure_probability_high").Float() < 1.1*truth {
		t.Errorf("the bound is %v, and the full effort gives %v", row.Cell(0, "failure_probability_high"), truth)
	}
	expect(t, row, "saturation_throughput: -", "throughput_after_fault: -", "worst_fault: -")
	lacks := func(text string) bool { return !strings.Contains(notes, text) }
	if slices.ContainsFunc([]string{"falls short of a precision", "are left out"}, lacks) {
		t.Errorf("the notes are:\n%s", notes)
	}

	e.Campaign.Model, e.Campaign.Count, e.Traffic.Load = faults.Exhaustive, 4, 0
	e.Topology.Rank = 3
	if _, row, notes = measured(t, e); lacks("random sets stand for all") || row.Cell(0, "trials").Float() > 1e5 {
		t.Errorf("it tried %v sets, and the notes are:\n%s", row.Cell(0, "trials"), notes)
	}
	expect(t, row, "exact: false")
}

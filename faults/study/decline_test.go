package study

import (
	"errors"
	"math"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func TestARingCutTwiceHasShorterDistancesAndLessEfficiency(t *testing.T) {
	e := grid(topology.Ring, 4)
	c := &e.Campaign
	c.Method, c.Model, c.Parts, c.Distances = faults.Structural, faults.Exhaustive, []faults.PartKind{faults.SwitchLinks}, true
	var points []Point
	for c.Count = 1; c.Count <= 4; c.Count++ {
		points = append(points, Point{Experiment: e})
	}
	got := must(Campaign(t.Context(), points, Options{})).Find("decline")
	// One cut leaves a line of 4. Two leave a line of 3 in four ways, and two lines of 2 in two ways.
	for name, want := range map[string][]float64{
		"failed_share":    {0.25, 0.5, 0.75},
		"connected_share": {1, 16.0 / 36, 1.0 / 6},
		"efficiency":      {(3 + 2.0/2 + 1.0/3) / 6, 14.0 / 36, 1.0 / 6},
		"diameter_mean":   {3, 10.0 / 6, 1},
		"mean_distance":   {10.0 / 6, 20.0 / 16, 1},
		"stretch_high":    {10.0 / 8, 1, 1},
	} {
		for i := range want {
			if v := got.Cell(i, name).Float(); !(math.Abs(v-want[i]) < 1e-12) {
				t.Errorf("%s with %d cuts is %v, want %v", name, i+1, v, want[i])
			}
		}
	}
	expect(t, must(Campaign(t.Context(), points[3:], Options{})).Find("decline"), "connected_share: 0", "efficiency: 0", "diameter_mean: -", "stretch: -")

	c.Count, c.Distances = 1, false
	if must(Campaign(t.Context(), alone(e), Options{})).Find("decline") != nil {
		t.Error("distances were measured without a request")
	}
	expect(t, must(Campaign(t.Context(), alone(e), Options{Table: "samples"})).Find("samples"), "trial: 0 1 2 3", "diameter: 3 3 3 3")
}

func TestEachTrialSaturatesWhereARunWithItsFaultsDoes(t *testing.T) {
	e := faults.DefaultExperiment()
	e.Nodes.Layout, e.FindSaturation = virtualnode.Switched, true
	e.Campaign.Parts, e.Campaign.Probability, e.Campaign.Trials = []faults.PartKind{faults.SwitchLinks}, 0.4, 3
	samples := must(Campaign(t.Context(), alone(e), Options{})).Find("samples")
	p := must(faults.NewPlan(e))
	overstated := false
	for trial := range e.Campaign.Trials {
		scripted := e
		scripted.Script = []faults.Event{{}}
		for _, part := range must(faults.NewSampler(p)).Failures(trial).List() {
			scripted.Script[0].Fail = append(scripted.Script[0].Fail, p.Machine.Name(part))
		}
		got, delivered := must(table.SampleThroughput.Read(samples, int(trial))), samples.Cell(int(trial), "delivered_share").Float()
		want := delivered * must(Run(t.Context(), alone(scripted), Options{}))[0].Cell(0, "saturation_load").Float()
		if !(got.Value > 0.9*want && got.Value < 1.04*want && got.High > 0.98*want) {
			t.Errorf("trial %d has %+v, and a run %v", trial, got, want)
		}
		if replayed := must(Replay(t.Context(), alone(e), trial, Options{})).Find("summary").Cell(0, "saturation_load").Float(); delivered*replayed != got.Value {
			t.Errorf("trial %d has %v, and its replay %v", trial, got.Value, delivered*replayed)
		}
		scripted.FindSaturation, scripted.Traffic.Load = false, 1
		overstated = overstated || must(Run(t.Context(), alone(scripted), Options{}))[0].Cell(0, "accepted").Float() > got.High
	}
	if !overstated {
		t.Error("what is accepted at load 1 never passed a limit, so these faults cannot tell the two apart")
	}
}

func TestLosingTheBottleneckDoesNotRaiseLosslessThroughput(t *testing.T) {
	e := grid(topology.Mesh, 3, 3)
	e.FindSaturation, e.Campaign.Parts, e.Campaign.Trials, e.Run.Cycles = true, nil, 1, 6000
	e.Traffic.Pattern, e.Traffic.Hotspots, e.Traffic.HotspotShare = switchnet.Hotspot, []topology.Node{0}, 0.5
	cooled, dead := e, e
	cooled.Script = []faults.Event{{Fail: []string{"proc/0"}}}
	dead.Campaign.Parts, dead.Campaign.Probability = []faults.PartKind{faults.Processors}, 1
	tables := must(Campaign(t.Context(), []Point{{Experiment: e}, {Experiment: cooled}, {Experiment: dead}}, Options{}))
	got := tables.Find("decline")
	healthy := got.Cell(0, "saturation_throughput")
	if got.Cell(1, "saturation_throughput").Float() <= healthy.Float() || got.Cell(1, "delivered_share").Float() > 0.6 {
		t.Errorf("without its hot spot, more should arrive, and a smaller share: %v", got.Rows)
	}
	expect(t, got, "lossless_throughput: "+healthy.String()+" 0 0")
	expect(t, tables.Find("samples"), "survives: true false false")
	if high := tables.Find("samples").Cell(2, "saturation_throughput_high").Float(); high != 0 {
		t.Errorf("a machine without processors may carry %v", high)
	}
}

func TestABlindRoutingGetsAThroughputAndNoDistances(t *testing.T) {
	e := grid(topology.Mesh, 2, 2)
	e.Network.RetryCycles = 1 // or the probes must outlast eight long waits
	e.Network.Routing, e.FindSaturation, e.Campaign.Parts, e.Campaign.Trials = switchnet.DimensionOrder, true, nil, 1
	e.Run.Cycles, e.Script = 6000, []faults.Event{{Fail: []string{"switch/0~switch/1"}}}
	tables := must(Campaign(t.Context(), alone(e), Options{}))
	expect(t, tables[0], "survival: -")
	expect(t, tables.Find("decline"), "connected_share: -", "mean_distance: -", "lossless_throughput: 0")
	if share := tables.Find("decline").Cell(0, "delivered_share").Float(); !(share > 0.63 && share < 0.7) {
		t.Errorf("%v is delivered, though 4 of the 12 pairs need the failed link", share)
	}
}

func TestASearchThatFindsNoLimitSaysSo(t *testing.T) {
	capped := grid(topology.Mesh, 2)
	capped.FindSaturation, capped.Campaign.Parts, capped.Campaign.Trials = true, nil, 1
	capped.Traffic.BurstCycles, capped.Traffic.BurstLoad = 20, 0.3
	slow := capped
	slow.Traffic.BurstCycles, slow.Traffic.BurstLoad = 1e8, 1
	expectNotes(t, must(Campaign(t.Context(), alone(capped), Options{})), "traffic.load: no load up to traffic.burst_load")
	expectNotes(t, must(Campaign(t.Context(), alone(slow), Options{})), "traffic.load: no probe sustained its load in 1 of")
}

func TestDeclineNeedsAFixedListOfFaultSets(t *testing.T) {
	for key, spoil := range map[string]func(*faults.Experiment){
		"campaign.precision": func(e *faults.Experiment) { e.Campaign.Precision = 0.1 },
		"topology":           func(e *faults.Experiment) { e.Topology.Size = []int{150, 150} },
		"campaign.model": func(e *faults.Experiment) {
			e.Campaign.Model, e.Campaign.Lifetime.Mission, e.Campaign.Lifetime.MTTF.All = faults.ByLifetime, inHours(1), inHours(1)
		},
	} {
		e := grid(topology.Mesh, 3, 3)
		e.Campaign.Method, e.Campaign.Distances = faults.Structural, true
		spoil(&e)
		_, err := Campaign(t.Context(), alone(e), Options{})
		if refusal, _ := errors.AsType[*setting.Error](err); refusal == nil || refusal.Key != key {
			t.Errorf("%s: %v", key, err)
		}
	}
}

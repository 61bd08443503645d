package study

import (
	"errors"
	"reflect"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/virtualnode"
)

func TestCompareRanksJobsAsACampaignMeasuresThem(t *testing.T) {
	e := quiet(80, 0.04)
	e.Campaign.Method = faults.Emulate
	e.Workload.Kind, e.Workload.Bytes, e.Workload.Iterations, e.Workload.ComputeCycles = faults.Stencil, 64, 4, 1000
	points := byLayout(e, virtualnode.Switched, virtualnode.Simple)
	compared := must(Compare(t.Context(), points, Options{Workers: 1}))
	if !reflect.DeepEqual(compared, must(Compare(t.Context(), points, Options{Workers: 3}))) {
		t.Error("the workers change the tables")
	}
	// A node of the first layout is lost with its one VNS, so the second ranks ahead.
	ranking, jobs := compared.Find("workload"), must(Campaign(t.Context(), points, Options{})).Find("workload")
	for point := range points {
		for _, column := range []string{"finished_share", "completion_cycles_p50", "completion_cycles_p50_high", "completion_cycles_p90"} {
			if got, want := ranking.Cell(1-point, column), jobs.Cell(point, column); got != want {
				t.Errorf("design %d has %s %v, and %v in a campaign", point, column, got, want)
			}
		}
	}
	if first, second := ranking.Cell(0, "place").Float(), ranking.Cell(1, "place").Float(); first != 1 || second != 2 {
		t.Errorf("the places are %v and %v", first, second)
	}
}

func TestTheTimeWithoutFaultsIsThatOfTheSameTrials(t *testing.T) {
	job := func(probability float64) faults.Experiment {
		e := quiet(21, probability)
		e.Topology.Rank, e.Campaign.Method = 3, faults.Emulate
		e.Workload.Kind, e.Workload.Bytes, e.Workload.Placement = faults.Stencil, 1024, faults.RandomPlacement
		return e
	}
	healthy := must(Campaign(t.Context(), byLayout(job(0), virtualnode.Hybrid), Options{})).Find("workload")
	if healthy.Cell(0, "completion_cycles_p50_low") == healthy.Cell(0, "completion_cycles_p50_high") {
		t.Fatal("the placement does not matter")
	}
	for _, strike := range []faults.Strike{job(0).Campaign.Strike, {At: 10}} {
		e := job(0.005)
		e.Campaign.Strike = strike
		ranking := must(Compare(t.Context(), byLayout(e, virtualnode.Hybrid), Options{})).Find("workload")
		for _, end := range []string{"", "_low", "_high"} {
			if got, want := ranking.Cell(0, "completion_cycles"+end), healthy.Cell(0, "completion_cycles_p50"+end); got != want {
				t.Errorf("%+v: completion_cycles%s is %v, and %v in a campaign without faults", strike, end, got, want)
			}
		}
	}
}

func TestRivalsMustRunTheSameJob(t *testing.T) {
	e := quiet(2, 0.01)
	e.Workload.Kind, e.Workload.Bytes = faults.AllReduce, 64
	for key, change := range map[string]func(*faults.Experiment){
		"workload":       func(e *faults.Experiment) { e.Workload.Bytes = 16 },
		"workload.ranks": func(e *faults.Experiment) { e.Topology.Rank++ },
		"": func(e *faults.Experiment) {
			e.Topology.Rank++
			e.Workload.Ranks, e.Workload.Algorithm, e.Workload.Checkpoint.Every = 9, faults.RecursiveDoubling, 1
		},
	} {
		points := byLayout(e, virtualnode.Switched, virtualnode.Simple)
		change(&points[1].Experiment)
		_, err := Compare(t.Context(), points, Options{})
		if refusal, refused := errors.AsType[*setting.Error](err); refused && refusal.Key != key || !refused && (err != nil || key != "") {
			t.Errorf("%q: %v", key, err)
		}
	}
}

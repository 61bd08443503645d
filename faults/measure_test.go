package faults

import (
	"math"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
)

// bottleneck leaves node -1 one processor for its two switches, so no load above 0.5 gets through.
var bottleneck = []string{"proc/-1(0)"}

func TestSaturation(t *testing.T) {
	for name, c := range map[string]struct {
		load           float64
		warmup, cycles switchnet.Cycle
		script         []Event
		want           bool
	}{
		"next to no traffic":        {load: 0.001, warmup: 200, cycles: 3000},
		"light":                     {load: 0.1, warmup: 200, cycles: 3000},
		"heavy":                     {load: 0.7, warmup: 200, cycles: 3000},
		"short and heavy":           {load: 0.7, warmup: 200, cycles: 100},
		"filling an empty network":  {load: 0.7, cycles: 60},
		"a single cycle":            {load: 0.7, warmup: 200, cycles: 1},
		"below a bottleneck":        {load: 0.38, warmup: 200, cycles: 3000, script: []Event{fail(0, bottleneck...)}},
		"a late fault's transient":  {load: 0.25, warmup: 200, cycles: 3000, script: []Event{fail(2900, "switch/01", "switch/0T")}},
		"an outage that has passed": {load: 0.6, warmup: 200, cycles: 4000, script: []Event{fail(1000, bottleneck...), repair(2000, bottleneck...)}},
		"full":                      {load: 1, warmup: 200, cycles: 3000, want: true},
		"short and full":            {load: 1, warmup: 1000, cycles: 1000, want: true},
		"very short and overloaded": {load: 0.7, warmup: 1000, cycles: 100, script: []Event{fail(0, bottleneck...)}, want: true},
		"above a bottleneck":        {load: 0.6, warmup: 200, cycles: 4000, script: []Event{fail(0, bottleneck...)}, want: true},
		"from a fault on":           {load: 0.65, warmup: 200, cycles: 4000, script: []Event{fail(1940, bottleneck...)}, want: true}, // its share moves at 2200
	} {
		e := DefaultExperiment()
		e.Traffic.Load, e.Run.Warmup, e.Run.Cycles, e.Script = c.load, c.warmup, c.cycles, c.script
		var emulator Emulator
		e.Campaign.Parts = nil
		p := planOf(t, e)
		for index := range int64(10) {
			r := trialOf(t, &emulator, p, index, Record{})
			if pending := r.Total.Traffic.Pending(); r.Saturated() != c.want || !r.Recovered() || !c.want && pending > 0 {
				t.Errorf("%s, trial %d: saturated %v with %d pending: %q", name, index, r.Saturated(), pending, r.Shortfall)
			}
		}
	}
}

func TestASaturatedRunKeepsItsBacklogAndGivesLatencyNoInterval(t *testing.T) {
	e := DefaultExperiment()
	e.Traffic.Load = 1
	p, r := runOnce(t, e)
	f := r.Figures(p)
	if !r.Settled || r.Total.Traffic.Pending() < 500 || f.Accepted.High >= f.Offered.Low {
		t.Errorf("%+v, %+v", r.Total.Traffic, f)
	}
	if f.Delays[switchnet.Latency].Mean.Value < 100 || !math.IsNaN(f.Delays[switchnet.Latency].Mean.High) || !math.IsNaN(f.Delays[switchnet.Latency].P99.Low) {
		t.Errorf("%+v", f)
	}
}

func TestShortAndEmptyRunsInventNoFigures(t *testing.T) {
	e := DefaultExperiment()
	for _, e.Run.Cycles = range []switchnet.Cycle{1, 20, 300} {
		p, r := runOnce(t, e)
		if f := r.Figures(p); math.IsNaN(f.Offered.Value) || !math.IsNaN(f.Offered.Low) || !math.IsNaN(f.Delays[switchnet.Latency].Mean.Low) {
			t.Errorf("%d cycles: %+v", e.Run.Cycles, f)
		}
	}
	e.Traffic.Load = 0
	p, r := runOnce(t, e)
	if f := r.Figures(p); f.Accepted.Value != 0 || !math.IsNaN(f.Delays[switchnet.Latency].Mean.Value) || !math.IsNaN(f.Delays[switchnet.Latency].P99.Value) {
		t.Errorf("no traffic: %+v", f)
	}
}

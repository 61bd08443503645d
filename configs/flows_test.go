package configs_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
)

func TestOnlyAGivenLoadScalesFlows(t *testing.T) {
	inFolder(t, map[string]string{"f.txt": "0 1 0.25\n1 2 0.2\n"})
	plan := load(t, "cases: {a: {}, b: {traffic.pattern: flows, traffic.flows: f.txt}, c: {traffic.pattern: flows, traffic.flows: f.txt, traffic.load: 0.02}}")
	checkRoundTrip(t, plan)
	for i, want := range []float64{0.1, 0.45 / 9, 0.02} {
		p, err := faults.NewPlan(plan.Points[i].Experiment)
		if err != nil || p.Traffic.Load != want {
			t.Fatalf("point %d: %v, or not the load %v", i, err, want)
		}
	}
	if got := plan.Points[1].Experiment.Traffic.Flows; !slices.Equal(got, []switchnet.Flow{{From: 0, To: 1, Rate: 0.25}, {From: 1, To: 2, Rate: 0.2}}) {
		t.Errorf("got %v", got)
	}
	if _, inputs, err := plan.Portable("inputs"); err != nil || len(inputs) != 1 {
		t.Errorf("the inputs are %v: %v", inputs, err)
	}
}

func TestRatesWithADecimalComma(t *testing.T) {
	for _, text := range []string{
		"source;destination;rate\r\n-3;2;0,25\r\n1;0;0,125\r\n", "-3;2;0,25\n1;0;0,125\n", "-3\t2\t0,25\n1\t0\t1,25E-01\n",
		"-3 2 0,25\n1 0 0,125\n", "-3,2,\"0,25\"\n1,0,\"0,125\"\n",
	} {
		inFolder(t, map[string]string{"f.csv": text})
		got := load(t, "traffic: {pattern: flows, flows: f.csv}").Points[0].Experiment.Traffic.Flows
		if !slices.Equal(got, []switchnet.Flow{{From: -3, To: 2, Rate: 0.25}, {From: 1, To: 0, Rate: 0.125}}) {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestMistakesInFlows(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{"trace", "0 1 0.01\n1 2 0.02\n", "looks like a table of flows"},
		{"trace", "src,dst,rate\n0,1,1\n", "looks like a table of flows"},
		{"flows", "cycle,src,dst\n0,1,1\n", "looks like a trace"},
		{"flows", "0 1 0.1\n0 2 -0.1\n", "rate: -0.1 is out of range"},
		{"flows", "0 1 0.1 0.1 5 50\n", "more than three cells"},
		{"flows", "src;dst;rate\n0;1;1,250\n", "could be a decimal comma or separate thousands"},
		{"flows", "src,dst,rate\n0,1,0,25\n", "cells"},
		{"flows", "0 1 0\n", "every rate is 0"},
		{"flows", "# none\n", "holds no flows"},
	} {
		inFolder(t, map[string]string{"f.txt": c.text})
		text := "traffic: {pattern: " + c.pattern + ", " + c.pattern + ": f.txt}"
		_, err := configs.Load(configs.Source{Name: "e.yaml", Text: []byte(text)}, configs.Flags{}, configs.Builtin())
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, want %q", c.text, err, c.want)
		}
	}
}

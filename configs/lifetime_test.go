package configs_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
)

const lifetimeHead = "campaign:\n  method: structural\n  model: lifetime\n"

func TestLifetimesAsPeopleTypeThem(t *testing.T) {
	got := only(t, lifetimeHead+`  mission: 10 Years
  mttf: {Switch: 5e5h, link: 50 fit, proc: "1_000_000h", node-link: Never}
  mttr: 1.5d
  shape: {switch: 1.5}
  steps: 4
  groups: {feed: {parts: [switch/00], mttf: 20y, shape: 2}}
`).Campaign
	span := func(value float64, unit faults.TimeUnit) faults.Span { return faults.Span{Value: value, Unit: unit} }
	want := faults.Lifetime{Mission: span(10, "y"), Steps: 4}
	want.MTTF.Kinds = map[string]faults.Span{"switch": span(5e5, "h"), "link": span(50, "FIT"), "proc": span(1e6, "h"), "node-link": {}}
	want.MTTR.All, want.Shape.Kinds = span(1.5, "d"), map[string]float64{"switch": 1.5}
	if !reflect.DeepEqual(got.Lifetime, want) || got.Groups[0].Life != (faults.Law{MTTF: span(20, "y"), Shape: 2}) {
		t.Errorf("got %+v and %+v", got.Lifetime, got.Groups)
	}
}

func TestLifetimesCanBeSwept(t *testing.T) {
	points := load(t, lifetimeHead+"  mission: 1y\n  mttf: {switch: 9y}\n",
		"--sweep campaign.mttr.switch=never,24 H", "--sweep campaign.mttf.vns=5FIT,50fit", "--sweep campaign.shape.vns=2").Points
	last := points[len(points)-1]
	if s := last.Experiment.Campaign.Lifetime; len(points) != 4 || s.MTTR.Kinds["switch"].Length() != 24 || s.MTTF.Kinds["vns"].Length() != 2e7 ||
		last.Labels[0].Value.String() != "24h" || points[0].Labels[0].Value.String() != "never" {
		t.Errorf("the last of %d points has %v and %+v", len(points), last.Labels, s)
	}
}

func TestMistakesInLifetimeKeys(t *testing.T) {
	for line, want := range map[string]string{
		"mission: 10":                    "x.yaml:4: campaign.mission: 10 has no unit; write 10h, 10d or 10y",
		"mttf: {switch: 5e5}":            "campaign.mttf.switch: 5e5 has no unit",
		"mission: never":                 "expected a number and its unit",
		"mission: [1y, 2y]":              "expected a number and its unit",
		"mttr: 30m":                      "not a unit",
		"mttf: {switch: 1y, SWITCH: 2y}": "x.yaml:4",
		"shape: 0":                       "0 is out of range",
		"crews: 0":                       "at least 1, or null for no limit",
		"steps: 0":                       "0 is out of range",
		"probability: 0.1\n  mttf: 1y\n  mission: 1y": "not read under `model: lifetime`",
		"groups: {feed: {parts: [switch/0]}}":         "campaign.groups.feed.mttf is missing",
	} {
		if _, err := tryLoad(lifetimeHead + "  " + line + "\n"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", line, err, want)
		}
	}
	if _, err := tryLoad("campaign: {mttf: 1y}"); err == nil || !strings.Contains(err.Error(), "use `model: lifetime`") {
		t.Errorf("mttf under another model gives %v", err)
	}
}

package configs_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode/protocol/ordering"
)

// tryLoad loads a file named x.yaml. Each flag is "--set ...", "--case ..." or "--sweep ...".
func tryLoad(text string, args ...string) (*configs.Plan, error) {
	var flags configs.Flags
	for _, arg := range args {
		if set, ok := strings.CutPrefix(arg, "--set "); ok {
			flags.Set = append(flags.Set, set)
		} else if name, ok := strings.CutPrefix(arg, "--case "); ok {
			flags.Cases = append(flags.Cases, name)
		} else {
			flags.Sweep = append(flags.Sweep, strings.TrimPrefix(arg, "--sweep "))
		}
	}
	return configs.Load(configs.Source{Name: "x.yaml", Text: []byte(text)}, flags, configs.Builtin())
}

// load also checks that the resolved configuration loads as the same plan.
func load(t *testing.T, text string, args ...string) *configs.Plan {
	t.Helper()
	plan, err := tryLoad(text, args...)
	if err != nil {
		t.Fatal(err)
	}
	checkRoundTrip(t, plan)
	return plan
}

func only(t *testing.T, text string, args ...string) faults.Experiment {
	t.Helper()
	points := load(t, text, args...).Points
	if len(points) != 1 {
		t.Fatalf("got %d points, want 1", len(points))
	}
	return points[0].Experiment
}

func TestEmptyFilesGiveTheDefaults(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "---\n", "{}", "topology:\nfaults:\nprotocols:\ncases:\nsweep:\nname:\n"} {
		if got := only(t, text); !reflect.DeepEqual(got, faults.DefaultExperiment()) {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = `seed: 10
nodes:
  layout: simple
  inner_links: true
  backups: {-3: [proc/-1(1)]}
traffic: {load: 0.05}
run: {cycles: 1000000}
protocols: [{kind: phase-sync, root: -1}]
faults: [{fail: [proc/-2]}]
`
	want := only(t, clean)
	if want.Seed != 10 || want.Run.Cycles != 1_000_000 || want.Traffic.Load != 0.05 || !want.Nodes.InnerLinks ||
		want.Nodes.Backups.Listed[-3][0] != "proc/-1(1)" || *want.Protocols[0].(*ordering.PhaseSync).Root != -1 {
		t.Fatalf("the clean file gives %+v", want)
	}
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"YAML 1.2":        "\ufeff# mine\r\n%YAML 1.2\r\n---\r\n" + clean,
		"BOM":             "\ufeff" + clean,
		"CRLF":            swap("\n", "\r\n"),
		"spaces":          swap("\n", "  \n\n"),
		"letter case":     swap("layout: simple", "Layout: SIMPLE", "kind: phase-sync", "KIND: Phase-Sync", "true", "True"),
		"yes":             swap("true", "yes"),
		"quotes":          swap("0.05", `"0.05"`, "1000000", "'1000000'"),
		"leading zero":    swap("seed: 10", "seed: 010"),
		"exponents":       swap("1000000", "1e6", "0.05", "5E-2"),
		"underscores":     swap("1000000", "1_000_000"),
		"point zero":      swap("seed: 10", "seed: 10.0"),
		"minus sign":      swap("-3", "\u22123", "-1", "\u22121", "-2", "\u22122"),
		"en dash":         swap("-3", "\u20133", "-1", "\u20131", "-2", "\u20132"),
		"document marks":  "---\n" + clean + "---\n",
		"one part":        swap("[proc/-2]", "proc/-2"),
		"anchors, merges": swap("{load: 0.05}", "{<<: {load: 0.9, packet_flits: 5}, load: 0.05}", "seed: 10", "seed: &ten 10\ncosts: {switch: *ten}"),
	} {
		if got := only(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestSeedsKeepEveryDigit(t *testing.T) {
	plan := load(t, "sweep: {seed: [9007199254740993, 18446744073709551615]}")
	for i, want := range []uint64{9007199254740993, 18446744073709551615} {
		if got := plan.Points[i].Experiment.Seed; got != want {
			t.Errorf("seed %d, want %d", got, want)
		}
	}
	if got := labels(plan); got != "9007199254740993; 18446744073709551615" {
		t.Errorf("labels %s", got)
	}
}

func labels(plan *configs.Plan) string {
	var points []string
	for _, p := range plan.Points {
		var values []string
		for _, l := range p.Labels {
			values = append(values, l.Value.String())
		}
		points = append(points, strings.Join(values, " "))
	}
	return strings.Join(points, "; ")
}

func TestPointsAreCasesTimesSweeps(t *testing.T) {
	const file = `
protocols: [{kind: phase-sync}]
cases: {lean: {nodes.layout: simple}, full: }
sweep: {traffic.load: [0.1, 2e-1], protocols.phase-sync.phases: 2..3}`
	for _, c := range []struct {
		args []string
		want string
	}{
		{nil, "lean 0.1 2; lean 0.1 3; lean 0.2 2; lean 0.2 3; full 0.1 2; full 0.1 3; full 0.2 2; full 0.2 3"},
		{[]string{"--set traffic.load=0.3"}, "lean 2; lean 3; full 2; full 3"},
		{[]string{"--set protocols=[]", "--set cases=null"}, "0.1; 0.2"},
		{[]string{"--sweep Traffic.Load=0,1", "--set cases=null"}, "0 2; 0 3; 1 2; 1 3"},
		{[]string{"--set sweep=null", "--sweep protocols.phase-sync.root=-2..-1,3"}, "lean -2; lean -1; lean 3; full -2; full -1; full 3"},
		{[]string{"--set sweep=null", "--set cases=null", "--sweep campaign.parts=[Switch],[proc, vns],[]"}, "[switch]; [proc, vns]; []"},
	} {
		if got := labels(load(t, file, c.args...)); got != c.want {
			t.Errorf("%v gives %s, want %s", c.args, got, c.want)
		}
	}
	e := load(t, file).Points[3].Experiment
	if e.Nodes.Layout != "simple" || e.Traffic.Load != 0.2 || e.Protocols[0].(*ordering.PhaseSync).Phases != 3 {
		t.Errorf("the fourth point is %+v", e)
	}
}

func TestLabelsAreTyped(t *testing.T) {
	plan := load(t, `
cases: {010: }
sweep: {topology.rank: ["03"], traffic.load: [5e-2], nodes.inner_links: [Yes], nodes.layout: [SIMPLE], name: [007]}`)
	for i, want := range []table.Cell{table.Text("010"), table.Int(3), table.Float(0.05), table.Bool(true), table.Text("simple"), table.Text("007")} {
		if got := plan.Points[0].Labels[i]; got.Value != want {
			t.Errorf("%s is %#v, want %#v", got.Name, got.Value, want)
		}
	}
}

func TestAMapReplacesItsSectionAndSetBeatsAll(t *testing.T) {
	const file = `
nodes: {layout: simple, spares: 1}
cases:
  dotted: {nodes.layout: switched}
  whole: {nodes.inner_links: true, nodes: {layout: switched}}
  own: {nodes.spares: 3}`
	spares := func(args ...string) (got []int) {
		for _, p := range load(t, file, args...).Points {
			got = append(got, p.Experiment.Nodes.Spares)
		}
		return got
	}
	for want, args := range map[[3]int][]string{
		{1, 0, 3}: nil,
		{2, 2, 2}: {"--set nodes.spares=9", "--set nodes.spares=2"},
		{0, 0, 0}: {"--set nodes.spares=null"},
		{4, 4, 4}: {"--set nodes={spares: 4}"},
		{5, 5, 5}: {"--sweep nodes.spares=5"},
		{7, 7, 7}: {"--set nodes={spares: 1}", "--sweep nodes.spares=7"},
		{6, 6, 6}: {"--sweep nodes={spares: 1}", "--set nodes.spares=6"},
	} {
		if got := spares(args...); !reflect.DeepEqual(got, want[:]) {
			t.Errorf("%v gives spares %v, want %v", args, got, want)
		}
	}
	if !load(t, file).Points[1].Experiment.Nodes.InnerLinks {
		t.Error("a section wiped out a dotted key of its own case")
	}
	if notes := load(t, file, "--sweep nodes.spares=5").Notes; len(notes) != 1 || !strings.Contains(notes[0].Text, "case own") {
		t.Errorf("notes %v", notes)
	}
}

func TestAKeyThatSomePointReadsIsFine(t *testing.T) {
	plan := load(t, "topology: {radix: 3}\nsweep: {topology.kind: [excess, debruijn]}")
	if a, b := plan.Points[0].Experiment.Topology, plan.Points[1].Experiment.Topology; a.Radix != 0 || b.Radix != 3 {
		t.Errorf("got %+v and %+v", a, b)
	}
	plan = load(t, `
cases: {chance: , fixed: {campaign.model: count, protocols: [{kind: phase-sync}]}}
sweep: {campaign.count: 1..2, protocols.phase-sync.phases: [5]}`)
	if got := labels(plan); got != "chance 1 5; chance 2 5; fixed 1 5; fixed 2 5" || len(plan.Notes) != 2 {
		t.Errorf("labels %s, notes %v", got, plan.Notes)
	}
}

func TestKeysReachIntoListsAndMaps(t *testing.T) {
	e := only(t, "faults: [{fail: [proc/3]}]", "--set faults.0.at=70", "--set nodes.overrides.-1.spares=2", "--set campaign.strike=90")
	if e.Script[0].At != 70 || *e.Nodes.Overrides[-1].Spares != 2 || e.Campaign.Strike != (faults.Strike{At: 90}) {
		t.Errorf("got %+v", e)
	}
	plan := load(t, "cases: {a: , b: {campaign.probability.link: 0.5}}")
	if a, b := plan.Points[0].Experiment.Campaign, plan.Points[1].Experiment.Campaign; a.ProbabilityByKind != nil || b.ProbabilityByKind["link"] != 0.5 {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestShared(t *testing.T) {
	plan := load(t, "nodes: {backups: auto}\nsweep: {topology.rank: 2..3}")
	for key, want := range map[string]string{"nodes.backups": "auto", "topology.rank": "", "campaign.count": "", "no.such": ""} {
		if got, ok := plan.Shared(key); got != want || ok != (want != "") {
			t.Errorf("%s is %q, %v", key, got, ok)
		}
	}
}

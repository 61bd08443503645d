package configs_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults"
)

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// checkRoundTrip checks that the resolved configuration is JSON and loads as the same plan.
func checkRoundTrip(t fataler, plan *configs.Plan) {
	t.Helper()
	config, err := plan.Config()
	if err != nil || !json.Valid(config) {
		t.Fatalf("config %s: %v", config, err)
	}
	again, err := tryLoad(string(config))
	if err != nil {
		t.Fatalf("%s is refused: %v", config, err)
	}
	if len(again.Points) != len(plan.Points) || !reflect.DeepEqual(again.Notes, plan.Notes) {
		t.Fatalf("%s gives %d points and notes %v, want %d and %v", config, len(again.Points), again.Notes, len(plan.Points), plan.Notes)
	}
	for i, want := range plan.Points {
		got := again.Points[i]
		if !reflect.DeepEqual(got.Labels, want.Labels) || canonical(got.Experiment) != canonical(want.Experiment) {
			t.Fatalf("%s gives\n%+v, want\n%+v", config, got, want)
		}
	}
	if second, _ := again.Config(); string(second) != string(config) {
		t.Fatalf("the config changes on its second round:\n%s\n%s", config, second)
	}
}

// canonical spells out an experiment, with no difference between nil and empty except where that has a meaning.
func canonical(e faults.Experiment) string {
	text, err := json.Marshal(e) //nolint:staticcheck // a file sets no field that holds a function
	if err != nil {
		panic(err)
	}
	return fmt.Sprint(strings.NewReplacer("[]", "null", "{}", "null").Replace(string(text)),
		e.Nodes.TunnelPairs == nil, e.Campaign.ProbabilityByKind == nil)
}

// Settings that interact: sections, keys inside them, and keys that only some kinds read.
var settings = [][]string{
	{"topology", "{kind: debruijn, radix: 2}", "{rank: 3}"},
	{"topology", "{kind: ring, size: 4}", "{kind: file, path: a.dot}"},
	{"topology.size", "2x3", "[5]"},
	{"topology.path", "a/b.dot", "a/c/d.dot"},
	{"traffic", "{pattern: hotspot, hotspots: 1}", "{burst_cycles: 9, burst_load: 0.5}"},
	{"traffic.pattern", "neighbor", "hotspot"},
	{"traffic.load", "saturation", "0.2"},
	{"traffic.burst_cycles", "0", "5"},
	{"traffic.packet_flits", "[5, 1]", "3"},
	{"traffic.packet_flits.2", "1", "0.5"},
	{"topology.kind", "excess", "DeBruijn", "mesh"},
	{"topology.radix", "2", "3"},
	{"nodes", "{layout: simple}", "{vns: 2, artificial_tunnels: node}"},
	{"nodes.artificial_tunnels", "none", "switch"},
	{"nodes.tunnel_pairs", "[[1, 2]]", "[]"},
	{"nodes.backups", "auto", "{3: proc/1}"},
	{"nodes.backups.2", "[proc/1]", "[]"},
	{"nodes.overrides.1.spares", "0", "1"},
	{"protocols", "[{kind: phase-sync}]", "[]"},
	{"protocols.phase-sync.root", "0", "1"},
	{"campaign", "{model: count, count: 0}", "{trials: 1e3}"},
	{"campaign.model", "count", "probability"},
	{"campaign.count", "1", "2"},
	{"campaign.probability", "0.5", "{link: 1e-3}"},
	{"campaign.probability.vns", "0", "1"},
	{"campaign.strike", "start", "5"},
}

func TestAnyPlanSurvivesItsConfig(t *testing.T) {
	loaded := 0
	rapid.Check(t, func(t *rapid.T) {
		some := func(most int) [][]string {
			return rapid.SliceOfNDistinct(rapid.SampledFrom(settings), 0, most, func(s []string) string { return s[0] }).Draw(t, "keys")
		}
		value := func(s []string) string { return rapid.SampledFrom(s[1:]).Draw(t, "value") }
		for range 10 {
			text := ""
			for _, s := range some(6) {
				if !strings.Contains(s[0], ".") {
					text += s[0] + ": " + value(s) + "\n"
				}
			}
			text += "cases:\n"
			for _, name := range []string{"a", "b"} {
				text += "  " + name + ":\n"
				for _, s := range some(2) {
					text += "    " + s[0] + ": " + value(s) + "\n"
				}
			}
			var args []string
			for _, s := range some(2) {
				args = append(args, "--sweep "+s[0]+"="+s[1]+", "+s[2])
			}
			for _, s := range some(2) {
				args = append(args, "--set "+s[0]+"="+value(s))
			}
			if plan, err := tryLoad(text, args...); err == nil {
				loaded++
				checkRoundTrip(t, plan)
			}
		}
	})
	if loaded < 100 {
		t.Errorf("only %d files were valid", loaded)
	}
}

func TestConfigKeepsAKeyThatOneSweptNumberLeadsTo(t *testing.T) {
	for _, sweep := range []string{"traffic.burst_cycles: [0, 20, 30]", "nodes.pool: [2, 3, 0]"} {
		plan, err := tryLoad("nodes: {backups: auto}\ntraffic: {burst_cycles: 9, burst_load: 0.5}\nsweep: {" + sweep + "}")
		if err != nil {
			t.Fatal(err)
		}
		checkRoundTrip(t, plan)
	}
}

func TestConfigHoldsOnlyKeysThatApply(t *testing.T) {
	config, _ := load(t, "campaign: {model: count, count: '2'}").Config()
	for text, want := range map[string]bool{`"count": 2`: true, `"trials": 1000`: true, `"probability"`: false, `"radix"`: false, `"tunnel_pairs"`: false} {
		if strings.Contains(string(config), text) != want {
			t.Errorf("%s should be there: %v, in %s", text, want, config)
		}
	}
}

func TestTheStarterNamesEveryKey(t *testing.T) {
	starter, _ := configs.FindExample("starter")
	if e := only(t, string(starter.Text)); !reflect.DeepEqual(e, faults.DefaultExperiment()) {
		t.Errorf("the starter does not show the defaults: %+v", e)
	}
	uncommented := regexp.MustCompile(`(?m)^( *)# ( *(- |[a-z_.]+:))`).ReplaceAllString(string(starter.Text), "$1$2")
	inFolder(t, map[string]string{"packets.csv": "0,1,2"})
	plan := load(t, uncommented, "--set nodes.artificial_tunnels=node", "--set network.switching=wormhole", "--sweep campaign.model=count,probability,lifetime",
		"--set campaign.mission=900cycles", "--set campaign.mttf=9000cycles", "--set campaign.mttr=90cycles", "--set campaign.groups.board.mttf=900cycles",
		"--set campaign.trials=null", "--set campaign.job=null", "--sweep nodes.pool=0,4", "--set verify.subject=recovery",
		"--sweep topology.kind=excess,debruijn,mesh,random-regular,file", "--case lean", "--sweep traffic.pattern=hotspot,trace")
	if e := plan.Points[0].Experiment; len(e.Script) != 3 || len(e.Protocols) != 1 {
		t.Errorf("with its examples switched on, the starter gives %+v", e)
	}

	config, _ := plan.Config()
	var top map[string]json.RawMessage
	if err := json.Unmarshal(config, &top); err != nil {
		t.Fatal(err)
	}
	delete(top, "cases")
	delete(top, "sweep")
	for name, value := range top {
		var section map[string]json.RawMessage
		keys := map[string]string{name: name}
		if json.Unmarshal(value, &section) == nil {
			clear(keys)
			for key := range section {
				keys[key] = name + "." + key
			}
		}
		keys["trials"] = "campaign.trials" // which the precision has displaced
		for key, dotted := range keys {
			if !strings.Contains(string(starter.Text), key+":") {
				t.Errorf("%s is missing from the starter", dotted)
			}
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, e := range configs.Examples() {
		f.Add(string(e.Text), "seed=2")
	}
	f.Add("name: \"\\e[31m\\x7f\\x85\\u2028\\uffff\"\ncases: {'<<': , '': }", "run={}")
	f.Fuzz(func(t *testing.T, text, set string) {
		plan, err := tryLoad(text, "--set "+set)
		switch {
		case err == nil && len(plan.Points) <= 100:
			checkRoundTrip(t, plan)
		case err != nil && !errors.As(err, new(*configs.Error)):
			t.Fatalf("an error without a place: %v", err)
		}
	})
}

package configs_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
)

func TestSizes(t *testing.T) {
	for text, want := range map[string][]int{
		"{kind: ring, size: 8}": {8}, "{kind: ring, size: [8]}": {8}, "{kind: mesh, size: [8]}": {8},
		"{kind: mesh, size: [8,4]}": {8, 4}, "{kind: Torus, size: 8x4}": {8, 4}, "{kind: mesh, size: 2 × 3 X 4}": {2, 3, 4},
	} {
		if got := only(t, "topology: "+text).Topology.Size; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %v", text, got)
		}
	}
	if got := labels(load(t, "topology: {kind: ring}", "--sweep topology.size=4..5,[6]")); got != "4; 5; [6]" {
		t.Errorf("labels %s", got)
	}
}

func TestPacketSizes(t *testing.T) {
	type mix = []switchnet.Size
	for text, want := range map[string]mix{
		"7": nil, "[7]": nil, "{7: 0.5}": nil,
		"[7, 1]":         {{Flits: 1, Weight: 1}, {Flits: 7, Weight: 1}},
		"[1, 7, 1]":      {{Flits: 1, Weight: 2}, {Flits: 7, Weight: 1}},
		"{7: .2, 1: .8}": {{Flits: 1, Weight: 0.8}, {Flits: 7, Weight: 0.2}},
	} {
		if got := only(t, "traffic: {packet_flits: "+text+"}").Traffic; got.PacketFlits != 7 || !reflect.DeepEqual(got.Sizes, want) {
			t.Errorf("%s gives %d and %v", text, got.PacketFlits, got.Sizes)
		}
	}
}

func TestTrafficKeys(t *testing.T) {
	e := only(t, "traffic: {pattern: hotspot, hotspots: \u22123, hotspot_share: 0.5, burst_cycles: 20, burst_load: 0.8, load: Saturation}")
	want := switchnet.DefaultTraffic()
	want.Pattern, want.Hotspots, want.HotspotShare, want.BurstCycles, want.BurstLoad = switchnet.Hotspot, []topology.Node{-3}, 0.5, 20, 0.8
	if !reflect.DeepEqual(e.Traffic, want) || !e.FindSaturation {
		t.Errorf("got %+v", e)
	}
	plan := load(t, "sweep: {traffic.pattern: [Neighbor], traffic.load: [0.2, saturation]}")
	if got := labels(plan); got != "neighbour 0.2; neighbour saturation" || plan.Points[0].Experiment.FindSaturation {
		t.Errorf("labels %s", got)
	}
}

func TestFlagsPickAmongAFilesTopologies(t *testing.T) {
	const file = "topology: {rank: 6, radix: 2, size: [8, 8]}\nsweep: {topology.kind: [debruijn, mesh, hypercube]}"
	mesh := topology.Spec{Kind: topology.Mesh, Rank: 2, Size: []int{8, 8}}
	for _, e := range []topology.Spec{
		load(t, file).Points[1].Experiment.Topology,
		only(t, file, "--set topology.kind=mesh").Topology,
		only(t, file, "--sweep topology.kind=mesh").Topology,
		only(t, "topology: {rank: 6}\ncases: {a: , B: {topology.kind: mesh, topology.size: 8x8}}", "--case b").Topology,
	} {
		if !reflect.DeepEqual(e, mesh) {
			t.Errorf("got %+v", e)
		}
	}
	checkRefused(t, "--set topology.rank=3", "not read", file, "--set topology.kind=mesh", "--set topology.rank=3")
	checkRefused(t, "x.yaml:1", "not read", "topology: {rank: 6}", "--set topology.kind=ring", "--set topology.size=8")
	checkRefused(t, "--case leen", `did you mean "lean"?`, "cases: {lean: , full: }", "--case leen")
	checkRefused(t, "--case lean", "no cases", "", "--case lean")
}

// inFolder makes files in a new working directory, and returns its path.
func inFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestPathsStartFromWhereTheyWereWritten(t *testing.T) {
	dir := inFolder(t, map[string]string{"lab/x.yaml": "topology: {kind: file}\nsweep: {topology.path: [nets/a/g.dot, nets/b/g.dot]}"})
	source, err := configs.Open("lab/x.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		flags        configs.Flags
		path, labels string
	}{
		{configs.Flags{}, "lab/nets/a/g.dot", "a/g.dot; b/g.dot"},
		{configs.Flags{Set: []string{"topology.path=g.dot"}}, "g.dot", ""},
		{configs.Flags{Sweep: []string{"topology.path=g.dot,lab/h.dot"}}, "g.dot", "g.dot; lab/h.dot"},
	} {
		plan, err := configs.Load(source, c.flags, configs.Builtin())
		if err != nil {
			t.Fatal(err)
		}
		if got := plan.Points[0].Experiment.Topology.Path; got != filepath.Join(dir, c.path) || labels(plan) != filepath.FromSlash(c.labels) {
			t.Errorf("%v gives %s and labels %s", c.flags, got, labels(plan))
		}
		if config, _ := plan.Config(); strings.Contains(string(config), dir) {
			t.Errorf("%v: the config tells where the files lie: %s", c.flags, config)
		}
		t.Chdir("lab")
		checkRoundTrip(t, plan)
		t.Chdir(dir)
	}
}

func TestPointsShareATrace(t *testing.T) {
	inFolder(t, map[string]string{"t.csv": "cycle,src,dst,flits,kind\n2000,1,2,3,read"})
	plan := load(t, "traffic: {pattern: trace}\ncases: {a: {traffic.trace: t.csv}, b: {traffic.trace: ./t.csv, traffic.packet_flits: 2}}")
	a, b := plan.Points[0].Experiment.Traffic.Trace, plan.Points[1].Experiment.Traffic.Trace
	if &a[0] != &b[0] || a[0].Flits != 3 || len(plan.Notes) != 2 {
		t.Errorf("got %v and %v, with notes %v", a, b, plan.Notes)
	}
}

func TestMistakesInOtherFiles(t *testing.T) {
	inFolder(t, map[string]string{
		"half.csv": "1,1,2\n1.5,1,2", "node.csv": "9,1,2\n\n5,1,4\n2,7,1", "big.csv": "1,1,2,16\n1,1,2,1000000001", "ok.csv": "1,1,2", "g.edges": "0 1\n1 2 0.5",
	})
	for says, name := range map[string]string{
		"half.csv:2: cycle: 1.5 is not":                                     "half.csv",
		"node.csv:3: the packet from 1 to 4 in cycle 5: there is no node 4": "node.csv",
		"big.csv:2: flits: 1000000001 is out of range":                      "big.csv",
		"none.csv: no such file":                                            "none.csv",
	} {
		checkRefused(t, "x.yaml:3", says, "traffic:\n  pattern: trace\n  trace: "+name)
	}
	checkRefused(t, "x.yaml:2", "one size, not a mix", "traffic: {pattern: trace, trace: ok.csv,\n  packet_flits: [1, 2]}")
	checkRefused(t, "x.yaml:3", "g.edges:2: ", "topology:\n  kind: file\n  path: g.edges")
}

func TestAddedNamesAreLikeTheOthers(t *testing.T) {
	builds := 0
	registry := configs.Builtin()
	registry.Topologies = []configs.Topology{{Kind: "loop", Reads: configs.Size, Build: func(s topology.Spec) (*topology.Graph, error) {
		builds++
		return topology.Spec{Kind: topology.Ring, Size: s.Size}.Build()
	}}}
	registry.Routings = []configs.Routing{{Name: "own-tree", Make: rule.Tree}}
	loadOwn := func(text string) (*configs.Plan, error) {
		return configs.Load(configs.Source{Name: "x.yaml", Text: []byte(text)}, configs.Flags{}, registry)
	}
	plan, err := loadOwn("topology: {kind: LOOP, size: 5}\nsweep: {nodes.spares: 0..2}")
	if err == nil {
		_, err = study.Inspect(t.Context(), plan.Points, study.Options{})
	}
	if err != nil || builds != 1 {
		t.Errorf("%d builds, %v", builds, err)
	}
	refused := func(text, says string) {
		t.Helper()
		if _, err := loadOwn(text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %s", text, err, says)
		}
	}
	refused("topology: {kind: lop}", "did you mean loop?")
	refused("topology: {kind: loop}", "topology.size is missing")
	refused("topology: {kind: loop, size: 5, rank: 3}", "not read under `kind: loop`")
	refused("network: {routing: own-tre}", "did you mean own-tree?")
	for _, name := range []switchnet.Routing{"tree", "Own", ""} {
		registry.Routings[0].Name = name
		refused("", "a name of its own, in lower case")
	}
}

package configs_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/faults/study"
)

// checkRefused looks for the mistake in loading and then in the study, as the commands do.
func checkRefused(t *testing.T, place, says, text string, args ...string) {
	t.Helper()
	plan, err := tryLoad(text, args...)
	if err == nil {
		_, err = study.Run(t.Context(), plan.Points, study.Options{})
		err = plan.Explain(err)
	}
	var mistake *configs.Error
	if !errors.As(err, &mistake) || mistake.String() != place || !strings.Contains(mistake.Problem, says) {
		t.Errorf("%.200q %v\n got %v\nwant %s: ...%s...", text, args, err, place, says)
	}
}

func TestMistakesInAFile(t *testing.T) {
	for _, c := range []struct {
		line       int
		says, text string
	}{
		// Keys.
		{2, "did you mean topology.rank?", "topology:\n  rnak: 3"},
		{2, "did you mean topology.rank?", "topology:\nrank: 3"},
		{1, "write `topology: {rank: ...}`", "topology.rank: 3"},
		{1, "space after the colon", "topology: {rank:3}"},
		{3, "first given on line 2", "topology:\n  rank: 2\n  Rank: 3"},
		{3, "duplicate key", "nodes:\n  overrides: {1: {spares: 1},\n    +1: {spares: 2}}"},
		{3, "duplicate key", "cases:\n  a:\n  a:"},
		{2, "did you mean protocols.phase-sync.phases?", "protocols:\n- {kind: phase-sync, phase: 3}"},
		{3, "did you mean nodes.layout?", "cases:\n  a:\n    nodes.layuot: simple"},
		{2, "did you mean traffic.load?", "sweep:\n  traffic.lod: [0.1]"},
		{2, "top level", "cases:\n  a: {sweep: {seed: 1..2}}"},
		// Keys that nothing reads, and keys that must be there.
		{2, "use `model: count`", "campaign:\n  count: 3"},
		{2, "use `weights: random`", "protocols:\n- {kind: ghs, weight_seed: 2, weights: unit}"},
		{2, "use `weights: random`", "protocols:\n- {kind: shortest-paths, weights: Unit, weight_seed: 1}"},
		{2, "use `registers: safe`", "protocols:\n- {kind: bakery, registers: atomic, max_garbage: 3}"},
		{2, "use `model: probability`", "campaign:\n  probability: 0.1\n  model: count\n  count: 1"},
		{3, "did you mean count?", "campaign:\n  count: 3\n  model: cout"},
		{3, "not read", "cases:\n  a: {campaign.model: count, campaign.count: 1}\n  b: {campaign.count: 2}"},
		{2, "use `kind: debruijn`", "sweep:\n  topology.radix: 2..3"},
		{1, "artificial_tunnels: switch", "nodes: {tunnel_pairs: [[2, -2]]}"},
		{2, "no protocol", "sweep:\n  protocols.phase-sync.phases: 2..3"},
		{1, "campaign.count is missing", "campaign: {model: count}"},
		{1, "topology.radix is missing", "topology: {kind: debruijn}"},
		{1, "needs a kind", "protocols: [phase-sync]"},
		{1, "topology.size is missing", "topology: {kind: torus}"},
		{1, "topology.path is missing", "topology: {kind: file}"},
		{1, "traffic.trace is missing", "traffic: {pattern: trace}"},
		{2, "not read under `kind: mesh`", "topology: {kind: mesh, size: [2, 2],\n  rank: 3}"},
		{1, "use `kind: mesh` or `kind: torus` or `kind: ring`", "topology: {size: [2, 2]}"},
		{1, "use `kind: file`", "topology: {weights: ignore}"},
		{2, "did you mean mesh?", "topology: {size: [2, 2],\n  kind: mehs}"},
		{1, "remove the %YAML line", "%YAML 2.0\n---\nseed: 1"},
		{1, "use `switching: wormhole`", "network: {router: ideal}"},
		{1, "use `pattern: hotspot`", "traffic: {hotspots: [1]}"},
		{1, "use `pattern: trace`", "traffic: {trace: t.csv}"},
		{1, "without `burst_cycles`", "traffic: {burst_load: 0.5}"},
		{1, "traffic.load is not read under `pattern: trace`", "traffic: {pattern: trace, trace: t.csv, load: 0.1}"},
		// Values.
		{1, "as in [8, 8], or [8]", "topology: {kind: mesh, size: 8}"},
		{2, "write [8,8]", "topology:\n  size: 8,8\n  kind: mesh"},
		{1, "expected a whole number", "topology: {kind: ring, size: 0x10}"},
		{1, "list is empty", "traffic: {pattern: hotspot, hotspots: []}"},
		{1, "no size", "traffic: {packet_flits: []}"},
		{1, "duplicate key", "traffic: {packet_flits: {5: 1, 05: 2}}"},
		{2, "in brackets", "traffic:\n  packet_flits: 1,5"},
		{1, "the path of a file", "topology: {kind: file, path: [a.dot]}"},
		{1, "write 2 or 3", "topology: {rank: 2.7}"},
		{2, "value is missing", "topology:\n  rank:"},
		{1, "expected a number", "traffic: {load: .nan}"},
		{1, "expected a number", "costs: {link: inf}"},
		{1, "did you mean saturation?", "traffic: {load: saturated}"},
		{1, "too large", "traffic: {load: 1e999}"},
		{1, "percentage", "traffic: {load: 5%}"},
		{1, "expected a whole number", "seed: 0x10"},
		{1, "too large", "run: {cycles: 4294967297}"},
		{1, "from 0 up", "seed: -1"},
		{1, "or null for the default", "network: {route_cycles: -1}"},
		{1, "true or false", "nodes: {inner_links: 1}"},
		{1, "did you mean auto?", "nodes: {backups: atuo}"},
		{1, "did you mean start?", "campaign: {strike: sart}"},
		{2, "needs brackets", "campaign:\n  parts: switch, link"},
		{2, "value is missing", "campaign:\n  parts:"},
		{1, "list of 2 values", "nodes: {artificial_tunnels: node, tunnel_pairs: [2, -2]}"},
		{1, "write 2 or 3", "topology: {rank: 2.5}\nsweep: {topology.rank: [2, 3]}"},
		// Commas.
		{2, "write 0.05", "traffic:\n  load: 0,05"},
		{1, "write 0.05", "traffic: {load: 0,05}"},
		{1, "write 0.05", "sweep: {traffic.load: [0,05]}"},
		{1, "write 0.1", "sweep: {traffic.load: [0,1, 0,2]}"},
		{1, "write 0.5", "sweep: {traffic.load: [0,5]}"},
		{1, "swept twice", "sweep: {costs.link: [0,1,0,2]}"},
		{2, "write 10_000", "run:\n  cycles: 10,000"},
		{1, "10_000", "run: {cycles: 10.000}"},
		{1, "write 10_000", "run: {cycles: 10 000}"},
		// YAML.
		{1, "expected an experiment", "hello"},
		{2, "not tabs", "topology:\n\trank: 3"},
		{5, "line up the keys", "seed: 1\ntopology:\n  kind: excess\n  rank: 3\n nodes: 1\nname: x"},
		{3, "close the list", "seed: 1\nfaults:\n  - {fail: [proc/3\nname: x\nrun: {}"},
		{2, "UTF-8", "seed: 1\n# caf\xe9 au lait\nname: a"},
		{3, "define it first", "seed: 1\n\nname: *a\nrun: {}"},
		{2, "no-break space", "seed: 1\nname:\u00a0x\nrun: {}"},
		{1, "code fence", "```yaml\nseed: 1\n```"},
		{2, "second document", "seed: 1\n---\nseed: 2"},
		{4, "is empty", "faults:\n- fail:\n  - proc/3\n  - ~"},
		{1, "its own anchor", "faults: &a [*a]"},
		{1, "tag", "name: !!binary aGk="},
		// Sweeps.
		{1, "no values", "sweep: {seed: []}"},
		{1, "write 2..5", "sweep: {seed: 5..2}"},
		{1, "whole numbers", "sweep: {traffic.load: 0.1..0.5}"},
		{1, "over a map", "sweep: {traffic: {load: [0.1]}}"},
		{2, "has no keys", "campaign: {probability: 0.1}\nsweep: {campaign.probability.link: [0.2]}"},
		// Found by the packages that use the values.
		{2, "use a rank from 1 to", "topology:\n  rank: 40"},
		{4, "did you mean switch/0T?", "faults:\n- fail:\n  - proc/3\n  - switch/0X"},
		{4, "did you mean proc/3(0)?", "nodes:\n  backups:\n    3: [proc/1]\n    2: [proc/9]"},
		{3, "outside the run", "faults:\n- fail: [proc/3]\n  at: 99999"},
		{3, "(with case=b)", "cases:\n  a:\n  b: {nodes.layout: hybird}"},
		{4, "out of range", "sweep:\n  traffic.load:\n  - 0.5\n  - 7"},
		{3, "out of range", "protocols:\n- kind: phase-sync\n  phases: 1"},
		{1, "weight of size 5 is 0", "traffic: {packet_flits: {5: 0}}"},
		{3, "no node 9", "traffic:\n  pattern: hotspot\n  hotspots: 9"},
		{2, "square number", "topology: {rank: 3}\ntraffic: {pattern: transpose}"},
		{2, "needs coordinates", "seed: 1\nnetwork: {routing: dimension-order}"},
		{3, "raise network.buffer_flits", "seed: 1\nnetwork:\n  buffer_flits: 2"},
	} {
		checkRefused(t, fmt.Sprint("x.yaml:", c.line), c.says, c.text)
	}
}

func TestMistakesInAFlag(t *testing.T) {
	for flag, says := range map[string]string{
		"--set rank=3":                        "did you mean topology.rank?",
		"--set topology.rank":                 "there is no `=`",
		"--set topology.rank=":                "has no value",
		"--set topology.rank=40":              "use a rank from 1 to",
		"--set topology.rnak=null":            "did you mean topology.rank?",
		"--set topology..rank=3":              "is not a key",
		"--set campaign.count=3":              "use `model: count`",
		"--set campaign.parts=[switch":        "close the list",
		"--set faults.0.at=3":                 "no such item",
		"--set cases.a.seed=3":                "as a whole",
		"--set protocols.phase-sync.phases=3": "no protocol",
		"--sweep traffic.load=0,05":           "write 0.05",
		"--sweep traffic.load=":               "no values",
		"--sweep nodes.layout=simple,hybird":  "did you mean hybrid?",
	} {
		checkRefused(t, flag, says, "topology: {rank: 2}", flag)
	}
	checkRefused(t, "--sweep seed=3", "swept twice", "", "--sweep seed=2", "--sweep seed=3")
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	keys := func(n int) (s string) {
		for i := range n {
			s += fmt.Sprintf("k%d: 1, ", i)
		}
		return s
	}
	checkRefused(t, "x.yaml:6", "aliases expand", bomb)
	checkRefused(t, "x.yaml:1", "limit of 1 MiB", strings.Repeat("#", configs.MaxFileBytes+1))
	checkRefused(t, "x.yaml:1", "nested deeper", "name: "+strings.Repeat("[", 40)+strings.Repeat("]", 40))
	checkRefused(t, "x.yaml:1", "nested deeper", "name: "+strings.Repeat("[", 100_000))
	checkRefused(t, "x.yaml:1", "limit of 100000 points", "sweep: {seed: 1..1e9}")
	checkRefused(t, "x.yaml:3", "limit of 100000 points", "sweep:\n  seed: 1..1000\n  run.cycles: 1..1000\n  run.warmup: 1..1000")
	checkRefused(t, "x.yaml:1", "limit of 32 keys", "sweep: {"+keys(33)+"}")
	checkRefused(t, "x.yaml:1", "limit of 256 keys", "cases: {a: {"+keys(257)+"}}")
	checkRefused(t, "x.yaml:1", "values in all", "sweep: {seed: 1..1e5}\nfaults: [{fail: ["+strings.Repeat("proc/3, ", 300)+"]}]")
}

package configs_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/configs"
	"github.com/tritnet/tritnet/configs/internal/tracefile"
	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults/study"
)

// What is allocated in all bounds both the peak of memory and the work.
func TestRefusalsAllocateLittle(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(12 << 30))
	folder := t.TempDir()
	var traces []string
	for i := range 9 {
		traces = append(traces, filepath.Join(folder, fmt.Sprint(i, ".csv")))
		if err := errors.Join(os.WriteFile(traces[i], nil, 0o600), os.Truncate(traces[i], tracefile.MaxBytes)); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		text, want string
		megabytes  uint64
	}{
		{"topology: {rank: 40}", "use a rank from 1 to 12", 2},
		{"sweep: {seed: 1..1e9}", "limit of 100000 points", 2},
		{"name: {" + strings.Repeat("a,", configs.MaxFileBytes/2-8) + "}", "commas, colons", 4},
		{"name: {" + strings.Repeat("a,", tree.MaxMarks-2) + "}", "duplicate key", 100},
		{"name:\n" + strings.Repeat("- aaaa\n", 20_000) + "  x: [\n", "this line or a later one", 20},
		{"a: &a " + strings.Repeat("X", 500_000) + "\nb: [" + strings.Repeat("{*a : 1}, ", 1000) + "]", "aliases expand", 50},
		{"name: " + strings.Repeat("X", 500_000) + "\nsweep: {seed: 1..1e4}", "values in all", 20},
		{"sweep: {topology.rank: 2..41, seed: 1..2500}", "rank=41", 10},
		{"sweep: {topology.rank: 8..10, seed: 1..30000}", "the tables of the result", 20},
		{"topology: {kind: ring}\nsweep: {topology.size: 3..100000}", "GiB of memory", 100},
		{"topology: {rank: 8}\nsweep: {nodes.spares: 0..99, nodes.vns: 1..16}", "the machines", 100},
		{"run: {window: 1}\nsweep: {seed: 1..1000}", "the tables of the result", 60},
		{"topology: {rank: 12}\nnodes: {vns: 64}", "links, which is the limit", 2},
		{"topology: {kind: hypercube, rank: 19}\nnodes: {spares: 256}", "devices, past the limit", 2},
		{"topology: {rank: 12}\nnetwork: {virtual_channels: 32}", "buffers, and at most", 2},
		{"topology: {rank: 9}\nnetwork: {buffer_flits: 4096}\nrun: {cycles: 1e6}", "x.yaml:2: network.buffer_flits: this may need", 2},
		{"topology: {rank: 11}\nprotocols: [{kind: bakery}]", "x.yaml:2: protocols.bakery: this may need", 2},
		{"traffic: {pattern: trace}\nsweep: {traffic.trace: ['" + strings.Join(traces, "', '") + "']}", "the traces together", 2},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		plan, err := configs.Load(configs.Source{Name: "x.yaml", Text: []byte(c.text)}, configs.Flags{Command: "run"}, configs.Builtin())
		if err == nil {
			_, err = study.Run(t.Context(), plan.Points, study.Options{})
			err = plan.Explain(err)
		}
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; err == nil || !strings.Contains(err.Error(), c.want) || used > c.megabytes {
			t.Errorf("%.70q: after %d MB, of %d allowed, got %v; want %q", c.text, used, c.megabytes, err, c.want)
		}
	}
}

func TestALongSweepWithinTheLimitsLoads(t *testing.T) {
	text := "topology: {kind: ring}\ncases: {a: , b: {nodes.spares: 1}}\nsweep: {seed: 1..11, topology.size: 3..102}"
	plan, err := configs.Load(configs.Source{Name: "x.yaml", Text: []byte(text)}, configs.Flags{Command: "run"}, configs.Builtin())
	if err != nil || len(plan.Points) != 2200 {
		t.Fatal(err)
	}
}

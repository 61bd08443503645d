package configs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/internal/goal"
)

func TestASweepReadsEachScheduleOnce(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"a.goal": "num_ranks 1 rank 0 { calc 1 }", "b.goal": "num_ranks 2 rank 0 { calc 1 } rank 1 { }"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source := Source{"e.yaml", []byte("workload: {kind: goal}\nsweep: {workload.path: [a.goal, b.goal], workload.cycle_ns: [1, 2]}"), dir}
	p, err := Load(source, Flags{}, Registry{})
	if err != nil {
		t.Fatal(err)
	}
	of := func(point int) *goal.Schedule { return p.Points[point].Experiment.Workload.Schedule }
	if of(0) != of(1) || of(2) != of(3) || of(0).Ranks() != 1 || of(2).Ranks() != 2 {
		t.Errorf("%p %p %p %p", of(0), of(1), of(2), of(3))
	}
	if err := os.Truncate(filepath.Join(dir, "b.goal"), goal.MaxBytes); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(source, Flags{}, Registry{}); err == nil || !strings.Contains(err.Error(), "together are past the limit of 4 GB") {
		t.Error(err)
	}
}

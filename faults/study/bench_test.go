package study

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/virtualnode"
)

// BenchmarkTwoCores times whole studies, from the points to the tables, on one core and on two in turn.
// It reports the ratio of the shortest times, and needs an idle machine.
func BenchmarkTwoCores(b *testing.B) {
	if runtime.NumCPU() < 2 {
		b.Skip("there is only one core")
	}
	sweep := func(count int, vary func(e *faults.Experiment, i int)) (points []Point) {
		for i := range count {
			e := faults.DefaultExperiment()
			vary(&e, i)
			points = append(points, Point{Experiment: e})
		}
		return points
	}
	campaign := func(trials int64, vary func(*faults.Experiment)) []Point {
		e := fig15()
		e.Campaign.Trials = trials
		vary(&e)
		return byLayout(e, virtualnode.Layouts()[1:]...)
	}
	for _, c := range []struct {
		name, command string
		points        []Point
	}{
		{"loads", "run", sweep(10, func(e *faults.Experiment, i int) { e.Topology.Rank, e.Traffic.Load = 4, float64(i+1)/10 })},
		{"ranks", "run", sweep(12, func(e *faults.Experiment, i int) { e.Topology.Rank, e.Seed = 3+i/3, uint64(i) })},
		{"seeds", "run", sweep(600, func(e *faults.Experiment, i int) { e.Seed = uint64(i) })},
		{"campaign", "campaign", campaign(150, func(*faults.Experiment) {})},
		{"short-trials", "campaign", campaign(2000, func(e *faults.Experiment) { e.Protocols, e.Run.Warmup, e.Run.Cycles = nil, 100, 400 })},
		{"long-trials", "campaign", campaign(4, func(e *faults.Experiment) { e.Topology.Rank = 5 })},
	} {
		b.Run(c.name, func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
			var seconds [2][]float64
			for b.Loop() {
				for i := range seconds {
					runtime.GOMAXPROCS(1 + i)
					began := time.Now()
					must(commands[c.command](b.Context(), c.points, Options{}))
					seconds[i] = append(seconds[i], time.Since(began).Seconds())
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slices.Min(seconds[0]), "s-one-core")
			b.ReportMetric(slices.Min(seconds[0])/slices.Min(seconds[1]), "x-two-cores")
		})
	}
}

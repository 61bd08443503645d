package faults

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkWorkloadCost times a flit-hop of each workload, in turn with uniform traffic in packets of the same size or of 5 flits.
func BenchmarkWorkloadCost(b *testing.B) {
	nanos := func(e Experiment) float64 {
		p, err := NewPlan(e)
		if err != nil {
			b.Fatal(err)
		}
		var emulator Emulator
		began := time.Now()
		r, err := emulator.Run(b.Context(), p, Record{})
		if err != nil {
			b.Fatal(err)
		}
		return float64(time.Since(began)) / float64(r.Total.FlitHops)
	}
	for _, c := range []struct {
		kind              WorkloadKind
		bytes, iterations int64
	}{{AllReduce, 65536, 5}, {AllReduce, 16, 10}, {AllToAll, 80, 10}, {AllToAll, 16, 10}, {Stencil, 4096, 20}, {Stencil, 16, 1000}, {Broadcast, 4096, 100}} {
		b.Run(fmt.Sprint(c.kind, "/", c.bytes), func(b *testing.B) {
			uniform := DefaultExperiment()
			uniform.Topology.Rank, uniform.Traffic.Load, uniform.Run.Cycles = 5, 0.2, 30_000
			job := uniform
			job.Traffic.Load, job.Workload.Kind, job.Workload.Bytes, job.Workload.Iterations = 0, c.kind, c.bytes, c.iterations
			uniform.Traffic.PacketFlits = min(5, job.Network.FlitsOf(c.bytes))
			ratio := 0.0
			for b.Loop() {
				ratio += nanos(job) / nanos(uniform)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ratio/float64(b.N), "x-uniform")
		})
	}
}

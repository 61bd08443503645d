package faults

import (
	"math"

	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

func histogramsOf(n *switchnet.Network) (h switchnet.Histograms) {
	h.Merge(n.Delays())
	return h
}

// Figures are the sampled figures of the measured cycles.
type Figures struct {
	Offered, Accepted table.Estimate // flits per terminal per cycle
	Delays            [switchnet.Delays]Distribution
	// Per packet that arrived:
	Hops, Tunnels            table.Estimate
	TunnelShare, EscapeShare table.Estimate
}

// Distribution describes a delay, in cycles. Without packets, all of it is NaN.
type Distribution struct {
	Mean, P50, P90, P95, P99 table.Estimate
	Max                      float64
}

// Capacity is the unit of load over some cycles: a flit per terminal in each.
func (p *Plan) Capacity(cycles switchnet.Cycle) float64 {
	return float64(len(p.Machine.Hardware().Terminals)) * float64(cycles)
}

// ProcessorCycles is the time that all processors have in some cycles.
func (p *Plan) ProcessorCycles(cycles switchnet.Cycle) float64 {
	return float64(p.Machine.Count(virtualnode.ProcessorClass)) * float64(cycles)
}

// TrafficSums adds up the traffic of independent units: the trials of a campaign, or the batches of a run.
type TrafficSums struct {
	Offered, Accepted                 stats.Ratio
	Delays                            [switchnet.Delays]stats.Ratio
	Hops, Tunnels, Tunnelled, Escaped stats.Ratio
}

func (s *TrafficSums) ratios() [9]*stats.Ratio {
	return [...]*stats.Ratio{
		&s.Offered, &s.Accepted,
		&s.Delays[switchnet.Latency], &s.Delays[switchnet.SourceWait], &s.Delays[switchnet.NetworkTime], &s.Hops, &s.Tunnels, &s.Tunnelled, &s.Escaped,
	}
}

// Add counts one unit, whose capacity is that of Plan.Capacity.
func (s *TrafficSums) Add(t switchnet.Tally, capacity float64) {
	s.Offered.Add(float64(t.OfferedFlits), capacity)
	s.Accepted.Add(float64(t.AcceptedFlits), capacity)
	perPacket := func(r *stats.Ratio, sum int64) { r.Add(float64(sum), float64(t.Traffic.Delivered)) }
	perPacket(&s.Delays[switchnet.Latency], t.LatencyCycles)
	perPacket(&s.Delays[switchnet.SourceWait], t.WaitCycles)
	perPacket(&s.Delays[switchnet.NetworkTime], t.LatencyCycles-t.WaitCycles)
	perPacket(&s.Hops, t.Hops)
	perPacket(&s.Tunnels, t.Tunnels)
	perPacket(&s.Tunnelled, t.Tunnelled)
	perPacket(&s.Escaped, t.Escaped)
}

// Merge adds the units of other sums.
func (s *TrafficSums) Merge(o *TrafficSums) {
	others := o.ratios()
	for i, r := range s.ratios() {
		r.Merge(*others[i])
	}
}

// Percentiles says which quantiles of which delays to estimate, since their intervals are costly. The others are NaN.
type Percentiles func(d switchnet.Delay, q float64) bool

// AllPercentiles leaves none out.
func AllPercentiles(switchnet.Delay, float64) bool { return true }

// Figures estimates the figures from the delays of all packets, and a count by unit of the delays that exceed x.
func (s *TrafficSums) Figures(all *switchnet.Histograms, wanted Percentiles, above func(d switchnet.Delay, x switchnet.Cycle) stats.Ratio) Figures {
	f := Figures{
		Offered: s.Offered.Estimate(), Accepted: s.Accepted.Estimate(), Hops: s.Hops.Estimate(), Tunnels: s.Tunnels.Estimate(),
		TunnelShare: s.Tunnelled.Share(), EscapeShare: s.Escaped.Share(),
	}
	for d := range switchnet.Delay(switchnet.Delays) {
		h, largest := &all[d], math.NaN()
		if h.Count() > 0 {
			largest = float64(h.Quantile(1))
		}
		percentile := func(q float64) table.Estimate {
			if h.Count() == 0 || !wanted(d, q) {
				return stats.Alone(math.NaN())
			}
			return stats.Quantile(q, int(h.Quantile(q)), int(largest), func(x int) stats.Ratio { return above(d, switchnet.Cycle(x)) })
		}
		f.Delays[d] = Distribution{s.Delays[d].Estimate(), percentile(0.5), percentile(0.9), percentile(0.95), percentile(0.99), largest}
	}
	return f
}

// Figures gives the intervals of a single run by batch means. The run needs Record.Figures.
// A deadlocked run has no intervals. Delays have none if the run is saturated, or too short for its queues.
func (r *Result) Figures(p *Plan) Figures {
	if r.Saturation.FromProbe() {
		return *r.Saturation.figures
	}
	network := p.lasting(r.MeasuredCycles).queueing()
	network.Load = r.Load
	edges := r.batchEdges(network)
	var sums TrafficSums
	for i, to := range edges[1:] {
		sums.Add(to.Tally.Since(edges[i].Tally), p.Capacity(to.Cycle-edges[i].Cycle))
	}
	stretch, bounded := network.Skew(r.Measured, sums.Delays[switchnet.Latency].Estimate(), r.Total.Traffic.Dropped > 0)
	if r.Saturated() || !bounded {
		var whole TrafficSums
		whole.Add(r.Measured, 0)
		sums.Delays, edges = whole.Delays, []*Snapshot{edges[0], edges[len(edges)-1]}
	}
	f := sums.Figures(&r.Delays, AllPercentiles, func(d switchnet.Delay, x switchnet.Cycle) (above stats.Ratio) {
		for i, to := range edges[1:] {
			before, after := &edges[i].Delays[d], &to.Delays[d]
			packets := after.Count() - before.Count()
			above.Add(float64(packets-after.AtMost(x)+before.AtMost(x)), float64(packets))
		}
		return above
	})
	for d := range f.Delays {
		d := &f.Delays[d]
		for _, e := range [...]*table.Estimate{&d.Mean, &d.P50, &d.P90, &d.P95, &d.P99} {
			e.High += float64((stretch - 1) * (e.High - e.Value))
		}
	}
	if r.Stranded > 0 {
		f.DropUnbounded(float64(r.Stranded) / float64(r.Stranded+r.Measured.Traffic.Delivered))
	}
	return f
}

// DropUnbounded removes the delays that depend on the slowest share of the packets.
func (f *Figures) DropUnbounded(share float64) {
	for _, d := range [...]*Distribution{&f.Delays[switchnet.Latency], &f.Delays[switchnet.SourceWait]} {
		for _, figure := range []struct {
			estimate *table.Estimate
			ignores  float64
		}{{&d.Mean, 0}, {&d.P50, 0.5}, {&d.P90, 0.1}, {&d.P95, 0.05}, {&d.P99, 0.01}} {
			if share >= figure.ignores {
				*figure.estimate = stats.Alone(math.NaN())
			}
		}
	}
}

// batchEdges returns the snapshots between which the batches lie.
func (r *Result) batchEdges(network queueing.Setup) (edges []*Snapshot) {
	if r.Deadlock != nil || len(r.Batches) <= queueing.MaxBatches {
		return []*Snapshot{&r.Batches[0], &r.Batches[len(r.Batches)-1]}
	}
	stride := queueing.MaxBatches / network.Batches(r.Measured, r.Trend)
	for i := 0; i <= queueing.MaxBatches; i += stride {
		edges = append(edges, &r.Batches[i])
	}
	return edges
}

package faults

import (
	"math"

	"github.com/tritnet/tritnet/faults/stats"
	"github.com/tritnet/tritnet/switchnet"
)

// Figures are the sampled figures of the measured cycles.
type Figures struct {
	Offered, Accepted       stats.Estimate // flits per switch per cycle
	LatencyMean, LatencyP99 stats.Estimate // cycles
}

// Capacity is the unit of load over some cycles: a flit per switch in each.
func (p *Plan) Capacity(cycles switchnet.Cycle) float64 {
	return float64(p.Machine.Hardware().Switches) * float64(cycles)
}

// Figures gives the intervals of a single run by batch means. The run needs Record.Figures.
// Batches must be long beside a packet's life to be independent, so a short run has no
// intervals, and nor has the latency of a saturated run, which never levels off.
func (r *Result) Figures(p *Plan) Figures {
	const fewest, lives = 4, 10 // batches, and mean latencies in one of them
	count := batches
	if m := r.Measured; !r.Saturated && m.Traffic.Delivered > 0 {
		life := float64(m.LatencyCycles) / float64(m.Traffic.Delivered)
		for count >= fewest && float64(p.Run.Cycles) < float64(count)*lives*life {
			count /= 2
		}
	}
	if count < fewest || p.Run.Cycles < batches {
		count = 1
	}
	each := func(do func(from, to *Snapshot)) {
		for i, size := 0, batches/count; i < batches; i += size {
			do(&r.Batches[i], &r.Batches[i+size])
		}
	}
	var offered, accepted, latency stats.Ratio
	each(func(from, to *Snapshot) {
		batch, capacity := to.Tally.Since(from.Tally), p.Capacity(to.Cycle-from.Cycle)
		offered.Add(float64(batch.OfferedFlits), capacity)
		accepted.Add(float64(batch.AcceptedFlits), capacity)
		latency.Add(float64(batch.LatencyCycles), float64(batch.Traffic.Delivered))
	})
	p99 := percentile99(&r.Latencies, func(x switchnet.Cycle) (above stats.Ratio) {
		each(func(from, to *Snapshot) {
			packets := to.Latencies.Count() - from.Latencies.Count()
			above.Add(float64(packets-to.Latencies.AtMost(x)+from.Latencies.AtMost(x)), float64(packets))
		})
		return above
	})
	f := Figures{offered.Estimate(), accepted.Estimate(), latency.Estimate(), p99}
	if r.Saturated {
		f.LatencyMean, f.LatencyP99 = stats.Alone(f.LatencyMean.Value), stats.Alone(p99.Value)
	}
	return f
}

// percentile99 estimates that of all latencies. above counts those over x in independent groups.
func percentile99(all *switchnet.Histogram, above func(x switchnet.Cycle) stats.Ratio) stats.Estimate {
	if all.Count() == 0 {
		return stats.Alone(math.NaN())
	}
	return stats.Quantile(0.99, int(all.Quantile(0.99)), int(all.Quantile(1)), func(x int) stats.Ratio {
		return above(switchnet.Cycle(x))
	})
}

package faults

import (
	"math"

	"github.com/tritnet/tritnet/faults/stats"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Delay is a packet's latency or one of its two parts.
type Delay int

// The delays.
const (
	Latency     Delay = iota // from creation to the tail's arrival
	SourceWait               // up to the head's last departure from the source
	NetworkTime              // the rest

	// Delays counts them.
	Delays = 3
)

// Histograms holds each delay of some packets.
type Histograms [Delays]switchnet.Histogram

func (h *Histograms) merge(o *Histograms) {
	for d := range h {
		h[d].Merge(&o[d])
	}
}

func histogramsOf(n *switchnet.Network) (h Histograms) {
	h.merge(&Histograms{Latency: *n.Latencies(), SourceWait: *n.Waits(), NetworkTime: *n.Transits()})
	return h
}

// Figures are the sampled figures of the measured cycles.
type Figures struct {
	Offered, Accepted stats.Estimate // flits per switch per cycle
	Delays            [Delays]Distribution
	// Per packet that arrived:
	Hops, Tunnels            stats.Estimate
	TunnelShare, EscapeShare stats.Estimate
}

// Distribution describes a delay, in cycles. Without packets, all of it is NaN.
type Distribution struct {
	Mean, P50, P90, P95, P99 stats.Estimate
	Max                      float64
}

// Capacity is the unit of load over some cycles: a flit per switch in each.
func (p *Plan) Capacity(cycles switchnet.Cycle) float64 {
	return float64(p.Machine.Hardware().Switches) * float64(cycles)
}

// ProcessorCycles is the time that all processors have in some cycles.
func (p *Plan) ProcessorCycles(cycles switchnet.Cycle) float64 {
	return float64(p.Machine.Count(virtualnode.ProcessorClass)) * float64(cycles)
}

// TrafficSums adds up the traffic of independent units: the trials of a campaign, or the batches of a run.
type TrafficSums struct {
	Offered, Accepted                 stats.Ratio
	Delays                            [Delays]stats.Ratio
	Hops, Tunnels, Tunnelled, Escaped stats.Ratio
}

func (s *TrafficSums) ratios() [9]*stats.Ratio {
	return [...]*stats.Ratio{
		&s.Offered, &s.Accepted,
		&s.Delays[Latency], &s.Delays[SourceWait], &s.Delays[NetworkTime], &s.Hops, &s.Tunnels, &s.Tunnelled, &s.Escaped,
	}
}

func (s *TrafficSums) add(t switchnet.Tally, capacity float64) {
	s.Offered.Add(float64(t.OfferedFlits), capacity)
	s.Accepted.Add(float64(t.AcceptedFlits), capacity)
	perPacket := func(r *stats.Ratio, sum int64) { r.Add(float64(sum), float64(t.Traffic.Delivered)) }
	perPacket(&s.Delays[Latency], t.LatencyCycles)
	perPacket(&s.Delays[SourceWait], t.WaitCycles)
	perPacket(&s.Delays[NetworkTime], t.LatencyCycles-t.WaitCycles)
	perPacket(&s.Hops, t.Hops)
	perPacket(&s.Tunnels, t.Tunnels)
	perPacket(&s.Tunnelled, t.Tunnelled)
	perPacket(&s.Escaped, t.Escaped)
}

func (s *TrafficSums) merge(o *TrafficSums) {
	others := o.ratios()
	for i, r := range s.ratios() {
		r.Merge(*others[i])
	}
}

// figures needs the delays of all packets, and a count by unit of those that exceed x.
func (s *TrafficSums) figures(all *Histograms, above func(d Delay, x switchnet.Cycle) stats.Ratio) Figures {
	f := Figures{
		Offered: s.Offered.Estimate(), Accepted: s.Accepted.Estimate(), Hops: s.Hops.Estimate(), Tunnels: s.Tunnels.Estimate(),
		TunnelShare: s.Tunnelled.Share(), EscapeShare: s.Escaped.Share(),
	}
	for d := range Delay(Delays) {
		h, largest := &all[d], math.NaN()
		if h.Count() > 0 {
			largest = float64(h.Quantile(1))
		}
		percentile := func(q float64) stats.Estimate {
			if h.Count() == 0 {
				return stats.Alone(math.NaN())
			}
			return stats.Quantile(q, int(h.Quantile(q)), int(largest), func(x int) stats.Ratio { return above(d, switchnet.Cycle(x)) })
		}
		f.Delays[d] = Distribution{s.Delays[d].Estimate(), percentile(0.5), percentile(0.9), percentile(0.95), percentile(0.99), largest}
	}
	return f
}

// Figures gives the intervals of a single run by batch means. The run needs Record.Figures.
// A deadlocked run has no intervals, and nor have the delays of a saturated one, which never level off,
// or of one whose queues are too long for it.
func (r *Result) Figures(p *Plan) Figures {
	edges := r.batchEdges(p)
	var sums TrafficSums
	for i, to := range edges[1:] {
		sums.add(to.Tally.Since(edges[i].Tally), p.Capacity(to.Cycle-edges[i].Cycle))
	}
	stretch, bounded := r.skew(p, sums.Delays[Latency].Estimate())
	if r.Saturated() || !bounded {
		var whole TrafficSums
		whole.add(r.Measured, 0)
		sums.Delays, edges = whole.Delays, []*Snapshot{edges[0], edges[len(edges)-1]}
	}
	f := sums.figures(&r.Delays, func(d Delay, x switchnet.Cycle) (above stats.Ratio) {
		for i, to := range edges[1:] {
			before, after := &edges[i].Delays[d], &to.Delays[d]
			packets := after.Count() - before.Count()
			above.Add(float64(packets-after.AtMost(x)+before.AtMost(x)), float64(packets))
		}
		return above
	})
	for d := range f.Delays {
		d := &f.Delays[d]
		for _, e := range [...]*stats.Estimate{&d.Mean, &d.P50, &d.P90, &d.P95, &d.P99} {
			e.High += float64((stretch - 1) * (e.High - e.Value))
		}
	}
	return f
}

// skew returns by how much the upper margins of a run's delays must grow, and false if none would do.
//
// The noise of a busy queue grows about with the square of its length, so a run that happens to see
// short queues also understates its margin. The upper bound is therefore the true length from which
// the one seen would lie just one margin below.
func (r *Result) skew(p *Plan, latency stats.Estimate) (stretch float64, bounded bool) {
	m, c := r.Measured, &p.Network
	packets := float64(m.Traffic.Delivered)
	flits, hop := float64(m.AcceptedFlits)/packets, float64(c.LinkCycles+c.SwitchCycles)
	if c.Switching == switchnet.StoreAndForward {
		hop += flits - 1
	}
	queueing := latency.Value - flits - hop*float64(m.Hops)/packets
	// After drops, the margin holds their resends, which are no queue.
	share := (latency.High - latency.Value) / (queueing + flits)
	if !(queueing > flits/2 && share > 0) || r.Total.Traffic.Dropped > 0 {
		return 1, true
	}
	// A queue with a mean wait w forgets its length in about 4 w w / flits cycles.
	const forgettings = 100
	wait := float64(m.WaitCycles) / packets
	wait = max(wait, (queueing-wait)*packets/float64(m.Hops))
	if share > 0.25 || float64(p.Run.Cycles) < forgettings*4*wait*wait/flits {
		return 1, false
	}
	return math.Pow((1-math.Sqrt(1-4*share))/(2*share), 2), true
}

// batchEdges cuts the measured cycles into batches that are long enough to be independent.
// It makes only one if it cannot make four.
func (r *Result) batchEdges(p *Plan) (edges []*Snapshot) {
	const fewest, lives = 4, 10 // batches, and mean latencies in one of them
	count, memory := batches, burstMemory(&p.Traffic, r.Load)
	if m := r.Measured; !r.Saturated() && m.Traffic.Delivered > 0 {
		memory += float64(m.LatencyCycles) / float64(m.Traffic.Delivered)
	}
	if r.Trend == Wandering {
		count = fewest
	}
	for count >= fewest && float64(p.Run.Cycles) < float64(count)*lives*memory {
		count /= 2
	}
	if count < fewest || p.Run.Cycles < batches || r.Deadlock != nil {
		return []*Snapshot{&r.Batches[0], &r.Batches[len(r.Batches)-1]}
	}
	for i := 0; i <= batches; i += batches / count {
		edges = append(edges, &r.Batches[i])
	}
	return edges
}

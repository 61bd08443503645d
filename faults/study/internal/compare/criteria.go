package compare

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
)

// criterion is a measure that ranks designs, such as cost.
type criterion struct {
	name string
	// order says how design i of a group stands to design j in some trials.
	order func(g *Group, t *pairedTrials, i, j int) order
}

// These are the criteria whose leads have ranges.
var (
	leastCost           = criterion{"cost", (*Group).costOrder}
	leastFailure        = underFaults(criterion{"failure probability", (*Group).failureOrder})
	leastUnavailability = lower("unavailability", (*Design).unavailability)
	leastLatency        = ofAllPackets(lowerBy(table.LeastLead, "latency", (*Design).latency))
)

const costCriterion = 0

var criteria = []criterion{
	costCriterion: leastCost,
	lower("switch degree", func(d *Design) *table.Estimate {
		return new(stats.Exactly(float64(d.Plan.Machine.MaxDegree(switchnet.Switch))))
	}),
	lower("VNS degree", func(d *Design) *table.Estimate {
		return new(stats.Exactly(float64(d.Plan.Machine.MaxDegree(switchnet.VNS))))
	}),
	underFaults(higher("fatal set", func(d *Design) *table.Estimate { return new(d.fatalSize()) })),
	leastFailure, leastUnavailability,
	underFaults(criterion{"performance", (*Group).performanceOrder}),
	leastLatency,
	higher("delivery", func(d *Design) *table.Estimate { return openShare(d.Delivered) }),
	ofAllPackets(lower("relay time", func(d *Design) *table.Estimate { return openShare(d.Relay) })),
	ofAllPackets(higherBy(table.LeastLead, "saturation", func(d *Design) *table.Estimate { return d.Throughput })),
	lowerBy(table.LeastLead, "median completion", medianCompletion),
	lowerBy(table.LeastLead, "late completion", lateCompletion),
	jobsFinished,
}

// higherBy is a criterion of which more is better, by at least a share of the larger figure. Designs that both lack the figure tie.
func higherBy(share float64, name string, figure func(*Design) *table.Estimate) criterion {
	return criterion{name, func(g *Group, _ *pairedTrials, i, j int) order {
		ours, theirs := figure(g.Designs[i]), figure(g.Designs[j])
		if ours == nil && theirs == nil {
			return same
		}
		a, b := OrNaN(ours), OrNaN(theirs)
		return signBeyond(share*max(a.Value, b.Value), unpairedDifference(a, b))
	}}
}

func lowerBy(share float64, name string, figure func(*Design) *table.Estimate) criterion {
	c := higherBy(share, name, figure)
	return criterion{name, func(g *Group, t *pairedTrials, i, j int) order { return c.order(g, t, j, i) }}
}

func higher(name string, figure func(*Design) *table.Estimate) criterion {
	return higherBy(0, name, figure)
}

func lower(name string, figure func(*Design) *table.Estimate) criterion {
	return lowerBy(0, name, figure)
}

// underFaults is a criterion that a design with a blind routing lacks. It may be ahead or behind in it.
func underFaults(c criterion) criterion {
	return criterion{c.name, func(g *Group, t *pairedTrials, i, j int) order {
		if t.blind(i, j) {
			return unsure
		}
		return c.order(g, t, i, j)
	}}
}

// ofAllPackets is a criterion in which a design that loses packets is behind one that loses none, since it carries less.
func ofAllPackets(c criterion) criterion {
	return criterion{c.name, func(g *Group, t *pairedTrials, i, j int) order {
		switch a, b := g.Designs[i].LosesPackets, g.Designs[j].LosesPackets; {
		case a && !b:
			return worse
		case b && !a:
			return better
		}
		return c.order(g, t, i, j)
	}}
}

// OrNaN returns NaN for a figure that was not measured.
func OrNaN(e *table.Estimate) table.Estimate {
	if e == nil {
		return stats.Alone(math.NaN())
	}
	return *e
}

func (d *Design) latency() *table.Estimate { return bounded(d.Latency, d.Outcome == "saturated") }

// bounded gives the latency of a saturated run, which only grows with the run, a lower bound.
func bounded(latency *table.Estimate, saturated bool) *table.Estimate {
	if saturated {
		return &table.Estimate{Value: latency.Value, Low: latency.Value, High: math.Inf(1)}
	}
	return latency
}

// openShare gives a share without an interval the bounds that are certain: it is above 0 and below 1.
func openShare(share *table.Estimate) *table.Estimate {
	if share == nil || !math.IsNaN(share.Low) || math.IsNaN(share.Value) {
		return share
	}
	return &table.Estimate{Value: share.Value, Low: math.Nextafter(0, 1), High: math.Nextafter(1, 0)}
}

// order is how one design stands to another on one criterion.
type order int8

const (
	unsure order = iota // the difference is within noise, or was not measured
	same                // exactly, or within table.LeastLead
	better
	worse
)

// sign reads the interval of a difference in a figure of which more is better. A NaN bound rules nothing out.
func sign(difference table.Estimate) order {
	switch {
	case difference.Low > 0:
		return better
	case difference.High < 0:
		return worse
	case difference.Low == 0 && difference.High == 0:
		return same
	}
	return unsure
}

// signBeyond is sign for a difference that is a tie if it is surely smaller than least.
func signBeyond(least float64, difference table.Estimate) order {
	switch {
	case -least < difference.Low && difference.High < least:
		return same
	case math.Abs(difference.Value) < least:
		return unsure
	}
	return sign(difference)
}

// reverse returns the order as the other design sees it, or for a figure of which less is better.
func (o order) reverse() order {
	switch o {
	case better:
		return worse
	case worse:
		return better
	}
	return o
}

// verdict says whether one design beats another: it is no worse on any criterion, and better on one.
type verdict int8

const (
	no      verdict = iota
	perhaps         // it is ahead on some criterion and behind on none, but some are within noise
	yes
)

// beats judges a design by its orders on every criterion. Noise never makes a yes.
func beats(orders []order) verdict {
	switch {
	case slices.Contains(orders, worse) || !slices.Contains(orders, better):
		return no
	case slices.Contains(orders, unsure):
		return perhaps
	}
	return yes
}

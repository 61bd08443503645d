package study

import (
	"math"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

func summaryFields(p *faults.Plan, r *faults.Result) table.Fields {
	traffic, m, messages := r.Total.Traffic, r.Measured, r.Total.Messages
	deadlock := table.DeadlockCycle.Null()
	if r.Deadlock != nil {
		deadlock = table.DeadlockCycle.Of(int64(r.End)).Show(table.DeadlockCycle)
	}
	figures, used := r.Figures(p), usage{r.Usage, p.Machine, int64(r.MeasuredCycles)}
	var limit table.Fields
	packets := packetFields(traffic)
	if r.Saturation == nil { // after a search, they would only describe a run at the load that it found
		packets.Show(table.Generated, table.Delivered, table.Lost, table.Pending)
	} else {
		limit = table.SaturationLoad.Of(r.Saturation.Load)
		if r.Load == 0 { // a throughput of 0 would read as a finding
			figures.Offered, figures.Accepted = stats.Alone(math.NaN()), stats.Alone(math.NaN())
		}
	}
	return table.Join(
		table.Outcome.Of(r.Outcome()),
		deadlock,
		limit,
		packets,
		table.FlitHops.Of(r.Total.FlitHops),
		table.LinkRetries.Of(r.Total.LinkRetries),
		trafficFields(figures),
		table.LeastServed.Of(r.LeastServed(p)).If(r.Complete(p)),
		used.summaryFields(r.RelayCycles),
		boundFields(p, r, used),
		lossFields(traffic),
		table.RunDelivered.Of(ratio(traffic.Delivered, traffic.Generated)),
		table.Dropped.Of(traffic.Dropped),
		table.Resent.Of(traffic.Resent),
		table.MeasuredCycles.Of(int64(r.MeasuredCycles)),
		table.MeasuredPackets.Of(m.Traffic.Delivered),
		table.Steady.Of(r.Trend == queueing.Steady).If(r.Trend != queueing.Unjudged),
		table.Tunnelled.Of(m.Tunnelled),
		table.Escaped.Of(m.Escaped),
		table.ProtocolPackets.Of(messages.Generated),
		table.ProtocolLost.Of(messages.LostTotal()),
		survivesField(p, r.Service),
		table.NodesServed.Of(int64(r.Serving.NodesServed)),
		table.PerformanceAtEnd.Of(float64(r.Serving.Performance)),
		table.Settled.Of(r.Settled),
		table.Recovered.Of(r.Recovered()),
		table.Shortfall.Of(r.Shortfall).If(!r.Recovered()),
		table.LastArrival.Of(int64(r.LastArrival)).If(r.LastArrival != faults.NotYet),
		table.CyclesRun.Of(int64(r.End)),
		longMessageFields(r.LongMessages),
		spanFields(r.Spans),
	)
}

func spanFields(s faults.Spans) table.Fields {
	return table.Join(
		table.RouteCycles.Of(int64(s.Route)).If(s.Lease > 0),
		table.LeaseCycles.Of(int64(s.Lease)).If(s.Lease > 0),
		table.SettleCycles.Of(int64(s.Settle)),
	)
}

// longMessageFields reach the terminal only if a trace had such messages.
func longMessageFields(m switchnet.LongMessages) table.Fields {
	fields := table.Join(
		table.LongMessages.Of(m.Offered),
		table.LongMessagesDelivered.Of(m.Delivered),
		table.MessageLatencyMean.Of(ratio(m.LatencyCycles, m.Delivered)),
		table.MessageLatencyMax.Of(int64(m.LatencyMax)).If(m.Delivered > 0),
	)
	if m.Offered > 0 {
		fields.Show(table.LongMessages, table.LongMessagesDelivered, table.MessageLatencyMean, table.MessageLatencyMax)
	}
	return fields
}

// boundFields shows the terminal what limits the load that a search has found.
func boundFields(p *faults.Plan, r *faults.Result, used usage) table.Fields {
	if r.Bound == nil {
		links := used.busiest(virtualnode.SwitchLinkClass, virtualnode.NodeLinkClass)
		return table.Join(table.ThroughputBound.Null(), table.Bottleneck.Of(used.linkName(links)).If(links.max > 0))
	}
	fields := table.Join(table.ThroughputBound.Of(r.Bound.Load), table.Bottleneck.Of(p.Machine.Name(r.Bound.Bottleneck)))
	if r.Saturation != nil {
		fields.Show(table.ThroughputBound, table.Bottleneck)
	}
	return fields
}

package study

import (
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
)

var delayColumns = [switchnet.Delays]table.Delay{
	switchnet.Latency: table.Latency, switchnet.SourceWait: table.SourceWait, switchnet.NetworkTime: table.NetworkTime,
}

// trafficFields are the columns about the measured cycles that runs and campaigns share.
func trafficFields(f faults.Figures) table.Fields {
	row := table.Join(table.Offered.Of(f.Offered), table.Accepted.Of(f.Accepted))
	for delay, d := range f.Delays {
		c := &delayColumns[delay]
		row = table.Join(row, c.Mean.Of(d.Mean), c.P50.Of(d.P50), c.P90.Of(d.P90), c.P95.Of(d.P95), c.P99.Of(d.P99), c.Max.Of(d.Max))
	}
	return table.Join(row,
		table.HopsMean.Of(f.Hops),
		table.TunnelsMean.Of(f.Tunnels),
		table.TunnelShare.Of(f.TunnelShare),
		table.EscapeShare.Of(f.EscapeShare),
	)
}

func pairFields(p *faults.Plan, pair switchnet.Pair, cycles switchnet.Cycle) table.Fields {
	nodes := p.Machine.Nodes()
	return table.Join(
		table.FlowSource.Of(int64(nodes[pair.From].Number)),
		table.FlowDestination.Of(int64(nodes[pair.To].Number)),
		table.FlowOffered.Of(ratio(pair.OfferedFlits, int64(cycles))),
		table.FlowAccepted.Of(ratio(pair.AcceptedFlits, int64(cycles))),
		table.FlowLatency.Of(ratio(pair.LatencyCycles, pair.Packets)),
		table.FlowLatencyMax.Of(float64(pair.LatencyMax)).If(pair.Packets > 0),
	)
}

func packetFields(l switchnet.Ledger) table.Fields {
	return table.Join(table.Generated.Of(l.Generated), table.Delivered.Of(l.Delivered), table.Lost.Of(l.LostTotal()), table.Pending.Of(l.Pending()))
}

func lossFields(l switchnet.Ledger) table.Fields {
	return table.Join(
		table.LostSenderDied.Of(l.Lost[switchnet.SenderDied]),
		table.LostNodeLost.Of(l.Lost[switchnet.NodeLost]),
		table.LostNoRoute.Of(l.Lost[switchnet.NoRoute]),
	)
}

// phaseRows returns a row for each phase that some trial had, unless the trials are not divided.
func phaseRows(phased bool, totals *[faults.Phases]aggregate.PhaseTotals) (rows []table.Fields) {
	for phase := range faults.Phase(faults.Phases) {
		if t := &totals[phase]; phased && t.Cycles.Units > 0 {
			rows = append(rows, phaseFields(phase, t))
		}
	}
	return rows
}

// runPhases is phaseRows for one run or one trial.
func runPhases(p *faults.Plan, r *faults.Result) []table.Fields {
	var totals [faults.Phases]aggregate.PhaseTotals
	for phase := range totals {
		totals[phase].Add(p, 0, &r.Phases[phase])
	}
	return phaseRows(r.Phased, &totals)
}

func phaseFields(phase faults.Phase, t *aggregate.PhaseTotals) table.Fields {
	f := t.FiguresWith(func(d switchnet.Delay, q float64) bool { return d == switchnet.Latency && (q == 0.5 || q == 0.99) })
	latency, delivered := f.Delays[switchnet.Latency], t.Delivered.Within(0, 1)
	return table.Join(
		table.TrafficPhase.Of(phase.String()),
		table.PhaseTrials.Of(t.Cycles.Units),
		table.PhaseCyclesMean.Of(t.Cycles.Estimate()),
		table.Offered.Of(f.Offered),
		table.Accepted.Of(f.Accepted),
		table.DeliveredShare.Of(delivered),
		table.Latency.Mean.Of(latency.Mean),
		table.Latency.P50.Of(latency.P50),
		table.Latency.P99.Of(latency.P99),
		table.Latency.Max.Of(latency.Max),
	)
}

func (b *builder) addPhases(point int, rows []table.Fields) {
	if b.options.asked(table.TrafficPhasesTable) {
		b.declare(table.TrafficPhasesTable, point, phaseFields(faults.Healthy, new(aggregate.PhaseTotals)))
	}
	for _, row := range rows {
		b.add(table.TrafficPhasesTable, point, row)
	}
}

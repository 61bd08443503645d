package study

import (
	"context"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Run emulates each point once, with its scripted faults. Its tables are summary, nodes,
// recovery, timeline if it was asked for, one for each protocol, and notes.
func Run(ctx context.Context, points []Point, o Options) (table.Set, error) {
	r, err := newReport(points, runTables(points, o), (*faults.Plan).CheckEmulation)
	if err != nil {
		return nil, err
	}
	run := func(ctx context.Context, e *faults.Emulator, point int64) (*faults.Result, error) {
		p := r.plans[point]
		return e.Run(ctx, p, faults.Record{Figures: true, Timeline: o.wantsTimeline(p.Run)})
	}
	err = inOrder(ctx, o, int64(len(points)), run, func(point int64, result *faults.Result) { r.addRun(int(point), result) })
	if err != nil {
		return nil, err
	}
	return r.finish(), nil
}

// Replay reruns one trial of each point's campaign. Its tables are events, and then those of Run.
func Replay(ctx context.Context, points []Point, trial int64, o Options) (table.Set, error) {
	hasTrial := func(p *faults.Plan) error {
		if trial < 0 || trial >= p.Campaign.Trials {
			return topology.Refuse("--replay", "the campaign has no trial %d; use one from 0 to %d, or raise campaign.trials",
				trial, p.Campaign.Trials-1)
		}
		return nil
	}
	r, err := newReport(points, append([]string{"events"}, runTables(points, o)...),
		(*faults.Plan).CheckEmulation, (*faults.Plan).CheckCampaign, hasTrial)
	if err != nil {
		return nil, err
	}
	replay := func(ctx context.Context, e *faults.Emulator, point int64) (*faults.Result, error) {
		p := r.plans[point]
		return e.Trial(ctx, p, trial, faults.Record{Figures: true, Timeline: o.wantsTimeline(p.Run), Log: true})
	}
	err = inOrder(ctx, o, int64(len(points)), replay, func(point int64, result *faults.Result) {
		for _, e := range result.Log {
			r.add("events", int(point),
				table.Show("cycle", table.Int(e.Cycle)), table.Show("event", table.Text(string(e.Kind))), table.Show("detail", table.Text(e.Text)))
		}
		r.addRun(int(point), result)
		r.note(int(point), r.plans[point].CampaignNotes()...)
	})
	if err != nil {
		return nil, err
	}
	return r.finish(), nil
}

func (o Options) wantsTimeline(run faults.Run) bool {
	return o.Timeline || o.Table == "timeline" || run.Window > 0
}

func runTables(points []Point, o Options) []string {
	names := []string{"summary", "nodes", "recovery"}
	if slices.ContainsFunc(points, func(p Point) bool { return o.wantsTimeline(p.Experiment.Run) }) {
		names = append(names, "timeline")
	}
	return names
}

func (r *report) addRun(point int, result *faults.Result) {
	p := r.plans[point]
	r.note(point, p.Notes...)
	if !result.Settled {
		r.note(point, virtualnode.Note{Key: "run.settle", Text: "the run ended before news, packets and protocols came to rest"})
	}
	r.add("summary", point, summaryFields(p, result)...)
	healthy := p.Serve(nil)
	for a, flow := range result.Flows {
		r.add("nodes", point, append(nodeFields(p, switchnet.Address(a), healthy, result.Service),
			table.Show("sent", table.Int(flow.Sent)), table.Show("received", table.Int(flow.Received)))...)
	}
	r.declare("recovery", point, recoveryFields(p, faults.Recovery{})...)
	for _, recovery := range result.Recoveries {
		r.add("recovery", point, recoveryFields(p, recovery)...)
	}
	for _, w := range result.Timeline {
		r.add("timeline", point, windowFields(p, w)...)
	}
	for _, protocol := range result.Protocols {
		r.add(protocol.Kind, point, protocolFields(protocol)...)
	}
}

func summaryFields(p *faults.Plan, r *faults.Result) []table.Field {
	outcome := "ok"
	if r.Saturated {
		outcome = "saturated"
	}
	f, traffic, m, messages := r.Figures(p), r.Total.Traffic, r.Measured, r.Total.Messages
	return row(
		fields(
			table.Show("outcome", table.Text(outcome)),
			table.Show("generated", table.Int(traffic.Generated)),
			table.Show("delivered", table.Int(traffic.Delivered)),
			table.Show("lost", table.Int(traffic.LostTotal())),
			table.Show("pending", table.Int(traffic.Pending())),
			table.Keep("flit_hops", table.Int(r.Total.FlitHops)),
		),
		sampled("offered", f.Offered, table.Float).as("offered"),
		sampled("accepted", f.Accepted, table.Float).as("accepted"),
		sampled("latency_mean", f.LatencyMean, table.Float).as("latency"),
		sampled("latency_p99", f.LatencyP99, table.Float).as("p99"),
		lossFields(traffic.Lost),
		fields(
			table.Keep("delivered_share", mean(traffic.Delivered, traffic.Generated)),
			table.Keep("dropped", table.Int(traffic.Dropped)),
			table.Keep("resent", table.Int(traffic.Resent)),
			table.Keep("measured_packets", table.Int(m.Traffic.Delivered)),
			table.Keep("tunnelled", table.Int(m.Tunnelled)),
			table.Keep("escaped", table.Int(m.Escaped)),
			table.Keep("protocol_packets", table.Int(messages.Generated)),
			table.Keep("protocol_packets_lost", table.Int(messages.LostTotal())),
			table.Keep("survives", table.Bool(r.Service.Survives)),
			table.Keep("nodes_served", table.Int(r.Service.NodesServed)),
			table.Keep("performance", table.Performance(float64(r.Service.Performance))),
			table.Keep("settled", table.Bool(r.Settled)),
			table.Show("recovered", table.Bool(r.Recovered())),
			table.Keep("shortfall", table.Text(r.Shortfall).If(!r.Recovered())),
			table.Keep("cycles_run", table.Int(r.End)),
		),
	)
}

func lossFields(lost [switchnet.Causes]int64) (columns []table.Field) {
	for cause, packets := range lost {
		name := strings.ReplaceAll(switchnet.Cause(cause).String(), " ", "_")
		columns = append(columns, table.Keep("lost_"+name, table.Int(packets)))
	}
	return columns
}

func recoveryFields(p *faults.Plan, r faults.Recovery) []table.Field {
	span := func(cycles switchnet.Cycle) table.Cell { return table.Int(cycles).If(cycles != faults.NotYet) }
	return fields(
		table.Show("at", table.Int(r.At)),
		table.Keep("detected_cycles", span(r.Detected)).As("detected"),
		table.Keep("rerouted_cycles", span(r.Rerouted)).As("rerouted"),
		table.Keep("recovery_cycles", span(r.Recovered)).As("recovery"),
		table.Show("dropped", table.Int(r.Dropped)),
		table.Show("resent", table.Int(r.Resent)),
		table.Show("lost", table.Int(r.Lost)),
		table.Show("fail", table.Text(p.Names(r.Fail))),
		table.Show("repair", table.Text(p.Names(r.Repair))),
	)
}

func windowFields(p *faults.Plan, w faults.Window) []table.Field {
	capacity, traffic := p.Capacity(w.Cycles), w.Tally.Traffic
	return fields(
		table.Show("cycle", table.Int(w.Start)),
		table.Keep("cycles", table.Int(w.Cycles)),
		table.Show("offered", table.Float(float64(w.Tally.OfferedFlits)/capacity)),
		table.Show("accepted", table.Float(float64(w.Tally.AcceptedFlits)/capacity)),
		table.Keep("latency_mean", mean(w.Tally.LatencyCycles, traffic.Delivered)).As("latency"),
		table.Keep("generated", table.Int(traffic.Generated)),
		table.Show("delivered", table.Int(traffic.Delivered)),
		table.Show("dropped", table.Int(traffic.Dropped)),
		table.Show("lost", table.Int(traffic.LostTotal())),
		table.Keep("tunnelled", table.Int(w.Tally.Tunnelled)),
		table.Show("backlog", table.Int(w.Backlog)),
		table.Keep("nodes_served", table.Int(w.NodesServed)).As("served"),
		table.Show("performance", table.Performance(float64(w.Performance))),
	)
}

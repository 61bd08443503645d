package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/sample"
	"github.com/tritnet/tritnet/faults/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Campaign runs each point's trials with random faults. Its tables are campaign, one for each
// protocol, findings and notes. Its memory does not grow with the number of trials.
func Campaign(ctx context.Context, points []Point, o Options) (table.Set, error) {
	r, err := newReport(points, o, (*faults.Plan).CheckEmulation, (*faults.Plan).CheckCampaign)
	if err != nil {
		return nil, err
	}
	for _, name := range CampaignTables() {
		r.table(name)
	}
	// The trials of all points form one list of jobs, so no worker waits for a point to end.
	firstJob := make([]int64, len(points)+1)
	for i, p := range r.plans {
		firstJob[i+1] = firstJob[i] + p.Campaign.Trials
	}
	locate := func(job int64) (point int, trial int64) {
		next, _ := slices.BinarySearch(firstJob, job+1)
		return next - 1, job - firstJob[next-1]
	}
	mayDeadlock := slices.ContainsFunc(r.plans, func(p *faults.Plan) bool { return p.Network.DeadlockAvoidance == switchnet.NoAvoidance })
	var block, all faults.Totals
	err = jobs[*faults.Result]{
		total: firstJob[len(points)],
		plan: func(job int64) *faults.Plan {
			point, _ := locate(job)
			return r.plans[point]
		},
		compute: func(ctx context.Context, e *faults.Emulator, job int64) (*faults.Result, error) {
			point, trial := locate(job)
			return e.Trial(ctx, r.plans[point], trial, faults.Record{})
		},
		take: func(job int64, result *faults.Result) {
			point, trial := locate(job)
			block.Add(r.plans[point], trial, result)
			last := job+1 == firstJob[point+1]
			if last || block.Trials == sample.BlockTrials {
				all.Merge(&block)
				block = faults.Totals{}
			}
			if last {
				r.addCampaign(point, &all, mayDeadlock)
				all = faults.Totals{}
			}
		},
	}.do(ctx, o)
	if err != nil {
		return nil, err
	}
	return r.finish(), nil
}

func (r *report) addCampaign(point int, t *faults.Totals, mayDeadlock bool) {
	p := r.plans[point]
	r.note(point, p.Notes...)
	r.note(point, p.TrafficNotes()...)
	r.note(point, p.CampaignNotes()...)
	columns := campaignFields(p, t)
	// A second label or the deadlocks take the room of two columns, so that the comparison stays one table.
	cramped := len(r.points[point].Labels) > 1 || mayDeadlock
	for i, c := range columns {
		if cramped && (c.Name == "cost" || c.Name == "recovery_cycles_mean") {
			columns[i].Heading = ""
		}
	}
	r.add("campaign", point, columns...)
	for _, protocol := range t.Protocols {
		r.add(protocol.Kind, point, protocolTotalFields(t.Trials, protocol)...)
		r.table(protocol.Kind).Detail = true
	}
	r.declare("findings", point, findingFields(faults.Finding{})...)
	for _, f := range t.Findings {
		r.add("findings", point, findingFields(f)...)
	}
	if t.FindingCount > faults.MaxFindings {
		r.note(point, virtualnode.Note{Key: "campaign", Text: fmt.Sprintf(
			"only the first %d of %d findings are listed", faults.MaxFindings, t.FindingCount)})
	}
}

func findingFields(f faults.Finding) []table.Field {
	return fields(table.Show("trial", table.Int(f.Trial)), table.Show("finding", table.Text(f.Text)))
}

func campaignFields(p *faults.Plan, t *faults.Totals) []table.Field {
	share := func(name string, hits int64) estimate {
		return sampled(name, stats.Proportion(hits, t.Trials), table.Float)
	}
	m := p.Machine
	nodes, processors := float64(len(m.Nodes())), float64(m.Count(virtualnode.ProcessorClass))
	lost := int64(0)
	for _, packets := range t.Lost {
		lost += packets
	}
	deadlocked := share("deadlocked_share", t.Deadlocked)
	if t.Deadlocked > 0 {
		deadlocked.as("deadlocked")
	}
	return row(
		fields(
			table.Show("cost", table.Float(m.Cost(p.Costs))),
			table.Show("trials", table.Int(t.Trials)),
			table.Keep("survived", table.Int(t.Survived)),
		),
		share("survival", t.Survived).as("survival").withBounds(),
		share("failure_probability", t.Trials-t.Survived),
		fields(table.Keep("exact", table.Bool(false))),
		sampled("nodes_served_mean", t.NodesServed.Within(0, nodes), table.Float),
		sampled("performance_mean", t.Performance.Within(0, processors), table.Performance).as("perf"),
		fields(table.Show("recovered", table.Int(t.Recovered))),
		share("recovered_share", t.Recovered),
		sampled("delivered_share", t.DeliveredShare.Within(0, 1), table.Float).as("delivered"),
		headed(trafficFields(t.Figures()), map[string]string{"latency_mean": "latency"}),
		sampled("relay_share", t.RelayShare.Estimate(), table.Float),
		share("saturated_share", t.Saturated),
		deadlocked,
		sampled("rerouted_cycles_mean", t.Rerouting.Estimate(), table.Float),
		sampled("recovery_cycles_mean", t.Recovery.Estimate(), table.Float).as("recovery"),
		fields(
			table.Show("violations", table.Int(t.Violations)),
			table.Keep("findings", table.Int(t.FindingCount)),
			table.Keep("first_failure", table.Int(t.FirstFailure).If(t.Survived < t.Trials)),
			table.Keep("generated", table.Int(t.Generated)),
			table.Keep("delivered", table.Int(t.Delivered)),
			table.Keep("lost", table.Int(lost)),
			table.Keep("pending", table.Int(t.Generated-t.Delivered-lost)),
		),
		lossFields(t.Lost),
		fields(table.Keep("flit_hops", table.Int(t.FlitHops))),
	)
}

package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/saturation"
	"github.com/tritnet/tritnet/faults/scene"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Run emulates each point once, with its scripted faults. Its tables are summary, workload, saturation and deadlock
// where they apply, nodes, recovery, timeline if it was asked for, links, vns and processors if they are small
// or were asked for, flows if it was asked for, one for each protocol, and notes.
func Run(ctx context.Context, points []Point, o Options) (table.Set, error) {
	b, err := newBuilder("run", points, o, (*faults.Plan).CheckEmulation)
	if err != nil {
		return nil, err
	}
	return b.emulate(ctx, (*faults.Emulator).Run)
}

// Replay reruns one trial of each point's campaign. Its tables are events, and then those of Run.
func Replay(ctx context.Context, points []Point, trial int64, o Options) (table.Set, error) {
	hasTrial := func(p *faults.Plan) error {
		if p.FindSaturation {
			if err := p.CheckDecline(); err != nil {
				return err
			}
		}
		if p.Campaign.Method == faults.Structural && p.Campaign.Model.Traits().Timed {
			return topology.Refuse("--replay", "a structural mission lasts hours and not cycles, so it cannot be emulated; use `method: emulate`")
		}
		if p.Campaign.Model.Traits().Searched && p.Blind() {
			return o.checkBlindRouting(p)
		}
		if trial < 0 || trial >= p.MostTrials() {
			remedy := ", or raise campaign.trials"
			if p.Campaign.Model.Traits().Enumerated || p.Campaign.Precision > 0 {
				remedy = ""
			}
			return topology.Refuse("--replay", "the campaign has no trial %d; use one from 0 to %d%s", trial, p.MostTrials()-1, remedy)
		}
		return nil
	}
	b, err := newBuilder("run", points, o, (*faults.Plan).CheckEmulation, (*faults.Plan).CheckCampaign, hasTrial)
	if err != nil {
		return nil, err
	}
	b.table(table.EventsTable)
	for point, p := range b.plans {
		emulated := *p
		emulated.Campaign.Method = faults.Emulate
		b.note(point, emulated.CampaignNotes()...)
	}
	return b.emulate(ctx, func(e *faults.Emulator, ctx context.Context, p *faults.Plan, record faults.Record) (*faults.Result, error) {
		if p.Campaign.Model.Traits().Searched {
			return replayWorst(ctx, e, p, trial, record)
		}
		return e.Trial(ctx, p, trial, record)
	})
}

// emulation is one run, with all that is costly to work out from it.
type emulation struct {
	*faults.Result
	summary table.Fields
	phases  []table.Fields
	healthy virtualnode.Service
	notes   []virtualnode.Note
	scene   *scene.Scene // nil unless it was recorded
}

// emulate runs each point once and returns the tables.
func (b *builder) emulate(
	ctx context.Context, run func(*faults.Emulator, context.Context, *faults.Plan, faults.Record) (*faults.Result, error),
) (table.Set, error) {
	parts := b.wantedParts()
	b.reserve(table.Run)
	wantsTimeline := func(p *faults.Plan) bool { return b.options.asked(table.TimelineTable) || p.Run.Window > 0 }
	events, extraTimeline := table.EventsTable.In(b.tables) != nil, !slices.ContainsFunc(b.plans, wantsTimeline)
	pairs := b.options.asked(table.FlowsTable)
	compute := func(ctx context.Context, e *faults.Emulator, p *faults.Plan) (emulation, error) {
		record := faults.Record{Figures: true, Bound: true, Timeline: wantsTimeline(p), Log: events, Pairs: pairs}
		if b.options.Watch != nil {
			record.Watchers, record.Log = append(record.Watchers, b.options.Watch(p)), true
		}
		var recorded *scene.Scene
		if b.pictured(p) {
			stage := scene.New(p.Machine, virtualnode.WholeHardware)
			recorded = stage.Scene
			record.Watchers, record.Log, record.Timeline = append(record.Watchers, stage.Record()), true, record.Timeline || extraTimeline
		}
		result, err := run(e, ctx, p, record)
		if err != nil {
			return emulation{}, err
		}
		done := emulation{result, summaryFields(p, result), runPhases(p, result), p.Serve(nil), result.Notes(p), recorded}
		// Many results may wait for an earlier one.
		result.Phases = [faults.Phases]faults.PhaseResult{}
		if result.Batches = nil; len(parts) == 0 {
			result.Usage = nil
		}
		return done, nil
	}
	take := func(point int, e emulation) {
		if b.pictured(b.plans[point]) {
			b.addRecording(point, e, extraTimeline)
		}
		if !events {
			e.Log = nil
		}
		if extraTimeline {
			e.Timeline = nil
		}
		b.addRun(point, e, parts)
	}
	// A saved run also serves if it has recorded more than is needed now.
	task := func(point int) checkpoint.Task {
		p := b.plans[point]
		inputs := func(frames, usage bool) string {
			frames = frames || b.pictured(p)
			text := fmt.Sprint(wantsTimeline(p), frames, frames && extraTimeline, events, usage || len(parts) > 0)
			if pairs {
				text += " flows"
			}
			return text
		}
		richer := []string{inputs(false, true), inputs(true, false), inputs(true, true)}
		return checkpoint.Task{Point: point, Name: "the run", Inputs: inputs(false, false), Alternatives: richer}
	}
	if b.options.Watch != nil {
		task = nil // a saved run would show the watcher nothing
	}
	return eachPoint(ctx, b, task, compute, take)
}

func (b *builder) addRun(point int, e emulation, parts []partTable) {
	p := b.plans[point]
	b.note(point, e.notes...)
	for _, entry := range e.Log {
		b.add(table.EventsTable, point, table.EventCycle.Of(int64(entry.Cycle)), table.EventKind.Of(string(entry.Kind)), table.EventDetail.Of(entry.Text))
	}
	b.add(table.SummaryTable, point, e.summary)
	b.offer(table.WorkloadTable, point, jobFields(&faults.JobResult{}))
	if e.Job != nil {
		b.add(table.WorkloadTable, point, jobFields(e.Job))
	}
	b.offer(table.SaturationTable, point, probeFields(p, saturation.Probe{}))
	if e.Saturation != nil {
		for _, probe := range e.Saturation.Probes {
			b.add(table.SaturationTable, point, probeFields(p, probe))
		}
	}
	b.offer(table.DeadlockTable, point, table.Link.Null(), table.LinkFrom.Null(), table.LinkTo.Null())
	for _, c := range e.Deadlock {
		b.add(table.DeadlockTable, point, channelFields(p.Machine, c))
	}
	for a, flow := range e.Flows {
		b.add(table.NodesTable, point, b.nodeFields(p, switchnet.Address(a), e.healthy, e.Serving), table.NodeSent.Of(flow.Sent), table.NodeReceived.Of(flow.Received))
	}
	b.declare(table.RecoveryTable, point, recoveryFields(p, faults.Recovery{}))
	if b.options.asked(table.RecoveryTable) && len(p.Script) == 0 && len(e.Recoveries) == 0 {
		b.notef(point, table.RecoveryTable.Name, "no part failed; list some under `faults`, or see the random ones of a trial with `campaign --replay N`")
	}
	for _, recovery := range e.Recoveries {
		b.add(table.RecoveryTable, point, recoveryFields(p, recovery))
	}
	b.addPhases(point, e.phases)
	for _, w := range e.Timeline {
		b.add(table.TimelineTable, point, windowFields(p, w))
	}
	for _, t := range parts {
		b.addParts(point, t, usage{e.Usage, p.Machine, int64(e.MeasuredCycles)})
	}
	b.offer(table.FlowsTable, point, pairFields(p, switchnet.Pair{}, 0))
	for _, pair := range e.Pairs {
		b.add(table.FlowsTable, point, pairFields(p, pair, e.MeasuredCycles))
	}
	b.addProtocols(point, e.Protocols)
}

func recoveryFields(p *faults.Plan, r faults.Recovery) table.Fields {
	row := table.Join(
		table.EventAt.Of(int64(r.At)),
		table.DetectedCycles.Of(int64(r.Detected)).If(r.Detected != faults.NotYet),
		table.ReroutedCycles.Of(int64(r.Rerouted)).If(r.Rerouted != faults.NotYet),
		table.RecoveryCycles.Of(int64(r.Recovered)).If(r.Recovered != faults.NotYet),
		table.EventDropped.Of(r.Dropped),
		table.EventResent.Of(r.Resent),
		table.EventLost.Of(r.Lost),
		table.Detoured.Of(r.Detoured),
		table.ControlFlits.Of(r.ControlFlits),
		table.FailedParts.Of(p.Names(r.Fail)),
		table.RepairedParts.Of(p.Names(r.Repair)),
	)
	if len(r.Repair) > 0 {
		row.Show(table.RepairedParts)
	}
	return row
}

func windowFields(p *faults.Plan, w faults.Window) table.Fields {
	capacity, traffic := p.Capacity(w.Cycles), w.Tally.Traffic
	return table.Join(
		table.WindowStart.Of(int64(w.Start)),
		table.WindowCycles.Of(int64(w.Cycles)),
		table.WindowOffered.Of(float64(w.Tally.OfferedFlits)/capacity),
		table.WindowAccepted.Of(float64(w.Tally.AcceptedFlits)/capacity),
		table.WindowLatency.Of(ratio(w.Tally.LatencyCycles, traffic.Delivered)),
		table.WindowSourceWait.Of(ratio(w.Tally.WaitCycles, traffic.Delivered)),
		table.WindowNetworkTime.Of(ratio(w.Tally.LatencyCycles-w.Tally.WaitCycles, traffic.Delivered)),
		table.WindowHops.Of(ratio(w.Tally.Hops, traffic.Delivered)),
		table.WindowGenerated.Of(traffic.Generated),
		table.WindowDelivered.Of(traffic.Delivered),
		table.WindowDropped.Of(traffic.Dropped),
		table.WindowLost.Of(traffic.LostTotal()),
		table.WindowTunnelled.Of(w.Tally.Tunnelled),
		table.Backlog.Of(w.Backlog),
		table.WindowNodesServed.Of(int64(w.NodesServed)),
		table.WindowPerformance.Of(float64(w.Performance)),
	)
}

func probeFields(p *faults.Plan, probe saturation.Probe) table.Fields {
	t := probe.Tally
	return table.Join(
		table.ProbeLoad.Of(probe.Load),
		table.ProbeVerdict.Of(string(probe.Verdict)),
		table.ProbeCycles.Of(int64(probe.Cycles)),
		table.WindowOffered.Of(float64(t.OfferedFlits)/p.Capacity(probe.Cycles)),
		table.WindowAccepted.Of(float64(t.AcceptedFlits)/p.Capacity(probe.Cycles)),
		table.WindowLatency.Of(ratio(t.LatencyCycles, t.Traffic.Delivered)),
	)
}

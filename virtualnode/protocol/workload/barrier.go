package workload

import (
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/ordering"
)

const barrierKind = "barrier-steps"

// maxStepCycles bounds BarrierSteps.StepCycles.
const maxStepCycles = 100_000_000

// BarrierSteps is a workload that computes in steps, one in each phase of the synchronizer.
//
// A node computes its part of a step when it enters the phase, and holds the wave back until it is
// done. So every step takes as long as the slowest node. The rules are in docs/tuplespace.md.
type BarrierSteps struct {
	StepCycles       int64 `yaml:"step_cycles" help:"the cycles of work in a step for each of a node's switches, up to 100,000,000"`
	protocol.Options `yaml:",inline"`
}

// NewBarrierSteps returns the default settings.
func NewBarrierSteps() *BarrierSteps {
	return &BarrierSteps{StepCycles: 1000, Options: ordering.NewPhaseSync().Options}
}

// Kind returns "barrier-steps".
func (*BarrierSteps) Kind() string { return barrierKind }

// Check returns a *protocol.KeyError for a setting that cannot be used.
func (s *BarrierSteps) Check(*protocol.Graph) error {
	return protocol.CheckRange("step_cycles", s.StepCycles, 1, maxStepCycles)
}

// Needs are those of the synchronizer.
func (s *BarrierSteps) Needs() protocol.Needs {
	n := s.synchronizer().NeedsWith(s.step)
	n.FillsRun = true
	return n
}

// Build makes a synchronizer that starts each wave as soon as it can.
func (s *BarrierSteps) Build(g *protocol.Graph) protocol.System {
	system := s.synchronizer().BuildWith(g, s.step)
	system.Observer = &barrierObserver{
		SyncObserver: system.Observer.(ordering.SyncObserver), graph: g, stages: make([]barrierStage, len(g.Numbers)),
	}
	return system
}

func (s *BarrierSteps) synchronizer() *ordering.PhaseSync {
	sync := ordering.NewPhaseSync()
	sync.Period, sync.Options = 0, s.Options
	return sync
}

func (s *BarrierSteps) step(env protocol.Env) {
	c := protocol.ComputerOf(env)
	c.Compute(ordering.WorkTimer, s.StepCycles*int64(c.Switches()))
}

// The values of the figure "status", besides the synchronizer's.
const (
	StatusStepping = "stepping"
	StatusNoStep   = "no whole step"
	StatusOverrun  = protocol.StatusViolated + "barrier"
)

// barrierObserver times the steps of a stabilized synchronizer, and checks that every served node has
// done its part of one before the next begins.
type barrierObserver struct {
	ordering.SyncObserver
	graph *protocol.Graph

	// The step under way:
	judged  bool // it began after stabilization
	began   protocol.Cycle
	stages  []barrierStage // by node
	work    float64
	latest  protocol.Node // to finish its part
	overrun int64

	whole barrierTally // since the last disturbance

	started bool
	endedAt protocol.Cycle // the last whole step, or else the start
	longest protocol.Cycle // from one such end to the next, through any disturbances
}

type barrierStage uint8

const (
	barrierWaiting barrierStage = iota
	barrierComputing
	barrierFinished
)

type barrierTally struct {
	steps   int64
	cycles  protocol.Cycle
	work    float64
	slowest protocol.Node
}

func (o *barrierObserver) Reset() {
	o.SyncObserver.Reset()
	o.judged, o.overrun, o.whole = false, 0, barrierTally{}
	o.started, o.longest = false, 0
}

func (o *barrierObserver) Disturb(w protocol.World) {
	o.SyncObserver.Disturb(w)
	o.judged, o.whole = false, barrierTally{}
	if !o.started {
		o.started, o.endedAt = true, w.Now()
	}
}

func (o *barrierObserver) Observe(w protocol.World, n protocol.Node, a protocol.Action) {
	o.SyncObserver.Observe(w, n, a)
	switch {
	case a == protocol.Action(ordering.R0):
		if o.judged {
			o.endStep(w, protocol.MeterOf(w).Span())
		}
		clear(o.stages)
		o.judged, o.began, o.work, o.stages[n] = o.Stabilized(), w.Now(), 0, barrierComputing
	case ordering.EntersPhase(a):
		o.stages[n] = barrierComputing
	case a == protocol.TimedOut && o.stages[n] == barrierComputing:
		if work, complete := protocol.MeterOf(w).Progress(n, ordering.WorkTimer); complete {
			o.stages[n], o.work, o.latest = barrierFinished, o.work+work.All, n
		}
	}
}

// endStep counts a step that ends in the measured cycles. It counts a later one only if there was none.
func (o *barrierObserver) endStep(w protocol.World, span protocol.Span) {
	for n, s := range o.stages {
		if s != barrierFinished && w.Presence(protocol.Node(n)) != protocol.Lost {
			o.overrun++
			w.Note(protocol.Violation, protocol.Node(n))
			return
		}
	}
	o.longest, o.endedAt = max(o.longest, w.Now()-o.endedAt), w.Now()
	if t, now := &o.whole, w.Now(); now > span.From && (now <= span.Until || t.steps == 0) {
		*t = barrierTally{t.steps + 1, t.cycles + now - o.began, t.work + o.work, o.latest}
	}
}

func (o *barrierObserver) Settled(w protocol.World) bool {
	if o.Stabilized() && w.Halted() == 0 {
		return o.whole.steps+o.overrun > 0
	}
	return o.SyncObserver.Settled(w)
}

func (o *barrierObserver) Stabilizing(w protocol.World) bool { return !o.SyncObserver.Settled(w) }

func (o *barrierObserver) Result(w protocol.World) protocol.Result {
	r, t := o.SyncObserver.Result(w), o.whole
	status := r.Figure(protocol.StatusColumn.Name)
	switch {
	case o.overrun > 0:
		r.Verdict, r.Excused, status.Text = protocol.Broken, false, StatusOverrun
	case r.Verdict == protocol.Holds && t.steps == 0:
		r.Verdict, status.Text = protocol.Undecided, StatusNoStep
	case r.Verdict == protocol.Holds:
		status.Text = StatusStepping
	}
	// Each trial weighs the same in a campaign, or those with quick steps would count for more.
	stepped := t.steps > 0
	speed := steadyColumn.Ratio(t.work/float64(t.cycles), 1).If(stepped)
	if r.Verdict == protocol.Stalled { // it does no more work, and must not drop out of a campaign's mean
		speed = steadyColumn.Ratio(0, 1)
	}
	r.Kind, r.Violations = barrierKind, r.Violations+o.overrun
	r.Figures = []protocol.Figure{
		protocol.ViolationsColumn.Int(r.Violations),
		speed,
		cyclesPerStepColumn.Ratio(float64(t.cycles)/float64(t.steps), 1).If(stepped),
		worstStepColumn.Int(int64(o.longest)).If(stepped),
		stepsColumn.Int(t.steps),
		slowestColumn.Node(o.graph.Numbers[t.slowest]).If(stepped),
		protocol.MessagesColumn.Int(w.Sent()),
		status,
	}
	return r
}

var (
	cyclesPerStepColumn = protocol.Column{Name: "cycles_per_step", Type: protocol.Ratio, Whole: true, Unit: "cycles",
		Meaning: "the mean length of the whole steps since the last disturbance"}
	worstStepColumn = protocol.Column{Name: "worst_step_cycles", Type: protocol.Peak, Whole: true, Unit: "cycles",
		Meaning: "the longest wait in the run, from its start or the end of a step, until a stabilized synchronizer ended the next"}
	stepsColumn = protocol.Column{Name: "steps", Type: protocol.Count, Whole: true, Unit: "count",
		Meaning: "whole steps since the last disturbance"}
	slowestColumn = protocol.Column{Name: "slowest", Type: protocol.Text, Unit: "text",
		Meaning: "the node that was last to finish its part of the last whole step"}
)

// Columns implements protocol.Tabulated.
func (*BarrierSteps) Columns() []protocol.Column {
	return []protocol.Column{
		protocol.ViolationsColumn.Means("the synchronizer's violations, and steps that began before every served node had finished the one before"),
		steadyColumn.Means("the work of the whole steps since the last disturbance, per cycle that they took; 0 after a stall"),
		cyclesPerStepColumn, worstStepColumn, stepsColumn, slowestColumn, protocol.MessagesColumn,
		protocol.StatusColumn.Means("`stepping`, `no whole step`, `violated: barrier`, or a status of `phase-sync`"),
	}
}

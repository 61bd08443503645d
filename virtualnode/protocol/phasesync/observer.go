package phasesync

import "github.com/tritnet/tritnet/virtualnode/protocol"

// The values of the figure "status".
const (
	StatusStabilized = "stabilized"
	StatusViolated   = "violated"
	StatusConverging = "not stabilized"
	StatusRootLost   = "stalled: root lost"
	StatusDeadlocked = "stalled: deadlock"
)

// observer checks Definition 2 at the end of each wave, and from then on Definition 1 at each move.
// A wave costs it time in proportion to the moves and messages of that wave.
type observer struct {
	nodes []node
	root  protocol.Node

	// Since the last disturbance:
	served      int
	disturbedAt protocol.Cycle
	freshWave   bool // the root has started a wave
	stabilized  bool
	took        protocol.Cycle // from the disturbance to stabilization
	phases      phaseCounter   // in use once stabilized

	// The root's latest wave:
	wave     int32
	reached  []int32 // by node, the last wave during which it took a phase
	nReached int
	ended    bool

	completed, violations int64

	queue []protocol.Node // scratch
}

func newObserver(nodes []node, root protocol.Node) *observer {
	return &observer{
		nodes: nodes, root: root,
		reached: make([]int32, len(nodes)), phases: newPhaseCounter(len(nodes), nodes[root].phases),
	}
}

func (o *observer) Reset() {
	clear(o.reached)
	o.wave, o.nReached, o.ended, o.completed, o.violations = 0, 0, true, 0, 0
	o.stabilized = false
}

func (o *observer) Disturb(w protocol.World) {
	o.served, o.nReached = 0, 0
	for n := range o.nodes {
		if w.Presence(protocol.Node(n)) != protocol.Lost {
			o.served++
			o.nReached += int(bit(o.reached[n] == o.wave))
		}
	}
	o.disturbedAt, o.freshWave, o.stabilized = w.Now(), false, false
}

func (o *observer) Observe(w protocol.World, n protocol.Node, a protocol.Action) {
	if a >= 0 {
		o.moved(w, n, ruleOf(a))
	}
	if n == o.root && !o.ended && o.nReached == o.served && o.nodes[n].rule == R0 {
		o.endWave(w)
	}
}

func (o *observer) moved(w protocol.World, n protocol.Node, rule Rule) {
	if rule == R0 {
		o.wave++
		o.nReached, o.ended, o.freshWave = 0, false, true
	}
	if (rule == R0 || rule == R3 || rule == R6) && o.reached[n] != o.wave {
		o.reached[n] = o.wave
		o.nReached++
	}
	if o.stabilized && !o.phases.enter(n, o.nodes[n].state.H) {
		o.violations++
		w.Note(protocol.Violation, n)
	}
}

// endWave runs when the root has heard from all of its children and every node has taken a phase.
func (o *observer) endWave(w protocol.World) {
	o.ended = true
	if !o.perfect(w) {
		return
	}
	o.completed++
	if !o.stabilized && o.freshWave && o.coherent(w) {
		o.stabilized, o.took = true, w.Now()-o.disturbedAt
		o.phases.start(w, o.nodes[o.root].state.H)
		w.Note(protocol.Stabilized, o.root)
	}
}

func (o *observer) Settled(w protocol.World) bool {
	return o.stabilized || w.Presence(o.root) == protocol.Lost || o.deadlocked(w)
}

func (o *observer) Result(w protocol.World) protocol.Result {
	violations, deadlocked := o.violations, o.deadlocked(w)
	if deadlocked && o.stabilized {
		violations++ // of Definition 1's second half: no node will proceed
	}
	verdict, status := protocol.Undecided, StatusConverging
	switch {
	case violations > 0:
		verdict, status = protocol.Broken, StatusViolated
	case w.Presence(o.root) == protocol.Lost:
		verdict, status = protocol.Stalled, StatusRootLost
	case deadlocked:
		verdict, status = protocol.Stalled, StatusDeadlocked
	case o.stabilized:
		verdict, status = protocol.Holds, StatusStabilized
	}
	took := protocol.Figure{Name: "stabilization_cycles", Type: protocol.Count, Missing: !o.stabilized}
	if o.stabilized {
		took.Number = int64(o.took)
	}
	return protocol.Result{Kind: kind, Verdict: verdict, Violations: violations, Figures: []protocol.Figure{
		{Name: "violations", Type: protocol.Total, Number: violations},
		{Name: "stabilized", Type: protocol.Flag, Yes: o.stabilized},
		took,
		{Name: "phases_completed", Type: protocol.Count, Number: o.completed},
		{Name: "messages", Type: protocol.Count, Number: w.Sent()},
		{Name: "status", Type: protocol.Text, Text: status},
	}}
}

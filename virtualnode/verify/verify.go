package verify

import (
	"cmp"
	"context"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Form says what was explored.
type Form string

// The forms of a protocol, and that of the recovery.
const (
	Messages     Form = "messages"
	SharedMemory Form = "shared memory"
	Simulation   Form = "simulation"
	Timed        Form = "timed"
)

// Report is what a search found. If it is incomplete, its findings are real and its counts are lower bounds.
type Report struct {
	Form   Form
	States int64
	Steps  int64
	// LegalStates counts the legal configurations in shared memory. It is -1 for the other forms,
	// and if there are more configurations than the limit.
	LegalStates int64
	Deadlocks   int64 // states in which nothing can move, although something is still to be done
	Violations  int64 // states that are unsafe, or that an unsafe step leads to
	// FairCycles counts, for each liveness property, the strongly connected sets of states in which
	// a weakly fair execution can stay for ever without meeting it. UnfairCycles counts those in
	// which only an unfair one can.
	FairCycles, UnfairCycles int64
	// Counterexamples has at least one for each kind of finding that counts under Options.Fairness.
	Counterexamples []Counterexample
	// Incomplete says why states or steps were left out. It is empty if none were.
	Incomplete string
	Notes      []string // the bounds and simplifications of the form
}

// Complete reports whether the search covered every state.
func (r *Report) Complete() bool { return r.Incomplete == "" }

// Holds reports whether the search was complete and found nothing against the protocol.
func (r *Report) Holds() bool { return r.Complete() && len(r.Counterexamples) == 0 }

// Finding is a kind of counterexample.
type Finding string

// The findings.
const (
	Violation   Finding = "violation"
	Deadlock    Finding = "deadlock"
	FairCycle   Finding = "fair cycle"
	UnfairCycle Finding = "unfair cycle"
)

// Counterexample is an execution that breaks a property.
type Counterexample struct {
	Finding  Finding
	Property string
	Trace    []Step // from a start state, which has no action
	// Loop is, for a cycle, the index of the step whose state the last step returns to.
	Loop int
}

// Step is an action, or several at once, and the state after it.
type Step struct{ Action, State string }

// Check explores a protocol on a graph. Its errors are those of Options.Check and protocol.Check, a
// mistake in the protocol's form, or the context's.
func Check(ctx context.Context, spec protocol.Spec, g *protocol.Graph, o Options) (*Report, error) {
	return CheckWithProgress(ctx, spec, g, o, func(int64) {})
}

// CheckWithProgress is Check, and tells progress now and then how many states it has explored.
func CheckWithProgress(ctx context.Context, spec protocol.Spec, g *protocol.Graph, o Options, progress func(states int64)) (*Report, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if err := protocol.Check(spec, g); err != nil {
		return nil, err
	}
	s := newSearch(ctx, o, progress)
	var err error
	switch spec := spec.(type) {
	case protocol.Shared:
		if o.Form == OverChannels {
			s.model, err = newNetwork(spec, g, o, s.report)
		} else {
			s.model, err = newMemory(ctx, spec.SharedMemory(g), g, o, s.report)
		}
	case protocol.Simulated:
		s.model, err = newPairs(spec.Simulation(), o, s.report)
	default:
		s.model, err = newNetwork(spec, g, o, s.report)
	}
	if err != nil {
		return nil, err
	}
	return s.run()
}

// leaveOut records the first reason why the search is incomplete.
func (r *Report) leaveOut(reason string) { r.Incomplete = cmp.Or(r.Incomplete, reason) }

func (r *Report) note(text string) {
	if text != "" {
		r.Notes = append(r.Notes, text)
	}
}

// Scheduler says which nodes move in one step.
type Scheduler string

// The schedulers. Nodes that move together all choose their moves in the state before the step.
const (
	Central     Scheduler = "central"     // any one
	Distributed Scheduler = "distributed" // any one or more
	Synchronous Scheduler = "synchronous" // all that can
)

// Choices lists the schedulers.
func (Scheduler) Choices() []Scheduler { return []Scheduler{Central, Distributed, Synchronous} }

// Fairness says which endless executions count against a protocol.
type Fairness string

// The kinds of fairness.
const (
	Weak   Fairness = "weak" // those in which each task that stays enabled gets a step
	Unfair Fairness = "none" // all
)

// Choices lists the kinds.
func (Fairness) Choices() []Fairness { return []Fairness{Weak, Unfair} }

// FormChoice says how to explore a protocol that has both a shared-memory form and automata.
type FormChoice string

// The choices.
const (
	InSharedMemory FormChoice = "shared-memory"
	OverChannels   FormChoice = "messages"
)

// Choices lists the forms.
func (FormChoice) Choices() []FormChoice { return []FormChoice{InSharedMemory, OverChannels} }

// Subject says what the command explores.
type Subject string

// The subjects.
const (
	Protocols Subject = "protocols" // with Check
	Recovery  Subject = "recovery"  // with CheckRecovery
)

// Choices lists the subjects.
func (Subject) Choices() []Subject { return []Subject{Protocols, Recovery} }

// Options is the section `verify` of an experiment file.
type Options struct {
	Scheduler Scheduler
	Fairness  Fairness
	MaxStates int
	// MaxMegabytes bounds the states and steps of the forms that store each state, which all but shared memory do.
	MaxMegabytes int
	// Queue is the most messages in one channel. A step past it is not followed, and the search is incomplete.
	Queue int
	// ChannelFaults is the most messages that channels lose or repeat in one execution.
	ChannelFaults int
	// Crashes is the most times that nodes restart with empty memory in one execution.
	Crashes int
	Form    FormChoice
	// Window is the most messages in one channel of a protocol.Exchange. Any more are lost.
	Window int
	// CorruptedStarts is the number of corrupted states from which a protocol.Exchange starts, besides empty memory.
	CorruptedStarts int
	// Seed fixes those, and what a protocol's System.Prepare draws.
	Seed uint64

	Subject Subject
	// Faults and Repairs are the most times that parts fail, and work again, in one execution of the recovery.
	Faults, Repairs int
	// Lease is false to explore the recovery without leases.
	Lease bool
}

// Limits on a search.
const (
	MaxStates          = 100_000_000
	MaxBytes           = 2 << 30 // of states and steps
	MaxBranches        = 1 << 16 // steps from one state
	MaxMonitors        = 32
	MaxWindow          = 4 // as on the hardware
	MaxCorruptedStarts = 1_000_000
	maxBound           = 1000 // of Queue, ChannelFaults, Crashes, Faults and Repairs
)

// Defaults returns options whose limit holds the synchronizer on any five nodes.
func Defaults() Options {
	return Options{
		Scheduler: Central, Fairness: Weak, MaxStates: 25_000_000, MaxMegabytes: 512, Queue: 16, ChannelFaults: 1,
		Form: InSharedMemory, Window: 2,
		Subject: Protocols, Faults: 1, Lease: true,
	}
}

// Check returns a *setting.Error for the first option that cannot be used.
func (o Options) Check() error {
	return cmp.Or(
		setting.CheckWord("verify.scheduler", o.Scheduler),
		setting.CheckRange("verify.max_states", o.MaxStates, 1, MaxStates),
		setting.CheckRange("verify.max_megabytes", o.MaxMegabytes, 1, MaxBytes>>20),
		setting.CheckRange("verify.queue", o.Queue, 1, maxBound),
		setting.CheckRange("verify.channel_faults", o.ChannelFaults, 0, maxBound),
		setting.CheckRange("verify.crashes", o.Crashes, 0, maxBound),
		setting.CheckWord("verify.fairness", o.Fairness),
		setting.CheckWord("verify.form", o.Form),
		setting.CheckRange("verify.window", o.Window, 1, MaxWindow),
		setting.CheckRange("verify.corrupted_starts", o.CorruptedStarts, 0, MaxCorruptedStarts),
		setting.CheckWord("verify.subject", o.Subject),
		setting.CheckRange("verify.faults", o.Faults, 0, maxBound),
		setting.CheckRange("verify.repairs", o.Repairs, 0, maxBound),
	)
}

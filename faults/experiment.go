package faults

import (
	"cmp"
	"fmt"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/internal/sizing"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/verify"
)

// Experiment is one machine and what to do with it: an experiment file without cases and sweeps.
// A setting that cannot be used gives a [*setting.Error] with its dotted key in that
// file. List items count from 0, as in faults.1.fail.0.
type Experiment struct {
	Name     string
	Seed     uint64
	Topology topology.Spec
	// Sizing is what Topology was chosen for, by its Choose, which also gave the notes. A study only reports on them.
	Sizing      sizing.Spec
	SizingNotes []virtualnode.Note
	Nodes       virtualnode.Spec
	Costs       virtualnode.Costs
	Network     switchnet.Config
	Traffic     switchnet.Traffic
	// FindSaturation is `traffic.load: saturation`: search for the highest load that the network
	// sustains. Traffic.Load is then not read.
	FindSaturation bool
	// ScaleFlows makes the pattern flows offer Traffic.Load. Otherwise a plan takes its load from their rates.
	ScaleFlows bool
	Protocols  []protocol.Spec
	Workload   Workload
	Run        RunLength
	Script     []Event // the key `faults`
	Campaign   Campaign
	Verify     verify.Options
	Optimize   OptimizeOptions
}

// RunLength says how long an emulation lasts.
type RunLength struct {
	Warmup switchnet.Cycle
	Cycles switchnet.Cycle // measured, after the warm-up
	Window switchnet.Cycle // per row of the timeline; 0 if none was asked for
	Settle switchnet.Cycle // the most that a trial runs on to recover, or switchnet.Auto
}

// End is the first cycle in which no traffic is generated.
func (r RunLength) End() switchnet.Cycle { return r.Warmup + r.Cycles }

// Event is a scripted disturbance. Parts go by their names, such as switch/0T.
type Event struct {
	At           switchnet.Cycle
	Fail, Repair []string
	// Corrupt lists the numbers of the nodes whose protocol state is scrambled.
	Corrupt    []topology.Node
	CorruptAll bool
}

// Limits on an experiment.
const (
	MaxTrials       = 1_000_000_000_000
	MaxTimelineRows = 100_000
)

// DefaultExperiment returns the defaults of the experiment file.
func DefaultExperiment() Experiment {
	return Experiment{
		Seed:     1,
		Topology: topology.DefaultSpec(),
		Sizing:   sizing.DefaultSpec(),
		Nodes:    virtualnode.DefaultSpec(),
		Costs:    virtualnode.DefaultCosts(),
		Network:  switchnet.DefaultConfig(),
		Traffic:  switchnet.DefaultTraffic(),
		Workload: DefaultWorkload(),
		Run:      RunLength{Warmup: 1000, Cycles: 10_000, Settle: switchnet.Auto},
		Verify:   verify.Defaults(),
		Optimize: DefaultOptimizeOptions(),
		Campaign: Campaign{
			Method: Emulate, Model: ByProbability,
			Parts:       []PartKind{Switches, Processors, VNSUnits, InnerNetworks, Links},
			Probability: 0.01,
			Strike:      Strike{During: true, Auto: true},
			Trials:      1000,
		},
	}
}

// Check returns a *setting.Error for a setting that is wrong on any machine.
// It builds nothing. [NewPlan] checks the rest.
func (e Experiment) Check() error {
	if e.FindSaturation && e.Traffic.Pattern == switchnet.Traced {
		return topology.Refuse("traffic.load", "a trace sets its own load, so there is none to search for; remove this key, or use another pattern")
	}
	e.dropUnread()
	run := e.Run
	if e.HasWorkload() { // the rows of its timeline are counted once its length is known
		run.Window = min(run.Window, 0)
	}
	return cmp.Or(
		e.Sizing.Check(), e.Topology.Check(), e.Nodes.Check(), e.Costs.Check(), e.Network.Check(), e.Traffic.Check(e.Network),
		e.checkWorkload(), run.check(), e.checkScript(), e.Verify.Check(), e.Optimize.Check(), e.Campaign.check(),
	)
}

func (r RunLength) check() error {
	const longest = switchnet.MaxCycle
	if err := cmp.Or(
		setting.CheckRange("run.warmup", r.Warmup, 0, longest), setting.CheckRange("run.cycles", r.Cycles, 1, longest),
		switchnet.CheckAuto("run.settle", r.Settle, 0, longest), setting.CheckRange("run.window", r.Window, 0, longest),
	); err != nil {
		return err
	}
	// The probes that end a trial may take as long again as settling.
	if total := int64(r.Warmup) + int64(r.Cycles) + 2*int64(r.Settle); total > int64(longest) {
		key := "run.cycles"
		if 2*r.Settle > r.End() {
			key = "run.settle"
		} else if r.Warmup > r.Cycles {
			key = "run.warmup"
		}
		return topology.Refuse(key, "warmup, cycles and twice settle add up to %d cycles, past the limit of %d; shorten the run",
			total, longest)
	}
	if least := r.windowFor(MaxTimelineRows); r.Window > 0 && r.Window < least {
		return topology.Refuse("run.window", "the timeline would have more than %d rows; use a window of %d cycles or more",
			MaxTimelineRows, least)
	}
	return nil
}

// windowFor returns the shortest window that gives a timeline of at most so many rows.
func (r RunLength) windowFor(rows switchnet.Cycle) switchnet.Cycle {
	return (r.End() + rows - 1) / rows
}

func (r RunLength) checkCycle(key string, at switchnet.Cycle) error {
	if at >= 0 && at < r.End() {
		return nil
	}
	remedy := ", or raise run.cycles"
	if r.Cycles == MaxJobCycles {
		remedy = ""
	}
	return topology.Refuse(key, "cycle %d is outside the run; use a cycle from 0 to %d%s", at, r.End()-1, remedy)
}

func eventKey(event int) string { return fmt.Sprintf("faults.%d", event) }

func (e *Experiment) checkScript() error {
	for _, p := range e.Protocols {
		if err := e.Run.checkCycle("protocols."+p.Kind()+".start", switchnet.Cycle(p.Needs().Start)); err != nil {
			return err
		}
	}
	for i, event := range e.Script {
		if err := e.Run.checkCycle(eventKey(i)+".at", event.At); err != nil {
			return err
		}
		if len(event.Fail)+len(event.Repair)+len(event.Corrupt) == 0 && !event.CorruptAll {
			return topology.Refuse(eventKey(i), "nothing happens in this event; give it fail, repair or corrupt")
		}
	}
	return nil
}

// dropUnread clears the settings that do not apply, so that nothing depends on them.
func (e *Experiment) dropUnread() {
	if e.HasWorkload() {
		e.Run.Warmup, e.Run.Cycles = 0, MaxJobCycles
	}
	if e.Traffic.Pattern == switchnet.Traced {
		e.Traffic.Load, e.Traffic.BurstCycles = 0, 0
	}
	if e.FindSaturation {
		e.Traffic.Load = 0
	}
}

// RatesAsWritten reports whether the traffic is flows that no load scales.
func (e *Experiment) RatesAsWritten() bool {
	return e.Traffic.Pattern == switchnet.Flows && !e.ScaleFlows && !e.FindSaturation
}

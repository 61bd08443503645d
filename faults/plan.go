package faults

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/machines"
	"github.com/tritnet/tritnet/faults/internal/memory"
	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/faults/internal/ranks"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
)

// Plan is a checked experiment with its machine built. It never changes, so goroutines may share it.
type Plan struct {
	Experiment
	Machine *virtualnode.Machine
	// Notes tells of everything in the machine and the script that was skipped or ignored.
	Notes []virtualnode.Note
	// Brief keeps the probes of a search for saturation to the run's own length, and so leaves wider bounds.
	Brief bool
	// TimesUnstruck makes each trial of a workload also find its JobResult.Unstruck.
	TimesUnstruck bool
	// MostSteps, unless it is 0, limits each search for likely fatal sets, and the later rounds of a search for saturation.
	MostSteps float64

	script         []Disturbance      // in order of time
	groups         [][]switchnet.Part // of Campaign.Groups
	found          [][]cuts.Cause     // see WithSets
	job            ranks.Spec         // of Workload
	groupNotes     []virtualnode.Note
	largestPacket  int             // flits
	longestMessage int             // see queueing.Setup
	longestLink    switchnet.Cycle // of those with a delay of their own
	blindRouting   func() bool
	mostWorkers    int
	ofTrial        bool          // its search for saturation is thrifty, and begins at the throughput bound
	worstTraffic   *worstTraffic // nil under other patterns
}

// NewPlan checks an experiment and builds its machine. Its errors are of type *setting.Error.
func NewPlan(e Experiment) (*Plan, error) {
	plans, _, err := NewPlans([]Experiment{e})
	if err != nil {
		return nil, err
	}
	return plans[0], nil
}

// NewPlans is like NewPlan for experiments that are compared. Those with the same design share
// one machine. A scripted part that only some designs have is skipped in the others, with a note.
// With an error comes the index of the experiment that caused it.
func NewPlans(experiments []Experiment) (plans []*Plan, culprit int, err error) {
	return NewPlansFor(nil, experiments)
}

// NewPlansFor is like NewPlans, but it also refuses a job that may take more than MemoryLimit, if it can before building anything.
func NewPlansFor(job Job, experiments []Experiment) (plans []*Plan, culprit int, err error) {
	for i := range experiments {
		if err := experiments[i].Check(); err != nil {
			return nil, i, err
		}
	}
	compared, designOf, foreseen := machines.NewCache(), make([]*machines.Design, len(experiments)), memory.NewBudget(MemoryLimit())
	for i := range experiments {
		e := &experiments[i]
		d, isNew, err := compared.Find(e.Topology.Seeded(e.Seed), e.Nodes)
		if err == nil {
			err = foreseen.Add(job.point(e, d.Extent), 1, isNew)
		}
		if err != nil {
			return nil, i, err
		}
		designOf[i] = d
	}
	// Pools, tunnels and backups show their size only in the machine, so the count starts again.
	spent := memory.NewBudget(MemoryLimit())
	for i, e := range experiments {
		d := designOf[i]
		isNew := d.Machine == nil
		if isNew {
			if err := d.Build(); err != nil {
				return nil, i, err
			}
		}
		point := job.point(&e, d.Extent)
		if len(e.Protocols) > 0 {
			point.Neighbours = d.Machine.MostNeighbours()
		}
		if err := spent.Add(point, 1, isNew); err != nil {
			return nil, i, err
		}
		e.dropUnread()
		if e.RatesAsWritten() {
			// Past 1, some node sends too much, and checkFit says which.
			e.Traffic.Load = e.Traffic.WrittenLoad(d.Machine.Hardware())
		}
		e.Topology, e.Nodes = e.Topology.Seeded(e.Seed), d.Nodes
		largestPacket, longestMessage := queueing.Largest(&e.Traffic, e.Network)
		plans = append(plans, &Plan{
			Experiment: e, Machine: d.WithMinSpeed(e.Campaign.MinSpeed), Notes: slices.Clip(d.Machine.Notes()),
			largestPacket: largestPacket, longestMessage: longestMessage,
			longestLink: d.LongestLink, blindRouting: d.BlindUnder(e.Network),
		})
	}
	for i, p := range plans {
		p.mostWorkers = spent.Workers()
		if err := p.checkFit(); err != nil {
			return nil, i, err
		}
		if len(p.Protocols) > 0 { // the check lists every node's neighbours, which takes time
			if err := host.Check(p.Machine, p.Network, p.Protocols); err != nil {
				return nil, i, err
			}
		}
		if err := cmp.Or(p.resolveWorkload(), p.resolveScript(compared), p.resolveGroups(compared)); err != nil {
			return nil, i, err
		}
		if given, usual := experiments[i].Run, DefaultExperiment().Run; p.HasWorkload() && (given.Warmup != usual.Warmup && given.Warmup > 0 || given.Cycles != usual.Cycles) {
			p.note("run", "warmup and cycles are ignored, since the run lasts from cycle 0 until the workload ends")
		}
	}
	shareWorstTraffic(plans)
	return plans, 0, nil
}

// MostWorkers returns how many goroutines, at least one, can do the job on the plans of one call within MemoryLimit.
func (p *Plan) MostWorkers() int { return p.mostWorkers }

// Serve says what the machine does with some parts failed, under the plan's routing.
func (p *Plan) Serve(failed switchnet.PartSet) virtualnode.Service {
	return p.Machine.Serve(failed, p.Network.Routing.TakesTunnels())
}

// Monotone reports whether a further fault can never turn failure into survival. Only then is every set fatal that holds a fatal one.
func (p *Plan) Monotone() bool { return p.Machine.Monotone() }

func (p *Plan) queueing() queueing.Setup {
	return queueing.Setup{
		Machine: p.Machine, Network: &p.Network, Traffic: &p.Traffic, Load: p.Traffic.Load, Warmup: p.Run.Warmup, Cycles: p.Run.Cycles,
		LongestLink: max(p.Network.LinkCycles, p.longestLink), LargestPacket: p.largestPacket, LongestMessage: p.longestMessage,
	}
}

// CommonPacket returns the flits of the most common packet of a mix, or of the first such.
// Without a mix it is Traffic.PacketFlits.
func (p *Plan) CommonPacket() int {
	if len(p.Traffic.Sizes) == 0 {
		return p.Traffic.PacketFlits
	}
	return slices.MaxFunc(p.Traffic.Sizes, func(a, b switchnet.Size) int { return cmp.Compare(a.Weight, b.Weight) }).Flits
}

// checkFit refuses a routing or traffic that the topology cannot have. It leaves the
// buffers to CheckEmulation, as a machine that is too large to emulate can still be described.
func (p *Plan) checkFit() error {
	h, lean := p.Machine.Hardware(), p.Network
	lean.VirtualChannels, lean.DeadlockAvoidance = 1, switchnet.NoAvoidance
	return cmp.Or(lean.CheckOn(h), p.Traffic.CheckOn(h, p.Network))
}

// CheckEmulation returns a *setting.Error if the machine has too few virtual channels
// for its routing, or too many buffers to emulate.
func (p *Plan) CheckEmulation() error { return p.Network.CheckOn(p.Machine.Hardware()) }

// CheckCampaign returns a *setting.Error if the campaign does not fit the machine or the run.
// NewPlan leaves this out, as a plan need not run its campaign.
func (p *Plan) CheckCampaign() error {
	c := &p.Campaign
	if p.SearchesTrials() {
		if err := p.CheckDecline(); err != nil {
			return err
		}
	}
	if p.HasWorkload() && c.Method == Emulate && c.Model.Traits().Timed {
		return topology.Refuse("campaign.model", "a mission has a fixed length and a workload has none, so a slow job would outlast its faults; "+
			"use `model: probability` or `count`, whose faults strike while the job runs")
	}
	if err := c.Model.impl().checkOn(p); err != nil {
		return err
	}
	if !c.Strike.During {
		return p.Run.checkCycle("campaign.strike", c.Strike.At)
	}
	return nil
}

// MemoryLimit returns the bytes that a study may take: Go's own limit, which GOMEMLIMIT sets, or else most of what the computer or its container has.
func MemoryLimit() int64 { return memory.Limit() }

// Job tells what a command will ask of an experiment whose machine has this size. A nil Job only builds the machine.
type Job func(*Experiment, virtualnode.Extent) memory.Demand

func (job Job) point(e *Experiment, x virtualnode.Extent) memory.Point {
	p := memory.Point{Extent: x, Network: &e.Network, Traffic: &e.Traffic, Protocols: e.Protocols, Cycles: e.Run.End(), AnyLoad: e.FindSaturation || e.RatesAsWritten()}
	if e.HasWorkload() {
		p.AnyLoad, p.Ranks, p.Messages = true, x.Processors, e.Workload.mostMessages(x.Processors)
	}
	if e.Workload.Kind == GOAL {
		p.Schedule = e.Workload.Schedule
	}
	if job != nil {
		p.Demand = job(e, x)
	}
	for _, event := range e.Script {
		p.Faults += float64(len(event.Fail))
		if event.At > 0 {
			p.LateFaults += float64(len(event.Fail) + len(event.Repair))
		}
	}
	if p.RandomFaults {
		c := &e.Campaign
		most := c.mostFaults(x)
		p.Faults += most
		if c.Model.Traits().Timed || c.Strike.During || c.Strike.At > 0 {
			p.LateFaults += most
		}
	}
	p.Graph = e.Topology
	if n := &e.Nodes; n.Backups.Auto || n.Pool > 0 || len(n.Backups.Listed) > 0 {
		p.Standbys = float64(max(n.Pool, 2) * x.Nodes)
	}
	return p
}

// mostFaults estimates the random faults of a trial, erring high.
func (c *Campaign) mostFaults(x virtualnode.Extent) float64 {
	traits, chance := c.Model.Traits(), c.Probability
	switch {
	case traits.Timed:
		chance = 0
		for class := range virtualnode.Class(virtualnode.Classes) {
			if mttf := c.law(class).MTTF; mttf.Given() {
				chance = max(chance, c.Lifetime.Mission.Length()/mttf.Length())
			}
		}
	case traits.FixedCount:
		return float64(c.Count)
	case c.ProbabilityByKind != nil:
		chance = 0
		for _, ofKind := range c.ProbabilityByKind {
			chance = max(chance, ofKind)
		}
	}
	return chance*(float64(x.Devices+x.Links)+c.PerPort*float64(2*x.Links)) + float64(len(c.Groups))
}

// Forecast tells from some points of a study that all of them would pass MemoryLimit. It builds nothing.
type Forecast struct {
	job      Job
	budget   *memory.Budget
	machines *machines.Cache
}

// NewForecast returns a forecast without points.
func NewForecast(job Job) *Forecast {
	return &Forecast{job, memory.NewBudget(MemoryLimit()), machines.NewCache()}
}

// Add counts so many points like a checked experiment, unless its graph comes from a file or a family.
// Its errors are of type *setting.Error.
func (f *Forecast) Add(e Experiment, points int) error {
	if _, known := e.Topology.Outline(); !known {
		return nil
	}
	d, isNew, err := f.machines.Find(e.Topology.Seeded(e.Seed), e.Nodes)
	if err != nil {
		return err
	}
	return f.budget.Add(f.job.point(&e, d.Extent), points, isNew)
}

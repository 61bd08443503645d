package study

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/study/internal/compare"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

// The steps that measuring may take for one point at effort 1. Its candidates share them.
const (
	trialSteps     = 2e8
	emulationSteps = 4.5e8
	// Most candidates need few steps for their fatal sets, so only those that fall short share the later ones.
	firstSetSteps, laterSetSteps = 0.8e8, 2.5e8
	stepsPerCause                = 1.5e5 // the most for those of one candidate, which keeps a small machine quick
)

// measure runs the candidates' campaigns, and then their traffic, in a number of steps that optimize.effort scales.
func (b *builder) measure(ctx context.Context, candidates []*candidate, campaigns, emulations func(done, total int64)) error {
	if len(candidates) == 0 {
		return nil
	}
	point := candidates[0].Point
	effort := b.plans[point].Optimize.Effort
	share := effort / float64(len(candidates))
	var first, later, runs []schedule.Job
	campaign := func(jobs []schedule.Job, c *candidate, steps float64) []schedule.Job {
		steps = min(steps, effort*stepsPerCause*float64(c.Plan.Causes()))
		if steps < 2*c.setSteps { // a search begins afresh, so a few more steps would gain nothing
			return jobs
		}
		c.setSteps = steps
		return append(jobs, schedule.Job{Plan: c.Plan, Do: func(ctx context.Context, _ *faults.Emulator) error { return c.runCampaign(ctx, share*trialSteps) }})
	}
	for _, c := range candidates {
		first = campaign(first, c, share*firstSetSteps)
		if compare.HasTraffic(c.Plan) {
			runs = append(runs, schedule.Job{Plan: c.Plan, Do: func(ctx context.Context, e *faults.Emulator) (err error) {
				c.emulation = compare.EmulationWithin(c.Plan, share*emulationSteps)
				c.worst, err = c.Emulate(ctx, e, c.emulation)
				return err
			}})
		}
	}
	if err := b.runJobs(ctx, first, campaigns); err != nil {
		return err
	}
	claims := 0.0
	for _, c := range candidates {
		claims += c.claim()
	}
	for _, c := range candidates {
		later = campaign(later, c, effort*laterSetSteps*c.claim()/max(claims, 2))
	}
	if err := b.runJobs(ctx, append(later, runs...), emulations); err != nil {
		return err
	}
	measureDistances(candidates)
	b.noteEmulation(point, candidates)
	return nil
}

// mayEmulate reports whether the steps could suffice to emulate a machine of this size at all.
func mayEmulate(e *faults.Experiment, nodes, parts int) bool {
	return compare.HasTraffic(&faults.Plan{Experiment: *e}) && faults.StartSteps(nodes, parts) < e.Optimize.Effort*emulationSteps
}

// checkEmulation passes a machine that is too large for the steps, since it will not be emulated.
func checkEmulation(p *faults.Plan) error {
	if !mayEmulate(&p.Experiment, len(p.Machine.Nodes()), p.Machine.Hardware().Parts()) {
		return nil
	}
	return p.CheckEmulation()
}

// claim weighs the candidate's share of the later steps for fatal sets. Those of a standard layout are small, and soon found.
func (c *candidate) claim() float64 {
	switch {
	case !c.imprecise || c.Plan.Campaign.Model.Traits().FixedCount:
		return 0
	case c.table == table.StandardTable:
		return 0.25
	}
	return 1
}

// runCampaign measures the candidate as Campaign would, with trials of so many steps at most.
func (c *candidate) runCampaign(ctx context.Context, steps float64) error {
	p := new(*c.Plan)
	p.MostSteps = c.setSteps
	run := c.runStructural
	if p.Campaign.Model.Traits().Timed {
		run = c.runMissions
	}
	c.notes = slices.Concat(p.Notes, p.CampaignNotes())
	d, err := run(ctx, p, steps)
	if err != nil {
		return err
	}
	c.imprecise = p.Campaign.Precision > 0 && d.failure.RelativeError() > p.Campaign.Precision
	if c.imprecise {
		c.notef("optimize.effort", "the failure probability falls short of a precision of %v; raise optimize.effort, or run campaign on its file", p.Campaign.Precision)
	}
	w := weakPoints{fatal: weakness.SmallestFatalSets(ctx, p.Untimed(), false)}
	c.campaign = table.CampaignTable.New()
	c.campaign.Add(table.Join(d.fields(p), w.fields())...)
	return ctx.Err()
}

// limitTrials keeps a campaign to so many trials, and notes if that cuts a number that was given.
func (c *candidate) limitTrials(p *faults.Plan, most int64) {
	campaign := &p.Campaign
	switch wanted := p.MostTrials(); {
	case wanted <= most:
	case campaign.Precision > 0:
		campaign.MaxTrials = most
	default:
		campaign.Trials = most
		c.notef("optimize.effort", "%d of the %d trials were run; raise optimize.effort, or run campaign on its file", most, wanted)
	}
}

func (c *candidate) runStructural(ctx context.Context, p *faults.Plan, steps float64) (dependability, error) {
	most, err := p.TrialsWithin(ctx, steps)
	if campaign, sets := &p.Campaign, p.MostTrials(); err == nil && campaign.Model.Traits().Enumerated && sets > most {
		campaign.Model, campaign.Precision = faults.ByCount, 0
		most, err = p.TrialsWithin(ctx, steps)
		campaign.Trials = most
		c.notef("optimize.effort", "%d random sets stand for all %d; raise optimize.effort, or run campaign on its file", most, sets)
	}
	if err != nil {
		return dependability{}, err
	}
	c.limitTrials(p, most)
	results, err := schedule.Structural(ctx, schedule.Pool{Workers: 1}, []*faults.Plan{p})
	if err != nil {
		return dependability{}, err
	}
	return structuralDependability(p, &results[0]), nil
}

func (c *candidate) runMissions(ctx context.Context, p *faults.Plan, steps float64) (dependability, error) {
	const stepsPerEvent = 3
	m := lifetimeStudyOf(p, schedule.Pool{Workers: 1})
	m.skipsMTTF = true
	c.limitTrials(p, m.missionsFor(steps/stepsPerEvent))
	if err := m.runAll(ctx); err != nil {
		return dependability{}, err
	}
	return m.dependability(), nil
}

func (c *candidate) notef(key, format string, args ...any) {
	c.notes = append(c.notes, virtualnode.Note{Key: key, Text: fmt.Sprintf(format, args...)})
}

// measureDistances measures each graph once.
func measureDistances(candidates []*candidate) {
	for i, c := range candidates {
		same := slices.IndexFunc(candidates[:i], func(o *candidate) bool { return reflect.DeepEqual(o.Plan.Topology, c.Plan.Topology) })
		if same >= 0 {
			c.distance = candidates[same].distance
			continue
		}
		if d, err := c.Plan.Machine.Graph().Distances(); err == nil && d.Sum > 0 {
			c.distance = d.Mean
		}
	}
}

// noteEmulation tells what did not fit the steps.
func (b *builder) noteEmulation(point int, candidates []*candidate) {
	var shortened, omitted bool
	screened := 1.0
	for _, c := range candidates {
		shortened, omitted = shortened || c.emulation.Shortened, omitted || c.emulation.Omitted
		screened = min(screened, cmp.Or(c.worst, &weakness.WorstFault{Screened: 1}).Screened)
	}
	if omitted {
		b.notef(point, "optimize.effort", "some latencies or throughputs are left out, since they take too long to emulate; "+
			"raise optimize.effort, or give a design's file to run, with `traffic.load: saturation` for its throughput")
	}
	if shortened {
		b.notef(point, "optimize.effort", "some runs were shorter than run.cycles, and knew of the script's faults from the start; raise optimize.effort for closer bounds")
	}
	if screened < 1 {
		b.notef(point, "optimize.effort", "as few as %.2g%% of a design's parts were screened for worst_fault, so another fault may be worse, though none is fatal; "+
			"raise optimize.effort", 100*screened)
	}
}

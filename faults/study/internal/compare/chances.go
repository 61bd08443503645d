package compare

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// TriesChances reports whether the group's failures are weighed under other chances too. Parts must fail
// independently, and if they are repaired, the missions must be in a steady state.
func (g *Group) TriesChances() bool {
	return len(g.Designs) > 1 && !slices.ContainsFunc(g.Designs, func(d *Design) bool {
		model := d.Plan.Campaign.Model.Traits()
		suits := model.Independent || model.Timed && d.Plan.Steady()
		return d.Blind || !suits || model != g.Designs[0].Plan.Campaign.Model.Traits()
	})
}

// failuresJob fills in the design's failures.
func (d *Design) failuresJob(c *checkpoint.Checkpoint) schedule.Job {
	p := Structural(d.Plan).Untimed()
	return schedule.Job{Plan: d.Plan, Do: func(ctx context.Context, _ *faults.Emulator) (err error) {
		task := checkpoint.Task{Point: d.Point, Name: "a sample of failures", Inputs: fmt.Sprint(p.Campaign.Trials)}
		d.failures, err = checkpoint.Do(ctx, c, task, func() (weakness.Failures, error) { return weakness.DrawFailures(ctx, p) })
		return err
	}}
}

// dependabilityLeads gives the ranges of the lead in failure probability or, with repair, in unavailability.
func (g *Group) dependabilityLeads() []Range {
	if g.Designs[0].failures == nil {
		return nil
	}
	c, figure := leastFailure, func(d *Design) table.Estimate { return d.Whole().Failure }
	if g.Designs[0].unavailability() != nil {
		c, figure = leastUnavailability, func(d *Design) table.Estimate { return *d.unavailability() }
	}
	plans := lists.Map(g.Designs, func(d *Design) *faults.Plan { return d.Plan.Untimed() })
	var all []assumption
	for _, first := range plans[0].Campaign.Assumptions() {
		responses := g.responses(plans, first)
		if !slices.ContainsFunc(responses, (*weakness.Response).Matters) {
			continue
		}
		known := map[[2]float64]table.Estimate{} // every rival asks for the leader's
		at := func(i int, value float64) table.Estimate {
			key := [2]float64{float64(i), value}
			if _, ok := known[key]; !ok {
				e, factor := figure(g.Designs[i]), responses[i].Factor(value)
				known[key] = table.Estimate{Value: min(e.Value*factor.Value, 1), Low: min(e.Low*factor.Low, 1), High: min(e.High*factor.High, 1)}
			}
			return known[key]
		}
		a := assumption{key: first.Key, assumed: first.Value, lead: func(i, j int, value float64) table.Estimate {
			own := at(i, value)
			if growth := g.growth(i, j); growth > 1 && c.name == leastFailure.name {
				own = table.Estimate{Value: scaledUp(own.Value, growth), Low: scaledUp(own.Low, growth), High: scaledUp(own.High, growth)}
			}
			return unpairedDifference(at(j, value), own)
		}}
		a.down, a.up = valuesOf(first)
		all = append(all, a)
	}
	return g.leads(c, Estimated, all, func(d *Design) float64 { return figure(d).Value })
}

// responses gives each design's response to an assumption, or nil unless they all make it.
func (g *Group) responses(plans []*faults.Plan, to faults.Assumption) (responses []*weakness.Response) {
	for i, p := range plans {
		own := p.Campaign.Assumptions()
		k := slices.IndexFunc(own, func(a faults.Assumption) bool { return a.Key == to.Key && a.Value == to.Value })
		if k < 0 {
			return nil
		}
		responses = append(responses, g.Designs[i].failures.Response(p, own[k]))
	}
	return responses
}

// valuesOf lists the values to try, within a factor of 100 and then 0. A share per port that is 0 is tried from 0.001 to 10.
func valuesOf(a faults.Assumption) (down, up []float64) {
	const decades, steps = 2, 24
	if a.Value == 0 {
		for step := range 2*decades*steps + 1 {
			up = append(up, math.Pow(10, float64(step)/steps-3))
		}
		return nil, up
	}
	for step := 1; step <= decades*steps; step++ {
		factor := math.Pow(10, float64(step)/steps)
		down = append(down, a.Value/factor)
		if a.Value*factor <= a.Most {
			up = append(up, a.Value*factor)
		}
	}
	if !a.Life {
		down = append(down, 0)
	}
	return down, up
}

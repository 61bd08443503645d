package compare

import (
	"context"
	"fmt"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/table"
)

// Missions is how a variant fares in lifetimes with repair. No set of faults stands for those,
// so each variant has a campaign of its own, and its differences from others are not paired.
type Missions struct {
	Trials                                           int64
	Estimator                                        weakness.Estimator
	Failure, Performance, Unavailability, Rate, MTTF table.Estimate
}

// MissionRunner runs the lifetime campaign of a plan with a precision. Unless it is a whole design, only Failure need be precise.
type MissionRunner func(ctx context.Context, p *faults.Plan, whole bool) (Missions, error)

func (v *Variant) timed() bool { return v.Plan.Campaign.Model.Traits().Timed }

// runMissions is conclude for a timed variant. Lifetimes cannot tell whether a processor is shared.
func (v *Variant) runMissions(ctx context.Context, saved *checkpoint.Checkpoint, run MissionRunner) error {
	if v.unshared || v.design.Blind {
		v.Failure, v.performance = OrNaN(nil), OrNaN(nil)
		return nil
	}
	p := *v.Plan
	p.Campaign.Precision = Precision(v.Plan)
	task := checkpoint.Task{Point: v.design.Point, Name: "the missions", Inputs: fmt.Sprint(identify(v), " ", p.Campaign.Precision, p.Campaign.MaxTrials)}
	m, err := checkpoint.Do(ctx, saved, task, func() (Missions, error) { return run(ctx, &p, v == v.design.Whole()) })
	if m != nil {
		v.Missions, v.Trials, v.Estimator, v.Failure, v.performance = m, m.Trials, m.Estimator, m.Failure, m.Performance
	}
	return err
}

// unavailability is nil for a design without Missions.
func (d *Design) unavailability() *table.Estimate {
	if m := d.Whole().Missions; m != nil {
		return &m.Unavailability
	}
	return nil
}

// MissionFields gives the columns that only a design with Missions has.
func (d *Design) MissionFields() table.Fields {
	m := d.Whole().Missions
	if m == nil {
		return nil
	}
	return table.Join(table.UnavailabilityMean.Of(m.Unavailability), table.OutagesPerHour.Of(m.Rate), table.MTTFHours.Of(m.MTTF)).Show(table.UnavailabilityMean)
}

package compare

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
)

// Group is a set of designs that are compared with each other.
type Group struct {
	Designs []*Design
	// By rate. Equal rates share their trials, and a rate that the fault model cannot have is nil.
	trials [rates]*pairedTrials
}

// Design is a point with all that is measured on it. The caller sets the first four fields.
type Design struct {
	Point       int
	Fingerprint string
	Name        string // among its rivals
	Plan        *faults.Plan

	Blind     bool                      // its routing ignores faults, so it has no figures under random ones
	Steps     [len(Mechanisms)]*Variant // a step that adds nothing is the same variant as the one before
	HalfSpeed *Variant                  // the whole design, where every node must keep half its speed
	Fatal     cuts.Fatal
	Jobs      *aggregate.JobFigures // of JobCampaign, which the caller runs; nil without a workload
	Traffic
	Saturation

	// What Group.Ranges needs.
	slowed   [len(delays)]map[switchnet.Cycle]table.Estimate // the latency, by delay and value
	failures *weakness.Failures
}

// Whole returns the variant that has all of the design's mechanisms.
func (d *Design) Whole() *Variant { return d.Steps[len(d.Steps)-1] }

func (d *Design) cost() float64 { return d.Plan.Machine.Cost(d.Plan.Costs) }

// Comparison is the work of measuring some groups.
type Comparison struct {
	groups   []*Group
	variants []*Variant
}

// New builds the variants of each design. With an error, it returns the point that caused it.
func New(groups []*Group) (_ *Comparison, point int, _ error) {
	c := &Comparison{groups: groups}
	for _, g := range groups {
		c.addVariants(g)
	}
	// They are built together, so that a scripted fault on a part that a variant lacks is skipped.
	experiments := make([]faults.Experiment, len(c.variants))
	for i, v := range c.variants {
		experiments[i] = v.experiment
	}
	plans, culprit, err := faults.NewPlans(experiments)
	if err != nil {
		return nil, c.variants[culprit].design.Point, err
	}
	for i, v := range c.variants {
		v.Plan = Structural(plans[i])
		if v.timed() { // its sets of faults are empty
			v.Plan.Campaign.Trials = 1
		}
	}
	return c, 0, nil
}

// Structural returns a plan whose campaign is judged without emulating.
func Structural(p *faults.Plan) *faults.Plan {
	q := *p
	q.Campaign.Method = faults.Structural
	return &q
}

// Run runs the trials, and then all other jobs. Its progress counts series and jobs.
// The results are valid only if the pool's checkpoint is then complete.
func (c *Comparison) Run(ctx context.Context, pool schedule.Pool, show func(done, total int64), missions MissionRunner) error {
	var (
		progress *schedule.Progress
		series   []*schedule.Series[passSums]
		jobs     []schedule.Job
	)
	done := func(end int64, _ bool) int64 {
		progress.Add(1)
		return end
	}
	for _, g := range c.groups {
		for _, p := range g.passes() {
			series = append(series, p.series(done))
		}
		triesChances := g.TriesChances()
		for _, d := range g.Designs {
			if !d.Blind {
				jobs = append(jobs, schedule.Job{Plan: d.Plan, Do: func(ctx context.Context, _ *faults.Emulator) error {
					fatal, err := schedule.FatalSets(ctx, pool.Checkpoint, d.Point, d.Plan.Untimed(), true)
					d.Fatal = *cmp.Or(fatal, &d.Fatal)
					return err
				}})
			}
			if IsEmulated(d.Plan) {
				jobs = append(jobs, d.TrafficJobs(pool.Checkpoint)...)
			}
			jobs = append(jobs, g.delayJobs(d, pool.Checkpoint)...)
			if triesChances {
				jobs = append(jobs, d.failuresJob(pool.Checkpoint))
			}
		}
	}
	for _, v := range c.variants {
		conclude := func(ctx context.Context, _ *faults.Emulator) error {
			if v.timed() {
				return v.runMissions(ctx, pool.Checkpoint, missions)
			}
			return v.conclude(ctx, pool.Checkpoint)
		}
		jobs = append(jobs, schedule.Job{Plan: v.Plan, Do: conclude})
	}
	progress = schedule.NewProgress(show, int64(len(series)+len(jobs)))
	err := schedule.RunSeries(ctx, pool, series...)
	if err != nil || !pool.Checkpoint.Complete() {
		return err
	}
	pool.Progress = progress
	return schedule.RunJobs(ctx, pool, jobs)
}

// identify names some variants in a store.
func identify(variants ...*Variant) string {
	digest := sha256.New()
	for _, v := range variants {
		_, _ = fmt.Fprintln(digest, v.design.Fingerprint, v.name, v.unshared) // a hash never fails
	}
	return fmt.Sprintf("%.16x", digest.Sum(nil))
}

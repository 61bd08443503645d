package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"reflect"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Mechanisms names the steps from a bare design to the whole one. Each keeps those before it.
var Mechanisms = [...]string{"none", "natural tunnels", "artificial tunnels", "backups", "sharing"}

// Rate is the rate at which VNS units fail in some trials.
type Rate int

// The rates.
const (
	AsGiven     Rate = iota
	EqualRate        // that of a switch
	TenthOfRate      // as the paper expects, since a VNS does no routing
	rates
)

// Variant is a design, or one with some mechanisms off or another fault rate, and how it fares under random faults.
type Variant struct {
	Plan      *faults.Plan
	Trials    int64
	Failure   table.Estimate
	Estimator weakness.Estimator // by which Failure was found
	Missions  *Missions          // only under lifetimes with repair

	design     *Design
	name       string // tells it from the design's other variants
	experiment faults.Experiment
	unpaired   bool // it is in no pairedTrials
	unshared   bool // a trial fails if a processor has to be shared
	sameFaults bool // as the whole design, in the same trials
	brief      bool // it is refined with little effort

	fixed       bool                 // it has no random faults, so all trials are the same
	service     faults.ServiceTotals // of its trials; only their number and failures if it is unshared
	refined     bool                 // Failure is not that of the trials
	performance table.Estimate
}

// Performance returns the variant's mean performance, in P.
func (v *Variant) Performance() table.Estimate {
	if v.unshared { // a shared processor does no more work than one with a single role
		return v.design.Whole().performance
	}
	return v.performance
}

func (c *Comparison) newVariant(v Variant) *Variant {
	c.variants = append(c.variants, &v)
	return &v
}

// addVariants makes the paired trials of a group and the steps of each design.
func (c *Comparison) addVariants(g *Group) {
	given := new(pairedTrials)
	for _, d := range g.Designs {
		d.Blind = d.Plan.Blind()
		whole := c.newVariant(Variant{design: d, experiment: d.Plan.Experiment})
		given.variants = append(given.variants, whole)
		c.addSteps(d, whole)
		d.HalfSpeed = c.atHalfSpeed(whole)
	}
	g.trials = [rates]*pairedTrials{AsGiven: given, EqualRate: c.trialsAt(g, given, 1), TenthOfRate: c.trialsAt(g, given, 10)}
}

// half is the least speed of Design.HalfSpeed.
const half = 0.5

// HalfSpeedFailure returns the failure probability at half speed. A higher level is never easier to keep,
// so an estimate on the wrong side of the design's own takes that one's bound, and its value or none.
func (d *Design) HalfSpeedFailure() table.Estimate {
	e, own := d.HalfSpeed.Failure, d.Whole().Failure
	switch level := d.Plan.Campaign.MinSpeed; {
	case level < half && e.Value < own.Value:
		e.Low, e.High = own.Low, max(e.High, own.High)
	case level > half && e.Value > own.Value:
		e.Low, e.High = min(e.Low, own.Low), own.High
	default:
		return e
	}
	e.Value = own.Value
	if !d.HalfSpeed.Precise() { // an equal value would claim that the level makes no difference
		e.Value = math.NaN()
	}
	return e
}

// atHalfSpeed returns a whole design under a least speed of one half, in the same trials.
func (c *Comparison) atHalfSpeed(whole *Variant) *Variant {
	e := whole.experiment
	if e.Campaign.MinSpeed == half || whole.design.Blind {
		return whole
	}
	e.Campaign.MinSpeed = half
	return c.newVariant(Variant{design: whole.design, name: "half speed", experiment: e, unpaired: true, sameFaults: true, brief: true})
}

// addSteps takes the mechanisms away from the last to the first. One that the design lacks changes nothing.
func (c *Comparison) addSteps(d *Design, whole *Variant) {
	has := func(f func(virtualnode.Node) bool) bool { return slices.ContainsFunc(d.Plan.Machine.Nodes(), f) }
	backed := has(func(n virtualnode.Node) bool { return len(n.Backups) > 0 })
	e, step := whole.experiment, len(Mechanisms)-1
	d.Steps[step] = whole
	without := func(present bool, v Variant) {
		step--
		d.Steps[step] = d.Steps[step+1]
		if present && !d.Blind {
			v.design, v.name, v.unpaired = d, Mechanisms[step], true
			d.Steps[step] = c.newVariant(v)
		}
	}
	replaces := backed && e.Nodes.Replacement != virtualnode.NoReplacement
	e.Nodes.Replacement = virtualnode.GiveAway
	without(replaces, Variant{experiment: e, unshared: true, sameFaults: true})
	e.Nodes.Backups = virtualnode.Backups{}
	without(backed, Variant{experiment: e})
	e.Nodes.ArtificialTunnels, e.Nodes.TunnelPairs = virtualnode.NoTunnels, nil
	without(has(func(n virtualnode.Node) bool { return len(n.Partners) > 0 }), Variant{experiment: e})
	tunnels := e.Network.Routing.TakesTunnels() && has(func(n virtualnode.Node) bool { return len(n.Relays()) > 0 && len(n.Switches) > 1 })
	e.Network.Routing, e.Network.Rule = switchnet.NoTunnel, nil
	without(tunnels, Variant{experiment: e})
}

// trialsAt returns the trials in which a switch fails so many times as often as a VNS. It is nil unless both can fail by a probability.
func (c *Comparison) trialsAt(g *Group, given *pairedTrials, times float64) *pairedTrials {
	changed := make([]*faults.Experiment, len(g.Designs)) // nil for a design that stays as given
	for i, d := range g.Designs {
		e := d.Plan.Experiment
		chances := chancesByKind(&e.Campaign)
		if !e.Campaign.Model.Traits().Independent || chances[faults.Switches] == 0 || !slices.Contains(e.Campaign.Parts, faults.VNSUnits) {
			return nil
		}
		e.Campaign.ProbabilityByKind = maps.Clone(chances)
		e.Campaign.ProbabilityByKind[faults.VNSUnits] = chances[faults.Switches] / times
		if !reflect.DeepEqual(chances, e.Campaign.ProbabilityByKind) && d.Plan.Machine.Count(virtualnode.VNSClass) > 0 {
			changed[i] = &e
		}
	}
	t := &pairedTrials{variants: slices.Clone(given.variants)}
	for i, e := range changed {
		if e != nil {
			t.variants[i] = c.newVariant(Variant{design: g.Designs[i], name: fmt.Sprint("rate/", times), experiment: *e})
		}
	}
	if slices.Equal(t.variants, given.variants) {
		return given
	}
	return t
}

func chancesByKind(c *faults.Campaign) map[faults.PartKind]float64 {
	if c.ProbabilityByKind != nil {
		return c.ProbabilityByKind
	}
	chances := map[faults.PartKind]float64{}
	for _, kind := range c.Parts {
		chances[kind] = c.Probability
	}
	return chances
}

// Precision is the relative error that a comparison seeks in a failure probability.
func Precision(p *faults.Plan) float64 { return cmp.Or(p.Campaign.Precision, 0.1) }

// Precise reports whether the failure probability is known to the precision that a comparison seeks.
func (v *Variant) Precise() bool { return v.Failure.RelativeError() <= Precision(v.Plan) }

// unsharedFailures counts the trials of the first blocks that fail, or in which a processor has to be shared.
func unsharedFailures(ctx context.Context, e *faults.Evaluator, blocks int64) (failures int64) {
	for block := int64(0); block < blocks && ctx.Err() == nil; block++ {
		failures += int64(bits.OnesCount64(^e.Unshared(block)))
	}
	return failures
}

// refinement is another estimate of a failure probability than that of a variant's trials.
type refinement struct {
	failure   table.Estimate
	estimator weakness.Estimator // empty if there is none
}

// conclude takes the figures of a variant's trials, and refines its failure probability if that is not precise enough.
func (v *Variant) conclude(ctx context.Context, saved *checkpoint.Checkpoint) error {
	if v.design.Blind {
		v.Failure, v.performance = OrNaN(nil), OrNaN(nil)
		return nil
	}
	s, c, refine := &v.service, &v.Plan.Campaign, v.refineUnshared
	v.Trials, v.Failure, v.Estimator = s.Trials, stats.Proportion(s.Failures, s.Trials), weakness.Sampled
	if !v.unshared {
		v.performance, refine = s.Performance(v.Plan.Machine), v.refine
	}
	if v.Precise() || !c.Model.Traits().Independent && (v.unshared || c.Precision == 0) {
		return nil
	}
	task := checkpoint.Task{Point: v.design.Point, Name: "a closer estimate", Inputs: fmt.Sprint(identify(v), " ", c.Precision, c.MaxTrials)}
	r, err := checkpoint.Do(ctx, saved, task, func() (refinement, error) { return refine(ctx) })
	if r != nil && r.estimator != "" && stats.Narrower(r.failure, v.Failure) {
		v.Failure, v.Estimator, v.refined = r.failure, r.estimator, true
	}
	return err
}

func (v *Variant) refine(ctx context.Context) (refinement, error) {
	if v.brief && v.Plan.Campaign.Model.Traits().Independent {
		const effort = 3_000_000
		return refinement{cuts.Probability(ctx, v.Plan.System(), Precision(v.Plan), v.Plan.Seed, effort).Estimate, weakness.FromFatalSets}, nil
	}
	closer := *v.Plan
	closer.Campaign.Precision = Precision(v.Plan)
	results, err := schedule.Structural(ctx, schedule.Pool{Workers: 1}, []*faults.Plan{&closer})
	if err != nil {
		return refinement{}, err
	}
	return refinement{results[0].Failure, results[0].Estimator}, nil
}

// refineUnshared draws fault sets that leave some node without a processor of its own, as every failure
// without sharing does. Their probability, times the share of them that the give-away policy cannot mend, is the estimate.
// Fatal sets suit only rare failures, so it first tries as many plain trials.
func (v *Variant) refineUnshared(ctx context.Context) (refinement, error) {
	const blocks, effort = 512, 30_000_000
	const draws = blocks * sample.BlockTrials
	if v.Trials < draws {
		evaluator, err := faults.NewEvaluator(v.Plan)
		if err != nil {
			return refinement{}, err
		}
		plain := stats.Proportion(unsharedFailures(ctx, evaluator, blocks), draws)
		if plain.RelativeError() <= Precision(v.Plan) {
			return refinement{plain, weakness.Sampled}, nil
		}
	}
	e := v.experiment
	e.Nodes.Replacement = virtualnode.NoReplacement
	whole := v.Plan.System()
	orphaning := whole
	var err error
	orphaning.Machine, err = virtualnode.Build(whole.Machine.Graph(), e.Nodes)
	if err != nil {
		return refinement{}, err
	}
	orphaning.Machine = orphaning.Machine.WithMinSpeed(e.Campaign.MinSpeed)
	orphaned := cuts.Probability(ctx, orphaning, Precision(v.Plan), v.Plan.Seed, effort)
	if orphaned.Sets == 0 {
		return refinement{}, nil
	}
	bench, failures := cuts.NewTester(&whole), 0
	for range blocks {
		bench.Clear()
		drawn := 0
		orphaned.Draw(func(causes []cuts.Cause) {
			for _, c := range causes {
				bench.Strike(c, 1<<drawn)
			}
			drawn++
		})
		failures += bits.OnesCount64((1<<drawn - 1) &^ bench.Unshared())
	}
	return refinement{stats.Portion(stats.Proportion(int64(failures), draws), orphaned.Sum, orphaned.Missed), weakness.FromFatalSets}, nil
}

// fatalSize is the size of the smallest fatal set, with bounds if the search was given up.
// A design without any fatal set ranks above all others.
func (d *Design) fatalSize() table.Estimate {
	size := float64(d.Fatal.Size)
	switch {
	case len(d.Fatal.Sets) > 0:
		return stats.Exactly(size)
	case d.Fatal.Complete:
		return stats.Exactly(math.MaxInt32)
	}
	return table.Estimate{Value: math.NaN(), Low: size, High: math.MaxInt32}
}

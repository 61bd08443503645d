package compare

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/virtualnode"
)

// judges is what one worker needs for a pass.
type judges struct {
	teams [][]*judge // the others of each follow its first
	count int
	pairs [][2]*judge
	turn  int64 // the blocks that each judges before the next does
}

// judge evaluates one variant.
type judge struct {
	*faults.Evaluator
	variant  *Variant
	index    int            // of the variant in the pass
	outcomes []blockOutcome // by block of the turn, if it is paired
}

// blockOutcome is how a variant fares in a block of trials.
type blockOutcome struct {
	failed      uint64
	performance [sample.BlockTrials]int32
}

func (p *pass) newJudges(evaluators []schedule.Evaluators) (*judges, error) {
	js, of := &judges{count: len(p.variants)}, map[*Variant]*judge{}
	for i, v := range p.variants {
		e, err := evaluators[i].Get(v.Plan)
		if err != nil {
			return nil, err
		}
		of[v] = &judge{Evaluator: e, variant: v, index: i}
		team := slices.IndexFunc(js.teams, func(team []*judge) bool { return v.sameFaults && team[0].variant == v.design.Whole() })
		if team < 0 {
			js.teams = append(js.teams, []*judge{of[v]})
			continue
		}
		e.Follow(js.teams[team][0].Evaluator)
		js.teams[team] = append(js.teams[team], of[v])
	}
	js.turn = faults.ShareDraws(lists.Map(p.variants, func(v *Variant) *faults.Evaluator { return of[v].Evaluator }))
	for _, t := range p.paired {
		for j, v := range t.variants {
			of[v].outcomes = make([]blockOutcome, js.turn)
			for _, earlier := range t.variants[:j] {
				js.pairs = append(js.pairs, [2]*judge{of[earlier], of[v]})
			}
		}
	}
	return js, nil
}

func (js *judges) run(ctx context.Context, trials checkpoint.Span) *passSums {
	sums := &passSums{make([]faults.ServiceTotals, js.count), make([]pair, len(js.pairs))}
	end := (trials.To-1)/sample.BlockTrials + 1
	for first := trials.From / sample.BlockTrials; first < end && ctx.Err() == nil; first += js.turn {
		blocks := min(js.turn, end-first)
		for _, team := range js.teams {
			for b := range blocks {
				for _, j := range team {
					sums.services[j.index].Merge(j.evaluate(first+b, lanesOf(first+b, trials.To), b))
				}
			}
		}
		for i, both := range js.pairs {
			for b := range blocks {
				sums.pairs[i].add(&both[0].outcomes[b], &both[1].outcomes[b], bits.Len64(lanesOf(first+b, trials.To)))
			}
		}
	}
	return sums
}

// lanesOf returns the mask of a block's trials whose index is below a limit.
func lanesOf(block, trials int64) uint64 {
	return 1<<min(trials-block*sample.BlockTrials, sample.BlockTrials) - 1
}

// evaluate judges some lanes of a block, which has a place in its turn.
func (j *judge) evaluate(block int64, lanes uint64, place int64) faults.ServiceTotals {
	s := faults.ServiceTotals{Trials: int64(bits.Len64(lanes))}
	var survives uint64
	if j.variant.unshared {
		survives = j.Unshared(block)
	} else {
		o := j.Block(block)
		survives, s.Idle = o.Survives, stats.Mean(s.Trials, float64(o.Idle.Sum(lanes)), float64(o.Idle.Dot(&o.Idle, lanes)))
		if j.outcomes != nil {
			j.outcomes[place].set(o, lanes, j.variant.Plan.Machine)
		}
	}
	s.Failures = int64(bits.OnesCount64(lanes &^ survives))
	return s
}

func (b *blockOutcome) set(o *virtualnode.Outcomes, lanes uint64, m *virtualnode.Machine) {
	b.failed = lanes &^ o.Survives
	processors := int32(m.Count(virtualnode.ProcessorClass))
	for lane, idle := range o.Idle.All() {
		b.performance[lane] = processors - idle
	}
}

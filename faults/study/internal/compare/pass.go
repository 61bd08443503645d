package compare

import (
	"context"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
)

// pass runs variants of a group through the same trials together. They have most parts in common, whose faults it draws once.
type pass struct {
	variants []*Variant
	paired   []*pairedTrials // among them
	trials   int64
	work     float64 // of one trial
}

// passes divides a group's trials. A worker holds all evaluators of a pass at once, so large machines get several.
func (g *Group) passes() (all []*pass) {
	const mostWork = 1 << 19
	add := func(trials int64, variants ...*Variant) *pass {
		work := 0.0
		for _, v := range variants {
			work += v.Plan.TrialWork()
		}
		i := slices.IndexFunc(all, func(p *pass) bool { return p.trials == trials && p.work+work <= mostWork })
		if i < 0 {
			i, all = len(all), append(all, &pass{trials: trials})
		}
		for _, v := range variants {
			if !slices.Contains(all[i].variants, v) {
				all[i].variants = append(all[i].variants, v)
			}
		}
		all[i].work += work
		return all[i]
	}
	for rate, t := range g.trials {
		if t != nil && slices.Index(g.trials[:], t) == rate {
			t.prepare()
			p := add(t.trials, t.variants...)
			p.paired = append(p.paired, t)
		}
	}
	for _, d := range g.Designs {
		for _, v := range slices.Compact(append([]*Variant{d.HalfSpeed}, d.Steps[:]...)) {
			if v.unpaired {
				add(v.Plan.Campaign.Trials, v)
			}
		}
	}
	return all
}

// passSums sums up trials of a pass.
type passSums struct {
	services []faults.ServiceTotals // by variant
	pairs    []pair                 // of each pairedTrials in turn
}

func (s *passSums) merge(later *passSums) {
	if s.services == nil {
		*s = passSums{make([]faults.ServiceTotals, len(later.services)), make([]pair, len(later.pairs))}
	}
	for i, service := range later.services {
		s.services[i].Merge(service)
	}
	for i, p := range later.pairs {
		s.pairs[i].failures.Merge(p.failures)
		s.pairs[i].performance.Merge(p.performance)
	}
}

// series fills in the pairs, and each variant's service.
func (p *pass) series(done func(int64, bool) int64) *schedule.Series[passSums] {
	var all passSums
	first, evaluators := p.variants[0], make([]schedule.Evaluators, len(p.variants))
	idle := new(schedule.Spares[*judges])
	s := schedule.StructuralSeries(first.design.Point, first.Plan, "paired trials "+identify(p.variants...), p.trials, p.work, (*passSums).merge)
	s.Compute = func(ctx context.Context, _ *faults.Emulator, b checkpoint.Span) (_ *passSums, err error) {
		j, found := idle.Get()
		if !found {
			if j, err = p.newJudges(evaluators); err != nil {
				return nil, err
			}
		}
		defer idle.Put(j)
		return j.run(ctx, b), nil
	}
	s.Take = all.merge
	s.Next = func(end int64, partial bool) int64 {
		evaluators, idle = nil, nil
		if all.services != nil {
			p.handOut(all)
		}
		return done(end, partial)
	}
	return s
}

func (p *pass) handOut(all passSums) {
	for i, v := range p.variants {
		v.service = all.services[i]
	}
	for _, t := range p.paired {
		count := len(t.variants) * (len(t.variants) - 1) / 2
		t.pairs, all.pairs = all.pairs[:count], all.pairs[count:]
	}
}

package study

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/compare"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

const (
	firstMissions  = 4096
	missionWork    = 4e8 // the events of all trials, by default
	lifetimeEffort = 5e8 // of the search for fatal sets
)

// figure is an estimate of a lifetime campaign, from its trials or from fatal sets.
type figure struct {
	table.Estimate
	name string
	rare bool
}

// narrower takes the estimate from fatal sets if there is one, unless that of the trials is narrower.
func narrower(name string, trials, rare table.Estimate) figure {
	if math.IsNaN(rare.Value) || stats.Narrower(trials, rare) {
		return figure{trials, name, false}
	}
	return figure{rare, name, true}
}

// failure is the probability of an outage in the mission.
func (m *lifetimeStudy) failure() figure {
	return narrower(table.FailureProbability.Name, stats.Proportion(m.totals.Mission.Failures, m.totals.Trials), m.rare.Failure)
}

func (m *lifetimeStudy) unavailability() figure {
	return narrower(table.UnavailabilityMean.Name, m.totals.Unavailability(), m.rare.Unavailability)
}

func (m *lifetimeStudy) outageRate() figure {
	return narrower(table.OutagesPerHour.Name, m.totals.OutageRate(m.model.Mission), m.rare.Rate)
}

func (m *lifetimeStudy) timeToFailure() figure {
	return narrower(table.MTTFHours.Name, m.totals.MTTF(), m.rare.MTTF)
}

func (m *lifetimeStudy) isPrecise(f figure) bool {
	return f.RelativeError() <= m.plan.Campaign.Precision
}

// missionsFor returns the trials that take so many events, of which a core does about 10^7 a second.
func (m *lifetimeStudy) missionsFor(work float64) int64 {
	return int64(math.Ceil(work / m.model.EventCost() / (m.model.Events() + virtualnode.Lanes)))
}

// runPrecisely goes on until the figures have the campaign's precision, or the work is spent.
func (m *lifetimeStudy) runPrecisely(ctx context.Context) error {
	const seldom = 100 // failures in the first trials, below which fatal sets are quicker than more trials
	p, most := m.plan, m.plan.MostTrials()
	if p.Campaign.MaxTrials == 0 {
		most = m.missionsFor(missionWork)
	}
	if m.model.Repairs() && m.model.BoundToFail() {
		return m.runWithRepair(ctx, most)
	}
	if err := m.run(ctx, min(firstMissions, most)); err != nil || m.partial {
		return err
	}
	if !m.model.BoundToFail() && p.Monotone() { // it cannot fail
		m.rare.Failure, m.rare.Unavailability, m.rare.Rate = table.Estimate{}, table.Estimate{}, table.Estimate{}
		return nil
	}
	if p.Monotone() && m.totals.Mission.Failures < seldom && !m.isPrecise(m.failure()) {
		rare, err := checkpoint.Do(ctx, m.pool.Checkpoint, schedule.RareTask(m.point, p), func() (table.Estimate, error) {
			return cuts.Probability(ctx, m.model.AtMissionEnd(), p.Campaign.Precision, p.Seed, p.Limited(lifetimeEffort)).Estimate, nil
		})
		if rare == nil || err != nil {
			m.partial = true
			return err
		}
		m.rare.Failure = *rare
	}
	return m.runRounds(ctx, most)
}

// runWithRepair turns to fatal sets first, since following a trial to a rare outage takes longer than they do.
func (m *lifetimeStudy) runWithRepair(ctx context.Context, most int64) error {
	p, first := m.plan, min(firstMissions, most)
	rare, err := checkpoint.Do(ctx, m.pool.Checkpoint, schedule.RareTask(m.point, p), func() (lifetime.Rare, error) {
		const often = 0.003 // an unavailability that trials soon measure
		pilot, err := m.model.NewRunner().Run(ctx, 0, min(4*sample.BlockTrials, m.missionsFor(1e6)), 0)
		if err != nil || pilot.Unavailability().Value > often && pilot.Mission.Failures > pilot.Trials/16 {
			return lifetime.NoRare(), err
		}
		effort := cuts.Effort(lifetimeEffort)
		if m.brief {
			effort /= 10
		}
		return m.model.RareOutages(ctx, p.Campaign.Precision, p.Seed, p.Limited(effort)), nil
	})
	if rare == nil || err != nil {
		m.partial = true
		return err
	}
	m.rare = *rare
	if !math.IsNaN(rare.Unavailability.Value) { // the trials then measure little but the service
		first = min(first, (m.missionsFor(5e6)/sample.BlockTrials+1)*sample.BlockTrials)
	}
	if m.skipsMTTF || rare.MTTF.RelativeError() <= p.Campaign.Precision {
		err = m.runTo(ctx, first)
	} else {
		err = m.runForMTTF(ctx, first, most)
	}
	if err != nil || m.partial {
		return err
	}
	return m.runRounds(ctx, most)
}

// runForMTTF runs the first trials, and more if the precision of the MTTF needs them and they can be followed to their outage.
func (m *lifetimeStudy) runForMTTF(ctx context.Context, first, most int64) (err error) {
	const spread = 5 // 1.96² for exponential lives, with a margin
	precision := m.plan.Campaign.Precision
	needed := int64(min(spread/(precision*precision), float64(most)))
	m.followed, err = m.model.Followed(ctx, max(first, needed))
	if err != nil {
		return err
	}
	return m.runTo(ctx, max(first, m.followed))
}

// runMissions is the compare.MissionRunner. By default it allows plain trials only part of a campaign's work.
func runMissions(ctx context.Context, p *faults.Plan, whole bool) (compare.Missions, error) {
	limited, work := *p, missionWork/10
	m := lifetimeStudyOf(&limited, schedule.Pool{Workers: 1})
	if !whole {
		m.brief, m.skipsMTTF, work = true, true, work/10
	}
	limited.Campaign.MaxTrials = cmp.Or(p.Campaign.MaxTrials, m.missionsFor(work))
	if err := m.runPrecisely(ctx); err != nil {
		return compare.Missions{}, err
	}
	r := compare.Missions{
		Trials: m.totals.Trials, Estimator: weakness.Sampled,
		Failure: m.failure().Estimate, Unavailability: m.unavailability().Estimate, Rate: m.outageRate().Estimate, MTTF: m.timeToFailure().Estimate,
	}
	_, r.Performance = m.service(&m.totals.Mission)
	if m.failure().rare {
		r.Estimator = weakness.FromFatalSets
	}
	return r, nil
}

// targets lists the figures to which the precision applies. Later rounds do nothing for the MTTF, which is not among them.
func (m *lifetimeStudy) targets() []figure {
	if m.model.Repairs() && m.plan.Campaign.Method == faults.Structural && !m.brief {
		return []figure{m.failure(), m.unavailability(), m.outageRate()}
	}
	return []figure{m.failure()}
}

// nextRound returns the trials that should have run at the next look, if they can improve on fatal sets.
func (m *lifetimeStudy) nextRound(most int64) (next int64) {
	t, precision := &m.totals, m.plan.Campaign.Precision
	for _, f := range m.targets() {
		width := f.High - f.Low
		if f.name == table.OutagesPerHour.Name {
			width *= m.model.Mission
		}
		switch excess := f.RelativeError() / precision; {
		case f.rare && (excess <= 1 || width < 3/float64(most)): // no interval of so many trials is narrower
		case f.name == table.FailureProbability.Name:
			next = max(next, m.plan.NextRound(t.Trials, t.Mission.Failures))
		case excess > 1:
			next = max(next, m.plan.GrownRound(t.Trials, float64(t.Trials)*excess*excess))
		}
	}
	return min(next, most)
}

// runRounds runs rounds of trials until they have the campaign's precision, or there are so many.
func (m *lifetimeStudy) runRounds(ctx context.Context, most int64) error {
	for next := m.nextRound(most); next > m.totals.Trials; next = m.nextRound(most) {
		if err := m.runTo(ctx, next); err != nil || m.partial {
			return err
		}
	}
	return ctx.Err()
}

// notePrecision tells which figures fall short, and why.
func (m *lifetimeStudy) notePrecision() {
	figures := m.targets()
	if len(figures) > 1 && m.model.BoundToFail() {
		figures = append(figures, m.timeToFailure())
	}
	var short []string
	remedy := ""
	for _, f := range figures {
		switch {
		case m.isPrecise(f):
			continue
		case f.rare:
			remedy = "; the work on fatal sets reached its limit of effort"
		case f.name != table.MTTFHours.Name && remedy == "":
			remedy = "; raise campaign.max_trials"
		}
		short = append(short, f.name)
	}
	if len(short) == 0 {
		return
	}
	if err := m.model.CheckRare(); len(figures) > 1 && err != nil {
		remedy = ", and fatal sets give no estimate, as " + err.Error() + remedy
	}
	m.notef(m.point, "campaign.precision", "not reached for %s: %d of %d trials had an outage%s",
		strings.Join(short, ", "), m.totals.Mission.Failures, m.totals.Trials, remedy)
}

// noteSources tells which figures are not those of the trials.
func (m *lifetimeStudy) noteSources() {
	var names []string
	for _, f := range []figure{m.failure(), m.unavailability(), m.outageRate(), m.timeToFailure()} {
		if f.rare && f.High > 0 {
			names = append(names, f.name)
		}
	}
	if len(names) > 0 {
		m.notef(m.point, "campaign.precision", "fatal sets give %s; the lifetime table, the counts and the means of service come from the trials", strings.Join(names, ", "))
	}
}

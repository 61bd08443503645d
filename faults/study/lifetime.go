package study

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
)

// lifetimeStudy is the study of one point under the lifetime model.
type lifetimeStudy struct {
	*builder
	pool      schedule.Pool
	point     int
	plan      *faults.Plan
	model     *lifetime.Model
	runners   sync.Pool
	followed  int64 // so many first trials run past the mission's end to their first outage
	reached   int64 // the trials so far, with those that are missing
	partial   bool
	brief     bool // only the failure probability is wanted, with less effort
	skipsMTTF bool // no trial is followed
	totals    lifetime.Totals
	rare      lifetime.Rare // what fatal sets give
}

func (b *builder) newLifetimeStudy(point int, pool schedule.Pool) *lifetimeStudy {
	m := lifetimeStudyOf(b.plans[point], pool)
	m.builder, m.point = b, point
	return m
}

// lifetimeStudyOf returns a study that can run, but has no builder for its rows and notes.
func lifetimeStudyOf(p *faults.Plan, pool schedule.Pool) *lifetimeStudy {
	m := &lifetimeStudy{pool: pool, plan: p, model: p.LifeModel(), rare: lifetime.NoRare()}
	m.runners.New = func() any { return m.model.NewRunner() }
	return m
}

// runTo runs trials up to an index. The followed trials are saved as a series of their own,
// since their number may grow when the campaign is extended.
func (m *lifetimeStudy) runTo(ctx context.Context, trials int64) error {
	if err := m.runSeries(ctx, "followed missions", min(trials, m.followed)); err != nil {
		return err
	}
	return m.runSeries(ctx, "missions", trials)
}

func (m *lifetimeStudy) runSeries(ctx context.Context, name string, end int64) error {
	s := &schedule.Series[lifetime.Totals]{
		Point: m.point, Plan: m.plan, Name: name, Round: checkpoint.Span{From: m.reached, To: end},
		Leaf: sample.BlockTrials, JobTrials: sample.BlockTrials, OneShard: m.plan.Campaign.Precision > 0, Partial: m.partial,
		Merge: (*lifetime.Totals).Merge,
		Compute: func(ctx context.Context, _ *faults.Emulator, b checkpoint.Span) (*lifetime.Totals, error) {
			runner := m.runners.Get().(*lifetime.Runner)
			defer m.runners.Put(runner)
			return runner.Run(ctx, b.From, b.To, m.followed)
		},
		Take: m.totals.Merge,
	}
	err := schedule.RunSeries(ctx, m.pool, s)
	m.reached, m.partial = max(m.reached, end), s.Partial
	return err
}

// run runs the first trials, which are those that may give the MTTF.
func (m *lifetimeStudy) run(ctx context.Context, trials int64) (err error) {
	if !m.skipsMTTF {
		m.followed, err = m.model.Followed(ctx, trials)
	}
	if err != nil {
		return err
	}
	return m.runTo(ctx, trials)
}

// runAll runs the trials that the campaign asks for, or those that its precision takes.
func (m *lifetimeStudy) runAll(ctx context.Context) error {
	if m.plan.Campaign.Precision > 0 {
		return m.runPrecisely(ctx)
	}
	return m.run(ctx, m.plan.MostTrials())
}

// addLifetime is the whole structural study of a point.
func (b *builder) addLifetime(ctx context.Context, point int, pool schedule.Pool, w *weakPoints) error {
	m := b.newLifetimeStudy(point, pool)
	b.note(point, slices.Concat(m.plan.Notes, m.plan.CampaignNotes())...)
	if err := m.runAll(ctx); err != nil || isNoSample(m.plan, m.totals.Trials, m.partial) {
		return err
	}
	if m.plan.Campaign.Precision > 0 && !m.partial {
		m.notePrecision()
	}
	m.noteSources()
	row := m.missionFields().Show(table.PerformanceMean, table.AvailabilityMean).ShowBounds(table.FailureProbability)
	if m.unavailability().rare && m.model.Repairs() { // the availability would round to 1
		row.Show(table.UnavailabilityMean)
	}
	if m.plan.Campaign.Precision > 0 && m.model.Repairs() && !m.isPrecise(m.unavailability()) { // the availability alone would pass for precise
		row.ShowBounds(table.UnavailabilityMean)
	}
	if m.totals.Capped > 0 && !m.timeToFailure().rare { // only the lower bound is known
		row.ShowBounds(table.MTTFHours)
	}
	b.add(table.CampaignTable, point, row, w.fields())
	m.addTimes()
	return nil
}

// countMissions gives each emulated lifetime campaign with a precision the number of trials that this takes.
// The service of a trial follows from its faults alone, so they are counted without packets, which is too quick to need saving.
func (b *builder) countMissions(ctx context.Context) error {
	for point, p := range b.plans {
		if c := &p.Campaign; c.Model.Traits().Timed && c.Method == faults.Emulate && c.Precision > 0 {
			m := b.newLifetimeStudy(point, b.pool())
			if err := m.runRounds(ctx, p.MostTrials()); err != nil {
				return err
			}
			m.notePrecision()
			counted := *p
			counted.Campaign.Precision, counted.Campaign.Trials = 0, m.totals.Trials
			b.plans[point] = &counted
		}
	}
	return nil
}

// withLifetime gives the columns of an emulated campaign the meaning that they have in a structural one.
// The service at the end stays the emulated one if quorums were lost.
func (b *builder) withLifetime(ctx context.Context, point int, e emulatedResult, columns table.Fields) (table.Fields, error) {
	if p := b.plans[point]; !p.Campaign.Model.Traits().Timed || p.Blind() {
		return columns, nil
	}
	m := b.newLifetimeStudy(point, b.pool())
	if err := m.run(ctx, e.trials); err != nil {
		return nil, err
	}
	var kept table.Fields
	if e.belowPaper {
		kept = table.Join(table.NodesServedMean.Null(), table.PerformanceMean.Null())
		b.notef(point, "network.recovery", "some trials lost their quorum, which reliability, availability and the MTTF leave out; "+
			"recovered_share, delivered_share and the campaign's performance_mean count it")
	}
	for _, f := range m.missionFields() {
		switch at := columns.Index(f.Name); {
		case at < 0:
			columns = append(columns, f)
		case kept.Index(f.Name) < 0:
			columns[at].Cell = f.Cell
		}
	}
	m.addTimes()
	return columns, nil
}

// service estimates the nodes that are served and the performance.
func (m *lifetimeStudy) service(l *lifetime.Losses) (nodes, performance table.Estimate) {
	s := faults.ServiceTotals{NodesLost: l.NodesLost, Idle: l.Idle}
	return s.NodesServed(m.plan.Machine), s.Performance(m.plan.Machine)
}

func (m *lifetimeStudy) dependability() dependability {
	t := &m.totals
	d := dependability{trials: t.Trials, failures: t.Mission.Failures, failure: m.failure().Estimate, rare: m.failure().rare}
	d.nodesServed, d.performance = m.service(&t.Mission)
	return d
}

func (m *lifetimeStudy) missionFields() table.Fields {
	t, down := &m.totals, m.unavailability()
	mttf, rate := table.MTTFHours, table.OutagesPerHour
	if m.model.InCycles {
		mttf, rate = table.MTTFCycles, table.OutagesPerCycle
	}
	return table.Join(
		m.dependability().fields(m.plan),
		firstFailureFields(t.FirstFailure, t.Mission.Failures),
		m.time(table.MissionHours, table.MissionCycles, m.model.Mission),
		table.AvailabilityMean.Of(down.Complement()),
		table.UnavailabilityMean.Of(down.Estimate),
		rate.Of(m.outageRate().Estimate),
		mttf.Of(m.mttf(mttf.Name)),
		table.MTTFTrials.Of(t.ToOutage.Units).If(!m.timeToFailure().rare),
	)
}

// time returns a time in the column that has the model's unit.
func (m *lifetimeStudy) time(hours table.Typed[float64], cycles table.Typed[int64], at float64) table.Fields {
	if m.model.InCycles {
		return cycles.Of(int64(at))
	}
	return hours.Of(at)
}

// mttf also notes whatever keeps it from being the plain mean of all trials.
func (m *lifetimeStudy) mttf(column string) table.Estimate {
	const key, heavy = "campaign.mttf", lifetime.HeavyShape
	t := &m.totals
	switch {
	case m.timeToFailure().rare:
		return m.rare.MTTF
	case m.followed == 0 && !m.plan.Monotone():
		m.notef(m.point, key, "the machine survives with every part down that has an mttf, so a life need not end, and there is no %s; "+
			"under `replacement: %s`, fewer faults may still take it below campaign.min_speed", column, m.plan.Nodes.Replacement)
		return stats.Alone(math.NaN())
	case m.followed == 0:
		m.notef(m.point, key, "the machine survives even if every part with an mttf is down, so it has no %s", column)
		return stats.Alone(math.NaN())
	case t.Capped > 0:
		m.notef(m.point, key, "%d of %d trials still had no outage %d faults and repairs after the mission, so %s is unknown and %[4]s_low is only a lower bound",
			t.Capped, t.ToOutage.Units, m.model.Cap(), column)
	case t.ToOutage.Units < t.Trials:
		m.notef(m.point, key, "%s comes from the first %d trials, and only those ran on to their first outage", column, t.ToOutage.Units)
	}
	if slices.ContainsFunc(m.model.Components, func(o lifetime.Component) bool { return o.Law.Shape > 0 && o.Law.Shape < heavy }) {
		m.notef(m.point, "campaign.shape", "below %v, a few very long lives make up much of a mean, so the interval of %s may be too low", heavy, column)
	}
	return t.MTTF()
}

// addTimes adds the rows of the lifetime table.
func (m *lifetimeStudy) addTimes() {
	t := &m.totals
	for i, at := range m.model.Times {
		nodes, performance := m.service(&t.Instants[i])
		m.add(table.LifetimeTable, m.point,
			m.time(table.TimeHours, table.TimeCycles, at),
			table.Reliability.Of(t.Reliability(i)),
			table.Availability.Of(t.Availability(i)),
			table.InstantNodesServed.Of(nodes),
			table.InstantPerformance.Of(performance),
		)
	}
}

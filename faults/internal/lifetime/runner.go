package lifetime

import (
	"context"
	"math"
	"math/bits"

	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

// Runner judges trials. The 64 lanes of its batch are 64 successive states of one trial, so every
// state is seen, however short. It is not safe for concurrent use.
type Runner struct {
	history *History
	batch   *virtualnode.Batch
	// Lane i holds the state from ends[i] to ends[i+1].
	ends              [virtualnode.Lanes + 1]float64
	nodes, processors float64
}

// NewRunner returns a runner of the model.
func (m *Model) NewRunner() *Runner {
	return &Runner{
		history: m.NewHistory(), batch: m.batch().Clone(),
		nodes: float64(len(m.Machine.Nodes())), processors: float64(m.Machine.Count(virtualnode.ProcessorClass)),
	}
}

// Run sums up the trials from one index up to another. Those below followed run on past the mission until their
// first outage, for which the model must be BoundToFail. The only error is that of the context.
func (r *Runner) Run(ctx context.Context, from, to, followed int64) (*Totals, error) {
	t := &Totals{Instants: make([]Losses, len(r.history.Times))}
	for trial := from; trial < to && ctx.Err() == nil; trial++ {
		r.trial(ctx, t, trial, trial < followed)
	}
	return t, ctx.Err()
}

// trialState is what a trial has shown so far.
type trialState struct {
	outage  float64 // the time of the first, or infinite
	instant int     // the next of Model.Times
	outages float64 // that have begun in the mission
	wasDown float64 // 1 if the last state was in one
	// Over the mission: the time out of service, and the integrals of lost nodes and idle processors.
	down, lost, idle float64
}

func (r *Runner) trial(ctx context.Context, t *Totals, trial int64, follow bool) {
	h := r.history
	h.start(trial)
	clear(r.batch.Failed)
	c, now := trialState{outage: math.Inf(1)}, 0.0
	for now < h.Mission && ctx.Err() == nil {
		lanes := r.fill(now, h.Mission, virtualnode.Lanes)
		outcomes := r.batch.Serve()
		c.outage = min(c.outage, r.firstOutage(outcomes.Survives, lanes))
		r.record(t, &c, outcomes, lanes)
		now = r.carryOver(lanes)
	}
	t.Trials++
	if t.Mission.Failures == 0 {
		t.FirstFailure = trial
	}
	// Rounding could take a mean past the end of its range.
	t.Mission.add(c.outage < h.Mission, min(c.down/h.Mission, 1), min(c.lost/h.Mission, r.nodes), min(c.idle/h.Mission, r.processors))
	t.Outages.Add(c.outages, 1)
	if !follow {
		return
	}
	before, most := h.events, virtualnode.Lanes/4 // at first, as the outage is often near
	for limit := before + h.Cap(); math.IsInf(c.outage, 1) && !math.IsInf(now, 1) && h.events < limit && ctx.Err() == nil; most = virtualnode.Lanes {
		lanes := r.fill(now, math.Inf(1), most)
		c.outage = r.firstOutage(r.batch.Survivors(), lanes)
		now = r.carryOver(lanes)
	}
	t.EventsBeyond += h.events - before
	t.ToOutage.Add(min(c.outage, now), 1)
	if math.IsInf(c.outage, 1) {
		t.Capped++
	}
}

// fill puts the states from one time on into at most so many lanes, or up to another time.
func (r *Runner) fill(now, until float64, most int) (lanes int) {
	h, failed := r.history, r.batch.Failed
	for r.ends[0] = now; lanes < most && now < until; lanes++ {
		seen := len(h.flipped)
		h.apply(now)
		for _, p := range h.flipped[seen:] {
			failed[p] ^= math.MaxUint64 << lanes
		}
		now = h.next()
		r.ends[lanes+1] = now
	}
	return lanes
}

// carryOver gives all lanes the last state, and returns the time at which that ends.
func (r *Runner) carryOver(lanes int) float64 {
	h, failed := r.history, r.batch.Failed
	for _, p := range h.flipped {
		failed[p] = -(failed[p] >> (virtualnode.Lanes - 1))
	}
	h.flipped = h.flipped[:0]
	return r.ends[lanes]
}

func (r *Runner) firstOutage(survives uint64, lanes int) float64 {
	if lane := bits.TrailingZeros64(^survives); lane < lanes {
		return r.ends[lane]
	}
	return math.Inf(1)
}

// record counts lanes of the mission. Each of Model.Times gets the state just before it.
func (r *Runner) record(t *Totals, c *trialState, o *virtualnode.Outcomes, lanes int) {
	times, mission := r.history.Times, r.history.Mission
	idleIn, lostIn := o.Idle.All(), o.NodesLost.All()
	for lane := range lanes {
		from, to := r.ends[lane], min(r.ends[lane+1], mission)
		down, lost, idle := 0.0, 0.0, float64(idleIn[lane])
		c.idle += float64((to - from) * idle)
		if o.Survives>>lane&1 == 0 {
			down, lost = 1, float64(lostIn[lane])
			c.down, c.lost = c.down+(to-from), c.lost+float64((to-from)*lost)
		}
		c.outages, c.wasDown = c.outages+down*(1-c.wasDown), down
		for ; c.instant < len(times) && times[c.instant] <= to; c.instant++ {
			t.Instants[c.instant].add(c.outage <= from, down, lost, idle)
		}
	}
}

// Totals sums trials up in memory that does not grow with their number. For the same bytes however the
// work was divided, run the same ranges of trials and merge them in ascending order. The zero value is empty.
type Totals struct {
	Trials int64
	// FirstFailure is the first trial with an outage in the mission, if there is one.
	FirstFailure int64
	Mission      Losses      // each trial counts with its means over the mission
	Instants     []Losses    // by Model.Times
	Outages      stats.Ratio // that begin in each mission

	// ToOutage has the time of the first outage in each trial that was followed. For the Capped ones
	// it has the time at which they were censored.
	ToOutage     stats.Ratio
	Capped       int64
	EventsBeyond int64 // that following them took
}

// Losses sums up the service that trials lose. That keeps the digits which sums of what is left would round away.
type Losses struct {
	Failures int64 // the trials that have had an outage
	// Down is 1 in an outage. Idle counts the processors without a role.
	Down, NodesLost, Idle stats.Ratio
}

func (l *Losses) add(failed bool, down, lost, idle float64) {
	if failed {
		l.Failures++
	}
	l.Down.Add(down, 1)
	l.NodesLost.Add(lost, 1)
	l.Idle.Add(idle, 1)
}

func (l *Losses) merge(o *Losses) {
	l.Failures += o.Failures
	l.Down.Merge(o.Down)
	l.NodesLost.Merge(o.NodesLost)
	l.Idle.Merge(o.Idle)
}

// Merge adds the totals of later trials.
func (t *Totals) Merge(o *Totals) {
	if t.Trials == 0 {
		t.Instants = make([]Losses, len(o.Instants))
	}
	if t.Mission.Failures == 0 {
		t.FirstFailure = o.FirstFailure
	}
	t.Trials += o.Trials
	t.Mission.merge(&o.Mission)
	for i := range o.Instants {
		t.Instants[i].merge(&o.Instants[i])
	}
	t.Outages.Merge(o.Outages)
	t.ToOutage.Merge(o.ToOutage)
	t.Capped += o.Capped
	t.EventsBeyond += o.EventsBeyond
}

// Reliability estimates the chance of no outage up to one of Model.Times.
func (t *Totals) Reliability(instant int) table.Estimate {
	return stats.Proportion(t.Trials-t.Instants[instant].Failures, t.Trials)
}

// Availability estimates the chance of no outage at one of Model.Times.
func (t *Totals) Availability(instant int) table.Estimate {
	return stats.Proportion(t.Trials-int64(t.Instants[instant].Down.Y), t.Trials)
}

// Unavailability estimates the mean share of the mission that is spent in outages.
func (t *Totals) Unavailability() table.Estimate { return t.Mission.Down.Within(0, 1) }

// OutageRate estimates the outages that begin in a unit of time, over a mission of some length.
func (t *Totals) OutageRate(mission float64) table.Estimate {
	return scaled(t.Outages.Sparse(), 1/mission)
}

func scaled(e table.Estimate, by float64) table.Estimate {
	return table.Estimate{Value: e.Value * by, Low: e.Low * by, High: e.High * by}
}

// MTTF estimates the mean time to the first outage. If any trial was censored, only the lower bound is known.
// That is still valid, as such a trial counts with less than its true time.
func (t *Totals) MTTF() table.Estimate {
	e := t.ToOutage.Estimate()
	if t.Capped > 0 {
		e.Value, e.High = math.NaN(), math.NaN()
	}
	return e
}

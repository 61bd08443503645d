package workload

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

// farmObserver follows every attempt at a task on the workers, and checks it against the space.
//
// The required tasks must be done before a trial ends: all of a finite bag, or else those
// up to the last of each partition that was begun before the measured cycles ended.
type farmObserver struct {
	spec      *TaskFarm
	heartbeat protocol.Cycle
	cluster   *replicated.Cluster
	bags      []bagNames
	workers   []worker

	started  bool
	start    protocol.Cycle
	required []int64        // by partition
	seen     []workerRecord // by node
	counted  []taskSet      // by partition, as the workers were told
	// unconfirmed holds finished attempts whose workers died before they heard whether they count.
	unconfirmed []attempt
	totals      workTotals
	twice       int64
}

// workerRecord is a worker as it was last seen.
type workerRecord struct {
	life    int // or -1
	answers int64
	heard   protocol.Cycle // when it was last answered, or began this life
	ready   []attempt      // finished, and not yet answered
}

func newFarmObserver(s *TaskFarm, g *protocol.Graph, c *replicated.Cluster, bags []bagNames, workers []worker) *farmObserver {
	return &farmObserver{spec: s, heartbeat: s.heartbeat(g), cluster: c, bags: bags, workers: workers, seen: make([]workerRecord, len(workers))}
}

func (o *farmObserver) Reset() {
	for n := range o.seen {
		o.seen[n] = workerRecord{life: -1}
	}
	o.started, o.unconfirmed, o.totals, o.twice = false, nil, workTotals{}, 0
	o.required, o.counted = make([]int64, len(o.bags)), make([]taskSet, len(o.bags))
	if o.spec.Tasks != nil {
		for p := range o.bags {
			o.required[p] = o.spec.tasks(p, len(o.bags))
		}
	}
}

func (o *farmObserver) Disturb(w protocol.World) {
	if !o.started {
		o.started, o.start = true, w.Now()
	}
	for n := range o.workers {
		life, seen := o.workers[n].life, &o.seen[n]
		if w.Presence(protocol.Node(n)) == protocol.Lost || o.workers[n].stage == notStarted {
			life = -1
		}
		if life != seen.life {
			o.unconfirmed, *seen = append(o.unconfirmed, seen.ready...), workerRecord{life: life, heard: w.Now()}
		}
	}
}

func (o *farmObserver) Observe(w protocol.World, n protocol.Node, _ protocol.Action) {
	wk, seen := &o.workers[n], &o.seen[n]
	if wk.answers != seen.answers {
		seen.answers, seen.heard = wk.answers, w.Now()
		if wk.stage != reporting { // or else this answered an earlier request
			o.answered(w, n)
		}
	}
	if len(seen.ready) == 0 && (wk.stage == farmFinished || wk.stage == reporting) {
		seen.ready = attemptsOf(w, wk, seen.ready)
	}
}

func (o *farmObserver) answered(w protocol.World, n protocol.Node) {
	wk, seen := &o.workers[n], &o.seen[n]
	for _, a := range seen.ready {
		a.at = w.Now()
		switch {
		case slices.Contains(wk.refused, ts.Int(a.task)):
			o.totals.repeated += a.work.All
		case o.counted[a.partition].has(a.task):
			o.twice++
			w.Note(protocol.Violation, n)
		default:
			o.counted[a.partition].add(a.task)
			o.totals.count(a, o.required[a.partition])
		}
	}
	seen.ready = seen.ready[:0]
	if wk.stage == farmComputing && w.Now() < protocol.MeterOf(w).Span().Until {
		for _, task := range wk.batch {
			o.required[wk.partition] = max(o.required[wk.partition], task.Int()+1)
		}
	}
}

// inTouch reports whether a worker lives, and has been answered within a lease.
func (o *farmObserver) inTouch(w protocol.World, n protocol.Node) bool {
	seen := &o.seen[n]
	return seen.answers > 0 && (o.workers[n].stage == retired || w.Now()-seen.heard <= leaseEpochs*o.heartbeat)
}

// contents is what a partition says of its tasks.
type contents struct {
	bagHeader
	open     map[int64]claim // taken once, and not done; one that has come back has node -1
	survives bool            // its majority
}

// contents returns those of each partition.
func (o *farmObserver) contents(w protocol.World) (all []contents) {
	for _, names := range o.bags {
		all = append(all, o.contentsOf(w, names.space))
	}
	return all
}

func (o *farmObserver) contentsOf(w protocol.World, space string) (c contents) {
	newest, ok := o.cluster.Newest(w, space)
	if !ok {
		return c
	}
	s := newest.Tuples
	c = contents{bagHeaderOf(s), map[int64]claim{}, o.cluster.Survives(w, space)}
	for e := range s.Matches(claims(anyInt, anyInt)) {
		c.open[claimOf(e.Tuple).task] = claimOf(e.Tuple)
	}
	for e := range s.Matches(returned) {
		c.open[e.Tuple[1].Int()] = claim{task: e.Tuple[1].Int(), node: -1}
	}
	return c
}

func (c contents) isDone(task int64) bool {
	_, open := c.open[task]
	return task < c.next && !open
}

// reaches reports whether the tasks below a number are all done.
func (c contents) reaches(required int64) bool {
	for task := range c.open {
		if task < required {
			return false
		}
	}
	return c.next >= required
}

// close returns the totals with every unanswered and unfinished attempt entered, and the number of
// tasks that the space has as done although nobody finished them.
func (o *farmObserver) close(w protocol.World, all []contents, lives bool) (b workTotals, skipped int64) {
	b, counted := o.totals, slices.Clone(o.counted)
	for p := range counted {
		counted[p].above = slices.Clone(counted[p].above)
	}
	enter := func(a attempt, ready, held bool) {
		switch {
		case ready && all[a.partition].isDone(a.task) && !counted[a.partition].has(a.task):
			counted[a.partition].add(a.task)
			b.count(a, o.required[a.partition])
		case held:
			b.use(a)
		default:
			b.repeated += a.work.All
		}
	}
	for n := range protocol.Node(len(o.workers)) {
		wk, attempts := &o.workers[n], o.seen[n].ready
		if wk.stage == farmComputing {
			attempts = attemptsOf(w, wk, nil)
		}
		for _, a := range attempts {
			c := all[a.partition]
			holder, open := c.open[a.task]
			enter(a, wk.stage != farmComputing, lives && c.survives && open && holder.node == int64(n) && o.inTouch(w, n))
		}
	}
	for _, a := range slices.Backward(o.unconfirmed) { // a task is done again only if the earlier result did not count
		enter(a, true, false)
	}
	for p, c := range all {
		for task := counted[p].floor; task < c.next; task++ {
			if c.isDone(task) && !counted[p].has(task) {
				skipped++
			}
		}
	}
	return b, skipped
}

// attempt is one computation of one task.
type attempt struct {
	partition int
	task      int64
	work      protocol.Work
	steady    protocol.Cycle // Span.Steady when the work was read
	at        protocol.Cycle // when its result was ready, or was known to count
}

// attemptsOf divides a node's latest computation among the tasks of its batch, and appends them.
func attemptsOf(w protocol.World, wk *worker, attempts []attempt) []attempt {
	meter, k := protocol.MeterOf(w), float64(len(wk.batch))
	work, _ := meter.Progress(wk.node, workTimer)
	work = protocol.Work{All: work.All / k, Measured: work.Measured / k, Steady: work.Steady / k}
	steady, now := meter.Span().Steady, w.Now()
	for _, task := range wk.batch {
		attempts = append(attempts, attempt{wk.partition, task.Int(), work, steady, now})
	}
	return attempts
}

// workTotals sums up attempts.
type workTotals struct {
	measured, steady float64        // useful work
	since            protocol.Cycle // Span.Steady, as far as steady goes
	repeated         float64
	done             int64          // required tasks
	lastAt           protocol.Cycle // when the latest of them was done
}

// use enters work that is useful, or will be.
func (b *workTotals) use(a attempt) {
	b.measured += a.work.Measured
	b.rebase(a.steady)
	if a.steady == b.since {
		b.steady += a.work.Steady
	}
}

func (b *workTotals) rebase(since protocol.Cycle) {
	if since > b.since {
		b.since, b.steady = since, 0
	}
}

// count enters an attempt whose result counts.
func (b *workTotals) count(a attempt, required int64) {
	b.use(a)
	if a.task < required {
		b.done, b.lastAt = b.done+1, max(b.lastAt, a.at)
	}
}

// taskSet holds tasks that are mostly done in order, in little room.
type taskSet struct {
	floor int64  // all below it are in the set
	above []bool // from there on
}

func (s *taskSet) has(task int64) bool {
	return task < s.floor || task-s.floor < int64(len(s.above)) && s.above[task-s.floor]
}

// add takes a task that is not in the set.
func (s *taskSet) add(task int64) {
	for int64(len(s.above)) <= task-s.floor {
		s.above = append(s.above, false)
	}
	for s.above[task-s.floor] = true; len(s.above) > 0 && s.above[0]; {
		s.floor, s.above = s.floor+1, s.above[1:]
	}
}

// The values of the figure "status", besides those of package protocol.
const (
	StatusWorking   = "working"
	StatusSpaceLost = protocol.StatusStalled + "tuplespace lost"
	StatusNoWorker  = protocol.StatusStalled + "a partition has no worker"
	StatusTwice     = protocol.StatusViolated + "counted twice"
	StatusSkipped   = protocol.StatusViolated + "task not done"
)

// state returns how the farm stands, violations apart, and whether a trial need not wait for more.
func (o *farmObserver) state(w protocol.World, all []contents) (v protocol.Verdict, status string, final bool) {
	if !o.started {
		return protocol.Undecided, protocol.StatusUnfinished, false
	}
	cut := o.spec.Channel.PermanentLoss() != 0 // for good
	span, endless := protocol.MeterOf(w).Span(), o.spec.Tasks == nil
	begun, over := slices.Max(o.required) > 0, !endless || w.Now() >= span.Until
	complete, working, counted := begun && over, endless && begun, !endless
	staffed := make([]bool, len(all))
	for n := range protocol.Node(len(o.seen)) {
		if seen := &o.seen[n]; w.Presence(n) != protocol.Lost {
			staffed[o.workers[n].partition] = true
			working = working && o.inTouch(w, n)
			owes := len(seen.ready) > 0 && seen.ready[0].task < o.required[seen.ready[0].partition]
			complete = complete && (cut || seen.answers > 0 && !owes)
		}
	}
	lost, deserted, busy := false, false, false // some partition is
	for p, c := range all {
		done := c.reaches(o.required[p])
		complete, counted = complete && done, counted && o.counted[p].floor >= o.required[p]
		for _, held := range c.open {
			working = working && (held.node < 0 || int64(o.seen[held.node].life) == held.life)
		}
		switch {
		case !c.survives:
			lost = true
		case endless && !staffed[p]: // workers leave only a partition that runs out of tasks
			deserted = deserted || !done
		default:
			busy = busy || !done || !over
		}
	}
	// A tenth of the time for settling is left for whatever else the trial waits for.
	late := w.Now() >= span.Limit-(span.Limit-span.Until)/10
	switch {
	case complete || counted:
		return protocol.Holds, protocol.StatusFinished, true
	case w.Halted() != 0:
		return protocol.Stalled, protocol.StatusStalled + w.Halted().String(), true
	case lost:
		return protocol.Stalled, StatusSpaceLost, late || !busy
	case deserted:
		return protocol.Stalled, StatusNoWorker, late || !busy
	case working:
		return protocol.Holds, StatusWorking, late
	case cut:
		return protocol.Stalled, protocol.StatusStalled + protocol.MessageLoss.String(), late
	}
	return protocol.Undecided, protocol.StatusUnfinished, false
}

func (o *farmObserver) Settled(w protocol.World) bool {
	_, _, final := o.state(w, o.contents(w))
	return final || o.twice > 0
}

func (o *farmObserver) Result(w protocol.World) protocol.Result {
	all, span := o.contents(w), protocol.MeterOf(w).Span()
	verdict, status, _ := o.state(w, all)
	b, skipped := o.close(w, all, o.started && w.Halted() == 0)
	twice := o.twice
	for _, c := range all {
		twice += max(0, c.done-(c.next-int64(len(c.open))))
	}
	r := protocol.Result{Kind: farmKind, Verdict: verdict, Violations: twice + skipped, Excused: verdict == protocol.Stalled}
	if r.Violations > 0 {
		r.Verdict, r.Excused, status = protocol.Broken, false, StatusSkipped
		if twice > 0 {
			status = StatusTwice
		}
	}
	b.repeated += protocol.MeterOf(w).Wasted()

	complete, until := status == protocol.StatusFinished, min(span.Until, w.Now())
	if complete && o.spec.Tasks != nil {
		until = min(until, b.lastAt)
	}
	// Each trial weighs the same in a campaign, however long the farm ran in it.
	speed := func(c protocol.Column, work float64, from protocol.Cycle) protocol.Figure {
		from = max(from, o.start)
		return c.Ratio(work/float64(until-from), 1).If(o.started && until > from)
	}
	b.rebase(span.Steady)
	r.Figures = []protocol.Figure{
		protocol.ViolationsColumn.Int(r.Violations),
		speed(usefulColumn, b.measured, span.From),
		speed(steadyColumn, b.steady, span.Steady),
		completionColumn.Int(int64(b.lastAt - o.start)).If(complete),
		tasksDoneColumn.Int(b.done),
		repeatedWorkColumn.Int(int64(b.repeated + 0.5)),
		protocol.MessagesColumn.Int(w.Sent()),
		protocol.StatusColumn.Text(status),
	}
	return r
}

var (
	usefulColumn = protocol.Column{Name: "useful_performance", Type: protocol.Speed, Unit: "P",
		Meaning: "work of the measured cycles that goes into results that count, per measured cycle"}
	steadyColumn = protocol.Column{Name: "steady_performance", Type: protocol.Speed, Unit: "P",
		Meaning: "as `useful_performance`, over the measured cycles after the last fault or repair became known"}
	completionColumn = protocol.Column{Name: "completion_cycles", Type: protocol.Count, Whole: true, Unit: "cycles",
		Meaning: "from `start` until the last result counted; null unless `finished`. Set `tasks` to compare designs by it."}
	tasksDoneColumn = protocol.Column{Name: "tasks_done", Type: protocol.Count, Unit: "count",
		Meaning: "tasks that have a result; for an endless farm, of those begun before the measured cycles ended"}
	repeatedWorkColumn = protocol.Column{Name: "repeated_work", Type: protocol.Count, Whole: true, Unit: "cycles",
		Meaning: "work of the whole run that was lost, or gave a result that did not count"}
)

// Columns implements protocol.Tabulated.
func (*TaskFarm) Columns() []protocol.Column {
	return []protocol.Column{
		protocol.ViolationsColumn.Means("results that counted twice, and tasks that the space has as done although no node finished them"),
		usefulColumn, steadyColumn, completionColumn, tasksDoneColumn, repeatedWorkColumn, protocol.MessagesColumn,
		protocol.StatusColumn.Means("`finished`, `working` (an endless farm is sound but has long tasks open), `not finished`, or `stalled:` or `violated:` and the reason"),
	}
}

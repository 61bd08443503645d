package workload

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

// property is a safety property.
type property int

const (
	takenOnce property = iota
	noneLost
	minorityIdle
	inOrder
	agreement
	properties
)

var propertyNames = [properties]string{
	"no tuple is taken twice", "no tuple is lost", "a minority takes nothing", "each client's order", "replicas agree",
}

// The classes of operation whose latency is measured.
const (
	writing = iota
	reading
	taking
	classes
)

// tupleObserver follows the clients and the replicas.
type tupleObserver struct {
	*Tuplespace
	settings replicated.Settings // as they are on this machine
	graph    *protocol.Graph
	cluster  *replicated.Cluster
	nodes    []tupleNode
	sides    []int
	routine  []ts.OpKind
	states   [2][]byte // scratch
	tupleRun
}

// tupleRun is what the observer knows of one run.
type tupleRun struct {
	world      protocol.World // nil until it has begun
	from, end  protocol.Cycle // of the figures, and of the clients' work
	broken     [properties]bool
	script     script
	partitions []partitionObserver

	users       []clientRecord
	busy        int
	disturbedAt protocol.Cycle
	mishaps     bool // a node has been lost or has restarted

	latency, answered [classes]int64
	present, outage   int64 // cycles, summed over the clients
	measuring         bool
	sentBefore, sent  int64 // messages before the first measured call, and from then to the last answer
}

// clientRecord is a node's client as the observer sees it.
type clientRecord struct {
	present, busy bool
	since, began  protocol.Cycle // when it was last served again, and when its operation began
	kind          ts.OpKind
	partition     *partitionObserver
	tuple         int64
	inMinority    bool // no majority was within its reach when it began
}

func (o *tupleObserver) prepare(*rand.Rand) {
	o.tupleRun = tupleRun{users: make([]clientRecord, len(o.nodes))}
	n := o.settings.Partitions
	for p := range n {
		name := o.settings.PartitionName(Space, p)
		o.partitions = append(o.partitions, partitionObserver{tupleObserver: o, name: name, id: o.cluster.FirstID(name), template: o.templateOf(p)})
		o.partitions[p].reset(len(o.nodes), int(shareOf(int64(o.Tuples), p, n)))
	}
}

// trace passes an update to its partition's observer. Spaces that the administrator creates have none.
func (o *tupleObserver) trace(u *replicated.Update) {
	if p := int(u.Space - o.partitions[0].id); p < len(o.partitions) {
		o.partitions[p].follow(u)
	}
}

func (o *tupleObserver) auditAll() {
	for p := range o.partitions {
		o.partitions[p].audit()
	}
}

// tupleWatcher adds the observer's own work to that of a Watch, and hides it from the checker, which has no clock.
type tupleWatcher struct {
	protocol.Observer
	o *tupleObserver
}

func (w tupleWatcher) Disturb(world protocol.World) {
	w.o.disturb(world)
	w.Observer.Disturb(world)
}

// Observe runs the monitors only once a property is broken or the clients' work has ended, which saves time.
func (w tupleWatcher) Observe(world protocol.World, n protocol.Node, a protocol.Action) {
	if w.o.broken != [properties]bool{} || world.Now() >= w.o.end {
		w.Observer.Observe(world, n, a)
	}
}

// Result first audits the replicas, so that a run that has stalled or has not finished is checked too.
// It leaves out two figures that only follow from the length of the clients' work.
func (w tupleWatcher) Result(world protocol.World) protocol.Result {
	if w.o.world != nil {
		w.o.auditAll()
	}
	if w.o.broken != [properties]bool{} { // no action may follow that would bring it before the monitors
		w.Observer.Observe(world, 0, protocol.TimedOut)
	}
	r := w.Observer.Result(world)
	r.Figures = slices.DeleteFunc(r.Figures, func(f protocol.Figure) bool {
		return f.Name == protocol.CyclesToFinishColumn.Name || f.Name == protocol.MessagesColumn.Name
	})
	return r
}

func (o *tupleObserver) watch() protocol.Observer {
	w := &protocol.Watch{Kind: o.Kind(), Perpetual: true, Figures: o.figures, Excuse: o.excuse}
	for p, name := range propertyNames {
		w.Monitors = append(w.Monitors, protocol.Monitor{Name: name, Timed: true,
			Step: func(protocol.World, []int64, protocol.Node, protocol.Action) bool {
				broken := o.broken[p]
				o.broken[p] = false
				return !broken
			}})
	}
	w.Monitors = append(w.Monitors, protocol.Monitor{Name: "replicas converge", Timed: true, Met: o.finished})
	return tupleWatcher{w, o}
}

// offHardware is how long the clients work by default where no run sets an end.
const offHardware = 10_000

func (o *tupleObserver) begin(w protocol.World) {
	span := protocol.MeterOf(w).Span()
	o.world, o.from, o.end = w, span.From, span.Until
	if o.Cycles != nil {
		o.end = w.Now() + *o.Cycles
	} else if span.Until == protocol.MaxCycle {
		o.end = w.Now() + offHardware
	}
}

func (o *tupleObserver) disturb(w protocol.World) {
	if o.world == nil {
		o.begin(w)
	}
	o.disturbedAt = w.Now()
	for p := range o.partitions {
		o.partitions[p].converged = false
	}
	o.auditAll()
	for i := range o.users {
		u, n := &o.users[i], protocol.Node(i)
		if lost := w.Presence(n) == protocol.Lost; lost {
			o.gone(n)
		} else if !u.present && o.nodes[i].isClient {
			u.present, u.since = true, w.Now()
		}
	}
}

// wiped comes just before a node's memory is emptied.
func (o *tupleObserver) wiped(n protocol.Node) {
	if o.world != nil {
		o.auditAll()
		o.gone(n)
	}
}

// gone ends a node's life.
func (o *tupleObserver) gone(n protocol.Node) {
	u := &o.users[n]
	present, outage := o.open(u, false)
	o.present, o.outage, o.mishaps = o.present+present, o.outage+outage, true
	if u.busy {
		o.busy--
	}
	*u = clientRecord{}
	if o.script.given && o.script.by == n {
		o.script.ended(replicated.Outcome{Err: errServerLost})
	}
	for p := range o.partitions {
		o.partitions[p].forget(n)
	}
}

// open returns the cycles for which a client has been present, and its present outage. An operation
// that is stalled for good is one even before its deadline.
func (o *tupleObserver) open(u *clientRecord, stalled bool) (present, outage int64) {
	now := o.world.Now()
	measured := func(since protocol.Cycle) int64 { return int64(max(0, min(now, o.end)-max(since, o.from))) }
	if u.present {
		present = measured(u.since)
	}
	if u.busy && (stalled || now-u.began > o.Deadline) {
		outage = measured(u.began)
	}
	return present, outage
}

// invoked notes the start of an operation, and returns the tuple of a write.
func (o *tupleObserver) invoked(n protocol.Node, partition int, k ts.OpKind) int64 {
	u, p := &o.users[n], &o.partitions[partition]
	u.busy, u.began, u.kind, u.partition, u.inMinority = true, o.world.Now(), k, p, takes(k) && p.inMinority(n)
	o.busy++
	if k == ts.OpWrite {
		u.tuple = p.issue(n, o.nodes[n].Life())
	}
	if u.began >= o.from && !o.measuring {
		o.measuring, o.sentBefore = true, o.world.Sent()
	}
	if u.began >= p.nextAudit {
		p.audit()
	}
	return u.tuple
}

func (o *tupleObserver) returned(n protocol.Node, entries []ts.Entry) {
	u, class := &o.users[n], reading
	switch {
	case u.kind == ts.OpWrite:
		class = writing
		u.partition.acknowledge(u.tuple, o.Replication != replicated.Enterprise)
	case takes(u.kind):
		class = taking
		o.flag(takenOnce, u.partition.session(n, o.nodes[n].Life()).took != digest(entries))
		undisturbed := u.began > o.disturbedAt && o.cut(u.began) == o.cut(o.world.Now())
		o.flag(minorityIdle, u.inMinority && undisturbed && u.partition.inMinority(n))
	}
	_, outage := o.open(u, false)
	if u.began >= o.from {
		o.latency[class] += int64(o.world.Now() - u.began)
		o.answered[class]++
		o.sent = o.world.Sent() - o.sentBefore
	}
	u.busy, o.busy, o.outage = false, o.busy-1, o.outage+outage
}

func (o *tupleObserver) flag(p property, broken bool) {
	if broken {
		o.broken[p] = true
	}
}

func (o *tupleObserver) cut(at protocol.Cycle) bool {
	c := &o.Channel
	return c.Kind == protocol.Partitioned && at >= c.From && (c.Until == 0 || at < c.Until)
}

// inMinority reports whether a node cannot reach a majority that has its memory.
func (o *partitionObserver) inMinority(n protocol.Node) bool {
	cut := o.cut(o.world.Now())
	if !cut && !o.mishaps {
		return false
	}
	newest, ok := o.cluster.Newest(o.world, o.name)
	return !ok || !newest.MayDecide(o.world, func(m protocol.Node) bool { return !cut || o.sides[m] == o.sides[n] })
}

// The excused stalls.
const (
	noMajority  = "no majority"
	forGood     = "partitioned for good"
	changeStuck = "a change lacks a server"
)

func (o *tupleObserver) finished(w protocol.World, _ []int64) bool {
	if o.busy > 0 || w.Now() < o.end || o.script.next < len(o.Changes) {
		return false
	}
	converged := true
	for p := range o.partitions {
		converged = o.partitions[p].converges() && converged
	}
	return converged && o.broken == [properties]bool{}
}

func (o *partitionObserver) converges() bool {
	if !o.converged {
		o.converged = o.inStep()
		if o.converged {
			o.audit()
			o.converged = !o.awaited()
		}
	}
	return o.converged
}

// excuse gives the reason of the first partition that is stalled, once the others have answered their clients.
func (o *tupleObserver) excuse(w protocol.World) (first string) {
	if w.Now() < o.end && !w.Idle() || o.broken != [properties]bool{} && !w.Idle() {
		return ""
	}
	for i := range o.partitions {
		p := &o.partitions[i]
		reason := p.stall(w)
		if reason == "" && slices.ContainsFunc(o.users, p.owes) {
			return ""
		}
		first = cmp.Or(first, reason)
	}
	return first
}

// owes reports whether a client waits for the partition.
func (o *partitionObserver) owes(u clientRecord) bool { return u.busy && u.partition == o }

// stall returns why the partition cannot go on, if it has an excuse.
func (o *partitionObserver) stall(w protocol.World) string {
	newest, _ := o.cluster.Newest(w, o.name)
	switch s := &o.script; {
	case !o.cluster.Survives(w, o.name):
		return noMajority
	case newest.Stuck(w), s.given && o.nodes[s.by].Stuck(w):
		return changeStuck
	case !o.cut(w.Now()) || o.Channel.Until != 0:
		return ""
	}
	for n := range o.users { // the side that has a majority must still do its work
		reached := func(m protocol.Node) bool { return o.sides[m] == o.sides[n] }
		if o.owes(o.users[n]) && !newest.Leaving && newest.Majority(w, reached) && len(o.Changes) == 0 {
			return ""
		}
	}
	return forGood
}

func (o *tupleObserver) figures(w protocol.World) []protocol.Figure {
	present, outage, lost := o.present, o.outage, int64(0)
	if o.world != nil {
		stalled := o.excuse(w) != ""
		for i := range o.users {
			p, out := o.open(&o.users[i], stalled)
			present, outage = present+p, outage+out
		}
		for p := range o.partitions {
			lost += o.partitions[p].weakWritesLost()
		}
	}
	mean := func(c protocol.Column, sum, per int64) protocol.Figure { return c.Ratio(float64(sum), float64(per)) }
	return []protocol.Figure{
		mean(writeCyclesColumn, o.latency[writing], o.answered[writing]),
		mean(readCyclesColumn, o.latency[reading], o.answered[reading]),
		mean(takeCyclesColumn, o.latency[taking], o.answered[taking]),
		mean(availabilityColumn, present-outage, present),
		mean(messagesPerOperationColumn, o.sent, o.answered[writing]+o.answered[reading]+o.answered[taking]),
		weakWritesLostColumn.Int(lost),
		changesColumn.Text(o.script.summary(len(o.Changes))),
	}
}

var (
	writeCyclesColumn = protocol.Column{Name: "write_cycles", Type: protocol.Ratio, Whole: true, Unit: "cycles",
		Meaning: "mean time of an answered write, from call to answer, retries included"}
	readCyclesColumn = protocol.Column{Name: "read_cycles", Type: protocol.Ratio, Whole: true, Unit: "cycles",
		Meaning: "mean time of an answered read, scans and waits included"}
	takeCyclesColumn = protocol.Column{Name: "take_cycles", Type: protocol.Ratio, Whole: true, Unit: "cycles",
		Meaning: "mean time of an answered take, scans and waits included"}
	availabilityColumn = protocol.Column{Name: "availability", Type: protocol.Share, Unit: "share",
		Meaning: "of the clients' time, that which was not spent on an operation that passed its `deadline` or is stalled for good"}
	messagesPerOperationColumn = protocol.Column{Name: "messages_per_operation", Type: protocol.Ratio, Whole: true, Unit: "count",
		Meaning: "all messages from the first call to the last answer, heartbeats included, per answered operation"}
	weakWritesLostColumn = protocol.Column{Name: "weak_writes_lost", Type: protocol.Total, Unit: "count",
		Meaning: "writes that were answered without a vote, and then lost with the servers that held them"}
	changesColumn = protocol.Column{Name: "changes", Type: protocol.Text, Unit: "text",
		Meaning: "`none`, `done`, or what happened to the first change that failed, met a name conflict or has not ended"}
)

// Columns implements protocol.Tabulated.
func (*Tuplespace) Columns() []protocol.Column {
	return []protocol.Column{
		protocol.ViolationsColumn, protocol.FinishedColumn.Means("every operation is answered and the replicas are equal"),
		writeCyclesColumn, readCyclesColumn, takeCyclesColumn, availabilityColumn, messagesPerOperationColumn, weakWritesLostColumn, changesColumn,
		protocol.StatusColumn,
	}
}

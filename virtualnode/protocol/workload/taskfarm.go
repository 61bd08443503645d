package workload

import (
	"cmp"
	"math"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

const farmKind = "task-farm"

// Limits on the settings.
const (
	maxTaskCycles                = 1_000_000_000
	maxTasks                     = 1_000_000_000
	minHeartbeat  protocol.Cycle = 100
)

// TaskFarm is a workload in which nodes take tasks from a replicated tuplespace and
// compute them.
//
// A taken task leaves a claim in the space, which its holder renews. If the holder dies the task
// returns to the bag, and only the first result of a task counts. An observer checks both, and
// measures the work that ends in counted results. The rules are in docs/tuplespace.md.
type TaskFarm struct {
	TaskCycles          int64           `yaml:"task_cycles" help:"the cycles of work in a task, up to 1,000,000,000"`
	Tasks               *int64          `yaml:"tasks" help:"the tasks in the bag, up to 1,000,000,000; endless if left out"`
	Heartbeat           *protocol.Cycle `yaml:"heartbeat" help:"cycles between a node's renewals of its claims, from 100 to 1,000,000; if left out, 250 for each node and at least 2000"`
	replicated.Settings `yaml:",inline"`
	protocol.Options    `yaml:",inline"`
}

// NewTaskFarm returns settings under which the space outlives any two hosts that die together.
// More replicas, or a shorter time-out, would burden processors that relay with their heartbeats.
func NewTaskFarm() *TaskFarm {
	s := &TaskFarm{TaskCycles: 20_000, Settings: replicated.DefaultSettings(), Options: protocol.DefaultOptions()}
	s.Partitions, s.Replicas, s.Replace, s.Timeout = 0, 5, true, 0
	return s
}

// space has no more replicas than there are nodes. A Timeout of 0 allows for a request from every
// node at once: with a shorter one, repeated requests can swamp the servers for good.
func (s *TaskFarm) space(g *protocol.Graph) replicated.Settings {
	space := s.Settings
	space.Partitions, space.Replicas = partitionsOf(&space, g), min(space.Replicas, len(g.Numbers))
	if space.Timeout == 0 {
		space.Timeout = replicated.ScaledTimeout(len(g.Numbers), 25, 1000)
	}
	return space
}

// Kind returns "task-farm".
func (*TaskFarm) Kind() string { return farmKind }

// Check returns a *protocol.KeyError for the first setting that cannot be used.
func (s *TaskFarm) Check(g *protocol.Graph) error {
	return cmp.Or(
		protocol.CheckRange("task_cycles", s.TaskCycles, 1, maxTaskCycles),
		protocol.CheckRange("tasks", *cmp.Or(s.Tasks, new(int64(1))), 1, maxTasks),
		protocol.CheckRange("heartbeat", s.heartbeat(g), minHeartbeat, protocol.MaxPause),
		new(s.space(g)).Check(g),
	)
}

// heartbeat keeps the renewals of all nodes to a small part of what the space can do.
func (s *TaskFarm) heartbeat(g *protocol.Graph) protocol.Cycle {
	if s.Heartbeat != nil {
		return *s.Heartbeat
	}
	return replicated.ScaledTimeout(len(g.Numbers), 250, 2000)
}

// tasks returns the share of one of n partitions. Each numbers its own from 0.
func (s *TaskFarm) tasks(p, n int) int64 {
	if s.Tasks == nil {
		return math.MaxInt64
	}
	return shareOf(*s.Tasks, p, n)
}

// Needs are those of the space, with two more timers.
func (s *TaskFarm) Needs() protocol.Needs {
	n := replicated.Needs(s.Options)
	n.Timers, n.Endless, n.FillsRun = int(farmTimers), s.Tasks == nil, true
	return n
}

// Build makes a worker for each node, and their observer.
func (s *TaskFarm) Build(g *protocol.Graph) protocol.System { return s.build(g, exchange) }

// bagNames are those of one partition's space and operator.
type bagNames struct{ space, operator string }

func (s *TaskFarm) build(g *protocol.Graph, exchange func(tasks int64) ts.Operator) protocol.System {
	config := replicated.Config{Settings: s.space(g), Spaces: []string{farmSpace}, Operators: map[string]ts.Operator{}, Threads: 1}
	bags := make([]bagNames, config.Partitions)
	for p := range bags {
		bags[p] = bagNames{config.PartitionName(farmSpace, p), config.PartitionName(operator, p)}
		config.Operators[bags[p].operator] = exchange(s.tasks(p, len(bags)))
	}
	cluster := replicated.NewCluster(g, config)
	workers := make([]worker, len(g.Numbers))
	system := protocol.System{Begin: cluster.Begin, Observer: newFarmObserver(s, g, cluster, bags, workers)}
	for n := range protocol.Node(len(workers)) {
		w := &workers[n]
		*w = worker{Endpoint: cluster.Endpoint(n, w), node: n, bags: bags, taskCycles: s.TaskCycles, heartbeat: s.heartbeat(g)}
		system.Automata = append(system.Automata, w)
	}
	return system
}

const (
	workTimer = protocol.Timer(replicated.Timers) + iota
	beatTimer // runs for a heartbeat from when the worker learns of an epoch
	farmTimers
)

type farmStage uint8

const (
	notStarted farmStage = iota // not yet connected in this life
	idle
	farmComputing
	farmFinished // but an earlier request is still unanswered
	reporting    // the request under way has the results
	retired      // every task is done
)

// maxTries is the most partitions that a worker asks in vain before it waits a heartbeat. Otherwise a
// farm would end with every node asking every partition.
const maxTries = 8

// worker takes a task for each of its node's servers, computes them, and swaps their results for more.
//
// It stays with one partition while that has tasks to give, and then tries the others in turn. If none has
// any, it waits a heartbeat at the last. That is another one each time, so the claims in all of them age.
type worker struct {
	*replicated.Endpoint

	stage   farmStage
	life    int
	epoch   int64
	batch   ts.Tuple // of tasks
	answers int64    // in this life
	refused ts.Tuple // by the latest answer

	partition int
	tried     int   // the partitions that it has left empty-handed since it last had a task or waited
	closed    []int // those whose tasks are all done

	node       protocol.Node
	bags       []bagNames
	taskCycles int64
	heartbeat  protocol.Cycle
	message    ts.Tuple // scratch
}

func (w *worker) Reset() {
	w.Endpoint.Reset()
	w.stage, w.life, w.epoch, w.batch, w.answers, w.refused = notStarted, 0, -1, nil, 0, nil
	w.partition, w.tried, w.closed = int(w.node)%len(w.bags), 0, nil
}

func (w *worker) Connect(env protocol.Env, neighbours []protocol.Node) {
	w.Endpoint.Connect(env, neighbours)
	if w.stage == notStarted {
		w.stage, w.life = idle, env.Life()
		w.ask(env)
	}
}

func (w *worker) Timeout(env protocol.Env, t protocol.Timer) {
	if t < workTimer {
		w.Endpoint.Timeout(env, t)
		return
	}
	if t == workTimer && w.stage == farmComputing {
		w.stage = farmFinished
	}
	if !w.Busy(0) && w.stage != retired {
		w.ask(env)
	}
}

func (w *worker) ask(env protocol.Env) {
	q := request{node: int64(w.node), life: int64(w.life), ends: -1}
	if !env.Running(beatTimer) {
		q.ends = w.epoch
	}
	if w.stage == farmFinished {
		w.stage, q.finished = reporting, w.batch
	}
	if w.stage != farmComputing {
		q.wants = int64(protocol.ComputerOf(env).Servers())
	}
	w.message = q.tuple(w.message[:0])
	names := w.bags[w.partition]
	w.Call(env, 0, names.space, ts.Op{Kind: ts.OpCustom, Name: names.operator, Tuple: w.message})
}

// moveOn turns to the next partition that may have tasks left to do.
func (w *worker) moveOn() {
	w.partition = (w.partition + 1) % len(w.bags)
	for slices.Contains(w.closed, w.partition) {
		w.partition = (w.partition + 1) % len(w.bags)
	}
	w.stage, w.epoch = idle, -1
}

// Done takes the answer to a request.
func (w *worker) Done(env protocol.Env, _ int, r replicated.Result) {
	if r.Err != nil {
		panic("taskfarm: the space refuses the farm's operator: " + r.Err.Error())
	}
	a := answerOf(r.Entries[0].Tuple)
	w.answers, w.refused = w.answers+1, append(w.refused[:0], a.refused...)
	switch {
	case len(a.taken) > 0:
		w.stage, w.batch, w.tried = farmComputing, append(w.batch[:0], a.taken...), 0
		protocol.ComputerOf(env).Compute(workTimer, w.taskCycles*int64(len(a.taken)))
	case a.epoch < 0:
		if w.stage != reporting { // others have done any tasks that it has
			w.refused = append(w.refused[:0], w.batch...)
			env.Set(workTimer, 1)
		}
		w.stage, w.batch, w.closed = retired, nil, append(w.closed, w.partition)
		if len(w.closed) == len(w.bags) {
			return
		}
		w.moveOn()
		if len(w.closed)%maxTries == 0 {
			env.Set(beatTimer, w.heartbeat)
		} else {
			w.ask(env)
		}
		return
	case w.stage == reporting:
		w.stage, w.batch = idle, nil
	}
	if w.stage == idle {
		w.tried++
		if w.tried < min(maxTries, len(w.bags)-len(w.closed)) {
			w.moveOn()
			w.ask(env)
			return
		}
		w.tried = 0
	}
	if a.epoch != w.epoch {
		w.epoch = a.epoch
		env.Set(beatTimer, w.heartbeat)
	}
	if w.stage == farmFinished || !env.Running(beatTimer) {
		w.ask(env)
	}
}

func (w *worker) code(c *protocol.Codec) []byte {
	protocol.Int(c, &w.stage)
	protocol.Int(c, &w.life)
	protocol.Int(c, &w.epoch, &w.answers)
	w.batch.Code(c)
	if len(w.bags) > 1 {
		protocol.Int(c, &w.partition, &w.tried)
		protocol.Ints(c, &w.closed)
	}
	return c.Bytes()
}

func (w *worker) Encode(state []byte) []byte {
	return w.Endpoint.Encode(w.code(protocol.Writer(state)))
}
func (w *worker) Decode(state []byte) { w.Endpoint.Decode(w.code(protocol.Reader(state))) }

package ranks

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/internal/program"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Spec describes a job.
type Spec struct {
	Program       program.Program // of at most as many ranks as the machine has terminals
	Iterations    int64
	ComputeCycles int64 // at the start of each iteration
	Scattered     bool  // ranks get random terminals, and not the first in node order
	// A checkpoint follows every so many iterations, unless that is 0. Writing or reading one takes a rank so many cycles.
	CheckpointEvery, CheckpointCycles int64
}

// LeastCycles returns a time that the job cannot beat. It counts what a rank computes, and the messages that wait for one another.
func (s *Spec) LeastCycles(c switchnet.Config) float64 {
	computing, sending := float64(s.Iterations)*float64(s.ComputeCycles), 0.0
	if s.CheckpointEvery > 0 {
		computing += float64((s.Iterations - 1) / s.CheckpointEvery * s.CheckpointCycles)
	}
	for _, bytes := range program.Chain(s.Program) {
		sending += float64(s.Iterations) * float64(c.FlitsOf(bytes))
	}
	return max(computing, sending)
}

// Result is how far a job has come.
type Result struct {
	Finished   bool
	Completion switchnet.Cycle // if it has
	Iterations int64           // that all ranks have finished
	Restarts   int64
	// LostWork sums the cycles from each checkpoint or start that it went back to until the fault that sent it back.
	LostWork        switchnet.Cycle
	Messages, Bytes int64 // that were received, those of lost work included
}

// FirstTag is the first of the network's tags that a job uses. It uses all later ones too.
const FirstTag uint32 = 3 << 30

// Job runs one Spec on one machine, for many runs in turn. It is a switchnet.Listener.
type Job struct {
	spec      Spec
	machine   *virtualnode.Machine
	config    switchnet.Config
	execution program.Execution
	net       *switchnet.Network

	ranks  []rank
	result Result
	ready  []program.Op // scratch
	due    []task       // operations that have become ready

	ended      int             // ranks that have finished their last iteration
	checkpoint int64           // the iterations that the last complete one holds
	written    map[int64]int   // by later checkpoint: the ranks that have written it
	safeAt     switchnet.Cycle // when that was complete, or the job last started
	broken     bool            // a rank's memory is gone, so the job must start again
	brokenAt   switchnet.Cycle
	begun      bool // at least once

	placement
	computing
	messages

	// Observe, if set, is told of each operation of the program when it finishes.
	Observe func(rank int32, iteration int64, op program.Op)
}

type rank struct {
	node      switchnet.Address
	slot      int              // among the terminals of its node
	processor switchnet.Device // NoDevice while its node is lost
	running   bool             // its processor serves its node now

	iteration int64
	open      int32 // operations that are ready and have not finished
	streams   []stream
	busy      int    // streams that compute
	sent      []sent // its messages that have yet to be received, oldest first
	blocked   bool   // a timer is set for its sends
	inbox
}

// task is an operation of a rank.
type task struct {
	rank int32
	op   program.Op
}

// IDs of the operations that a job adds to its program's.
const (
	computeID int32 = -1 - iota // before each iteration
	writeID                     // a checkpoint
	readID
	moveID // a living rank's state to another processor
)

// New returns a job that has yet to start.
func New(m *virtualnode.Machine, c switchnet.Config, s Spec) *Job {
	j := &Job{spec: s, machine: m, config: c, ranks: make([]rank, s.Program.Ranks())}
	j.processors = make([]processor, len(m.Hardware().Devices))
	return j
}

// Start begins the job at cycle 0 of a network's run.
func (j *Job) Start(net *switchnet.Network, service virtualnode.Service, seed uint64) {
	j.net, j.result, j.checkpoint, j.broken, j.begun = net, Result{}, 0, false, false
	j.execution = j.spec.Program.NewExecution()
	j.resetMessages()
	clear(j.processors)
	j.chooseTerminals(rand.New(rand.NewPCG(seed, uint64(FirstTag))))
	j.rollBack()
	j.Reroute(service)
}

// rollBack puts all ranks at the last checkpoint. They run once all have a processor.
func (j *Job) rollBack() {
	j.withdrawMessages()
	for d := range j.processors {
		j.processors[d].clear()
	}
	j.due, j.ended, j.written = j.due[:0], 0, map[int64]int{}
	j.starting, j.paused, j.computations = true, len(j.ranks), 0
	for i := range j.ranks {
		r := &j.ranks[i]
		*r = rank{node: r.node, slot: r.slot, processor: switchnet.NoDevice, iteration: j.checkpoint}
	}
}

// begin starts all ranks, when the last has its processor.
func (j *Job) begin() {
	if j.begun {
		j.result.Restarts++
	}
	j.begun, j.starting, j.safeAt = true, false, j.net.Now()
	for i := range int32(len(j.ranks)) {
		if j.checkpoint > 0 {
			j.add(i, program.Op{ID: readID, Size: j.spec.CheckpointCycles})
		} else {
			j.add(i, program.Op{ID: computeID, Size: j.spec.ComputeCycles})
		}
		j.work() // rank by rank, lest all their operations be listed at once
	}
}

func (j *Job) add(i int32, ops ...program.Op) {
	j.ranks[i].open += int32(len(ops))
	for _, op := range ops {
		j.due = append(j.due, task{i, op})
	}
}

// manyDue is the length from which the list of ready operations is cut down.
const manyDue = 4096

// work hands the operations that are ready to their streams, and those that then become ready.
func (j *Job) work() {
	for next := 0; next < len(j.due); next++ {
		if t := j.due[next]; t.op.Kind == program.Receive {
			j.start(t.rank, t.op)
			j.post(t.rank, t.op)
		} else {
			j.enqueue(t.rank, t.op)
		}
		// A long chain of operations can take no time.
		if next >= manyDue && 2*next >= len(j.due) {
			j.due, next = j.due[:copy(j.due, j.due[next+1:])], -1
		}
	}
	j.due = j.due[:0]
}

func (j *Job) start(i int32, op program.Op) {
	if op.ID >= 0 {
		j.ready = j.execution.Start(i, op.ID, j.ready[:0])
		j.add(i, j.ready...)
	}
}

// finish ends an operation, and makes those ready that follow it.
func (j *Job) finish(i int32, op program.Op) {
	r := &j.ranks[i]
	if op.ID == moveID {
		return
	}
	r.open--
	j.ready = j.ready[:0]
	switch op.ID {
	case writeID:
		j.noteWritten(r.iteration)
		fallthrough
	case readID:
		j.add(i, program.Op{ID: computeID, Size: j.spec.ComputeCycles})
	case computeID:
		j.ready = j.execution.Begin(i, j.ready)
	default:
		if j.Observe != nil {
			j.Observe(i, r.iteration, op)
		}
		j.ready = j.execution.Finish(i, op.ID, j.ready)
	}
	j.add(i, j.ready...)
	if r.open == 0 {
		j.endIteration(i)
	}
}

// endIteration needs no barrier before a checkpoint, since every message is received in the iteration that sends it.
func (j *Job) endIteration(i int32) {
	r, s := &j.ranks[i], &j.spec
	r.iteration++
	switch {
	case r.iteration == s.Iterations:
		j.ended++
		if j.ended == len(j.ranks) && !j.broken {
			j.result.Finished, j.result.Completion = true, j.net.Now()
			j.net.Pause()
		}
	case s.CheckpointEvery > 0 && r.iteration%s.CheckpointEvery == 0:
		j.add(i, program.Op{ID: writeID, Size: s.CheckpointCycles})
	default:
		j.add(i, program.Op{ID: computeID, Size: s.ComputeCycles})
	}
}

func (j *Job) noteWritten(iterations int64) {
	j.written[iterations]++
	if j.written[iterations] == len(j.ranks) {
		delete(j.written, iterations)
		j.checkpoint, j.safeAt = iterations, j.net.Now()
	}
}

// Result returns the job's, so far.
func (j *Job) Result() Result {
	result := j.result
	result.Iterations = j.spec.Iterations
	for i := range j.ranks {
		result.Iterations = min(result.Iterations, j.ranks[i].iteration)
	}
	if j.broken {
		result.Iterations = j.checkpoint
	}
	return result
}

// Finished reports whether all ranks have done all iterations.
func (j *Job) Finished() bool { return j.result.Finished }

// Active reports whether the job may still finish if nothing more happens to the machine.
func (j *Job) Active() bool {
	held := j.paused > 0 && slices.ContainsFunc(j.ranks, func(r rank) bool { return !r.running && r.iteration < j.spec.Iterations })
	return !j.result.Finished && !j.broken && !held && (j.computations > 0 || j.underWay > 0)
}

// Stuck says why a job that is not Active has not finished.
func (j *Job) Stuck() string {
	nodes := j.machine.Nodes()
	for i := range j.ranks {
		if r := &j.ranks[i]; !r.running {
			return fmt.Sprintf("no processor runs rank %d, of node %d", i, nodes[r.node].Number)
		}
	}
	if len(j.givenUp) > 0 {
		m := &j.records[j.givenUp[0]]
		return fmt.Sprintf("the routing finds no way for a message from rank %d to rank %d", m.from, m.to)
	}
	if j.underWay > 0 {
		return "its messages wait for routes that never come"
	}
	const named = 5
	var waits []string
	count := 0
	for i := range int32(len(j.ranks)) {
		for op := range j.ranks[i].posted.all() {
			if count++; count <= named {
				waits = append(waits, j.describe(i, op))
			}
		}
	}
	if count > named {
		waits = append(waits, fmt.Sprintf("and %d more", count-named))
	}
	return "no message will come for these receives: " + strings.Join(waits, "; ")
}

func (j *Job) describe(i int32, op program.Op) string {
	number := func(n int64) string {
		if n == program.Any {
			return "any"
		}
		return fmt.Sprint(n)
	}
	return strings.TrimSpace(fmt.Sprintf("rank %d %s", i, j.execution.Label(i, op.ID))) + fmt.Sprintf(" from %s with tag %s", number(int64(op.Peer)), number(op.Tag))
}

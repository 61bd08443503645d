package goal

import (
	"math"

	"github.com/tritnet/tritnet/internal/program"
)

// Program returns a schedule for a machine whose cycle takes so many nanoseconds.
func Program(s *Schedule, cycleNs float64) program.Program { return timed{s, cycleNs} }

type timed struct {
	*Schedule
	cycleNs float64
}

func (t timed) NewExecution() program.Execution {
	return &execution{t, make([]int32, t.count), make([]float64, len(t.busy))}
}

type execution struct {
	timed
	needs []int32 // by operation: its requirements that are not met yet
	// By stream: the fraction of a cycle that rounding has left over. It goes to the stream's next
	// computation, in this iteration or a later one, so their sum is never off by more than half a cycle.
	owed []float64
}

// Begin gives computations last, as followers do.
func (e *execution) Begin(rank int32, ready []program.Op) []program.Op {
	b := e.ranks[rank]
	for _, computations := range [...]bool{false, true} {
		for id := b.first; id < b.end; id++ {
			op := e.op(id)
			e.needs[id] = op.needs
			if op.needs == 0 && (op.kind == program.Compute) == computations {
				ready = append(ready, e.issue(rank, id))
			}
		}
	}
	return ready
}

func (e *execution) Start(rank, id int32, ready []program.Op) []program.Op {
	return e.release(rank, id, 0, ready)
}

func (e *execution) Finish(rank, id int32, ready []program.Op) []program.Op {
	return e.release(rank, id, afterEnd, ready)
}

func (e *execution) Label(_, id int32) string { return e.name(id) }

func (e *execution) release(rank, id int32, when follower, ready []program.Op) []program.Op {
	for _, f := range e.followersOf(id) {
		if f&afterEnd != when {
			continue
		}
		e.needs[f.id()]--
		if e.needs[f.id()] == 0 {
			ready = append(ready, e.issue(rank, f.id()))
		}
	}
	return ready
}

func (e *execution) issue(rank, id int32) program.Op {
	op := e.op(id)
	size := op.size
	if op.kind == program.Compute {
		owed := &e.owed[e.ranks[rank].firstStream+int32(op.stream)]
		*owed += float64(size) / e.cycleNs
		size = int64(math.Floor(*owed + 0.5))
		*owed -= float64(size)
	}
	return program.Op{Size: size, Tag: op.tag, ID: id, Peer: op.peer, Kind: op.kind, Stream: op.stream}
}

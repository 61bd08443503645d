package ranks

import (
	"slices"

	"github.com/tritnet/tritnet/internal/program"
	"github.com/tritnet/tritnet/switchnet"
)

// work counts fractions of a cycle. Whole numbers keep results the same on every computer.
type work int64

// workPerCycle can be divided by every number up to 12.
const workPerCycle work = 27720

// computing shares each processor's own cycles equally among its ranks that compute. Relaying takes the others.
type computing struct {
	processors   []processor // by device
	computations int         // streams of running ranks that compute
	scratch      []int32
}

type processor struct {
	ranks []int32         // that are running and compute
	own   switchnet.Cycle // its own cycles that those have been credited with
	alarm switchnet.Cycle // when its latest timer expires
}

func (p *processor) clear() { p.ranks, p.alarm = p.ranks[:0], 0 }

// stream does a rank's computations and sends, one after the other.
type stream struct {
	queue    []program.Op // from first on
	first    int
	computes bool // the first has begun
	left     work
}

func (j *Job) streamOf(i int32, number uint16) *stream {
	r := &j.ranks[i]
	if missing := int(number) + 1 - len(r.streams); missing > 0 {
		r.streams = append(r.streams, make([]stream, missing)...)
	}
	return &r.streams[number]
}

func (j *Job) enqueue(i int32, op program.Op) {
	s := j.streamOf(i, op.Stream)
	s.queue = append(s.queue, op)
	j.drain(i, s)
}

// interrupt makes each stream of a rank that is not running spend some cycles before it goes on.
func (j *Job) interrupt(i int32, op program.Op) {
	j.streamOf(i, 0)
	for number := range j.ranks[i].streams {
		if s := &j.ranks[i].streams[number]; s.computes {
			s.left += work(op.Size) * workPerCycle
		} else {
			s.queue = slices.Insert(s.queue, s.first, op)
		}
	}
}

// drain does a stream's operations until one takes time.
func (j *Job) drain(i int32, s *stream) {
	for r := &j.ranks[i]; r.running && !s.computes && s.first < len(s.queue); {
		op := s.queue[s.first]
		if op.Kind == program.Send && !j.maySend(i) {
			return
		}
		j.start(i, op)
		if op.Kind == program.Send {
			j.send(i, op)
		} else if op.Size > 0 {
			j.credit(r.processor)
			s.computes, s.left = true, work(op.Size)*workPerCycle
			j.countBusy(i, 1)
			j.setAlarm(r.processor)
			return
		}
		j.finish(i, s.pop())
	}
}

func (s *stream) pop() program.Op {
	op := s.queue[s.first]
	s.first++
	if 2*s.first >= len(s.queue) {
		s.queue, s.first = s.queue[:copy(s.queue, s.queue[s.first:])], 0
	}
	return op
}

// countBusy adds to the streams that compute for a running rank. Its processor must have been credited.
func (j *Job) countBusy(i int32, streams int) {
	r := &j.ranks[i]
	p := &j.processors[r.processor]
	if r.busy == 0 && streams > 0 {
		p.ranks = append(p.ranks, i)
	}
	r.busy += streams
	j.computations += streams
	if r.busy == 0 {
		p.ranks = slices.DeleteFunc(p.ranks, func(other int32) bool { return other == i })
	}
}

// setRunning pauses a rank, or lets it go on.
func (j *Job) setRunning(i int32, running bool) {
	r := &j.ranks[i]
	if r.running == running {
		return
	}
	j.credit(r.processor)
	r.running = running
	if !running {
		j.paused++
		j.countBusy(i, -r.busy)
		j.setAlarm(r.processor)
		return
	}
	j.paused--
	for number := range r.streams {
		if s := &r.streams[number]; s.computes {
			j.countBusy(i, 1)
		} else {
			j.drain(i, s)
		}
	}
	j.setAlarm(r.processor)
}

// credit gives a processor's ranks the cycles that it has had for itself since the last call. It must precede any change of who computes.
func (j *Job) credit(d switchnet.Device) {
	p, own := &j.processors[d], j.net.OwnCycles(d)
	if len(p.ranks) == 0 {
		p.own = own
		return
	}
	cycles := max(0, own-p.own) // relaying is charged ahead
	p.own += cycles
	for _, i := range p.ranks {
		for number := range j.ranks[i].streams {
			if s := &j.ranks[i].streams[number]; s.computes {
				s.left -= work(cycles) * workPerCycle / work(len(p.ranks))
			}
		}
	}
}

// setAlarm asks for a timer when a processor's next computation would end without any relaying.
func (j *Job) setAlarm(d switchnet.Device) {
	p, now := &j.processors[d], j.net.Now()
	wait := work(switchnet.MaxCycle)
	for _, i := range p.ranks {
		for number := range j.ranks[i].streams {
			if s := &j.ranks[i].streams[number]; s.computes {
				wait = min(wait, max(1, (min(s.left, wait*workPerCycle)*work(len(p.ranks))+workPerCycle-1)/workPerCycle))
			}
		}
	}
	// A timer that comes too early does no harm, and is set again then.
	if at := now + switchnet.Cycle(wait); len(p.ranks) > 0 && (p.alarm <= now || at < p.alarm) {
		p.alarm = at
		j.net.After(at-now, FirstTag+1+uint32(d))
	}
}

// Timer implements switchnet.Listener. FirstTag is for messages that were lost, then come one for each device, and one for each rank.
func (j *Job) Timer(tag uint32) {
	if tag == FirstTag {
		j.retryDue()
		return
	}
	if i := int32(tag-FirstTag-1) - int32(len(j.processors)); i >= 0 {
		j.sendMore(i)
		return
	}
	d := switchnet.Device(tag - FirstTag - 1)
	if j.processors[d].alarm != j.net.Now() {
		return
	}
	j.credit(d)
	j.scratch = append(j.scratch[:0], j.processors[d].ranks...)
	for _, i := range j.scratch {
		for number := range j.ranks[i].streams {
			if s := &j.ranks[i].streams[number]; s.computes && s.left <= 0 {
				s.computes = false
				j.countBusy(i, -1)
				j.finish(i, s.pop())
				j.drain(i, s)
			}
		}
	}
	j.setAlarm(d)
	j.work()
}

package goal

import (
	"github.com/tritnet/tritnet/internal/program"
)

// checkReceived refuses a schedule in which a rank is sent more messages than it receives, since the job would end
// without them. In any other schedule, a message that is left over leaves a receive waiting, and the run names that.
func (s *Schedule) checkReceived() error {
	sent, received := make([]int32, len(s.ranks)), make([]int32, len(s.ranks))
	for rank, b := range s.ranks {
		for id := b.first; id < b.end; id++ {
			switch op := s.op(id); op.kind {
			case program.Send:
				sent[op.peer]++
			case program.Receive:
				received[rank]++
			}
		}
	}
	for to := range int32(len(s.ranks)) {
		if sent[to] > received[to] {
			from, id := s.leftOver(to)
			return mistake(s.op(id).line, "nobody receives the send of rank %d %s with tag %d, since rank %d has fewer receives (%d) than messages (%d); add the recv, or remove the send",
				from, s.name(id), s.op(id).tag, to, received[to], sent[to])
		}
	}
	return nil
}

// leftOver returns a send to a rank with too few receives, for which none is left when each send takes the most exact one.
func (s *Schedule) leftOver(to int32) (from, id int32) {
	type pattern struct {
		from int32
		tag  int64
	}
	receives := map[pattern]int32{}
	for id := s.ranks[to].first; id < s.ranks[to].end; id++ {
		if op := s.op(id); op.kind == program.Receive {
			receives[pattern{op.peer, op.tag}]++
		}
	}
	take := func(from int32, tag int64) bool {
		for _, p := range [...]pattern{{from, tag}, {from, program.Any}, {program.Any, tag}, {program.Any, program.Any}} {
			if receives[p] > 0 {
				receives[p]--
				return true
			}
		}
		return false
	}
	for rank, b := range s.ranks {
		for id := b.first; id < b.end; id++ {
			if op := s.op(id); op.kind == program.Send && op.peer == to && !take(int32(rank), op.tag) {
				return int32(rank), id
			}
		}
	}
	panic("goal: fewer receives have taken more sends")
}

package workload

import ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"

// Each partition of the space holds these tuples. A task below next that has neither of the last two is done.
//
//	("farm", next, done, back, epoch)    the tasks from next on have never been taken
//	("task", task)                       one that has come back; there are back of them
//	("claim", task, node, life, epoch)   one that is held, and when that was last heard
var (
	anyInt                     = ts.Any(ts.IntType)
	farmTag, taskTag, claimTag = ts.String("farm"), ts.String("task"), ts.String("claim")
	returned                   = ts.Template{ts.Is(taskTag), anyInt}
)

const (
	farmSpace = "farm"
	operator  = "x" // exchange; every request carries the name
	headerID  = ts.ID(0)
	// leaseEpochs is the age at which a claim expires. An epoch lasts at least one heartbeat.
	leaseEpochs = 4
)

func idOf(task int64) ts.ID { return ts.ID(task + 1) }

func claims(node, epoch ts.Field) ts.Template {
	return ts.Template{ts.Is(claimTag), anyInt, node, anyInt, epoch}
}

func ints(t ts.Tuple, numbers ...int64) ts.Tuple {
	for _, n := range numbers {
		t = append(t, ts.Int(n))
	}
	return t
}

type bagHeader struct{ next, done, back, epoch int64 }

func bagHeaderOf(s *ts.Space) bagHeader {
	if t, ok := s.Get(headerID); ok {
		return bagHeader{t[1].Int(), t[2].Int(), t[3].Int(), t[4].Int()}
	}
	return bagHeader{}
}

type claim struct{ task, node, life, epoch int64 }

func claimOf(t ts.Tuple) claim { return claim{t[1].Int(), t[2].Int(), t[3].Int(), t[4].Int()} }

// write files the claim, in place of any other tuple of its task.
func (c claim) write(s *ts.Space) {
	s.Update(idOf(c.task), ts.Tuple{claimTag, ts.Int(c.task), ts.Int(c.node), ts.Int(c.life), ts.Int(c.epoch)})
}

// request is all that a worker ever asks.
type request struct {
	node, life int64
	ends       int64 // an epoch that it has known for a whole heartbeat, or -1
	wants      int64
	finished   ts.Tuple
}

func (q request) tuple(t ts.Tuple) ts.Tuple {
	return append(ints(t, q.node, q.life, q.ends, q.wants), q.finished...)
}

func requestOf(t ts.Tuple) request {
	return request{t[0].Int(), t[1].Int(), t[2].Int(), t[3].Int(), t[4:]}
}

// answer is sent as the epoch, the number of results refused, those tasks, and then the ones taken.
type answer struct {
	epoch          int64 // or -1 once every task of the partition is done
	refused, taken ts.Tuple
}

func answerOf(t ts.Tuple) answer { return answer{t[0].Int(), t[2:][:t[1].Int()], t[2+t[1].Int():]} }

// bag is the space during one exchange.
type bag struct {
	*ts.Space
	bagHeader
}

// exchange is the farm's operator. In one atomic step it counts a worker's results, renews its
// claims and gives it tasks, so no failure can fall between a take and its claim. Each answer
// overwrites the last, which a server has encoded by then.
func exchange(tasks int64) ts.Operator {
	entries := make([]ts.Entry, 1)
	return ts.Operator{Needs: ts.MayTake | ts.MayWrite, Do: func(s *ts.Space, op ts.Op) (ts.Result, error) {
		q, b, a := requestOf(op.Tuple), bag{s, bagHeaderOf(s)}, ints(entries[0].Tuple[:0], 0, 0)
		for _, task := range q.finished {
			if !b.count(task.Int()) {
				a = append(a, task)
			}
		}
		a[1] = ts.Int(int64(len(a) - 2))
		ticks := q.ends == b.epoch
		if ticks {
			b.epoch++
		}
		if len(q.finished) == 0 { // or else it has no claims left
			b.renew(q.node, q.life)
		}
		if ticks {
			for _, e := range s.TakeAll(claims(anyInt, ts.Is(ts.Int(b.epoch-leaseEpochs)))) {
				b.giveBack(claimOf(e.Tuple).task)
			}
		}
		for n := q.wants; n > 0 && (b.back > 0 || b.next < tasks); n-- {
			c := claim{b.take(), q.node, q.life, b.epoch}
			c.write(s)
			a = ints(a, c.task)
		}
		s.Update(headerID, ts.Tuple{farmTag, ts.Int(b.next), ts.Int(b.done), ts.Int(b.back), ts.Int(b.epoch)})
		a[0] = ts.Int(b.epoch)
		if b.done >= tasks {
			a[0] = ts.Int(-1)
		}
		entries[0].Tuple = a
		return ts.Result{Entries: entries}, nil
	}}
}

// count reports whether a result is the first of its task, whoever holds that now.
func (b *bag) count(task int64) bool {
	t, open := b.Remove(idOf(task))
	if open {
		b.done++
		if returned.Matches(t) {
			b.back--
		}
		b.Recycle(t)
	}
	return open
}

// renew keeps a worker's claims, and gives back those of its earlier lives.
func (b *bag) renew(node, life int64) {
	held := make([]claim, 0, 16)
	for e := range b.Matches(claims(ts.Is(ts.Int(node)), anyInt)) {
		held = append(held, claimOf(e.Tuple))
	}
	for _, c := range held {
		if c.life < life {
			b.Remove(idOf(c.task))
			b.giveBack(c.task)
		} else {
			c.epoch = b.epoch
			c.write(b.Space)
		}
	}
}

func (b *bag) giveBack(task int64) {
	b.back++
	b.Write(idOf(task), ts.Tuple{taskTag, ts.Int(task)})
}

// take prefers a task that has come back.
func (b *bag) take() int64 {
	if b.back == 0 {
		b.next++
		return b.next - 1
	}
	b.back--
	e, _ := b.Take(returned)
	return e.Tuple[1].Int()
}

package workload

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

const (
	pauseTimer = protocol.Timer(replicated.Timers) + iota
	scriptTimer
)

// scriptCycles is how often the servers look for the administrator's next order, once it is due.
const scriptCycles = 50

// tupleOf appends the fields of a tuple: its number, and before that its partition if there are several.
func (o *tupleObserver) tupleOf(t ts.Tuple, partition int, number int64) ts.Tuple {
	if o.settings.Partitions > 1 {
		t = append(t, ts.Int(int64(partition)))
	}
	return append(t, ts.Int(number))
}

func numberOf(t ts.Tuple) int64 { return t[len(t)-1].Int() }

// templateOf matches every tuple of a partition.
func (o *tupleObserver) templateOf(partition int) ts.Template {
	template := ts.Exactly(o.tupleOf(nil, partition, 0))
	template[len(template)-1] = anyInt
	return template
}

// tupleNode is an endpoint and its client. Like a traffic source, the client is outside the emulated machine:
// it reads the observer's clock, and reports its operations to the observer.
type tupleNode struct {
	*replicated.Endpoint
	o        *tupleObserver
	self     protocol.Node
	isClient bool
	tuple    [2]ts.Value // scratch

	begun     bool
	next      int // in the routine
	partition int // which is drawn for each round of the routine
}

func (n *tupleNode) Reset() {
	n.o.wiped(n.self)
	n.Endpoint.Reset()
	n.begun, n.next, n.partition = false, 0, 0
}

func (n *tupleNode) Connect(env protocol.Env, others []protocol.Node) {
	n.Endpoint.Connect(env, others)
	if n.begun {
		return
	}
	n.begun = true
	if n.isClient {
		n.pause(env)
	}
	env.Set(scriptTimer, 1)
}

func (n *tupleNode) pause(env protocol.Env) {
	env.Set(pauseTimer, 1+protocol.Cycle(env.Rand().Int32N(2*int32(n.o.Pause)-1)))
}

func (n *tupleNode) Timeout(env protocol.Env, t protocol.Timer) {
	switch o := n.o; {
	case t == scriptTimer:
		n.followScript(env)
	case t != pauseTimer:
		n.Endpoint.Timeout(env, t)
	case o.world.Now() < o.end:
		if n.next == 0 && len(o.partitions) > 1 {
			n.partition = env.Rand().IntN(len(o.partitions))
		}
		op := ts.Op{Kind: o.routine[n.next], Template: o.partitions[n.partition].template}
		if id := o.invoked(n.self, n.partition, op.Kind); op.Kind == ts.OpWrite {
			op.Tuple = o.tupleOf(n.tuple[:0], n.partition, id)
		}
		n.next = (n.next + 1) % len(o.routine)
		n.Call(env, 0, Space, op)
	}
}

func (n *tupleNode) Done(env protocol.Env, _ int, r replicated.Result) {
	n.o.returned(n.self, r.Entries)
	n.pause(env)
}

// followScript gives the next order if it is this server's, and keeps the node awake to the end.
func (n *tupleNode) followScript(env protocol.Env) {
	o, s := n.o, &n.o.script
	now := o.world.Now()
	if outcome, ok := n.Outcome(); ok {
		s.ended(outcome)
	}
	if s.next == len(o.Changes) {
		if now < o.end {
			env.Set(scriptTimer, o.end-now)
		}
		return
	}
	c := &o.Changes[s.next]
	env.Set(scriptTimer, max(scriptCycles, c.At-now))
	if s.given || now < c.At {
		return
	}
	switch by, ok := o.serverFor(c); {
	case !ok:
		s.ended(replicated.Outcome{Err: errServerLost})
	case by == n.self:
		order := replicated.Change{Verb: c.Do, Weight: c.Weight}
		order.Group = cmp.Or(c.Group, o.settings.PartitionName(replicated.FirstGroup, c.Partition))
		order.Space = cmp.Or(c.Space, o.partitions[c.Partition].name)
		if c.Server != nil {
			order.Server, _ = o.graph.Find(*c.Server)
		}
		s.given, s.by = true, by
		n.Administer(env, order)
	}
}

func (n *tupleNode) Encode(state []byte) []byte { return n.code(protocol.Writer(state)) }

func (n *tupleNode) Decode(state []byte) { n.code(protocol.Reader(state)) }

func (n *tupleNode) code(c *protocol.Codec) []byte {
	n.Code(c)
	protocol.Bool(c, &n.begun)
	protocol.Int(c, &n.next)
	if n.o.settings.Partitions > 1 {
		protocol.Int(c, &n.partition)
	}
	return c.Bytes()
}

var errServerLost = errors.New("its server was lost or restarted")

// script is how far the administrator has come.
type script struct {
	next  int
	given bool // to a server that has yet to end it
	by    protocol.Node

	remark string // on the first order that did not go smoothly
}

func (s *script) ended(o replicated.Outcome) {
	s.next, s.given = s.next+1, false
	switch {
	case s.remark != "":
	case o.Err != nil:
		s.remark = fmt.Sprintf("change %d failed: %v", s.next, o.Err)
	case len(o.Conflicts) > 0:
		s.remark = fmt.Sprintf("change %d met a name conflict", s.next)
	}
}

func (s *script) summary(changes int) string {
	switch {
	case s.remark != "":
		return s.remark
	case s.next < changes:
		return fmt.Sprintf("change %d has not ended", s.next+1)
	case changes > 0:
		return "done"
	}
	return "none"
}

// serverFor returns the server that gets an order, if it is there.
func (o *tupleObserver) serverFor(c *Change) (protocol.Node, bool) {
	if c.By != nil {
		n, _ := o.graph.Find(*c.By)
		return n, o.world.Presence(n) != protocol.Lost
	}
	if newest, ok := o.cluster.Newest(o.world, o.partitions[c.Partition].name); ok {
		for _, n := range newest.Servers().Members {
			if newest.Intact(o.world, n) {
				return n, true
			}
		}
	}
	return 0, false
}

package fifochain

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/ioa"
)

// The actions of a queue. A feeder has only the first.
const (
	send protocol.Action = iota
	receive
)

// queue is a reliable FIFO channel.
type queue struct {
	protocol.Inert
	items []int64
}

var queueSignature = protocol.Signature{
	send:    {Name: "send", Class: protocol.Input, HasArg: true},
	receive: {Name: "receive", Class: protocol.Output, HasArg: true},
}

func (*queue) Signature() protocol.Signature { return queueSignature }
func (q *queue) Reset()                      { q.items = q.items[:0] }
func (q *queue) Decode(state []byte)         { protocol.Ints(protocol.Reader(state), &q.items) }
func (q *queue) String() string              { return fmt.Sprint(q.items) }

func (q *queue) Encode(state []byte) []byte {
	c := protocol.Writer(state)
	protocol.Ints(c, &q.items)
	return c.Bytes()
}

func (q *queue) Enabled(_ protocol.Env, actions []protocol.Action) []protocol.Action {
	if len(q.items) > 0 {
		actions = append(actions, receive.With(q.items[0]))
	}
	return actions
}

func (q *queue) Do(_ protocol.Env, a protocol.Action) {
	if a.Kind() == send {
		q.items = append(q.items, a.Arg())
	} else {
		q.items = q.items[:copy(q.items, q.items[1:])]
	}
}

// chain joins two queues by the hidden action pass.
func chain(first, second *queue) protocol.IOAutomaton {
	both := ioa.Must(ioa.Compose(
		ioa.Part{Automaton: ioa.Must(ioa.Rename(first, "receive", "pass"))},
		ioa.Part{Automaton: ioa.Must(ioa.Rename(second, "send", "pass"))},
	))
	return ioa.Must(ioa.Hide(both, "pass"))
}

// feeder sends the numbers below count, in order.
type feeder struct {
	protocol.Inert
	count, next int64
}

var feederSignature = protocol.Signature{send: {Name: "send", Class: protocol.Output, HasArg: true}}

func (*feeder) Signature() protocol.Signature      { return feederSignature }
func (f *feeder) Reset()                           { f.next = 0 }
func (f *feeder) Do(protocol.Env, protocol.Action) { f.next++ }
func (f *feeder) Decode(state []byte)              { protocol.Int(protocol.Reader(state), &f.next) }

func (f *feeder) Encode(state []byte) []byte {
	c := protocol.Writer(state)
	protocol.Int(c, &f.next)
	return c.Bytes()
}

func (f *feeder) Enabled(_ protocol.Env, actions []protocol.Action) []protocol.Action {
	if f.next < f.count {
		actions = append(actions, send.With(f.next))
	}
	return actions
}

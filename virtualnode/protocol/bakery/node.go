package bakery

import (
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

const (
	try protocol.Action = iota
	enter
	answer // a read that overlaps a write; its argument is the value
)

// timer ends whatever takes time: a write, the critical section or the gap.
const timer protocol.Timer = 0

// stage is a place in the algorithm. Those from raising to lowering are the doorway.
type stage uint8

const (
	idle     stage = iota
	raising        // writes choosing = 1
	scanning       // reads every other number
	taking         // writes number = 1 + the largest of them
	lowering       // writes choosing = 0
	waiting        // for each other node: until it is not choosing, and then until it is not ahead
	critical
	leaving // writes number = 0
)

func (s stage) String() string {
	return [...]string{"idle", "raising", "scanning", "taking", "lowering", "waiting", "critical", "leaving"}[s]
}

// node is one customer of the bakery, and the keeper of its own registers.
type node struct {
	protocol.Inert
	spec *Spec
	self protocol.Node

	stage   stage
	entries int // completed
	memory  memory
	largest int64 // of the numbers read so far, while scanning
	reading int   // its reads that have no answer yet; at most one of each other node
	// parked is the reads that it has yet to make or repeat, by ascending owner.
	parked []read
	// overlapping is the nodes whose reads have come during the write under way, in ascending order.
	overlapping []protocol.Node

	joined  bool
	others  []protocol.Node
	payload []byte // scratch
}

func (*node) Signature() protocol.Signature {
	return protocol.Signature{
		try:    {Name: "try", Class: protocol.Output},
		enter:  {Name: "enter", Class: protocol.Output},
		answer: {Name: "answer", Task: 1, HasArg: true},
	}
}

func (n *node) Reset() {
	*n = node{spec: n.spec, self: n.self, parked: n.parked[:0], overlapping: n.overlapping[:0], others: n.others[:0], payload: n.payload}
}

func (n *node) Connect(_ protocol.Env, others []protocol.Node) {
	n.joined, n.others = true, append(n.others[:0], others...)
}

func (n *node) done() bool { return n.entries == n.spec.Entries }

func (n *node) Enabled(env protocol.Env, actions []protocol.Action) []protocol.Action {
	switch {
	case n.stage == idle && !n.done() && !env.Running(timer):
		return append(actions, try)
	case n.stage == waiting && n.reading == 0:
		return append(actions, enter)
	case len(n.overlapping) > 0:
		n.memory.outcomes(n.spec.Registers, n.spec.MaxGarbage, func(value int64) { actions = append(actions, answer.With(value)) })
	}
	return actions
}

func (n *node) Do(env protocol.Env, a protocol.Action) {
	switch {
	case a == try && n.spec.Choosing:
		n.write(env, raising, choosing, 1)
	case a == try:
		n.scan(env)
	case a == enter:
		n.stage = critical
		env.Set(timer, n.spec.CriticalCycles)
	default:
		n.memory.returned(n.spec.Registers, a.Arg())
		env.Send(n.overlapping[0], n.pack(n.memory.target, a.Arg()))
		n.overlapping = slices.Delete(n.overlapping, 0, 1)
	}
}

func (n *node) Timeout(env protocol.Env, _ protocol.Timer) {
	if n.memory.writing {
		protocol.Multicast(env, n.overlapping, n.pack(n.memory.target, n.memory.next))
		n.overlapping = n.overlapping[:0]
		n.memory.end()
	}
	switch n.stage {
	case raising:
		n.scan(env)
	case taking:
		if n.spec.Choosing {
			n.write(env, lowering, choosing, 0)
		} else {
			n.readAll(env, waiting, number)
		}
	case lowering:
		n.readAll(env, waiting, choosing)
	case critical:
		n.write(env, leaving, number, 0)
	case leaving:
		n.stage = idle
		if n.entries++; !n.done() && n.spec.Gap > 0 {
			env.Set(timer, n.spec.Gap)
		}
	}
}

func (n *node) Receive(env protocol.Env, from protocol.Node, payload []byte) {
	switch m := unpack(payload); {
	case m.value == request && n.memory.busy(m.register):
		i, _ := slices.BinarySearch(n.overlapping, from)
		n.overlapping = slices.Insert(n.overlapping, i, from)
	case m.value == request:
		env.Send(from, n.pack(m.register, n.memory.values[m.register]))
	case n.reading == 0: // only a channel that repeats messages can bring this
	case n.stage == scanning:
		n.reading--
		n.largest = max(n.largest, m.value)
		n.resume(env)
		n.takeTicket(env)
	default:
		n.reading--
		n.consider(env, read{from, m.register}, m.value)
	}
}

func (n *node) scan(env protocol.Env) {
	n.readAll(env, scanning, number)
	n.takeTicket(env)
}

// takeTicket ends the scan if all answers are in.
func (n *node) takeTicket(env protocol.Env) {
	if n.reading == 0 {
		n.write(env, taking, number, n.largest+1)
		n.largest = 0
	}
}

func (n *node) write(env protocol.Env, s stage, r register, value int64) {
	n.stage = s
	n.memory.begin(r, value)
	env.Set(timer, n.spec.WriteCycles)
}

func (n *node) pack(r register, value int64) []byte {
	m := message{r, value}
	n.payload = m.vars(protocol.Writer(n.payload[:0]))
	return n.payload
}

func (n *node) vars(c *protocol.Codec) []byte {
	protocol.Int(c, &n.stage)
	protocol.Int(c, &n.entries, &n.reading)
	protocol.Int(c, &n.largest)
	n.memory.vars(c)
	protocol.Ints(c, &n.overlapping)
	protocol.Len(c, &n.parked)
	for i := range n.parked {
		protocol.Int(c, &n.parked[i].owner)
		protocol.Int(c, &n.parked[i].register)
	}
	return c.Bytes()
}

func (n *node) Encode(state []byte) []byte { return n.vars(protocol.Writer(state)) }

func (n *node) Decode(state []byte) { n.vars(protocol.Reader(state)) }

func (n *node) String() string {
	return fmt.Sprintf("%v, %s, %s", n.stage, n.memory.describe(choosing), n.memory.describe(number))
}

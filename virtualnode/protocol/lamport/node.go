package lamport

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

const (
	work protocol.Action = iota
	send                 // its argument is the receiver's number
)

const gapTimer protocol.Timer = 0

// node takes a fixed number of steps, each of them local work or a message to any neighbour.
type node struct {
	protocol.Inert
	spec  *Spec
	graph *protocol.Graph

	clock Clock
	steps int // taken so far

	joined     bool
	neighbours []protocol.Node
	// heard is the step that sent the message just received. Only the monitor reads it, and at
	// once, so it is no part of the state.
	heard   step
	payload []byte // scratch
}

// step names one step of one node, whatever its clock said.
type step struct {
	node  protocol.Node
	index int
}

func (*node) Signature() protocol.Signature {
	return protocol.Signature{work: {Name: "work"}, send: {Name: "send", HasArg: true}}
}

func (n *node) Reset() { n.clock, n.steps, n.joined, n.neighbours = 0, 0, false, n.neighbours[:0] }

func (n *node) Connect(_ protocol.Env, neighbours []protocol.Node) {
	n.joined, n.neighbours = true, append(n.neighbours[:0], neighbours...)
}

func (n *node) done() bool { return n.steps == n.spec.Steps }

func (n *node) Enabled(env protocol.Env, actions []protocol.Action) []protocol.Action {
	if n.done() || env.Running(gapTimer) {
		return actions
	}
	for _, to := range n.neighbours {
		actions = append(actions, send.With(int64(n.graph.Numbers[to])))
	}
	return append(actions, work)
}

func (n *node) Do(env protocol.Env, a protocol.Action) {
	if a.Kind() == work {
		n.clock.Tick()
	} else {
		c := protocol.Writer(n.clock.Stamp(n.payload[:0]))
		protocol.Int(c, &n.steps)
		n.payload = c.Bytes()
		to, _ := n.graph.Find(int(a.Arg()))
		env.Send(to, n.payload)
	}
	if n.steps++; !n.done() && n.spec.Gap > 0 {
		env.Set(gapTimer, n.spec.Gap)
	}
}

func (n *node) Receive(_ protocol.Env, from protocol.Node, payload []byte) {
	n.heard.node = from
	protocol.Int(protocol.Reader(n.clock.Receive(payload)), &n.heard.index)
}

func (n *node) vars(c *protocol.Codec) []byte {
	protocol.Int(c, &n.clock)
	protocol.Int(c, &n.steps)
	return c.Bytes()
}

func (n *node) Encode(state []byte) []byte { return n.vars(protocol.Writer(state)) }

func (n *node) Decode(state []byte) { n.vars(protocol.Reader(state)) }

func (n *node) String() string { return fmt.Sprintf("clock %d after %d steps", n.clock, n.steps) }

func describe(payload []byte) string {
	sent, _ := Open(payload)
	return fmt.Sprintf("time %d", sent)
}

package broadcast

import (
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

const cast protocol.Action = 0

var signature = protocol.Signature{cast: {Name: "cast", Class: protocol.Output, HasArg: true}}

// receipt is what a message turned out to be.
type receipt uint8

const (
	inOrder receipt = iota
	late            // a later one of its sender came first
	repeated
	altered
	receipts
)

type node struct {
	protocol.Inert
	*Spec
	group   []protocol.Node // without the node itself; nil for a broadcast
	payload []byte          // scratch

	sent int
	seen []uint64 // by sender, a bit for each number

	last receipt // for the monitors, which read it at once; no part of the state
}

func (*node) Signature() protocol.Signature { return signature }

func (n *node) Reset() {
	n.sent = 0
	clear(n.seen)
}

func (n *node) Enabled(_ protocol.Env, actions []protocol.Action) []protocol.Action {
	if n.sent < n.Count {
		actions = append(actions, cast.With(int64(n.sent)))
	}
	return actions
}

// Do sends a message whose every byte is its number.
func (n *node) Do(env protocol.Env, _ protocol.Action) {
	for i := range n.payload {
		n.payload[i] = byte(n.sent)
	}
	if n.sent++; n.group == nil {
		env.Broadcast(n.payload)
	} else {
		protocol.Multicast(env, n.group, n.payload)
	}
}

func (n *node) Receive(_ protocol.Env, from protocol.Node, payload []byte) {
	if len(payload) != n.Bytes || int(payload[0]) >= n.Count || slices.Min(payload) != slices.Max(payload) {
		n.last = altered
		return
	}
	switch bit := uint64(1) << payload[0]; {
	case n.seen[from]&bit != 0:
		n.last = repeated
	case n.seen[from] > bit:
		n.last, n.seen[from] = late, n.seen[from]|bit
	default:
		n.last, n.seen[from] = inOrder, n.seen[from]|bit
	}
}

func (n *node) vars(c *protocol.Codec) {
	protocol.Int(c, &n.sent)
	protocol.Ints(c, &n.seen)
}

func (n *node) Encode(state []byte) []byte {
	c := protocol.Writer(state)
	n.vars(c)
	return c.Bytes()
}

func (n *node) Decode(state []byte) { n.vars(protocol.Reader(state)) }

func (n *node) String() string { return fmt.Sprintf("sent %d, seen %b", n.sent, n.seen) }

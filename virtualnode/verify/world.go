package verify

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// node is one automaton of a network, and its protocol.Env.
type node struct {
	*network
	automaton  protocol.Automaton
	signature  protocol.Signature
	index      protocol.Node
	neighbours []protocol.Node

	life   int
	timers uint64 // a bit for each that runs
	state  []byte // timers and automaton, in the present state
	stale  bool   // they may differ from that
}

// acting prepares for a call that may change the automaton.
func (n *node) acting() *node {
	n.stale = true
	n.source.Seed(n.options.Seed, uint64(n.index)+1) // so that a step depends on the state alone
	return n
}

func (n *node) Send(to protocol.Node, payload []byte) {
	if n.partition == apart && n.sides[n.index] != n.sides[to] {
		return
	}
	m := message{Message: protocol.Message{From: n.index, To: to, Payload: payload}}
	if n.hasRoom(&m) {
		n.copyPayload(&m)
		n.messages = append(n.messages, m)
	}
}

// hasRoom reports whether a new message fits the window of its channel.
func (w *network) hasRoom(m *message) bool {
	room := max(w.needs.Window, 1)
	if w.exchange != nil {
		room = w.options.Window
	} else if !w.needs.Channel.Is(protocol.Datagram) {
		return true
	}
	for i := range w.messages {
		if other := &w.messages[i]; !other.gone && sameChannel(other, m) && w.samePart(other, m) {
			room--
		}
	}
	return room > 0
}

func (w *network) copyPayload(m *message) {
	w.payloads = append(w.payloads, m.Payload...)
	m.Payload = w.payloads[len(w.payloads)-len(m.Payload):]
}

func (n *node) Broadcast(payload []byte) {
	for to := range protocol.Node(len(n.nodes)) {
		if to != n.index {
			n.Send(to, payload)
		}
	}
}

func (n *node) Set(t protocol.Timer, _ protocol.Cycle) {
	if int(t) >= min(n.needs.Timers, protocol.MaxTimers) {
		panic("a protocol uses more timers than its Needs declare")
	}
	n.timers |= 1 << t
}

func (n *node) Life() int { return n.life }

func (n *node) Running(t protocol.Timer) bool { return n.timers>>t&1 != 0 }

func (n *node) Rand() *rand.Rand {
	if n.exchange == nil { // that draws only delays, and all delays are explored
		n.report.leaveOut("the protocol draws random numbers, and only one outcome of each draw was followed")
	}
	return n.rand
}

// The network is the protocol.World of the monitors: every node runs, and there is no time.

func (*network) Now() protocol.Cycle                      { return 0 }
func (*network) Presence(protocol.Node) protocol.Presence { return protocol.Running }
func (*network) Sent() int64                              { return 0 }
func (*network) Halted() protocol.Mishap                  { return 0 }
func (*network) Note(protocol.Finding, protocol.Node)     {}

func (w *network) Idle() bool {
	if slices.ContainsFunc(w.messages, func(m message) bool { return !m.gone }) {
		return false
	}
	for i := range w.nodes {
		n := &w.nodes[i]
		w.actions = n.automaton.Enabled(n, w.actions[:0])
		if len(w.actions) > 0 || n.timers != 0 {
			return false
		}
	}
	return true
}

func (w *network) InFlight() iter.Seq[protocol.Message] {
	return func(yield func(protocol.Message) bool) {
		for _, m := range w.messages {
			if !m.gone && !yield(m.Message) {
				return
			}
		}
	}
}

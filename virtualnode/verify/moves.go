package verify

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/ioa"
)

// This file holds what can happen in a network, and puts it into words.

func channelNote(c protocol.Channel, o Options) string {
	switch {
	case c.Is(protocol.Lossy) || c.Is(protocol.Datagram):
		return fmt.Sprintf("the channels lose any messages, up to %d in an execution (verify.channel_faults)", o.ChannelFaults)
	case c.Is(protocol.Duplicating):
		return fmt.Sprintf("the channels repeat any messages, up to %d in an execution (verify.channel_faults)", o.ChannelFaults)
	case c.Is(protocol.Partitioned):
		return "the partition strikes at most once, at any moment"
	}
	return ""
}

func (w *network) moves(list []move) []move {
	if w.present[0] != 0 {
		return list // nothing that follows a violation is of interest
	}
	switch c := &w.needs.Channel; {
	case !c.Is(protocol.Partitioned):
	case w.partition == whole:
		list = append(list, move{node: nobody, kind: split, task: noTask})
	case w.partition == apart && c.Until != 0:
		list = append(list, move{node: nobody, kind: heal, task: taskOf(0, heal, 0)})
	}
	if w.crashes() < w.options.Crashes {
		for i := range w.nodes {
			list = append(list, move{node: nobody, kind: crash, task: noTask, detail: int32(i)})
		}
	}
	next := 0 // message
	for i := range w.nodes {
		n := &w.nodes[i]
		w.actions = n.automaton.Enabled(n, w.actions[:0])
		for _, a := range w.actions {
			own := 0
			if int(a.Kind()) < len(n.signature) {
				own = n.signature[a.Kind()].Task
			}
			list = append(list, move{node: n.index, task: taskOf(n.index, act, own), action: a})
		}
		for timers := n.timers; timers != 0; timers &= timers - 1 {
			t := bits.TrailingZeros64(timers)
			list = append(list, move{node: n.index, kind: expire, task: taskOf(n.index, expire, t), detail: int32(t)})
		}
		for ; next < len(w.messages) && w.messages[next].To == n.index; next++ {
			list = w.deliveries(next, list)
		}
	}
	return list
}

func (w *network) crashes() (count int) {
	for i := range w.nodes {
		count += w.nodes[i].life
	}
	return count
}

// restart empties a node's memory, timers and channels, as the death of its host does.
func (n *node) restart() {
	for i := range n.messages {
		m := &n.messages[i]
		m.gone = m.gone || m.From == n.index || m.To == n.index
	}
	if n.exchange != nil {
		clear(n.monitors.Vars)
	}
	n.life, n.timers = n.life+1, 0
	n.automaton.Reset()
	n.automaton.Connect(n.acting(), n.neighbours)
}

// deliveries appends what can become of a message. Fairness forces only a channel's oldest one, which
// is enough for each to arrive in the end.
func (w *network) deliveries(index int, list []move) []move {
	c, m := &w.needs.Channel, &w.messages[index]
	fate := move{node: m.To, kind: receive, task: taskOf(m.To, receive, int(m.From)), detail: int32(index)}
	if index > 0 && sameChannel(m, &w.messages[index-1]) {
		fate.task = noTask
		if c.Ordered() {
			return list
		}
	}
	list, fate.task = append(list, fate), noTask
	switch {
	case w.faults >= w.options.ChannelFaults:
		return list
	case c.Is(protocol.Datagram) || c.Is(protocol.Lossy) && c.Loss > 0:
		fate.kind = lose
	case c.Is(protocol.Duplicating) && c.Duplication > 0:
		fate.kind = repeat
	default:
		return list
	}
	return append(list, fate)
}

func sameChannel(a, b *message) bool { return a.From == b.From && a.To == b.To }

func (w *network) after(step []move) state {
	defer w.restore()
	broken, panicked := w.take(step)
	switch {
	case w.faults > w.options.ChannelFaults: // several in one step
		return beyond
	case panicked: // the automaton may be in no state that it can encode
		w.encoded = append(append(w.encoded[:0], w.mark(broken)), w.present[1:]...)
		return w.number(w.encoded)
	case broken != "":
		return w.number(w.encode(w.mark(broken)))
	}
	encoded := w.encode(0)
	for i := w.options.Queue; i < len(w.sorted); i++ {
		if w.sorted[i]>>32 == w.sorted[i-w.options.Queue]>>32 {
			w.report.leaveOut(fmt.Sprintf("a channel would hold more than %d messages, the limit of verify.queue", w.options.Queue))
			return beyond
		}
	}
	return w.number(encoded)
}

// take makes the moves, and returns the property that they break.
func (w *network) take(step []move) (broken string, panicked bool) {
	defer func() {
		if p := recover(); p != nil {
			broken, panicked = fmt.Sprintf("no panic (%v)", p), true
		}
	}()
	for _, m := range step {
		if a, seen := w.make(m); seen {
			if i := w.monitors.Step(w, m.node, a); i >= 0 && broken == "" {
				broken = w.monitors.List[i].Name
			}
		}
	}
	w.reduce()
	return broken, false
}

// make makes one move, and returns the action of the automaton, if it took part.
func (w *network) make(m move) (protocol.Action, bool) {
	switch m.kind {
	case split, heal:
		w.partition++
		return 0, false
	case crash:
		w.nodes[m.detail].restart()
		return 0, false
	case lose:
		w.faults++
		w.messages[m.detail].gone = true
		return 0, false
	}
	n := w.nodes[m.node].acting()
	switch m.kind {
	case act:
		n.automaton.Do(n, m.action)
		return m.action, true
	case expire:
		n.timers &^= 1 << m.detail
		n.automaton.Timeout(n, protocol.Timer(m.detail))
		return protocol.TimedOut, true
	case repeat:
		w.faults++
	default:
		w.messages[m.detail].gone = true
	}
	n.automaton.Receive(n, w.messages[m.detail].From, slices.Clip(w.messages[m.detail].Payload))
	return protocol.Received, true
}

func (w *network) describeState() string {
	var parts []string
	for i := range w.nodes {
		parts = append(parts, fmt.Sprintf("%d: %s", w.numbers[i], w.nodes[i].describe()))
	}
	for i := range w.messages {
		m := &w.messages[i]
		if i > 0 && sameChannel(m, &w.messages[i-1]) {
			parts[len(parts)-1] += " | " + w.describePayload(m.Payload)
		} else {
			parts = append(parts, fmt.Sprintf("%d to %d: %s", w.numbers[m.From], w.numbers[m.To], w.describePayload(m.Payload)))
		}
	}
	if w.partition == apart {
		parts = append(parts, "partitioned")
	}
	return strings.Join(parts, "; ")
}

func (n *node) describe() string {
	if n.exchange != nil {
		return n.exchange.DescribeNode(n.index)
	}
	return ioa.Describe(n.automaton)
}

func (w *network) describePayload(payload []byte) string {
	if w.system.Describe != nil {
		return w.system.Describe(payload)
	}
	return fmt.Sprintf("<%x>", payload)
}

func (w *network) describeMove(m move) string {
	switch m.kind {
	case split:
		return "the partition begins"
	case heal:
		return "the partition ends"
	case crash:
		return fmt.Sprintf("%d: restarts empty", w.numbers[m.detail])
	case act:
		return fmt.Sprintf("%d: %s", w.numbers[m.node], w.nodes[m.node].signature.Describe(m.action))
	case expire:
		return fmt.Sprintf("%d: timer %d", w.numbers[m.node], m.detail)
	}
	verb := [...]string{receive: "receives", lose: "never gets", repeat: "receives a copy of"}[m.kind]
	message := w.messages[m.detail]
	return fmt.Sprintf("%d: %s %s from %d", w.numbers[m.node], verb, w.describePayload(message.Payload), w.numbers[message.From])
}

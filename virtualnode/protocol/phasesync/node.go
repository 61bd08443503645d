package phasesync

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

const (
	tickTimer protocol.Timer = iota // paces the repeats
	restTimer                       // keeps the root from starting a wave
	timers
)

// A message is repeated until it is acknowledged, first after minWait ticks and then twice as late
// each time, up to maxWait.
const (
	tickCycles = 256
	minWait    = 2
	maxWait    = 8
)

// settings is the part of a node that is program, not memory.
type settings struct {
	rules  Rules
	phases int
	period protocol.Cycle
	isRoot bool
	// refresh is the ticks of silence after which an acknowledged sight is repeated, in case the
	// neighbour's copy is corrupt. It exceeds the period, so a healthy machine needs no repeats.
	refresh uint16
}

func (s *Spec) settings(isRoot bool) settings {
	return settings{s.Rules, s.Phases, s.Period, isRoot, uint16(s.Period/tickCycles) + maxWait}
}

// node applies the rules to cached sights of its neighbours. It moves only when every neighbour
// has acknowledged what it was last told, since a stale forward token would fire R5.
type node struct {
	state State
	links []link
	seen  []Sight // the caches, in the order of links

	// These follow from the variables above.
	unacked int
	rule    Rule // NoRule while anything is unacknowledged

	settings
	payload [messageBytes]byte
}

// An action is a rule, with R6's choice of parent above it.
const choiceShift = 3

func ruleOf(a protocol.Action) Rule { return Rule(a & (1<<choiceShift - 1)) }

func (n *node) Reset() {
	n.state = State{P: Nil}
	if n.isRoot {
		n.state.P = Self
	}
	n.links, n.seen = n.links[:0], n.seen[:0]
	n.derive()
}

// Connect keeps what it knows of the neighbours that stay. It tells all of them again, since the
// messages of an earlier host no longer count.
func (n *node) Connect(env protocol.Env, neighbours []protocol.Node) {
	parent := protocol.Node(-1)
	if n.state.P >= 0 {
		parent, n.state.P = n.links[n.state.P].peer, Nil
	}
	for i := len(n.links) - 1; i >= 0; i-- {
		if _, stays := slices.BinarySearch(neighbours, n.links[i].peer); !stays {
			n.links, n.seen = slices.Delete(n.links, i, i+1), slices.Delete(n.seen, i, i+1)
		}
	}
	for i, peer := range neighbours {
		if i == len(n.links) || n.links[i].peer != peer {
			n.links, n.seen = slices.Insert(n.links, i, link{peer: peer}), slices.Insert(n.seen, i, Sight{})
		}
		if peer == parent {
			n.state.P = Parent(i)
		}
	}
	n.derive()
	for i := range n.links {
		n.tell(i, show(n.state, i, n.seen[i]))
	}
	if !env.Running(tickTimer) {
		env.Set(tickTimer, 1+protocol.Cycle(env.Rand().IntN(tickCycles)))
	}
	n.flush(env)
}

func (n *node) Receive(env protocol.Env, from protocol.Node, payload []byte) {
	i := n.linkTo(from)
	if i < 0 {
		return // sent over a bridge that has gone
	}
	l, m := &n.links[i], parseMessage(payload)
	held, changed := n.ready(env), false
	if !m.sent.before(l.heard) {
		changed = m.sight != n.seen[i]
		l.heard, n.seen[i] = m.sent, m.sight
	}
	l.due = l.due || m.asks
	switch {
	case m.heard == l.sent:
		if !l.acked {
			l.acked, changed = true, true
			n.unacked--
		}
	case !m.heard.before(l.sent):
		// The peer has heard a serial that this node has not reached, so it would ignore ours.
		l.sent, changed = m.heard, true
		n.tell(i, l.told)
	}
	if changed {
		n.update(i)
		n.choose()
	}
	switch {
	case n.ready(env): // the coming move carries the answer
	case held:
		n.flush(env)
	case l.due:
		n.send(env, l)
	}
}

func (n *node) Timeout(env protocol.Env, t protocol.Timer) {
	if t != tickTimer {
		return
	}
	env.Set(tickTimer, tickCycles)
	for i := range n.links {
		n.update(i)
		l := &n.links[i]
		l.quiet++
		switch {
		case l.acked:
			l.due = l.due || l.quiet >= n.refresh
		case l.quiet >= uint16(min(l.wait, maxWait)):
			l.due, l.wait = true, max(minWait, 2*min(l.wait, maxWait))
		}
	}
	n.choose()
	n.flush(env)
}

func (n *node) Enabled(env protocol.Env, actions []protocol.Action) []protocol.Action {
	if !n.ready(env) {
		return actions
	}
	if n.rule != R6 {
		return append(actions, protocol.Action(n.rule))
	}
	for i, j := range n.seen {
		if j.Adopts() {
			actions = append(actions, protocol.Action(i<<choiceShift|int(R6)))
		}
	}
	return actions
}

func (n *node) Do(env protocol.Env, a protocol.Action) {
	n.state = n.state.After(ruleOf(a), n.seen, int(a>>choiceShift), n.phases)
	if ruleOf(a) == R0 && n.period > 0 {
		env.Set(restTimer, n.period)
	}
	for i := range n.links {
		n.update(i)
	}
	n.choose()
	n.flush(env)
}

// ready reports whether the node can move now.
func (n *node) ready(env protocol.Env) bool {
	return n.rule != NoRule && (n.rule != R0 || !env.Running(restTimer))
}

// derive recomputes what follows from the variables.
func (n *node) derive() {
	n.unacked = 0
	for i := range n.links {
		n.unacked += int(bit(!n.links[i].acked))
	}
	n.choose()
}

func (n *node) choose() {
	n.rule = NoRule
	if n.unacked == 0 {
		n.rule = n.rules.Enabled(n.state, n.seen)
	}
}

// update tells a neighbour what it should see, if that has changed.
func (n *node) update(i int) {
	if sight := show(n.state, i, n.seen[i]); sight != n.links[i].told {
		n.tell(i, sight)
	}
}

// tell gives a sight the link's next serial, and bars any move until it is acknowledged.
func (n *node) tell(i int, sight Sight) {
	l := &n.links[i]
	n.unacked += int(bit(l.acked))
	n.rule = NoRule
	l.sent++
	l.told, l.acked, l.due, l.wait = sight, false, true, minWait
}

func (n *node) flush(env protocol.Env) {
	for i := range n.links {
		if l := &n.links[i]; l.due {
			n.send(env, l)
		}
	}
}

func (n *node) send(env protocol.Env, l *link) {
	l.due, l.quiet = false, 0
	env.Send(l.peer, message{l.sent, l.heard, l.told, !l.acked}.append(n.payload[:0]))
}

// linkTo returns the index of the link to a node, or -1.
func (n *node) linkTo(peer protocol.Node) int {
	for i := range n.links {
		if n.links[i].peer == peer {
			return i
		}
	}
	return -1
}

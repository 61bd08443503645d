package ordering

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/ioa"
)

// Bounds on the serials that the checker tells apart.
const (
	// lowSerials are not renumbered, because a restarted node counts from 0 again and may meet them.
	lowSerials = 3
	// corruptSerials is the number of values that a corrupt serial takes.
	corruptSerials = 4
)

// Exchange returns the automata of Build, with monitors in place of the observer's measurements.
func (s *PhaseSync) Exchange(g *protocol.Graph) protocol.Exchange {
	system := s.Build(g)
	e := &syncExchange{syncObserver: system.Observer.(*syncObserver), automata: system.Automata}
	system.Observer, system.Describe = &syncMonitors{syncObserver: e.syncObserver}, e.describeMessage
	system.Note = fmt.Sprintf("every tick repeats a node's messages on all its links; serials are renumbered in order after each step, "+
		"so none wraps round, a corrupt one is below %d, and a restarted node finds its old ones only a few ahead", corruptSerials)
	form := protocol.Exchange{System: system, Reduce: e.reduce, Corrupt: e.corrupt, DescribeNode: e.describeNode}
	if s.Root == nil {
		form.Part = func(payload []byte) int {
			part, _ := ioa.Open(payload)
			return part
		}
	}
	return form
}

// syncExchange makes the states of the nodes finite, and puts them into words.
type syncExchange struct {
	*syncObserver
	automata []protocol.Automaton

	// Scratch:
	flying []flyingMessage
	uses   []*serial
	values []serial
}

// flyingMessage is a message of the synchronizer, and the bytes that hold it.
type flyingMessage struct {
	syncMessage
	from, to protocol.Node
	payload  []byte
}

// reduce takes out the two things that count without end or count time: serials and ticks.
func (e *syncExchange) reduce(w protocol.World) {
	e.flying = e.flying[:0]
	for m := range w.InFlight() {
		if payload, _ := e.roots.open(m); payload != nil {
			e.flying = append(e.flying, flyingMessage{parseSyncMessage(payload), m.From, m.To, payload})
		}
	}
	for n := range e.nodes {
		from := &e.nodes[n]
		for i, peer := range from.peers {
			l := &from.links[i]
			l.wait, l.quiet = minWait, from.refresh // a tick that repeats nothing only passes time
			e.forget(l, from.self, peer)
			e.renumber(l.sent)
		}
	}
	for _, m := range e.flying {
		m.put((*[syncMessageBytes]byte)(m.payload))
	}
}

// overtaken stands for the view of a message that its receiver will refuse. No node has this direction.
var overtaken = viewOf(AtNil, B+1, 0, 0)

// forget clears what will never be read, of all that refers to the views that one node has told another.
// It lists the places that hold their serials. Neither end's serial falls, and a restart empties the channels.
func (e *syncExchange) forget(l *syncLink, from, to protocol.Node) {
	back := &e.nodes[to].links[e.nodes[to].linkTo(from)]
	if back.heard <= l.sent { // an echo is read only beside a serial that is ahead
		back.echo = 0
	}
	e.uses = append(e.uses[:0], &l.sent, &back.heard, &back.echo)
	for i := range e.flying {
		switch m := &e.flying[i]; {
		case m.from == from && m.to == to:
			if m.sent < min(back.heard, l.sent) {
				m.sent, m.view, m.asks = 0, overtaken, false
			}
			e.uses = append(e.uses, &m.sent)
		case m.from == to && m.to == from:
			if m.heard <= l.sent {
				m.echo = 0
			}
			if m.heard < l.sent {
				m.heard = 0
			}
			e.uses = append(e.uses, &m.heard, &m.echo)
		}
	}
}

// renumber closes the gaps between the listed serials. Nodes only compare serials and raise their own,
// so a gap matters only if it lies ahead of the latest that was sent.
func (e *syncExchange) renumber(sent serial) {
	e.values = e.values[:0]
	for _, use := range e.uses {
		if behind := min(*use, sent); behind > 0 {
			e.values = append(e.values, behind)
		}
	}
	slices.Sort(e.values)
	e.values = slices.Compact(e.values)
	for _, use := range e.uses {
		if behind := min(*use, sent); behind > 0 {
			*use = min(e.values[0], lowSerials) + serial(slices.Index(e.values, behind)) + (*use - behind)
		}
	}
}

// corrupt keeps the serials small, so that they may be equal or in either order.
func (e *syncExchange) corrupt(r *rand.Rand) {
	for n, a := range e.automata {
		a.Corrupt(r)
		for i := range e.nodes[n].links {
			l := &e.nodes[n].links[i]
			l.serials = serials{l.sent % corruptSerials, l.heard % corruptSerials, l.echo % corruptSerials}
		}
	}
}

func (e *syncExchange) describeNode(at protocol.Node) string {
	n := &e.nodes[at]
	text := fmt.Sprintf("%s H=%d", n.state.describe(e.graph, at), n.state.H)
	for i, l := range n.links {
		text += fmt.Sprintf(", sees %d as #%d %s, told it #%d", e.graph.Numbers[n.peers[i]], l.heard, n.seen[i].describe(), l.sent)
		if !l.acked {
			text += " unacknowledged"
		}
	}
	if elected, ok := e.roots.(electedRoot); ok {
		text += " / " + elected.DescribeNode(e.graph, at)
	}
	return text
}

func (e *syncExchange) describeMessage(payload []byte) string {
	if elected, ok := e.roots.(electedRoot); ok {
		var part int
		if part, payload = ioa.Open(payload); part != 0 {
			return elected.DescribeMessage(payload)
		}
	}
	m := parseSyncMessage(payload)
	text := fmt.Sprintf("#%d %s heard #%d", m.sent, m.view.describe(), m.heard)
	if m.echo != 0 {
		text += fmt.Sprintf(" echo #%d", m.echo)
	}
	if m.asks {
		text += " asks"
	}
	return text
}

func (j SyncView) describe() string {
	if j == overtaken {
		return "(overtaken)"
	}
	pointer := [...]string{AtNil: "isolated", AtReader: "child", AtOther: "other", AtSelf: "root"}[j.P()]
	return fmt.Sprintf("(%s D=%s C=%d H=%d)", pointer, directionNames[j.D()], j.C(), j.H())
}

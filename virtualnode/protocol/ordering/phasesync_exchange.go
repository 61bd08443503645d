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
			e.renumber(l, from.self, peer)
		}
	}
	for _, m := range e.flying {
		m.put((*[syncMessageBytes]byte)(m.payload))
	}
}

// renumber closes the gaps between the serials that one node has given to another, wherever they are held.
// Nodes only compare serials and raise their own, so a gap matters only if it lies ahead of the sender's.
func (e *syncExchange) renumber(l *syncLink, from, to protocol.Node) {
	back := &e.nodes[to].links[e.nodes[to].linkTo(from)]
	e.uses = append(e.uses[:0], &l.sent, &back.heard, &back.echo)
	for i := range e.flying {
		if m := &e.flying[i]; m.from == from && m.to == to {
			e.uses = append(e.uses, &m.sent)
		} else if m.from == to && m.to == from {
			if m.heard <= l.sent { // the echo will never be read
				m.echo = m.heard
			}
			e.uses = append(e.uses, &m.heard, &m.echo)
		}
	}
	sent := l.sent
	e.values = e.values[:0]
	for _, use := range e.uses {
		e.values = append(e.values, min(*use, sent))
	}
	slices.Sort(e.values)
	e.values = slices.Compact(e.values)
	for _, use := range e.uses {
		behind := min(*use, sent)
		*use = min(e.values[0], lowSerials) + serial(slices.Index(e.values, behind)) + (*use - behind)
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
	text := fmt.Sprintf("#%d %s heard #%d echo #%d", m.sent, m.view.describe(), m.heard, m.echo)
	if m.asks {
		text += " asks"
	}
	return text
}

func (j SyncView) describe() string {
	pointer := [...]string{AtNil: "isolated", AtReader: "child", AtOther: "other", AtSelf: "root"}[j.P()]
	return fmt.Sprintf("(%s D=%s C=%d H=%d)", pointer, directionNames[j.D()], j.C(), j.H())
}

package lamport

import (
	"slices"
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/internal/variant"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
)

func brief(steps int, channel protocol.ChannelKind) *Spec {
	s := Default()
	s.Steps, s.Gap, s.Channel = steps, 0, protocol.NewChannel(channel)
	s.Channel.Groups = [][]int{{0}}
	return s
}

func TestHoldsOnEveryChannel(t *testing.T) {
	for _, channel := range protocol.ChannelKinds() {
		for seed := range uint64(20) {
			r := protocoltest.Run(brief(30, channel), protocoltest.Random(2+int(seed), 5, seed), seed)
			if r.Verdict != protocol.Holds || r.Figure("messages").Number == 0 {
				t.Fatalf("%s, seed %d: %+v", channel, seed, r)
			}
		}
	}
}

func TestOneNodeCountsItsSteps(t *testing.T) {
	r := protocoltest.Run(Default(), protocoltest.Path(1), 1)
	if r.Verdict != protocol.Holds || r.Figure("largest_clock").Number != 100 || r.Figure("events").Number != 100 {
		t.Errorf("%+v", r)
	}
}

func TestOutlivesALostNodeButNotARestart(t *testing.T) {
	net := protocoltest.New(Default(), protocoltest.Path(4))
	for want, strike := range map[string]func(protocol.Node){
		"finished": net.Lose, "stalled: node restarted empty": net.Restart,
	} {
		net.Start(1)
		net.Run(500)
		net.Reconnect(2)
		net.Run(500)
		strike(1)
		if r := net.Settle(protocoltest.Limit); r.Figure("status").Text != want || r.Violations != 0 {
			t.Errorf("want %s, got %+v", want, r)
		}
	}
}

// flawed is a node whose clock after each event is that of a rule.
type flawed struct {
	*node
	rule rule
}

// rule gives a clock from the one before the event and the stamp received, which is 0 if there is none.
type rule func(own, sent Clock) Clock

var flaws = map[string]rule{
	"ignores stamps":        func(own, _ Clock) Clock { return own + 1 },
	"only catches up":       func(own, sent Clock) Clock { return max(own+1, sent) },
	"follows a stamp back":  func(own, sent Clock) Clock { return map[bool]Clock{true: sent, false: own}[sent > 0] + 1 },
	"counts only receiving": func(own, sent Clock) Clock { return max(own, sent) + min(sent, 1) },
}

func (f flawed) Do(env protocol.Env, a protocol.Action) {
	own := f.clock
	f.node.Do(env, a)
	f.clock = f.rule(own, 0)
}

func (f flawed) Receive(env protocol.Env, from protocol.Node, payload []byte) {
	own := f.clock
	f.node.Receive(env, from, payload)
	sent, _ := Open(payload)
	f.clock = f.rule(own, sent)
}

func following(r rule) func(protocol.Node, protocol.Automaton) protocol.Automaton {
	return func(_ protocol.Node, a protocol.Automaton) protocol.Automaton { return flawed{a.(*node), r} }
}

// history is every event of a run, with the whole happened-before relation.
type history struct {
	events []event
	latest map[protocol.Node]int
	sends  map[step]int
}

type event struct {
	clock  Clock
	before map[int]bool
	chain  Clock // the events on the longest causal chain that ends here
}

func (h *history) add(at protocol.Node, clock Clock, causes ...int) {
	if previous, ok := h.latest[at]; ok {
		causes = append(causes, previous)
	}
	e := event{clock: clock, before: map[int]bool{}, chain: 1}
	for _, c := range causes {
		e.before[c], e.chain = true, max(e.chain, h.events[c].chain+1)
		for earlier := range h.events[c].before {
			e.before[earlier] = true
		}
	}
	h.latest[at], h.events = len(h.events), append(h.events, e)
}

// breaches counts the events whose time is not above that of some event before them.
func (h *history) breaches() (count int64) {
	for _, e := range h.events {
		for earlier := range e.before {
			if h.events[earlier].clock >= e.clock {
				count++
				break
			}
		}
	}
	return count
}

type recorded struct {
	protocol.Automaton
	node    *node
	self    protocol.Node
	history *history
}

func (r recorded) Do(env protocol.Env, a protocol.Action) {
	r.history.sends[step{r.self, r.node.steps}] = len(r.history.events)
	r.Automaton.Do(env, a)
	r.history.add(r.self, r.node.clock)
}

func (r recorded) Receive(env protocol.Env, from protocol.Node, payload []byte) {
	r.Automaton.Receive(env, from, payload)
	r.history.add(r.self, r.node.clock, r.history.sends[r.node.heard])
}

// record runs to the end, past any violation. A nil rule leaves the clocks alone.
func record(r rule, seed uint64) (protocol.Result, *history) {
	h := &history{latest: map[protocol.Node]int{}, sends: map[step]int{}}
	channel := []protocol.ChannelKind{protocol.FIFO, protocol.Reorder, protocol.Duplicating}[seed%3]
	spec := brief(12, channel)
	spec.Gap = 20
	net := protocoltest.New(variant.Spec{Spec: spec, Wrap: func(self protocol.Node, a protocol.Automaton) protocol.Automaton {
		n := a.(*node)
		if r != nil {
			a = flawed{n, r}
		}
		return recorded{a, n, self, h}
	}}, protocoltest.Ring(4))
	net.Start(seed)
	for !net.Idle() {
		net.Run(100)
	}
	return net.Settle(0), h
}

func TestAClockIsTheLongestCausalChain(t *testing.T) {
	for seed := range uint64(30) {
		r, h := record(nil, seed)
		if slices.ContainsFunc(h.events, func(e event) bool { return e.clock != e.chain }) || h.breaches() != 0 ||
			r.Verdict != protocol.Holds || r.Figure("events").Number != int64(len(h.events)) {
			t.Fatalf("seed %d: %+v", seed, r)
		}
	}
}

func TestTheMonitorCountsWhatTheWholeRelationShows(t *testing.T) {
	for name, flaw := range flaws {
		var caught int64
		for seed := range uint64(15) {
			r, h := record(flaw, seed)
			if r.Violations != h.breaches() {
				t.Fatalf("%s, seed %d: %d violations, want %d", name, seed, r.Violations, h.breaches())
			}
			caught += r.Violations
		}
		if caught == 0 {
			t.Errorf("%s is never caught", name)
		}
	}
}

// lazy is a node that stops a step early.
type lazy struct{ *node }

func (l lazy) Enabled(env protocol.Env, actions []protocol.Action) []protocol.Action {
	if l.steps+1 == l.spec.Steps {
		return actions
	}
	return l.node.Enabled(env, actions)
}

func TestANodeThatStopsEarlyIsCaught(t *testing.T) {
	spec := variant.Spec{Spec: Default(), Wrap: func(_ protocol.Node, a protocol.Automaton) protocol.Automaton { return lazy{a.(*node)} }}
	if r := protocoltest.Run(spec, protocoltest.Path(2), 1); r.Figure("status").Text != "violated: all steps taken" {
		t.Errorf("%+v", r)
	}
}

func TestLosingEveryNodeIsNoFinish(t *testing.T) {
	net := protocoltest.New(Default(), protocoltest.Path(2))
	net.Start(1, 0, 1)
	if r := net.Settle(protocoltest.Limit); r.Figure("status").Text != protocol.StatusNoNodes {
		t.Errorf("from the start: %+v", r)
	}
	for after, want := range map[protocol.Cycle]string{100: protocol.StatusNoNodes, 20_000: protocol.StatusFinished} {
		net.Start(1)
		net.Run(after)
		net.Lose(0)
		net.Lose(1)
		if r := net.Settle(protocoltest.Limit); r.Figure("status").Text != want {
			t.Errorf("after %d cycles: %+v", after, r)
		}
	}
}

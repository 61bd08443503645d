package ordering

import (
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/verify"
)

// mutatedSync is the synchronizer over messages, with each node wrapped unless wrap is nil.
type mutatedSync struct {
	*PhaseSync
	wrap func(*syncNode) protocol.Automaton
}

func (s mutatedSync) Exchange(g *protocol.Graph) protocol.Exchange {
	form := s.PhaseSync.Exchange(g)
	for n := 0; s.wrap != nil && n < len(form.Automata); n++ {
		form.Automata[n] = s.wrap(form.Automata[n].(*syncNode))
	}
	return form
}

// exchangeCase is a search over messages.
type exchangeCase struct {
	links                              string
	window, losses, crashes, corrupted int
	rules                              Rules
	scheduler                          verify.Scheduler
	wrap                               func(*syncNode) protocol.Automaton
}

func (c exchangeCase) search(t *testing.T) *verify.Report {
	t.Helper()
	spec, o := syncFixedRoot(), verify.Defaults()
	spec.Phases, spec.Period = 3, 0
	o.Form, o.Window, o.ChannelFaults, o.Crashes, o.CorruptedStarts = verify.OverChannels, c.window, c.losses, c.crashes, c.corrupted
	if c.wrap != nil {
		o.MaxStates = 20_000 // a mutant may have very many
	}
	if c.rules != "" {
		spec.Rules = c.rules
	}
	if c.scheduler != "" {
		o.Scheduler = c.scheduler
	}
	r, err := verify.Check(t.Context(), mutatedSync{spec, c.wrap}, parseGraph(t, c.links), o)
	if err != nil || r.Form != verify.Messages {
		t.Fatal(r, err)
	}
	return r
}

func TestPhaseSync_HoldsOverMessages(t *testing.T) {
	for _, c := range []exchangeCase{
		{links: "0-1", window: 2},
		{links: "0-1", window: 1, losses: 1, crashes: 1},
		{links: "0-1", window: 1, corrupted: 20},
		{links: "0-1", window: 1, losses: 1, scheduler: verify.Distributed},
		{links: "0-1 1-2", window: 1},
	} {
		if r := c.search(t); !r.Holds() || r.States < 500 {
			t.Errorf("%+v: %+v", c, r)
		}
	}
}

// credulous takes every view, even one that a newer has overtaken.
type credulous struct{ *syncNode }

func (n credulous) Receive(env protocol.Env, from protocol.Node, payload []byte) {
	n.links[n.linkTo(from)].heard = parseSyncMessage(payload).sent
	n.syncNode.Receive(env, from, payload)
}

// tickless never repeats a message.
type tickless struct{ *syncNode }

func (tickless) Timeout(protocol.Env, protocol.Timer) {}

// jumpless never learns that its neighbour refuses its serial.
type jumpless struct{ *syncNode }

func (n jumpless) Receive(env protocol.Env, from protocol.Node, payload []byte) {
	m := parseSyncMessage(payload)
	m.echo = m.heard
	var altered [syncMessageBytes]byte
	m.put(&altered)
	n.syncNode.Receive(env, from, altered[:])
}

// standstill is a node that starts each wave in the old phase as the root.
type standstill struct{ *syncNode }

func (n standstill) Do(env protocol.Env, a protocol.Action) {
	if ruleOf(a) == R0 {
		n.state.H += uint16(n.phases) - 1
	}
	n.syncNode.Do(env, a)
}

func TestPhaseSync_CheckerCatchesFlawsOverMessages(t *testing.T) {
	for name, m := range map[string]struct {
		exchangeCase
		property string
	}{
		"published":  {exchangeCase{window: 1, crashes: 1, rules: Published}, convergesProperty},
		"credulous":  {exchangeCase{window: 2, wrap: func(n *syncNode) protocol.Automaton { return credulous{n} }}, treeProperty},
		"tickless":   {exchangeCase{window: 2, losses: 1, wrap: func(n *syncNode) protocol.Automaton { return tickless{n} }}, convergesProperty},
		"jumpless":   {exchangeCase{window: 1, crashes: 1, wrap: func(n *syncNode) protocol.Automaton { return jumpless{n} }}, convergesProperty},
		"skipping":   {exchangeCase{window: 1, wrap: func(n *syncNode) protocol.Automaton { return skipping{n} }}, inStepProperty},
		"standstill": {exchangeCase{window: 1, wrap: func(n *syncNode) protocol.Automaton { return standstill{n} }}, advancesProperty},
	} {
		m.links = "0-1"
		r := m.search(t)
		if !slices.ContainsFunc(r.Counterexamples, func(c verify.Counterexample) bool { return c.Property == m.property }) {
			t.Errorf("%s: nothing against %q in %+v", name, m.property, r)
		}
	}
}

// walk is the nodes of an Exchange and their messages, with no time.
type walk struct {
	protocol.Env
	protocol.World
	form   protocol.Exchange
	nodes  []syncNode
	acting protocol.Node
	flying []protocol.Message
	rand   *rand.Rand
}

func newWalk(g *protocol.Graph, seed uint64) *walk {
	w := &walk{form: syncFixedRoot().Exchange(g), rand: rand.New(rand.NewPCG(seed, 0))}
	w.nodes = w.form.Observer.(*syncMonitors).nodes
	for w.acting = range protocol.Node(len(w.nodes)) {
		w.nodes[w.acting].Reset()
		w.nodes[w.acting].Connect(w, g.Neighbours[w.acting])
	}
	w.form.Corrupt(w.rand)
	return w
}

func (w *walk) Send(to protocol.Node, payload []byte) {
	w.flying = append(w.flying, protocol.Message{From: w.acting, To: to, Payload: slices.Clone(payload)})
}
func (*walk) Set(protocol.Timer, protocol.Cycle)     {}
func (*walk) Running(t protocol.Timer) bool          { return t == tickTimer }
func (w *walk) InFlight() iter.Seq[protocol.Message] { return slices.Values(w.flying) }

// step makes one random move.
func (w *walk) step() {
	w.acting = protocol.Node(w.rand.IntN(len(w.nodes)))
	n := &w.nodes[w.acting]
	switch choice, actions := w.rand.IntN(10), n.Enabled(w, nil); {
	case choice == 0:
		for i := range n.links {
			n.links[i].quiet = n.refresh
		}
		n.Timeout(w, tickTimer)
	case choice < 4 && len(actions) > 0:
		n.Do(w, actions[w.rand.IntN(len(actions))])
	case len(w.flying) > 0:
		i := max(w.rand.IntN(len(w.flying)), w.rand.IntN(len(w.flying))) // the newer, so that some grow very old
		m := w.flying[i]
		w.flying, w.acting = slices.Delete(w.flying, i, i+1), m.To
		if choice < 9 {
			w.nodes[m.To].Receive(w, m.From, m.Payload)
		}
	}
}

func TestPhaseSync_ReducingTheStateChangesNoMove(t *testing.T) {
	g := parseGraph(t, "0-1 1-2 0-2")
	var greatest serial
	for seed := range seeds(200) {
		plain, reduced := newWalk(g, seed), newWalk(g, seed)
		for step := range 600 {
			reduced.form.Reduce(reduced)
			plain.step()
			reduced.step()
			for i := range plain.nodes {
				a, b := &plain.nodes[i], &reduced.nodes[i]
				if a.state != b.state || a.rule != b.rule || !slices.Equal(a.seen, b.seen) || len(plain.flying) != len(reduced.flying) {
					t.Fatalf("seed %d, step %d:\n%+v, want\n%+v", seed, step, b, a)
				}
				greatest = max(greatest, a.links[0].sent-b.links[0].sent)
			}
		}
	}
	if greatest < 10 {
		t.Errorf("no serial was lowered by more than %d", greatest)
	}
}

package stableleader

import (
	"os"
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
	"github.com/tritnet/tritnet/virtualnode/verify"
)

func check(t *testing.T, spec protocol.Spec, links string, o verify.Options) *verify.Report {
	t.Helper()
	report, err := verify.Check(t.Context(), spec, protocoltest.Links(links), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%s, %s: %d states, %d unfair cycles", links, o.Scheduler, report.States, report.UnfairCycles)
	return report
}

func TestConvergesFromEveryStateUnderEveryScheduler(t *testing.T) {
	graphs := []string{"", "0-1", "0-1 1-2", "0-1 0-2", "0-2 1-2", "0-1 1-2 0-2"}
	if os.Getenv("TRITNET_LONG") == "1" {
		graphs = append(graphs, "0-1 1-2 2-3", "0-3 3-2 2-1", "0-3 1-3 2-3", "0-1 1-2 2-3 3-0", "0-1 1-2 2-3 3-1")
	}
	for _, links := range graphs {
		for _, scheduler := range []verify.Scheduler{verify.Central, verify.Distributed, verify.Synchronous} {
			o := verify.Defaults()
			o.Scheduler = scheduler
			if r := check(t, Default(), links, o); !r.Holds() || r.LegalStates < 1 {
				t.Errorf("%s, %s: %+v", links, scheduler, r)
			}
		}
	}
}

func TestLocalStatesAreNumberedOneToOne(t *testing.T) {
	g := protocoltest.Excess(2)
	m := newMemory(g, rules.hear)
	for i, count := range m.form().Locals {
		for l := range protocol.Local(count) {
			n := protocol.Node(i)
			s := m.state(n, l)
			if m.local(n, s) != l || int(s.role) >= len(g.Neighbours[n]) || s.role != withdrawn && !m.rules[n].sound(s) {
				t.Fatalf("node %d, state %d: %+v", n, l, s)
			}
		}
	}
}

// misheard is the shared-memory form with another rule.
type misheard struct {
	*Spec
	hear func(rules, state, int, word) state
}

func (m misheard) SharedMemory(g *protocol.Graph) protocol.SharedMemory {
	return newMemory(g, m.hear).form()
}

func TestCheckerCatchesBrokenRules(t *testing.T) {
	for want, hear := range map[verify.Finding]func(rules, state, int, word) state{
		// It never lets go of a leader.
		verify.Deadlock: func(r rules, s state, from int, w word) state {
			if next := r.hear(s, from, w); next.role != withdrawn {
				return next
			}
			return s
		},
		// Its hops wrap round at the limit.
		verify.FairCycle: func(r rules, s state, from int, w word) state {
			if w.claim.hops() == r.size-1 {
				w.claim = claimOf(w.claim.leader(), 0)
			}
			return r.hear(s, from, w)
		},
		// It withdraws whenever it has a child.
		verify.Violation: func(r rules, s state, from int, w word) state {
			if w.child {
				return s.withdraw()
			}
			return r.hear(s, from, w)
		},
	} {
		found := map[verify.Finding]bool{}
		for _, c := range check(t, misheard{Default(), hear}, "0-1 1-2 0-2", verify.Defaults()).Counterexamples {
			found[c.Finding] = true
		}
		if !found[want] {
			t.Errorf("found %v, want a %s", found, want)
		}
	}
}

// overMessages hides the shared-memory form, so that the checker runs the automata and their monitor.
type overMessages struct{ protocol.Spec }

// Refreshes can fill any queue, so this search has a bound and shows only safety.
func TestNoOrderOfMessagesAndTimeoutsUnseatsAnAgreedLeader(t *testing.T) {
	o := verify.Defaults()
	o.Queue = 2
	if r := check(t, overMessages{Default()}, "0-1", o); r.Violations+r.Deadlocks != 0 || r.States < 1000 {
		t.Errorf("%+v", r)
	}
	broken := spoiled{Default(), func(n *node) protocol.Automaton { return restless{n} }}
	if o.Queue = 1; check(t, overMessages{broken}, "0-1", o).Violations == 0 {
		t.Error("a restless leader went unnoticed")
	}
}

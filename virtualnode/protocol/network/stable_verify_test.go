package network

import (
	"os"
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
	"github.com/tritnet/tritnet/virtualnode/verify"
)

func stableCheck(t *testing.T, spec protocol.Spec, links string, o verify.Options) *verify.Report {
	t.Helper()
	report, err := verify.Check(t.Context(), spec, protocoltest.Links(links), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%s, %s: %d states, %d unfair cycles", links, o.Scheduler, report.States, report.UnfairCycles)
	return report
}

func TestStableLeader_ConvergesFromEveryStateUnderEveryScheduler(t *testing.T) {
	graphs := []string{"", "0-1", "0-1 1-2", "0-1 0-2", "0-2 1-2", "0-1 1-2 0-2"}
	if os.Getenv("TRITNET_LONG") == "1" {
		graphs = append(graphs, "0-1 1-2 2-3", "0-3 3-2 2-1", "0-3 1-3 2-3", "0-1 1-2 2-3 3-0", "0-1 1-2 2-3 3-1")
	}
	for _, links := range graphs {
		for _, scheduler := range []verify.Scheduler{verify.Central, verify.Distributed, verify.Synchronous} {
			o := verify.Defaults()
			o.Scheduler = scheduler
			if r := stableCheck(t, NewStableLeader(), links, o); !r.Holds() || r.LegalStates < 1 {
				t.Errorf("%s, %s: %+v", links, scheduler, r)
			}
		}
	}
}

func TestStableLeader_LocalStatesAreNumberedOneToOne(t *testing.T) {
	g := protocoltest.Excess(2)
	m := newStableMemory(g, stableRules.hear)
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
	*StableLeader
	hear func(stableRules, stableState, int, stableMessage) stableState
}

func (m misheard) SharedMemory(g *protocol.Graph) protocol.SharedMemory {
	return newStableMemory(g, m.hear).form()
}

func TestStableLeader_CheckerCatchesBrokenRules(t *testing.T) {
	for want, hear := range map[verify.Finding]func(stableRules, stableState, int, stableMessage) stableState{
		// It never lets go of a leader.
		verify.Deadlock: func(r stableRules, s stableState, from int, w stableMessage) stableState {
			if next := r.hear(s, from, w); next.role != withdrawn {
				return next
			}
			return s
		},
		// Its hops wrap round at the limit.
		verify.FairCycle: func(r stableRules, s stableState, from int, w stableMessage) stableState {
			if w.claim.hops() == r.size-1 {
				w.claim = claimOf(w.claim.leader(), 0)
			}
			return r.hear(s, from, w)
		},
		// It withdraws whenever it has a child.
		verify.Violation: func(r stableRules, s stableState, from int, w stableMessage) stableState {
			if w.child {
				return s.withdraw()
			}
			return r.hear(s, from, w)
		},
	} {
		found := map[verify.Finding]bool{}
		for _, c := range stableCheck(t, misheard{NewStableLeader(), hear}, "0-1 1-2 0-2", verify.Defaults()).Counterexamples {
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
func TestStableLeader_NoOrderOfMessagesAndTimeoutsUnseatsAnAgreedLeader(t *testing.T) {
	o := verify.Defaults()
	o.Queue = 2
	if r := stableCheck(t, overMessages{NewStableLeader()}, "0-1", o); r.Violations+r.Deadlocks != 0 || r.States < 1000 {
		t.Errorf("%+v", r)
	}
	broken := brokenElection{NewStableLeader(), func(n *stableNode) protocol.Automaton { return alwaysWithdraws{n} }}
	o.Queue = 1
	if stableCheck(t, overMessages{broken}, "0-1", o).Violations == 0 {
		t.Error("a restless leader went unnoticed")
	}
}

// forgetful never refreshes a link.
type forgetful struct{ *StableLeader }

func (s forgetful) Exchange(g *protocol.Graph) protocol.Exchange {
	form := s.StableLeader.Exchange(g)
	for n, a := range form.Automata {
		form.Automata[n] = noRefresh{a.(*stableNode)}
	}
	return form
}

type noRefresh struct{ *stableNode }

func (noRefresh) Timeout(protocol.Env, protocol.Timer) {}

func TestStableLeader_ConvergesOverMessagesOnlyWithItsRefresh(t *testing.T) {
	o := verify.Defaults()
	o.Form, o.Window, o.Crashes, o.CorruptedStarts = verify.OverChannels, 1, 1, 100
	if r := stableCheck(t, NewStableLeader(), "0-1", o); !r.Holds() || r.Form != verify.Messages || r.States < 1000 {
		t.Errorf("%+v", r)
	}
	if r := stableCheck(t, forgetful{NewStableLeader()}, "0-1", o); r.Deadlocks == 0 {
		t.Errorf("without the refresh: %+v", r)
	}
}

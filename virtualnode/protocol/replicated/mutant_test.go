package replicated_test

import (
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	"github.com/tritnet/tritnet/virtualnode/protocol/workload"
)

// mutant is the workload with a defect in every endpoint.
type mutant struct {
	*workload.Tuplespace
	defect replicated.Defect
}

func none(*replicated.Endpoint, protocol.Env) {}

type tampered struct {
	protocol.Automaton
	tamper func(protocol.Env)
}

func (a tampered) Connect(env protocol.Env, others []protocol.Node) {
	a.Automaton.Connect(env, others)
	a.tamper(env)
}

func (a tampered) Receive(env protocol.Env, from protocol.Node, payload []byte) {
	a.Automaton.Receive(env, from, payload)
	a.tamper(env)
}

func (m mutant) Build(g *protocol.Graph) protocol.System {
	system := m.Tuplespace.Build(g)
	for n, a := range system.Automata {
		e := a.(interface{ Self() *replicated.Endpoint }).Self()
		system.Automata[n] = tampered{a, func(env protocol.Env) { m.defect(e, env) }}
	}
	return system
}

func TestTheWorkloadsObserverCatchesEachDefect(t *testing.T) {
	partition := func(s *workload.Tuplespace) {
		s.Channel = protocol.Channel{Kind: protocol.Partitioned, Groups: [][]int{seven.Numbers[:2]}, From: 1000, Until: 4000}
	}
	divide := func(s *workload.Tuplespace) { s.Partitions = 2 }
	for _, c := range []struct {
		defect replicated.Defect
		adjust func(*workload.Tuplespace)
		want   string
	}{
		{replicated.KeepTuple(number(0)), func(*workload.Tuplespace) {}, "violated: no tuple is taken twice"},
		{replicated.DropTuple(number(9)), func(*workload.Tuplespace) {}, "violated: no tuple is lost"},
		{replicated.OutvoteTheOthers, func(s *workload.Tuplespace) {
			partition(s)
			s.Clients = seven.Numbers[:1]
		}, "violated: a minority takes nothing"},
		{replicated.SkipWeakWrites, func(s *workload.Tuplespace) {
			s.Operations, s.Clients, s.Pause = []workload.Operation{"write"}, seven.Numbers[:1], 20
		}, "violated: each client's order"},
		{replicated.Stray(3), func(*workload.Tuplespace) {}, "violated: replicas agree"},
		{replicated.KeepTuple(keyed(1, 0)), divide, "violated: no tuple is taken twice"},
		{replicated.DropTuple(keyed(1, 7)), divide, "violated: no tuple is lost"},
		{replicated.Stray(6), divide, "violated: replicas agree"}, // which serves the second partition alone
		{replicated.NeverFetch, partition, "not finished"},
	} {
		s := workload.NewTuplespace()
		s.Cycles = new(protocol.Cycle(5000))
		c.adjust(s)
		for want, defect := range map[string]replicated.Defect{c.want: c.defect, "finished": none} {
			n := protocoltest.New(mutant{s, defect}, seven)
			n.Start(1)
			if got := n.Settle(40_000).Figure("status").Text; got != want {
				t.Errorf("status %q, want %q", got, want)
			}
		}
	}
}

// The stray replica is found although the replicas never converge, or the run ends before any node has acted again.
func TestDisagreementIsFoundInARunThatDoesNotFinish(t *testing.T) {
	for name, end := range map[string]func(*protocoltest.Network) protocol.Result{
		"cut short": func(n *protocoltest.Network) protocol.Result { return n.Settle(0) },
		"no majority": func(n *protocoltest.Network) protocol.Result {
			n.Lose(0)
			n.Lose(1)
			n.Lose(2)
			return n.Settle(40_000)
		},
	} {
		s := workload.NewTuplespace()
		s.Servers = seven.Numbers[:5]
		n := protocoltest.New(mutant{s, replicated.Stray(3)}, seven)
		n.Start(1)
		n.Run(900) // before the second audit
		if got := end(n).Figure("status").Text; got != "violated: replicas agree" {
			t.Errorf("%s: status %q", name, got)
		}
	}
}

// Server 1 is cut off while 3 and 5 take. Then 3 restarts and 5 is lost, before 1 is back.
func TestAReplicaThatVotesAfterARestartLetsATupleBeTakenTwice(t *testing.T) {
	s := workload.NewTuplespace()
	s.Operations, s.Clients, s.Tuples = []workload.Operation{"take"}, seven.Numbers[6:], 100
	s.Channel = protocol.Channel{Kind: protocol.Partitioned, Groups: [][]int{seven.Numbers[1:2]}, Until: 4000}
	for want, defect := range map[string]replicated.Defect{
		"violated: no tuple is taken twice": replicated.VoteAfterRestart, "stalled: no majority": none,
	} {
		n := protocoltest.New(mutant{s, defect}, seven)
		n.Start(1)
		n.Run(3000)
		n.Restart(3)
		n.Lose(5)
		n.Restart(6) // or it would know that the others lag
		if got := n.Settle(40_000).Figure("status").Text; got != want {
			t.Errorf("status %q, want %q", got, want)
		}
	}
}

package faults

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/anishathalye/porcupine"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
	"github.com/tritnet/tritnet/virtualnode/protocol/workload"
)

const spaceStressCycles = 6000

// spaceTrials returns the number of trials. TRITNET_TRIALS replaces that of the long tests.
func spaceTrials(short, long uint64) uint64 {
	if os.Getenv("TRITNET_LONG") != "1" {
		return short
	}
	if n, err := strconv.ParseUint(os.Getenv("TRITNET_TRIALS"), 10, 64); err == nil {
		return n
	}
	return long
}

// spaceStress draws a machine of seven nodes, three to seven servers, a partition that cuts some of those off,
// and up to seven failures with their repairs. Most of those strike a server's processor.
func spaceStress(r *rand.Rand, spec protocol.Spec, s *replicated.Settings, o *protocol.Options) Experiment {
	e := protected(virtualnode.Hybrid)
	if r.IntN(2) == 0 {
		e = DefaultExperiment()
		e.Nodes.Layout = []virtualnode.Layout{virtualnode.Direct, virtualnode.Simple}[r.IntN(2)]
	}
	e.Seed, e.Traffic.Load, e.Run = r.Uint64(), 0.02, RunLength{Cycles: 2 * spaceStressCycles, Settle: 50_000}
	plan, err := NewPlan(e)
	if err != nil {
		panic(err)
	}
	var numbers []int
	for _, n := range r.Perm(7) {
		numbers = append(numbers, int(plan.Machine.Nodes()[n].Number))
	}
	s.Servers, s.Replace = numbers[:[]int{3, 3, 4, 5, 5, 7}[r.IntN(6)]], r.IntN(4) == 0
	for i := 0; s.Replication == replicated.Weighted && i < len(s.Servers); i++ {
		s.Weights = append(s.Weights, 1+r.IntN(2))
	}
	side := 1 + r.IntN(len(s.Servers)/2)
	o.Channel = protocol.Channel{Kind: protocol.Partitioned, Groups: [][]int{numbers[:side]}, From: protocol.Cycle(r.IntN(4000))}
	o.Channel.Until = o.Channel.From + protocol.Cycle(300+r.IntN(3000))
	if r.IntN(5) == 0 {
		o.Channel.Groups = append(o.Channel.Groups, numbers[side:side+1])
	}
	for range 1 + r.IntN(7) {
		part := plan.Machine.Name(switchnet.Part(r.IntN(plan.Machine.Hardware().Parts())))
		if r.IntN(3) > 0 {
			part = fmt.Sprintf("proc/%d", s.Servers[r.IntN(len(s.Servers))])
		}
		at := switchnet.Cycle(1 + r.IntN(spaceStressCycles))
		e.Script = append(e.Script, Event{At: at, Fail: []string{part}},
			Event{At: at + switchnet.Cycle(1+r.IntN(20<<r.IntN(8))), Repair: []string{part}})
	}
	e.Protocols = []protocol.Spec{spec}
	return e
}

// divide gives a stressed space several partitions. Each has the servers of the one before, moved on by one node.
func divide(s *replicated.Settings, partitions int) {
	size := len(s.Servers)
	for i := range size * (partitions - 1) {
		s.Servers = append(s.Servers, (s.Servers[i]+4)%7-3)
	}
	s.Partitions = partitions
}

func runStressed(t *testing.T, e Experiment) *Result {
	t.Helper()
	plan, err := NewPlan(e)
	if err != nil {
		t.Fatal(err)
	}
	result, err := new(Emulator).Run(context.Background(), plan, Record{Log: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestReplicatedSpacesThroughFaultsRepairsAndPartitions(t *testing.T) {
	for _, scheme := range replicated.Schemes() {
		t.Run(string(scheme), func(t *testing.T) {
			trials, tally := spaceTrials(20, 10_000), map[string]int64{}
			for seed := range trials {
				r, s := rand.New(rand.NewPCG(seed, 3)), workload.NewTuplespace()
				s.Replication, s.Cycles, s.Pause, s.Tuples = scheme, new(protocol.Cycle(spaceStressCycles+1000)), protocol.Cycle(50+r.IntN(300)), r.IntN(3)
				if r.IntN(2) == 0 {
					s.Operations = []workload.Operation{"write", "write", "wait-to-take", "readall", "take"}
				}
				e := spaceStress(r, s, &s.Settings, &s.Options)
				if r.IntN(4) == 0 {
					s.Changes = []workload.Change{
						{At: protocol.Cycle(r.IntN(4000)), Do: replicated.RemoveServer, Server: &s.Servers[0]},
						{Do: replicated.AddServer, Server: &s.Servers[0]},
					}
				}
				result := runStressed(t, e)
				own := result.Protocols[0]
				if own.Verdict != protocol.Holds && !own.Excused {
					t.Errorf("seed %d: %s", seed, own.Figure("status").Text)
				}
				tally[own.Figure("status").Text]++
				tally["takes"] += int64(own.Figure("take_cycles").Per)
				tally["weak writes lost"] += own.Figure("weak_writes_lost").Number
				cases, mostWiped := hardCases(s, result)
				for name, met := range cases {
					if met && own.Verdict == protocol.Holds {
						tally[name]++
					}
				}
				if own.Excused && !mostWiped && !s.Replace && s.Changes == nil {
					t.Errorf("seed %d: a stall is excused, though a majority never lost its memory", seed)
				}
			}
			t.Log(trials, "trials:", tally)
			if 2*tally["finished"] < int64(trials) || 4*tally["finished after a replica restarted empty"] < int64(trials) ||
				tally["finished after a restart within the partition"] == 0 {
				t.Error("too few trials were both hard and survivable")
			}
			if scheme != replicated.Enterprise && tally["weak writes lost"] > 0 {
				t.Error("a write by vote counts as weak")
			}
		})
	}
}

// hardCases reads from a trial's log what the first servers went through, and whether most of their votes were ever wiped.
func hardCases(s *workload.Tuplespace, r *Result) (cases map[string]bool, mostWiped bool) {
	cases, restarted := map[string]bool{"finished with its members changed": r.Protocols[0].Figure("changes").Text == "done"}, map[int]bool{}
	for _, entry := range r.Log {
		for _, n := range s.Servers {
			switch {
			case !strings.HasPrefix(entry.Text, fmt.Sprintf("node %d ", n)):
			case entry.Kind == EntryKind(host.Restart):
				restarted[n], cases["finished after a replica restarted empty"] = true, true
				if at := protocol.Cycle(entry.Cycle); at >= s.Channel.From && at < s.Channel.Until {
					cases["finished after a restart within the partition"] = true
				}
			case entry.Kind == EntryKind(host.Handover):
				cases["finished after a replica's handover"] = true
			}
		}
	}
	cases["finished after most replicas had restarted in turn"] = 2*len(restarted) > len(s.Servers)
	lead := 0
	for i, n := range s.Servers {
		weight := 1
		if s.Weights != nil {
			weight = s.Weights[i]
		}
		lead += weight
		if restarted[n] {
			lead -= 2 * weight
		}
	}
	return cases, lead < 0
}

// recorder is a protocol whose nodes do random operations on a few values, and keep the history.
type recorder struct {
	replicated.Settings
	options protocol.Options
	world   protocol.World
	history []porcupine.Operation
}

type recorded struct {
	*replicated.Endpoint
	r    *recorder
	open int // in the history
}

const recorderTimer = protocol.Timer(replicated.Timers)

func (*recorder) Kind() string { return "recorder" }

func (r *recorder) Needs() protocol.Needs {
	n := replicated.Needs(r.options)
	n.Timers++
	return n
}

func (r *recorder) Build(g *protocol.Graph) protocol.System {
	cluster := replicated.NewCluster(g, replicated.Config{Settings: r.Settings, Spaces: []string{"s"}})
	watch := &protocol.Watch{Perpetual: true, Tally: func(w protocol.World, _ protocol.Node, _ protocol.Action) { r.world = w }}
	system := protocol.System{Begin: cluster.Begin, Observer: watch}
	for n := range protocol.Node(len(g.Numbers)) {
		node := &recorded{r: r}
		node.Endpoint = cluster.Endpoint(n, node)
		system.Automata = append(system.Automata, node)
	}
	return system
}

func (n *recorded) Connect(env protocol.Env, others []protocol.Node) {
	n.Endpoint.Connect(env, others)
	if !n.Busy(0) {
		env.Set(recorderTimer, 1)
	}
}

// spaceCall is an operation on the tuples that hold one key.
type spaceCall struct {
	kind       ts.OpKind
	key, value int64
}

func (n *recorded) Timeout(env protocol.Env, t protocol.Timer) {
	switch r := n.r; {
	case t != recorderTimer:
		n.Endpoint.Timeout(env, t)
	case r.world == nil:
		env.Set(t, 1)
	case r.world.Now() < spaceStressCycles:
		kinds := []ts.OpKind{ts.OpWrite, ts.OpWrite, ts.OpRead, ts.OpReadAll, ts.OpTake, ts.OpTake}
		call := spaceCall{kinds[env.Rand().IntN(len(kinds))], env.Rand().Int64N(3), int64(len(r.history))}
		// With no answer, it may take effect at any later time.
		n.open, r.history = len(r.history), append(r.history, porcupine.Operation{Input: call, Call: int64(r.world.Now()), Return: math.MaxInt64})
		n.Call(env, 0, "s", ts.Op{
			Kind: call.kind, Tuple: ts.Tuple{ts.Int(call.key), ts.Int(call.value)}, Template: ts.Template{ts.Is(ts.Int(call.key)), ts.Any(ts.IntType)},
		})
	}
}

func (n *recorded) Done(env protocol.Env, _ int, result replicated.Result) {
	values := []int64{}
	for _, e := range result.Entries {
		values = append(values, e.Tuple[1].Int())
	}
	slices.Sort(values)
	n.r.history[n.open].Output, n.r.history[n.open].Return = values, int64(n.r.world.Now())
	env.Set(recorderTimer, 1+protocol.Cycle(env.Rand().IntN(300)))
}

// bags is a tuplespace with no replicas: for each key, a sorted bag from which any value may be read or taken.
var bags = (&porcupine.NondeterministicModel{
	Partition: func(history []porcupine.Operation) [][]porcupine.Operation {
		byKey := make([][]porcupine.Operation, 3)
		for _, op := range history {
			byKey[op.Input.(spaceCall).key] = append(byKey[op.Input.(spaceCall).key], op)
		}
		return byKey
	},
	Init:  func() []any { return []any{[]int64{}} },
	Equal: func(a, b any) bool { return slices.Equal(a.([]int64), b.([]int64)) },
	Step: func(state, input, output any) (next []any) {
		bag, call := state.([]int64), input.(spaceCall)
		got, answered := output.([]int64)
		switch {
		case call.kind == ts.OpWrite:
			return []any{slices.Sorted(slices.Values(append(slices.Clone(bag), call.value)))}
		case !answered && call.kind != ts.OpTake, len(bag) == 0 && len(got) == 0, call.kind == ts.OpReadAll && slices.Equal(got, bag),
			call.kind == ts.OpRead && len(got) == 1 && slices.Contains(bag, got[0]):
			return []any{bag}
		}
		for i, v := range bag {
			if call.kind == ts.OpTake && (!answered || slices.Equal(got, []int64{v})) {
				next = append(next, slices.Delete(slices.Clone(bag), i, i+1))
			}
		}
		return next
	},
}).ToModel()

func TestStrongSchemesAreLinearizableAndEnterpriseIsNot(t *testing.T) {
	for _, scheme := range []replicated.Scheme{replicated.Active, replicated.Weighted, replicated.Enterprise} {
		for _, partitions := range []int{1, 3} {
			t.Run(fmt.Sprint(scheme, "/", partitions), func(t *testing.T) {
				trials, rejected, operations := spaceTrials(15, 1000), 0, 0
				for seed := range trials {
					r := &recorder{Settings: replicated.DefaultSettings(), options: protocol.DefaultOptions()}
					r.Replication = scheme
					e := spaceStress(rand.New(rand.NewPCG(seed, 4)), r, &r.Settings, &r.options)
					divide(&r.Settings, partitions)
					runStressed(t, e)
					operations += len(r.history)
					if !porcupine.CheckOperations(bags, r.history) {
						rejected++
					}
					if rejected > 0 && partitions > 1 { // some of these histories take minutes to reject
						trials = seed + 1
						break
					}
				}
				t.Logf("%d of %d histories are not linearizable; %d operations", rejected, trials, operations)
				if rejected > 0 != (scheme == replicated.Enterprise) || operations < 50*int(trials) {
					t.Fail()
				}
			})
		}
	}
}

package workload_test

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
	"github.com/tritnet/tritnet/virtualnode/protocol/replicated"
	"github.com/tritnet/tritnet/virtualnode/protocol/workload"
)

func long() bool { return os.Getenv("TRITNET_LONG") == "1" }

func seeds(short uint64) uint64 {
	if long() {
		return 100 * short
	}
	return short
}

// randomSpec draws a workload on seven nodes, numbered from first.
func randomSpec(r *rand.Rand, scheme replicated.Scheme, first int) *workload.Tuplespace {
	s := workload.NewTuplespace()
	s.Replication, s.Replicas, s.Replace = scheme, []int{3, 3, 5, 5, 4, 7, 2, 1}[r.IntN(8)], r.IntN(4) == 0
	s.Cycles, s.Pause, s.Tuples = new(protocol.Cycle(6000)), protocol.Cycle(20+r.IntN(400)), r.IntN(4)
	s.Operations = [][]workload.Operation{
		{"write", "read", "take"}, {"write", "write", "wait-to-read", "wait-to-take", "take"}, {"take", "write", "readall", "write", "takeall"},
	}[r.IntN(3)]
	for i := 0; scheme == replicated.Weighted && i < s.Replicas; i++ {
		s.Weights = append(s.Weights, 1+r.IntN(2))
	}
	s.Channel = protocol.NewChannel(protocol.Partitioned)
	s.Channel.Groups, s.Channel.From = make([][]int, 2), protocol.Cycle(r.IntN(4000))
	s.Channel.Until = s.Channel.From + protocol.Cycle(200+r.IntN(4000))
	for i, n := range r.Perm(7)[:1+r.IntN(4)] {
		s.Channel.Groups[i/3] = append(s.Channel.Groups[i/3], first+n)
	}
	return s
}

// randomScript draws changes, many of which will be refused.
func randomScript(r *rand.Rand, first int) (script []workload.Change) {
	node := func() *int { return new(first + r.IntN(7)) }
	for at := protocol.Cycle(r.IntN(1000)); at < 5000; at += protocol.Cycle(r.IntN(1500)) {
		switch r.IntN(8) {
		case 0:
			script = append(script, workload.Change{At: at, Do: replicated.RemoveSpace}, workload.Change{Do: replicated.AddSpace})
		case 1:
			script = append(script, workload.Change{At: at, Do: replicated.DestroyGroup}, workload.Change{Do: replicated.CreateGroup},
				workload.Change{Do: replicated.AddServer, Server: node()}, workload.Change{Do: replicated.AddSpace})
		case 2, 3, 4:
			script = append(script, workload.Change{At: at, Do: replicated.AddServer, Server: node()})
		default:
			script = append(script, workload.Change{At: at, Do: replicated.RemoveServer, Server: node()})
		}
	}
	return script
}

// shake restarts, loses, returns and hands over nodes at random while the clients work.
func shake(n *protocoltest.Network, r *rand.Rand) {
	for gap := 200 + r.IntN(3000); n.Now() < 6000; {
		n.Run(protocol.Cycle(r.IntN(gap)))
		switch v := protocol.Node(r.IntN(7)); {
		case n.Presence(v) == protocol.Lost:
			n.Return(v)
		case r.IntN(2) == 0:
			n.Reconnect(v)
		case r.IntN(4) == 0:
			n.Lose(v)
		default:
			n.Restart(v)
		}
	}
}

func shaken(scheme replicated.Scheme, partitions int, seed uint64) protocol.Result {
	g := protocoltest.Complete(7)
	r := rand.New(rand.NewPCG(seed, 0))
	s := randomSpec(r, scheme, g.Numbers[0])
	if seed%2 == 0 {
		s.Channel = protocol.NewChannel(protocol.ChannelKinds()[r.IntN(4)])
	} else if seed%16 == 1 {
		s.Channel.Until = 0
	}
	if seed%3 == 0 {
		s.Changes = randomScript(r, g.Numbers[0])
	}
	s.Partitions = partitions
	for i := range s.Changes {
		s.Changes[i].Partition = i / 4 % partitions
	}
	n := protocoltest.New(s, g)
	n.Start(seed)
	shake(n, r)
	return n.Settle(100_000)
}

// In these runs a restarted server fetches a checkpoint from a lagging member of a group that has been destroyed.
func TestTuplespace_AnOutdatedCopyBesideANewOneIsHarmless(t *testing.T) {
	for scheme, seed := range map[replicated.Scheme]uint64{replicated.PrimaryCopy: 1479, replicated.Active: 1491, replicated.Weighted: 159} {
		if result := shaken(scheme, 1, seed); result.Verdict != protocol.Holds && !result.Excused {
			t.Errorf("%s: %s", scheme, result.Figure("status").Text)
		}
	}
}

func TestTuplespace_EverySchemeUnderRandomSchedules(t *testing.T) { shakeEveryScheme(t, 1) }

func TestTuplespace_PartitionsUnderRandomSchedules(t *testing.T) { shakeEveryScheme(t, 3) }

func shakeEveryScheme(t *testing.T, partitions int) {
	for _, scheme := range replicated.Schemes() {
		statuses := map[string]int{}
		for seed := range seeds(30) {
			result := shaken(scheme, partitions, seed)
			if result.Verdict != protocol.Holds && !result.Excused {
				t.Errorf("%s, seed %d: %s", scheme, seed, result.Figure("status").Text)
			}
			statuses[result.Figure("status").Text]++
		}
		t.Logf("%s: %v", scheme, statuses)
		if 3*statuses[protocol.StatusFinished] < int(seeds(30)) {
			t.Errorf("%s: too few runs came to an end", scheme)
		}
	}
}

func TestTuplespace_APartitionWithoutAMajorityStallsOnlyItsOwnOperations(t *testing.T) {
	g, s := protocoltest.Complete(7), workload.NewTuplespace()
	s.Partitions, s.Servers, s.Cycles = 2, g.Numbers[:6], new(protocol.Cycle(20_000))
	n := protocoltest.New(s, g)
	n.Start(1)
	n.Lose(4)
	n.Lose(5)
	r := n.Settle(100_000)
	if r.Figure("status").Text != "stalled: no majority" || !r.Excused || r.Figure("take_cycles").Per == 0 {
		t.Errorf("%+v", r)
	}
}

package reach

import (
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func TestProbesReachAllPairsOrFifteenPartners(t *testing.T) {
	for nodes := 2; nodes < 130; nodes++ {
		pairs, partners := map[[2]switchnet.Address]bool{}, min(nodes-1, 15)
		received := make([]int, nodes)
		for i := range nodes * partners {
			if from, to := pair(i, nodes); from != to {
				pairs[[2]switchnet.Address{from, to}] = true
				received[to]++
			}
		}
		if len(pairs) != nodes*partners || slices.Min(received) != partners {
			t.Errorf("%d nodes: %d pairs, received %v", nodes, len(pairs), received)
		}
	}
}

func TestProbesOfARingJoinAllNodesAndCrossEachLinkAboutEquallyOftenAtAnySize(t *testing.T) {
	for _, nodes := range []int{100, 1000, 10_000} {
		next, crossings := 0, make([]int, nodes)
		for i := range nodes * maxPartners {
			if !sent(i, nodes, turnsIn(nodes, nodes/2)) {
				continue
			}
			from, to := pair(i, nodes)
			hops := (int(to-from) + nodes) % nodes
			if hops == 1 {
				next++
			} else if hops > nodes/2 {
				from, hops = to, nodes-hops
			}
			for hop := range hops {
				crossings[(int(from)+hop)%nodes]++
			}
		}
		if least, most := slices.Min(crossings), slices.Max(crossings); next != nodes || least < 35 || most > 75 {
			t.Errorf("%d nodes: %d probe the next, and links are crossed %d to %d times", nodes, next, least, most)
		}
	}
}

func TestAWideMachineListsEachNodeOnceAndNearTheNext(t *testing.T) {
	g, err := topology.Spec{Kind: topology.RandomRegular, Switches: 200, Degree: 3}.Build()
	if err != nil {
		t.Fatal(err)
	}
	m, err := virtualnode.Build(g, virtualnode.DefaultSpec())
	if err != nil {
		t.Fatal(err)
	}
	list, hops := listOf(m.Hardware(), wideHops+1), 0
	for i, a := range list {
		hops += int(g.HopsFrom(int(a))[list[(i+1)%len(list)]])
	}
	slices.Sort(list)
	if different := len(slices.Compact(list)); len(list) != 200 || different != 200 || hops > 2*200 {
		t.Errorf("%d nodes, %d of them different, and %d hops round", len(list), different, hops)
	}
}

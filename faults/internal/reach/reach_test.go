package reach

import (
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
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
			if !sent(i, nodes, nodes/2) {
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

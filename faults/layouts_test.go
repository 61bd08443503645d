package faults

import (
	"testing"

	"github.com/tritnet/tritnet/virtualnode"
)

func TestALayoutWithEveryLinkOfAnotherSaturatesNoLower(t *testing.T) {
	if !long {
		t.Skip("takes minutes; set TRITNET_LONG=1")
	}
	for rank := 2; rank <= 6; rank++ {
		// One search is only good to about 3%, so the small machines, which are the noisiest, get several.
		seeds := uint64(max(1, 2*(5-rank)))
		for _, tunnels := range []virtualnode.TunnelKind{virtualnode.NoTunnels, virtualnode.NodeTunnels} {
			loads := map[virtualnode.Layout]float64{}
			for _, l := range virtualnode.Layouts() {
				e := DefaultExperiment()
				e.Campaign.Parts, e.Topology.Rank, e.Nodes.Layout = nil, rank, l
				e.Nodes.ArtificialTunnels, e.Nodes.Backups.Auto = tunnels, tunnels != virtualnode.NoTunnels
				for seed := range seeds {
					e.Seed = 1 + seed
					_, r := searched(t, e)
					loads[l] += r.Saturation.Load.Value / float64(seeds)
				}
			}
			t.Logf("rank %d, tunnels %s: %v", rank, tunnels, loads)
			for _, pair := range [][2]virtualnode.Layout{
				{virtualnode.Simple, virtualnode.Direct},
				{virtualnode.Hybrid, virtualnode.Direct},
				{virtualnode.Hybrid, virtualnode.Switched},
				{virtualnode.SwitchedAdvanced, virtualnode.Switched},
			} {
				if more, fewer := loads[pair[0]], loads[pair[1]]; more < 0.97*fewer {
					t.Errorf("rank %d, tunnels %s: %v saturate at %v and %v", rank, tunnels, pair, more, fewer)
				}
			}
		}
	}
}

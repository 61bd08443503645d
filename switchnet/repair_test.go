package switchnet_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/switchnet/internal/route"
	"github.com/tritnet/tritnet/virtualnode"
)

func TestRepairedRoutesEqualFreshOnes(t *testing.T) {
	t.Parallel()
	kept, all := 0, 0
	for seed := range uint64(seeds(200)) {
		r := rand.New(rand.NewPCG(seed, 11))
		m, c := randomMachine(t, r), randomConfig(r)
		if seed%20 == 0 { // several blocks
			m = build(t, excess(4), protected(pick(r, virtualnode.Layouts()...)))
		}
		if seed%5 == 1 { // nodes that hang on one switch, mostly of a wide graph
			m = build(t, randomGrid(r), layout(pick(r, virtualnode.Layouts()...)))
		}
		c.Routing = pick(r, switchnet.Tunnel, switchnet.Shortcut, switchnet.NoTunnel)
		h, failed := m.Hardware(), m.Hardware().NewPartSet()
		repaired := newNetwork(t, m, c)
		repaired.RepairWhen(route.Repair{}) // even where that does not pay
		start(t, repaired, switchnet.Run{View: viewOf(m, c, nil)}).FillTable()
		for step := range 12 {
			for _, part := range randomParts(r, h, 1+r.IntN(3)) {
				failed.Put(part, r.IntN(10) > 0)
			}
			v := viewOf(m, c, failed)
			repaired.Reroute(v, 0)
			if r.IntN(4) == 0 { // leave rows missing
				continue
			}
			got, ready := repaired.FillTable()
			want, _ := start(t, newNetwork(t, m, c), switchnet.Run{View: v}).FillTable()
			kept += ready
			for target := range want {
				if !slices.Equal(got[target], want[target]) {
					t.Fatalf("seed %d, step %d, %+v: row %d is\n%x, not\n%x", seed, step, c, target, got[target], want[target])
				}
			}
			all += len(want)
		}
	}
	if kept < all/2 {
		t.Errorf("only %d rows were repaired, and %d compared", kept, all)
	}
}

package switchnet_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func TestRoutesAndDetoursByTheCodesAreAsFastAsOthers(t *testing.T) {
	t.Parallel()
	compared := 0
	for seed := range uint64(seeds(60)) {
		r := rand.New(rand.NewPCG(seed, 22))
		spec, l := []topology.Spec{excess(4), excess(5), {Kind: topology.DeBruijn, Radix: 2, Rank: 6}}[seed%3], pick(r, virtualnode.Layouts()...)
		nodes := layout(l)
		if r.IntN(3) == 0 {
			nodes = protected(l)
		}
		m, c := build(t, spec, nodes), switchnet.DefaultConfig()
		c.Routing, c.Delivery = pick(r, switchnet.Tunnel, switchnet.NoTunnel), pick(r, switchnet.Balanced, switchnet.Balanced, switchnet.Nearest)
		c.VNSCycles, c.ProcessorCycles = pick[switchnet.Cycle](r, 0, 1, 1, 5), pick[switchnet.Cycle](r, 1, 10)
		h := m.Hardware()
		v := viewOf(m, c, h.NewPartSet(randomParts(r, h, r.IntN(h.Parts()/20))...))
		d := damaged{start(t, newNetwork(t, m, c), switchnet.Run{View: v}), h, c, v}
		d.eachPair(r, 20, func(from, to switchnet.Address, sender switchnet.Endpoint) {
			for hop, delays := range d.Routes(from, to, sender.Processor, r.Uint32()) {
				compared++
				if delays[0] != delays[1] || delays[2] != delays[3] {
					t.Fatalf("seed %d, from %d to %d, hop %d: the delays are %v", seed, from, to, hop, delays)
				}
			}
		})
	}
	if compared < 4000 {
		t.Errorf("only %d routes were compared", compared)
	}
}

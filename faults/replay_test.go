package faults

import (
	"math"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// Three flows cross the middle link of a row of six switches, each way.
func TestTheSearchFindsTheLimitOfALinkThatDamagesPackets(t *testing.T) {
	rates := []float64{0.1}
	if long {
		rates = append(rates, 0.5)
	}
	for _, rate := range rates {
		e := with(grid(topology.Mesh, 6), pattern(switchnet.Complement))
		e.Network.FlitErrorRate, e.Traffic.PacketFlits = rate, 5
		lost := (math.Pow(1-rate, -5) - 1) * (4 + 2)
		limit := 5 / (5 + lost) / 3
		p, r := searched(t, e)
		if load := r.Saturation.Load; !(load.Value > 0.9*limit && load.Value <= limit && load.High > 0.97*limit) {
			t.Errorf("rate %v: %v for a limit of %.3g", rate, load, limit)
		}
		if crossing := p.queueing().Crossing(); crossing < 7*lost {
			t.Errorf("rate %v: a crossing of %v cycles, though each of 7 links loses %v", rate, crossing, lost)
		}
	}
}

package switchnet

import (
	"math"

	"github.com/tritnet/tritnet/topology"
)

// A link checks each packet at its tail. If a flit was damaged, the receiver discards the copy and says so over
// the other direction, and the sender replays the packet from its buffer. So a packet's turn on a link is some
// damaged copies, each with the wait for that answer, and then the sound one.

const keyErrorRate = "network.flit_error_rate"

// mostCopies limits how often, on average, a link must send a packet.
const mostCopies = 100

// damageChance returns the chance that a link damages a copy of a packet.
func (c Config) damageChance(flits float64) float64 {
	return -math.Expm1(flits * math.Log1p(-c.FlitErrorRate))
}

// ReplayCycles returns the mean cycles that a packet loses to damaged copies on a link whose two delays add up to bothWays.
func (c Config) ReplayCycles(flits float64, bothWays Cycle) float64 {
	chance := c.damageChance(flits)
	return chance / (1 - chance) * (flits - 1 + float64(bothWays))
}

// checkErrorRate refuses a rate at which hardly any copy of a packet is sound.
func (c Config) checkErrorRate(flits int) error {
	most := 1 - math.Pow(mostCopies, -1/float64(flits))
	if c.FlitErrorRate <= most {
		return nil
	}
	unit := math.Pow(10, math.Floor(math.Log10(most))-1) // the advice has two digits, and is rounded down
	return topology.Refuse(keyErrorRate, "at %v, a link would damage over %d in %d packets of %d flits; use at most %.2g, or smaller packets",
		c.FlitErrorRate, mostCopies-1, mostCopies, flits, math.Floor(most/unit)*unit)
}

// BulkFlits returns the size of the packets into which a long transfer is cut.
// It is a buffer, or less if a link would damage over half of those.
func (c Config) BulkFlits() int {
	flits := c.BufferFlits
	for flits > 1 && c.damageChance(float64(flits)) > 0.5 {
		flits--
	}
	return flits
}

// damageChances lists damageChance by the flits of a packet, for the sizes that pass checkErrorRate. It is nil if links make no errors.
type damageChances []float64

func newDamageChances(c Config) damageChances {
	if c.FlitErrorRate == 0 {
		return nil
	}
	chances := damageChances{0}
	for flits := 1; flits <= MaxFlits && c.checkErrorRate(flits) == nil; flits++ {
		chances = append(chances, c.damageChance(float64(flits)))
	}
	return chances
}

// drawReplays returns how many copies of a packet are damaged on the channel that it has just been granted, and counts them.
// The draw shares nothing with other packets, and the cycle sets it apart from those of the packet's other attempts.
func (n *Network) drawReplays(p *packet) (copies uint16) {
	random := randomStream(n.run.Seed+uint64(n.now), uint64(p.Salt)<<32|uint64(p.out))
	draw, chance := float64(random.Uint64()>>11+1)/(1<<53), n.damageChances[p.flits]
	for all := chance; draw <= all; all *= chance { // by mostCopies, this ends within 3,700 rounds
		copies++
	}
	n.tally.LinkRetries += int64(copies)
	return copies
}

// replayCycles returns for how long some damaged copies of a packet keep the channel busy.
func (c *channel) replayCycles(copies uint16, flits int32) Cycle {
	return Cycle(copies) * (Cycle(flits) - 1 + c.bothWays())
}

// bothWays returns the cycles from sending a flit until the link's answer to it is back.
func (c *channel) bothWays() Cycle { return Cycle(c.wire) + Cycle(c.back) }

// replay holds a gate for the damaged copies of a stream's packet. The sound copy keeps its turn.
func (m *wormhole) replay(s *stream) {
	g, c := s.gate, s.onward
	start, cycles := max(m.n.now, g.freeAt), c.replayCycles(s.replays, s.left)
	if c.guarded {
		start = m.guard(s, cycles)
	}
	g.book(noBurst, start+cycles)
	s.replays = 0
}

// replayShare returns a function that gives the mean cycles that a channel loses to damaged copies, for each flit of traffic.
func (n *Network) replayShare() func(*channel) float64 {
	o := n.generator
	weights := make([]float64, o.largest+1) // by flits
	switch {
	case o.traced != nil:
		for _, packets := range o.traced {
			for _, p := range packets {
				count, each := o.cutting.Cut(int(p.flits))
				weights[each] += float64(count - 1)
				weights[int(p.flits)-(count-1)*each]++
			}
		}
	case len(o.Sizes) > 0:
		for _, s := range o.Sizes {
			weights[s.Flits] += s.Weight
		}
	default:
		weights[o.PacketFlits] = 1
	}
	shares := map[Cycle]float64{} // by channel.bothWays
	return func(c *channel) float64 {
		share, known := shares[c.bothWays()]
		if !known {
			cycles, carried := 0.0, 0.0
			for flits, weight := range weights {
				cycles += weight * n.config.ReplayCycles(float64(flits), c.bothWays())
				carried += weight * float64(flits)
			}
			if cycles > 0 {
				share = cycles / carried
			}
			shares[c.bothWays()] = share
		}
		return share
	}
}

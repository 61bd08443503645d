package faults

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// dropUnread clears the settings of the traffic that do not apply, so that nothing depends on them.
func (e *Experiment) dropUnread() {
	if e.Traffic.Pattern == switchnet.Traced {
		e.Traffic.Load, e.Traffic.BurstCycles = 0, 0
	}
	if e.FindSaturation {
		e.Traffic.Load = 0
	}
}

func largestPacket(t *switchnet.Traffic) (flits int) {
	if t.Pattern == switchnet.Traced {
		for _, p := range t.Trace {
			flits = max(flits, cmp.Or(p.Flits, t.PacketFlits))
		}
		return flits
	}
	for _, s := range t.Sizes {
		flits = max(flits, s.Flits)
	}
	return cmp.Or(flits, t.PacketFlits)
}

// CommonPacket returns the flits of the most common packet of a mix, or of the first such.
// Without a mix it is Traffic.PacketFlits.
func (p *Plan) CommonPacket() int {
	if len(p.Traffic.Sizes) == 0 {
		return p.Traffic.PacketFlits
	}
	return slices.MaxFunc(p.Traffic.Sizes, func(a, b switchnet.Size) int { return cmp.Compare(a.Weight, b.Weight) }).Flits
}

// burstMemory is the cycles over which a source's being in a burst is correlated, or 0 without bursts.
func burstMemory(t *switchnet.Traffic, load float64) float64 {
	if t.BurstCycles == 0 {
		return 0
	}
	return t.BurstCycles * (1 - load/t.BurstLoad)
}

func (p *Plan) burstMemory() float64 { return burstMemory(&p.Traffic, p.Traffic.Load) }

// burstPackets is what a source sends in that time, if it is in a burst.
func (p *Plan) burstPackets() float64 {
	if memory := p.burstMemory(); memory > 0 {
		return memory * p.Traffic.BurstLoad / p.Traffic.MeanFlits()
	}
	return 0
}

// burstSwing is about how many packets the bursts of all sources pile up by chance, to drain later.
func (p *Plan) burstSwing() float64 {
	return 2 * p.burstPackets() * math.Sqrt(float64(p.Machine.Hardware().Switches))
}

// TrafficNotes tells of traffic that an emulation will not offer, or offers too unevenly to measure.
func (p *Plan) TrafficNotes() (notes []virtualnode.Note) {
	note := func(key, format string, args ...any) {
		notes = append(notes, virtualnode.Note{Key: key, Text: fmt.Sprintf(format, args...)})
	}
	t, h := &p.Traffic, p.Machine.Hardware()
	if t.Pattern == switchnet.Traced {
		var late int64
		for _, packet := range t.Trace {
			late += count(packet.Cycle >= p.Run.End())
		}
		if late > 0 {
			note("traffic.trace", "%d of its %d packets lie past the run's last cycle, %d, and are not sent; raise run.cycles",
				late, len(t.Trace), p.Run.End()-1)
		}
		return notes
	}
	if t.Load == 0 && !p.FindSaturation {
		return nil
	}
	if silent := t.Silent(h, p.Network, p.Seed); silent > 0 {
		note("traffic.pattern", "%d of the %d switches offer nothing, as %s leaves them only their own node, so offered is below the load; "+
			"traffic.include_self lets them send", silent, h.Switches, t.Pattern)
	}
	const bursts = 64 // in which a queue near its limit can fill and drain
	if need := math.Ceil(bursts * p.burstMemory()); !p.FindSaturation && float64(p.Run.Cycles) < need {
		note("traffic.burst_cycles", "the run sees too few bursts to show their mean effect, or whether they saturate the network; raise run.cycles to %.0f", need)
	}
	return notes
}

// Package queueing applies queueing theory to one run: it estimates the network's time scales,
// judges whether the queues grow without bound, and chooses the batches for batch means.
package queueing

import (
	"cmp"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Setup is a network under traffic, for a run of some length.
type Setup struct {
	Machine        *virtualnode.Machine
	Network        *switchnet.Config
	Traffic        *switchnet.Traffic
	Load           float64 // applies instead of Traffic.Load
	Warmup, Cycles switchnet.Cycle
	LongestLink    switchnet.Cycle
	LargestPacket  int // flits
	LongestMessage int // the flits of the longest row of a trace that is cut into packets, or 0
}

// Largest returns Setup.LargestPacket and Setup.LongestMessage.
func Largest(t *switchnet.Traffic, c switchnet.Config) (packet, message int) {
	if t.Pattern == switchnet.Traced {
		cutting := c.Cutting()
		for _, p := range t.Trace {
			packets, each := cutting.Cut(cmp.Or(p.Flits, t.PacketFlits))
			packet = max(packet, each)
			if packets > 1 {
				message = max(message, cmp.Or(p.Flits, t.PacketFlits))
			}
		}
		return packet, message
	}
	for _, s := range t.Sizes {
		packet = max(packet, s.Flits)
	}
	return cmp.Or(packet, t.PacketFlits), 0
}

// switchingCycles is the longest that a head spends in a switch or a VNS.
func (s Setup) switchingCycles() switchnet.Cycle {
	if s.Machine.Count(virtualnode.VNSClass) == 0 {
		return s.slowest(switchnet.Switch)
	}
	return max(s.slowest(switchnet.Switch), s.slowest(switchnet.VNS))
}

// slowest is the longest that a head spends in a device of one kind.
func (s Setup) slowest(kind switchnet.Kind) switchnet.Cycle {
	ports := 0
	if s.Network.CyclesPerDoubling > 0 { // counting them takes a pass over the machine
		ports = s.Machine.MaxDegree(kind)
	}
	return s.Network.DeviceCycles(kind, ports)
}

// meanSwitchCycles is the time that a head spends in a switch, on average over the switches.
func (s Setup) meanSwitchCycles() float64 {
	h, sum := s.Machine.Hardware(), 0.0
	for d := range switchnet.Device(h.Switches) {
		sum += float64(s.Network.DeviceCycles(switchnet.Switch, len(h.Ports(d))))
	}
	return sum / float64(h.Switches)
}

// RoundTrip is the cycles from spending a credit to having it back, on the slowest channel into a switch or a VNS.
func (s Setup) RoundTrip() float64 { return float64(2*s.LongestLink + s.switchingCycles()) }

// replayCycles is the mean time that the largest packet loses to damaged copies on the slowest link.
func (s Setup) replayCycles() float64 {
	return s.Network.ReplayCycles(float64(s.LargestPacket), 2*s.LongestLink)
}

// replayDispersion is the variance of that packet's turn on that link, over the square of its mean.
func (s Setup) replayDispersion() float64 {
	flits, lost := float64(s.LargestPacket), s.replayCycles()
	perCopy := flits - 1 + float64(2*s.LongestLink)
	return lost * (lost + perCopy) / ((flits + lost) * (flits + lost))
}

// ChannelRate estimates the flits per cycle that credits and damaged copies leave to the slowest channel.
func (s Setup) ChannelRate() float64 {
	flits := float64(s.LargestPacket)
	return min(float64(s.Network.VirtualChannels*s.Network.BufferFlits)/s.RoundTrip(), flits/(flits+s.replayCycles()))
}

// zeroLoadLatency estimates the cycles that the largest packet takes over so many links of an empty network, erring high.
func (s Setup) zeroLoadLatency(links float64) float64 {
	c, flits := s.Network, float64(s.LargestPacket)
	hop := float64(s.LongestLink+s.switchingCycles()) + s.replayCycles()
	if c.Switching == switchnet.StoreAndForward {
		hop += flits
	}
	// A packet that is longer than a buffer waits for its credits each time it has filled one.
	refills := float64((s.LargestPacket - 1) / c.BufferFlits)
	return flits + hop*links + refills*max(0, s.RoundTrip()-float64(c.BufferFlits))
}

// Crossing estimates the cycles until a packet has crossed the network and its last credit is back.
func (s Setup) Crossing() float64 {
	const accessLinks = 4 // links between the two processors and their switches, at most
	cycles := s.zeroLoadLatency(float64(s.Machine.Graph().Farthest(0)+accessLinks)) + s.RoundTrip()
	if slices.ContainsFunc(s.Machine.Hardware().Devices, func(d switchnet.DeviceSpec) bool { return d.Kind == switchnet.Processor && d.Relay }) {
		cycles += float64(s.Network.ProcessorCycles)
	}
	return cycles
}

// BurstMemory is the cycles over which a source's bursts are correlated, or 0 without bursts.
func (s Setup) BurstMemory() float64 {
	if s.Traffic.BurstCycles == 0 {
		return 0
	}
	return s.Traffic.BurstCycles * (1 - s.Load/s.Traffic.BurstLoad)
}

// burstPackets is what a source sends in that time, if it is in a burst. A long message is a burst too.
func (s Setup) burstPackets() float64 {
	if s.LongestMessage > 0 {
		return float64(s.LongestMessage) / float64(s.Network.BulkFlits())
	}
	if memory := s.BurstMemory(); memory > 0 {
		return memory * s.Traffic.BurstLoad / s.Traffic.MeanFlits()
	}
	return 0
}

// burstSwing is about how many packets the bursts of all sources pile up by chance, to drain later.
func (s Setup) burstSwing() float64 {
	return 2 * s.burstPackets() * math.Sqrt(float64(len(s.Machine.Hardware().Terminals)))
}

// MaxBatches is the most batches of a run. Each is two steps long.
const MaxBatches = Steps / 2

// Batches returns into how many batches the measured cycles can be cut that are long enough to be independent.
// That is a divisor of MaxBatches, and 1 if four would be too many.
func (s Setup) Batches(measured switchnet.Tally, trend Trend) int {
	const fewest, latenciesPerBatch = 4, 10
	count, memory := MaxBatches, s.BurstMemory()
	if !trend.Saturated() && measured.Traffic.Delivered > 0 {
		memory += float64(measured.LatencyCycles) / float64(measured.Traffic.Delivered)
	}
	if trend == Drifting {
		count = fewest
	}
	for count >= fewest && float64(s.Cycles) < float64(count)*latenciesPerBatch*memory {
		count /= 2
	}
	if count < fewest || s.Cycles < MaxBatches {
		return 1
	}
	return count
}

// Skew returns by how much the upper margins of a run's delays must grow, and false if none would do.
// m counts the measured cycles, and dropped says whether the run dropped any packet.
//
// The noise of a busy queue grows about with the square of its length, so a run that happens to see
// short queues also understates its margin. The upper bound is therefore the true length from which
// the one seen would lie just one margin below.
func (s Setup) Skew(m switchnet.Tally, latency table.Estimate, dropped bool) (stretch float64, bounded bool) {
	c := s.Network
	packets := float64(m.Traffic.Delivered)
	flits, hop := float64(m.AcceptedFlits)/packets, float64(c.LinkCycles)+s.meanSwitchCycles()
	if c.Switching == switchnet.StoreAndForward {
		hop += flits - 1
	}
	replays := c.ReplayCycles(flits, 2*c.LinkCycles)
	turn := flits + replays
	queueing := latency.Value - turn - (hop+replays)*float64(m.Hops)/packets
	// After drops, the margin comes from the resends, and not from queues.
	share := (latency.High - latency.Value) / (queueing + turn)
	if !(queueing > turn/2 && share > 0) || dropped {
		return 1, true
	}
	// A queue with a mean wait w has a relaxation time of about 4 w w / turn cycles.
	const relaxationTimes = 100
	wait := float64(m.WaitCycles)/packets - replays
	wait = max(wait, (queueing-wait)*packets/float64(m.Hops))
	if share > 0.25 || float64(s.Cycles) < relaxationTimes*4*wait*wait/turn {
		return 1, false
	}
	return math.Pow((1-math.Sqrt(1-4*share))/(2*share), 2), true
}

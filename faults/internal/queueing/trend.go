package queueing

import (
	"math"

	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/switchnet"
	"gonum.org/v1/gonum/stat"
)

// Trend is what the number of pending packets did in the measured cycles.
type Trend uint8

// The trends. Rising and Diverging mean saturation.
const (
	// Unjudged is no steady growth, in a run that cannot show a steady state either:
	// it is short, plays a trace, or has a fault or a deadlock.
	Unjudged  Trend = iota
	Steady          // it fluctuates quickly about one level
	Drifting        // it changes too slowly for the run to find its level
	Rising          // more likely than not, it grows without bound
	Diverging       // beyond doubt, it grows without bound
)

// Saturated reports whether the queues grow without bound.
func (t Trend) Saturated() bool { return t >= Rising }

// Steps is the number of equal steps at whose ends the queues are read.
const Steps = 32

// StepEnd returns the cycles in the first so many steps of a span.
func StepEnd(span switchnet.Cycle, step int) switchnet.Cycle {
	return switchnet.Cycle(int64(span) * int64(step) / Steps)
}

// Lengths of a run, as multiples of a delay such as a packet's latency.
const (
	filledAfter      = 16        // the empty start no longer shows
	independentAfter = 4 * Steps // successive steps are independent
)

// Readings holds counts of packets at equal steps.
type Readings struct {
	backlog []float64 // at the sources
	pending []float64 // there and in the network, whose buffers can hide an excess for a long time
}

// NewReadings has room for the start and for the end of each step.
func NewReadings() Readings {
	return Readings{make([]float64, 0, Steps+1), make([]float64, 0, Steps+1)}
}

// Take reads the queues now.
func (r *Readings) Take(n *switchnet.Network) {
	r.backlog = append(r.backlog, float64(n.Backlog()))
	r.pending = append(r.pending, float64(n.InFlight()-n.Parked()))
}

// Len counts the readings so far.
func (r *Readings) Len() int { return len(r.backlog) }

// Verdict is the judgement of a run's queues.
type Verdict struct {
	Trend        Trend
	NeededCycles float64 // the measured cycles that it takes to show a steady state
	Stationary   bool    // the readings rule out a random walk
}

// Judge finds the trend of a run from its readings over the measured cycles and over the warm-up too, and from the tally of all of it.
// changed says that a part failed or was repaired after cycle 0.
func (s Setup) Judge(measured, whole Readings, all switchnet.Tally, changed bool) Verdict {
	latency, pending := s.pendingCycles(all), measured.pending
	v := Verdict{NeededCycles: independentAfter * (latency + s.BurstMemory())}
	// The pending packets show an excess sooner than the backlog, but they also grow while the network fills.
	filled := float64(s.Warmup+s.Cycles) >= filledAfter*latency
	grows := s.growsToEnd(measured.backlog, whole.backlog, changed) || filled && s.growsToEnd(pending, whole.pending, changed)

	// At the saturation load, and without faults or bursts, the number of pending packets is a random walk.
	// About one such run in four has a rise above 1, and hardly any has one above 2.7.
	regular := float64(s.Cycles) >= v.NeededCycles && !changed && s.Traffic.Pattern != switchnet.Traced
	rise := stats.Rise(pending)
	switch {
	case regular && rise > 2.7 && s.gains(pending, 0.35):
		v.Trend = Diverging
	case grows || regular && rise > 1 && s.gains(pending, 0.25):
		v.Trend = Rising
	case regular:
		v.Trend = Drifting
		v.Stationary = stats.Persistence(pending) < 0.5
		// Packets that never meet have a variance equal to their mean, and any pattern in them is chance.
		mean, variance := stat.MeanVariance(pending, nil)
		if v.Stationary || variance < 2*mean {
			v.Trend = Steady
		}
	}
	return v
}

// pendingCycles estimates how long a packet is pending if it meets no other, erring high.
func (s Setup) pendingCycles(all switchnet.Tally) float64 {
	c, delivered := s.Network, float64(max(all.Traffic.Delivered, 1))
	cycles := s.zeroLoadLatency(1+float64(all.Hops)/delivered) + float64(c.ProcessorCycles)*float64(all.Tunnels)/delivered
	switch {
	case all.Traffic.Dropped == 0:
		return cycles
	case c.Routing.FollowsFaults():
		return cycles + float64(c.DetectionCycles+c.RetryCycles)
	}
	return cycles + float64(c.DetectionCycles+switchnet.MaxTries*c.RetryCycles) // a rule may never find a way
}

// growsToEnd reports whether a count of packets grows steadily up to its last reading. A single jump does not count.
func (s Setup) growsToEnd(measured, whole []float64, changed bool) bool {
	traced := s.Traffic.Pattern == switchnet.Traced
	if traced && measured[Steps] <= measured[Steps-2] {
		return false // the trace's overload has ended
	}
	if float64(s.Warmup+s.Cycles) < filledAfter*float64(s.LongestMessage) {
		return false // messages that are still leaving their sources would pass for an overload
	}
	// Where the machine never changed, the warm-up is evidence too, and a short run needs it.
	if s.Grows(measured) || !changed && s.Grows(whole) {
		return true
	}
	// Growth may begin late. With a trace or long bursts that may be just a burst, unless a fault explains it.
	even := !traced && float64(s.Cycles) >= independentAfter*s.BurstMemory()
	return (even || changed) && (s.Grows(measured[Steps/2:]) || s.Grows(measured[Steps*3/4:]))
}

// Grows reports whether a count of packets grows steadily over all of its readings.
func (s Setup) Grows(series []float64) bool { return s.gains(series, 0.25) && stats.Grows(series) }

// gains reports whether a count of packets grows by more than chance, with a share of that growth in its later half.
// A network that starts empty and levels off adds little in the later half.
func (s Setup) gains(series []float64, lateShare float64) bool {
	last := len(series) - 1
	growth, late := series[last]-series[0], series[last]-series[last/2]
	return s.BeyondChance(growth) && late >= growth*lateShare
}

// BeyondChance reports whether so many more pending packets are too many for a random fluctuation.
func (s Setup) BeyondChance(packets float64) bool { return packets >= 16+s.burstSwing() }

// Packets is how many the sources offer in so many cycles, on average.
func (s Setup) Packets(cycles switchnet.Cycle) float64 {
	return s.Load * (float64(len(s.Machine.Hardware().Terminals)) * float64(cycles)) / s.Traffic.MeanFlits()
}

// OverloadBacklog is a backlog that proves an overload. Sources would hold less at the end of the run even
// if each were exactly at its limit, where it holds about one standard deviation of all that it has offered.
func (s Setup) OverloadBacklog() int64 {
	mean, sources := s.Traffic.MeanFlits(), float64(len(s.Machine.Hardware().Terminals))
	packets := s.Packets(s.Warmup + s.Cycles)
	dispersion := float64(s.LargestPacket)/mean + 2*s.burstPackets() + s.replayDispersion()
	return 16 + int64((4+math.Sqrt(sources))*math.Sqrt(packets*dispersion))
}

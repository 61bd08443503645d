// Package saturation searches for the highest load that a network sustains. It bisects with
// short runs, the probes, and confirms and narrows the result with ever longer ones.
package saturation

import (
	"math"
	"slices"
	"strconv"

	"github.com/tritnet/tritnet/faults/internal/queueing"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
)

// Probe is one run of the search.
type Probe struct {
	Load    float64
	Verdict Verdict
	Cycles  switchnet.Cycle // measured; fewer than planned if the verdict came early
	Tally   switchnet.Tally // of those
}

// Verdict is what a probe showed about its load.
type Verdict string

// The verdicts.
const (
	Sustained  Verdict = "sustained"
	Overloaded Verdict = "saturated"
	Deadlocked Verdict = "deadlocked"
	Undecided  Verdict = "undecided" // too near the limit for a run of this length
	TooShort   Verdict = "too short" // beside a packet's latency or a burst
	Idle       Verdict = "idle"      // no packet can arrive, at any load
)

// Effort says how long the probes of a search may get.
type Effort uint8

// The efforts.
const (
	Thorough Effort = iota
	Thrifty         // longer than the run only where that is cheap, since each trial of a campaign has a search
	Brief           // no longer than the run
)

const (
	resolution = 0.04 // the search ends at bounds that are this close, relative to the load
	leastLoad  = 1e-6
	crossings  = 4 // a probe's warm-up and its measured cycles each last at least so many crossings of the network
	// Longer runs confirm the load that short ones found, and close in further. What such a run may cost,
	// in flit-hops and cycles, grows with the square of the distance between the bounds.
	lengthening             = 4
	leastBudget, mostBudget = 20e6, 500e6
	thrift                  = 20 // the factor by which a thrifty search has less
)

// Emulator runs one probe. From the cycle stopFrom on, a backlog above its OverloadBacklog ends the run with the trend Diverging.
type Emulator func(run queueing.Setup, stopFrom switchnet.Cycle) (Outcome, error)

// Outcome is what the run of a probe showed.
type Outcome struct {
	Queues     queueing.Verdict
	Deadlocked bool
	PastBound  bool            // the load is more than the busiest channel can carry
	Backlog    int64           // at its end
	Cycles     switchnet.Cycle // measured
	Tally      switchnet.Tally // of those
}

// search holds the bounds on the limit, and the probes that gave them.
type search struct {
	emulate   Emulator
	network   queueing.Setup // with the length of this round's probes
	effort    Effort
	probes    []Probe
	low, high float64
	first     float64         // the load to begin with
	shortest  switchnet.Cycle // warm-up or measurement
	bounded   bool            // high is known to be too high
	work      int64           // the most that a probe has cost
	left      float64         // of the allowance
	needed    float64         // the measured cycles that the last probe should have had
	rounds    int             // whose probes were long enough
}

// Search returns the highest load that a probe sustained, with the lowest that one did not as its high bound.
// It calls emulate once for each of the probes that it returns.
// No probe goes above the ceiling, a load that is known to be too high, or infinity.
// After the first round, it begins none that is likely to take it past an allowance of flit-hops and cycles.
func Search(network queueing.Setup, effort Effort, ceiling, allowance float64, emulate Emulator) (table.Estimate, []Probe, error) {
	s := &search{emulate: emulate, network: network, effort: effort, left: allowance}
	most := network.Traffic.MostLoad(network.Machine.Hardware())
	s.high = most
	if network.Traffic.BurstCycles != 0 {
		s.high = network.Traffic.BurstLoad
	}
	if ceiling < s.high {
		s.high, s.bounded = ceiling, true
	}
	// Far above what a channel can carry, a long probe would only pile up packets.
	s.first = roundLoad(4 * network.ChannelRate())
	s.shortest = switchnet.Cycle(min(crossings*network.Crossing(), float64(switchnet.MaxCycle)/4))
	run := &s.network
	if effort != Thorough {
		run.Cycles /= lengthening
	}
	run.Cycles = max(run.Cycles, s.shortest)
	for run.Cycles > 0 {
		run.Warmup = min(max(network.Warmup, run.Cycles/10, s.shortest), switchnet.MaxCycle-run.Cycles)
		last, err := s.bisect()
		if err != nil {
			return table.Estimate{}, nil, err
		}
		run.Cycles = s.nextLength(last)
	}
	load := table.Estimate{Value: s.low, Low: s.low, High: s.high}
	if s.low == 0 {
		load.Value, load.Low = math.NaN(), math.NaN()
	}
	if !s.bounded && (s.high < most || s.low == 0) {
		load.High = math.NaN()
	}
	return load, s.probes, nil
}

// nextLength returns the measured cycles of the next round's probes, or 0 if the search is over.
func (s *search) nextLength(last Verdict) switchnet.Cycle {
	const modest = 100_000 // cycles that a search may always take to give an answer at all
	now := float64(s.network.Cycles)
	next := lengthening * now
	if last == TooShort {
		next = 1.5 * s.needed
	} else {
		s.rounds++
	}
	wide := max(1, (1-s.low/s.high)/resolution)
	budget := min(leastBudget*wide*wide, mostBudget)
	if s.effort == Thrifty && s.rounds > 1 {
		budget /= thrift
	}
	affordable := float64(s.work)*next/now <= budget || last == TooShort && next <= modest
	const roundProbes = 3
	affordable = affordable && roundProbes*float64(s.work)*next/now <= s.left
	if last == Idle || last != TooShort && s.rounds > 1 && (s.resolved() || s.effort == Brief) || !affordable || next > float64(switchnet.MaxCycle)/2 {
		return 0
	}
	return switchnet.Cycle(next)
}

func (s *search) resolved() bool { return s.high-s.low <= resolution*s.high || s.high < leastLoad }

// bisect narrows the bounds with runs of one length, and returns the last verdict.
func (s *search) bisect() (last Verdict, err error) {
	// What shorter runs have sustained is tried again, from the top down, since one of many may be lucky.
	var unconfirmed, undecided []float64
	for _, p := range s.probes {
		if p.Verdict == Sustained && p.Load <= s.low {
			unconfirmed = append(unconfirmed, p.Load)
		}
	}
	slices.Sort(unconfirmed)
	unconfirmed, s.low = slices.Compact(unconfirmed), 0
	for {
		load, more := s.next(undecided)
		if n := len(unconfirmed) - 1; n >= 0 && s.low == 0 {
			load, unconfirmed = unconfirmed[n], unconfirmed[:n]
		} else if !more {
			return last, nil
		}
		last, err = s.probe(load)
		switch last {
		case Sustained:
			s.low = load
		case Overloaded, Deadlocked:
			s.high, s.bounded = load, true
		case Undecided:
			undecided = append(undecided, load)
		default:
			return last, err
		}
		undecided = slices.DeleteFunc(undecided, func(load float64) bool { return load < s.low || load > s.high })
	}
}

// next returns the load to try, if there is one. Once some loads are undecided, it bisects the gaps on both sides of them.
func (s *search) next(undecided []float64) (load float64, more bool) {
	if !s.bounded && !slices.Contains(undecided, s.high) {
		tried := slices.Max(append([]float64{s.low}, undecided...))
		return min(s.high, max(s.first, 4*tried)), s.low < s.high
	}
	load, more = (s.low+s.high)/2, !s.resolved()
	if len(undecided) > 0 {
		below, above := slices.Min(undecided)-s.low, s.high-slices.Max(undecided)
		load = s.high - above/2
		if below >= above {
			load = s.low + below/2
		}
		more = more && max(below, above) > max((s.high-s.low)/4, s.high*resolution/3) && slices.Min(undecided) > leastLoad
	}
	return roundLoad(load), more
}

// roundLoad keeps four digits, so that a user can type the load in.
func roundLoad(load float64) float64 {
	load, _ = strconv.ParseFloat(strconv.FormatFloat(load, 'g', 4, 64), 64) // cannot fail
	return load
}

// probe emulates one load, and judges it.
func (s *search) probe(load float64) (Verdict, error) {
	run := s.network
	run.Load = load
	o, err := s.emulate(run, run.Warmup+s.shortest)
	if err != nil {
		return "", err
	}
	verdict := Undecided
	switch {
	case o.Deadlocked:
		verdict = Deadlocked
	case o.Queues.Trend == queueing.Diverging:
		verdict = Overloaded
	case o.Queues.NeededCycles > float64(run.Cycles):
		verdict = TooShort
	case o.Tally.Traffic.Delivered == 0 && o.Backlog == 0 && !s.bounded:
		verdict = Idle
	case o.Queues.Stationary && o.PastBound: // by chance, it offered less than its load
		verdict = Overloaded
	case o.Queues.Stationary:
		verdict = Sustained
	}
	s.work = max(s.work, o.Tally.FlitHops+int64(o.Cycles))
	s.left -= float64(o.Tally.FlitHops+int64(o.Cycles)) * (1 + float64(run.Warmup)/float64(max(o.Cycles, 1)))
	s.needed = o.Queues.NeededCycles
	s.probes = append(s.probes, Probe{load, verdict, o.Cycles, o.Tally})
	return verdict, nil
}

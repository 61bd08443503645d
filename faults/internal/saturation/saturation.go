// Package saturation searches for the highest load that a network sustains. It finds a high bound with
// short runs, the probes, and confirms and narrows the result with ever longer ones.
package saturation

import (
	"math"
	"slices"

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
	Bound      *switchnet.Bound // nil if it is not known
	Backlog    int64            // at its end
	Cycles     switchnet.Cycle  // measured
	Tally      switchnet.Tally  // of those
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
	rounds    int             // before this one, whose probes were long enough
	ceiling   float64         // the high bound, if it came from the busiest channel and not from a probe
	undecided []float64       // the loads between the bounds that this round could not judge
	aimed     int             // the probes of this round that followed an estimate of the limit
}

// Search returns the highest load that a probe sustained, with the lowest that one did not as its high bound.
// It calls emulate once for each of the probes that it returns.
// No probe goes above the ceiling, a load that is known to be too high, or infinity. A probe may show a lower one.
// After the first round, it begins none that is likely to take it past an allowance of flit-hops and cycles.
func Search(network queueing.Setup, effort Effort, ceiling, allowance float64, emulate Emulator) (table.Estimate, []Probe, error) {
	s := &search{emulate: emulate, network: network, effort: effort, left: allowance}
	most := network.Traffic.MostLoad(network.Machine.Hardware())
	s.high = most
	if network.Traffic.BurstCycles != 0 {
		s.high = network.Traffic.BurstLoad
	}
	s.lowerCeiling(ceiling)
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
		next, err := s.round()
		if err != nil {
			return table.Estimate{}, nil, err
		}
		if n := len(s.probes); n == 0 || s.probes[n-1].Verdict != TooShort {
			s.rounds++
		}
		run.Cycles = next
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

func (s *search) lowerCeiling(load float64) {
	if load = roundUp(load); load < s.high {
		s.high, s.ceiling, s.bounded = load, load, true
	}
	if s.low > s.high {
		s.low = s.sustainedBelow(s.high)
	}
}

// nextLength returns the measured cycles of the next round's probes, or 0 if the search is over.
func (s *search) nextLength(last Verdict) switchnet.Cycle {
	if last == Idle || last != TooShort && s.rounds > 0 && s.resolved() {
		return 0
	}
	return s.longer(last, max(1, (1-s.low/s.high)/resolution))
}

// longer returns the measured cycles of longer probes, or 0 if they cost too much for bounds that are so many resolutions apart.
func (s *search) longer(last Verdict, wide float64) switchnet.Cycle {
	const modest = 100_000 // cycles that a search may always take to give an answer at all
	now := float64(s.network.Cycles)
	next, rounds := lengthening*now, s.rounds+1
	if last == TooShort {
		next, rounds = 1.5*s.needed, s.rounds
	}
	budget := min(leastBudget*wide*wide, mostBudget)
	if s.effort == Thrifty && rounds > 1 {
		budget /= thrift
	}
	affordable := float64(s.work)*next/now <= budget || last == TooShort && next <= modest
	const roundProbes = 3
	affordable = affordable && roundProbes*float64(s.work)*next/now <= s.left
	if last != TooShort && rounds > 1 && s.effort == Brief || !affordable || next > float64(switchnet.MaxCycle)/2 {
		return 0
	}
	return switchnet.Cycle(next)
}

func (s *search) resolved() bool { return s.high-s.low <= resolution*s.high || s.high < leastLoad }

// round narrows the bounds with runs of one length. It returns the length of the next round's, or 0 if the search is over.
func (s *search) round() (next switchnet.Cycle, err error) {
	var last Verdict
	s.undecided, s.aimed = nil, 0
	for confirmed := 0.0; ; {
		load, more := s.next()
		if last != "" && s.needsLonger() {
			if next = s.longer(last, 1); next > 0 {
				return next, nil
			}
		}
		if !more {
			next = s.nextLength(last)
			if next > 0 && last != "" || s.low == confirmed || s.low == 0 {
				return next, nil
			}
			// What shorter runs have sustained is tried again, since one of many may be lucky.
			load, s.low = s.low, s.sustainedBelow(s.low)
		}
		last, err = s.probe(load)
		switch last {
		case Sustained:
			s.low, confirmed = load, load
		case Overloaded, Deadlocked:
			s.high, s.bounded = min(s.high, load), true
		case Undecided:
			s.undecided = append(s.undecided, load)
		case TooShort, Idle:
			return s.nextLength(last), nil
		default:
			return 0, err
		}
		s.undecided = slices.DeleteFunc(s.undecided, func(load float64) bool { return load < s.low || load > s.high })
	}
}

// sustainedBelow returns the highest load below another that a probe has sustained, or 0.
func (s *search) sustainedBelow(load float64) (highest float64) {
	for _, p := range s.probes {
		if p.Verdict == Sustained && p.Load < load {
			highest = max(highest, p.Load)
		}
	}
	return highest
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
	case o.Queues.Stationary && o.Bound != nil && o.Bound.RulesOut(load): // by chance, it offered less than its load
		verdict = Overloaded
	case o.Queues.Stationary:
		verdict = Sustained
	}
	if o.Bound != nil && o.Bound.RulesOut(s.high) {
		s.lowerCeiling(o.Bound.Ceiling())
	}
	s.work = max(s.work, o.Tally.FlitHops+int64(o.Cycles))
	s.left -= float64(o.Tally.FlitHops+int64(o.Cycles)) * (1 + float64(run.Warmup)/float64(max(o.Cycles, 1)))
	s.needed = o.Queues.NeededCycles
	s.probes = append(s.probes, Probe{load, verdict, o.Cycles, o.Tally})
	return verdict, nil
}

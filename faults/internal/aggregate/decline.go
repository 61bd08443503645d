package aggregate

import (
	"math"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/distance"
	"github.com/tritnet/tritnet/faults/internal/saturation"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
)

// MaxSamples is how many trials a Decline lists.
const MaxSamples = 10_000

// Sample is what the faults of one trial leave of a machine.
type Sample struct {
	FailedShare float64
	Survives    bool
	Paths       distance.Paths
	Limit       *Limit // nil without a search
}

// Limit is the saturation of one trial.
type Limit struct {
	// Throughput is what arrives at the load that was sustained, and Most what would at the search's upper bound.
	Throughput, Most float64
	Delivered        float64 // the share of the packets
	// Unresolved says that packets can arrive, but no probe sustained its load. The trial counts as carrying nothing.
	Unresolved bool
	Unbounded  bool // no load was shown to be too high
	Deadlocked bool // in some probe
}

// LimitOf sums up a search.
func LimitOf(s *faults.Saturation) *Limit {
	l := &Limit{Deadlocked: s.Saw(saturation.Deadlocked)}
	high := s.Load.High
	if math.IsNaN(high) {
		high = 1
		l.Unbounded = s.Load.Value > 0
	}
	switch delivered := s.Delivered(); {
	case !math.IsNaN(delivered):
		l.Throughput, l.Most, l.Delivered = delivered*s.Load.Value, delivered*high, delivered
	case !s.Saw(saturation.Idle):
		l.Most, l.Unresolved = high, true
	}
	return l
}

// Lossless returns the limit of a trial that keeps its service, and otherwise an empty one.
// What arrives is no fair measure alone, since the loss of a node can remove the bottleneck.
func (s *Sample) Lossless() Limit {
	if s.Survives && (s.Limit.Delivered == 1 || s.Limit.Unresolved) {
		return *s.Limit
	}
	return Limit{}
}

// Decline sums up samples. Like Totals, it must be merged in order. The zero value is empty.
type Decline struct {
	Trials, Unresolved     int64
	Unbounded, Deadlocked  int64
	FailedShare, Delivered stats.Ratio // per trial
	Connected, Efficiency  stats.Ratio // per pair
	Diameter               stats.Ratio // per trial that has a path
	Distance               stats.Ratio // per pair that has one
	Stretch                stats.Ratio // per hop of those pairs in the healthy machine
	Throughput, Lossless   Bracket
	Samples                []Sample // the first
}

// Add counts the next trial.
func (d *Decline) Add(s Sample) {
	p := s.Paths
	d.Trials++
	d.FailedShare.Add(s.FailedShare, 1)
	d.Connected.Add(float64(p.Joined), float64(p.Pairs))
	d.Efficiency.Add(p.Closeness, float64(p.Pairs))
	d.Diameter.Add(float64(p.Diameter), float64(min(p.Joined, 1)))
	d.Distance.Add(float64(p.Hops), float64(p.Joined))
	d.Stretch.Add(float64(p.Hops), float64(p.HealthyHops))
	d.list(s)
	if l := s.Limit; l != nil {
		d.Unresolved += count(l.Unresolved)
		d.Unbounded += count(l.Unbounded)
		d.Deadlocked += count(l.Deadlocked)
		d.Delivered.Add(l.Delivered, 1)
		d.Throughput.add(*l)
		d.Lossless.add(s.Lossless())
	}
}

// Merge adds later trials.
func (d *Decline) Merge(o *Decline) {
	d.Trials += o.Trials
	d.Unresolved += o.Unresolved
	d.Unbounded += o.Unbounded
	d.Deadlocked += o.Deadlocked
	d.FailedShare.Merge(o.FailedShare)
	d.Delivered.Merge(o.Delivered)
	d.Connected.Merge(o.Connected)
	d.Efficiency.Merge(o.Efficiency)
	d.Diameter.Merge(o.Diameter)
	d.Distance.Merge(o.Distance)
	d.Stretch.Merge(o.Stretch)
	d.Throughput.merge(o.Throughput)
	d.Lossless.merge(o.Lossless)
	d.list(o.Samples...)
}

func (d *Decline) list(samples ...Sample) {
	d.Samples = append(d.Samples, samples[:min(len(samples), MaxSamples-len(d.Samples))]...)
}

// Bracket sums up both bounds of the trials' searches.
type Bracket struct{ Low, High stats.Ratio }

func (b *Bracket) add(l Limit) {
	b.Low.Add(l.Throughput, 1)
	b.High.Add(l.Most, 1)
}

func (b *Bracket) merge(o Bracket) {
	b.Low.Merge(o.Low)
	b.High.Merge(o.High)
}

// Estimate returns the mean of the lower bounds. Its interval allows for the sample and for the searches.
func (b *Bracket) Estimate() table.Estimate {
	e := b.Low.Estimate()
	e.High = min(b.High.Estimate().High, 1)
	return e
}

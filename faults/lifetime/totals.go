package lifetime

import (
	"math"

	"github.com/tritnet/tritnet/faults/stats"
)

// Totals sums trials up in memory that does not grow with their number. For the same bytes however the
// work was divided, run the same ranges of trials and merge them in ascending order. The zero value is empty.
type Totals struct {
	Trials   int64
	Survived int64 // those without an outage in the mission
	// FirstFailure is the first trial that did not survive, if there is one.
	FirstFailure int64
	// Each trial's means over the mission.
	Availability, NodesServed, Performance stats.Ratio
	Instants                               []Instant // by Model.Times

	// ToOutage has the time of the first outage in each trial that was followed. For the Capped ones
	// it has the time at which they were given up.
	ToOutage     stats.Ratio
	Capped       int64
	EventsBeyond int64 // that following them took
}

// Instant sums up the trials at one time.
type Instant struct {
	Unbroken, Up             int64 // those without an outage so far, and now
	NodesServed, Performance stats.Ratio
}

func (i *Instant) add(unbroken, up bool, nodes, performance int) {
	if unbroken {
		i.Unbroken++
	}
	if up {
		i.Up++
	}
	i.NodesServed.Add(float64(nodes), 1)
	i.Performance.Add(float64(performance), 1)
}

func (t *Totals) addMission(trial int64, survived bool, availability, nodes, performance float64) {
	if survived {
		t.Survived++
	} else if t.Survived == t.Trials {
		t.FirstFailure = trial
	}
	t.Trials++
	t.Availability.Add(max(availability, 0), 1) // rounding may pass the end of the range
	t.NodesServed.Add(max(nodes, 0), 1)
	t.Performance.Add(max(performance, 0), 1)
}

// Merge adds the totals of later trials.
func (t *Totals) Merge(o *Totals) {
	if t.Trials == 0 {
		t.Instants = make([]Instant, len(o.Instants))
	}
	if t.Survived == t.Trials {
		t.FirstFailure = o.FirstFailure
	}
	t.Trials += o.Trials
	t.Survived += o.Survived
	t.Capped += o.Capped
	t.EventsBeyond += o.EventsBeyond
	t.Availability.Merge(o.Availability)
	t.NodesServed.Merge(o.NodesServed)
	t.Performance.Merge(o.Performance)
	t.ToOutage.Merge(o.ToOutage)
	for i, other := range o.Instants {
		own := &t.Instants[i]
		own.Unbroken += other.Unbroken
		own.Up += other.Up
		own.NodesServed.Merge(other.NodesServed)
		own.Performance.Merge(other.Performance)
	}
}

// MTTF estimates the mean time to the first outage. If any trial was given up, only the lower bound is known.
// That is still valid, as such a trial counts with less than its true time.
func (t *Totals) MTTF() stats.Estimate {
	e := t.ToOutage.Estimate()
	if t.Capped > 0 {
		e.Value, e.High = math.NaN(), math.NaN()
	}
	return e
}

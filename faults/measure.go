package faults

import (
	"cmp"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/stats"
	"github.com/tritnet/tritnet/switchnet"
)

// The measured cycles are cut into equal steps, at whose ends the backlog is read.
// A batch is two steps.
const (
	steps   = 32
	batches = steps / 2
)

// measure runs the warm-up and the measured cycles.
func (t *trial) measure() {
	run, r := t.plan.Run, t.result
	var backlog [steps + 1]float64
	var warm switchnet.Tally
	for step := range backlog {
		t.advance(run.Warmup + switchnet.Cycle(int64(run.Cycles)*int64(step)/steps))
		backlog[step] = float64(t.net.Backlog())
		if step == 0 {
			warm = t.net.Tally()
		}
		if t.record.Figures && step%(steps/batches) == 0 {
			s := Snapshot{Cycle: t.net.Now(), Tally: t.net.Tally()}
			s.Latencies.Merge(t.net.Latencies())
			r.Batches = append(r.Batches, s)
		}
	}
	r.Measured, r.Saturated = t.net.Tally().Since(warm), saturated(backlog[:])
	r.Latencies.Merge(t.net.Latencies())
	if t.record.Figures {
		r.Flows = slices.Clone(t.net.Flows())
	}
}

// saturated reports whether a backlog grows to the end of the measured cycles: through all of them,
// or through their last half or quarter, since a fault may have set it off.
func saturated(backlog []float64) bool {
	const least = 16 // packets; less is chance, however steady
	last := len(backlog) - 1
	for span := last; span >= last/4; span /= 2 {
		growth, late := backlog[last]-backlog[last-span], backlog[last]-backlog[last-span/2]
		// A backlog that levels off, as that of an empty network does, adds little in the later half.
		if growth >= least && late >= growth/4 && stats.Grows(backlog[last-span:]) {
			return true
		}
	}
	return false
}

// timeline is the window that is being recorded.
type timeline struct {
	windowStart, windowEnd switchnet.Cycle
	windowCycles           switchnet.Cycle
	before                 switchnet.Tally // at its start
}

// never is later than any cycle.
const never switchnet.Cycle = math.MaxInt32

func (t *trial) startTimeline() {
	t.windowEnd = never
	if run := t.plan.Run; t.record.Timeline {
		t.windowCycles = cmp.Or(run.Window, run.windowFor(100))
		t.windowEnd = min(t.windowCycles, run.End())
	}
}

func (t *trial) closeWindow() {
	now, tally := t.net.Now(), t.net.Tally()
	t.result.Timeline = append(t.result.Timeline, Window{
		Start: t.windowStart, Cycles: now - t.windowStart, Tally: tally.Since(t.before),
		Backlog: t.net.Backlog(), NodesServed: t.roles.NodesServed, Performance: t.roles.Performance,
	})
	t.windowStart, t.windowEnd, t.before = now, never, tally
	if end := t.plan.Run.End(); now < end {
		t.windowEnd = min(now+t.windowCycles, end)
	}
}

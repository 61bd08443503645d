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

// afterSteps returns how much of a span lies in so many of its steps.
func afterSteps(span switchnet.Cycle, step int) switchnet.Cycle {
	return switchnet.Cycle(int64(span) * int64(step) / steps)
}

// measure runs the warm-up and the measured cycles.
func (t *trial) measure() {
	run, r := t.plan.Run, t.result
	measured, whole := make([]float64, 0, steps+1), make([]float64, 0, steps+1)
	var warm switchnet.Tally
	for step := range steps + 1 {
		end := run.Warmup + afterSteps(run.Cycles, step)
		for len(whole) <= steps && afterSteps(run.End(), len(whole)) <= end {
			t.advance(afterSteps(run.End(), len(whole)))
			whole = append(whole, float64(t.net.Backlog()))
		}
		t.advance(end)
		measured = append(measured, float64(t.net.Backlog()))
		if step == 0 {
			warm = t.net.Tally()
		}
		if t.record.Figures && step%(steps/batches) == 0 {
			s := Snapshot{Cycle: t.net.Now(), Tally: t.net.Tally()}
			s.Latencies.Merge(t.net.Latencies())
			r.Batches = append(r.Batches, s)
		}
	}
	r.Measured = t.net.Tally().Since(warm)
	r.Latencies.Merge(t.net.Latencies())
	if t.record.Figures {
		r.Flows = slices.Clone(t.net.Flows())
	}
	// A fault may set the growth off late. Where the machine never changed,
	// the warm-up is evidence too, and a short run needs it.
	unchanged := len(r.Recoveries) == t.fromStart
	r.Saturated = swells(measured) || swells(measured[steps/2:]) || swells(measured[steps*3/4:]) || unchanged && swells(whole)
}

// swells reports whether a backlog grows steadily up to its last reading.
func swells(backlog []float64) bool {
	const least = 16 // packets; less is chance, however steady
	last := len(backlog) - 1
	growth, late := backlog[last]-backlog[0], backlog[last]-backlog[last/2]
	// A backlog that levels off, as that of a network which starts empty does, adds little in the later half.
	return growth >= least && late >= growth/4 && stats.Grows(backlog)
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

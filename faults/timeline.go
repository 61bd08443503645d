package faults

import (
	"cmp"
	"math"

	"github.com/tritnet/tritnet/switchnet"
)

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

// closeTimeline closes the window that a deadlock has cut short.
func (t *trial) closeTimeline() {
	if t.windowEnd != never && t.net.Now() > t.windowStart {
		t.closeWindow()
	}
}

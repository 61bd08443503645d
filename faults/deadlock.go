package faults

import "slices"

// stride is the cycles between two looks for a deadlock, and the most between two looks at the context.
const stride = 256

// lookForDeadlock ends the trial if there is one. It costs nothing where the routing rules one out.
func (t *trial) lookForDeadlock() {
	if t.deadlock == nil {
		t.deadlock = t.net.Deadlock()
	}
}

// over reports whether no more cycles may run.
func (t *trial) over() bool { return t.deadlock != nil || t.ctx.Err() != nil }

// strikeTheRest counts the faults that a deadlock has forestalled, lest it raise the chance of survival.
func (t *trial) strikeTheRest() {
	if len(t.coming) == 0 {
		return
	}
	failed := slices.Clone(t.net.Failed())
	for _, d := range t.coming {
		d.applyTo(failed)
	}
	t.truth = t.plan.Serve(failed)
}

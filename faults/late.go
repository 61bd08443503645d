package faults

import "github.com/tritnet/tritnet/switchnet"

// lateness is what a recovery held back past the end of the traffic. Those packets count in the delays once they arrive,
// and not as delivered in time. Otherwise a recovery that outlasts the run would give the best figures.
type lateness struct {
	phase          Phase
	tally          switchnet.Tally // of the settling, without its flits, which are no throughput of the measured cycles
	delays         switchnet.Histograms
	held, stranded int64 // packets that were parked before the settling, and after it
}

// settleLatePackets settles the trial, and returns nil unless a recovery still delayed packets in its last phase.
func (t *trial) settleLatePackets(last Phase) *lateness {
	if !t.delaysPackets() {
		t.settle()
		return nil
	}
	late, before := &lateness{phase: last, held: t.net.Parked()}, t.net.Tally()
	if t.phasing == undivided {
		late.phase = Damaged
	}
	t.net.Collect(&late.delays)
	t.settle()
	t.net.Collect(nil)
	late.tally, late.stranded = t.net.Tally().Since(before), t.net.Parked()
	late.tally.OfferedFlits, late.tally.AcceptedFlits, late.tally.FlitHops = 0, 0, 0
	return late
}

// delaysPackets reports whether packets wait for a recovery, or may be draining after one.
func (t *trial) delaysPackets() bool {
	switch {
	case t.unchanged() || t.over():
		return false
	case t.net.Parked() > 0:
		return true
	case t.phasing == extended || t.result.Saturated():
		return false
	}
	_, recovering := t.recovering()
	return recovering || t.plan.queueing().BeyondChance(float64(t.net.Backlog()))
}

// addLate adds late packets to the closed phases, and to the measured cycles.
func (t *trial) addLate(late *lateness) {
	r := t.result
	if late.phase != noPhase {
		phase := &r.Phases[late.phase]
		if late.held > 0 {
			phase.Due = max(phase.Due, phase.Tally.Traffic.Generated)
		}
		phase.Tally, phase.Overloaded = phase.Tally.Plus(late.tally), phase.Overloaded || late.stranded > 0
		phase.Delays = merged(&phase.Delays, &late.delays)
	}
	if t.phasing == extended { // its traffic may have run on past the measured cycles
		return
	}
	r.Measured, r.Late, r.Stranded = r.Measured.Plus(late.tally), late.tally.Traffic.Delivered, late.stranded
	r.Delays = merged(&r.Delays, &late.delays)
	if len(r.Batches) > 0 {
		batch := &r.Batches[len(r.Batches)-1]
		batch.Tally = batch.Tally.Plus(late.tally)
		batch.Delays.Merge(&late.delays)
	}
}

// merged makes new histograms, since an undivided trial shares those of its measured cycles with its only phase.
func merged(a, b *switchnet.Histograms) (h switchnet.Histograms) {
	h.Merge(a)
	h.Merge(b)
	return h
}

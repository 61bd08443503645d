package faults

import "github.com/tritnet/tritnet/switchnet"

// settleLatePackets settles the trial. If packets wait for a recovery when the traffic ends, all that arrive later
// count in the delays of the last phase. Otherwise a recovery that outlasts the run would give the lowest latency.
func (t *trial) settleLatePackets(last Phase) {
	if t.net.Parked() == 0 || t.over() {
		t.settle()
		return
	}
	var delays switchnet.Histograms
	before := t.net.Tally()
	t.net.Collect(&delays)
	t.settle()
	t.net.Collect(nil)
	late, r := delaysOnly(t.net.Tally().Since(before)), t.result
	if last != noPhase {
		phase := &r.Phases[last]
		phase.Tally, phase.Stranded = phase.Tally.Plus(late), t.net.Parked()
		phase.Delays.Merge(&delays)
	}
	if t.phasing == extended { // its traffic may have run on past the measured cycles
		return
	}
	r.Measured, r.Late, r.Stranded = r.Measured.Plus(late), late.Traffic.Delivered, t.net.Parked()
	r.Delays.Merge(&delays)
	if len(r.Batches) > 0 {
		batch := &r.Batches[len(r.Batches)-1]
		batch.Tally = batch.Tally.Plus(late)
		batch.Delays.Merge(&delays)
	}
}

// delaysOnly leaves out the flits, since those of late packets are no throughput of the measured cycles.
func delaysOnly(t switchnet.Tally) switchnet.Tally {
	t.OfferedFlits, t.AcceptedFlits, t.FlitHops = 0, 0, 0
	return t
}

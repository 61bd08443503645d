package compare

import (
	"context"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/switchnet"
)

// Emulation is what can be emulated of a design with traffic, in some number of steps. A plan is nil if it does not fit them.
type Emulation struct {
	Run, Search *faults.Plan
	Shortened   bool // either has fewer cycles than the design's run
	Omitted     bool // either is nil, though the traffic allows it

	screening float64 // steps
}

// EmulationWithin divides the steps among the run, the search for saturation, and the screening and search for the worst fault.
func EmulationWithin(p *faults.Plan, steps float64) Emulation {
	const run, search, screening = 0.1, 0.35, 0.2 // there are two searches
	em := Emulation{screening: screening * steps}
	if p.Traffic.Pattern != switchnet.Traced {
		em.Search = p.SearchWithin(search * steps)
		em.Omitted = em.Search == nil
	}
	if em.Search != nil {
		steps *= run
	}
	if !p.FindSaturation {
		em.Run = p.RunWithin(steps)
		em.Omitted = em.Omitted || em.Run == nil
	}
	em.Shortened = em.Run != nil && em.Run.Run != p.Run || em.Search != nil && em.Search.Run != p.Run
	return em
}

// Emulate fills in Traffic and Saturation as far as they fit. It returns the worst single fault, or nil if that is unknown.
func (d *Design) Emulate(ctx context.Context, e *faults.Emulator, em Emulation) (*weakness.WorstFault, error) {
	run, halted := em.Run, false
	if d.Plan.FindSaturation {
		run = em.Search
	}
	if run != nil {
		r, err := e.Run(ctx, run, faults.Record{Figures: true})
		if err == nil {
			d.Traffic, err = damagedTraffic(ctx, e, run, r)
		}
		if err != nil {
			return nil, err
		}
		if r.Saturation != nil {
			d.Saturation = saturationOf(run, r.Saturation)
		}
		halted = r.Halted
	}
	if em.Search == nil {
		return nil, nil
	}
	if halted { // a search would know of the script's faults from the start, and miss that
		d.Limit, d.Throughput = new(stats.Exactly(0)), new(stats.Exactly(0))
		return nil, nil
	}
	if d.Limit == nil {
		found, err := e.SaturationWithout(ctx, em.Search)
		if err != nil {
			return nil, err
		}
		d.Saturation = saturationOf(em.Search, found)
	}
	return weakness.FindWorstFault(ctx, e, em.Search, em.screening)
}

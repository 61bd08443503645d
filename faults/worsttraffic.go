package faults

import (
	"context"
	"fmt"
	"sync"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// worstTraffic finds the permutation of the pattern worst when it is first needed, and keeps it for all trials and probes.
type worstTraffic struct {
	plan   *Plan
	failed switchnet.PartSet // by the script, at cycle 0

	mutex sync.Mutex
	found *switchnet.WorstCase
}

// shareWorstTraffic gives one search to the plans that have the same answer, such as those of a sweep of the load.
func shareWorstTraffic(plans []*Plan) {
	type question struct {
		machine     *virtualnode.Machine
		network     switchnet.Config
		failed      string
		flits       float64
		includeSelf bool
	}
	searches := map[question]*worstTraffic{}
	for _, p := range plans {
		if p.Traffic.Pattern != switchnet.Worst {
			continue
		}
		failed := p.Machine.Hardware().NewPartSet()
		for _, d := range p.script {
			if d.At == 0 {
				d.applyTo(failed)
			}
		}
		q := question{p.Machine, p.Network, fmt.Sprint(failed.List()), p.Traffic.MeanFlits(), p.Traffic.IncludeSelf}
		if searches[q] == nil {
			searches[q] = &worstTraffic{plan: p, failed: failed}
		}
		p.worstTraffic = searches[q]
	}
}

// offeredTraffic returns the plan's traffic, ready for a run.
func (p *Plan) offeredTraffic(ctx context.Context) (t switchnet.Traffic, err error) {
	t = p.Traffic
	if w := p.worstTraffic; w != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if q := w.plan; w.found == nil {
			w.found, err = switchnet.FindWorst(ctx, q.Machine.Hardware(), q.Network, q.Serve(w.failed).View(), q.Traffic)
		}
		t.Worst = w.found
	}
	return t, err
}

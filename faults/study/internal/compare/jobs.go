package compare

import (
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/table"
)

// MaxJobTrials is the most trials that a comparison emulates for a design's workload.
const MaxJobTrials = 1000

// JobCampaign returns the plan of those trials, or nil without a workload.
func JobCampaign(p *faults.Plan) *faults.Plan {
	if !p.HasWorkload() {
		return nil
	}
	q := *p
	q.Campaign.Method, q.Campaign.Precision, q.Campaign.Trials = faults.Emulate, 0, min(p.Campaign.Trials, MaxJobTrials)
	return &q
}

var (
	medianCompletion = lower("median completion", ofJobs(func(f *aggregate.JobFigures) table.Estimate { return f.P50 }))
	lateCompletion   = lower("late completion", ofJobs(func(f *aggregate.JobFigures) table.Estimate { return f.P90 }))
	jobsFinished     = higher("jobs finished", ofJobs(func(f *aggregate.JobFigures) table.Estimate { return f.FinishedShare }))
)

func ofJobs(figure func(*aggregate.JobFigures) table.Estimate) func(*Design) *table.Estimate {
	return func(d *Design) *table.Estimate {
		if d.Jobs == nil {
			return nil
		}
		return new(figure(d.Jobs))
	}
}

// JobPlaces returns 1 more than the rivals that surely finish sooner than design i, by the median and by the 90th percentile.
func (g *Group) JobPlaces(i int) (median, late int64) {
	place := func(c criterion) int64 {
		n := int64(1)
		for j := range g.Designs {
			if c.order(g, nil, j, i) == better {
				n++
			}
		}
		return n
	}
	return place(medianCompletion), place(lateCompletion)
}

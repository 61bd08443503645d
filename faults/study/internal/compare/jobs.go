package compare

import (
	"cmp"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/topology"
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
	q.TimesUnstruck = true
	return &q
}

// CheckSameJob refuses a plan whose job is not a rival's, since the one with less to do would win.
// They may differ in how they do it: in the algorithm, the placement and the checkpoints.
func CheckSameJob(p *faults.Plan, rival *Design) error {
	task := func(p *faults.Plan) (w faults.Workload, ranks int) {
		if !p.HasWorkload() {
			return w, 0
		}
		w = p.Workload
		if w.Kind != faults.GOAL {
			ranks = cmp.Or(w.Ranks, len(p.Machine.Hardware().Terminals))
		}
		w.Ranks, w.Algorithm, w.Placement, w.Checkpoint = 0, "", "", faults.Checkpoint{}
		return w, ranks
	}
	ours, ourRanks := task(p)
	theirs, theirRanks := task(rival.Plan)
	switch {
	case ours != theirs:
		return topology.Refuse("workload", "its rival %s runs another job, so their times cannot be compared; "+
			"let rivals differ only in algorithm, placement and checkpoint, and sweep the other keys", rival.Name)
	case ourRanks != theirRanks:
		return topology.Refuse("workload.ranks", "this job has %d ranks and that of its rival %s has %d, so their times cannot be compared; set it to %d or less for all",
			ourRanks, rival.Name, theirRanks, min(ourRanks, theirRanks))
	}
	return nil
}

var (
	medianCompletion = ofJobs(func(f *aggregate.JobFigures) table.Estimate { return f.P50 })
	lateCompletion   = ofJobs(func(f *aggregate.JobFigures) table.Estimate { return f.P90 })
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

// JobPlaces returns 1 more than the rivals that finish sooner than design i, surely and by table.LeastLead, by the median and by the 90th percentile.
func (g *Group) JobPlaces(i int) (median, late int64) {
	place := func(time func(*Design) *table.Estimate) int64 {
		n, sooner := int64(1), lowerBy(table.LeastLead, "", time)
		for j := range g.Designs {
			if sooner.order(g, nil, j, i) == better {
				n++
			}
		}
		return n
	}
	return place(medianCompletion), place(lateCompletion)
}

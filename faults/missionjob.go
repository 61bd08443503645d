package faults

import (
	"cmp"

	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/topology"
)

// MissionJob is a tightly coupled job with checkpoints that fills the machine for a whole structural mission.
// Its times are those at full speed. The zero value stands for none.
type MissionJob struct {
	Checkpoint Span // to write one
	Restart    Span // to start again from one; without it, as Checkpoint
	Interval   Span // the work between two; without it, the best
}

// Given reports whether there is a job.
func (j MissionJob) Given() bool { return j != MissionJob{} }

// Lengths returns the job with its times in hours.
func (j MissionJob) Lengths() lifetime.Job {
	return lifetime.Job{Checkpoint: j.Checkpoint.Length(), Restart: cmp.Or(j.Restart, j.Checkpoint).Length(), Interval: j.Interval.Length()}
}

// HasJob reports whether the campaign follows a MissionJob. That always takes Trials, whatever the Precision.
func (c *Campaign) HasJob() bool { return c.Model.Traits().Timed && c.Lifetime.Job.Given() }

func (c *Campaign) checkJob() error {
	const key = "campaign.job"
	j := c.Lifetime.Job
	switch {
	case !j.Given():
		return nil
	case c.Method != Structural:
		return topology.Refuse(key, "this job needs `method: structural`; to emulate a job with checkpoints, give a `workload` under another model")
	case !j.Checkpoint.Given():
		return topology.Refuse(key+".checkpoint", "the job needs the time to write a checkpoint; add it, such as `checkpoint: 5min`")
	case !j.Interval.Given() && c.Trials < 2:
		return topology.Refuse("campaign.trials", "one trial cannot both choose the best interval and judge it; give more, or fix campaign.job.interval")
	case j.Restart.Length() == 0 && j.Restart.Unit != Cycles:
		j.Restart = Span{} // a restart may take no time
	}
	return cmp.Or(c.checkTime(key+".checkpoint", j.Checkpoint), c.checkTime(key+".restart", j.Restart), c.checkTime(key+".interval", j.Interval))
}

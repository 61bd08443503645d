package report

import (
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults/table"
)

// jobAnswer tells of the workloads of single runs.
func (s *subject) jobAnswer() []string {
	switch jobs := s.rows(table.WorkloadTable); {
	case len(jobs) == 0:
		return nil
	case len(jobs) > 1:
		return []string{"The job finished in " + jobs.howMany(table.JobFinished.Name, "run") + ".", jobs.extent(table.CompletionCycles.Name)}
	case jobs[0].yes(table.JobFinished.Name):
		return []string{fmt.Sprintf("The job finished after %s, with %s.", jobs[0].say(table.CompletionCycles.Name), count(jobs[0].number(table.Restarts.Name), "restart"))}
	}
	return []string{"The job did not finish; the notes say why."}
}

// jobsAnswer tells of the workloads of many trials.
func (s *subject) jobsAnswer() []string {
	jobs := s.rows(table.JobsTable)
	if len(jobs) == 0 {
		return nil
	}
	return append(jobs.ranking(table.CompletionP50.Name), jobs.extent(table.FinishedShare.Name))
}

func (s *subject) jobPlots() []plot {
	distribution := curves{
		name: "completion", rows: s.rows(table.CompletionTable), x: table.FinishedByCycle.Name, y: table.FinishedByShare.Name,
		remark:  "A curve ends below 1 if some jobs never finish.",
		crowded: "The intervals would hide each other; the plots of percentiles and the table completion have them.",
	}
	jobs := s.rows(table.JobsTable)
	percentiles := changing(jobs, byFaults, table.CompletionP50.Name, table.CompletionP90.Name)
	if len(jobs.with(table.CompletionP90.Name)) < len(jobs) {
		for i := range percentiles {
			percentiles[i].caption += " Where there is no value, too many jobs never finish."
		}
	}
	return slices.Concat(distribution.plots(), percentiles, changing(jobs, byFaults, table.FinishedShare.Name))
}

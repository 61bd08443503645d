package study

import (
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
)

func jobFields(r *faults.JobResult) table.Fields {
	return table.Join(
		table.JobFinished.Of(r.Finished),
		table.CompletionCycles.Of(int64(r.Completion)).If(r.Finished),
		table.Restarts.Of(r.Restarts),
		table.LostWorkCycles.Of(int64(r.LostWork)),
		table.JobRanks.Of(int64(r.Ranks)),
		table.JobIterations.Of(r.Iterations),
		table.JobMessages.Of(r.Messages),
		table.JobBytes.Of(r.Bytes),
	)
}

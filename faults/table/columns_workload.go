package table

// The columns of workload in a run.
var (
	JobFinished      = yesNo("finished", "all ranks have done all iterations; if not, a note says why", Main.in(WorkloadTable))
	CompletionCycles = whole("completion_cycles", UnitCycles, "when the last rank finished; null if it never did", short("completion"), title("completion time"), Main.in(WorkloadTable))
	Restarts         = whole("restarts", "", "how often all ranks began again, after one was lost with its processor", Main.in(WorkloadTable))
	LostWorkCycles   = whole("lost_work_cycles", UnitCycles, "the sum of the times from a checkpoint or start until a fault sent the job back to it", short("lost work"), Main.in(WorkloadTable))
	JobRanks         = whole("ranks", "", "of the job", Main.in(WorkloadTable))
	JobIterations    = whole("iterations_done", "", "that all ranks have behind them", short("iterations"), Main.in(WorkloadTable))
	JobMessages      = whole("messages", "", "that arrived, those of lost work included", Main.in(WorkloadTable))
	JobBytes         = whole("bytes", "", JobMessages.Meaning, Hidden.in(WorkloadTable))
)

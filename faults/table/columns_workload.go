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

// The columns of workload in a campaign and a comparison, and those of completion.
var (
	JobPlace     = whole("place", "", "1 more than the rivals that surely finish at least 1% sooner, by the median and by the 90th percentile", Main.in(JobRankingTable))
	LateJobPlace = whole("place_p90", "", JobPlace.Meaning, short("place by p90"), Main.in(JobRankingTable))
	Unstruck     = estimate(CompletionCycles.Name, UnitCycles, "the median of the same trials, with their placements and seeds, but without their random faults",
		short("no faults"), title("median completion time without faults"), Main.in(JobRankingTable))

	JobTrials     = Trials.again("that were emulated", Main.in(JobsTable), Hidden.in(JobRankingTable))
	FinishedJobs  = whole("finished_trials", UnitTrials, "in which the job finished", Hidden.in(JobsTable, JobRankingTable))
	FinishedShare = estimate("finished_share", UnitShare, FinishedJobs.Meaning, short("finished"), title("share of the jobs that finish"), WithBounds.in(JobsTable), BoundsIfRoom.in(JobRankingTable))
	CompletionP50 = estimate("completion_cycles_p50", UnitCycles, "by which that share of all jobs had finished", short("median"), title("median completion time"),
		WithBounds.in(JobsTable), BoundsIfRoom.in(JobRankingTable))
	CompletionP90  = estimate("completion_cycles_p90", UnitCycles, CompletionP50.Meaning, short("p90"), title("90th percentile of completion time"), Main.in(JobsTable, JobRankingTable))
	CompletionP99  = estimate("completion_cycles_p99", UnitCycles, CompletionP50.Meaning, title("99th percentile of completion time"), Hidden.in(JobsTable, JobRankingTable))
	CompletionMean = estimate("completion_cycles_mean", UnitCycles, "as in `run`; null unless all jobs finished", Hidden.in(JobsTable, JobRankingTable))
	RestartsMean   = estimate("restarts_mean", "", CompletionMean.Meaning, Hidden.in(JobsTable, JobRankingTable))
	LostWorkMean   = estimate("lost_work_cycles_mean", UnitCycles, CompletionMean.Meaning, Hidden.in(JobsTable, JobRankingTable))
	SetBackShare   = estimate("set_back_share", UnitShare, "of the jobs, those that restarted or did not finish", short("set back"), Main.in(JobsTable), Hidden.in(JobRankingTable))

	FinishedByCycle = CompletionCycles.again("in which some job finished", Main.in(CompletionTable))
	FinishedByShare = FinishedShare.again("of all jobs, those that had finished by then", title("share of the jobs finished"), WithBounds.in(CompletionTable))
)

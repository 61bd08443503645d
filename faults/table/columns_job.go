package table

// The columns of job and intervals.
var (
	UsefulShare = estimate("useful_share", UnitShare, "the work that is kept, over that of a mission at full speed without faults or checkpoints",
		short("useful"), title("useful share of the mission"), WithBounds.in(MissionJobTable))
	KeptPerformance = estimate("kept_performance", UnitP, "that share of the demand of all nodes, to compare machines of unequal size",
		speed, short("perf"), IfRoom.in(MissionJobTable))
	BestIntervalHours = number("best_interval_hours", UnitHours, "the work between checkpoints that keeps most; the mission if it is best to write none, and null if nothing is kept",
		title("best interval between checkpoints"), Main.in(MissionJobTable))
	LostWorkShare = estimate("lost_work_share", UnitShare, "with `useful_share`, these add up to 1; an interrupted checkpoint is lost work, and a move counts with the restarts",
		short("lost"), Main.in(MissionJobTable))
	CheckpointShare   = estimate("checkpoint_share", UnitShare, LostWorkShare.Meaning, short("checkpoints"), Main.in(MissionJobTable))
	RestartShare      = estimate("restart_share", UnitShare, LostWorkShare.Meaning, short("restarts"), Main.in(MissionJobTable))
	OutageShare       = estimate("outage_share", UnitShare, LostWorkShare.Meaning, short("outages"), Main.in(MissionJobTable))
	SlowdownShare     = estimate("slowdown_share", UnitShare, LostWorkShare.Meaning, short("slowdown"), Main.in(MissionJobTable))
	InterruptionsMean = estimate("interruptions_mean", "", "in a mission, and the trials behind all these figures", Hidden.in(MissionJobTable))
	MissionJobTrials  = Trials.again(InterruptionsMean.Meaning, Hidden.in(MissionJobTable))

	IntervalHours = number("interval_hours", UnitHours, "the work between checkpoints, from a tenth of the best to ten times it",
		title("interval between checkpoints"), Main.in(IntervalsTable))
	UsefulShareAt = UsefulShare.again("with that interval", WithBounds.in(IntervalsTable))
)

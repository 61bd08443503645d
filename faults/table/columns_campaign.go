package table

// The columns of campaign.
var (
	Trials   = whole("trials", "", "that were run; under `exhaustive`, the number of sets", Main.in(CampaignTable), Hidden.in(DesignsTable, DifferencesTable, FoundTable, StandardTable))
	Survived = whole("survived", UnitTrials, "in which the parts left at the end can serve every node at `min_speed`, and the others; this is on paper, and asks for no quorum", Hidden.in(CampaignTable))
	Failures = whole("failures", UnitTrials, Survived.Meaning, short("fatal"), Hidden.in(CampaignTable))
	Survival = estimate("survival", UnitProbability, "`survival` and `failure_probability` add up to 1; read small risks from the second, which keeps its digits",
		title("survival probability"), Hidden.in(CampaignTable))
	FailureProbability = estimate("failure_probability", UnitProbability, Survival.Meaning, short("failure"),
		Hidden.in(CampaignTable), BoundsIfRoom.in(DesignsTable), WithBounds.in(DifferencesTable, MechanismsTable), Main.in(FoundTable, StandardTable))
	MinSpeed = number("min_speed", UnitShare, "of its demand, that every node must get for survival; at 0, any server will do", Hidden.in(CampaignTable, DesignsTable, MachineTable))
	Exact    = yesNo("exact", "survival is certain: all sets were counted, or none is fatal",
		Hidden.in(CampaignTable, DesignsTable, MechanismsTable, FoundTable, StandardTable))
	Estimator = text("estimator", "their source: `sampled` or `counted` trials, or `fatal-sets`; if `counted`, the next two means are certain too, unless a quorum was lost",
		Hidden.in(CampaignTable, ImportanceTable, DesignsTable, MechanismsTable, FoundTable, StandardTable))
	NodesServedMean = estimate("nodes_served_mean", UnitNodes, "at the end, over all trials, failed ones too; in emulation, an island without a quorum serves nothing", short("served"), OnDemand.in(CampaignTable))
	PerformanceMean = estimate("performance_mean", UnitP, NodesServedMean.Meaning, speed, short("perf"),
		Hidden.in(CampaignTable), Main.in(DesignsTable, MechanismsTable, FoundTable, StandardTable))
	FirstFailure     = whole("first_failure", "", "the first trial that did not survive, for `--replay`", Hidden.in(CampaignTable))
	SmallestFatalSet = whole("smallest_fatal_set", UnitParts, "the fewest random faults that are fatal, and how many such sets there are; "+
		"null if the search gave up; null and 0 if none is fatal", short("smallest"), Hidden.in(CampaignTable, FoundTable, StandardTable))
	SmallestFatalSetCount = whole("smallest_fatal_set_count", "", SmallestFatalSet.Meaning, Hidden.in(CampaignTable))

	RecoveredTrials = whole("recovered", UnitTrials, "that recovered, as in `summary`", Hidden.in(CampaignTable))
	RecoveredShare  = estimate("recovered_share", UnitShare, RecoveredTrials.Meaning, short("recovered share"), title("share of the trials that recovered"), Hidden.in(CampaignTable))
	NoQuorum        = whole("no_quorum", UnitTrials, "that survived, and could not recover for want of a quorum", short("no quorum"), Hidden.in(CampaignTable))
	Halted          = whole("halted", UnitTrials, "that ended with no quorum in any island, survivors or not", Hidden.in(CampaignTable))
	DeliveredShare  = estimate("delivered_share", UnitShare, "of the damaged machine's packets; those of lost nodes count against it, and so do those that pile up",
		short("delivered"), title("packets delivered"), Main.in(CampaignTable, TrafficPhasesTable))
	RelayShare              = estimate("relay_share", UnitShare, "of all processors' time, spent relaying", short("relay"), Hidden.in(CampaignTable))
	SaturatedShare          = estimate("saturated_share", UnitShare, "of the trials", short("saturated"), Hidden.in(CampaignTable))
	DeadlockedShare         = estimate("deadlocked_share", UnitShare, SaturatedShare.Meaning, short("deadlocked"), Hidden.in(CampaignTable))
	ReroutedCyclesMean      = estimate("rerouted_cycles_mean", UnitCycles, "as in `recovery`, over the events after cycle 0 in the trials that recovered and never lost a node", Hidden.in(CampaignTable))
	RecoveryCyclesMean      = estimate("recovery_cycles_mean", UnitCycles, ReroutedCyclesMean.Meaning, short("recovery"), IfRoom.in(CampaignTable))
	WorstRecoveryCyclesMean = estimate("worst_recovery_cycles_mean", UnitCycles, "the longest `recovery_cycles` of each such trial, or 0; unlike the mean of all events, harmless faults cannot lower it", Hidden.in(CampaignTable))
	Violations              = whole("violations", "", "of all protocols in all trials, and one for each trial in which a node ran twice", Main.in(CampaignTable))
	Findings                = whole("findings", UnitTrials, "with a finding, listed or not", Hidden.in(CampaignTable))

	MissionHours       = number("mission_hours", UnitHours, "the length of the mission, if structural and if emulated", Hidden.in(CampaignTable))
	MissionCycles      = whole("mission_cycles", UnitCycles, MissionHours.Meaning, Hidden.in(CampaignTable))
	AvailabilityMean   = estimate("availability_mean", UnitShare, "of the mission, out of and in outages, on paper: without the time to recover, or lost quorums", short("availability"), Hidden.in(CampaignTable))
	UnavailabilityMean = estimate("unavailability_mean", UnitShare, AvailabilityMean.Meaning, short("unavailability"), title("unavailability"), Hidden.in(CampaignTable, DesignsTable))
	OutagesPerHour     = estimate("outages_per_hour", UnitPerHour, "the outages that begin in a mission, over its length", title("outage rate"), Hidden.in(CampaignTable, DesignsTable))
	OutagesPerCycle    = estimate("outages_per_cycle", UnitPerCycle, OutagesPerHour.Meaning, title(OutagesPerHour.Title), Hidden.in(CampaignTable))
	MTTFHours          = estimate("mttf_hours", UnitHours, "the mean time to the first outage, whatever the mission, and the trials behind it", title("mean time to failure"), Main.in(CampaignTable), Hidden.in(DesignsTable))
	MTTFCycles         = estimate("mttf_cycles", UnitCycles, MTTFHours.Meaning, title(MTTFHours.Title), Hidden.in(CampaignTable))
	MTTFTrials         = whole("mttf_trials", UnitTrials, MTTFHours.Meaning, Hidden.in(CampaignTable))
)

// The columns of the other tables of a campaign.
var (
	TimeHours          = number("time_hours", UnitHours, "from 0 to the mission", title("time"), Main.in(LifetimeTable))
	TimeCycles         = whole("time_cycles", UnitCycles, TimeHours.Meaning, title("time"), Main.in(LifetimeTable))
	Reliability        = estimate("reliability", UnitProbability, "of no outage so far", WithBounds.in(LifetimeTable))
	Availability       = estimate("availability", UnitProbability, "of no outage at that instant", WithBounds.in(LifetimeTable))
	InstantNodesServed = NodesServedMean.again("at that instant, on paper; a machine in an outage counts with what it still serves", Hidden.in(LifetimeTable))
	InstantPerformance = PerformanceMean.again(InstantNodesServed.Meaning, short("performance"), Main.in(LifetimeTable))

	Trial   = whole("trial", "", "its index from 0, for `--replay`", Main.in(FindingsTable, WorstTable))
	Finding = text("finding", "a protocol's violation, a node that ran twice, a deadlock, or why a trial that survived with a quorum under `tunnel` routing did not recover, "+
		"unless a protocol was only outside its fault assumptions", Main.in(FindingsTable))

	WorstNodesServed = NodesServed.again("on paper, with the script's faults", Main.in(WorstTable))
	WorstSurvives    = Survives.again(WorstNodesServed.Meaning, Main.in(WorstTable))
	WorstPerformance = PerformanceAtEnd.again(WorstNodesServed.Meaning, Main.in(WorstTable))
	WorstSlowest     = number("slowest_share", UnitShare, "of its demand, that the slowest node gets", short("slowest"), title("speed of the slowest node"), Main.in(WorstTable))
	WorstExact       = Exact.again("every set that does more harm is listed above", Main.in(WorstTable))
	WorstOutcome     = Outcome.again("if emulated, as in `summary`", Main.in(WorstTable))
	WorstRecovered   = Recovered.again(WorstOutcome.Meaning, Main.in(WorstTable))
	WorstDelivered   = RunDelivered.again(WorstOutcome.Meaning, Main.in(WorstTable))
	WorstViolations  = Violations.again("if emulated, as in `campaign`", Main.in(WorstTable))

	FatalSetSize  = whole("size", UnitParts, "as `smallest_fatal_set` and its count, which includes the sets that are not listed", Main.in(FatalSetsTable))
	FatalSetCount = whole("count", "", FatalSetSize.Meaning, Main.in(FatalSetsTable))
	FatalSetParts = text("parts", "the set; a group is `group/NAME`", Main.in(FatalSetsTable), Hidden.in(WorstTable))
	Scenario      = text("scenario", "a value for `--set` that makes `run` or `inspect` show this failure", Main.in(FatalSetsTable, WorstTable))

	ImportanceRank   = whole("rank", "", "its place, its name, and the chance that it fails", Main.in(ImportanceTable))
	Part             = text("part", ImportanceRank.Meaning, Main.in(ImportanceTable))
	PartProbability  = number("probability", UnitProbability, ImportanceRank.Meaning, Main.in(ImportanceTable))
	Importance       = estimate("importance", UnitProbability, "Birnbaum's: the machine's failure probability with the part failed, less that with it working", WithBounds.in(ImportanceTable))
	FailureShare     = estimate("failure_share", UnitShare, "of all failures, those that need this part", short("failure share"), title("failures that need this part"), Main.in(ImportanceTable))
	FailuresExamined = whole("failures", "", "examined for that share", Hidden.in(ImportanceTable))
)

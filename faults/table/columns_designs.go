package table

// The columns of compare.
var (
	BackupsSetting    = text("backups", "the settings; `direct` nodes drop both", Hidden.in(DesignsTable))
	ArtificialTunnels = text("artificial_tunnels", BackupsSetting.Meaning, short("tunnels"), Hidden.in(DesignsTable, FoundTable, StandardTable))
	DesignFatalSet    = SmallestFatalSet.again("the fewest random faults that are fatal, how many such sets there are, and one of them", short("fatal set"), Main.in(DesignsTable))
	DesignFatalSets   = whole("fatal_sets", "", DesignFatalSet.Meaning, Hidden.in(DesignsTable))
	FatalSetExample   = text("fatal_set_example", DesignFatalSet.Meaning, Hidden.in(DesignsTable))
	HalfSpeedFailure  = estimate("half_speed_failure", UnitProbability, "`failure_probability` at a `min_speed` of 0.5, under the design's own replacement",
		short("half speed"), title("failure probability at half speed"), Main.in(DesignsTable))
	UsefulPerformance = number("useful_performance", UnitP, "that of a `task-farm`, if one runs", speed, short("useful"), Main.in(DesignsTable))
	DesignLoad        = ProbeLoad.again("of the run", Hidden.in(DesignsTable))
	DesignSaturation  = SaturationLoad.again("the highest that was sustained, with the search's bounds; `optimize` uses short probes, so read its upper bound too",
		Hidden.in(DesignsTable, FoundTable, StandardTable))
	SaturationThroughput = estimate("saturation_throughput", UnitLoad, "`saturation_load` less the share of packets lost at it",
		searched, short("sat rate"), title("throughput at saturation"), Hidden.in(DesignsTable, DifferencesTable, FoundTable, StandardTable))
	DesignBound     = ThroughputBound.again("as in `summary`, for the run", short("bound"), Hidden.in(DesignsTable))
	Pareto          = yesNo("pareto", "whether no rival beats it, and those that do or may", Main.in(DesignsTable))
	BeatenBy        = text("beaten_by", Pareto.Meaning, short("beaten by"), Hidden.in(DesignsTable, ChoiceTable))
	PerhapsBeatenBy = text("perhaps_beaten_by", Pareto.Meaning, short("perhaps beaten by"), Hidden.in(DesignsTable, ChoiceTable))

	Versus           = text("versus", "the rival", short("minus"), Main.in(DifferencesTable))
	Paired           = yesNo("paired", "the difference in failure probability comes from the shared trials", Main.in(DifferencesTable))
	OnlyThisFailed   = whole("only_this_failed", UnitTrials, "in which just one of the two failed", Hidden.in(DifferencesTable))
	OnlyVersusFailed = whole("only_versus_failed", UnitTrials, OnlyThisFailed.Meaning, Hidden.in(DifferencesTable))
	PerformanceGap   = estimate(PerformanceMean.Name, UnitP, "over the shared trials", short("performance in P"), WithBounds.in(DifferencesTable))

	Mechanism = text("mechanism", "`none`, `natural tunnels`, `artificial tunnels`, `backups` (given away, never shared) or `sharing`", Main.in(MechanismsTable))
	Present   = yesNo("present", "the design has it", Main.in(MechanismsTable))

	AtEqualRate = ranked("_equal", "VNS = switch")
	AtTenthRate = ranked("_tenth", "VNS = switch/10")

	BestIn  = text("best_in", "the criteria in which it [leads](compare.md#who-beats-whom) some rival and trails none, and the reverse", short("build it for"), Main.in(ChoiceTable))
	WorstIn = text("worst_in", BestIn.Meaning, short("it is last in"), Main.in(ChoiceTable))
	Unless  = text("unless", "for each lead, the assumption in `sensitivity` that must move least for a rival to take it", OnDemand.in(ChoiceTable))

	Criterion  = text("criterion", "in which the design is ahead of every rival; or `pareto`, for whether it is beaten", Main.in(SensitivityTable))
	AssumedKey = text("key", "what moves, and its value in the experiment; a mean life is in hours", Main.in(SensitivityTable))
	Assumed    = number("assumed", "", AssumedKey.Meaning, Main.in(SensitivityTable))
	Lowest     = estimate("lowest", "", "the values between which that holds; `highest` is null for a price without a limit", title("lowest value"), BoundsIfRoom.in(SensitivityTable))
	RivalBelow = text("below", "the rival that takes the lead beyond that value, or begins or ceases to beat the design; null if none is known to", Main.in(SensitivityTable))
	Highest    = estimate("highest", "", Lowest.Meaning, title("highest value"), BoundsIfRoom.in(SensitivityTable))
	RivalAbove = text("above", RivalBelow.Meaning, Main.in(SensitivityTable))
	RangeBasis = text("basis", "`exact` or `estimated`; `tied` or `within noise` if no design is ahead to begin with", IfRoom.in(SensitivityTable))
)

// ParetoCriterion is the Criterion of a row that is about whether a design is beaten.
const ParetoCriterion = "pareto"

// LeastLead is the share of the larger figure by which a design must be ahead in cost, performance, latency,
// saturation or completion time. Less is a tie, however sure it is.
const LeastLead = 0.01

// Ranking holds the columns that rank designs at one failure rate of their VNS units.
type Ranking struct {
	Place   Typed[int64]
	Failure Estimated
	Pareto  Typed[bool]
}

func ranked(suffix, rate string) Ranking {
	const meaning = "as in `designs`"
	return Ranking{
		whole("place"+suffix, "", "1 more than the rivals that surely fail less often", short("place"), Main.in(RankingTable)),
		estimate(FailureProbability.Name+suffix, UnitProbability, meaning, short("failure, "+rate), title(rate), WithBounds.in(RankingTable)),
		yesNo(Pareto.Name+suffix, meaning, short(Pareto.Name), Main.in(RankingTable)),
	}
}

// The columns of optimize.
var (
	DesignName = text("design", "its name, and its experiment file within the results folder", Main.in(FoundTable, StandardTable))
	DesignFile = text("file", DesignName.Meaning, IfRoom.in(FoundTable), Hidden.in(StandardTable))

	ThroughputAfterFault = estimate("throughput_after_fault", UnitLoad, "`saturation_load` with `worst_fault` failed too; 0 if the machine then fails or loses packets",
		searched, short("after fault"), title("throughput after the worst fault"), Hidden.in(FoundTable, StandardTable))
	WorstFault = text("worst_fault", "the part that was found to leave the least throughput, and the share of the parts that were screened for it",
		short("worst fault"), Hidden.in(FoundTable, StandardTable))
	ScreenedShare = number("screened_share", UnitShare, WorstFault.Meaning, Hidden.in(FoundTable, StandardTable))

	Layouts      = text("layouts", "the nodes of each layout", Hidden.in(FoundTable, StandardTable))
	SpareCount   = whole("spares", "", "over all nodes", Hidden.in(FoundTable, StandardTable))
	BackupCount  = whole("backups", "", SpareCount.Meaning, Hidden.in(FoundTable, StandardTable))
	TunnelCount  = whole("tunnels", "", SpareCount.Meaning, Hidden.in(FoundTable, StandardTable))
	WithinLimits = yesNo("within_limits", "it keeps to the budget, the degrees and the distance", Hidden.in(FoundTable, StandardTable))

	WinnerNode       = Node.again(Node.Meaning, Main.in(WinnerTable))
	WinnerLayout     = Layout.again(Layout.Meaning, Main.in(WinnerTable))
	WinnerProcessors = Processors.again("its own, spares included", Main.in(WinnerTable))
	WinnerVNS        = VNSUnits.again(WinnerProcessors.Meaning, Main.in(WinnerTable))
	TunnelsTo        = text("tunnels_to", "the nodes at the far ends of its artificial tunnels, as `node/NUMBER`", Main.in(WinnerTable))
	BackedBy         = text("backed_by", "its backups, in order of preference", Main.in(WinnerTable))
)

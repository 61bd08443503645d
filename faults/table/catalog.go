package table

// The tables. Each column adds itself to its tables; see the files columns_*.go.
var (
	MachineTable = &Schema{Name: "machine", Meaning: "The figures from `degree_min` to `pieces` describe the healthy graph of switches, without tunnels. " +
		"Those that it is too large for are null, with a note, and a graph in pieces has no distances. Read damaged distances with `switches_damaged`."}
	DamageTable  = &Schema{Name: "damage", Listing: IfShort, Meaning: "Two rows for each machine, if there are scripted faults."}
	DegreesTable = &Schema{Name: "degrees", Listing: IfShort}
	NodesTable   = &Schema{Name: "nodes", Listing: IfShort, Meaning: "Table 2 of the excess de Bruijn paper, after the scripted faults."}
	WiringTable  = &Schema{Name: "wiring", Listing: IfShort, Meaning: "Table 1 of the paper, counted for each node as built. [machine.md](machine.md) defines the rows."}
	SizingTable  = &Schema{Name: "sizing", Meaning: "Each machine that has `sizing.terminals`."}

	RouteTable   = &Schema{Name: "route", Meaning: "The way of one packet of the most common size. It has no rows if there is no route."}
	JourneyTable = &Schema{Name: SummaryTable.Name}

	SummaryTable = &Schema{Name: "summary", Meaning: "Counts of packets cover the whole run, with warm-up and settling. " +
		"Loads, delays, hops and utilization cover the measured cycles, and service is that at the end."}
	WorkloadTable      = &Schema{Name: "workload", Meaning: "The job, if there is a `workload`. Its messages are no traffic: of the other tables, only `flit_hops`, `protocol_packets` and the use of parts count them."}
	SaturationTable    = &Schema{Name: "saturation", Listing: IfShort, Meaning: "The probes of `traffic.load: saturation`, in order."}
	DeadlockTable      = &Schema{Name: "deadlock", Listing: IfShort, Meaning: "The channels of a deadlock. Each waits for the next, and the last for the first."}
	RecoveryTable      = &Schema{Name: "recovery", Meaning: "Each event that failed or repaired a part. Times count from `at`, and are null if the run ended first; those of an event at cycle 0 are 0."}
	TrafficPhasesTable = &Schema{Name: "traffic_phases", Listing: OnRequest,
		Meaning: "Each phase that took place, if there is traffic and parts change after cycle 0, or if protocols run in a campaign."}
	TimelineTable = &Schema{Name: "timeline",
		Meaning: "Each `run.window` of the warm-up and the measured cycles, up to 100,000. Without that key, `--table timeline` gives about 100 rows."}
	LinksTable = &Schema{Name: "links", Listing: OnRequest, Meaning: "Each direction of each link in the measured cycles, with protocols' packets and dropped ones. " +
		"Like `vns` and `processors`, it must be asked for above 10,000 rows, and has none for a run that deadlocked early."}
	VNSTable        = &Schema{Name: "vns", Listing: OnRequest}
	ProcessorsTable = &Schema{Name: "processors", Listing: OnRequest}
	FlowsTable      = &Schema{Name: "flows", Listing: OnRequest, Meaning: "Each pair of nodes that had a packet, in the measured cycles. It is recorded only under `--table flows`."}
	EventsTable     = &Schema{Name: "events"}

	CampaignTable = &Schema{Name: "campaign", Meaning: "Figures of traffic and recovery need `method: emulate`. " +
		"Counts of packets are summed over the trials, and loads and delays are those of the damaged machines. " +
		"A saturated or deadlocked trial makes the means of latency and source wait null, and each percentile that it could decide. " +
		"Under `model: lifetime`, a trial survives if it has no outage, and service is a mean over the mission. " +
		"A routing that knows of no faults has no figures of survival."}
	DeclineTable = &Schema{Name: "decline", Meaning: "Means over all trials, failed ones too; see [decline](dependability.md#decline)."}
	SamplesTable = &Schema{Name: "samples", Listing: OnRequest, Meaning: "The first 10,000 trials of each row of `decline`. It must be asked for above 10,000 rows."}
	JobsTable    = &Schema{Name: WorkloadTable.Name, Meaning: "The jobs of all emulated trials, if there is a `workload`. An unfinished job counts as later than all others, " +
		"so a percentile or a bound that it could decide is null."}
	CompletionTable = &Schema{Name: "completion", Listing: OnRequest, Meaning: "The distribution of completion time, in up to 20 steps of equally many jobs."}
	LifetimeTable   = &Schema{Name: "lifetime", Meaning: "Instants of the mission, under `model: lifetime`."}
	MissionJobTable = &Schema{Name: "job", Meaning: "Where the mission goes for `campaign.job`, with its `interval` or else the best."}
	IntervalsTable  = &Schema{Name: "intervals", Listing: OnRequest, Meaning: "That job with other intervals, in the same trials."}
	FindingsTable   = &Schema{Name: "findings", Meaning: "Emulated trials that call for a look."}
	WorstTable      = &Schema{Name: "worst", Meaning: "Up to ten sets under `model: worst`, worst first."}
	FatalSetsTable  = &Schema{Name: "fatal_sets", Listing: OnRequest, Meaning: "The smallest fatal sets, if a quick search finds some."}
	ImportanceTable = &Schema{Name: "importance", Listing: OnRequest,
		Meaning: "It needs `model: probability` or `lifetime`, and must be asked for above 16 points or 10,000 parts, or if failures are hard to find."}

	DesignsTable     = &Schema{Name: "designs", Meaning: "Traffic is that of one run without random faults. The wiring is that of the table `wiring`."}
	LargestNodeTable = &Schema{Name: WiringTable.Name, Listing: IfBrief, Meaning: "One node of each design: the highest-numbered of those with the most switches."}
	DifferencesTable = &Schema{Name: "differences", Listing: IfBrief, Meaning: "Each design minus each later rival, so figures may be negative."}
	MechanismsTable  = &Schema{Name: "mechanisms", Listing: IfBrief, Meaning: "Each row adds a mechanism to those above it."}
	RankingTable     = &Schema{Name: "ranking", Meaning: "The designs if a VNS fails as often as a switch (`_equal`), and a tenth as often (`_tenth`)."}
	JobRankingTable  = &Schema{Name: WorkloadTable.Name, Meaning: "The designs from the lowest median completion time, if there is a `workload`."}
	ChoiceTable      = &Schema{Name: "choice"}
	SensitivityTable = &Schema{Name: "sensitivity", Listing: OnRequest,
		Meaning: "How far each [assumption](compare.md#how-far-the-choice-holds) can move before the row's design loses its standing, the tightest first."}

	FoundTable    = &Schema{Name: DesignsTable.Name, Meaning: "The designs found, measured afresh by a structural campaign and one run."}
	StandardTable = &Schema{Name: "standard", Meaning: "The standard layouts, measured as the designs found."}
	WinnerTable   = &Schema{Name: "winner", Listing: OnRequest, Meaning: "Each node of the first design in `designs`."}

	VerifyTable         = &Schema{Name: "verify"}
	CounterexampleTable = &Schema{Name: "counterexample"}

	StatusTable   = &Schema{Name: "status"}
	PointsTable   = &Schema{Name: "points", Listing: IfShort}
	ExamplesTable = &Schema{Name: "examples"}
	NotesTable    = &Schema{Name: "notes"}

	// ClocksTable and PlannedTable are Extra: only pictures read them.
	ClocksTable  = &Schema{Name: "phases", Meaning: "The synchronizer's state in each node, at the start of each frame."}
	PlannedTable = &Schema{Name: "planned_points", Meaning: "Each point of a partial result's experiment."}
)

// The commands.
var (
	Inspect = Command{"inspect", []*Schema{MachineTable, DamageTable, DegreesTable, NodesTable, WiringTable, SizingTable}}
	Route   = Command{"route", []*Schema{RouteTable, JourneyTable, SizingTable}}
	Run     = Command{"run", []*Schema{
		SummaryTable, WorkloadTable, SaturationTable, DeadlockTable, NodesTable, RecoveryTable, TrafficPhasesTable, TimelineTable, LinksTable, VNSTable, ProcessorsTable,
		FlowsTable, SizingTable,
	}}
	Campaign = Command{"campaign", []*Schema{
		CampaignTable, WorstTable, DeclineTable, SamplesTable, JobsTable, CompletionTable, TrafficPhasesTable, LifetimeTable, MissionJobTable, IntervalsTable,
		FindingsTable, FatalSetsTable, ImportanceTable, SizingTable,
	}}
	Replay  = Command{"campaign --replay", append([]*Schema{EventsTable}, Run.Tables...)}
	Compare = Command{"compare", []*Schema{
		DesignsTable, JobRankingTable, CompletionTable, LargestNodeTable, DifferencesTable, MechanismsTable, RankingTable, ChoiceTable, SensitivityTable, SizingTable,
	}}
	Optimize = Command{"optimize", []*Schema{FoundTable, StandardTable, WinnerTable}}
	Verify   = Command{"verify", []*Schema{VerifyTable, CounterexampleTable, SizingTable}}
	Status   = Command{"status", []*Schema{StatusTable, PointsTable}}
	Examples = Command{"examples", []*Schema{ExamplesTable}}

	Commands = []Command{Inspect, Run, Route, Campaign, Replay, Compare, Optimize, Verify, Status, Examples}
)

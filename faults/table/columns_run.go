package table

import "slices"

// Delay holds the columns of one part of the packets' delay.
type Delay struct {
	Mean, P50, P90, P95, P99 Estimated
	Max                      Typed[float64]
}

// delay declares them for summary and campaign. The options of single columns go by their suffixes.
func delay(name, meaning string, options map[string][]option) Delay {
	with := func(suffix string) []option {
		return slices.Concat([]option{Hidden.in(SummaryTable, CampaignTable)}, options[suffix])
	}
	part := func(suffix string) Estimated { return estimate(name+suffix, UnitCycles, meaning, with(suffix)...) }
	return Delay{part("_mean"), part("_p50"), part("_p90"), part("_p95"), part("_p99"), number(name+"_max", UnitCycles, meaning, with("_max")...)}
}

// The columns of summary. A campaign has many of them too.
var (
	Outcome        = text("outcome", "`deadlocked`, `halted` (no island has a quorum), `saturated`, `unfinished` (the workload is) or `ok`, whichever applies first", Main.in(SummaryTable), Hidden.in(DesignsTable))
	DeadlockCycle  = whole("deadlock_cycle", UnitCycles, "when the deadlock was found and the run ended", short("at"), Hidden.in(SummaryTable))
	SaturationLoad = estimate("saturation_load", UnitLoad, "the highest that a search sustained, with the search's bounds; the row is that of a run at this load",
		searched, short("saturation"), WithBounds.in(SummaryTable))

	Generated       = whole("generated", UnitPackets, "`generated` is the sum of `delivered`, `lost` and `pending`", Hidden.in(SummaryTable, CampaignTable))
	Delivered       = whole("delivered", UnitPackets, Generated.Meaning, Hidden.in(SummaryTable, CampaignTable))
	Lost            = whole("lost", UnitPackets, Generated.Meaning, Hidden.in(SummaryTable, CampaignTable))
	Pending         = whole("pending", UnitPackets, Generated.Meaning, Hidden.in(SummaryTable, CampaignTable))
	LostSenderDied  = whole("lost_sender_died", UnitPackets, "the only copy was in a processor that died or was cut off", Hidden.in(SummaryTable, CampaignTable))
	LostNodeLost    = whole("lost_node_lost", UnitPackets, "the source or the destination had no server", Hidden.in(SummaryTable, CampaignTable))
	LostNoRoute     = whole("lost_no_route", UnitPackets, "the routing kept offering no route", Hidden.in(SummaryTable, CampaignTable))
	RunDelivered    = DeliveredShare.plain("`delivered` over `generated`", Hidden.in(SummaryTable, DesignsTable, FoundTable, StandardTable))
	Dropped         = whole("dropped", UnitPackets, "one that is dropped twice counts twice", Hidden.in(SummaryTable))
	Resent          = whole("resent", UnitPackets, Dropped.Meaning, Hidden.in(SummaryTable))
	FlitHops        = whole("flit_hops", "", "passages of one flit through one switch or relay, protocols included", Hidden.in(SummaryTable, CampaignTable))
	LinkRetries     = whole("link_retries", UnitPackets, "damaged copies that a link sent again, protocols included", Hidden.in(SummaryTable, CampaignTable))
	ProtocolPackets = whole("protocol_packets", UnitPackets, "of protocols, handovers of state and workloads, which no other count of packets includes", Hidden.in(SummaryTable))
	ProtocolLost    = whole("protocol_packets_lost", UnitPackets, ProtocolPackets.Meaning, Hidden.in(SummaryTable))
	LastArrival     = whole("last_arrival", UnitCycles, "when the last packet arrived", Hidden.in(SummaryTable))
	CyclesRun       = whole("cycles_run", UnitCycles, "until the run had settled or `run.settle` ended", Hidden.in(SummaryTable))
	RouteCycles     = whole("route_cycles", UnitCycles, "the keys of `network`, with their defaults worked out; null unless devices had to recover by themselves", Hidden.in(SummaryTable, CampaignTable))
	LeaseCycles     = whole("lease_cycles", UnitCycles, RouteCycles.Meaning, Hidden.in(SummaryTable, CampaignTable))
	SettleCycles    = whole("settle_cycles", UnitCycles, "`run.settle`, with its default worked out; of a campaign, the longest", Hidden.in(SummaryTable, CampaignTable))

	LongMessages          = whole("long_messages", "", "rows of a trace that were cut into packets, and those of them that arrived whole", short("messages"), Hidden.in(SummaryTable))
	LongMessagesDelivered = whole("long_messages_delivered", "", LongMessages.Meaning, short("arrived"), Hidden.in(SummaryTable))
	MessageLatencyMean    = number("message_latency_mean", UnitCycles, "of those that arrived, from the row's cycle to its last packet, over the whole run", short("message latency"), Hidden.in(SummaryTable))
	MessageLatencyMax     = whole("message_latency_max", UnitCycles, MessageLatencyMean.Meaning, short("slowest message"), Hidden.in(SummaryTable))

	MeasuredCycles  = whole("measured_cycles", UnitCycles, "`run.cycles`, unless a deadlock came first; with a workload, all until it ended", Hidden.in(SummaryTable))
	Steady          = yesNo("steady", "the pending packets kept to one level; null if the run cannot tell", Hidden.in(SummaryTable))
	Offered         = estimate("offered", UnitLoad, "generated, and delivered", title("offered load"), Main.in(SummaryTable, TrafficPhasesTable), Hidden.in(CampaignTable))
	Accepted        = estimate("accepted", UnitLoad, Offered.Meaning, title("accepted load"), Main.in(SummaryTable, TrafficPhasesTable), Hidden.in(CampaignTable))
	LeastServed     = number("least_served", UnitShare, "fairness: the least share of its packets that any node got through; a fair network keeps it near `accepted` over `offered`; null if the run is shorter than 20 crossings of the network", Hidden.in(SummaryTable))
	MeasuredPackets = whole("measured_packets", UnitPackets, "arrived in the measured cycles, or later if a recovery held packets back past their end; the rows down to `escaped` describe these", Hidden.in(SummaryTable))

	Latency = delay("latency", "from creation to the tail's arrival, with waiting and resends; percentiles above 2048 are up to 0.1% high", map[string][]option{
		"_mean": {short("latency"), Main.in(SummaryTable, CampaignTable, TrafficPhasesTable), Hidden.in(DesignsTable, DifferencesTable, FoundTable, StandardTable)},
		"_p50":  {short("median"), Main.in(TrafficPhasesTable)},
		"_p99":  {short("p99"), title("99th percentile of latency"), Main.in(SummaryTable, TrafficPhasesTable)},
		"_max":  {Hidden.in(TrafficPhasesTable)},
	})
	SourceWait  = delay("source_wait", "the part of latency before the head last left the source", nil)
	NetworkTime = delay("network_time", "the rest; the means add up to `latency_mean`, and the percentiles do not", nil)

	HopsMean    = estimate("hops_mean", UnitHops, "switches and relays passed", Hidden.in(SummaryTable, CampaignTable))
	TunnelsMean = estimate("tunnels_mean", "", "passages through a relay of a third node", Hidden.in(SummaryTable, CampaignTable))
	TunnelShare = estimate("tunnel_share", UnitShare, "took a tunnel", Hidden.in(SummaryTable, CampaignTable))
	Tunnelled   = whole("tunnelled", UnitPackets, TunnelShare.Meaning, Hidden.in(SummaryTable))
	EscapeShare = estimate("escape_share", UnitShare, "took the escape route", Hidden.in(SummaryTable, CampaignTable))
	Escaped     = whole("escaped", UnitPackets, EscapeShare.Meaning, Hidden.in(SummaryTable))

	ThroughputBound = number("throughput_bound", UnitLoad, "the load at which `bottleneck` is always busy, with the routes at the end; null on a large machine unless the run is long", Hidden.in(SummaryTable))
	Bottleneck      = text("bottleneck", "the link or processor that the routing and traffic load most", Hidden.in(SummaryTable, DesignsTable))

	LinkUtilizationMax        = number("link_utilization_max", UnitShare, "the largest in `links`, and the first link that has it", Hidden.in(SummaryTable))
	BusiestLink               = text("busiest_link", LinkUtilizationMax.Meaning, Hidden.in(SummaryTable))
	SwitchLinkUtilizationMax  = number("switch_link_utilization_max", UnitShare, "over the links between switches, failed ones included", Hidden.in(SummaryTable))
	SwitchLinkUtilizationMean = number("switch_link_utilization_mean", UnitShare, SwitchLinkUtilizationMax.Meaning, Hidden.in(SummaryTable))
	VNSUtilizationMax         = number("vns_utilization_max", UnitShare, "the largest in `vns`", Hidden.in(SummaryTable))
	RelayCycles               = whole("relay_cycles", UnitCycles, "of all processors' time, spares and failed ones included, spent relaying", Hidden.in(SummaryTable))
	RunRelayShare             = RelayShare.plain(RelayCycles.Meaning, Hidden.in(SummaryTable, DesignsTable))
	RelayShareMax             = number("relay_share_max", UnitShare, "the largest in `processors`", Hidden.in(SummaryTable))

	Settled   = yesNo("settled", "routes, packets and protocols came to rest within `run.settle`", Hidden.in(SummaryTable))
	Recovered = yesNo("recovered", "it survives and settled, protocols meet their properties, probes between the nodes arrive, and any workload finished", Main.in(SummaryTable))
	Shortfall = text("shortfall", "why it has not recovered", Hidden.in(SummaryTable))
)

// The columns of the other tables of a run.
var (
	ProbeLoad    = number("load", UnitLoad, "that was tried", Main.in(SaturationTable))
	ProbeVerdict = text("verdict", "`sustained`, `saturated`, `deadlocked`, `undecided` (too near the limit), "+
		"`too short` (beside a packet's life or a burst) or `idle` (no packet can arrive)", Main.in(SaturationTable))
	ProbeCycles = whole("cycles", UnitCycles, "measured; a hopeless probe stops early", Main.in(SaturationTable))

	EventAt         = whole("at", UnitCycles, "when it happened", Main.in(RecoveryTable))
	DetectedCycles  = whole("detected_cycles", UnitCycles, "until its neighbours notice", short("detected"), IfRoom.in(RecoveryTable))
	ReroutedCycles  = whole("rerouted_cycles", UnitCycles, "until the last device has its new routes", short("rerouted"), Main.in(RecoveryTable))
	RecoveryCycles  = whole("recovery_cycles", UnitCycles, "until new servers have started and the last affected packet has arrived too; null if a node stays lost, or packets find no route", short("recovery"), Main.in(RecoveryTable))
	EventDropped    = Dropped.again("because of this event or its change of routes", Main.in(RecoveryTable))
	EventResent     = Resent.again(EventDropped.Meaning, IfRoom.in(RecoveryTable))
	EventLost       = Lost.again("affected ones that never arrived, with those created for a dead sender; one may count in two rows", Main.in(RecoveryTable))
	Detoured        = whole("detoured", UnitPackets, "that took a detour before the routes changed; one may still be dropped", Main.in(RecoveryTable), Hidden.in(CampaignTable))
	ControlFlits    = whole("control_flits", UnitFlits, "that the devices sent to recover, once for each link; where events overlap, the latest is charged", short("control"), Main.in(RecoveryTable), Hidden.in(CampaignTable))
	FailedParts     = text("fail", "the parts that changed", Main.in(RecoveryTable))
	RepairedParts   = text("repair", FailedParts.Meaning, Hidden.in(RecoveryTable))
	TrafficPhase    = text("phase", "`healthy`, `transient` or `damaged`", Main.in(TrafficPhasesTable))
	PhaseTrials     = Trials.again("that had it", Main.in(TrafficPhasesTable))
	PhaseCyclesMean = estimate("cycles_mean", UnitCycles, "its length in one of those", short("cycles"), Main.in(TrafficPhasesTable))

	WindowStart       = whole("cycle", UnitCycles, "the window's start and length", title("time"), Main.in(TimelineTable), Hidden.in(ClocksTable))
	WindowCycles      = ProbeCycles.again(WindowStart.Meaning, Hidden.in(TimelineTable))
	WindowOffered     = Offered.plain("in these cycles", Main.in(TimelineTable, SaturationTable))
	WindowAccepted    = Accepted.plain(WindowOffered.Meaning, Main.in(TimelineTable, SaturationTable))
	WindowGenerated   = Generated.again(WindowOffered.Meaning, Hidden.in(TimelineTable))
	WindowDelivered   = Delivered.again(WindowOffered.Meaning, Main.in(TimelineTable))
	WindowDropped     = Dropped.again(WindowOffered.Meaning, Main.in(TimelineTable))
	WindowLost        = Lost.again(WindowOffered.Meaning, Main.in(TimelineTable))
	WindowTunnelled   = Tunnelled.again(WindowOffered.Meaning, Hidden.in(TimelineTable))
	WindowLatency     = Latency.Mean.plain("of the packets that arrived in them", Main.in(TimelineTable, SaturationTable))
	WindowSourceWait  = SourceWait.Mean.plain(WindowLatency.Meaning, Hidden.in(TimelineTable))
	WindowNetworkTime = NetworkTime.Mean.plain(WindowLatency.Meaning, Hidden.in(TimelineTable))
	WindowHops        = HopsMean.plain(WindowLatency.Meaning, Hidden.in(TimelineTable))
	Backlog           = whole("backlog", UnitPackets, "waiting at their sources at the end, without resends and those that wait for a recovery", Main.in(TimelineTable))
	WindowNodesServed = NodesServed.again("at the end; a processor counts while it has a role and can do its work", Main.in(TimelineTable))
	WindowPerformance = PerformanceAtEnd.again(WindowNodesServed.Meaning, Main.in(TimelineTable))

	Link                = text("link", "the link and the direction", Main.in(LinksTable, DeadlockTable))
	LinkFrom            = text("from", Link.Meaning, Main.in(LinksTable, DeadlockTable))
	LinkTo              = text("to", Link.Meaning, Main.in(LinksTable, DeadlockTable))
	Flits               = whole("flits", UnitFlits, "that passed through it", Main.in(LinksTable, VNSTable))
	LinkUtilization     = number("utilization", UnitShare, "of the cycles in which a flit entered it; of a wide link, the mean of its channels", Main.in(LinksTable))
	VNSName             = text("vns", "its name and size", Main.in(VNSTable))
	Ports               = whole("ports", UnitLinks, VNSName.Meaning, Main.in(VNSTable))
	VNSUtilization      = LinkUtilization.again("the mean and the largest of its outputs", Main.in(VNSTable))
	PortUtilizationMax  = number("port_utilization_max", UnitShare, VNSUtilization.Meaning, Main.in(VNSTable))
	Processor           = text("processor", "its name", Main.in(ProcessorsTable))
	ProcessorReceived   = NodeReceived.again("that it took, for any node", Main.in(ProcessorsTable))
	ProcessorRelay      = RelayCycles.again("spent relaying, and so lost to its own work", Main.in(ProcessorsTable))
	ProcessorRelayShare = RelayShare.plain(ProcessorRelay.Meaning, Main.in(ProcessorsTable))

	FlowSource      = whole("source", "", "the numbers of the nodes", Main.in(FlowsTable))
	FlowDestination = whole("destination", "", FlowSource.Meaning, Main.in(FlowsTable))
	FlowOffered     = number(Offered.Name, UnitRate, "generated, and delivered", Main.in(FlowsTable))
	FlowAccepted    = number(Accepted.Name, UnitRate, FlowOffered.Meaning, Main.in(FlowsTable))
	FlowLatency     = Latency.Mean.plain("of the packets that arrived; null if none did", Main.in(FlowsTable))
	FlowLatencyMax  = Latency.Max.again(FlowLatency.Meaning, Main.in(FlowsTable))

	EventCycle = WindowStart.again(EventAt.Meaning, Main.in(EventsTable))
	EventKind  = text("event", "a `fault`, `repair` or `corruption`; its `detection`, `new routes` and `recovery`; a node's `replacement` or `node lost`; a processor's `lease ends` or `no quorum`; "+
		"a protocol's `host change`, `handover` (with its state), `restart` (without), `stabilized`, `violation` or `halt` (outside its fault assumptions); `job ends`; the `end`", Main.in(EventsTable))
	EventDetail = text("detail", "the parts and nodes concerned", Main.in(EventsTable))

	ClockPhase    = whole("phase", "", "null while the node is not running", Hidden.in(ClocksTable))
	ClockAdvances = whole("advances", "", "its changes of phase so far", Hidden.in(ClocksTable))
	ClockParent   = whole("parent", "", "the node above it in the tree", Hidden.in(ClocksTable))
)

// The columns of route.
var (
	Device       = text("device", "from the sender to the receiver", Main.in(RouteTable))
	HeadArrival  = WindowStart.again("the head's arrival", Main.in(RouteTable))
	RouteLink    = Link.again("by which it came; only where the route passes one of several parallel links", Hidden.in(RouteTable))
	Reachable    = yesNo("reachable", "there is a route", Main.in(JourneyTable))
	RouteLatency = whole("latency", UnitCycles, "until the tail's arrival", Main.in(JourneyTable))
	RouteTunnels = whole("tunnels", "", TunnelsMean.Meaning, title("number of tunnels"), Main.in(JourneyTable))
)

package table

// The columns that describe a machine.
var (
	DamageState = text("state", "`healthy` or `damaged`", Main.in(DamageTable))

	Switches        = whole("switches", "", "as built, spares included", Main.in(MachineTable, DamageTable), Hidden.in(SizingTable))
	Nodes           = whole("nodes", "", Switches.Meaning, Main.in(MachineTable, SizingTable))
	Processors      = whole("processors", "", Switches.Meaning, short("procs"), Main.in(MachineTable))
	VNSUnits        = whole("vns", "", Switches.Meaning, Main.in(MachineTable))
	InnerNetworks   = whole("inner_networks", "", Switches.Meaning, short("inner"), Hidden.in(MachineTable))
	Links           = whole("links", "", Switches.Meaning, Main.in(MachineTable))
	SwitchLinks     = whole("switch_links", "", "links between two switches", short("switch links"), Hidden.in(MachineTable), Main.in(DamageTable))
	SwitchDegreeMax = whole("switch_degree_max", UnitLinks, "the most at one device of the kind, counting all its links; 0 if there is no such device",
		short("sw deg"), Main.in(MachineTable, DesignsTable, FoundTable, StandardTable, SizingTable))
	VNSDegreeMax  = whole("vns_degree_max", UnitLinks, SwitchDegreeMax.Meaning, short("vns deg"), Main.in(MachineTable, DesignsTable, FoundTable, StandardTable))
	ProcDegreeMax = whole("proc_degree_max", UnitLinks, SwitchDegreeMax.Meaning, short("proc deg"), Main.in(MachineTable, DesignsTable, FoundTable, StandardTable))

	DegreeMin    = whole("degree_min", UnitLinks, "from one switch to other switches", Hidden.in(MachineTable, DamageTable))
	DegreeMean   = number("degree_mean", UnitLinks, DegreeMin.Meaning, Hidden.in(MachineTable, DamageTable))
	DegreeMax    = whole("degree_max", UnitLinks, DegreeMin.Meaning, title("most links from a switch to switches"), Hidden.in(MachineTable, DamageTable))
	Diameter     = whole("diameter", UnitHops, "between different switches", title("healthy diameter"), Hidden.in(MachineTable), Main.in(DamageTable))
	MeanDistance = number("mean_distance", UnitHops, Diameter.Meaning, short("distance"), title("healthy mean distance"),
		Hidden.in(MachineTable), Main.in(DamageTable, FoundTable, StandardTable))
	TerminalDiameter   = whole("terminal_diameter", UnitHops, "between the switches of different terminals; 0 for two at one switch", short("terminal diameter"), Hidden.in(MachineTable, DamageTable))
	TerminalDistance   = number("terminal_distance", UnitHops, "the mean of the same", short("terminal distance"), title("healthy mean distance between terminals"), Hidden.in(MachineTable, DamageTable))
	VertexConnectivity = whole("vertex_connectivity", "", "the fewest switches whose loss splits the others", short("connectivity"), Hidden.in(MachineTable), Main.in(DamageTable))
	EdgeConnectivity   = whole("edge_connectivity", UnitLinks, "the fewest whose loss splits the switches", Hidden.in(MachineTable, DamageTable))
	Bisection          = whole("bisection_upper_bound", UnitLinks, "across the best cut into halves that was found", short("bisection<="), Hidden.in(MachineTable), Main.in(DamageTable))
	Pieces             = whole("pieces", "", "connected pieces of the graph", Hidden.in(MachineTable), Main.in(DamageTable))
	Islands            = whole("islands", "", "those pieces, joined by tunnels if the routing takes them", Hidden.in(MachineTable), Main.in(DamageTable))

	Cost = number("cost", UnitCost, "of all parts and ports",
		Main.in(MachineTable, DesignsTable, MechanismsTable, FoundTable, StandardTable, SizingTable), IfRoom.in(CampaignTable), Hidden.in(DifferencesTable))
	Survives           = yesNo("survives", "on paper, every node can be served at `campaign.min_speed` after all scripted faults; may be null under a routing that knows of no faults", Hidden.in(MachineTable, SummaryTable))
	NodesServed        = whole("nodes_served", UnitNodes, "after all scripted faults; in a run, an island without a quorum serves nothing", short("served"), Hidden.in(MachineTable, SummaryTable))
	SlowestShare       = number("slowest_share", "", "the least share of its demand that a node gets after all scripted faults; spares can take it past 1", short("slowest"), title("share of its demand that the slowest node gets"), Hidden.in(MachineTable))
	PerformanceHealthy = number("performance_healthy", UnitP, "without faults", speed, short("healthy"), Hidden.in(MachineTable), Main.in(NodesTable))
	PerformanceAtEnd   = number("performance", UnitP, NodesServed.Meaning, speed, Hidden.in(MachineTable, SummaryTable), Main.in(NodesTable))

	SwitchesDamaged           = damaged(Switches)
	SwitchLinksDamaged        = damaged(SwitchLinks)
	DegreeMinDamaged          = damaged(DegreeMin)
	DegreeMeanDamaged         = damaged(DegreeMean)
	DegreeMaxDamaged          = damaged(DegreeMax)
	DiameterDamaged           = damaged(Diameter, title("damaged diameter"))
	MeanDistanceDamaged       = damaged(MeanDistance, title("damaged mean distance"))
	TerminalDiameterDamaged   = damaged(TerminalDiameter)
	TerminalDistanceDamaged   = damaged(TerminalDistance)
	VertexConnectivityDamaged = damaged(VertexConnectivity)
	EdgeConnectivityDamaged   = damaged(EdgeConnectivity)
	BisectionDamaged          = damaged(Bisection)
	PiecesDamaged             = damaged(Pieces)
	IslandsDamaged            = damaged(Islands)

	Degree           = whole("degree", UnitLinks, "to other switches, in the healthy graph", short("links to switches"), Main.in(DegreesTable))
	SwitchesOfDegree = Switches.again("that have so many", Main.in(DegreesTable))
)

// DamagedSuffix marks a figure of the graph that is left after the scripted faults.
const DamagedSuffix = "_damaged"

func damaged[T Value](c Typed[T], options ...option) Typed[T] {
	c.Name, c.Short, c.Title = c.Name+DamagedSuffix, "", ""
	return c.again("among the switches that work after all scripted faults", append(options, Hidden.in(MachineTable))...)
}

// wired and wiredHidden place a column of the paper's Table 1.
func wired(d *declaration) {
	Main.in(WiringTable, LargestNodeTable)(d)
	Hidden.in(DesignsTable)(d)
}

func wiredHidden(d *declaration) { Hidden.in(WiringTable, LargestNodeTable, DesignsTable)(d) }

// The columns that describe a node.
var (
	Node         = whole("node", "", "the node's number", Main.in(NodesTable, VNSTable, ProcessorsTable), wired, Hidden.in(ClocksTable))
	Codes        = text("codes", "the names of its switches; in CSV each begins with `switch/`", Main.in(NodesTable))
	Servers      = text("servers", "the processors that serve it; empty if it is lost", Main.in(NodesTable))
	NodeSent     = whole("sent", UnitPackets, "`run` only: those that arrived in the measured cycles", Main.in(NodesTable))
	NodeReceived = whole("received", UnitPackets, NodeSent.Meaning, Main.in(NodesTable))

	Layout             = text("layout", "the node's own", Main.in(WiringTable), Hidden.in(LargestNodeTable, DesignsTable))
	NodeProcessors     = whole("N", "", "its processors, switches and VNS units", wired)
	NodeSwitches       = whole("K", "", NodeProcessors.Meaning, wired, Hidden.in(NodesTable))
	NodeVNSUnits       = whole("M", "", NodeProcessors.Meaning, wired)
	ProcSwitchLinks    = whole("proc_switch_links", UnitLinks, "row 1", short("proc~sw"), wired)
	VNSMin             = whole("vns_min", "", "row 2", short("min M"), wired)
	ProcVNSLinks       = whole("proc_vns_links", UnitLinks, "row 3", short("proc~vns"), wired)
	VNSSwitchLinks     = whole("vns_switch_links", UnitLinks, "row 4", short("vns~sw"), wired)
	VNSDegree          = whole("vns_degree", UnitLinks, "row 5: within the node only", short("own vns deg"), wired)
	SwitchDegreeGrowth = whole("switch_degree_growth", UnitLinks, "row 6: added to one of its switches", short("added sw deg"), wired)
	IndependentRouting = yesNo("independent_routing", "row 7", short("indep"), wired)
	AccessDelay        = text("access_delay", "row 8: x over a link, y through a VNS", short("delay"), wired)
	AccessCycles       = whole("access_cycles", UnitCycles, "row 8 with the network's delays", wiredHidden)
	CostMin            = number("cost_min", UnitCost, "row 9", short("cost"), wired)
	FaultTolerance     = whole("fault_tolerance", "", "row 10 as the paper defines it, which is not a minimum cut", short("tol"), wired)
	ConnectionCut      = whole("connection_cut", UnitParts, "the true minimum cuts of the healthy machine", short("cut"), wired)
	MinCut             = whole("min_cut", UnitParts, ConnectionCut.Meaning, short("min cut"), Main.in(WiringTable))
	InnerLinks         = whole("inner_links", UnitLinks, "between its own processors", wiredHidden)
	InnerPorts         = whole("inner_ports", UnitLinks, "of its inner network", wiredHidden)
	OuterLinks         = whole("outer_links", UnitLinks, "to other nodes, for tunnels and backups", wiredHidden)
	VNSPorts           = whole("vns_ports", UnitLinks, "the most at one of its VNS units, outer links included", wiredHidden)
)

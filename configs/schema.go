package configs

import (
	"math"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/verify"
)

// settings is what the keys of one point give.
type settings struct {
	faults.Experiment
	tracePath                             string // or that of the flows
	shownGraph, shownTrace, shownSchedule string // the paths, for the resolved configuration
}

// bareSchema is for looking up the names of keys.
func bareSchema() section { return schema(new(settings), new(catalogue)) }

// schema declares every key of the experiment file. A key's type and choices are those of its field, and its default
// is what the field holds. Keys are read in this order, so a key that depends on another stands below it.
func schema(e *settings, known *catalogue) section {
	return schemaWith(e, known, func(string) bool { return true })
}

// schemaWith leaves some large sections empty unless they are needed, since a sweep declares the keys anew for each point.
func schemaWith(e *settings, known *catalogue, needs func(name string) bool) section {
	ifNeeded := func(name string, keys func() section, help string) *key {
		if !needs(name) {
			return custom(name, section(nil), help)
		}
		return custom(name, keys(), help)
	}
	return section{
		field("name", &e.Name, "a title above the tables").nullable(),
		field("seed", &e.Seed, "decides every random choice; from 0 to 2^64 - 1"),
		custom("sizing", sizingKeys(&e.Sizing), "a number of terminals, to which the topology is sized"),
		custom("topology", topologyKeys(e, known), "the graph of switches"),
		custom("nodes", nodeKeys(&e.Nodes), "how each virtual node is wired, and what protects it"),
		custom("costs", costKeys(&e.Costs), "the prices of parts, in any one unit"),
		custom("network", networkKeys(&e.Network, known), "routing, switching and delays"),
		custom("traffic", trafficKeys(e), "the packets that nodes send"),
		ifNeeded("workload", func() section { return workloadKeys(e) }, "an application, which runs until it ends; see [workloads.md](workloads.md)"),
		field("protocols", &e.Protocols, "the distributed algorithms that run on the nodes"),
		custom("run", runKeys(e), "the length of a run"),
		field("faults", &e.Script, "a list of scripted events, which apply in `run` and in every trial of a campaign"),
		ifNeeded("campaign", func() section { return campaignKeys(&e.Campaign) }, "random faults, over many trials"),
		ifNeeded("verify", func() section { return verifyKeys(&e.Verify) }, "the bounds of the model checker"),
		ifNeeded("optimize", func() section { return optimizeKeys(&e.Optimize) }, "the search for designs"),
		custom(keyCases, topLevelOnly{}, "named designs, each a set of changes to the rest of the file"),
		custom(keySweep, topLevelOnly{}, "keys that take several values"),
	}
}

func topologyKeys(e *settings, known *catalogue) section {
	t := &e.Topology
	reads := func(key topology.Keys) condition { return when("kind", &t.Kind, known.reading(key)...) }
	sized := func() bool { return e.choosesKeys(known) }
	return section{
		custom("kind", choice[topology.Kind]{field: &t.Kind, choices: known.reading(0)}, "the family of the graph"),
		field("rank", &t.Rank, "digits in a switch's code, dimensions of a hypercube, or levels of a fat tree").only(reads(Rank)),
		custom("digits", codeDigits{t}, "the alphabet of the codes: two or more different whole numbers").only(reads(topology.ReadsAlphabet)),
		custom("base", codeBase{t}, "a code's number is read in this base; any whole number but 0").only(reads(topology.ReadsAlphabet)),
		field("radix", &t.Radix, "values of a digit; k of a fat tree; q of a Slim Fly").requiredUnless(sized).only(reads(Radix)),
		custom("size", &gridSize{numbers[int]{list: &t.Size}, &t.Kind}, "the sides of a grid, as `[8, 8]` or `8x8`; the switches of a ring; `[a, h]` of a dragonfly").
			requiredUnless(sized).only(reads(Size)),
		field("switches", &t.Switches, "how many there are").requiredUnless(sized).only(reads(topology.ReadsSwitches)),
		field("degree", &t.Degree, "links from each switch to others").requiredUnless(sized).only(reads(topology.ReadsDegree)),
		field("terminals", &t.Terminals, "nodes at each switch that has any; by default 1, or `radix` in a fat tree").nullable().within(1, topology.MaxTerminalsEach),
		custom("path", filePath{&t.Path, &e.shownGraph}, "a graph file").required().only(reads(Path)),
		field("format", &t.Format, "the file's format; by default from its extension").nullable().only(reads(topology.ReadsFormat)),
		field("weights", &t.Weights, "what a link's weight means; the default depends on the format").nullable().only(reads(topology.ReadsWeights)),
		field("directed", &t.Directed, "`false` reads an arc with no reverse as a two-way link; `true` takes every entry for an arc").
			nullable().only(reads(topology.ReadsDirected)),
	}
}

func nodeKeys(n *virtualnode.Spec) section {
	unpooled := lacking("pool", &n.Pool)
	tunnels := when("artificial_tunnels", &n.ArtificialTunnels, virtualnode.SwitchTunnels, virtualnode.NodeTunnels)
	return section{
		field("layout", &n.Layout, "how a node's processors reach its switches"),
		field("vns", &n.VNS, "VNS units per node; by default 2 in `switched-advanced`, otherwise 1; `direct` and `simple` ignore it, with a note").
			nullable().within(1, virtualnode.MaxVNS),
		field("spares", &n.Spares, "processors per node beyond one for each switch").within(0, virtualnode.MaxSpares),
		field("virtualize", &n.Virtualize, "`conflicting` wires each node with a single switch as `direct`"),
		field("inner_links", &n.InnerLinks, "joins each node's own processors pairwise"),
		field("inner_network", &n.InnerNetwork, "joins them by a crossbar, in each node that has several"),
		field("pool", &n.Pool, "small nodes form pools of so many switches, which then decide the tunnels and backups").within(0, virtualnode.MaxPool),
		field("artificial_tunnels", &n.ArtificialTunnels, "the kind of tunnel that is added between pairs of nodes").only(unpooled),
		field("tunnel_pairs", &n.TunnelPairs, "those pairs, such as `[[2, -2]]`; by default derived from the graph").nullable().only(unpooled, tunnels),
		custom("backups", backups{&n.Backups}, "other nodes' processors that can serve a node, such as `{3: [proc/1(0)]}`").only(unpooled),
		field("replacement", &n.Replacement, "whether a backup leaves its own node, serves both, is shared as the slowest node needs, or is not used"),
		field("overrides", &n.Overrides, "the keys of single nodes, such as `{-1: {layout: simple, spares: 2}}`"),
	}
}

// overrideKeys declares an entry of nodes.overrides.
func overrideKeys(o *virtualnode.Override) section {
	const help = "for this node"
	return section{
		field("layout", &o.Layout, help).nullable(),
		field("vns", &o.VNS, help).nullable(),
		field("spares", &o.Spares, help).nullable(),
		field("inner_links", &o.InnerLinks, help).nullable(),
		field("inner_network", &o.InnerNetwork, help).nullable(),
	}
}

func costKeys(c *virtualnode.Costs) section {
	price := func(name string, p *float64, help string) *key {
		return field(name, p, help).within(0, virtualnode.MaxPrice)
	}
	return section{
		price("link", &c.Link, "a link"),
		price("port", &c.Port, "each port of a switch, a VNS or an inner network"),
		price("vns", &c.VNS, "a VNS"),
		price("inner", &c.InnerNetwork, "an inner network"),
		price("switch", &c.Switch, "a switch"),
		price("proc", &c.Processor, "a processor"),
		price("proc_port", &c.ProcessorPort, "each port of a processor"),
		price("crosspoint", &c.Crosspoint, "each of the n(n-1)/2 pairs of ports of a switch, a VNS or an inner network"),
	}
}

func networkKeys(n *switchnet.Config, known *catalogue) section {
	const hop, delay = float64(switchnet.MaxHopCycles), float64(switchnet.MaxDelay)
	distributed := when("recovery", &n.Recovery, switchnet.Distributed)
	return section{
		custom("routing", choice[switchnet.Routing]{field: &n.Routing, choices: known.routings},
			"`tunnel` takes the fewest tunnels and then the least delay; `shortcut` takes the least delay; `adaptive` and `ugal` read credits"),
		field("shortcuts", &n.Shortcuts, "take tunnels wherever they are faster, and not only where nothing else works").
			only(when("routing", &n.Routing, switchnet.Adaptive, switchnet.Valiant, switchnet.UGAL)),
		field("deadlock_avoidance", &n.DeadlockAvoidance, "under `none`, a run may end in a deadlock"),
		field("delivery", &n.Delivery, "`balanced` spreads packets over a node's servers; `nearest` takes the closest"),
		field("switching", &n.Switching, "the flow control"),
		field("router", &n.Router, "the model of the router").only(when("switching", &n.Switching, switchnet.Wormhole)),
		field("virtual_channels", &n.VirtualChannels, "buffers at every input; most routings need 2 to avoid deadlock").
			within(1, switchnet.MaxVirtualChannels),
		field("buffer_flits", &n.BufferFlits, "the size of each buffer; except under `wormhole`, it must hold a whole packet").within(1, switchnet.MaxFlits),
		field("flit_bytes", &n.FlitBytes, "what a flit carries of the messages of workloads and protocols").within(1, switchnet.MaxFlitBytes),
		field("link_cycles", &n.LinkCycles, "the delay of a link").within(1, hop),
		field("switch_cycles", &n.SwitchCycles, "the delay of a switch").within(0, hop),
		field("vns_cycles", &n.VNSCycles, "the delay of a VNS").within(0, hop),
		field("inner_cycles", &n.InnerCycles, "the delay of an inner network").within(0, hop),
		field("processor_cycles", &n.ProcessorCycles, "the delay of a processor that relays").within(0, hop),
		field("cycles_per_doubling", &n.CyclesPerDoubling, "what a switch, a VNS or an inner network adds to its delay past 8 ports, again past 16, and so on").
			within(0, float64(switchnet.MaxDoublingCycles)),
		field("flit_error_rate", &n.FlitErrorRate, "the chance that a link damages a flit; it then [sends the packet again](network.md#damaged-packets)").within(0, 1),
		field("detection_cycles", &n.DetectionCycles, "until neighbours notice a fault or a repair").within(0, delay),
		field("retry_cycles", &n.RetryCycles, "the least until a source resends a dropped packet").within(1, delay),
		field("recovery", &n.Recovery, "`distributed`: the devices recover by themselves, over the links; `instant` is the ideal bound"),
		field("detours", &n.Detours, "a device steers round a fault as soon as it notices it"),
		field("route_cycles", &n.RouteCycles, "for a device to compute its routes; by default one for each link of the machine").
			auto().within(0, float64(switchnet.MaxRouteCycles)).only(distributed),
		field("lease_cycles", &n.LeaseCycles, "for which a processor goes on serving without word of a quorum; by default the longer of `route_cycles` and two epochs").
			auto().within(1, float64(switchnet.MaxRouteCycles)).only(distributed),
	}
}

const maxCycle = float64(switchnet.MaxCycle)

func trafficKeys(e *settings) section {
	t := &e.Traffic
	generated := unless("pattern", &t.Pattern, switchnet.Traced)
	patterned := unless("pattern", &t.Pattern, switchnet.Traced, switchnet.Flows)
	hot := when("pattern", &t.Pattern, switchnet.Hotspot)
	return section{
		custom("pattern", choice[switchnet.Pattern]{&t.Pattern, switchnet.Patterns(), patternSpellings}, "where packets go"),
		custom("load", offeredLoad{&e.Experiment}, "flits offered per terminal per cycle; `saturation` searches for the highest load that the network sustains. "+
			"Under `flows` it has no default, and scales all rates to this mean").
			within(0, 1).only(generated),
		custom("packet_flits", packetSizes{t}, "the size of a packet; or equally common sizes, `[1, 5]`; or sizes with weights, `{1: 3, 5: 1}`. "+
			"`route` takes the most common, and the smallest of those").within(1, switchnet.MaxFlits),
		field("include_self", &t.IncludeSelf, "whether a node also sends to itself").only(patterned),
		custom("hotspots", &numbers[topology.Node]{list: &t.Hotspots}, "the nodes that get extra packets; by default node 0").only(hot),
		field("hotspot_share", &t.HotspotShare, "the share of packets that is aimed at them").within(0, 1).only(hot),
		field("burst_cycles", &t.BurstCycles, "the mean length of a burst, from 1 to 10^9, or 0 for steady traffic").only(patterned),
		field("burst_load", &t.BurstLoad, "the load within a burst, from `load` to 1").only(patterned, with("burst_cycles", &t.BurstCycles)),
		custom("flows", filePath{&e.tracePath, &e.shownTrace}, "a file of sources, destinations and rates").required().only(when("pattern", &t.Pattern, switchnet.Flows)),
		custom("trace", filePath{&e.tracePath, &e.shownTrace}, "a file of packets").required().only(when("pattern", &t.Pattern, switchnet.Traced)),
	}
}

var patternSpellings = map[switchnet.Pattern]switchnet.Pattern{
	"neighbor": switchnet.Neighbour, "bitrev": switchnet.BitReverse, "bit-reversal": switchnet.BitReverse,
}

func runKeys(e *settings) section {
	r := &e.Run
	return section{
		field("warmup", &r.Warmup, "cycles before measuring starts").within(0, maxCycle),
		field("cycles", &r.Cycles, "measured cycles").within(1, maxCycle),
		field("window", &r.Window, "cycles per row of the `timeline` table; setting it asks for that table").nullable().within(0, maxCycle),
		field("settle", &r.Settle, "the most cycles that a trial runs on to recover; by default 50,000 plus twice the longest that new routes can take").
			auto().within(0, maxCycle),
	}
}

// eventKeys declares an item of faults.
func eventKeys(e *faults.Event) section {
	return section{
		field("at", &e.At, "the cycle, counted from the start of the warm-up; it must lie within the run"),
		custom("fail", partNames{&e.Fail}, "parts that fail, such as `[proc/3, switch/00, vns/1, switch/TT~switch/0T]`"),
		custom("repair", partNames{&e.Repair}, "parts that work again"),
		custom("corrupt", corruption{e}, "the nodes whose protocol state is scrambled"),
	}
}

func verifyKeys(v *verify.Options) section {
	recovers := when("subject", &v.Subject, verify.Recovery)
	return section{
		field("subject", &v.Subject, "what is explored: each protocol, or the machine's own recovery from faults"),
		field("faults", &v.Faults, "the most times that a device or link fails in one execution").within(0, 1000).only(recovers),
		field("repairs", &v.Repairs, "the most times that one works again").within(0, 1000).only(recovers),
		field("lease", &v.Lease, "`false` removes the leases, to show what they prevent").only(recovers),
		field("scheduler", &v.Scheduler, "which nodes move in one step: any one, any set, or all that can"),
		field("fairness", &v.Fairness, "under `weak`, an endless execution counts only if each task that stays enabled gets a step"),
		field("max_states", &v.MaxStates, "past this, the search is incomplete").within(1, verify.MaxStates),
		field("max_megabytes", &v.MaxMegabytes, "the most MiB of states and steps; a search in shared memory may always take 2,048").
			within(1, verify.MaxBytes>>20),
		field("queue", &v.Queue, "the most messages in one channel").within(1, 1000),
		field("channel_faults", &v.ChannelFaults, "the most messages that are lost or repeated in one execution").within(0, 1000),
		field("crashes", &v.Crashes, "the most times that nodes restart empty in one execution").within(0, 1000),
		field("form", &v.Form, "how `phase-sync` and `stable-leader` are explored: their rules alone, or the code that runs on the hardware"),
		field("window", &v.Window, "for those two under `form: messages`, the messages that a channel holds; any more are lost").
			within(1, verify.MaxWindow),
		field("corrupted_starts", &v.CorruptedStarts, "for those two under `form: messages`, the corrupted states to start from, drawn by `seed`").
			within(0, verify.MaxCorruptedStarts),
	}
}

func optimizeKeys(o *faults.OptimizeOptions) section {
	return section{
		field("objective", &o.Objective, "the least `failure_probability`, the highest `performance_mean`, or the least `mean_distance` and then the least failure"),
		field("rewire", &o.Rewire, "choose the links between switches too; the switches keep their names and nodes"),
		field("budget", &o.Budget, "the highest cost; without it, the search traces the whole front").nullable().within(0, math.Inf(1)),
		field("max_degree", &o.MaxDegree, "the most links at one switch, those to processors and VNS units included").nullable().within(1, math.Inf(1)),
		field("max_proc_degree", &o.MaxProcDegree, "the most links at one processor").nullable().within(1, math.Inf(1)),
		field("max_vns_degree", &o.MaxVNSDegree, "the most links at one VNS").nullable().within(1, math.Inf(1)),
		field("max_distance", &o.MaxDistance, "the highest mean distance, in hops between switches; under `rewire`, by default that of `topology`").nullable().within(1, math.Inf(1)),
		field("layouts", &o.Layouts, "the layouts that a node may have"),
		field("max_vns", &o.MaxVNS, "the most VNS units in a node").within(1, faults.MaxPerNode),
		field("max_spares", &o.MaxSpares, "the most spares in a node").within(0, faults.MaxPerNode),
		field("max_backups", &o.MaxBackups, "the most backups of a node").within(0, faults.MaxPerNode),
		field("max_tunnels", &o.MaxTunnels, "the most artificial tunnels at a node").within(0, faults.MaxPerNode),
		field("tunnels", &o.Tunnels, "the kinds of artificial tunnel to choose from; a design may always have none"),
		field("effort", &o.Effort, "scales the steps of the search").within(faults.MinEffort, 1000),
		field("designs", &o.Designs, "the most designs to report").within(1, 100),
	}
}

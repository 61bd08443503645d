package study

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/saturation"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func grid(kind topology.Kind, size ...int) faults.Experiment {
	e := faults.DefaultExperiment()
	e.Topology, e.Nodes.Layout, e.Run.Cycles = topology.Spec{Kind: kind, Size: size}, virtualnode.Direct, 2000
	return e
}

// jamming is a ring that soon deadlocks.
func jamming() faults.Experiment {
	e := grid(topology.Ring, 16)
	e.Network.DeadlockAvoidance, e.Network.VirtualChannels, e.Network.BufferFlits = switchnet.NoAvoidance, 1, 5
	e.Traffic.Load, e.Campaign.Trials = 0.8, 8
	return e
}

func traced(e faults.Experiment, trace ...switchnet.TracePacket) faults.Experiment {
	e.Traffic.Pattern, e.Traffic.Trace, e.Run.Warmup, e.Run.Cycles = switchnet.Traced, trace, 0, 100
	return e
}

func expectNotes(t *testing.T, tables table.Set, want ...string) {
	t.Helper()
	notes := tables.Find("notes")
	var got []string
	for i := range notes.Rows {
		got = append(got, notes.Cell(i, "key").String()+": "+notes.Cell(i, "note").String())
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("the notes are %q, want %q", got, want)
	}
}

func TestTwoPacketsOnALineGiveFiguresThatCanBeWorkedOut(t *testing.T) {
	// Each passes 4 links and 3 switches: 4 + 6 + 4 cycles. The second waits for the first to leave.
	tables := must(Run(t.Context(), alone(traced(grid(topology.Mesh, 3), switchnet.TracePacket{To: 2}, switchnet.TracePacket{To: 2})), Options{}))
	expect(t, tables[0], "latency_mean: 16.5", "latency_p50: 14", "latency_p90: 19", "latency_max: 19",
		"source_wait_mean: 2.5", "source_wait_max: 5", "network_time_mean: 14", "network_time_p99: 14", "hops_mean: 3",
		"tunnel_share: 0", "link_utilization_max: 0.1", "busiest_link: switch/0~switch/1", "switch_link_utilization_mean: 0.05",
		"vns_utilization_max: -", "relay_share: 0", "steady: -")
	expect(t, tables.Find("links"), "flits: 10 0 10 0 0 10 0 0 10 0",
		"from: switch/0 switch/1 switch/1 switch/2 switch/0 proc/0(0) switch/1 proc/1(0) switch/2 proc/2(0)")
	expect(t, tables.Find("processors"), "received: 0 0 2")
	expectNotes(t, tables)
}

func TestATunnelTakesTheTimeOfItsRelay(t *testing.T) {
	// Only node -1 joins switches TT and 0T to the others.
	e := traced(faults.DefaultExperiment(), switchnet.TracePacket{From: -3, To: 2})
	e.Script = []faults.Event{{Fail: strings.Fields(
		"switch/TT~switch/T0 switch/TT~switch/T1 switch/TT~switch/1T switch/0T~switch/T0 switch/0T~switch/T1 switch/0T~switch/00 switch/0T~switch/10")}}
	tables := must(Run(t.Context(), byLayout(e, virtualnode.Simple, virtualnode.Hybrid), Options{}))
	expect(t, tables[0], "hops_mean: 5 5", "tunnels_mean: 1 1", "tunnel_share: 1 1",
		"relay_cycles: 15 0", "relay_share_max: 0.15 0", fmt.Sprint("relay_share: ", 15.0/900, " 0"), "vns_utilization_max: - 0.0125")
	expect(t, tables.Find("vns"), "node: -3 -2 -1 0 1 2 3", "flits: 0 0 5 0 0 0 0", "ports: 2 2 4 2 4 2 2", "port_utilization_max: 0 0 0.05 0 0 0 0")
}

func TestUniformTrafficLoadsAMeshAsItsFormulaSays(t *testing.T) {
	// Under dimension-order routing, a packet crosses (k - 1/k)/3 links in each dimension, and the middle ones carry k/4 of the load.
	e := grid(topology.Mesh, 4, 4)
	e.Network.Routing, e.Traffic.IncludeSelf, e.Traffic.Load, e.Run.Cycles = switchnet.DimensionOrder, true, 0.3, 50_000
	e.Campaign.Parts, e.Campaign.Trials = nil, 2
	run, campaign := must(Run(t.Context(), alone(e), Options{}))[0], must(Campaign(t.Context(), alone(e), Options{}))[0]
	for name, want := range map[string]float64{"hops_mean": 3.5, "switch_link_utilization_mean": 0.3 * 16 * 2.5 / 48, "switch_link_utilization_max": 0.31} {
		if got := run.Cell(0, name).Float(); math.Abs(got/want-1) > 0.04 {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	for _, got := range []*table.Table{run, campaign} {
		value := func(name string) float64 { return got.Cell(0, name).Float() }
		if math.Abs(value("source_wait_mean")+value("network_time_mean")-value("latency_mean")) > 1e-9 || math.Abs(value("hops_mean")-3.5) > 0.03 {
			t.Errorf("%s: %v", got.Name, got.Rows[0])
		}
	}
}

func TestLargeTablesOfPartsComeOnlyOnRequest(t *testing.T) {
	e := grid(topology.Torus, 30, 30)
	e.Run.Warmup, e.Run.Cycles, e.Traffic.Load, e.Run.Settle = 0, 1, 0, 0
	two := slices.Concat(alone(e), alone(e))
	if one := must(Run(t.Context(), alone(e), Options{})).Find("links"); len(one.Rows) != 5400 || !one.Detail {
		t.Errorf("%d rows", len(one.Rows))
	}
	if got := must(Run(t.Context(), two, Options{})).Names(); slices.Contains(got, "links") || !slices.Contains(got, "processors") {
		t.Errorf("%v", got)
	}
	if rows := len(must(Run(t.Context(), two, Options{Table: "links"})).Find("links").Rows); rows != 10_800 {
		t.Errorf("%d rows", rows)
	}
}

func TestEveryTableComesWhenItIsAskedFor(t *testing.T) {
	for command, names := range map[string][]string{
		"inspect": table.Inspect.TableNames(), "route": table.Route.TableNames(), "run": table.Run.TableNames(), "campaign": table.Campaign.TableNames(), "replay": table.Replay.TableNames(),
	} {
		e := busy(6)
		e.Nodes.Layout, e.Protocols = virtualnode.Direct, nil
		for _, name := range names {
			got := must(commands[command](t.Context(), alone(e), Options{Table: name})).Names()
			if inOrder := slices.DeleteFunc(slices.Clone(names), func(n string) bool { return !slices.Contains(got, n) }); !slices.Contains(got, name) ||
				!slices.Equal(got, append(inOrder, "notes")) {
				t.Errorf("%s gives %v when asked for %s", command, got, name)
			}
		}
	}
}

func TestADeadlockIsAResult(t *testing.T) {
	tables := must(Run(t.Context(), alone(jamming()), Options{}))
	summary, cycle := tables[0], tables.Find("deadlock")
	expect(t, summary, "outcome: deadlocked", "recovered: false", "measured_cycles: 0", "accepted: -", "latency_mean: -", "latency_max: -",
		"link_utilization_max: -", "relay_cycles: -", "relay_share: -", "deadlock_cycle: "+summary.Cell(0, "cycles_run").String())
	for i := range 16 {
		if len(cycle.Rows) != 16 || cycle.Cell(i, "to") != cycle.Cell((i+1)%16, "from") {
			t.Fatalf("%v", cycle.Rows)
		}
	}
	safe := jamming()
	safe.Network.DeadlockAvoidance, safe.Network.VirtualChannels, safe.Campaign.Parts = switchnet.AutoAvoidance, 2, nil
	jams := jamming()
	jams.Campaign.Parts = nil
	expect(t, must(Campaign(t.Context(), slices.Concat(alone(jams), alone(safe)), Options{}))[0],
		"deadlocked_share: 1 0", "saturated_share: 0 1", "survived: 8 8", "recovered: 0 8", "findings: 8 0")
}

func TestTheSaturationLoadComesWithItsProbesAndCaveats(t *testing.T) {
	jams, lossy := jamming(), grid(topology.Mesh, 4)
	jams.FindSaturation, lossy.FindSaturation = true, true
	lossy.Traffic.Pattern, lossy.Script = switchnet.Complement, []faults.Event{{At: 1500, Fail: []string{"proc/0"}}}
	lossy.Traffic.PacketFlits = 1
	points := slices.Concat(alone(jams), alone(lossy))
	tables := must(Run(t.Context(), points, Options{Workers: 1}))
	if !reflect.DeepEqual(tables, must(Run(t.Context(), points, Options{Workers: 2}))) {
		t.Error("the workers matter")
	}
	expectNotes(t, tables, "traffic.load: some probes deadlocked", "traffic.load: 50% of the packets are lost", "traffic.load: the saturation load is that")
	probes, found := tables.Find("saturation"), 0
	for i := range probes.Rows {
		for _, bound := range [][2]string{{"saturation_load", "sustained"}, {"saturation_load_high", "deadlocked"}} {
			if probes.Cell(i, "load") == tables[0].Cell(0, bound[0]) && probes.Cell(i, "verdict").String() == bound[1] {
				found++
			}
		}
	}
	if found < 2 {
		t.Errorf("the bounds are not among the probes %v", probes.Rows)
	}
}

func TestASearchThatFindsNoLoadGivesNoThroughput(t *testing.T) {
	idle, bursty := grid(topology.Mesh, 1), grid(topology.Mesh, 4)
	idle.FindSaturation, bursty.FindSaturation, bursty.Traffic.BurstCycles = true, true, 1e8
	tables := must(Run(t.Context(), slices.Concat(alone(idle), alone(bursty)), Options{}))
	expect(t, tables[0], "saturation_load: - -", "accepted: - -")
	expectNotes(t, tables, "traffic.pattern: 1 of the 1", "traffic.load: no packet can arrive", "traffic.load: the probes were too short beside")
}

func TestACollapsePastSaturationGetsANote(t *testing.T) {
	r := &faults.Result{Saturation: &faults.Saturation{Load: table.Estimate{Value: 0.5, Low: 0.5, High: 0.51}, Probes: []saturation.Probe{
		{Load: 1, Verdict: saturation.Overloaded, Cycles: 100, Tally: switchnet.Tally{AcceptedFlits: 270}},
		{Load: 0.5, Verdict: saturation.Sustained, Cycles: 1000, Tally: switchnet.Tally{AcceptedFlits: 4500}},
	}}}
	p, err := faults.NewPlan(faults.DefaultExperiment())
	if err != nil {
		t.Fatal(err)
	}
	if notes := r.Saturation.Notes(p); len(notes) != 1 || !strings.Contains(notes[0].Text, "to 0.3 at load 1") {
		t.Errorf("%v", notes)
	}
	if r.Saturation.Probes[0].Tally.AcceptedFlits = 440; r.Saturation.Notes(p) != nil {
		t.Errorf("%v", r.Saturation.Notes(p))
	}
}

func TestTrafficThatIsNotOfferedGetsANote(t *testing.T) {
	e := grid(topology.Mesh, 3, 3)
	e.Traffic.Pattern, e.Campaign.Trials, e.Campaign.Parts = switchnet.Transpose, 1, nil
	for _, command := range []string{"run", "campaign"} {
		expectNotes(t, must(commands[command](t.Context(), alone(e), Options{})), "traffic.pattern: 3 of the 9 terminals offer nothing")
	}
	expectNotes(t, must(Inspect(t.Context(), alone(e), Options{})))
	e.Traffic.IncludeSelf, e.Traffic.BurstCycles = true, 1000
	expectNotes(t, must(Run(t.Context(), alone(e), Options{})), "traffic.burst_cycles: the run sees too few bursts")
	e = traced(e, switchnet.TracePacket{To: 1}, switchnet.TracePacket{Cycle: 99, To: 1}, switchnet.TracePacket{Cycle: 100, To: 1})
	expectNotes(t, must(Run(t.Context(), alone(e), Options{})), "traffic.trace: 1 of its 3 packets lie past", "traffic.trace: 1 of its packets did not arrive")
}

func TestWhatDoesNotFitTheTopologyIsRefusedBeforeComputing(t *testing.T) {
	for _, c := range []struct {
		key, commands string
		spoil         func(*faults.Experiment)
	}{
		{"network.routing", "inspect route run campaign", func(e *faults.Experiment) { e.Network.Routing = switchnet.DimensionOrder }},
		{"traffic.pattern", "inspect run campaign", func(e *faults.Experiment) { e.Topology.Rank, e.Traffic.Pattern = 3, switchnet.Transpose }},
		{"traffic.trace", "run", func(e *faults.Experiment) { *e = traced(*e, switchnet.TracePacket{To: 9}) }},
		{"network.virtual_channels", "route run campaign", func(e *faults.Experiment) { e.Network.VirtualChannels = 1 }},
		{"campaign.precision", "campaign replay", func(e *faults.Experiment) { e.FindSaturation, e.Campaign.Precision = true, 0.1 }},
		{"traffic.load", "run", func(e *faults.Experiment) { e.FindSaturation, e.Traffic.Pattern = true, switchnet.Traced }},
	} {
		points := slices.Concat(alone(fig15()), alone(fig15()))
		c.spoil(&points[1].Experiment)
		for command := range strings.FieldsSeq(c.commands) {
			_, err := commands[command](t.Context(), points, Options{Progress: func(int64, int64) { t.Fatalf("%s has started", command) }})
			if refusal, _ := errors.AsType[*setting.Error](err); refusal == nil || refusal.Key != c.key {
				t.Errorf("%s, %s: %v", command, c.key, err)
			}
		}
	}
}

func TestRouteTakesEveryRoutingAndSwitchingAndOneSize(t *testing.T) {
	for _, routing := range switchnet.Routings() {
		for switching, perSwitch := range map[switchnet.Switching]int64{switchnet.CutThrough: 3, switchnet.Wormhole: 3, switchnet.StoreAndForward: 6} {
			e := grid(topology.Torus, 3, 3)
			if routing != switchnet.DimensionOrder {
				e.Topology = topology.DefaultSpec()
			}
			e.Network.Routing, e.Network.Switching = routing, switching
			e.Traffic.Sizes = []switchnet.Size{{Flits: 1, Weight: 1}, {Flits: 4, Weight: 2}, {Flits: 9, Weight: 2}}
			tables := must(Route(t.Context(), alone(e), 0, 2, Options{}))
			expect(t, tables.Find("summary"), fmt.Sprint("latency: ", int64(len(tables[0].Rows)-2)*perSwitch+4))
			notes := []string{"traffic.packet_flits: the packet has 4 flits"}
			if routing == switchnet.Valiant {
				notes = append(notes, "network.routing: each packet draws its own")
			}
			expectNotes(t, tables, notes...)
			must(Inspect(t.Context(), alone(e), Options{}))
		}
	}
}

func TestInspectComparesGraphs(t *testing.T) {
	cube := grid(topology.Hypercube)
	cube.Topology.Rank = 4
	tables := must(Inspect(t.Context(), slices.Concat(alone(grid(topology.Mesh, 4, 4)), alone(cube), alone(grid(topology.Ring, 16))), Options{}))
	expect(t, tables[0], "degree_min: 2 4 2", "degree_mean: 3 4 2", "degree_max: 4 4 2", "diameter: 6 4 8",
		"vertex_connectivity: 2 4 2", "edge_connectivity: 2 4 2", "bisection_upper_bound: 4 8 2")
	expect(t, tables.Find("degrees"), "degree: 2 3 4 4 2", "switches: 4 8 4 16 16")
}

func TestAGraphInPiecesHasNoDistancesAndANote(t *testing.T) {
	g, err := topology.New([]topology.Switch{{Name: "a"}, {Name: "b", Number: 1}, {Name: "c", Number: 2}}, []topology.Link{{A: 0, B: 1}})
	if err != nil {
		t.Fatal(err)
	}
	e := grid("")
	e.Topology = topology.Given("pieces", g)
	tables := must(Inspect(t.Context(), alone(e), Options{}))
	expect(t, tables[0], "diameter: -", "mean_distance: -", "vertex_connectivity: 0", "degree_min: 0", "survives: false")
	expectNotes(t, tables, "topology: the switch graph is not connected")
}

package study

import (
	"strings"
	"testing"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/ordering"
)

// fig15 is the paper's example machine, with the synchronizer.
func fig15() faults.Experiment {
	e := faults.DefaultExperiment()
	e.Nodes.Backups.Auto, e.Nodes.ArtificialTunnels = true, virtualnode.NodeTunnels
	e.Protocols = []protocol.Spec{ordering.NewPhaseSync()}
	return e
}

// fig16 adds the paper's nine faults at a cycle.
func fig16(at switchnet.Cycle) faults.Experiment {
	e := fig15()
	e.Script = []faults.Event{{At: at, Fail: strings.Fields(
		"proc/3 proc/2 proc/-1(1) proc/-2 switch/10 switch/00 switch/TT switch/T1 vns/1")}}
	return e
}

func alone(e faults.Experiment) []Point { return []Point{{Experiment: e}} }

func byLayout(e faults.Experiment, layouts ...virtualnode.Layout) (points []Point) {
	for _, e.Nodes.Layout = range layouts {
		points = append(points, Point{Labels: []Label{{"nodes.layout", table.Text(string(e.Nodes.Layout))}}, Experiment: e})
	}
	return points
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// expect compares columns, each given as "name: its cells, with spaces between them". Null is a dash.
func expect(t *testing.T, got *table.Table, columns ...string) {
	t.Helper()
	for _, column := range columns {
		name, want, _ := strings.Cut(column, ": ")
		cells := make([]string, len(got.Rows))
		for i := range cells {
			if cells[i] = got.Cell(i, name).String(); got.Cell(i, name) == table.Null() {
				cells[i] = "-"
			}
		}
		if strings.Join(cells, " ") != want {
			t.Errorf("%s.%s is %v, want %s", got.Name, name, cells, want)
		}
	}
}

const table2 = "performance: 1 0.5 0.5 1 1 0.5 0.5"

func TestInspectGivesTable2(t *testing.T) {
	tables := must(Inspect(t.Context(), alone(fig16(0)), Options{}))
	expect(t, tables.Find("nodes"), "node: -3 -2 -1 0 1 2 3", "codes: TT T0 T1 0T 00 01 1T 10 11", "performance_healthy: 1 1 2 1 2 1 1", table2)
	expect(t, tables[0], "switches: 9", "switch_links: 21", "nodes: 7", "processors: 9", "vns: 7", "degree_max: 5", "diameter: 2",
		"survives: true", "nodes_served: 7", "performance_healthy: 9", "performance: 5")
}

func TestInspectGivesTable1(t *testing.T) {
	e := faults.DefaultExperiment()
	e.Nodes.Spares = 1
	wiring := must(Inspect(t.Context(), byLayout(e, virtualnode.Layouts()[1:]...), Options{})).Find("wiring")
	node1 := &table.Table{Name: wiring.Name, Columns: wiring.Columns}
	for i, row := range wiring.Rows {
		if must(wiring.Cell(i, "node").Int()) == 1 {
			node1.Rows = append(node1.Rows, row)
		}
	}
	expect(t, node1, "layout: simple switched switched-advanced hybrid", "N: 3 3 3 3", "K: 2 2 2 2", "M: 0 1 2 1",
		"proc_switch_links: 6 0 0 3", "vns_min: 0 1 2 1", "proc_vns_links: 0 3 6 3", "vns_switch_links: 0 2 4 2", "vns_degree: 0 5 5 5",
		"independent_routing: false true true true", "access_delay: x y y x", "cost_min: 6 9 18 12", "fault_tolerance: 6 1 4 5")
}

func TestRouteGivesFig6(t *testing.T) {
	e := faults.DefaultExperiment()
	e.Nodes.Layout = virtualnode.Simple
	e.Script = []faults.Event{{At: 500, Fail: strings.Fields(`switch/TT~switch/T0 switch/TT~switch/T1 switch/TT~switch/1T
		switch/0T~switch/T0 switch/0T~switch/T1 switch/0T~switch/00 switch/0T~switch/10`)}}
	tables := must(Route(t.Context(), alone(e), -3, 2, Options{}))
	relay := tables[0].Cell(3, "device").String()
	if !strings.HasPrefix(relay, "proc/-1(") {
		t.Errorf("the tunnel is %s", relay)
	}
	expect(t, tables[0], "device: proc/-3(0) switch/TT switch/0T "+relay+" switch/T1 switch/10 proc/2(0)", "cycle: 0 1 4 7 18 21 24")
	expect(t, tables.Find("summary"), "reachable: true", "latency: 28", "tunnels: 1")

	e.Network.Routing = switchnet.NoTunnel
	tables = must(Route(t.Context(), alone(e), -3, 2, Options{}))
	expect(t, tables.Find("summary"), "reachable: false", "latency: -", "tunnels: -")
	expect(t, tables.Find("notes"), "key: --from")
	if route := tables[0]; len(route.Rows) != 0 || len(route.Columns) != 2 {
		t.Errorf("%+v", route)
	}
}

func TestTreeRoutingServesTable2(t *testing.T) {
	for _, at := range []switchnet.Cycle{0, 500} {
		e := fig16(at)
		e.Network.Routing = switchnet.Tree
		tables := must(Run(t.Context(), alone(e), Options{}))
		expect(t, tables[0], "outcome: ok", "pending: 0", "lost_node_lost: 0", "lost_no_route: 0", "recovered: true", "performance: 5")
		expect(t, tables.Find("nodes"), table2)
	}
}

func TestInTheEmulatedTable2AllNodesExchangeTrafficAndTheSynchronizerStabilizes(t *testing.T) {
	for _, at := range []switchnet.Cycle{0, 500} {
		tables := must(Run(t.Context(), alone(fig16(at)), Options{}))
		expect(t, tables[0], "outcome: ok", "pending: 0", "lost_node_lost: 0", "lost_no_route: 0", "recovered: true", "performance: 5")
		expect(t, tables.Find("phase-sync"), "violations: 0", "stabilized: true")
		nodes := tables.Find("nodes")
		expect(t, nodes, table2)
		for i := range nodes.Rows {
			// A node with one switch offers 200 packets in the measured cycles.
			if must(nodes.Cell(i, "sent").Int()) < 140 || must(nodes.Cell(i, "received").Int()) < 140 {
				t.Errorf("faults at %d: %v", at, nodes.Rows[i])
			}
		}
		if must(tables[0].Cell(0, "tunnelled").Int()) == 0 || (must(tables[0].Cell(0, "dropped").Int()) > 0) != (at > 0) {
			t.Errorf("faults at %d: %v", at, tables[0].Rows)
		}
	}
	e := fig16(0)
	e.Nodes.ArtificialTunnels = virtualnode.NoTunnels
	tables := must(Run(t.Context(), alone(e), Options{}))
	expect(t, tables[0], "survives: false", "recovered: false", "nodes_served: 4")
	expect(t, tables.Find("phase-sync"), "stabilized: true") // the nodes that are left elect a root
	fixed := ordering.NewPhaseSync()
	fixed.Root, e.Protocols = new(0), []protocol.Spec{fixed}
	expect(t, must(Run(t.Context(), alone(e), Options{})).Find("phase-sync"), "stabilized: false", "stabilization_cycles: -", "verdict: stalled")
}

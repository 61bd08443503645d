package study

import (
	"context"
	"strings"
	"sync"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Inspect describes each machine as built, and its service after all scripted faults, without
// emulating. Its tables are machine, nodes, wiring and notes.
func Inspect(ctx context.Context, points []Point, o Options) (table.Set, error) {
	r, err := newReport(points, []string{"machine", "nodes", "wiring"})
	if err != nil {
		return nil, err
	}
	distances := map[*topology.Graph]func() (topology.Distances, error){}
	for _, p := range r.plans {
		distances[p.Machine.Graph()] = sync.OnceValues(p.Machine.Graph().Distances)
	}
	inspect := func(_ context.Context, _ *faults.Emulator, point int64) (inspection, error) {
		p := r.plans[point]
		in := inspection{healthy: p.Serve(nil), service: p.Serve(p.ScriptedFailures())}
		in.distances, in.noDistances = distances[p.Machine.Graph()]()
		return in, nil
	}
	err = inOrder(ctx, o, int64(len(points)), inspect, func(point int64, in inspection) { r.addInspection(int(point), in) })
	if err != nil {
		return nil, err
	}
	return r.finish(), nil
}

type inspection struct {
	healthy, service virtualnode.Service
	distances        topology.Distances
	noDistances      error
}

func (r *report) addInspection(point int, in inspection) {
	p := r.plans[point]
	m, g, measured := p.Machine, p.Machine.Graph(), in.noDistances == nil
	r.note(point, p.Notes...)
	if !measured {
		r.note(point, virtualnode.Note{Key: "topology", Text: in.noDistances.Error()})
	}
	r.add("machine", point,
		table.Show("switches", table.Int(g.Order())),
		table.Keep("switch_links", table.Int(len(g.Links()))),
		table.Show("nodes", table.Int(len(m.Nodes()))),
		table.Keep("processors", table.Int(m.Count(virtualnode.ProcessorClass))).As("procs"),
		table.Show("vns", table.Int(m.Count(virtualnode.VNSClass))),
		table.Show("links", table.Int(len(m.Hardware().Links))),
		table.Keep("degree_max", table.Int(g.MaxDegree())),
		table.Show("diameter", table.Int(in.distances.Diameter).If(measured)),
		table.Keep("mean_distance", table.Float(in.distances.Mean).If(measured && g.Order() > 1)),
		table.Show("cost", table.Float(m.Cost(p.Costs))),
		table.Show("survives", table.Bool(in.service.Survives)),
		table.Keep("nodes_served", table.Int(in.service.NodesServed)).As("served"),
		table.Keep("performance_healthy", table.Performance(float64(in.healthy.Performance))),
		table.Show("performance", table.Performance(float64(in.service.Performance))),
	)
	for i := range m.Nodes() {
		a := switchnet.Address(i)
		r.add("nodes", point, nodeFields(p, a, in.healthy, in.service)...)
		r.add("wiring", point, wiringFields(p, a)...)
	}
}

// nodeFields is a node's column of Table 2 in the excess de Bruijn paper.
func nodeFields(p *faults.Plan, a switchnet.Address, healthy, service virtualnode.Service) []table.Field {
	node := &p.Machine.Nodes()[a]
	codes := make([]string, len(node.Switches))
	for i, s := range node.Switches {
		codes[i] = p.Machine.Graph().Name(int(s))
	}
	performance := func(s virtualnode.Service) table.Cell {
		shares, _ := s.NodePerformance(a).Float64()
		return table.Performance(shares)
	}
	return fields(
		table.Show("node", table.Int(node.Number)),
		table.Show("codes", table.Text(strings.Join(codes, " "))),
		table.Show("servers", table.Text(p.Names(faults.Servers(service, a)))),
		table.Keep("performance_healthy", performance(healthy)).As("healthy"),
		table.Show("performance", performance(service)),
	)
}

// wiringFields is a node's column of Table 1.
func wiringFields(p *faults.Plan, a switchnet.Address) []table.Field {
	node, w := &p.Machine.Nodes()[a], p.Machine.Wiring(a, p.Costs)
	return fields(
		table.Show("node", table.Int(node.Number)),
		table.Show("layout", table.Text(string(node.Layout))),
		table.Show("N", table.Int(w.N)),
		table.Show("K", table.Int(w.K)),
		table.Show("M", table.Int(w.M)),
		table.Keep("proc_switch_links", table.Int(w.ProcessorSwitchLinks)).As("proc~sw"),
		table.Keep("vns_min", table.Int(w.MinVNS)).As("min M"),
		table.Keep("proc_vns_links", table.Int(w.ProcessorVNSLinks)).As("proc~vns"),
		table.Keep("vns_switch_links", table.Int(w.VNSSwitchLinks)).As("vns~sw"),
		table.Keep("vns_degree", table.Int(w.VNSDegree)).As("vns deg"),
		table.Keep("switch_degree_growth", table.Int(w.SwitchDegreeGrowth)).As("sw deg"),
		table.Keep("independent_routing", table.Bool(w.IndependentRouting)).As("indep"),
		table.Keep("access_delay", table.Text(string(w.AccessDelay))).As("delay"),
		table.Keep("cost_min", table.Float(w.MinCost)).As("cost"),
		table.Keep("fault_tolerance", table.Int(w.FaultTolerance)).As("tolerance"),
		table.Keep("access_cycles", table.Int(w.AccessDelay.Cycles(p.Network))),
		table.Keep("inner_links", table.Int(w.InnerLinks)),
		table.Keep("outer_links", table.Int(w.OuterLinks)),
		table.Keep("vns_ports", table.Int(w.VNSPorts)),
	)
}

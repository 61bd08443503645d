package study

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/weakness"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Inspect describes each machine as built, and its service after all scripted faults, without
// emulating. Its tables are machine, damage, degrees, nodes, wiring and notes.
func Inspect(ctx context.Context, points []Point, o Options) (table.Set, error) {
	b, err := newBuilder("inspect", points, o)
	if err != nil {
		return nil, err
	}
	var known shapes
	inspect := func(ctx context.Context, _ *faults.Emulator, p *faults.Plan) (inspection, error) {
		minCuts := weakness.NodeCuts(ctx, p, o.asked(table.WiringTable))
		return inspection{known.condition(p, nil), known.condition(p, p.ScriptedFailures()), minCuts}, ctx.Err()
	}
	// A table has one set of headings, so one point with faults decides for all.
	scripted := slices.ContainsFunc(b.plans, func(p *faults.Plan) bool { return len(p.Script) > 0 })
	return eachPoint(ctx, b, nil, inspect, func(point int, in inspection) { b.addInspection(point, in, scripted) })
}

type inspection struct {
	healthy, damaged condition
	minCuts          []int // by address; 0 where it was not found
}

// degreeFields counts all the links of each kind of device, as built.
func degreeFields(m *virtualnode.Machine) table.Fields {
	return table.Join(
		table.SwitchDegreeMax.Of(int64(m.MaxDegree(switchnet.Switch))),
		table.VNSDegreeMax.Of(int64(m.MaxDegree(switchnet.VNS))),
		table.ProcDegreeMax.Of(int64(m.MaxDegree(switchnet.Processor))),
	)
}

func machineFields(p *faults.Plan, in inspection) table.Fields {
	m, healthy, damaged := p.Machine, in.healthy.graphFields(), in.damaged.graphFields()
	for i := range damaged {
		damaged[i].Name += table.DamagedSuffix
	}
	inner := table.InnerNetworks.Of(int64(m.Count(virtualnode.InnerClass)))
	if m.Count(virtualnode.InnerClass) > 0 {
		inner.Show(table.InnerNetworks)
	}
	slowest, _ := in.damaged.service.Slowest().Float64()
	return table.Join(
		healthy[:2],
		table.Nodes.Of(int64(len(m.Nodes()))),
		table.Processors.Of(int64(m.Count(virtualnode.ProcessorClass))),
		table.VNSUnits.Of(int64(m.Count(virtualnode.VNSClass))),
		inner,
		table.Links.Of(int64(len(m.Hardware().Links))),
		degreeFields(m),
		healthy[2:],
		costField(p),
		survivesField(p, in.damaged.service),
		table.NodesServed.Of(int64(in.damaged.service.NodesServed)),
		table.PerformanceHealthy.Of(float64(in.healthy.service.Performance)),
		table.PerformanceAtEnd.Of(float64(in.damaged.service.Performance)),
		table.SlowestShare.Of(slowest),
		table.MinSpeed.Of(p.Campaign.MinSpeed),
		damaged,
	)
}

func (b *builder) addInspection(point int, in inspection, scripted bool) {
	p := b.plans[point]
	m := p.Machine
	b.note(point, p.Notes...)
	b.note(point, shapeNotes(in.healthy.shape, in.damaged.shape)...)
	if b.pictured(p) {
		b.addScene(point, still(p, virtualnode.WholeHardware).Scene)
	}
	machine, damaged := machineFields(p, in), scripted || !in.damaged.service.Survives
	if damaged {
		machine.Show(table.Survives, table.NodesServed, table.PerformanceAtEnd, table.SlowestShare)
	} else {
		machine.Show(table.Diameter, table.MeanDistance, table.VertexConnectivity, table.Bisection).Show(in.healthy.differing...)
	}
	b.add(table.MachineTable, point, machine)
	if scripted || b.options.asked(table.DamageTable) {
		differing := slices.Concat(in.healthy.differing, in.damaged.differing)
		b.add(table.DamageTable, point, table.DamageState.Of("healthy"), in.healthy.graphFields().Show(differing...))
		b.add(table.DamageTable, point, table.DamageState.Of("damaged"), in.damaged.graphFields().Show(differing...))
	}
	for _, d := range in.healthy.degrees {
		b.add(table.DegreesTable, point, table.Degree.Of(int64(d.Degree)), table.SwitchesOfDegree.Of(int64(d.Switches)))
	}
	if damaged || point > 0 && b.plans[point-1].Machine.Graph() == m.Graph() {
		b.table(table.DegreesTable).Detail = true // the study is not about graphs
	}
	for i := range m.Nodes() {
		a := switchnet.Address(i)
		minCut := table.MinCut.Of(int64(in.minCuts[a])).If(in.minCuts[a] > 0)
		if scripted {
			minCut.As(table.MinCut.Name, "healthy min cut")
		}
		b.add(table.NodesTable, point, b.nodeFields(p, a, in.healthy.service, in.damaged.service))
		b.add(table.WiringTable, point, b.wiringFields(p, a), minCut)
	}
	if slices.Contains(in.minCuts, 0) {
		b.note(point, virtualnode.Note{Key: table.MinCut.Name, Text: b.searchNote("the search gave up on some nodes", table.WiringTable)})
	}
}

// nodeFields is a node's column of Table 2 in the excess de Bruijn paper. It is valid until the next node's.
func (b *builder) nodeFields(p *faults.Plan, a switchnet.Address, healthy, service virtualnode.Service) table.Fields {
	node := &p.Machine.Nodes()[a]
	codes := make([]string, len(node.Switches))
	for i, s := range node.Switches {
		codes[i] = p.Machine.Graph().Name(int(s))
	}
	before, _ := healthy.NodePerformance(a).Float64()
	after, _ := service.NodePerformance(a).Float64()
	b.node = b.node[:0].Append(
		table.Node.Of(int64(node.Number)),
		table.Codes.Of(strings.Join(codes, " ")),
		table.Servers.Of(p.Names(faults.Servers(service, a))),
		table.PerformanceHealthy.Of(before),
		table.PerformanceAtEnd.Of(after),
		table.NodeSwitches.Of(int64(len(codes))),
	)
	return b.node
}

// wiringFields is a node's column of Table 1. It is valid until the next node's.
func (b *builder) wiringFields(p *faults.Plan, a switchnet.Address) table.Fields {
	node, w := &p.Machine.Nodes()[a], p.Machine.Wiring(a, p.Costs)
	b.node = b.node[:0].Append(
		table.Node.Of(int64(node.Number)),
		table.Layout.Of(string(node.Layout)),
		table.NodeProcessors.Of(int64(w.N)),
		table.NodeSwitches.Of(int64(w.K)),
		table.NodeVNSUnits.Of(int64(w.M)),
		table.ProcSwitchLinks.Of(int64(w.ProcessorSwitchLinks)),
		table.VNSMin.Of(int64(w.MinVNS)),
		table.ProcVNSLinks.Of(int64(w.ProcessorVNSLinks)),
		table.VNSSwitchLinks.Of(int64(w.VNSSwitchLinks)),
		table.VNSDegree.Of(int64(w.VNSDegree)),
		table.SwitchDegreeGrowth.Of(int64(w.SwitchDegreeGrowth)),
		table.IndependentRouting.Of(w.IndependentRouting),
		table.AccessDelay.Of(string(w.AccessDelay)),
		table.CostMin.Of(w.MinCost),
		table.FaultTolerance.Of(int64(w.FaultTolerance)),
		table.AccessCycles.Of(int64(w.AccessCycles(p.Network))),
		table.InnerLinks.Of(int64(w.InnerLinks)),
		table.InnerPorts.Of(int64(w.InnerPorts)),
		table.OuterLinks.Of(int64(w.OuterLinks)),
		table.VNSPorts.Of(int64(w.VNSPorts)),
		table.ConnectionCut.Of(int64(w.ConnectionCut)),
	)
	return b.node
}

// shape describes a graph of switches. A figure that the graph cannot give is null.
type shape struct {
	switches, links int
	figures         table.Fields
	degrees         topology.Degrees
	differing       []table.Declared // the figures between terminals that are not those between switches
	reasons         []string         // for the nulls
}

// shapeOf takes nil for a machine in which no switch works.
func shapeOf(g *topology.Graph) shape {
	if g == nil {
		figures := table.Nulls(table.DegreeMin, table.DegreeMean, table.DegreeMax, table.Diameter, table.MeanDistance,
			table.TerminalDiameter, table.TerminalDistance, table.VertexConnectivity, table.EdgeConnectivity, table.Bisection)
		return shape{figures: figures, reasons: []string{"no switch works"}}
	}
	s := shape{switches: g.Order(), links: len(g.Links()), degrees: g.Degrees()}
	distances, noDistances := g.Distances()
	terminals, noTerminals := distances, noDistances
	if !g.OneTerminalEach() {
		terminals, noTerminals = g.TerminalDistances()
	}
	if terminals.Diameter != distances.Diameter {
		s.differing = append(s.differing, table.TerminalDiameter)
	}
	if terminals.Mean != distances.Mean {
		s.differing = append(s.differing, table.TerminalDistance)
	}
	connectivity, noConnectivity := g.Connectivity()
	bisection, noBisection := g.Bisection()
	for _, err := range []error{noDistances, noConnectivity, noBisection} {
		if err != nil {
			s.reasons = append(s.reasons, err.Error())
		}
	}
	s.figures = table.Join(
		table.DegreeMin.Of(int64(s.degrees[0].Degree)),
		table.DegreeMean.Of(ratio(2*int64(s.links), int64(s.switches))),
		table.DegreeMax.Of(int64(g.MaxDegree())),
		table.Diameter.Of(int64(distances.Diameter)).If(noDistances == nil),
		table.MeanDistance.Of(distances.Mean).If(noDistances == nil && g.Order() > 1),
		table.TerminalDiameter.Of(int64(terminals.Diameter)).If(noTerminals == nil),
		table.TerminalDistance.Of(terminals.Mean).If(noTerminals == nil && g.TerminalCount() > 1),
		table.VertexConnectivity.Of(int64(connectivity.Vertex)).If(noConnectivity == nil),
		table.EdgeConnectivity.Of(int64(connectivity.Edge)).If(noConnectivity == nil),
		table.Bisection.Of(int64(bisection.Links)).If(noBisection == nil),
	)
	return s
}

// condition is a machine with some parts failed, or with none.
type condition struct {
	shape
	pieces, islands int
	service         virtualnode.Service
}

// graphFields has the figures of the working switches.
func (c condition) graphFields() table.Fields {
	return table.Join(
		table.Switches.Of(int64(c.switches)),
		table.SwitchLinks.Of(int64(c.links)),
		c.figures,
		table.Pieces.Of(int64(c.pieces)),
		table.Islands.Of(int64(c.islands)),
	)
}

// shapes measures each graph once for each way in which it is damaged. It is safe for concurrent use.
type shapes struct{ known sync.Map }

// damagedGraph is a key of shapes. Switches and their links go by the graph's indexes, which all its machines share.
type damagedGraph struct {
	graph           *topology.Graph
	switches, links string
}

func (s *shapes) condition(p *faults.Plan, failed switchnet.PartSet) condition {
	m := p.Machine
	lost := func(first switchnet.Part, count int) string {
		var indexes []int
		for i := range count {
			if failed.Has(first + switchnet.Part(i)) {
				indexes = append(indexes, i)
			}
		}
		return fmt.Sprint(indexes)
	}
	key := damagedGraph{m.Graph(), lost(0, m.Graph().Order()), lost(m.Hardware().LinkPart(0), len(m.Graph().Links()))}
	measure, _ := s.known.LoadOrStore(key, sync.OnceValue(func() shape { return shapeOf(m.LiveGraph(failed)) }))
	return condition{
		shape:   measure.(func() shape)(),
		pieces:  m.Islands(failed, false),
		islands: m.Islands(failed, p.Network.Routing.TakesTunnels()),
		service: p.Serve(failed),
	}
}

// shapeNotes tells why figures are null, and of the damaged graph only what is not so in the healthy one.
func shapeNotes(healthy, damaged shape) (notes []virtualnode.Note) {
	for _, reason := range healthy.reasons {
		notes = append(notes, virtualnode.Note{Key: "topology", Text: reason})
	}
	for _, reason := range damaged.reasons {
		if !slices.Contains(healthy.reasons, reason) {
			notes = append(notes, virtualnode.Note{Key: "faults", Text: "after the scripted faults, " + reason})
		}
	}
	return notes
}

package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Route follows one packet through each empty network after all scripted faults.
// Its tables are route, summary and notes.
func Route(ctx context.Context, points []Point, from, to topology.Node, o Options) (table.Set, error) {
	b, err := newBuilder("route", points, o, Ends{from, to}.checks()...)
	if err != nil {
		return nil, err
	}
	follow := func(_ context.Context, _ *faults.Emulator, p *faults.Plan) (route, error) {
		return followRoute(p, from, to)
	}
	return eachPoint(ctx, b, nil, follow, b.addRoute)
}

func (e Ends) checks() []func(*faults.Plan) error {
	return []func(*faults.Plan) error{(*faults.Plan).CheckEmulation, hasNode("--from", e.From), hasNode("--to", e.To)}
}

func hasNode(flag string, node topology.Node) func(*faults.Plan) error {
	return func(p *faults.Plan) error {
		if _, err := p.Machine.Address(node); err != nil {
			return topology.Refuse(flag, "%v", err)
		}
		return nil
	}
}

type route struct {
	Ends
	switchnet.Journey
	notes []virtualnode.Note
}

func followRoute(p *faults.Plan, from, to topology.Node) (found route, err error) {
	service := p.Serve(p.ScriptedFailures())
	end := func(flag string, node topology.Node) switchnet.Address {
		a, _ := p.Machine.Address(node) // hasNode has checked it
		if !service.Served(a) {
			found.notes = append(found.notes, virtualnode.Note{Key: flag, Text: fmt.Sprintf("node %d is lost: no processor can serve it", node)})
		}
		return a
	}
	found.Ends = Ends{from, to}
	source, destination := end("--from", from), end("--to", to)
	if len(p.Traffic.Sizes) > 1 {
		found.notes = append(found.notes, virtualnode.Note{Key: "traffic.packet_flits", Text: fmt.Sprintf(
			"the packet has %d flits, the most common size of the mix", p.CommonPacket())})
	}
	if p.Network.Routing == switchnet.Valiant {
		found.notes = append(found.notes, virtualnode.Note{Key: "network.routing",
			Text: "each packet draws its own intermediate switch, and this is only one such route; run gives the mean latency"})
	}
	found.Journey, err = switchnet.Follow(p.Machine.Hardware(), p.Network, service.View(), source, destination, p.CommonPacket())
	return found, err
}

func (b *builder) addRoute(point int, found route) {
	p := b.plans[point]
	b.note(point, p.Notes...)
	b.note(point, found.notes...)
	if b.pictured(p) {
		stage := still(p, virtualnode.WholeHardware)
		stage.Follow(found.From, found.To, found.Journey)
		b.addScene(point, stage.Scene)
	}
	b.declare(table.RouteTable, point, table.Device.Null(), table.HeadArrival.Null())
	m := p.Machine
	hasTwin := func(s switchnet.Step) bool { return m.Parallel(s.Link)+m.Parallel(s.Link+1) > 0 }
	for i, s := range found.Steps {
		row := table.Join(table.Device.Of(m.Name(switchnet.Part(s.Device))), table.HeadArrival.Of(int64(s.Cycle)))
		if slices.ContainsFunc(found.Steps[1:], hasTwin) {
			row = table.Join(row, table.RouteLink.Of(m.Name(m.Hardware().LinkPart(s.Link))).If(i > 0))
			row.Show(table.RouteLink)
		}
		b.add(table.RouteTable, point, row)
	}
	b.add(table.JourneyTable, point,
		table.Reachable.Of(found.Reachable),
		table.RouteLatency.Of(int64(found.Latency)).If(found.Reachable),
		table.RouteTunnels.Of(int64(found.Tunnels)).If(found.Reachable),
	)
}

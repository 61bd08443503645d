package memory

import (
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// Bytes of the routes of one view, rounded up from measurements.
const (
	perRoutedPort = 16
	perRole       = 600
	perTablePort  = 120 // for filling and repairing it
	perCoded      = 200 // switch, where routes are found on demand
)

// routeBytes returns the memory of a network's routes: of each set, and of what all sets share.
func (p Point) routeBytes() (each, shared float64) {
	x, n := p.Extent, p.Network
	ports, switches := 2*float64(x.Links), float64(x.Switches)
	passed := float64(x.Devices) // by escape routes
	each = perRoutedPort*ports + perRole*float64(x.Processors) + min(switchnet.EscapeBytes, 2.2*passed*passed)
	if x.Switches > x.Nodes && x.Switches <= switchnet.MaxSpreadSwitches {
		// A node has a byte for each switch, and again for each of some sets of its own switches that faults leave.
		spreads := min(switchnet.KeptSpreads, 1+p.Faults/float64(x.Nodes))
		if p.RandomFaults && p.Faults > 0 {
			spreads = switchnet.KeptSpreads
		}
		shared = 1.2*spreads*float64(x.Nodes)*switches + 150*switches
	}
	tableBytes := n.TableBytes(x.Processors, 2*x.Links)
	switch {
	case n.Routing.FollowsRule():
	case tableBytes == 0 && p.Graph.ShiftRadix() == 0 && x.Nodes != x.Switches:
		each += min(switchnet.HopBytes, switches*switches)
	case tableBytes == 0:
		each += perCoded * switches
	case n.SharesTable(tableBytes, p.Graph):
		each, shared = each+perCoded*switches, shared+p.tableBytes()
	default:
		each += p.tableBytes()
	}
	return each, shared
}

// carriedRouteBytes estimates the routes that packets hold where there is no table. Of the built-in graphs, only grids have long ones.
func (p Point) carriedRouteBytes(buffers float64) float64 {
	const perHop = 4
	x, kind := p.Extent, p.Graph.Kind
	isGrid := kind == topology.Ring || kind == topology.Torus || kind == topology.Mesh
	if !isGrid || p.Network.Routing.FollowsRule() || p.Network.TableBytes(x.Processors, 2*x.Links) > 0 {
		return 0
	}
	hops := 0.0 // of the longest route of a torus, which is also more than the mean of a mesh
	for _, side := range p.Graph.Size {
		hops += float64(side) / 2
	}
	return perHop * hops * min(p.mostPackets(buffers), p.offered(p.trafficCycles()))
}

// tableBytes bounds a table. It has a row for each pair of a server and a switch that it is reached by, and a bit for each port and exit.
func (p Point) tableBytes() float64 {
	x := p.Extent
	processors, nodes, links := float64(x.Processors), float64(x.Nodes), float64(x.Links)
	// A node has more such pairs than servers once the servers and the switches differ in number.
	uneven := 1.0
	if x.Processors == x.Switches {
		uneven = min(1, 2*p.Faults/nodes)
	}
	rows := processors + uneven*max(0, float64(x.Switches)-nodes) + p.Standbys
	if p.Network.Delivery == switchnet.Nearest {
		rows += nodes
	}
	const room = 1.07                                 // to grow
	return room*rows*3*links/8 + perTablePort*2*links // no link has more than one exit
}

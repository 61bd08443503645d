package optimize

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Problem is what a search starts from.
type Problem struct {
	faults.OptimizeOptions
	Seed  uint64
	Costs virtualnode.Costs
	// Machine gives the switches. Nodes describes it, and every design keeps its replacement, inner links and inner networks.
	Machine *virtualnode.Machine
	Nodes   virtualnode.Spec
	// FaultsOn returns the faults of any machine, such as a candidate or a part of one. Goroutines share it.
	FaultsOn func(*virtualnode.Machine) cuts.System
	// Baselines are designs to beat, beside that of Nodes. Without a budget, the front ends at the cost of the most expensive.
	Baselines []virtualnode.Spec
}

// NewProblem returns a plan as the start of a design search. Its baselines are the standard layouts.
func NewProblem(p *faults.Plan) Problem {
	problem := Problem{OptimizeOptions: p.Optimize, Seed: p.Seed, Costs: p.Costs, Machine: p.Machine, Nodes: p.Nodes, FaultsOn: p.FaultsOn()}
	for _, layout := range virtualnode.Layouts() {
		problem.Baselines = append(problem.Baselines, standard(p, layout))
	}
	return problem
}

// standard gives every node one layout, with the default backups and tunnels where it can have them.
func standard(p *faults.Plan, layout virtualnode.Layout) virtualnode.Spec {
	s := virtualnode.DefaultSpec()
	s.InnerNetwork = p.Nodes.InnerNetwork
	s.Layout, s.Replacement, s.InnerLinks, s.Backups.Auto = layout, p.Nodes.Replacement, p.Nodes.InnerLinks, layout != virtualnode.Direct
	if s.Backups.Auto {
		s.ArtificialTunnels = virtualnode.NodeTunnels
	}
	return s
}

// space is the set of designs that a problem allows. It never changes.
type space struct {
	Problem
	shapes []shape
	sites  []site // by address
	all    []int  // the addresses
	// cheapest, and the least cost of each site, are set before any job runs.
	cheapest design
	core     float64 // see coreCost
	unit     float64 // a small step in cost
	// negligible is the loss below which a search sees no difference: that of six faults at once, or 1e-18 if that is less.
	negligible float64
}

// site is a node before it is designed.
type site struct {
	number   topology.Node
	switches []switchSite
	// Sites of one class are alike in all that a submachine can see.
	class     int
	leastCost float64
}

// switchSite is what a submachine needs to know of a switch.
type switchSite struct {
	name  string
	free  int // ports, within the limit on its degree; the nodes of one switch have equal shares
	nodes int // that it belongs to
	// cutOff is the chance that it loses all its neighbours, or 0 if that is negligible beside its own failure.
	cutOff float64
}

func newSpace(p Problem) *space {
	sp := &space{Problem: p, shapes: p.allowedShapes(), core: p.coreCost(), unit: 1}
	for _, price := range []float64{p.Costs.Processor, p.Costs.VNS, p.Costs.Link + p.Costs.Port} {
		if price > 0 {
			sp.unit = price
		}
	}
	system, h := p.FaultsOn(p.Machine), p.Machine.Hardware()
	sp.negligible = math.Pow(min(max(cmp.Or(slices.Max(system.Chances), 1), 1e-30), 1e-3), 6)
	named := make([]bool, len(p.Machine.Nodes())) // by the script or by a group
	for _, part := range slices.Concat(system.Failed, slices.Concat(system.Groups...)) {
		if l, isLink := h.PartLink(part); isLink {
			markNodes(named, h, h.Links[l].A)
			markNodes(named, h, h.Links[l].B)
		} else {
			markNodes(named, h, switchnet.Device(part))
		}
	}
	for _, part := range system.Failed {
		system.Chances[part] = 1
	}
	classes := map[string]int{}
	for a, n := range p.Machine.Nodes() {
		s, key := site{number: n.Number}, []byte(nil)
		for _, d := range n.Switches {
			k := p.switchSite(d, system.Chances)
			s.switches, key = append(s.switches, k), fmt.Append(key, k.free, k.nodes, k.cutOff, ";")
		}
		if named[a] {
			key = fmt.Append(key, a)
		}
		if _, known := classes[string(key)]; !known {
			classes[string(key)] = len(classes)
		}
		s.class = classes[string(key)]
		sp.sites, sp.all = append(sp.sites, s), append(sp.all, a)
	}
	return sp
}

// markNodes marks those that a device belongs to.
func markNodes(marks []bool, h *switchnet.Hardware, d switchnet.Device) {
	if h.HasOneNode(d) {
		marks[h.Devices[d].Address] = true
		return
	}
	for _, t := range h.TerminalsAt(d) {
		marks[t.Address] = true
	}
}

// coreCost is that of the links between switches, and of the switches that are not one node's.
func (p *Problem) coreCost() float64 {
	h := p.Machine.Hardware()
	cost := float64(float64(h.Graph.Channels()) * p.switchLinkCost())
	for v := range switchnet.Device(h.Switches) {
		if !h.HasOneNode(v) {
			cost += p.Costs.Switch
		}
	}
	return cost
}

// switchLinkCost is that of a link between two switches.
func (p *Problem) switchLinkCost() float64 { return p.Costs.Link + 2*p.Costs.Port }

func (p *Problem) switchSite(d switchnet.Device, chances []float64) switchSite {
	const negligible = 0.01
	g, h := p.Machine.Graph(), p.Machine.Hardware()
	k := switchSite{name: g.Name(int(d)), free: p.DegreeLimit(), nodes: len(h.TerminalsAt(d)), cutOff: 1}
	ports, links := h.Ports(d), 1.0 // the chance that all links to one peer fail
	for i, port := range ports {
		if int(port.Peer) >= h.Switches {
			break
		}
		if p.MaxDegree != nil {
			k.free--
		}
		if i == 0 || port.Link != ports[i-1].Link {
			links *= chances[h.LinkPart(port.Link)]
		}
		if i+1 == len(ports) || ports[i+1].Peer != port.Peer {
			peer := chances[port.Peer]
			k.cutOff *= float64(links) + peer - float64(links*peer)
			links = 1
		}
	}
	k.free /= k.nodes
	if k.cutOff < negligible*chances[d] || h.Switches == 1 {
		k.cutOff = 0
	}
	return k
}

// processors counts a node's own.
func (sp *space) processors(a int, c choice) int {
	return len(sp.sites[a].switches) + sp.shapes[c.shape].spares
}

func (sp *space) direct(c choice) bool { return sp.shapes[c.shape].layout == virtualnode.Direct }

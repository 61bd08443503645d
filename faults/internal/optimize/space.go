package optimize

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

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
	// mostPorts is how many of the switches' ports all nodes together may take.
	mostPorts int
	// negligible is the loss below which a search sees no difference: that of six faults at once, or 1e-18 if that is less.
	negligible float64
}

// site is a node before it is designed.
type site struct {
	number   topology.Node
	switches []switchSite
	// Sites of one class are alike in all that a submachine can see.
	class      int
	leastCost  float64
	leastPorts int // at each of its switches
}

// switchSite is what a submachine needs to know of a switch.
type switchSite struct {
	name  string
	free  int // ports, within the limit on its degree; the nodes of one switch have equal shares
	nodes int // that it belongs to
	links int // to other switches, or 1 unless SizeMatters
	// cutOff is the chance that it loses all its neighbours, or 0 if that is negligible beside its own failure.
	cutOff float64
}

// fixedLinks, in the place of the links that every switch must keep, says that each keeps those it has.
const fixedLinks = -1

// newSpace takes the links that every switch must keep. Its other links may give way to a node's, if other switches have ports for as many.
func newSpace(p Problem, kept int) *space {
	sp := &space{Problem: p, shapes: p.allowedShapes(), core: p.coreCost(), unit: 1, mostPorts: math.MaxInt}
	if g := p.Machine.Graph(); p.MaxDegree != nil && *p.MaxDegree < math.MaxInt32 {
		sp.mostPorts = *p.MaxDegree*g.Order() - 2*g.Channels()
	}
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
			k := p.switchSite(d, system.Chances, kept)
			s.switches, key = append(s.switches, k), fmt.Append(key, k.free, k.nodes, k.links, k.cutOff, ";")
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

// coreCost is that of the switches and the links between them.
func (p *Problem) coreCost() float64 {
	g := p.Machine.Graph()
	cost := float64(float64(g.Channels()) * p.Costs.Link)
	for _, d := range g.Degrees() {
		cost += float64(float64(d.Switches) * p.Costs.Device(switchnet.Switch, d.Degree))
	}
	return cost
}

func (p *Problem) switchSite(d switchnet.Device, chances []float64, kept int) switchSite {
	const negligible = 0.01
	g, h := p.Machine.Graph(), p.Machine.Hardware()
	k := switchSite{name: g.Name(int(d)), free: p.DegreeLimit(switchnet.Switch), nodes: len(h.TerminalsAt(d)), cutOff: 1}
	ports, links := h.Ports(d), 1.0 // the chance that all links to one peer fail
	for i, port := range ports {
		if int(port.Peer) >= h.Switches {
			break
		}
		k.links++
		if i == 0 || port.Link != ports[i-1].Link {
			links *= chances[h.LinkPart(port.Link)]
		}
		if i+1 == len(ports) || ports[i+1].Peer != port.Peer {
			peer := chances[port.Peer]
			k.cutOff *= float64(links) + peer - float64(links*peer)
			links = 1
		}
	}
	if kept == fixedLinks {
		kept = k.links
	}
	if p.MaxDegree != nil {
		k.free -= kept
	}
	k.free /= k.nodes
	if !p.SizeMatters {
		k.links = 1
	}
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

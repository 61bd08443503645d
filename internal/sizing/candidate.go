package sizing

import (
	"cmp"
	"math"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Bound returns the load of uniform traffic that would fill all links between switches, if it took shortest paths and spread evenly.
// It is at most 1, which is all that a terminal can offer, and 0 for a graph that has no distances.
func Bound(g *topology.Graph) float64 { return min(1, evenBound(g)) }

// evenBound is Bound without its cap.
func evenBound(g *topology.Graph) float64 {
	hops, err := g.TerminalHops()
	if err != nil {
		return 0
	}
	return boundOf(g.Channels(), g.TerminalCount(), hops)
}

func boundOf(links, terminals int, hops float64) float64 {
	if hops == 0 {
		return math.Inf(1)
	}
	return 2 * float64(links) / (float64(terminals) * hops)
}

// fewestHops is Moore's bound on the mean hops from one of so many switches to all of them.
func fewestHops(switches, degree int) float64 {
	sum, left := 0, switches-1
	for hops, reach := 1, degree; left > 0; hops++ {
		found := min(max(reach, 1), left)
		sum += hops * found
		left -= found
		reach = found * (degree - 1)
	}
	return float64(sum) / float64(switches)
}

// stage says how much of a candidate has been built.
type stage int

const (
	outlined stage = iota
	graphBuilt
	machineBuilt
)

// candidate is one size of a family. Until its machine is built, its bound may be too high, and its ports and cost too low.
type candidate struct {
	spec      topology.Spec
	terminals int
	wiring    wiring

	stage  stage
	bound  float64 // if the load spread evenly
	routed float64 // the bound of its routes, or 0 until that is measured
	links  int     // of the whole machine, once it is built
	ports  int
	cost   float64
}

// wiring is the least that the nodes of one switch add to it.
type wiring struct {
	ports int
	cost  float64
}

// leastWiring holds for any nodes: each terminal has a processor, and each node a port.
func (m Machine) leastWiring(terminals int) wiring {
	return wiring{terminals, float64(terminals) * m.Costs.Processor}
}

// singleWiring is for graphs whose nodes have one switch each. Those are wired alike in every graph, so a small ring shows how.
func (m Machine) singleWiring(terminals int) (wiring, error) {
	const switches = 4
	m.Costs.Crosspoint = 0 // what nodes add of those depends on the graph
	nodes := m.Nodes
	if nodes.Pool > 0 || len(nodes.Overrides) > 0 {
		return m.leastWiring(terminals), nil
	}
	if nodes.TunnelPairs != nil {
		nodes.ArtificialTunnels, nodes.TunnelPairs = virtualnode.NoTunnels, nil
	}
	// A simple node's backup needs no new link if it is at the same switch, which depends on the graph.
	if !nodes.Backups.Auto || nodes.Layout == virtualnode.Simple {
		nodes.Backups = virtualnode.Backups{}
	}
	g, err := topology.Spec{Kind: topology.Ring, Size: []int{switches}, Terminals: terminals}.Build()
	if err != nil {
		return wiring{}, err
	}
	ring, err := virtualnode.Build(g, nodes)
	if err != nil {
		return wiring{}, err
	}
	return wiring{ring.MaxDegree(switchnet.Switch) - 2, (ring.Cost(m.Costs) - m.graphCost(g.Outline())) / switches}, nil
}

// graphCost is the least price of the switches and their links. Equal degrees have the fewest crosspoints.
func (m Machine) graphCost(o topology.Outline) float64 {
	degree, larger := 2*o.Links/o.Switches, 2*o.Links%o.Switches
	switches := func(count, ports int) float64 {
		return float64(float64(count) * m.Costs.Device(switchnet.Switch, ports))
	}
	return switches(o.Switches-larger, degree) + switches(larger, degree+1) + float64(float64(o.Links)*m.Costs.Link)
}

// outline returns the candidate of a checked Spec. single is the wiring of its switches, if no node has several.
func (m Machine) outline(spec topology.Spec, single wiring) (*candidate, error) {
	o, known := spec.Outline()
	if !known {
		g, err := spec.Build()
		if err != nil {
			return nil, err
		}
		o = g.Outline()
	}
	c := &candidate{spec: spec, wiring: single, bound: math.Inf(1)}
	for switches, nodes := range o.Nodes {
		c.terminals += switches * nodes
	}
	if !known || o.Nodes[1] != c.terminals {
		c.wiring = m.leastWiring(spec.Terminals)
	}
	ends, degree := c.terminals/spec.Terminals, (2*o.Links+o.Switches-1)/o.Switches
	// One switch is left out, since the tunnels of the middle one may stay within it.
	c.cost = m.graphCost(o) + float64(float64(ends-1)*c.wiring.cost)
	c.ports = max(degree, c.wiring.ports)
	if known && spec.Sizable() { // the degrees of another graph may be far from their mean
		c.bound = boundOf(o.Links, c.terminals, fewestHops(ends, degree))
		if ends == o.Switches {
			c.ports = degree + c.wiring.ports
		}
	}
	return c, nil
}

// refine builds the next stage of a candidate. It keeps only figures, since there may be thousands.
func (m Machine) refine(c *candidate) error {
	g, err := c.spec.Build()
	if err != nil {
		return err
	}
	c.stage++
	if c.stage == graphBuilt {
		c.bound = evenBound(g)
		for v := range g.Order() {
			ports := len(g.Neighbours(v))
			if len(g.Terminals(v)) > 0 {
				ports += c.wiring.ports
			}
			c.ports = max(c.ports, ports)
		}
		return nil
	}
	machine, err := virtualnode.Build(g, m.Nodes)
	if err != nil {
		return err
	}
	c.ports, c.cost = machine.MaxDegree(switchnet.Switch), machine.Cost(m.Costs)
	c.links = machine.Hardware().Channels() / 2
	return nil
}

// load is the least of a candidate's known bounds.
func (c *candidate) load() float64 { return min(c.bound, cmp.Or(c.routed, 1), 1) }

// merit is a bound, less 2% for each 1% of miss. In one shape of graph, 1% fewer terminals raise it by about 1% at most, so that never pays.
func (s Spec) merit(c *candidate, bound float64) float64 {
	return bound * (1 - 2*math.Abs(s.Miss(c.terminals)))
}

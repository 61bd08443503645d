// Package machines builds each distinct machine of a study once, and knows its size before it is built.
package machines

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/switchnet/rule"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Cache holds the distinct machines of some experiments. Machines share equal graphs.
type Cache struct {
	list   []*Design
	graphs map[string]*sharedGraph
	known  map[[2]string]bool // whether some machine has a name, by the key that gives it and the name
}

type sharedGraph struct {
	spec        topology.Spec
	outline     topology.Outline
	graph       *topology.Graph // nil until it is needed
	LongestLink switchnet.Cycle
	designs     map[string]*Design
	blind       map[routing]func() bool
}

// routing tells the rules of several experiments apart, even if two have one name.
type routing struct {
	name switchnet.Routing
	rule *rule.Maker
}

// BlindUnder returns a function that reports whether a routing ignores faults on the built graph. It works that out once, on its first call.
func (g *sharedGraph) BlindUnder(c switchnet.Config) func() bool {
	key, graph := routing{c.Routing, c.Rule}, g.graph
	if g.blind[key] == nil {
		g.blind[key] = sync.OnceValue(func() bool { return c.Blind(graph) })
	}
	return g.blind[key]
}

// Design is a machine, which is sized first and built later.
type Design struct {
	*sharedGraph
	Nodes   virtualnode.Spec // spelled out once it is built
	Extent  virtualnode.Extent
	Machine *virtualnode.Machine // nil until it is built
	levels  map[float64]*virtualnode.Machine
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{graphs: map[string]*sharedGraph{}, known: map[[2]string]bool{}}
}

// Find returns the design of some checked settings.
func (c *Cache) Find(graph topology.Spec, nodes virtualnode.Spec) (d *Design, isNew bool, err error) {
	name := fmt.Sprintf("%#v", graph) // with a family's address
	g := c.graphs[name]
	if g == nil {
		g = &sharedGraph{spec: graph, designs: map[string]*Design{}, blind: map[routing]func() bool{}}
		var known bool
		g.outline, known = graph.Outline()
		if !known {
			if err := g.buildGraph(); err != nil {
				return nil, false, err
			}
			g.outline = g.graph.Outline()
		}
		c.graphs[name] = g
	}
	key, err := json.Marshal(nodes) // which follows pointers
	if err != nil {
		panic(err)
	}
	d = g.designs[string(key)]
	if d != nil {
		return d, false, nil
	}
	d = &Design{sharedGraph: g, Nodes: nodes, levels: map[float64]*virtualnode.Machine{}}
	d.Extent, err = nodes.Extent(g.outline)
	if err != nil {
		return nil, false, err
	}
	g.designs[string(key)] = d
	c.list = append(c.list, d)
	return d, true, nil
}

func (g *sharedGraph) buildGraph() (err error) {
	if g.graph != nil {
		return nil
	}
	g.graph, err = g.spec.Build()
	if err != nil {
		return err
	}
	for _, l := range g.graph.Links() {
		g.LongestLink = max(g.LongestLink, switchnet.Cycle(l.Cycles), switchnet.Cycle(l.Back))
	}
	return nil
}

// Build makes the machine, whose size then replaces the estimate.
func (d *Design) Build() (err error) {
	if err := d.buildGraph(); err != nil {
		return err
	}
	d.Machine, err = virtualnode.Build(d.graph, d.Nodes)
	if err != nil {
		return err
	}
	d.Nodes, d.Extent = d.Nodes.SpelledOut(d.graph), d.Machine.Extent()
	return nil
}

// WithMinSpeed returns the built machine with a level of service. Equal levels share one.
func (d *Design) WithMinSpeed(share float64) *virtualnode.Machine {
	if d.levels[share] == nil {
		d.levels[share] = d.Machine.WithMinSpeed(share)
	}
	return d.levels[share]
}

// AnyHas reports whether some built machine has what a key names. It searches once for each.
func (c *Cache) AnyHas(key, name string, has func(*virtualnode.Machine) bool) bool {
	found, asked := c.known[[2]string{key, name}]
	if !asked {
		found = slices.ContainsFunc(c.list, func(d *Design) bool { return has(d.Machine) })
		c.known[[2]string{key, name}] = found
	}
	return found
}

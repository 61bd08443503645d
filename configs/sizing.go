package configs

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/internal/sizing"
	"github.com/tritnet/tritnet/topology"
)

func sizingKeys(s *sizing.Spec) section {
	wanted := with("terminals", &s.Terminals)
	return section{
		field("terminals", &s.Terminals, "the target; the keys of `topology` that are left out are [chosen](compare.md#equal-terms) to come near it").
			nullable().within(1, sizing.MaxTerminals),
		field("max_ports", &s.MaxPorts, "the most links at one switch, those to processors and VNS units included").within(2, sizing.MaxPorts).only(wanted),
		field("max_cost", &s.MaxCost, "the highest cost of the machine; one with too few terminals gets only its share").nullable().within(0, math.Inf(1)).only(wanted),
		field("tolerance", &s.Tolerance, "the largest share by which a machine may miss the target; a miss [counts against it](compare.md#equal-terms) too").
			within(0, sizing.MaxMiss).only(wanted),
	}
}

// choosesKeys reports whether sizing fills in the keys of the topology that are left out.
func (e *settings) choosesKeys(known *catalogue) bool {
	return e.Sizing.Wanted() && topology.Spec{Kind: e.Topology.Kind, Family: known.own[e.Topology.Kind]}.Sizable()
}

// rankKey finds topology.rank. It is the one key with a default that sizing may choose, so it matters whether it was given.
func rankKey(keys section) *key { return keys.find("topology").value.(section).find("rank") }

// freeRank clears the rank unless it was given, since sizing chooses the fields that are zero.
func (e *settings) freeRank(rank *key, point *tree.Node) error {
	if !rank.given || rank.unmet() != nil {
		e.Topology.Rank = 0
	} else if e.Topology.Rank == 0 {
		return point.Get("topology").Get("rank").Errorf("topology.rank: must be 1 or more; leave it out to have it chosen")
	}
	return nil
}

// sweepsSizedKinds reports whether the kinds of topology are swept under a target, once the values of --set are worked in.
func (d *document) sweepsSizedKinds(axes []axis, settings []change) bool {
	target, base := tree.ParsePath(sizing.KeyTerminals), d.base
	for _, c := range settings {
		if changed, err := c.apply(base, 0); err == nil { // a mistake is reported when the change is made for good
			base = changed
		}
	}
	axes = withoutSet(axes, settings)
	swept := func(key tree.Path) bool {
		return slices.ContainsFunc(axes, func(a axis) bool { return key.Within(a.path) })
	}
	given, steps := base.Walk(target)
	return swept(tree.Path{"topology", "kind"}) && (swept(target) || steps == len(target) && given.Value.Kind != tree.Null)
}

func (p *Plan) sized() bool {
	return slices.ContainsFunc(p.Points, func(point study.Point) bool { return point.Experiment.Sizing.Wanted() })
}

// size completes the topology of each point that has a target, once for each distinct machine.
func (p *Plan) size() error {
	chosen := map[string]sizing.Choice{}
	return p.eachPoint(func(i int) error {
		e := &p.Points[i].Experiment
		if !e.Sizing.Wanted() {
			return nil
		}
		if p.document.optimize {
			return topology.Refuse(sizing.KeyTerminals, "optimize changes the nodes that a size is chosen for; "+
				"remove this key, and set the topology's keys as inspect shows them in its table sizing")
		}
		m := sizing.Machine{Topology: e.Topology.Seeded(e.Seed), Nodes: e.Nodes, Costs: e.Costs}
		nodes, err := json.Marshal(m.Nodes) // which follows pointers
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%#v %s %v %v", m.Topology, nodes, m.Costs, e.Sizing)
		if _, known := chosen[name]; !known {
			chosen[name], err = e.Sizing.Choose(m)
		}
		e.Topology, e.SizingNotes = chosen[name].Topology, chosen[name].Notes
		return err
	})
}

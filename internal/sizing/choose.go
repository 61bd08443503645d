package sizing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Machine is what sizing needs of an experiment. The fields of Topology that are zero are to be chosen, and so the rank must be too.
type Machine struct {
	Topology topology.Spec
	Nodes    virtualnode.Spec
	Costs    virtualnode.Costs
}

// Choice is a completed topology, with a note if a much better one just misses a limit.
type Choice struct {
	Topology topology.Spec
	Notes    []virtualnode.Note
}

// Choose completes a topology for a Spec with a target. Its errors are of type *setting.Error.
//
// Of the family's sizes within the limits, it takes the best bound on uniform throughput, less 2% for each 1% of miss,
// and then the least cost. That merit depends on no limit and no other size, so looser limits never lower it.
func (s Spec) Choose(m Machine) (Choice, error) {
	none := Choice{Topology: m.Topology}
	if err := cmp.Or(s.Check(), m.Nodes.Check(), m.Costs.Check()); err != nil {
		return none, err
	}
	all, err := s.candidates(m)
	if err != nil {
		return none, err
	}
	best, err := s.best(m, all)
	if err != nil {
		return none, err
	}
	if best == nil {
		return none, s.explain(m, all)
	}
	notes, err := s.nearMiss(m, all, best)
	return Choice{best.spec, notes}, err
}

// nearMiss tells of a clearly better size that slightly higher limits would give, since a comparison then hangs on their exact values.
func (s Spec) nearMiss(m Machine, all []*candidate, chosen *candidate) ([]virtualnode.Note, error) {
	const slightly, clearly = 1.05, 1.25
	if chosen.load()*clearly > 1 {
		return nil, nil
	}
	wider := s
	wider.MaxCost, wider.MaxPorts = s.MaxCost*slightly, min(int(float64(s.MaxPorts)*slightly), MaxPorts)
	if wider.MaxPorts > s.MaxPorts {
		more, err := wider.candidates(m)
		if err != nil {
			return nil, err
		}
		all = more
	}
	c, err := wider.best(m, all)
	if err != nil || c == nil || s.allows(c) {
		return nil, err
	}
	before, after := chosen.load(), c.load()
	if after < before*clearly {
		return nil, nil
	}
	key, needs := keyCost, []string{}
	if c.ports > s.MaxPorts {
		key, needs = keyPorts, append(needs, fmt.Sprintf("%d ports", c.ports))
	}
	if s.MaxCost > 0 && s.budget(c) > s.MaxCost {
		needs = append(needs, fmt.Sprintf("a budget of %.0f", math.Ceil(s.budget(c))))
	}
	return []virtualnode.Note{{Key: key, Text: fmt.Sprintf("a size with a bound of %.2f in place of %.2f just misses the limits: it needs %s (%s)",
		after, before, strings.Join(needs, " and "), strings.Join(c.spec.SizeSettings(), " "))}}, nil
}

func byCost(a, b *candidate) int { return cmp.Compare(a.cost, b.cost) }

// candidates lists the sizes within the tolerance of the target, for each number of terminals at a switch.
func (s Spec) candidates(m Machine) (all []*candidate, _ error) {
	given, spec := m.Topology.Terminals, m.Topology
	var refusal error // of the first size, while none has passed its check
	valid := false
	for spec.Terminals = cmp.Or(given, 1); spec.Terminals == given || given == 0 && spec.Terminals < s.MaxPorts; spec.Terminals++ {
		single, err := m.singleWiring(spec.Terminals)
		if err != nil {
			return nil, err
		}
		for _, size := range spec.Sizes(topology.Want{Switches: max(1, s.Terminals/spec.Terminals), Degree: s.MaxPorts - spec.Terminals}) {
			if err := size.Check(); err != nil {
				refusal = cmp.Or(refusal, err)
				continue
			}
			valid = true
			c, err := m.outline(size, single)
			if err != nil {
				return nil, err
			}
			if math.Abs(s.Miss(c.terminals)) <= s.Tolerance {
				all = append(all, c)
			}
		}
	}
	if valid {
		return all, nil
	}
	return nil, refusal
}

// first returns the first candidate in an order that keeps to the limits, or nil.
// Building a candidate can only move it back in the order, so those behind the winner are never built.
func (s Spec) first(m Machine, all []*candidate, order func(a, b *candidate) int) (*candidate, error) {
	queue := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return !s.allows(c) })
	slices.SortStableFunc(queue, order)
	for len(queue) > 0 && queue[0].stage != machineBuilt {
		c := queue[0]
		if err := m.refine(c); err != nil {
			return nil, err
		}
		queue = queue[1:]
		if s.allows(c) {
			at, _ := slices.BinarySearchFunc(queue, c, order)
			queue = slices.Insert(queue, at, c)
		}
	}
	if len(queue) == 0 {
		return nil, nil //nolint:nilnil // that none fits is an answer
	}
	return queue[0], nil
}

// explain finds the limit that no size meets, and a size that would do without it.
func (s Spec) explain(m Machine, all []*candidate) error {
	none := fmt.Sprintf("no %s machine within %.4g%% of %d terminals", m.Topology.Kind, 100*s.Tolerance, s.Terminals)
	describe := func(c *candidate) string {
		return fmt.Sprintf("%d terminals (%s)", c.terminals, strings.Join(c.spec.SizeSettings(), " "))
	}
	wider := s
	wider.MaxCost = 0
	if c, err := wider.first(m, all, func(a, b *candidate) int { return cmp.Compare(s.budget(a), s.budget(b)) }); err != nil {
		return err
	} else if c != nil {
		return topology.Refuse(keyCost, "%s keeps to %.10g; the cheapest needs a limit of %.0f, with %s", none, s.MaxCost, math.Ceil(s.budget(c)), describe(c))
	}
	wider.MaxPorts = MaxPorts
	all, err := wider.candidates(m)
	if err != nil {
		return err
	}
	if c, err := wider.first(m, all, func(a, b *candidate) int { return cmp.Compare(a.ports, b.ports) }); err != nil {
		return err
	} else if c != nil {
		return topology.Refuse(keyPorts, "%s keeps to %d ports at a switch; the fewest are %d, with %s", none, s.MaxPorts, c.ports, describe(c))
	}
	if s.Tolerance < MaxMiss {
		return topology.Refuse(keyTolerance, "there is %s; raise this key, or change the target", none)
	}
	return topology.Refuse(KeyTerminals, "there is %s; change the target, or remove keys under topology, since those that are given stay fixed", none)
}

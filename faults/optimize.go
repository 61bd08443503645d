package faults

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Objective is what a design search improves.
type Objective string

// The objectives.
const (
	LeastFailure    Objective = "failure"     // the least failure probability
	BestPerformance Objective = "performance" // the highest mean performance
	LeastDistance   Objective = "distance"    // the least mean distance between switches, and then the least failure probability
)

// Choices lists the objectives.
func (Objective) Choices() []Objective {
	return []Objective{LeastFailure, BestPerformance, LeastDistance}
}

// OptimizeOptions is the section `optimize` of an experiment file.
type OptimizeOptions struct {
	Objective Objective
	// Budget is the highest cost. Without it, the search traces the front of cost against the objective.
	Budget *float64
	// MaxDegree is the most links at one switch, those to processors and VNS units included.
	MaxDegree *int
	// MaxProcDegree and MaxVNSDegree are the most links at one processor, and at one VNS.
	MaxProcDegree, MaxVNSDegree *int
	// MaxDistance is the highest mean distance between switches, in hops.
	MaxDistance *float64
	// Rewire lets the search choose the links between switches too.
	Rewire bool

	// What a node may have.
	Layouts    []virtualnode.Layout
	MaxVNS     int
	MaxSpares  int
	MaxBackups int
	MaxTunnels int
	Tunnels    []virtualnode.TunnelKind

	// Effort scales the steps of the search.
	Effort float64
	// Designs is the most that a search returns.
	Designs int
}

// Limits on the options.
const (
	MaxPerNode = 16 // VNS units, spares, backups or tunnels
	maxDesigns = 100
	MinEffort  = 0.001
	maxEffort  = 1000
)

// DefaultOptimizeOptions returns the defaults of the experiment file.
func DefaultOptimizeOptions() OptimizeOptions {
	return OptimizeOptions{
		Objective: LeastFailure, Layouts: virtualnode.Layouts(), MaxVNS: 3, MaxSpares: 2, MaxBackups: 8, MaxTunnels: 7,
		Tunnels: []virtualnode.TunnelKind{virtualnode.SwitchTunnels, virtualnode.NodeTunnels}, Effort: 1, Designs: 6,
	}
}

// Check returns a *setting.Error for the first option that cannot be used on any machine.
func (o OptimizeOptions) Check() error {
	err := cmp.Or(
		setting.CheckWord("optimize.objective", o.Objective),
		setting.CheckRange("optimize.budget", o.CostLimit(), 0, math.Inf(1)), setting.CheckRange("optimize.max_distance", o.DistanceLimit(), 1, math.Inf(1)),
		setting.CheckRange("optimize.max_degree", o.DegreeLimit(switchnet.Switch), 1, math.MaxInt),
		setting.CheckRange("optimize.max_proc_degree", o.DegreeLimit(switchnet.Processor), 1, math.MaxInt),
		setting.CheckRange("optimize.max_vns_degree", o.DegreeLimit(switchnet.VNS), 1, math.MaxInt),
		setting.CheckRange("optimize.max_vns", o.MaxVNS, 1, MaxPerNode), setting.CheckRange("optimize.max_spares", o.MaxSpares, 0, MaxPerNode),
		setting.CheckRange("optimize.max_backups", o.MaxBackups, 0, MaxPerNode), setting.CheckRange("optimize.max_tunnels", o.MaxTunnels, 0, MaxPerNode),
		setting.CheckRange("optimize.effort", o.Effort, MinEffort, maxEffort), setting.CheckRange("optimize.designs", o.Designs, 1, maxDesigns),
	)
	for i, l := range o.Layouts {
		err = cmp.Or(err, setting.CheckWord(fmt.Sprint("optimize.layouts.", i), l))
	}
	for i, t := range o.Tunnels {
		err = cmp.Or(err, setting.CheckWord(fmt.Sprint("optimize.tunnels.", i), t))
	}
	if err == nil && o.Objective == LeastDistance && !o.Rewire {
		return topology.Refuse("optimize.objective", "only other links between the switches can shorten their distance; add `rewire: true`")
	}
	possible := func(l virtualnode.Layout) bool { return l.DefaultVNS() <= o.MaxVNS }
	if err == nil && !slices.ContainsFunc(o.Layouts, possible) {
		return topology.Refuse("optimize.layouts", "no layout is left to choose; list some, such as [simple, hybrid], and allow switched-advanced two VNS units")
	}
	return err
}

// CostLimit returns the budget, which is infinite if there is none.
func (o OptimizeOptions) CostLimit() float64 { return limitOr(o.Budget, math.Inf(1)) }

// DistanceLimit returns MaxDistance, which is infinite if there is none.
func (o OptimizeOptions) DistanceLimit() float64 { return limitOr(o.MaxDistance, math.Inf(1)) }

// DegreeLimit returns the most links at one device of a kind, or the largest int if there is no limit.
func (o OptimizeOptions) DegreeLimit(kind switchnet.Kind) int {
	switch kind {
	case switchnet.Switch:
		return limitOr(o.MaxDegree, math.MaxInt)
	case switchnet.Processor:
		return limitOr(o.MaxProcDegree, math.MaxInt)
	case switchnet.VNS:
		return limitOr(o.MaxVNSDegree, math.MaxInt)
	}
	return math.MaxInt
}

func limitOr[T int | float64](limit *T, none T) T {
	if limit == nil {
		return none
	}
	return *limit
}

// Allows reports whether a machine keeps to the budget and the degrees.
func (o OptimizeOptions) Allows(m *virtualnode.Machine, prices virtualnode.Costs) bool {
	const rounding = 1e-12 // the share by which two sums of the same costs may differ
	tooLarge := func(kind switchnet.Kind) bool { return m.MaxDegree(kind) > o.DegreeLimit(kind) }
	return m.Cost(prices) <= o.CostLimit()*(1+rounding) && !slices.ContainsFunc([]switchnet.Kind{switchnet.Switch, switchnet.Processor, switchnet.VNS}, tooLarge)
}

package optimize

import (
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Problem is what a search starts from.
type Problem struct {
	faults.OptimizeOptions
	Seed     uint64
	Costs    virtualnode.Costs
	MinSpeed float64 // as FaultsOn applies it
	// Machine gives the switches. Nodes describes it, and every design keeps its replacement, inner links and inner networks.
	Machine *virtualnode.Machine
	Nodes   virtualnode.Spec
	// FaultsOn returns the faults of any machine, such as a candidate or a part of one. Goroutines share it.
	FaultsOn func(*virtualnode.Machine) cuts.System
	// Baselines are designs to beat, beside that of Nodes. Without a budget, the front ends at the cost of the most expensive.
	Baselines []virtualnode.Spec
	// SizeMatters says that a port's price or risk depends on the other ports of its switch.
	SizeMatters bool
}

// NewProblem returns a plan as the start of a design search. Its baselines are the standard layouts.
func NewProblem(p *faults.Plan) Problem {
	problem := Problem{OptimizeOptions: p.Optimize, Seed: p.Seed, Costs: p.Costs, Machine: p.Machine, Nodes: p.Nodes, FaultsOn: p.FaultsOn()}
	problem.MinSpeed, problem.SizeMatters = p.Campaign.MinSpeed, p.Costs.Crosspoint > 0 || p.Campaign.PerPort > 0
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

// on returns the problem with other links between its switches.
func (p Problem) on(g *topology.Graph) (Problem, error) {
	var err error
	if g != p.Machine.Graph() {
		p.Machine, err = virtualnode.Build(g, p.Nodes)
	}
	return p, err
}

// Steps returns the effort of the search for nodes. It grows with them, as far as more of them matter.
func (p *Problem) Steps() cuts.Effort {
	const perNode, fewestNodes, mostNodes = 6e6, 16, 64
	return cuts.Effort(p.Effort * perNode * float64(min(max(len(p.Machine.Nodes()), fewestNodes), mostNodes)))
}

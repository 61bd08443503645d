package study

import (
	"math/big"
	"math/bits"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// rewired is the kind of a graph whose links a search has chosen.
const rewired topology.Kind = "rewired"

// checkRewirable refuses a routing or traffic that needs the structure of the plan's own graph.
func checkRewirable(p *faults.Plan) error {
	if !p.Optimize.Rewire {
		return nil
	}
	g, e := p.Machine.Graph(), p.Experiment
	plain, err := topology.New(g.Switches(), g.Links())
	if err == nil {
		e.Topology = topology.Given(rewired, plain)
		_, err = faults.NewPlan(e)
	}
	if err != nil {
		return topology.Refuse("optimize.rewire", "a rewired graph has no codes or coordinates to go by; %v", err)
	}
	if trafficFollowsGraph(p) {
		return topology.Refuse("optimize.rewire", "`traffic.pattern: %s` goes by the links or codes of this graph, so rewired designs would carry other traffic "+
			"than the standard layouts; use another pattern, or list the pairs as flows", p.Traffic.Pattern)
	}
	return nil
}

// trafficFollowsGraph reports whether the plan's pattern, though it fits any graph, may have other destinations on a rewired one.
func trafficFollowsGraph(p *faults.Plan) bool {
	switch p.Traffic.Pattern {
	case switchnet.Neighbour:
		return true
	case switchnet.Shuffle, switchnet.BitReverse:
		// Without codes they move the digits of a terminal's index, in the smallest base that fits. With 2^n terminals they always do.
		g := p.Machine.Graph()
		radix, terminals := g.Spec().ShiftRadix(), len(p.Machine.Hardware().Terminals)
		codeIsIndex := terminals == g.Order() && big.NewInt(int64(radix)).ProbablyPrime(0)
		return radix > 0 && bits.OnesCount(uint(terminals)) > 1 && !codeIsIndex
	}
	return false
}

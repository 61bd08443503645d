package compare

import (
	"fmt"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

// This file puts sized designs on equal terms, since their terminals differ a little.

func (d *Design) terminals() int { return d.Plan.Machine.Graph().TerminalCount() }

func (d *Design) costPerTerminal() float64 { return d.cost() / float64(d.terminals()) }

func (v *Variant) performancePerTerminal() table.Estimate {
	return divide(v.Performance(), v.design.terminals())
}

func divide(e table.Estimate, by int) table.Estimate {
	return table.Estimate{Value: e.Value / float64(by), Low: e.Low / float64(by), High: e.High / float64(by)}
}

// Sized reports whether some design of the group has a target of terminals.
func (g *Group) Sized() bool {
	return slices.ContainsFunc(g.Designs, func(d *Design) bool { return d.Plan.Sizing.Wanted() })
}

// PerTerminal gives a design's cost and performance for each terminal, if the group is sized.
func (g *Group) PerTerminal(d *Design) table.Fields {
	return g.perTerminal(d.costPerTerminal(), d.Whole().performancePerTerminal())
}

func (g *Group) perTerminal(cost float64, performance table.Estimate) table.Fields {
	if !g.Sized() {
		return nil
	}
	return table.Join(table.CostPerTerminal.Of(cost), table.PerformancePerTerminal.Of(performance))
}

// FewerNodes sets a sized design's nodes against those of the rivals that have far more for their terminals, or is empty.
// Each node must stay served and has hardware of its own, so such a design may lead whatever its switch graph.
func (g *Group) FewerNodes(d *Design) string {
	const far = 1.25
	nodes := func(d *Design) int { return len(d.Plan.Machine.Nodes()) }
	var theirs []int
	for _, rival := range g.Designs {
		if float64(nodes(rival)*d.terminals()) > far*float64(nodes(d)*rival.terminals()) {
			theirs = append(theirs, nodes(rival))
		}
	}
	if theirs == nil || !g.Sized() {
		return ""
	}
	text := fmt.Sprintf("%d against %d", nodes(d), slices.Min(theirs))
	if most := slices.Max(theirs); most > slices.Min(theirs) {
		text += fmt.Sprintf(" to %d", most)
	}
	return text
}

// judgedCost is what a design costs at some prices, per terminal if the group is sized.
func (g *Group) judgedCost(d *Design, prices virtualnode.Costs) float64 {
	if g.Sized() {
		return d.Plan.Machine.Cost(prices) / float64(d.terminals())
	}
	return d.Plan.Machine.Cost(prices)
}

// ownCost is judgedCost at the design's own prices.
func (g *Group) ownCost(d *Design) float64 { return g.judgedCost(d, d.Plan.Costs) }

func (g *Group) costOrder(_ *pairedTrials, i, j int) order {
	return orderOfCosts(g.ownCost(g.Designs[i]), g.ownCost(g.Designs[j]))
}

func orderOfCosts(ours, theirs float64) order {
	return signBeyond(table.LeastLead*max(ours, theirs), stats.Exactly(theirs-ours))
}

func (g *Group) performanceOrder(t *pairedTrials, i, j int) order {
	figure, gap := (*Variant).Performance, t.performanceGap
	if g.Sized() {
		figure, gap = (*Variant).performancePerTerminal, t.performanceGapPerTerminal
	}
	return signBeyond(table.LeastLead*max(figure(t.variants[i]).Value, figure(t.variants[j]).Value), gap(i, j))
}

// performanceGapPerTerminal is paired only for equal terminals, since the shared trials sum whole performances.
func (t *pairedTrials) performanceGapPerTerminal(i, j int) table.Estimate {
	a, b := t.variants[i], t.variants[j]
	if a.design.terminals() == b.design.terminals() {
		return divide(t.performanceGap(i, j), a.design.terminals())
	}
	gap := unpairedDifference(a.performancePerTerminal(), b.performancePerTerminal())
	if a.fixed && b.fixed {
		gap.Low, gap.High = gap.Value, gap.Value
	}
	return gap
}

// failureOrder denies a sized design a lead that it may owe to its fewer terminals. Failures may grow with
// a machine or not at all, so the lead must also hold if its failures are scaled up to its rival's terminals.
func (g *Group) failureOrder(t *pairedTrials, i, j int) order {
	gap, _ := t.failureGap(i, j)
	o := sign(gap).reverse()
	if o == worse {
		i, j = j, i
	}
	growth := g.growth(i, j)
	if o == same || growth <= 1 || scaledUp(t.variants[i].Failure.High, growth) < t.variants[j].Failure.Low {
		return o
	}
	return unsure
}

// growth is the terminals of design j over those of design i, or 1 if the group is not sized.
func (g *Group) growth(i, j int) float64 {
	if !g.Sized() {
		return 1
	}
	return float64(g.Designs[j].terminals()) / float64(g.Designs[i].terminals())
}

// scaledUp is the failure probability of so many machines together.
func scaledUp(failure, growth float64) float64 { return -math.Expm1(growth * math.Log1p(-failure)) }

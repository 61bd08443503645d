package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/study/internal/compare"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
)

func (c *comparison) addTables() {
	c.reserve(table.Compare)
	for _, g := range c.groups {
		ranges := g.Ranges()
		for i, d := range g.Designs {
			s := g.Standing(compare.AsGiven, i)
			c.addNotes(d)
			fewer := g.FewerNodes(d)
			if fewer != "" {
				c.notef(d.Point, "topology", "it has fewer nodes to keep served than its rivals (%s), so a lead in failure probability or cost need not come from its switch graph", fewer)
			}
			c.add(table.DesignsTable, d.Point, c.designFields(g, d, s))
			c.add(table.LargestNodeTable, d.Point, c.table1(d))
			c.addProtocols(d.Point, d.Protocols)
			c.declare(table.DifferencesTable, d.Point, g.Difference(i, i))
			for j := i + 1; j < len(g.Designs); j++ {
				c.add(table.DifferencesTable, d.Point, g.Difference(i, j))
			}
			c.declare(table.MechanismsTable, d.Point, mechanismFields(d, 0))
			for step := 0; step < len(d.Steps) && !d.Blind; step++ {
				c.add(table.MechanismsTable, d.Point, mechanismFields(d, step))
			}
			c.add(table.ChoiceTable, d.Point, table.BestIn.Of(s.Best).If(s.Best != ""), table.WorstIn.Of(s.Worst).If(s.Worst != ""),
				showIfAny(table.BeatenBy, list(s.BeatenBy)), showIfAny(table.PerhapsBeatenBy, list(s.Doubts)), fewerNodesField(g, fewer),
				showIfAny(table.Unless, compare.Unless(ranges, d)))
		}
		c.addJobRanking(g)
		c.addRanking(g)
		c.declare(table.SensitivityTable, g.Designs[0].Point, compare.Range{}.Fields())
		for _, r := range ranges {
			c.add(table.SensitivityTable, r.Design.Point, r.Fields())
		}
	}
	c.addGeneralNotes()
	if !slices.ContainsFunc(c.groups, func(g *compare.Group) bool { return !g.Sized() }) {
		// The terminal leaves out the totals, which mostly tell which design has more processors
		designs := c.table(table.DesignsTable)
		for _, total := range []string{table.Cost.Name, table.PerformanceMean.Name} {
			designs.Columns[designs.Index(total)].Heading = ""
		}
	}
}

// showIfAny returns a column that the terminal shows only if some row has text in it.
func showIfAny(column table.Typed[string], text string) table.Fields {
	if text == "" {
		return column.Null()
	}
	return column.Of(text).Show(column)
}

// fewerNodesField is only for sized groups.
func fewerNodesField(g *compare.Group, fewer string) table.Fields {
	if !g.Sized() {
		return nil
	}
	return showIfAny(table.FewerNodes, fewer)
}

// table1 is the paper's Table 1 for the node with the most switches, where layouts differ most. The last such node
// is taken, since that has a positive number.
func (c *comparison) table1(d *compare.Design) table.Fields {
	nodes, largest := d.Plan.Machine.Nodes(), 0
	for a := range nodes {
		if len(nodes[a].Switches) >= len(nodes[largest].Switches) {
			largest = a
		}
	}
	return c.wiringFields(d.Plan, switchnet.Address(largest))
}

func (c *comparison) designFields(g *compare.Group, d *compare.Design, s compare.Standing) table.Fields {
	p, whole, emulated := d.Plan, d.Whole(), d.Latency != nil
	useful, backups := c.usefulFields(d), "none"
	if p.Nodes.Backups.Auto {
		backups = "auto"
	} else if len(p.Nodes.Backups.Listed) > 0 {
		backups = "listed"
	}
	row := table.Join(
		table.BackupsSetting.Of(backups),
		table.ArtificialTunnels.Of(string(p.Nodes.ArtificialTunnels)),
		costField(p),
		degreeFields(p.Machine),
		weaknessFields(d),
		table.FailureProbability.Of(whole.Failure),
		table.MinSpeed.Of(p.Campaign.MinSpeed),
		table.HalfSpeedFailure.Of(d.HalfSpeedFailure()),
		d.MissionFields(),
		table.Estimator.Of(string(whole.Estimator)).If(!d.Blind),
		table.Exact.Of(whole.Failure.Exact()).If(!d.Blind),
		table.Trials.Of(whole.Trials).If(!d.Blind),
		table.PerformanceMean.Of(whole.Performance()),
		g.PerTerminal(d),
		useful,
		table.DesignLoad.Of(d.Load).If(emulated && p.Traffic.Pattern != switchnet.Traced),
		table.Outcome.Of(d.Outcome).If(emulated),
		table.Latency.Mean.Of(compare.OrNaN(d.Latency)),
		table.RunDelivered.Of(compare.OrNaN(d.Delivered).Value),
		table.RunRelayShare.Of(compare.OrNaN(d.Relay).Value),
		table.DesignSaturation.Of(compare.OrNaN(d.Limit)),
		table.SaturationThroughput.Of(compare.OrNaN(d.Throughput)),
		designBoundFields(g, d),
		table.Pareto.Of(len(s.BeatenBy) == 0),
		listIn(table.BeatenBy, s.BeatenBy),
		listIn(table.PerhapsBeatenBy, s.Doubts),
		c.table1(d),
	)
	if !d.Blind && !d.HalfSpeed.Precise() {
		row.ShowBounds(table.HalfSpeedFailure)
	}
	if emulated {
		row.Show(table.Latency.Mean, table.SaturationThroughput)
	}
	if emulated && compare.OrNaN(d.Delivered).Value != 1 {
		row.Show(table.RunDelivered)
	}
	if emulated && d.Relay.Value > 0 && useful == nil { // useful performance allows for relaying already
		row.Show(table.RunRelayShare)
	}
	// The terminal shows these two settings only if the designs differ in them.
	if slices.ContainsFunc(c.plans, func(o *faults.Plan) bool { return fmt.Sprint(o.Nodes.Backups) != fmt.Sprint(p.Nodes.Backups) }) {
		row.Show(table.BackupsSetting)
	}
	if slices.ContainsFunc(c.plans, func(o *faults.Plan) bool { return o.Nodes.ArtificialTunnels != p.Nodes.ArtificialTunnels }) {
		row.Show(table.ArtificialTunnels)
	}
	return row
}

// designBoundFields shows the terminal the bounds of sized rivals, whose topologies may be what limits them.
func designBoundFields(g *compare.Group, d *compare.Design) table.Fields {
	if d.Bound == nil {
		return table.Join(table.DesignBound.Null(), table.Bottleneck.Null())
	}
	fields := table.Join(table.DesignBound.Of(d.Bound.Load), table.Bottleneck.Of(d.Plan.Machine.Name(d.Bound.Bottleneck)))
	if g.Sized() {
		fields.Show(table.DesignBound)
	}
	return fields
}

func weaknessFields(d *compare.Design) table.Fields {
	found := len(d.Fatal.Sets) > 0
	var example []string
	if found {
		for _, c := range d.Fatal.Sets[0] {
			example = append(example, d.Plan.CauseName(c))
		}
	}
	return table.Join(
		table.DesignFatalSet.Of(int64(d.Fatal.Size)).If(found),
		table.DesignFatalSets.Of(int64(len(d.Fatal.Sets))).If(found && d.Fatal.Complete),
		listIn(table.FatalSetExample, example),
	)
}

// usefulFields gives the work that a workload got done, if any design ran one.
func (c *comparison) usefulFields(d *compare.Design) table.Fields {
	useful := func(d *compare.Design) float64 {
		for _, r := range d.Protocols {
			f := r.Figure(table.UsefulPerformance.Name)
			if !f.Missing {
				return f.Sum / f.Per
			}
		}
		return math.NaN()
	}
	for _, g := range c.groups {
		if slices.ContainsFunc(g.Designs, func(rival *compare.Design) bool { return !math.IsNaN(useful(rival)) }) {
			return table.UsefulPerformance.Of(useful(d))
		}
	}
	return nil
}

func mechanismFields(d *compare.Design, step int) table.Fields {
	v := d.Steps[step]
	return table.Join(
		table.Mechanism.Of(compare.Mechanisms[step]),
		table.Present.Of(step > 0 && v != d.Steps[step-1]).If(step > 0),
		table.FailureProbability.Of(v.Failure),
		table.Estimator.Of(string(v.Estimator)).If(v.Estimator != ""),
		table.Exact.Of(v.Failure.Exact()),
		table.PerformanceMean.Of(v.Performance()),
		costField(v.Plan),
	)
}

// addRanking lists a group's designs from the least likely to fail at equal rates.
func (c *comparison) addRanking(g *compare.Group) {
	at := func(rate compare.Rate, columns table.Ranking, i int) table.Fields {
		if !g.Has(rate) {
			rate = compare.AsGiven
		}
		s := g.Standing(rate, i)
		return table.Join(columns.Place.Of(int64(s.Place)), columns.Failure.Of(s.Failure), columns.Pareto.Of(len(s.BeatenBy) == 0))
	}
	row := func(i int) table.Fields {
		return table.Join(at(compare.EqualRate, table.AtEqualRate, i), at(compare.TenthOfRate, table.AtTenthRate, i))
	}
	c.declare(table.RankingTable, g.Designs[0].Point, row(0))
	if !g.Has(compare.EqualRate) {
		return
	}
	var order []int
	failure := make([]float64, len(g.Designs))
	for i, d := range g.Designs {
		if !d.Blind {
			order = append(order, i)
			failure[i] = g.Standing(compare.EqualRate, i).Failure.Value
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(failure[i], failure[j]) })
	for _, i := range order {
		c.add(table.RankingTable, g.Designs[i].Point, row(i))
	}
}

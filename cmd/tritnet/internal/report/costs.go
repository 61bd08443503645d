package report

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

const mostLabels = 12

// againstCost gives a plot to the designs under each set of conditions. With several keys, one makes the series and the others the labels.
func againstCost(name string, all rows, y string) []plot {
	designs, conditions := designsAndConditions(all.labels())
	panels := all.with(table.Cost.Name).with(y).withPending().split(conditions...)
	panels = slices.DeleteFunc(panels, func(p rows) bool { return !p.computed().vary(table.Cost.Name) || p.sum(y) == 0 })
	var cuts []string
	var plots []plot
	for _, panel := range pick(panels, mostPanels, mostPanels, settingsOf(conditions), &cuts) {
		ch := costChart(panel, y, panel[0].heading(conditions...))
		cuts, by := slices.Clone(cuts), panel.seriesKey(designs)
		groups, rest := panel.split(by), lists.Without(designs, by)
		if len(designs) == 1 && len(groups) > chart.Styles {
			groups = []rows{panel}
		}
		if len(rest) > 0 {
			ch.Legend = panel.legend(by)
		}
		groups = pick(groups, chart.Styles, chart.Styles, "values of "+by, &cuts)
		for i, style := range stylesOf(groups, by) {
			group := groups[i]
			s := group.computed().dots(panel.costColumn(), y, ch.Y.Log, style)
			told := designs // by a label
			if len(rest) > 0 {
				s.Name, told = group[0].text(by), rest
			}
			if len(s.Points) == 0 {
				s.Name = notComputed(group[0].text(by))
			}
			if len(panel) <= mostLabels {
				group.computed().label(s, told...)
			}
			ch.Series = append(ch.Series, s)
		}
		if len(panel) > mostLabels {
			cuts = append(cuts, "The designs are too many to label; sort the table by cost to find one.")
		}
		plots = append(plots, captioned(name, ch, all.column(y), append(cuts, panel.pendingRemark())...))
	}
	return plots
}

// perTerminal returns the column of a figure per terminal if all rows have it, as sized designs do, and otherwise that of the total.
func (rs rows) perTerminal(each, total string) string {
	if have := len(rs.with(each)); have > 0 && have == len(rs.with(total)) {
		return each
	}
	return total
}

func (rs rows) costColumn() string {
	return rs.perTerminal(table.CostPerTerminal.Name, table.Cost.Name)
}

func costChart(rs rows, y, heading string) *chart.Chart {
	x := rs.costColumn()
	ch := &chart.Chart{Title: capital(rs.noun(y)) + " against cost", Heading: heading, X: rs.keyAxis(x), Y: rs.valueAxis(y)}
	costs := rs.numbers(x)
	ch.X.Log = slices.Min(costs) > 0 && slices.Max(costs) > 10*slices.Min(costs)
	return ch
}

func (rs rows) dots(x, y string, log bool, style int) chart.Series {
	points := lists.Map(rs, func(r row) chart.Point { return r.point(r.number(x), y, log) })
	return chart.Series{Style: style, Shape: chart.Dots, Points: points}
}

// label names the points that dots made of the rows.
func (rs rows) label(d chart.Series, keys ...string) {
	for i, r := range rs {
		d.Points[i].Label = r.shortName(keys...)
	}
}

// objective returns the column that a row's search tried to improve.
func (s *subject) objective(r row) string {
	var config struct{ Optimize struct{ Objective string } }
	_ = json.Unmarshal(s.Config, &config) // without it, the default applies
	if cmp.Or(r.text("optimize.objective"), config.Optimize.Objective) == string(faults.BestPerformance) {
		return table.PerformanceMean.Name
	}
	return table.FailureProbability.Name
}

// fronts plots the designs that a search found beside the standard layouts. Sign is 1 if more is better, and -1 otherwise.
// Only the search's objective gets a front.
func (s *subject) fronts(name, y string, sign float64) []plot {
	found, standard := s.rows(table.FoundTable), s.rows(table.StandardTable)
	keys := standard.labels()
	var cuts []string
	var plots []plot
	for _, layouts := range pick(standard.with(y).split(keys...), mostPanels, mostPanels, settingsOf(keys), &cuts) {
		own := found.with(y).of(layouts[0], keys).sorted(table.Cost.Name)
		ch := costChart(slices.Concat(own, layouts), y, layouts[0].heading(keys...))
		ch.Y.Log = ch.Y.Log || y == table.FailureProbability.Name
		var front, behind rows
		sought := s.objective(layouts[0]) == y
		best := math.Inf(-1)
		for _, r := range own {
			if worth := sign * r.point(0, y, ch.Y.Log).Y; sought && worth > best {
				best, front = worth, append(front, r)
			} else {
				behind = append(behind, r)
			}
		}
		x := table.Cost.Name
		line, rest, named := front.dots(x, y, ch.Y.Log, 0), behind.dots(x, y, ch.Y.Log, 6), layouts.dots(x, y, ch.Y.Log, 1)
		line.Name, rest.Name, named.Name = "best found for the cost", "also found", "standard layouts"
		line.Shape = chart.Front
		if !sought {
			rest.Name, rest.Style = "designs found", 0
		}
		layouts.label(named, table.DesignName.Name)
		if winner := found.of(layouts[0], keys); sought && len(front) > 0 && front[len(front)-1].text(table.DesignName.Name) == winner[0].text(table.DesignName.Name) {
			line.Points[len(front)-1].Label = winner[0].text(table.DesignName.Name)
		}
		ch.Series = slices.DeleteFunc([]chart.Series{line, rest, named}, func(d chart.Series) bool { return len(d.Points) == 0 })
		plots = append(plots, captioned(name, ch, layouts.column(y), cuts...))
	}
	return plots
}

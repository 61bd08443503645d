package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// fragileAnswer names the assumptions that must move least to change the choice of one comparison. Those that are 0
// have no such factor, and so get a sentence of their own. The keys tell the designs apart.
func (s *subject) fragileAnswer(keys []string) []string {
	const most = 2
	ranges := s.rows(table.SensitivityTable).with(table.AssumedKey.Name)
	ended := ranges.where(row.hasRival)
	if len(ended) == 0 && len(ranges) > 0 {
		return []string{"No lead was found to change hands within the ranges of the sensitivity table."}
	}
	sentence := func(opening string, zero bool) string {
		rs := ended.where(func(r row) bool { return (r.number(table.Assumed.Name) == 0) == zero })
		if len(rs) == 0 {
			return ""
		}
		return opening + strings.Join(lists.Map(rs[:min(len(rs), most)], func(r row) string { return r.takeover(keys) }), "; ") + "."
	}
	return given(sentence("The most fragile assumptions: ", false), sentence("Among those left at 0: ", true))
}

// takeover says what happens at the nearer end of a row of the sensitivity table.
func (r row) takeover(keys []string) string {
	assumed := r.number(table.Assumed.Name)
	edge, rival, side := table.Highest.Name, table.RivalAbove.Name, "above"
	if r.has(table.RivalBelow.Name) && (!r.has(rival) || r.has(table.Lowest.Name+table.LowSuffix) && assumed/r.number(table.Lowest.Name) < r.number(edge)/assumed) {
		edge, rival, side = table.Lowest.Name, table.RivalBelow.Name, "below"
	}
	design, other, criterion := r.name(keys...), "“"+r.text(rival)+"”", r.text(table.Criterion.Name)
	change := fmt.Sprintf("%s loses its lead in %s to %s", design, criterion, other)
	switch e := r.estimate(edge); {
	case criterion == table.ParetoCriterion:
		change = fmt.Sprintf("it changes whether %s beats %s", other, design)
	case math.IsNaN(e.low + e.high):
		change = fmt.Sprintf("the lead of %s over %s in %s is within noise", design, other, criterion)
	}
	text := fmt.Sprintf("%s once %s is %s %s", change, r.text(table.AssumedKey.Name), side, r.say(edge))
	if assumed > 0 {
		text += ", where " + amount(assumed) + " is assumed"
	}
	return text
}

// sensitivityPlots shows by what factor each assumption of one comparison must move for a named rival to change the choice.
func (s *subject) sensitivityPlots() []plot {
	const most = 10
	contests := s.contests()
	if len(contests) != 1 {
		return nil
	}
	ch := &chart.Chart{
		Title: "Where a lead changes hands", X: chart.Axis{Label: "Multiple of the assumed value", Log: true, Include: []float64{0.5, 2}},
		Events: []chart.Event{{X: 1, Name: "assumed", Style: 2}},
	}
	ends := s.rows(table.SensitivityTable).where(func(r row) bool {
		return r.number(table.Assumed.Name) > 0 && r.text(table.Criterion.Name) != table.ParetoCriterion &&
			r.hasRival()
	})
	remark := ""
	if len(ends) > most {
		ends, remark = ends[:most], fmt.Sprintf("Only the %d tightest of %d are drawn.", most, len(ends))
	}
	for style, lead := range ends.split(table.Criterion.Name) {
		dots := chart.Series{Name: lead[0].shortName(contests[0].keys...) + " in " + lead[0].text(table.Criterion.Name), Style: style % chart.Styles, Shape: chart.Dots}
		for _, r := range lead {
			key, assumed := strings.TrimPrefix(r.text(table.AssumedKey.Name), "campaign."), r.number(table.Assumed.Name)
			if !slices.Contains(ch.Y.Names, key) {
				ch.Y.Names = append(ch.Y.Names, key)
			}
			for _, side := range [][2]string{{table.Lowest.Name, table.RivalBelow.Name}, {table.Highest.Name, table.RivalAbove.Name}} {
				if e := r.estimate(side[0]); r.has(side[1]) && e.value > 0 {
					dots.Points = append(dots.Points, chart.Point{X: e.value / assumed, Y: float64(slices.Index(ch.Y.Names, key)), Low: e.low / assumed, High: e.high / assumed})
				}
			}
		}
		if dots.Points != nil {
			ch.Series = append(ch.Series, dots)
		}
	}
	if ch.Series == nil {
		return nil
	}
	return []plot{captioned("sensitivity", ch, table.Lowest.Definition, "Beyond a marker, the rival in the table sensitivity takes the lead.", remark)}
}

// hasRival reports whether a row of the table sensitivity names a design that takes the lead at either end.
func (r row) hasRival() bool { return r.has(table.RivalBelow.Name) || r.has(table.RivalAbove.Name) }

package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/cmd/tritnet/internal/report/chart"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// The most that one plot shows. Its caption says what is left out.
const (
	mostPanels     = 4
	mostCategories = 30
	mostDots       = 80 // beside categories
	mostBands      = 3  // of those that overlap by their nature
	sampledSeries  = 5  // if there are more series than styles
)

const unnamed = "(none)"

// plot is a chart that is still to be drawn.
type plot struct {
	name, caption string
	chart         *chart.Chart
}

// curves asks for plots of a column over whatever was swept.
type curves struct {
	name    string
	rows    rows
	y       string
	x       string   // a column; if it is empty, a swept key is chosen
	instead string   // a swept key that x stands for
	covers  string   // a column with the share of the pairs or packets that y covers
	prefer  []string // how the keys begin that suit x best
	traffic bool     // whether to mark the overloaded points
	apart   bool     // whether no line should join the points
	steps   bool     // whether each value holds until the next
	remark  string
	// crowded, if set, is said in place of drawing more than mostBands bands.
	crowded string
}

// plots puts one key along the axis and one into series, and gives each combination of the others a panel.
func (c curves) plots() []plot {
	c.rows = c.rows.withPending()
	if c.x == "" {
		c.x = c.chooseX()
	}
	if c.x == "" || len(c.rows.numbers(c.y)) < 2 {
		return nil
	}
	keys := lists.Without(c.rows.labels(), c.x, c.instead)
	by := c.rows.seriesKey(keys)
	keys = lists.Without(keys, by)
	var cuts []string
	series := pick(c.rows.splitInOrder(by), chart.Styles, sampledSeries, "values of "+by, &cuts)
	panels := c.rows.split(keys...)
	if absent := lists.Filter(panels, func(p rows) bool { return p.computed() == nil }); len(absent) > 0 {
		cuts = append(cuts, fmt.Sprintf("Nothing is computed for %d of the %s %s.", len(absent), amount(float64(len(panels))), render.Printable(settingsOf(keys))))
	}
	panels = slices.DeleteFunc(panels, func(p rows) bool { return len(p.numbers(c.y)) == 0 })
	panels = pick(panels, mostPanels, mostPanels, settingsOf(keys), &cuts)
	var categories []rows
	if !c.rows.numeric(c.x) {
		most := min(mostCategories, mostDots/len(series))
		categories = pick(c.rows.split(c.x), most, most, "values of "+c.x, &cuts)
	}

	value, styles := c.rows.valueAxis(c.y), stylesOf(series, cmp.Or(by, "case"))
	var plots []plot
	for _, panel := range panels {
		ch := &chart.Chart{Heading: panel[0].heading(keys...), Legend: c.rows.legend(by), X: c.rows.keyAxis(c.x), Y: value, Hollow: panel.computed().overloads()}
		if c.covers != "" {
			ch.Hollow = fmt.Sprintf("%s below %.0f%%", c.rows.noun(c.covers), 100*leastCovered)
		}
		if categories != nil {
			ch.X, ch.Y = value, chart.Axis{}
			if by == "" && c.rows[0].places[c.x] != nil && len(categories) <= chart.Styles {
				ch.RowStyles = stylesOf(categories, c.x)
			}
			for i, category := range categories {
				ch.Y.Names = append(ch.Y.Names, cmp.Or(category[0].text(c.x), unnamed))
				if own := panel.of(category[0], []string{c.x}); own != nil && own.computed() == nil {
					ch.Pending = append(ch.Pending, i)
				}
			}
		}
		missing, drawn := 0, false
		for i, s := range series {
			own := panel.of(s[0], []string{by})
			line, gaps := c.series(own, categories, value.Log)
			line.Style, line.Name = styles[i], s[0].text(by)
			switch {
			case slices.ContainsFunc(line.Points, func(p chart.Point) bool { return !math.IsNaN(p.Y) }):
				ch.Series, drawn = append(ch.Series, line), true
			case own.uncomputed() != nil:
				line.Name = notComputed(line.Name)
				ch.Series = append(ch.Series, line)
			}
			missing += gaps
		}
		if !drawn {
			continue
		}
		ch.Title = capital(c.rows.noun(c.y)) + " against " + c.rows.noun(c.x)
		if categories != nil {
			ch.Title = capital(c.rows.noun(c.y)) + " by " + c.rows.noun(c.x)
		}
		remarks := []string{c.remark, panel.pendingRemark()}
		if c.crowded != "" && len(ch.Series) > mostBands {
			dropIntervals(ch)
			remarks = append(remarks, c.crowded)
		}
		if missing > 0 {
			remarks = append(remarks, "Left out for lack of a value: "+count(missing, "point")+".")
		}
		plots = append(plots, captioned(c.name, ch, c.rows.column(c.y), append(remarks, cuts...)...))
	}
	shareAxes(plots)
	return plots
}

func dropIntervals(ch *chart.Chart) {
	for _, s := range ch.Series {
		for i := range s.Points {
			s.Points[i].Low, s.Points[i].High = math.NaN(), math.NaN()
		}
	}
}

// chooseX takes a preferred key, or else the one with the most values, numbers before names.
func (c curves) chooseX() (best string) {
	highest := 0
	for _, key := range c.rows.labels() {
		score := 2 + len(c.rows.split(key))
		switch {
		case key == "seed":
			score = 1
		case !c.rows.numeric(key):
		case beginsWith(c.prefer)(key):
			score += 2 * len(c.rows)
		default:
			score += len(c.rows)
		}
		if score > highest {
			best, highest = key, score
		}
	}
	return best
}

func beginsWith(starts []string) func(key string) bool {
	return func(key string) bool {
		return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(key, start) })
	}
}

// seriesKey takes the first key of names, since those are what readers compare, or else the key with the fewest values.
func (rs rows) seriesKey(keys []string) string {
	if i := slices.IndexFunc(keys, func(key string) bool { return !rs.numeric(key) }); i >= 0 {
		return keys[i]
	}
	if len(keys) == 0 {
		return ""
	}
	return slices.MinFunc(keys, func(a, b string) int { return len(rs.split(a)) - len(rs.split(b)) })
}

func settingsOf(keys []string) string { return "settings of " + list(keys) }

// pick returns all groups if they are few enough. Otherwise it takes some, and adds a sentence to cuts.
func pick[T any](groups []T, most, some int, what string, cuts *[]string) []T {
	if len(groups) <= most {
		return groups
	}
	*cuts = append(*cuts, fmt.Sprintf("Only %d of the %s %s are drawn, evenly spaced.", some, amount(float64(len(groups))), render.Printable(what)))
	return lists.Spread(groups, some)
}

// series also returns how many of its computed points have no value.
func (c curves) series(rs rows, categories []rows, log bool) (s chart.Series, gaps int) {
	add := func(r row, x float64) {
		p := r.point(x, c.y, log)
		p.Hollow = c.traffic && r.overloaded() || r.number(c.covers) < leastCovered
		if math.IsNaN(p.X + p.Y) {
			p.Y, p.Hollow = math.NaN(), false
			if !r.pending {
				gaps++
			}
		}
		if categories != nil {
			p.X, p.Y = p.Y, p.X+0*p.Y // a gap stays a gap
		}
		s.Points = append(s.Points, p)
	}
	if categories != nil || c.apart || c.x == "seed" {
		s.Shape = chart.Dots
	} else if c.steps {
		s.Shape = chart.Stairs
	}
	for i, category := range categories {
		for _, r := range rs.of(category[0], []string{c.x}) {
			add(r, float64(i))
		}
	}
	if categories == nil {
		for _, r := range rs.sorted(c.x) {
			add(r, r.number(c.x))
		}
	}
	return s, gaps
}

// point places a row's figure. On a logarithmic axis, one that was never seen stands at its upper bound.
func (r row) point(x float64, y string, log bool) chart.Point {
	e := r.estimate(y)
	if log && e.unseen() {
		return chart.Point{X: x, Y: e.high, Low: math.NaN(), High: math.NaN(), Bound: true}
	}
	return chart.Point{X: x, Y: e.value, Low: e.low, High: e.high}
}

// overloads says what hollow markers mean among some rows.
func (rs rows) overloads() string {
	words := "saturated"
	if slices.ContainsFunc(rs, func(r row) bool {
		return r.text(table.Outcome.Name)+r.text(table.ProbeVerdict.Name) == "deadlocked" || r.number(table.DeadlockedShare.Name) >= 0.5
	}) {
		words = "saturated or deadlocked"
	}
	if rs[0].has(table.SaturatedShare.Name) {
		words += " in at least half the trials"
	}
	return words
}

// keyAxis is logarithmic if the values were evidently chosen on such a scale.
func (rs rows) keyAxis(key string) chart.Axis {
	a := chart.Axis{Label: rs.axisLabel(key), Whole: rs.whole(key)}
	values := slices.Compact(slices.Sorted(slices.Values(rs.numbers(key))))
	if len(values) > 0 && values[0] == 0 {
		values = values[1:]
	}
	if n := len(values); n >= 2 && values[0] > 0 && key != "seed" {
		middle := math.Sqrt(values[(n-1)/2] * values[n/2])
		a.Log = values[n-1] >= 30*values[0] && middle < values[n-1]/5
	}
	return a
}

// valueAxis is logarithmic for rare events and for figures that span a wide range.
// A linear one starts at 0, unless that would squeeze the figures into its upper half.
func (rs rows) valueAxis(column string) chart.Axis {
	a := chart.Axis{Label: rs.axisLabel(column), Whole: rs.whole(column)}
	least, most, unseen := math.Inf(1), 0.0, false
	for _, r := range rs {
		switch e := r.estimate(column); {
		case e.value < 0:
			return a
		case e.unseen():
			least, most, unseen = min(least, e.high), max(most, e.high), true
		case e.value > 0:
			least, most = min(least, e.value), max(most, e.value)
		}
	}
	switch unit := rs.column(column).Unit; {
	case most == 0:
	case slices.Contains([]string{table.FailureProbability.Name, table.HalfSpeedFailure.Name, table.UnavailabilityMean.Name}, column):
		a.Log = least < 0.01 || most > 10*least || unseen && least < 0.1
	case slices.Contains([]table.Unit{table.UnitCycles, table.UnitHours, table.UnitPerCycle, table.UnitPerHour}, unit):
		a.Log = most > 15*least
	case unit == "" || unit == table.UnitCost:
		a.Log = most > 50*least
	}
	if !a.Log && least < most/2 {
		a.Include = []float64{0}
	}
	return a
}

// shareAxes gives the panels of a plot the same ranges, so that they can be compared by eye.
func shareAxes(plots []plot) {
	if len(plots) < 2 {
		return
	}
	var xs, ys []float64
	for _, p := range plots {
		for _, s := range p.chart.Series {
			for _, at := range s.Points {
				if xs, ys = append(xs, at.X), append(ys, at.Y); p.chart.Y.Names == nil {
					ys = append(ys, at.Low, at.High)
				} else {
					xs = append(xs, at.Low, at.High)
				}
			}
		}
	}
	for _, p := range plots {
		p.chart.X.Include, p.chart.Y.Include = slices.Concat(p.chart.X.Include, xs), slices.Concat(p.chart.Y.Include, ys)
	}
}

// captioned gives a chart a caption that explains the marks that it uses.
func captioned(name string, ch *chart.Chart, column table.Definition, remarks ...string) plot {
	if ch.Heading != "" {
		ch.Title += " (" + ch.Heading + ")"
	}
	sentences := []string{ch.Title + "."}
	var spread string
	var bound, hollow, open bool
	bare := 0
	for _, s := range ch.Series {
		for _, p := range s.Points {
			bound, hollow = bound || p.Bound, hollow || p.Hollow
			switch {
			case s.Shape == chart.Bars || p.Bound || p.Hollow || math.IsNaN(p.Y):
			case p.Open():
				spread, open = cmp.Or(spread, "Whiskers"), true
			case math.IsNaN(p.Low + p.High):
				bare++
			case p.Low < p.High && s.Shape == chart.Curve:
				spread = "Bands"
			case p.Low < p.High:
				spread = "Whiskers"
			}
		}
	}
	if spread != "" {
		sentences = append(sentences, spread+" are "+string(cmp.Or(column.Interval, table.Confidence))+", and may be smaller than the markers.")
		if bare > 0 {
			sentences = append(sentences, "No interval could be given for "+count(bare, "point")+".")
		}
	}
	if open {
		sentences = append(sentences, "A whisker that runs to the edge has no bound on that side.")
	}
	if bound {
		sentences = append(sentences, "An arrow starts at the 95% upper bound of a figure that was 0 in every trial.")
	}
	if ch.HasZeroBreak() {
		zeros := "Exact zeros"
		if open { // one may have been 0 in every trial
			zeros = "Zeros"
		}
		sentences = append(sentences, zeros+" stand behind the break in the logarithmic axis.")
	}
	if len(ch.Series) > 1 && ch.Series[0].Shape == chart.Curve && (bound || ch.Y.Log && ch.HasZeroBreak()) {
		sentences = append(sentences, "Those that coincide stand side by side.")
	}
	if column.Name == table.RecoveryCyclesMean.Name {
		sentences = append(sentences, "It is the time until routes and packets have settled after a fault, in the trials that recovered.")
	}
	if hollow && column.Unit == table.UnitCycles {
		sentences = append(sentences, "Hollow points are in no steady state, so they depend on the length of the run.")
	}
	return plot{name, strings.Join(append(sentences, given(remarks...)...), " "), ch}
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// scope says how many points there are and what was swept, as in "40 runs: 5 cases × 8 values of traffic.load".
func (rs rows) scope(thing string) string {
	var factors []string
	for _, key := range rs.labels() {
		if n := len(rs.with(key).split(key)); key == "case" {
			factors = append(factors, count(n, "case"))
		} else {
			factors = append(factors, count(n, "value")+" of "+render.Printable(key))
		}
	}
	if len(factors) < 2 {
		return strings.Join(factors, "")
	}
	return count(len(rs), thing) + ": " + strings.Join(factors, " × ")
}

// extent states a figure, or else its least and greatest values. It claims no difference.
// It counts the points that lack the figure, since those may well be the extremes.
func (rs rows) extent(column string) string {
	known := rs.with(column)
	switch lacking := len(rs) - len(known); {
	case known == nil:
		return ""
	case lacking > 0:
		return known.extent(column) + " That leaves out " + count(lacking, "point") + " with no such figure."
	}
	rs = rs.sorted(column)
	where := func(r row) string {
		if ties := len(rs.where(func(other row) bool { return other.number(column) == r.number(column) })) - 1; ties > 0 {
			return r.about(r.labels...) + ", and " + count(ties, "other point")
		}
		return r.about(r.labels...)
	}
	name, least, most := capital(rs.noun(column)), rs[0], rs[len(rs)-1]
	switch low, high := least.estimate(column), most.estimate(column); {
	case len(rs) == 1:
		return fmt.Sprintf("%s is %s%s.", name, least.say(column), least.aside())
	case low.value == high.value:
		widest := slices.MaxFunc(rs, func(a, b row) int { return cmp.Compare(a.estimate(column).width(), b.estimate(column).width()) })
		return fmt.Sprintf("%s is %s at each of %s.", name, widest.say(column), count(len(rs), "point"))
	case low.high >= high.low && low.unseen():
		return fmt.Sprintf("%s is %s at one extreme and %s at the other; even these two intervals overlap.", name, least.say(column), most.say(column))
	case low.high >= high.low:
		return fmt.Sprintf("%s lies between %s and %s; even these two intervals overlap.", name, least.say(column), most.say(column))
	default:
		return fmt.Sprintf("%s ranges from %s (%s) to %s (%s).", name, least.say(column), where(least), most.say(column), where(most))
	}
}

// leader returns the row with the lowest figure, and the rivals whose intervals overlap its own.
func (rs rows) leader(column string) (best row, near rows) {
	rs = rs.sorted(column)
	isTime := column == table.Latency.Mean.Name || column == table.CompletionP50.Name
	return rs[0], rs[1:].where(func(r row) bool {
		slight := isTime && rs[0].number(column) > (1-table.LeastLead)*r.number(column)
		return slight || !rs[0].estimate(column).below(r.estimate(column))
	})
}

// mostNamed is how many of the settings at which a design leads are named.
const mostNamed = 4

// ranking says which of some named designs has the lowest figure, among those under the same conditions.
// It names a winner only if its interval is clear of every rival's. Without rivals it gives the extent.
func (rs rows) ranking(column string) []string {
	extent := rs.extent(column)
	if len(rs.with(column)) < len(rs) { // a rival without the figure may have the lowest
		return []string{extent}
	}
	var named, conditions []string
	for _, key := range rs.labels() {
		if designs, _ := designsAndConditions([]string{key}); designs != nil && !rs.numeric(key) {
			named = append(named, key)
		} else {
			conditions = append(conditions, key)
		}
	}
	groups := slices.DeleteFunc(rs.split(conditions...), func(c rows) bool { return len(c) < 2 })
	if len(groups) == 0 || !rs.vary(column) {
		return []string{extent}
	}
	title, thing := "lowest "+rs.noun(column), "design"
	if slices.Contains(named, "case") { // it may change the load or the faults too
		thing = "case"
	}
	if len(groups) == 1 && len(groups[0]) == len(rs) {
		best, near := rs.leader(column)
		worst := rs.sorted(column)[len(rs)-1]
		if near != nil {
			if len(near) == len(rs)-1 && len(rs.with(column+table.LowSuffix)) == len(rs) {
				return []string{extent + " So no " + thing + " is shown to have the " + title + "."}
			}
			why := "cannot be told from " + list(near.names(named...))
			if bare := append(rows{best}, near...).where(func(r row) bool { return !r.has(column + table.LowSuffix) }); bare != nil {
				why += ", with no interval for " + list(bare.names(named...))
			}
			return []string{extent, fmt.Sprintf("No single %s is shown to have the %s: %s %s.", thing, title, best.name(named...), why)}
		}
		return []string{fmt.Sprintf("The %s is that of %s: %s, clear of every other %s. At the other end, %s has %s.",
			title, best.name(named...), best.say(column), thing, worst.name(named...), worst.say(column))}
	}
	var winners rows
	for _, group := range groups {
		if best, near := group.leader(column); near == nil {
			winners = append(winners, best)
		}
	}
	where := fmt.Sprintf("the %s %s", amount(float64(len(groups))), settingsOf(conditions))
	if winners == nil {
		return []string{extent, fmt.Sprintf("In none of %s is a single %s shown to have the %s.", where, thing, title)}
	}
	tally := lists.Map(winners.split(named...), func(wins rows) string {
		if len(wins) > mostNamed {
			return wins[0].name(named...) + " in " + amount(float64(len(wins)))
		}
		return wins[0].name(named...) + " (at " + strings.Join(lists.Map(wins, func(r row) string { return r.shortName(conditions...) }), "; ") + ")"
	})
	rest := "."
	if open := len(groups) - len(winners); open > 0 {
		rest = fmt.Sprintf("; in %s, no single %s is shown to lead.", amount(float64(open)), thing)
	}
	return []string{extent, fmt.Sprintf("Of %s, the %s is clearly that of %s%s", where, title, list(tally), rest)}
}

// tally counts the rows by the text of a column, as in "ok in 3 and saturated in 1".
func (rs rows) tally(column string) string {
	groups := rs.with(column).split(column)
	return list(lists.Map(groups, func(group rows) string { return group[0].text(column) + " in " + amount(float64(len(group))) }))
}

// howMany says in how many rows something holds, as in "all 3" or "2 of 3".
func (rs rows) howMany(column, thing string) string {
	switch n := len(rs.equal(column, "true")); {
	case n == 1 && len(rs) == 1:
		return "the one " + thing
	case n == 2 && len(rs) == 2:
		return "both " + thing + "s"
	case n == len(rs):
		return "all " + count(n, thing)
	case n == 0 && len(rs) > 1:
		return "none of " + count(len(rs), thing)
	default:
		return amount(float64(n)) + " of " + count(len(rs), thing)
	}
}

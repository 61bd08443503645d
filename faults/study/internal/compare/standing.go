package compare

import (
	"reflect"
	"strings"

	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// isTwin reports whether two designs differ at most in their titles and prices, so that no noise lies between them.
func (d *Design) isTwin(other *Design) bool {
	e := other.Plan.Experiment
	e.Name, e.Costs = d.Plan.Name, d.Plan.Costs
	return reflect.DeepEqual(d.Plan.Experiment, e)
}

// order is how design i stands to design j on a criterion.
func (g *Group) order(c criterion, t *pairedTrials, i, j int) order {
	o := c.order(g, t, i, j)
	if o == unsure && g.Designs[i].isTwin(g.Designs[j]) {
		return same
	}
	return o
}

// orders is order for every criterion.
func (g *Group) orders(t *pairedTrials, i, j int) []order {
	return lists.Map(criteria, func(c criterion) order { return g.order(c, t, i, j) })
}

// Standing is how a design fares against its rivals.
type Standing struct {
	Failure  table.Estimate
	Place    int      // by failure probability: 1 more than the rivals that surely fail less often
	BeatenBy []string // the rivals that surely beat it
	Doubts   []string // those that may, each with the criteria that are within noise
	Best     string   // the criteria on which it surely leads some rival, and surely trails none
	Worst    string   // and the reverse
}

// Has reports whether the group's fault model allows a rate.
func (g *Group) Has(r Rate) bool { return g.trials[r] != nil }

// Standing ranks design i at a rate that the group has.
func (g *Group) Standing(r Rate, i int) Standing {
	t := g.trials[r]
	s := Standing{Failure: t.variants[i].Failure, Place: 1}
	seen := make([]map[order]bool, len(criteria))
	for c := range seen {
		seen[c] = map[order]bool{}
	}
	tie := "tied within noise: "
	for j, rival := range g.Designs {
		if j == i {
			continue
		}
		var doubtful []string
		theirs := g.orders(t, j, i)
		for c, o := range theirs {
			seen[c][o.reverse()] = true
			if o == unsure {
				doubtful = append(doubtful, criteria[c].name)
			}
		}
		why := "within noise"
		if t.blind(i, j) {
			why, tie = "unknown or within noise", "tied within noise or unknown: "
		}
		switch beats(theirs) {
		case yes:
			s.BeatenBy = append(s.BeatenBy, rival.Name)
		case perhaps:
			s.Doubts = append(s.Doubts, rival.Name+" ("+why+": "+strings.Join(doubtful, ", ")+")")
		}
		if g.failureOrder(t, j, i) == better {
			s.Place++
		}
	}
	s.Best, s.Worst = extremes(seen, better, tie), extremes(seen, worse, tie)
	return s
}

// extremes lists the criteria on which a design has some order to a rival and never the reverse, by whether another ties with it.
func extremes(seen []map[order]bool, o order, unsureTie string) string {
	var names [3][]string
	for c, criterion := range criteria {
		switch {
		case !seen[c][o] || seen[c][o.reverse()]:
		case seen[c][unsure]:
			names[2] = append(names[2], criterion.name)
		case seen[c][same]:
			names[1] = append(names[1], criterion.name)
		default:
			names[0] = append(names[0], criterion.name)
		}
	}
	var parts []string
	for i, prefix := range []string{"", "tied: ", unsureTie} {
		if len(names[i]) > 0 {
			parts = append(parts, prefix+strings.Join(names[i], ", "))
		}
	}
	return strings.Join(parts, "; ")
}

package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
)

// Basis says how well a Range is known.
type Basis string

// The bases. Under the last two no design is ahead of every rival, so there is no range.
const (
	Exact       Basis = "exact"
	Estimated   Basis = "estimated"
	Tied        Basis = "tied"
	WithinNoise Basis = "within noise"
)

// Range is the values of one key over which a design keeps its standing on one criterion, while all other keys stay.
type Range struct {
	Design          *Design
	Criterion, Key  string
	Basis           Basis
	Assumed         float64
	Lowest, Highest Edge
}

// Edge is one end of a Range.
type Edge struct {
	// At is the last value at which the standing holds. The bound nearer to the assumed value is as far as it
	// surely does. Beyond the other it surely does not. A value that is unknown or unlimited is NaN.
	At table.Estimate
	// Rival takes over beyond it. If none is known to, At is as far as the standing was shown to hold.
	Rival *Design

	slack float64 // the factor by which the key must move for that
}

// tighter orders edges: those where a rival surely takes over, then those where it may, and each by how far the key must move.
func tighter(a, b Edge) int {
	doubt := func(e Edge) int {
		switch {
		case e.Rival == nil:
			return 2
		case math.IsNaN(e.At.Low + e.At.High):
			return 1
		}
		return 0
	}
	return cmp.Or(doubt(a)-doubt(b), cmp.Compare(a.slack, b.slack))
}

// tightest returns the tighter of a range's edges, and on which side of the assumed value it lies.
func (r Range) tightest() (_ Edge, side string) {
	if tighter(r.Lowest, r.Highest) < 0 {
		return r.Lowest, "below"
	}
	return r.Highest, "above"
}

// assumption is a key that has one value in all designs of a group, with its effect on a figure of which less is better.
type assumption struct {
	key     string
	assumed float64
	// The values to try on each side, from the nearest on.
	down, up []float64
	whole    bool // the values are whole numbers, and nothing is sure between those that are tried
	// lead is the figure of design j less that of design i, at some value.
	lead func(i, j int, value float64) table.Estimate
}

// Ranges says how far each price, delay and chance can move before the group's choice changes.
// The ranges that a rival ends come first, from the tightest.
func (g *Group) Ranges() (all []Range) {
	if len(g.Designs) < 2 {
		return nil
	}
	prices := g.prices()
	all = slices.Concat(
		g.leads(leastCost, Exact, lists.Map(prices, func(p price) assumption { return p.assumption }), g.ownCost),
		g.leads(leastLatency, Estimated, g.delays(), func(d *Design) float64 { return OrNaN(d.Latency).Value }),
		g.dependabilityLeads(),
		g.paretoRanges(prices),
	)
	for i := range all {
		if all[i].Basis == Exact {
			all[i].Lowest.tidy()
			all[i].Highest.tidy()
		}
	}
	slices.SortStableFunc(all, func(a, b Range) int {
		ofA, _ := a.tightest()
		ofB, _ := b.tightest()
		return tighter(ofA, ofB)
	})
	return all
}

// leads gives the ranges of the design that is ahead of every rival on a criterion. Without one, it says why in a single Range.
func (g *Group) leads(c criterion, basis Basis, assumptions []assumption, figure func(*Design) float64) (ranges []Range) {
	if len(assumptions) == 0 {
		return nil
	}
	nearest := -1
	var doubt Basis
	for i, d := range g.Designs {
		var seen [worse + 1]bool
		for j := range g.Designs {
			if j != i {
				seen[g.order(c, g.trials[AsGiven], i, j)] = true
			}
		}
		switch {
		case seen[worse]:
		case !seen[unsure] && !seen[same]:
			for _, a := range assumptions {
				ranges = append(ranges, Range{d, c.name, a.key, basis, a.assumed, g.edge(a, i, a.down), g.edge(a, i, a.up)})
			}
			return ranges
		case nearest < 0 || figure(d) < figure(g.Designs[nearest]):
			nearest, doubt = i, Tied
			if seen[unsure] {
				doubt = WithinNoise
			}
		}
	}
	if nearest < 0 {
		return nil
	}
	unknown := Edge{At: OrNaN(nil)}
	return []Range{{g.Designs[nearest], c.name, "", doubt, math.NaN(), unknown, unknown}}
}

// edge finds where design i loses its lead along some values.
func (g *Group) edge(a assumption, i int, values []float64) Edge {
	if len(values) == 0 {
		return Edge{At: stats.Alone(a.assumed)}
	}
	nearer := func(x, y float64) bool {
		return math.IsNaN(y) && !math.IsNaN(x) || math.Abs(x-a.assumed) < math.Abs(y-a.assumed)
	}
	first, rival := crossing{math.NaN(), math.NaN(), math.NaN()}, (*Design)(nil)
	for j, d := range g.Designs {
		if j == i {
			continue
		}
		c := a.cross(i, j, values)
		if nearer(c.sure, first.sure) {
			first.sure = c.sure
		}
		if nearer(c.lost, first.lost) {
			first.lost = c.lost
		}
		if nearer(c.level, first.level) {
			first.level, rival = c.level, d
		}
	}
	if rival == nil {
		return Edge{At: stats.Alone(first.sure)}
	}
	if values[0] < a.assumed {
		return a.takeover(table.Estimate{Value: first.level, Low: first.lost, High: first.sure}, rival, -1)
	}
	return a.takeover(table.Estimate{Value: first.level, Low: first.sure, High: first.lost}, rival, 1)
}

// takeover returns an edge that has a rival. Its side is -1 below the assumed value, and 1 above.
func (a assumption) takeover(at table.Estimate, rival *Design, side float64) Edge {
	beyond := at.Value
	if a.whole {
		beyond += side
	}
	if a.assumed == 0 {
		return Edge{at, rival, math.Inf(1)}
	}
	return Edge{at, rival, max(beyond/a.assumed, a.assumed/beyond)}
}

// crossing is the last values at which a lead is sure, is estimated to hold, and may hold. The last two are NaN if they are not reached.
type crossing struct{ sure, level, lost float64 }

// cross follows the lead of design i over design j along some values, and interpolates between them.
func (a assumption) cross(i, j int, values []float64) crossing {
	c := crossing{math.NaN(), math.NaN(), math.NaN()}
	from, before := a.assumed, a.lead(i, j, a.assumed)
	for _, to := range values {
		after := a.lead(i, j, to)
		// root is the last value at which a figure is above 0, or a fallback if it cannot be interpolated.
		root := func(before, after, fallback float64) float64 {
			share := before / (before - after)
			switch {
			case !(before > 0 && share > 0):
				return fallback
			case a.whole:
				return from + math.Copysign(math.Ceil(math.Abs(to-from)*share)-1, to-from)
			}
			return from + float64((to-from)*share)
		}
		if math.IsNaN(c.sure) && !(after.Low > 0) {
			c.sure = from
			if !a.whole {
				c.sure = root(before.Low, after.Low, from)
			}
		}
		if after.High <= 0 {
			c.lost = to - math.Copysign(1, to-from)
			if !a.whole {
				c.lost = root(before.High, after.High, to)
			}
		}
		if math.IsNaN(c.level) && (after.Value <= 0 || after.High <= 0) {
			c.level = root(before.Value, after.Value, c.sure)
		}
		if after.High <= 0 {
			return c
		}
		if !math.IsNaN(c.sure) && math.IsNaN(after.Value) {
			return c
		}
		from, before = to, after
	}
	if math.IsNaN(c.sure) {
		c.sure = from
	}
	return c
}

// shared reports whether all designs have the same value for something.
func (g *Group) shared(value func(*Design) float64) bool {
	return !slices.ContainsFunc(g.Designs, func(d *Design) bool { return value(d) != value(g.Designs[0]) })
}

// Unless names, for each criterion, the tightest of some sorted ranges in which a rival takes a design's lead. It is empty if there is none.
func Unless(ranges []Range, d *Design) string {
	var ends, named []string
	for _, r := range ranges {
		if r.Design != d || r.Criterion == table.ParetoCriterion || slices.Contains(named, r.Criterion) {
			continue
		}
		edge, side := r.tightest()
		if edge.Rival == nil {
			continue
		}
		if !edge.At.Exact() {
			side += " about"
		}
		named, ends = append(named, r.Criterion), append(ends, fmt.Sprintf("%s: %s %s %.3g", r.Criterion, r.Key, side, edge.At.Value))
	}
	return strings.Join(ends, "; ")
}

// Fields returns the range's row.
func (r Range) Fields() table.Fields {
	name := func(column table.Typed[string], d *Design) table.Fields {
		if d == nil {
			return column.Null()
		}
		return column.Of(d.Name)
	}
	return table.Join(
		table.Criterion.Of(r.Criterion), table.AssumedKey.Of(r.Key).If(r.Key != ""), table.Assumed.Of(r.Assumed),
		table.Lowest.Of(r.Lowest.At), name(table.RivalBelow, r.Lowest.Rival),
		table.Highest.Of(r.Highest.At), name(table.RivalAbove, r.Highest.Rival), table.RangeBasis.Of(string(r.Basis)),
	)
}

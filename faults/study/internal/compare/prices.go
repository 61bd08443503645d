package compare

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/virtualnode"
)

// price is an assumption that cost is linear in, so that its two limits are all that need be tried.
type price struct {
	assumption
	cost func(design int, value float64) float64
}

// prices lists those that some design pays.
func (g *Group) prices() (all []price) {
	costs := lists.Map(g.Designs, g.ownCost)
	for k, given := range g.Designs[0].Plan.Costs.Prices() {
		var unit virtualnode.Costs
		*unit.Prices()[k].Value = 1
		bought := lists.Map(g.Designs, func(d *Design) float64 { return g.judgedCost(d, unit) })
		if slices.Max(bought) == 0 || !g.shared(func(d *Design) float64 { return *d.Plan.Costs.Prices()[k].Value }) {
			continue
		}
		a := assumption{key: given.Key, assumed: *given.Value, up: []float64{virtualnode.MaxPrice}}
		if a.assumed > 0 {
			a.down = []float64{0}
		}
		a.lead = func(i, j int, value float64) table.Estimate {
			return stats.Exactly(costs[j] - costs[i] + float64((bought[j]-bought[i])*(value-a.assumed)))
		}
		all = append(all, price{a, func(i int, value float64) float64 { return costs[i] + float64(bought[i]*(value-a.assumed)) }})
	}
	return all
}

// paretoRanges gives a Range for each price that can decide whether a design is beaten.
func (g *Group) paretoRanges(prices []price) (ranges []Range) {
	for i, d := range g.Designs {
		// By rival that would beat the design if it were cheaper: whether it would at the same cost too.
		var rivals []int
		atSameCost := map[int]bool{}
		for j := range g.Designs {
			if j == i {
				continue
			}
			orders := g.orders(g.trials[AsGiven], j, i)
			orders[costCriterion] = better
			if beats(orders) == yes {
				orders[costCriterion] = same
				rivals, atSameCost[j] = append(rivals, j), beats(orders) == yes
			}
		}
		for _, a := range prices {
			beater := func(value float64) *Design {
				for _, j := range rivals {
					if o := orderOfCosts(a.cost(j, value), a.cost(i, value)); o == better || o == same && atSameCost[j] {
						return g.Designs[j]
					}
				}
				return nil
			}
			r := Range{d, table.ParetoCriterion, a.key, Exact, a.assumed, a.paretoEdge(i, rivals, 0, beater), a.paretoEdge(i, rivals, virtualnode.MaxPrice, beater)}
			if r.Lowest.Rival != nil || r.Highest.Rival != nil {
				ranges = append(ranges, r)
			}
		}
	}
	return ranges
}

// paretoEdge finds the price on the way to a limit beyond which design i begins or ceases to be beaten. That can only be where a tie in cost begins or ends.
func (a price) paretoEdge(i int, rivals []int, limit float64, beater func(price float64) *Design) Edge {
	shares := []float64{0, 1} // of the way
	for _, j := range rivals {
		for _, ratio := range []float64{1 - table.LeastLead, 1 / (1 - table.LeastLead)} {
			excess := func(value float64) float64 { return a.cost(j, value) - float64(ratio*a.cost(i, value)) }
			if before, after := excess(a.assumed), excess(limit); before*after < 0 {
				shares = append(shares, before/(before-after))
			}
		}
	}
	slices.Sort(shares)
	shares = slices.Compact(shares)
	at := func(share float64) float64 { return a.assumed + float64((limit-a.assumed)*share) }
	last := beater(a.assumed)
	for k, share := range shares[:len(shares)-1] {
		next := beater(at((share + shares[k+1]) / 2))
		if (next == nil) != (last == nil) {
			return a.takeover(stats.Exactly(at(share)), cmp.Or(next, last), math.Copysign(1, limit-a.assumed))
		}
		last = next
	}
	return Edge{At: stats.Alone(limit)}
}

// tidy drops the rounding errors of an exact edge, and takes the highest price that is allowed for no limit.
func (e *Edge) tidy() {
	value, _ := strconv.ParseFloat(strconv.FormatFloat(e.At.Value, 'e', 11, 64), 64) // it reads all that it writes
	if value >= virtualnode.MaxPrice {
		value = math.NaN()
	}
	e.At = stats.Alone(value)
	if e.Rival != nil {
		e.At = stats.Exactly(value)
	}
}

package optimize

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/rewire"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// The work of one search for a graph, in the units of rewire.Problem, at effort 1.
const (
	shortestWork = 1     // for the least distance
	trialWork    = 0.04  // to learn whether so many links are enough
	hastyWork    = 0.004 // the same, after an interruption
)

// keptLinks is the fewest that a switch keeps, unless the problem's graph has fewer. With two, it would hang on its neighbours.
const keptLinks = 3

// checkDistance returns a *setting.Error if the problem's graph does not keep to the limit on distance.
func (p *Problem) checkDistance(distances func() (topology.Distances, error)) error {
	if p.MaxDistance == nil {
		return nil
	}
	d, err := distances()
	switch {
	case err != nil:
		return topology.Refuse("optimize.max_distance", "%v; remove the limit", err)
	case d.Mean > *p.MaxDistance:
		return topology.Refuse("optimize.max_distance", "the switches have a mean distance of %.6g; raise the limit, or let the search choose their links with `rewire: true`", d.Mean)
	}
	return nil
}

// wirer chooses the links between switches.
type wirer struct {
	Problem
	switches []topology.Switch
	kept     int     // links that every switch keeps
	limit    float64 // on the mean distance
	most     []int   // by switch: the links that it has room for beside the leanest nodes
	own      wiring  // the problem's; its mean is infinite if it has none
	first    wiring  // on which the nodes are searched for
}

// wiring is a graph with its mean distance. That of a large one is sampled, and errs high.
type wiring struct {
	*topology.Graph
	mean float64
}

// newWirer returns a *setting.Error if it is plain that no graph keeps to the limits.
func newWirer(p Problem, distances func() (topology.Distances, error)) (*wirer, error) {
	g := p.Machine.Graph()
	if slices.ContainsFunc(g.Links(), func(l topology.Link) bool { return l != topology.Link{A: l.A, B: l.B} }) {
		return nil, topology.Refuse("optimize.rewire", "links of this graph have delays or widths of their own, which new links would lack; remove those, or keep the graph")
	}
	w := &wirer{Problem: p, switches: g.Switches(), own: wiring{g, math.Inf(1)}}
	w.kept = min(keptLinks, max(g.Degrees()[0].Degree, 2), g.Order()-1, p.DegreeLimit(switchnet.Switch)-1)
	d, err := distances()
	if err == nil {
		w.own.mean = d.Mean
	}
	w.limit = p.DistanceLimit()
	if p.MaxDistance == nil && p.Objective != faults.LeastDistance {
		if err != nil {
			return nil, topology.Refuse("optimize.rewire", "%v; give optimize.max_distance", err)
		}
		w.limit = d.Mean
	}
	nodes, err := newNodeSearch(p, w.kept)
	if err != nil {
		return nil, err
	}
	h := p.Machine.Hardware()
	w.most = w.roomBeside(func(v switchnet.Device) (ports int) {
		for _, t := range h.TerminalsAt(v) {
			ports = max(ports, nodes.sites[t.Address].leastPorts*len(h.TerminalsAt(v)))
		}
		return ports
	})
	bound, err := rewire.Bound(w.most)
	switch {
	case err != nil:
		return nil, topology.Refuse("optimize.max_degree", "with the ports that the nodes leave, %v; change the limit", err)
	case bound > w.limit:
		return nil, w.refuseDistance("no graph has a mean distance below", bound)
	}
	return w, nil
}

func (w *wirer) refuseDistance(problem string, mean float64) error {
	limit := "the limit is"
	if w.MaxDistance == nil {
		limit = "by default the limit is that of the topology,"
	}
	return topology.Refuse("optimize.max_distance", "with up to %d links from a switch to others, %s %.4g, and %s %.4g; raise it, or set optimize.max_degree higher",
		slices.Max(w.most), problem, mean, limit, w.limit)
}

// roomBeside returns the most links of each switch. Without a limit on its degree, that is the most in the problem's graph.
func (w *wirer) roomBeside(nodePorts func(switchnet.Device) int) []int {
	most := slices.Repeat([]int{max(w.own.MaxDegree(), w.kept)}, len(w.switches))
	for v := range most {
		if w.MaxDegree != nil {
			most[v] = *w.MaxDegree - nodePorts(switchnet.Device(v))
		}
		most[v] = min(most[v], len(most)-1)
	}
	return most
}

// linkRange returns the fewest and the most links that a graph may have.
func (w *wirer) linkRange(most []int) (low, high int) {
	for _, links := range most {
		high += links
	}
	high = min(high/2, topology.MaxLinks)
	return min(max((w.kept*len(most)+1)/2, len(most)-1), high), high
}

// spread gives the switches the ends of so many links, as evenly as their room allows.
func spread(most []int, links int) []int {
	upTo := func(level int) (degrees []int, left int) {
		degrees, left = make([]int, len(most)), 2*links
		for v := range most {
			degrees[v] = min(most[v], level)
			left -= degrees[v]
		}
		return degrees, left
	}
	degrees, left := upTo(sort.Search(slices.Max(most), func(level int) bool {
		_, left := upTo(level + 1)
		return left < 0
	}))
	for v := 0; v < len(most) && left > 0; v++ {
		if degrees[v] < most[v] {
			degrees[v]++
			left--
		}
	}
	return degrees
}

// search returns the best graph that it finds with so many links. Its mean is infinite if there is none.
func (w *wirer) search(ctx context.Context, most []int, links int, start wiring, work float64) wiring {
	r, _ := rewire.Search(ctx, rewire.Problem{ // a cancelled search still gives a graph
		Degrees: spread(most, links), Seed: w.Seed, Work: work * w.Effort, Sample: true,
		Start: lists.Map(start.Links(), func(l topology.Link) [2]int { return [2]int{int(l.A), int(l.B)} }),
	})
	g, err := topology.New(w.switches, lists.Map(r.Links, func(l [2]int) topology.Link { return topology.Link{A: int32(l[0]), B: int32(l[1])} }))
	if err != nil || len(r.Links) < len(w.switches)-1 {
		return wiring{start.Graph, math.Inf(1)}
	}
	return wiring{g, r.Mean + r.Margin}
}

// fitsIn reports whether no switch has more links than it has room for.
func (g wiring) fitsIn(most []int) bool {
	for v, links := range g.Ports() {
		if int(links) > most[v] {
			return false
		}
	}
	return true
}

// fewest returns the graph with the fewest links, from low up, that it finds within the limit on distance.
// If it finds none, it returns one with all the links that there is room for.
func (w *wirer) fewest(ctx context.Context, most []int, low int, start wiring) wiring {
	const tries, slope = 5, 1.5 // the links grow about as this power of the distance that they save
	_, high := w.linkRange(most)
	best, found := start, start.mean <= w.limit && start.fitsIn(most)
	if found {
		high = start.Channels() - 1
	}
	try := func(links int) wiring {
		g := w.search(ctx, most, links, start, trialWork)
		if ctx.Err() != nil && g.mean > w.limit {
			g = w.search(context.WithoutCancel(ctx), most, links, start, hastyWork)
		}
		return g
	}
	last := start
	for i := 0; i < tries && low <= high; i++ {
		links := int(min(max(math.Ceil(float64(last.Channels())*math.Pow(last.mean/w.limit, slope)), float64(low)), float64(high)))
		if i == 0 && found { // a graph that was searched for seldom needs as many
			links = max(low, links-(links-low)/4)
		}
		last = try(links)
		if last.mean <= w.limit {
			best, found, high = last, true, links-1
		} else {
			low = links + 1
		}
	}
	switch {
	case found:
		return best
	case low <= high:
		return try(high)
	}
	return last
}

// nodesOn prepares the search for nodes on a graph.
func (w *wirer) nodesOn(g wiring, kept int) (*nodeSearch, error) {
	p, err := w.on(g.Graph)
	if err != nil {
		return nil, err
	}
	return newNodeSearch(p, kept)
}

// begin chooses the graph on which the nodes are searched for. It returns a *setting.Error if it finds none within the limits.
func (w *wirer) begin(ctx context.Context) (*nodeSearch, error) {
	low, high := w.linkRange(w.most)
	kept := w.kept
	if w.Objective == faults.LeastDistance {
		w.first, kept = w.search(ctx, w.most, w.affordable(ctx, low, high), w.own, shortestWork), fixedLinks
	} else {
		w.first = w.fewest(ctx, w.most, low, w.own)
	}
	if w.first.mean > w.limit || math.IsInf(w.first.mean, 1) {
		return nil, w.refuseDistance("the best graph found within the limits has a mean distance of", w.first.mean)
	}
	nodes, err := w.nodesOn(w.first, kept)
	if err != nil {
		return nil, err
	}
	return nodes, nodes.checkBudget()
}

// affordable returns the most links that the budget buys beside the cheapest nodes, or else the fewest.
func (w *wirer) affordable(ctx context.Context, low, high int) int {
	tooDear := func(links int) bool {
		nodes, err := w.nodesOn(w.search(ctx, w.most, links, w.own, 0), fixedLinks)
		return err != nil || !nodes.affordable()
	}
	if w.Budget == nil || !tooDear(high) {
		return high
	}
	return low + sort.Search(high-low, func(more int) bool { return tooDear(low + more + 1) })
}

// wire gives a finalist its links. If it needs more than its ports or the ceiling allow, a lesser design takes its place.
// It returns a *setting.Error if it finds none within the limits.
func (w *wirer) wire(ctx context.Context, s *nodeSearch, f *finalist) error {
	const tries = 3
	designs := s.joined()
	for range tries {
		var over room // how far the design is past the limits
		wired, cost, ok := w.scorerFor(ctx, s, f)
		switch {
		case !ok:
			over.ports = 1 + f.ports/50
		case cost > s.ceiling*(1+rounding):
			over.cost = cost - s.ceiling
		default:
			f.scorer, f.cost, f.limit = wired, cost, max(f.limit, cost)
			return nil
		}
		was := f.score
		designs = slices.DeleteFunc(designs, func(e entry) bool {
			return e.cost > was.cost-over.cost || over.ports > 0 && e.ports > was.ports-over.ports
		})
		if len(designs) == 0 {
			break
		}
		f.entry, f.spends = designs.best(was.cost), false
	}
	return w.startOver(ctx, f)
}

// startOver gives a finalist the first graph, and the cheapest nodes that fit beside its links.
// The cheapest of the search may not do, since those can count on ports that links would give up.
func (w *wirer) startOver(ctx context.Context, f *finalist) error {
	s, err := w.nodesOn(w.first, fixedLinks)
	if err != nil {
		return err
	}
	f.scorer, f.entry = s.scorer, s.cheapestEntry(s.newCache(ctx), s.kinds()[0])
	f.limit = max(f.limit, f.cost)
	return s.checkBudget()
}

// scorerFor finds links for a design, and returns its cost with them.
func (w *wirer) scorerFor(ctx context.Context, s *nodeSearch, f *finalist) (_ scorer, cost float64, ok bool) {
	m, err := virtualnode.Build(w.first.Graph, s.spec(f.design, s.all))
	if err != nil {
		return scorer{}, 0, false
	}
	between := w.first.Ports()
	most := w.roomBeside(func(v switchnet.Device) int { return len(m.Hardware().Ports(v)) - int(between[v]) })
	links := w.first.Channels()
	if price := w.Costs.Link + 2*(w.Costs.Device(switchnet.Switch, slices.Max(most)+1)-w.Costs.Device(switchnet.Switch, slices.Max(most))); f.spends {
		_, high := w.linkRange(most)
		links = int(min(float64(links)+max(s.ceiling-f.cost, 0)/max(price, math.SmallestNonzeroFloat64), float64(high)))
	}
	var g wiring
	if links > w.first.Channels() {
		g = w.search(ctx, most, links, w.first, trialWork)
	} else {
		g = w.fewest(ctx, most, links, w.first)
	}
	p, err := w.on(g.Graph)
	if err != nil || g.mean > w.limit || !g.fitsIn(most) {
		return scorer{}, 0, false
	}
	wired := newScorer(p, fixedLinks)
	l := wired.newCache(ctx)
	cost = l.price(f.design).cost
	return wired, cost, !math.IsInf(cost, 1)
}

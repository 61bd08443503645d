package switchnet

import (
	"math"
	"slices"
	"strconv"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// Bound is the limit that the busiest resource sets on a network's load, for its routing and traffic.
type Bound struct {
	// Load is that at which the resource is always busy, in flits per terminal per cycle.
	Load float64
	// Bottleneck is a link, or a processor whose sending, receiving or relaying is the limit.
	Bottleneck Part
	// Rough says that Load comes from a sample of random detours, so it may be some percent too low.
	Rough bool
	// Margin is the share by which Load may be too low, where it comes from a sample of the routes.
	Margin float64
}

// Ceiling returns the load above which none can be sustained, or infinity.
func (b Bound) Ceiling() float64 {
	if b.Rough {
		return math.Inf(1)
	}
	return b.Load * (1 + b.Margin)
}

// RulesOut reports whether a load is sure to be too high.
func (b Bound) RulesOut(load float64) bool { return load > b.Ceiling() }

// Bound returns that of the present routes and the run's traffic, as if no packet took the escape route.
// It reports false if nothing is sent, if routes depend on the load, or if the answer would cost more than emulating about so many flit-hops.
func (n *Network) Bound(effort int64) (Bound, bool) {
	h, view := n.hardware, n.routes.view
	samples, affordable := n.boundSamples(effort)
	if !affordable || n.routes.followLoad() {
		return Bound{}, false
	}
	senders, demand, meter := n.senders(), n.generator.demand(), n.newMeter()
	busyShares := func(seed uint64) []float64 {
		loads := route.NewLoads(view, n.routes.router, samples, seed)
		var flows []route.Flow
		for to := range Address(h.Addresses) {
			flows = flows[:0]
			demand(to, func(source int32, share float64) {
				for _, f := range senders[source] {
					flows = append(flows, route.Flow{Role: f.Role, Rate: f.Rate * share})
				}
			})
			loads.Add(route.Address(to), flows)
		}
		shares := make([]float64, h.Parts()) // of the time for which each part's busiest resource is busy at load 1
		for _, l := range meter.read(loads) {
			part := meter.parts[l.Resource]
			shares[part] = max(shares[part], l.Busy)
		}
		return shares
	}
	busy := busyShares(1)
	// Among equals the first part is named, so a processor wins a tie with its own link.
	const rounding = 1e-6 // of the targets' shares
	most := slices.Max(busy)
	bottleneck := slices.IndexFunc(busy, func(share float64) bool { return share >= most*(1-rounding) })
	margin := 0.0
	if !n.routes.followAllTies() {
		// The largest of many sampled loads is too large, so a second sample measures the part that the first has chosen.
		most = busyShares(2)[bottleneck]
		if most != busy[bottleneck] {
			const deviations = 3 // of the number of sampled packets that pass it
			passing := most * float64(samples) * n.generator.pairs() / float64(len(h.Terminals))
			margin = deviations / math.Sqrt(max(passing, 1))
		}
	}
	load, _ := strconv.ParseFloat(strconv.FormatFloat(1/most, 'g', 6, 64), 64)
	return Bound{load, Part(bottleneck), n.routes.choose != nil, margin}, most > 0 && !n.routes.followLoad() // a rule may only now have read credits
}

// boundSamples returns how many packets of each flow to follow, where a router cannot follow all ties at once.
func (n *Network) boundSamples(effort int64) (samples int, affordable bool) {
	const (
		enough = 50_000 // packets in all
		most   = 4096   // of one flow
	)
	terminals, pairs := float64(len(n.hardware.Terminals)), n.generator.pairs()
	work := pairs * (1 + float64(n.tally.Hops)/float64(max(n.tally.Traffic.Delivered, 1)))
	if n.routes.followAllTies() && pairs > terminals {
		work = min(work, pairs)
	}
	return int(min(max(enough/max(pairs, 1), 1), most)), work <= float64(effort)
}

// pairs bounds the pairs of a source and a destination that have traffic.
func (o *generator) pairs() float64 {
	terminals := float64(len(o.hardware.Terminals))
	switch all := terminals * terminals; {
	case o.choices != nil:
		return float64(len(o.fixed))
	case o.traced != nil:
		return min(all, float64(len(o.Trace)))
	case o.outflows != nil:
		return min(all, float64(len(o.Flows)))
	default:
		return all
	}
}

// senders lists, by source, the servers that send its packets.
func (n *Network) senders() [][]route.Flow {
	senders := make([][]route.Flow, len(n.generator.owners))
	for i, a := range n.generator.owners {
		own := n.generator.sourcesOf[a]
		place, places := float64(int32(i)-own.from), float64(own.len())
		senders[i] = n.routes.view.Senders(nil, route.Address(a), place/places, (place+1)/places)
	}
	return senders
}

// demand returns a function that visits the sources which send to a node, each with the share of its load that goes there.
// The load of a trace is its mean over all terminals.
func (o *generator) demand() func(to Address, visit func(source int32, share float64)) {
	if o.choices == nil && o.traced == nil && o.outflows == nil {
		return o.randomDemand
	}
	type stream struct {
		source int32
		share  float64
	}
	streams := make([][]stream, o.hardware.Addresses)
	add := func(source int, to Address, share float64) {
		if last := len(streams[to]) - 1; last >= 0 && streams[to][last].source == int32(source) {
			streams[to][last].share += share
		} else {
			streams[to] = append(streams[to], stream{int32(source), share})
		}
	}
	for i, choices := range o.choices {
		for _, to := range o.fixed[choices.from:choices.to] {
			add(i, to, 1/float64(choices.len()))
		}
	}
	for a, out := range o.outflows {
		for i := o.sourcesOf[a].from; i < o.sourcesOf[a].to; i++ {
			before := 0.0
			for j, to := range out.to {
				add(int(i), to, out.load*(out.sums[j]-before)/out.rate())
				before = out.sums[j]
			}
		}
	}
	meanFlits := o.usual * float64(o.packets) / float64(len(o.owners))
	for i, packets := range o.traced {
		for _, p := range packets {
			add(i, p.to, float64(p.flits)/meanFlits)
		}
	}
	return func(to Address, visit func(int32, float64)) {
		for _, s := range streams[to] {
			visit(s.source, s.share)
		}
	}
}

// randomDemand is demand for uniform traffic and hot spots. It gives the chances of draw and vary.
func (o *generator) randomDemand(to Address, visit func(source int32, share float64)) {
	_, toHot := slices.BinarySearch(o.hot, to)
	for i, from := range o.owners {
		terminals, spots := int32(len(o.owners)), len(o.hot)
		if !o.IncludeSelf {
			if from == to {
				continue
			}
			terminals -= o.sourcesOf[from].len()
			if _, fromHot := slices.BinarySearch(o.hot, from); fromHot {
				spots--
			}
		}
		share := float64(o.sourcesOf[to].len()) / float64(terminals)
		if spots > 0 {
			share *= 1 - o.HotspotShare
		}
		if toHot {
			share += o.HotspotShare / float64(spots)
		}
		visit(int32(i), share)
	}
}

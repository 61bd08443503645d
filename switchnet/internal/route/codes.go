package route

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// codeRoutes finds the best routes that the healthy paths, such as the codes of a de Bruijn graph, give.
// No route without tunnels beats the best pair of accesses with a shortest path of the healthy graph between them,
// so one that works is a best route. This is many times as fast as a search.
type codeRoutes struct {
	view    *View
	search  *bidirectional // for its steps
	healthy healthyPaths
	fans    fans

	ends  []span   // by target: its lasts, or unknown
	lasts []access // with the channels towards the receiver

	found    []access
	switches []int
	choice   best
	first    access
	last     *access
	hops     int
}

var unknown = span{-1, -1}

// Limits of the last switches, and of their pairs with a first one, that are quicker to weigh than to search from.
const (
	maxLasts = 128
	maxPairs = 512
)

// newCodeRoutes returns nil if a machine has no quick way to its healthy paths.
func newCodeRoutes(search *bidirectional) *codeRoutes {
	v := search.view
	if v.Uneven || v.takesShortcuts() {
		return nil
	}
	healthy := newHealthyPaths(v.Topology)
	if healthy == nil {
		return nil
	}
	search.shifts = newShiftSearch(v.Graph)
	codes, _ := healthy.(*rule.Geodesics)
	return &codeRoutes{view: v, search: search, healthy: healthy, fans: fans{graph: v.Graph, codes: codes}}
}

func (r *codeRoutes) reset() {
	r.ends, r.lasts = resize(r.ends, len(r.view.targets)), r.lasts[:0]
	for t := range r.ends {
		r.ends[t] = unknown
	}
}

// lastsOf returns the fastest accesses by which a route may reach a target. There are none if other routes may be better.
func (r *codeRoutes) lastsOf(target int32) []access {
	if r.ends[target] == unknown {
		from := len(r.lasts)
		r.lasts = append(r.lasts, r.findLasts(r.view.targets[target])...)
		r.ends[target] = span{int32(from), int32(len(r.lasts))}
	}
	return r.lasts[r.ends[target].from:r.ends[target].to]
}

// findLasts is lastsOf for the channels that are open now. The result is valid until the next call.
func (r *codeRoutes) findLasts(t target) []access {
	p, least := r.view, &r.view.search
	r.found = r.found[:0]
	least.clear()
	for s := p.receivers(t); s.from < s.to; s.from++ {
		role := &p.roles[s.from]
		if !p.accepts(t, s.from) {
			continue
		}
		if !role.plain {
			return nil
		}
		for _, way := range p.accessesOf(role) {
			if !p.open[way.port] || t.via != NoDevice && t.via != way.to && p.isSwitchOf(way.to, t.node) {
				continue
			}
			if least.mark(way.to) || cost(way.delay) <= least.cost[way.to] {
				least.cost[way.to] = cost(way.delay)
				way.port = p.Reverse[way.port]
				if way.relay >= 0 {
					way.relay = p.Reverse[way.relay]
				}
				r.found = append(r.found, way)
			}
		}
	}
	r.found = slices.DeleteFunc(r.found, func(way access) bool { return cost(way.delay) > least.cost[way.to] })
	return r.found
}

// applies reports whether a packet's best routes without tunnels all lead from an access or its switch to an access.
func (r *codeRoutes) applies(pk *Packet) bool {
	p := r.view
	return (int(pk.At) < p.Switches || pk.Hops == 0 && p.roles[pk.Role].plain) && len(r.lastsOf(pk.Target)) > 0
}

// route returns a best route without tunnels for a packet to which it applies, or none if it cannot be sure of one.
func (r *codeRoutes) route(pk *Packet, route []int32) []int32 {
	p, lasts := r.view, r.lastsOf(pk.Target)
	r.choice, route = newBest(pk.Salt), route[:0]
	if len(lasts) > maxLasts {
		return route
	}
	for i := range lasts {
		if int(pk.At) < p.Switches {
			r.weigh(access{pk.At, NoChannel, NoChannel, 0}, &lasts[i])
		} else if !r.weighPorts(&p.roles[pk.Role], &lasts[i], maxPairs/len(lasts)) {
			return route
		}
	}
	if r.choice.ties == 0 {
		return route
	}
	r.switches = r.healthy.Path(r.switches[:0], int(r.first.to), int(r.last.to), r.hops, pk.Salt)
	return r.channels(route, r.first, *r.last, pk.Salt)
}

// searchRoute returns a best route without tunnels from a packet's firsts to some lasts, or none if it cannot be sure of one.
func (r *codeRoutes) searchRoute(pk *Packet, lasts []access, route []int32) []int32 {
	p, shifts := r.view, r.search.shifts
	if shifts == nil {
		return route[:0]
	}
	r.search.index()
	switches, first, last, found := shifts.path(r.switches[:0], [2][]access{r.firsts(pk), lasts}, int32(p.hop()), pk.Salt)
	r.switches = switches
	if !found {
		return route[:0]
	}
	return r.channels(route[:0], first, last, pk.Salt)
}

// firsts lists the open ways from a packet's device to a switch. The result is valid until accesses are next listed.
func (r *codeRoutes) firsts(pk *Packet) []access {
	p := r.view
	switch {
	case pk.Hops == 0:
		return slices.DeleteFunc(p.accessesOf(&p.roles[pk.Role]), func(way access) bool { return !p.open[way.port] })
	case int(pk.At) < p.Switches:
		p.scratch = append(p.scratch[:0], access{pk.At, NoChannel, NoChannel, 0})
	default:
		p.scratch = p.scratch[:0]
		for _, m := range r.fans.of(pk.At).members {
			if p.open[m.channel] {
				p.scratch = append(p.scratch, access{m.to, m.channel, NoChannel, m.delay + int32(p.tailCycles)})
			}
		}
	}
	return p.scratch
}

// channels appends the route from one access over the switches to another. It returns none if that does not work.
func (r *codeRoutes) channels(route []int32, first, last access, salt uint32) []int32 {
	route = appendChannels(route, first.port, first.relay)
	r.search.index()
	at, works := first.to, true
	for _, next := range r.switches {
		c := r.search.stepTo(at, Device(next), salt)
		route, at, works = append(route, c), Device(next), works && c != NoChannel
	}
	if !works {
		return route[:0]
	}
	return appendChannels(route, last.relay, last.port)
}

// weighPorts weighs the accesses of a role in the order of its ports. It gives up if that takes more than so many distances.
func (r *codeRoutes) weighPorts(role *role, last *access, most int) bool {
	p, ports := r.view, r.view.portsOf(role)
	// A processor with a link to each switch of its node has them as a fan of its own.
	var own *fan
	if len(ports) > fewMembers {
		own = r.fans.of(role.processor)
		r.weighFan(own, last, func(m fanMember) access {
			if _, isPort := slices.BinarySearch(ports, m.channel); !isPort {
				return access{to: NoDevice}
			}
			return access{m.to, m.channel, NoChannel, int32(p.delay(m.channel))}
		})
		if !own.others {
			return true
		}
	}
	for _, port := range ports {
		ch := &p.Channels[port]
		if int(ch.To) < p.Switches && own == nil {
			r.weigh(access{ch.To, port, NoChannel, int32(p.delay(port))}, last)
		} else if ch.ToRelay { // of its own node, since the role is plain
			f, delay := r.fans.of(ch.To), int32(p.delay(port))
			most -= cmp.Or(len(f.groups), len(f.members))
			r.weighFan(f, last, func(m fanMember) access {
				if !p.open[m.channel] {
					return access{to: NoDevice}
				}
				return access{m.to, port, m.channel, delay + m.delay + int32(p.tailCycles)}
			})
		}
		if most < 0 {
			return false
		}
	}
	return true
}

// weighFan weighs the accesses through a fan. Those of members that cannot be used lead to NoDevice.
func (r *codeRoutes) weighFan(f *fan, last *access, accessBy func(fanMember) access) {
	if f.groups == nil {
		for _, m := range f.members {
			if way := accessBy(m); way.to != NoDevice {
				r.weigh(way, last)
			}
		}
		return
	}
	for i, g := range f.groups {
		for among := f.all(i); among != 0; {
			set, hops := r.fans.nearest(g, among, last.to)
			for among &^= set; set != 0; set &= set - 1 {
				if way := accessBy(f.members[64*i+bits.TrailingZeros64(set)]); way.to != NoDevice {
					r.consider(way, last, hops)
					among = 0
				}
			}
		}
	}
}

func (r *codeRoutes) weigh(first access, last *access) {
	if left := r.choice.cost - int(first.delay+last.delay); left >= 0 {
		r.consider(first, last, r.healthy.Within(int(first.to), int(last.to), min(left/r.view.hop(), math.MaxInt32)))
	}
}

func (r *codeRoutes) consider(first access, last *access, hops int) {
	if r.choice.prefers(int(first.delay+last.delay) + r.view.hop()*hops) {
		r.first, r.last, r.hops = first, last, hops
	}
}

func appendChannels(route []int32, channels ...int32) []int32 {
	for _, c := range channels {
		if c >= 0 {
			route = append(route, c)
		}
	}
	return route
}

package route

import "slices"

// OnDemand is the Router that finds each packet's route when it sets out. Its routes are as good as those of a Table.
type OnDemand struct {
	search bidirectional
	codes  *codeRoutes // may be nil
	// keeps says that a packet keeps its route through an Update if that is still a best one.
	// Packet.memo then holds the gains of the search when it was found, and Packet.goal the switch of its target.
	keeps bool
	lists channelLists
	found []int32
	other []int32 // a route that is only weighed
}

// NewOnDemand returns a router that needs memory only in proportion to the channels, and at most MaxHopBytes more.
// If it is alone, no packet ever comes to it from another view.
func NewOnDemand(v *View, alone bool) *OnDemand {
	o := &OnDemand{search: bidirectional{view: v}, keeps: alone}
	o.codes = newCodeRoutes(&o.search)
	return o
}

// Update implements Router.
func (o *OnDemand) Update() {
	o.search.reset()
	if o.codes != nil {
		o.codes.reset()
	}
}

// Forget drops the routes that packets have had so far, at their next Redirect.
func (o *OnDemand) Forget() { o.search.gains++ }

// Redirect implements Router. Faults make no route faster, so one that still works and ends as it should is still a best one.
func (o *OnDemand) Redirect(p *Packet) bool {
	v, mayKeep := o.search.view, o.keeps && p.pinned && p.Hops > 0 && p.leg == homeward
	if ok := v.retarget(p); !ok || !mayKeep {
		return ok
	}
	o.search.index()
	if t := v.targets[p.Target]; p.memo == o.search.gains && t.role >= 0 && t.via == p.goal {
		ahead := o.lists.ahead(p)
		p.pinned = len(ahead) > 0 && !slices.ContainsFunc(ahead, func(c int32) bool { return !v.open[c] }) && v.Ends(p.Target, ahead[len(ahead)-1])
	}
	return true
}

// Resume implements Router.
func (*OnDemand) Resume(p *Packet) bool {
	p.pinned = false
	return true
}

// Next implements Router.
func (o *OnDemand) Next(p *Packet) (channel int32, class int) {
	if p.pinned {
		if ahead := o.lists.ahead(p); len(ahead) > 0 {
			return ahead[0], AnyClass
		}
	}
	o.found = o.find(p, o.found[:0])
	o.lists.set(p, o.found)
	if o.keeps {
		o.search.index()
		p.memo, p.goal = o.search.gains, o.search.view.targets[p.Target].via
	}
	if len(o.found) == 0 {
		return NoChannel, AnyClass
	}
	return o.found[0], AnyClass
}

// Prepare finds the routes of some packets at their senders, as Next would. It first loads what that reads, in short loops
// whose cache misses overlap. The caller must use the result, or the compiler would drop the loads.
func (o *OnDemand) Prepare(packets []*Packet) (sum int32) {
	v := o.search.view
	if r := o.codes; r != nil {
		for _, p := range packets {
			role := &v.roles[p.Role]
			sum += role.ports.from + r.ends[p.Target].from + int32(v.targets[p.Target].via)
			if role.outlets.tied {
				sum++
			}
		}
		for _, p := range packets {
			role := &v.roles[p.Role]
			if role.ports.len() > 0 {
				sum += v.ports[role.ports.from]
			}
			if ends := r.ends[p.Target]; ends.len() > 0 {
				sum += r.lasts[ends.from].delay
			}
			if role.outlets.ready && v.mayAssign(role, p.Target) {
				sum++
			}
		}
		for _, p := range packets {
			if ports := v.portsOf(&v.roles[p.Role]); len(ports) > 0 {
				sum += int32(v.Channels[ports[0]].To + v.Channels[ports[len(ports)-1]].To)
			}
		}
	}
	for _, p := range packets {
		o.Next(p)
	}
	return sum
}

// Prefetch returns the channel that Next will give a packet if that is known, and else any.
func (o *OnDemand) Prefetch(p *Packet) int32 {
	if int(p.Slot) >= len(o.lists.short) {
		return 0
	}
	list := &o.lists.short[p.Slot]
	return list.channels[min(uint32(p.Hops-p.path), uint32(len(list.channels)-1))]
}

func (o *OnDemand) find(p *Packet, route []int32) []int32 {
	v := o.search.view
	if p.Hops > 0 {
		return o.route(p, route)
	}
	if p.From == p.To {
		if at := v.pathWithin(p.Role, p.Target); at >= 0 {
			return append(route, v.pathAt(at)...)
		}
	}
	way, assigned := v.assignedAccess(p)
	if !assigned {
		return o.route(p, route)
	}
	// From its assigned switch on, the source's relays are tunnels like any other.
	var channels [2]int32
	path, rest := appendChannels(channels[:0], way.port, way.relay), *p
	rest.At, rest.Hops, rest.From = way.to, int32(len(path)), -1
	return slices.Insert(o.route(&rest, route), 0, path...)
}

// route returns the channels of a best route from a packet's place to its target, or none.
func (o *OnDemand) route(p *Packet, route []int32) []int32 {
	if o.codes != nil && o.codes.applies(p) {
		if route = o.codes.route(p, route); len(route) == 0 {
			route = o.codes.searchRoute(p, o.codes.lastsOf(p.Target), route)
		}
		if len(route) > 0 {
			return route
		}
	}
	return o.search.route(p, route)
}

package route

import "slices"

// OnDemand is the Router that finds each packet's route when it sets out. Its routes are as good as those of a Table.
type OnDemand struct {
	search bidirectional
	codes  *codeRoutes // may be nil
	lists  channelLists
	found  []int32
	other  []int32 // a route that is only weighed
}

// NewOnDemand returns a router that needs memory only in proportion to the channels, and at most maxHopBytes more.
func NewOnDemand(v *View) *OnDemand {
	o := &OnDemand{search: bidirectional{view: v}}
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

// Redirect implements Router.
func (o *OnDemand) Redirect(p *Packet) bool { return o.search.view.retarget(p) }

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
	if len(o.found) == 0 {
		return NoChannel, AnyClass
	}
	return o.found[0], AnyClass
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

package switchnet

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// Incident numbers the calls of Network.Change in a run, from 0.
type Incident int32

const noIncident Incident = -1

// failures is the true state of the hardware.
type failures struct {
	failed   PartSet
	failedIn []Incident // by part, while it is failed
	rerouted Incident   // the cause of the present routes
	resends
	flood *route.Flood // nil until a notice needs it
}

func (n *Network) resetFailures(failed PartSet) {
	h := n.hardware
	if n.failed == nil {
		n.failed, n.failedIn = h.NewPartSet(), make([]Incident, h.Parts())
	}
	n.setParts(n.failed.List(), false, noIncident)
	n.setParts(failed.List(), true, noIncident)
	n.rerouted = noIncident
	n.resetResends()
}

// Failed returns the parts that are really failed. The caller must not change the result.
func (n *Network) Failed() PartSet { return n.failed }

// channelsOf returns the channels that leave a device, or those of a link in one direction.
func (h *Hardware) channelsOf(p Part) span {
	if l, ok := h.PartLink(p); ok {
		return h.channelsOver(l, h.Links[l].A)
	}
	return span{h.first[p], h.first[p+1]}
}

// setParts fails or repairs parts, and returns the channels that broke.
func (n *Network) setParts(parts []Part, failed bool, i Incident) (broke []int32) {
	h := n.hardware
	for _, p := range parts {
		if n.failed.Has(p) == failed {
			continue
		}
		n.failed.Put(p, failed)
		n.failedIn[p] = i
		for s := h.channelsOf(p); s.from < s.to; s.from++ {
			for _, c := range [...]int32{s.from, h.reverse[s.from]} {
				if ch := &n.channels[c]; h.Carries(h.ports[c].Link, n.failed) {
					ch.class = h.classOf(c)
				} else if ch.class != broken {
					ch.class, broke = broken, append(broke, c)
				}
			}
		}
	}
	return broke
}

// causeOf returns the latest incident that keeps a channel from working.
func (n *Network) causeOf(c int32) Incident {
	h, latest := n.hardware, noIncident
	for _, p := range [...]Part{h.LinkPart(h.ports[c].Link), Part(h.ports[c].Peer), Part(h.origin(c))} {
		if n.failed.Has(p) {
			latest = max(latest, n.failedIn[p])
		}
	}
	return latest
}

// Change fails some parts and then repairs some, before the cycle Now runs. Routes stay as they
// are until Reroute. A link fails together with the buffers that it feeds.
func (n *Network) Change(fail, repair []Part) Incident {
	i := Incident(len(n.damage))
	n.damage = append(n.damage, Damage{LastArrival: -1})
	var cut []packetID
	for _, c := range n.setParts(fail, true, i) {
		cut = n.datapath.inside(c, cut)
	}
	slices.Sort(cut)
	n.loseRetriesOfDead(i)
	for id := range n.packets {
		p := &n.packets[id]
		if p.state&(unused|dropped) != 0 {
			continue
		}
		p.senderDied = p.senderDied || n.failed.Has(Part(p.Sender))
		_, hit := slices.BinarySearch(cut, packetID(id))
		if p.state&atSource != 0 {
			hit = p.senderDied
		} else {
			hit = hit || n.channels[p.in].class == broken
		}
		if hit {
			n.drop(p, i, false)
		}
	}
	n.datapath.uncountDropped()
	n.setParts(repair, false, i)
	n.datapath.requestAgain()
	return i
}

// Reroute changes all routes and roles in one cycle, to follow a new view. Old and new escape
// routes could form a cycle together, so packets that keep to an escape route are dropped. They and those
// left without a route are charged to cause.
func (n *Network) Reroute(v View, cause Incident) {
	n.routes.update(v)
	n.rerouted = cause
	for id := range n.packets {
		p := &n.packets[id]
		switch {
		case p.state&(unused|dropped|arriving) != 0:
		case !n.routes.of(p).Redirect(&p.Packet):
			n.drop(p, cause, false)
		case n.liesInEscapeVC(p):
			p.state |= stale
		}
	}
	n.datapath.requestAgain()
}

package switchnet

import "slices"

// Incident numbers the calls of Network.Change in a run, from 0.
type Incident int32

const noIncident Incident = -1

// failures is the true state of the hardware.
type failures struct {
	failed   PartSet
	failedIn []Incident // by part, while it is failed
	rerouted Incident   // the cause of the present routes
	repairs
}

func (n *Network) resetFailures(failed PartSet) {
	h := n.hardware
	if n.failed == nil {
		n.failed, n.failedIn = h.NewPartSet(), make([]Incident, h.Parts())
	}
	n.setParts(n.failed.List(), false, noIncident)
	n.setParts(failed.List(), true, noIncident)
	n.rerouted = noIncident
	n.resetRepairs()
}

// Failed returns the parts that are really failed. The caller must not change the result.
func (n *Network) Failed() PartSet { return n.failed }

// channelsOf returns the channels that leave a device, or one of the two that a link is.
func (h *Hardware) channelsOf(p Part) span {
	if l, ok := h.PartLink(p); ok {
		c := h.channelTo(h.Links[l].A, h.Links[l].B)
		return span{c, c + 1}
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

// culprit returns the latest incident that keeps a channel from working.
func (n *Network) culprit(c int32) Incident {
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
		cut = n.mover.inside(c, cut)
	}
	slices.Sort(cut)
	n.orphanRetries(i)
	for id := range n.packets {
		p := &n.packets[id]
		if p.state&(unused|ghost) != 0 {
			continue
		}
		p.orphan = p.orphan || n.failed.Has(Part(p.sender))
		_, hit := slices.BinarySearch(cut, packetID(id))
		if p.state&atSource != 0 {
			hit = p.orphan
		} else {
			hit = hit || n.channels[p.in].class == broken
		}
		if hit {
			n.drop(p, i, false)
		}
	}
	n.mover.disown()
	n.setParts(repair, false, i)
	n.mover.recall()
	return i
}

// Reroute changes all routes and roles in one cycle, to follow a new view. Old and new escape
// routes could form a cycle together, so escaping packets are dropped. They and those left without
// a route are charged to cause.
func (n *Network) Reroute(v View, cause Incident) {
	// Under a rule, packets keep their receivers, whose numbers the new plan changes.
	receivers := make([]Device, 0, len(n.packets))
	for _, p := range n.packets {
		receiver := NoDevice
		if n.rule != nil && p.state&(unused|ghost|landing|atSource) == 0 {
			receiver = n.plan.roles[n.plan.targets[p.target].role].processor
		}
		receivers = append(receivers, receiver)
	}
	n.learn(v)
	n.rerouted = cause
	for id, receiver := range receivers {
		p := &n.packets[id]
		if p.state&(unused|ghost|landing) != 0 {
			continue
		}
		p.state &^= guided
		if p.role, p.target = n.plan.find(p.sender, p.from), n.plan.targetFor(&p.parcel); receiver != NoDevice {
			p.target = n.plan.sameTarget(p.to, receiver, p.goal)
		}
		if p.target < 0 || p.state&escaping != 0 || p.state&atSource != 0 && p.role < 0 {
			n.drop(p, cause, false)
		} else {
			n.prepare(p.target)
		}
	}
	n.mover.recall()
}

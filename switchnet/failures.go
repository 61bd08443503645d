package switchnet

import (
	"cmp"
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
	latest   Incident   // that has been noticed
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
	n.latest = noIncident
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

// setParts fails or repairs parts, and returns the links that stopped or began to work.
func (n *Network) setParts(parts []Part, failed bool, i Incident) (changed []Link) {
	h := n.hardware
	for _, p := range parts {
		if n.failed.Has(p) == failed {
			continue
		}
		n.failed.Put(p, failed)
		n.failedIn[p] = i
		for s := h.channelsOf(p); s.from < s.to; s.from++ {
			l, was := h.ports[s.from].Link, n.channels[s.from].class
			n.classify(s.from)
			n.classify(h.reverse[s.from])
			if (was == broken) != (n.channels[s.from].class == broken) && (len(changed) == 0 || changed[len(changed)-1] != l) {
				changed = append(changed, l)
			}
		}
	}
	return changed
}

func (n *Network) classify(c int32) {
	h, ch := n.hardware, &n.channels[c]
	switch {
	case !h.Carries(h.ports[c].Link, n.failed):
		ch.class = broken
	case n.avoids[c]:
		ch.class = avoided
	default:
		ch.class = h.classOf(c)
	}
	if n.flood != nil {
		n.flood.Set(c, ch.class != broken)
	}
}

// eachChannel visits those of a link, in both directions.
func (h *Hardware) eachChannel(l Link, visit func(c int32)) {
	for s := h.channelsOf(h.LinkPart(l)); s.from < s.to; s.from++ {
		visit(s.from)
		visit(h.reverse[s.from])
	}
}

// causeOf returns the latest incident that keeps a channel from working or, if it works again, the latest of all.
func (n *Network) causeOf(c int32) Incident {
	if n.channels[c].class != broken {
		return n.latest
	}
	h, latest := n.hardware, noIncident
	for _, p := range [...]Part{h.LinkPart(h.ports[c].Link), Part(h.ports[c].Peer), Part(h.origin(c))} {
		if n.failed.Has(p) {
			latest = max(latest, n.failedIn[p])
		}
	}
	return latest
}

// Change fails some parts and then repairs some, before the cycle Now runs. Their neighbours notice
// after Config.DetectionCycles. A link fails together with the buffers that it feeds.
func (n *Network) Change(fail, repair []Part) Incident {
	h, i := n.hardware, Incident(len(n.damage))
	n.damage = append(n.damage, Damage{LastArrival: -1})
	n.startControl()
	broke := n.setParts(fail, true, i)
	var cut []packetID
	for _, l := range broke {
		h.eachChannel(l, func(c int32) { cut = n.datapath.inside(c, cut) })
	}
	for _, p := range fail {
		if int(p) < len(h.Devices) {
			n.unpark(Device(p))
		}
	}
	n.loseRetriesOfDead(i)
	n.strike(cut, i)
	n.datapath.uncountDropped()
	if n.divided {
		n.control.fail(fail)
	}
	mended := n.setParts(repair, false, i)
	if n.divided {
		n.control.cut(slices.Concat(broke, mended))
	}
	for _, l := range broke {
		n.datapath.requestAgain(h.Links[l].A)
		n.datapath.requestAgain(h.Links[l].B)
	}
	n.expectNotice(notice{n.now + n.config.DetectionCycles, i, broke, mended})
	return i
}

// strike drops the packets that lie in parts that have just failed. Those that are cut have flits there behind their heads.
func (n *Network) strike(cut []packetID, i Incident) {
	headIsHit := func(p *packet) bool {
		return p.state&atSource != 0 && p.senderDied || p.state&atSource == 0 && n.channels[p.in].class == broken
	}
	struck := cut
	for id := range n.packets {
		if p := &n.packets[id]; p.state&unused == 0 {
			p.senderDied = p.senderDied || n.failed.Has(Part(p.Sender))
			if headIsHit(p) {
				struck = append(struck, packetID(id))
			}
		}
	}
	// No result may depend on the numbers of the records.
	slices.SortFunc(struck, func(a, b packetID) int { return cmp.Compare(n.packets[a].serial, n.packets[b].serial) })
	for _, id := range struck {
		switch p := &n.packets[id]; {
		case p.state&unused != 0:
		case headIsHit(p):
			n.drop(p, i, destroyed)
		case p.state&(atSource|dropped) == 0:
			// The devices ahead cannot know.
			n.drop(p, i, destroyed)
			p.state |= truncated
		}
	}
}

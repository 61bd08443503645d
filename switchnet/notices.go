package switchnet

import (
	"github.com/tritnet/tritnet/switchnet/internal/route"
)

// notices holds what devices know of their own links.
type notices struct {
	unnoticed   queue[notice]
	noticedDead []bool // by link; both ends notice in the same cycle
	avoids      []bool // by channel: its sender has noticed it dead since it got its routes, or has no routes
	noticed     bool   // those two have changed in this run
	// nextRecovery is the next cycle in which recover has something to do.
	nextRecovery Cycle
}

// notice is the links that an incident has changed, which their ends learn of when it is due.
type notice struct {
	due           Cycle
	incident      Incident
	broke, mended []Link
}

func (n *Network) resetNotices() {
	h := n.hardware
	if n.avoids == nil {
		n.noticedDead, n.avoids = make([]bool, len(h.Links)), make([]bool, len(h.ports))
	}
	for c := 0; n.noticed && c < len(n.avoids); c++ {
		n.avoid(int32(c), false)
		n.noticedDead[h.ports[c].Link] = false
	}
	n.unnoticed.reset()
	n.noticed, n.nextRecovery = false, never
}

func (n *Network) avoid(c int32, avoids bool) {
	if n.avoids[c] != avoids {
		n.avoids[c] = avoids
		n.classify(c)
	}
}

func (n *Network) expectNotice(what notice) {
	n.unnoticed.push(what)
	n.noticed, n.nextRecovery = true, min(n.nextRecovery, what.due)
}

// recover does what is due of noticing and recovering, before the packets move.
func (n *Network) recover() {
	for len(n.unnoticed.waiting()) > 0 && n.unnoticed.waiting()[0].due <= n.now {
		what := n.unnoticed.pop()
		n.latest = what.incident
		n.notice(what.broke, false)
		n.notice(what.mended, true)
		if !n.divided && len(what.mended) > 0 { // the same routes may have a way again
			n.updates++
			n.routes.serial = n.updates
			n.unparkAll()
		}
	}
	if n.divided {
		n.control.step()
	}
	const interval = 32 // cycles between two attempts to unmix
	if n.mixed && n.now%interval == 0 {
		n.unmix()
	}
	n.nextRecovery, _ = n.Recovering()
	if n.mixed {
		n.nextRecovery = min(n.nextRecovery, n.now-n.now%interval+interval)
	}
}

// notice tells the ends of some links whether they work.
func (n *Network) notice(links []Link, work bool) {
	for _, l := range links {
		if !n.divided || n.control.believes(l, work) {
			n.noticeLink(l, work)
		}
	}
}

func (n *Network) noticeLink(l Link, works bool) {
	h := n.hardware
	n.noticedDead[l] = !works
	// A device that recovers by itself waits for new routes, since its neighbour may have none.
	if !works || !n.divided {
		h.eachChannel(l, func(c int32) { n.avoid(c, !works) })
		n.datapath.requestAgain(h.Links[l].A)
		n.datapath.requestAgain(h.Links[l].B)
	}
	if n.divided {
		n.control.notice(l, works)
	}
}

// Recovering reports whether a change has yet to be noticed, or devices are still recovering by themselves.
// If so, it also returns the next cycle in which something of that happens.
func (n *Network) Recovering() (next Cycle, yes bool) {
	next = never
	if waiting := n.unnoticed.waiting(); len(waiting) > 0 {
		next = waiting[0].due
	}
	if n.divided {
		next = min(next, n.control.next())
	}
	return next, next != never
}

// NoticeCycles is for Instant. It returns how long the notice of some parts' change needs from their working neighbours to the
// farthest device in the island of a switch, over the parts that really work now.
// It is 0 if island is NoDevice, or if none of the neighbours is in it.
func (n *Network) NoticeCycles(parts []Part, island Device) Cycle {
	if island == NoDevice {
		return 0
	}
	h := n.hardware
	if n.flood == nil {
		n.flood = route.NewFlood(n.routes.view.Graph, n.routes.view.Tunnels)
		for c := range int32(len(h.ports)) {
			n.flood.Set(c, n.channels[c].class != broken)
		}
	}
	neighbours := make([][]route.Device, len(parts))
	for i, p := range parts {
		for cs := h.channelsOf(p); cs.from < cs.to; cs.from++ {
			for _, d := range [...]Device{h.ports[cs.from].Peer, h.origin(cs.from)} {
				if Part(d) != p && !n.failed.Has(Part(d)) && n.flood.Reaches(route.Device(island), route.Device(d)) {
					neighbours[i] = append(neighbours[i], route.Device(d))
				}
			}
		}
	}
	return Cycle(min(n.flood.Spread(neighbours), int64(MaxCycle)))
}

// Package reach checks with real messages, the probes, that the nodes of an emulated machine reach one another.
package reach

import (
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/host"
)

// maxPartners is how many nodes each node probes: all others, in a machine of up to 16.
const maxPartners = 15

// Prober sends the probes, and is the listener that hears what becomes of them.
// A probe's tag is host.GuestTag plus its index.
type Prober struct {
	arrived []bool
	open    int
}

// Deliver counts a probe that has arrived.
func (p *Prober) Deliver(tag uint32, _ switchnet.Device) {
	p.arrived[tag-host.GuestTag] = true
	p.open--
}

// Lose counts a probe that never will.
func (p *Prober) Lose(uint32, switchnet.Cause) { p.open-- }

// Timer is never called.
func (p *Prober) Timer(uint32) { panic("reach: probes set no timers") }

// pair returns the ends of a probe. A node's partners lie at even distances around the list
// of nodes. The first is the next node, so the pairs join all nodes into one ring.
func pair(index, nodes int) (from, to switchnet.Address) {
	partners := min(nodes-1, maxPartners)
	a := index / partners
	return switchnet.Address(a), switchnet.Address((a + 1 + index%partners*(nodes-1)/partners) % nodes)
}

// sent reports whether a probe is sent in a machine that is so many hops across. Each node probes the next.
// Where routes are long, the nodes take turns at the other partners, so that the probes' hops stay in proportion to the nodes.
func sent(index, nodes, across int) bool {
	const mostHops, hopsPerTurn = 32, 8 // all are sent up to the first
	partners := min(nodes-1, maxPartners)
	return across <= mostHops || index%partners == 0 || (index/partners+index%partners)%(across/hopsPerTurn) == 0
}

// Check returns the ends of the first probe that does not arrive, if there is one. With oneAtATime, each node has only one
// probe under way, so that the probes cause no deadlock. await runs the network until done, or until it gives up.
func (p *Prober) Check(net *switchnet.Network, nodes, across int, oneAtATime bool, await func(done func() bool)) (from, to switchnet.Address, missing bool) {
	partners, rounds := min(nodes-1, maxPartners), 1
	if oneAtATime {
		rounds = partners
	}
	p.arrived = make([]bool, nodes*partners)
	for round := range rounds {
		for i := round; i < len(p.arrived); i += rounds {
			if !sent(i, nodes, across) {
				continue
			}
			from, to = pair(i, nodes)
			p.open++
			net.Send(switchnet.Message{
				From: from, To: to, Sender: switchnet.NoDevice, Receiver: switchnet.NoDevice, Flits: 1, Tag: host.GuestTag + uint32(i),
			})
		}
		await(p.Done)
		for i := round; i < len(p.arrived); i += rounds {
			if !p.arrived[i] && sent(i, nodes, across) {
				from, to = pair(i, nodes)
				return from, to, true
			}
		}
	}
	return 0, 0, false
}

// Done reports whether every probe has arrived or is lost.
func (p *Prober) Done() bool { return p.open == 0 }

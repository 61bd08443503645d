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

// wideHops is how many hops across a machine may be before the length of its probes matters.
const wideHops = 32

// turnsIn returns among how many nodes each far partner is probed once, in a machine that is so many hops across.
// That keeps the probes' hops, and the searches for their routes, in proportion to the nodes.
func turnsIn(nodes, across int) int {
	const nodesPerTurn, hopsPerTurn = 1024, 8
	if across <= wideHops {
		across = hopsPerTurn
	}
	return max(nodes/nodesPerTurn, across/hopsPerTurn)
}

// sent reports whether a probe is sent. Each node probes the next, and they take turns at the other partners.
func sent(index, nodes, turns int) bool {
	partners := min(nodes-1, maxPartners)
	return index%partners == 0 || (index/partners+index%partners)%turns == 0
}

// listOf lists the nodes. In a wide machine it goes depth first, so that most are close to the next.
func listOf(h *switchnet.Hardware, across int) []switchnet.Address {
	list, listed := make([]switchnet.Address, 0, h.Addresses), make([]bool, h.Addresses)
	add := func(a switchnet.Address) {
		if !listed[a] {
			list, listed[a] = append(list, a), true
		}
	}
	visited := make([]bool, h.Switches)
	for stack := []int32{0}; len(stack) > 0 && across > wideHops; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !visited[v] {
			visited[v], stack = true, append(stack, h.Graph.Neighbours(int(v))...)
			for _, t := range h.TerminalsAt(switchnet.Device(v)) {
				add(t.Address)
			}
		}
	}
	for a := range switchnet.Address(h.Addresses) {
		add(a)
	}
	return list
}

// Options say what a routing needs of the probes.
type Options struct {
	// OneAtATime leaves each node only one probe under way, so that the probes cause no deadlock.
	OneAtATime bool
	// AllPartners is for routes that may end at any dead link, which fewer probes might not cross.
	AllPartners bool
}

// Check returns the ends of the first probe that does not arrive, if there is one. await runs the network until done, or until it gives up.
func (p *Prober) Check(net *switchnet.Network, h *switchnet.Hardware, o Options, await func(done func() bool)) (from, to switchnet.Address, missing bool) {
	nodes, across, turns := h.Addresses, 0, 1
	if !o.AllPartners {
		across = h.Graph.Farthest(0)
		turns = turnsIn(nodes, across)
	}
	list, partners, rounds := listOf(h, across), min(nodes-1, maxPartners), 1
	if o.OneAtATime {
		rounds = partners
	}
	p.arrived = make([]bool, nodes*partners)
	for round := range rounds {
		for i := round; i < len(p.arrived); i += rounds {
			if !sent(i, nodes, turns) {
				continue
			}
			from, to = pair(i, nodes)
			p.open++
			net.Send(switchnet.Message{
				From: list[from], To: list[to], Sender: switchnet.NoDevice, Receiver: switchnet.NoDevice, Flits: 1, Tag: host.GuestTag + uint32(i),
			})
		}
		await(p.Done)
		for i := round; i < len(p.arrived); i += rounds {
			if !p.arrived[i] && sent(i, nodes, turns) {
				from, to = pair(i, nodes)
				return list[from], list[to], true
			}
		}
	}
	return 0, 0, false
}

// Done reports whether every probe has arrived or is lost.
func (p *Prober) Done() bool { return p.open == 0 }

package faults

import (
	"fmt"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode/host"
)

// probePartners is how many nodes each node probes: all others, in a machine of up to 16.
const probePartners = 15

// probes listens to the messages that test whether traffic flows again.
// A probe's tag is host.GuestTag plus its index.
type probes struct {
	arrived []bool
	open    int
}

func (p *probes) Deliver(tag uint32, _ switchnet.Device) {
	p.arrived[tag-host.GuestTag] = true
	p.open--
}

func (p *probes) Lose(uint32, switchnet.Cause) { p.open-- }

func (p *probes) Timer(uint32) { panic("faults: probes set no timers") }

// probePair returns the ends of a probe. A node's partners lie at even distances around the list
// of nodes. The first is the next node, so the pairs join all nodes into one ring.
func probePair(index, nodes int) (from, to switchnet.Address) {
	partners := min(nodes-1, probePartners)
	a := index / partners
	return switchnet.Address(a), switchnet.Address((a + 1 + index%partners*(nodes-1)/partners) % nodes)
}

// probe sends real messages between the nodes, and names a pair that they do not join, if any.
// Where nothing rules out deadlock, each node sends one at a time, lest the probes cause one.
func (t *trial) probe() string {
	nodes, p := t.plan.Machine.Nodes(), &t.probes
	partners, rounds := min(len(nodes)-1, probePartners), 1
	if t.plan.Network.DeadlockAvoidance == switchnet.NoAvoidance {
		rounds = partners
	}
	p.arrived = make([]bool, len(nodes)*partners)
	limit := t.net.Now() + t.plan.Run.Settle
	for round := range rounds {
		for i := round; i < len(p.arrived); i += rounds {
			from, to := probePair(i, len(nodes))
			p.open++
			t.net.Send(switchnet.Message{
				From: from, To: to, Sender: switchnet.NoDevice, Receiver: switchnet.NoDevice, Flits: 1, Tag: host.GuestTag + uint32(i),
			})
		}
		why := "is lost"
		if !t.await(limit, func() bool { return p.open == 0 }) {
			why = "does not arrive within run.settle"
		}
		if t.deadlock != nil {
			why = "is caught in a deadlock"
		}
		for i := round; i < len(p.arrived); i += rounds {
			if !p.arrived[i] {
				from, to := probePair(i, len(nodes))
				return fmt.Sprintf("a probe from node %d to node %d %s", nodes[from].Number, nodes[to].Number, why)
			}
		}
	}
	return ""
}

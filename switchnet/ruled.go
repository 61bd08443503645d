package switchnet

import (
	"math"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// beliefs shows a plan to a rule.
type beliefs plan

func (b *beliefs) Works(from, to int) bool {
	if h := b.hardware; uint(from) < uint(h.Switches) && uint(to) < uint(h.Switches) {
		c := h.channelTo(Device(from), Device(to))
		return c >= 0 && b.open[c]
	}
	return false
}

func (b *beliefs) AllWork() bool { return b.intact }

// nextByRule returns a packet's next channel under a rule, or -1, and the class of its lanes, or -1
// off the switch graph. It keeps the channel out of a relay in p.path.
func (n *Network) nextByRule(p *packet) (c int32, class int) {
	h := n.hardware
	switch {
	case p.state&atSource != 0:
		return n.firstRamp(p), -1
	case int(p.at) >= h.Switches:
		return p.path, -1
	case p.at == p.goal:
		return n.lastRamp(p), -1
	case int(p.hops) > 2*h.Switches+2:
		return -1, -1
	}
	q := &n.question
	*q = rule.Packet{At: int(p.at), Start: int(p.start), Goal: int(p.goal), Salt: p.salt, Memo: p.memo}
	next := n.rule.Next(q, (*beliefs)(&n.plan))
	p.memo = q.Memo
	if next == rule.Shortest {
		if c := n.finder.step(p.at, p.goal, p.salt); c >= 0 {
			return c, q.Class
		}
	}
	if uint(next) >= uint(h.Switches) {
		return -1, -1
	}
	return h.channelTo(p.at, Device(next)), q.Class
}

// best keeps the cheapest of the things that it is shown, and one by chance among equals.
type best struct {
	salt       uint32
	cost, ties int
}

func newBest(salt uint32) best { return best{salt: salt, cost: math.MaxInt} }

func (b *best) prefers(cost int) bool {
	if cost < b.cost {
		b.cost, b.ties = cost, 0
	} else if cost > b.cost {
		return false
	}
	b.ties++
	return rule.Toss(b.salt, -b.ties, b.ties) == 0
}

// firstRamp chooses where a packet enters the switch graph and, under nearest delivery, its target.
func (n *Network) firstRamp(p *packet) int32 {
	plan, r := &n.plan, &n.plan.roles[p.role]
	if p.from == p.to && plan.targets[p.target].role != p.role {
		if path := plan.pathWithin(p.role, p.target); path >= 0 {
			return plan.paths[path]
		}
	}
	targets := span{p.target, p.target + 1}
	if n.config.Delivery == Nearest && p.receiver == NoDevice && p.from != p.to {
		targets = plan.nodes[p.to].targets
	}
	door, choice := int32(-1), newBest(p.salt)
	hop := plan.hop()
	for _, ramp := range plan.ramps[r.ramps.from:r.ramps.to] {
		for t := targets.from; t < targets.to; t++ {
			goal, delay := plan.targets[t].via, 0
			if goal == NoDevice || p.from == p.to && goal != ramp.to && plan.targets[t].role == p.role {
				continue
			}
			if r.ramps.len() > 1 || targets.len() > 1 {
				delay = int(ramp.delay) + hop*n.rule.Hops(int(ramp.to), int(goal))
			}
			if choice.prefers(delay) {
				door, p.path, p.start, p.target, p.goal, p.memo = ramp.door, ramp.relay, ramp.to, t, goal, 0
			}
		}
	}
	return door
}

// lastRamp returns the channel from a packet's goal towards its receiver.
func (n *Network) lastRamp(p *packet) int32 {
	plan, reverse := &n.plan, n.hardware.reverse
	r := &plan.roles[plan.targets[p.target].role]
	c, choice := int32(-1), newBest(^p.salt)
	for _, ramp := range plan.ramps[r.ramps.from:r.ramps.to] {
		if ramp.to == p.at && choice.prefers(int(ramp.delay)) {
			if c, p.path = reverse[ramp.door], -1; ramp.relay >= 0 {
				c, p.path = reverse[ramp.relay], c
			}
		}
	}
	return c
}

// sameTarget finds, in a new plan, the target that a packet under a rule was heading for, or -1.
// It cannot be given another: the turn could close a cycle that the rule has ruled out.
func (p *plan) sameTarget(node Address, receiver, goal Device) int32 {
	if r := p.find(receiver, node); r >= 0 {
		for t := p.roles[r].targets; t.from < t.to; t.from++ {
			if p.targets[t.from].via == goal {
				return t.from
			}
		}
	}
	return -1
}

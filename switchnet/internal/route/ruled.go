package route

import (
	"math"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// knownLinks shows a view to a rule.
type knownLinks View

func (b *knownLinks) Works(from, to int) bool {
	if h := b.Graph; uint(from) < uint(h.Switches) && uint(to) < uint(h.Switches) {
		c := (*View)(b).chooseBetween(Device(from), Device(to), 0)
		return c >= 0 && b.open[c]
	}
	return false
}

func (b *knownLinks) AllWork() bool { return b.intact }

// chooseBetween returns one of the fastest working channels from a to b, each equally often.
// If there is none it returns one that has failed, or NoChannel.
func (p *View) chooseBetween(a, b Device, salt uint32) int32 {
	chosen := p.between(a, b)
	choices := 0
	for c := chosen; c >= 0 && c < p.First[a+1] && p.Channels[c].To == b; c++ {
		switch wire, least := p.Channels[c].Wire, p.Channels[chosen].Wire; {
		case !p.open[c]:
		case choices == 0 || wire < least:
			chosen, choices = c, 1
		case wire == least:
			choices++
			if rule.Toss(salt, int(c), choices) == 0 {
				chosen = c
			}
		}
	}
	return chosen
}

// Ruled is the Router that follows a rule between two switches. A packet reaches the first and leaves the last by an access.
type Ruled struct {
	view     *View
	rule     rule.Rule
	question rule.Packet
	ports    Ports
	credits  int32 // of an empty channel
	adapts   bool
	search   bidirectional // for the hops that the rule leaves to the network
}

// NewRuled returns the router of a rule. The view's policy must be Ruled.
func NewRuled(v *View, r rule.Rule, ports Ports, credits int32) *Ruled {
	return &Ruled{view: v, rule: r, ports: ports, credits: credits, search: bidirectional{view: v}}
}

// Adapts reports whether the rule has ever read credits.
func (n *Ruled) Adapts() bool { return n.adapts }

// rulePorts shows a rule the credits of the switch that asks it.
type rulePorts Ruled

func (r *rulePorts) Credits(neighbour int) int {
	r.adapts = true
	q := &r.question
	if !(*knownLinks)(r.view).Works(q.At, neighbour) {
		return math.MinInt32
	}
	return int(r.credits - r.ports.Occupancy(r.view.chooseBetween(Device(q.At), Device(neighbour), q.Salt)))
}

// Update implements Router.
func (n *Ruled) Update() { n.search.reset() }

// Next implements Router. It keeps in Packet.path the channel out of a relay.
func (n *Ruled) Next(p *Packet) (channel int32, class int) {
	switches := n.view.Switches
	switch {
	case p.Hops == 0:
		return n.view.enter(p, true, n.hops), AnyClass
	case int(p.At) >= switches:
		return p.path, AnyClass
	case p.At == p.goal:
		return n.view.leave(p), AnyClass
	case int(p.Hops) > 2*switches+2:
		return NoChannel, AnyClass
	}
	q := &n.question
	*q = rule.Packet{At: int(p.At), Start: int(p.start), Goal: int(p.goal), Salt: p.Salt, Memo: p.memo, Ports: (*rulePorts)(n)}
	next := n.rule.Next(q, (*knownLinks)(n.view))
	p.memo = q.Memo
	if next == rule.Shortest {
		return n.search.step(p.At, p.goal, p.Salt), q.Class
	}
	if uint(next) >= uint(switches) {
		return NoChannel, AnyClass
	}
	return n.view.chooseBetween(p.At, Device(next), p.Salt), q.Class
}

// Resume refuses, since what a rule has noted in a packet holds only on its route.
func (*Ruled) Resume(*Packet) bool { return false }

// Redirect lets a packet that has set out keep its last switch, or else refuses it.
// A turn to another could close a cycle that the rule has ruled out.
func (n *Ruled) Redirect(p *Packet) bool {
	v := n.view
	if ok := v.retarget(p); !ok || p.Hops == 0 {
		return ok
	}
	choices := [...]span{v.roles[v.targets[p.Target].role].targets, v.nodes[p.To].targets}
	if p.Receiver != NoDevice || p.From == p.To {
		choices[1] = span{}
	}
	for _, t := range choices {
		for ; t.from < t.to; t.from++ {
			if v.targets[t.from].via == p.goal {
				p.Target = t.from
				return true
			}
		}
	}
	return false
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

func (n *Ruled) hops(from, to Device) (int, bool) { return n.rule.Hops(int(from), int(to)), true }

package route

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// Trees is the Router that follows the shift trees of a de Bruijn graph. A packet takes the first of these that works:
//
//   - one tree;
//   - one tree up to its root, a tunnel to the root of another, and that tree down;
//   - a best route, on which it looks for the first two again at each switch.
//
// Packet.memo holds the digit of its tree plus one, or 0 off the trees, and Packet.start the switch to which they take it.
type Trees struct {
	view   *View
	trees  *rule.Trees
	best   OnDemand // also keeps the channels of a packet that is in a root tunnel
	atRoot []bool   // see rootRelays

	// These are not needed, and not kept, while all switches and their links work.
	tops    []Device       // by switch and digit: the highest ancestor that working links lead to
	tunnels [][]rootTunnel // by the digit of the root that they leave
}

// changing is set in Packet.memo while a packet climbs to a root tunnel.
const changing uint32 = 1 << 31

// NewTrees returns the router of some trees. The view's policy must be Ruled, with tunnels.
func NewTrees(v *View, trees *rule.Trees) *Trees {
	return &Trees{
		view: v, trees: trees, best: OnDemand{search: bidirectional{view: v}},
		atRoot: rootRelays(v, trees), tunnels: make([][]rootTunnel, trees.Count()),
	}
}

// Update implements Router.
func (t *Trees) Update() {
	t.best.Update()
	clear(t.tunnels)
	if t.view.intact {
		return
	}
	t.findTops()
	for digit := range t.tunnels {
		t.tunnels[digit] = t.tunnelsFrom(digit)
	}
}

// Redirect implements Router.
func (t *Trees) Redirect(p *Packet) bool {
	return t.Resume(p) && t.view.retarget(p)
}

// Resume implements Router.
func (*Trees) Resume(p *Packet) bool {
	p.pinned, p.memo, p.path = false, 0, NoChannel
	return true
}

// Next implements Router. Unless a packet is pinned, it keeps in Packet.path the channel out of a relay.
func (t *Trees) Next(p *Packet) (channel int32, class int) {
	v := t.view
	switch {
	case p.pinned && p.path == p.Hops: // it asks again where its list of channels begins
		return t.best.Next(p)
	case p.Hops == 0:
		return t.enter(p), AnyClass
	case int(p.At) >= v.Switches:
		if !p.pinned && v.First[p.At] <= p.path && p.path < v.First[p.At+1] {
			return p.path, AnyClass
		}
		return t.best.Next(p)
	case p.memo != 0 && p.At != p.start:
		if c := t.follow(p); c != NoChannel {
			return c, AnyClass
		}
	}
	return t.plan(p), AnyClass
}

// findTops cuts the trees at the links that do not work.
func (t *Trees) findTops() {
	v, count := t.view, t.trees.Count()
	t.tops = resize(t.tops, v.Switches*count)
	for d := range Device(v.Switches) {
		tops := t.tops[int(d)*count:][:count]
		for digit := range tops {
			tops[digit] = d
		}
		for c := v.First[d]; c < v.First[d+1]; c++ {
			// A parent's code ends in the digit of its tree.
			if to := v.Channels[c].To; v.open[c] && int(to) == t.trees.Parent(int(d), int(to)%count) {
				tops[int(to)%count] = to
			}
		}
	}
	for i := range t.tops {
		for top, digit := &t.tops[i], i%count; *top != t.top(*top, digit); {
			*top = t.top(*top, digit)
		}
	}
}

func (t *Trees) top(d Device, digit int) Device { return t.tops[int(d)*t.trees.Count()+digit] }

// joins reports whether the way between two switches in a tree works.
func (t *Trees) joins(a, b Device, digit int) bool {
	return t.view.intact || t.top(a, digit) == t.top(b, digit)
}

// enter returns a packet's first channel.
func (t *Trees) enter(p *Packet) int32 {
	v := t.view
	p.pinned, p.memo, p.start = false, 0, NoDevice
	port := v.enter(p, v.intact, t.length)
	if port == NoChannel {
		port, _ = t.best.Next(p)
		return port
	}
	// A sender beside a root tunnel need not go to the root's switch and back.
	if root := p.start; !v.intact && t.rootOf(root) >= 0 {
		if w := t.wayBetween(root, p.goal, p.Salt); w.tunnel != nil && w.digit == t.rootOf(root) {
			for i, c := range slices.Backward(w.tunnel.channels) {
				if back := v.port(v.Channels[c].To, &v.roles[p.Role]); back != NoChannel {
					p.start = p.goal
					return t.cross(p, w.tunnel.to, v.Reverse[back], w.tunnel.channels[i+1:])
				}
			}
		}
	}
	return port
}

// plan returns the next channel of a packet at a switch, from which it follows no tree yet.
func (t *Trees) plan(p *Packet) int32 {
	v := t.view
	p.memo = 0
	if v.targets[p.Target].role < 0 {
		v.chooseEnds(p, []access{{to: p.At}}, false, t.length)
	}
	goal := v.targets[p.Target].via
	if p.At == goal {
		p.pinned = false
		return v.leave(p)
	}
	if goal != NoDevice && t.aim(p, goal) {
		return t.follow(p)
	}
	// Where the target's switch is out of reach, the last switch of the best route takes its role.
	// That one is nearer to the receiver, so the packet cannot go round in circles.
	c, _ := t.best.Next(p)
	if c == NoChannel {
		return c
	}
	last := p.At
	for _, onward := range t.best.lists.ahead(p) {
		if to := v.Channels[onward].To; int(to) < v.Switches {
			last = to
		}
	}
	if last != p.At && last != goal && t.aim(p, last) {
		return t.follow(p)
	}
	return c
}

// aim puts a packet on its way to a switch through the trees, and reports false if they have none.
func (t *Trees) aim(p *Packet, goal Device) bool {
	w := t.wayBetween(p.At, goal, p.Salt)
	if w.digit < 0 {
		return false
	}
	p.start, p.memo = goal, uint32(w.digit+1)
	if w.tunnel != nil {
		p.memo |= changing
	}
	return true
}

// follow returns the next channel in a packet's tree or into its root tunnel, or NoChannel if that does not work.
func (t *Trees) follow(p *Packet) int32 {
	v, digit, end := t.view, int(p.memo&^changing)-1, int(p.start)
	p.pinned = false
	if p.memo&changing != 0 {
		end = t.trees.Root(digit)
	}
	if int(p.At) == end {
		tunnel, _ := t.tunnelTowards(digit, p.start)
		if tunnel == nil {
			return NoChannel
		}
		return t.cross(p, tunnel.to, tunnel.channels[0], tunnel.channels[1:])
	}
	if c := v.chooseBetween(p.At, Device(t.trees.Step(int(p.At), end, digit)), p.Salt); v.open[c] {
		return c
	}
	return NoChannel
}

// cross pins a packet to the channels that lead to the root of another tree, and returns the first.
// A packet that passes its receiver on the way leaves there.
func (t *Trees) cross(p *Packet, digit int, first int32, rest []int32) int32 {
	v, route := t.view, &t.best.found
	*route = append(append((*route)[:0], first), rest...)
	if role := v.targets[p.Target].role; role >= 0 {
		for i, c := range (*route)[:len(rest)] {
			if port := v.port(v.Channels[c].To, &v.roles[role]); port != NoChannel {
				*route = append((*route)[:i+1], port)
				break
			}
		}
	}
	t.best.lists.set(p, *route)
	p.memo = uint32(digit + 1)
	return first
}

// way leads from one switch to another through the trees.
type way struct {
	digit  int         // of its first tree, or negative if there is no way
	tunnel *rootTunnel // nil if it keeps to that tree
	hops   int
}

// wayBetween returns the shortest way within one tree, or else the shortest with one change of trees.
func (t *Trees) wayBetween(from, to Device, salt uint32) way {
	digit, hops := t.trees.Best(int(from), int(to), salt, func(digit int) bool { return t.joins(from, to, digit) })
	if digit >= 0 {
		return way{digit, nil, hops}
	}
	found, choice := way{digit: -1}, newBest(salt)
	for digit, tunnels := range t.tunnels {
		root := t.trees.Root(digit)
		if len(tunnels) == 0 || !t.joins(from, Device(root), digit) {
			continue
		}
		tunnel, hops := t.tunnelTowards(digit, to)
		if hops += t.trees.Distance(int(from), root, digit); tunnel != nil && choice.prefers(hops) {
			found = way{digit, tunnel, hops}
		}
	}
	return found
}

// length ranks the ways between switches: any with a change of trees counts as longer than any without.
func (t *Trees) length(from, to Device) (hops int, ok bool) {
	w := t.wayBetween(from, to, 0)
	if w.tunnel != nil {
		w.hops += maxTreeHops
	}
	return w.hops, w.digit >= 0
}

// maxTreeHops is more than the longest way within one tree, with the delay of an access counted in hops.
const maxTreeHops = 1 << 16

package route

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// rootTunnel leads from the root switch of one tree to that of another, through relays of the roots' nodes alone.
type rootTunnel struct {
	to       int // the digit of the other tree
	channels []int32
}

// rootOf returns the digit of the tree whose root a device is, or -1.
func (t *Trees) rootOf(d Device) int {
	if spacing := t.trees.Root(1); d >= 0 && int(d) < t.view.Switches && int(d)%spacing == 0 {
		return int(d) / spacing
	}
	return -1
}

// rootRelays marks, by device, the relays of the nodes that have a root among their switches.
func rootRelays(v *View, trees *rule.Trees) []bool {
	marked := make([]bool, len(v.Devices))
	for digit := range trees.Count() {
		root := Device(trees.Root(digit))
		for _, port := range v.From(root) {
			if spec := v.Devices[port.To]; spec.Relay && v.isSwitchOf(root, spec.Address) {
				marked[port.To] = true
			}
		}
	}
	return marked
}

// tunnelsFrom lists the fastest working tunnel from a tree's root to each other root that has one.
func (t *Trees) tunnelsFrom(digit int) (found []rootTunnel) {
	v, s, root := t.view, &t.view.search, Device(t.trees.Root(digit))
	s.clear()
	s.offer(root, 0, NoChannel)
	for d, ok := s.next(); ok; d, ok = s.next() {
		if other := t.rootOf(d); other >= 0 && d != root {
			var channels []int32
			for ; d != root; d = v.origin(s.by[d]) {
				channels = append(channels, s.by[d])
			}
			slices.Reverse(channels)
			found = append(found, rootTunnel{other, channels})
			continue
		}
		for c := v.First[d]; c < v.First[d+1]; c++ {
			if to := v.Channels[c].To; v.open[c] && (t.atRoot[to] || d != root && t.rootOf(to) >= 0) {
				s.offer(to, s.cost[d]+v.delay(c), c)
			}
		}
	}
	return found
}

// tunnelTowards returns the tunnel from a tree's root with the shortest working way on to a switch, and the hops of both.
// The tunnel is nil if there is none.
func (t *Trees) tunnelTowards(digit int, goal Device) (found *rootTunnel, hops int) {
	for i := range t.tunnels[digit] {
		tunnel := &t.tunnels[digit][i]
		root := t.trees.Root(tunnel.to)
		length := len(tunnel.channels) + t.trees.Distance(root, int(goal), tunnel.to)
		if (found == nil || length < hops) && t.joins(Device(root), goal, tunnel.to) {
			found, hops = tunnel, length
		}
	}
	return found, hops
}

package virtualnode

import (
	"slices"

	"github.com/tritnet/tritnet/switchnet"
)

// replace is the paper's rule: a node without a server takes the backup with the fewest roles. Nodes must come in ascending order.
func (r *roster) replace(a int32) {
	r.open(a)
	n, best := r.ranges[a], int32(-1)
	if r.ownServers(n) > 0 {
		return
	}
	for i := n.backups; i < n.end; i++ {
		if !r.can(i) {
			continue
		}
		p := r.processor[i]
		r.open(r.home[p])
		if best < 0 || r.roles[p] < r.roles[r.processor[best]] {
			best = i
		}
	}
	if best < 0 {
		return
	}
	r.held[best] = r.whole
	r.roles[r.processor[best]]++
	if r.machine.replacement == GiveAway {
		r.giveAway(r.processor[best])
	}
}

func (r *roster) ownServers(n candidateRange) (count int) {
	for _, time := range r.held[n.own:n.backups] {
		count += nonzero(uint64(time))
	}
	return count
}

// splitEqually returns the time that a node gets if each processor splits its own equally among its roles.
func (r *roster) splitEqually(a int32) (time int64) {
	for i := r.ranges[a].own; i < r.ranges[a].end; i++ {
		if roles := int64(r.roles[r.processor[i]]); r.held[i] != 0 && roles > 1 {
			time += (r.whole + roles - 1) / roles
		} else {
			time += r.held[i]
		}
	}
	return time
}

// shares reports whether replace has given some processor more than one role.
func (r *roster) shares() bool {
	return slices.ContainsFunc(r.opened, func(a int32) bool {
		n := r.ranges[a]
		return slices.ContainsFunc(r.processor[n.own:n.backups], func(p int32) bool { return r.roles[p] > 1 })
	})
}

// giveAway takes a backup from its own node if the node's other servers reach every switch of it that the backup does.
func (r *roster) giveAway(backup int32) {
	n := r.ranges[r.home[backup]]
	index := backup - r.processor[n.own]
	if r.held[n.own+index] == 0 || r.ownServers(n) == 1 {
		return
	}
	home := &r.machine.nodes[r.home[backup]]
	r.search++
	for i, p := range home.Processors {
		if int32(i) != index && r.held[int(n.own)+i] != 0 {
			r.reach(home, p)
		}
	}
	if !r.reach(home, home.Processors[index]) {
		r.held[n.own+index] = 0
		r.roles[backup]--
	}
}

// reach marks the switches of a node that a device reaches over live parts, directly or, from a processor,
// through one of the node's VNS units. It reports whether any was not marked yet.
func (r *roster) reach(n *Node, d switchnet.Device) (more bool) {
	h := r.machine.hardware
	for _, port := range h.Ports(d) {
		if r.seenIn[port.Peer] == r.search || r.failed(h.LinkPart(port.Link)) || r.failed(switchnet.Part(port.Peer)) {
			continue
		}
		if _, own := slices.BinarySearch(n.Switches, port.Peer); own {
			r.seenIn[port.Peer], more = r.search, true
		} else if h.Devices[d].Kind == switchnet.Processor && slices.Contains(n.VNS, port.Peer) {
			r.seenIn[port.Peer] = r.search
			more = r.reach(n, port.Peer) || more
		}
	}
	return more
}

package phasesync

import "github.com/tritnet/tritnet/virtualnode/protocol"

// perfect reports whether the nodes' own variables meet the three conditions of Definition 2, with
// every node in the root's phase.
func (o *observer) perfect(w protocol.World) bool {
	root := o.nodes[o.root].state
	o.queue = append(o.queue[:0], o.root)
	for next := 0; next < len(o.queue); next++ {
		n := o.queue[next]
		if w.Presence(n) != protocol.Running {
			return false
		}
		for _, peer := range o.nodes[n].peers {
			j := &o.nodes[peer]
			if !j.follows(n) {
				continue
			}
			if j.state.D != B || j.state.C != root.C || j.state.H != root.H {
				return false
			}
			o.queue = append(o.queue, peer)
		}
	}
	return root.D == F && len(o.queue) == o.served
}

// horizon is more serials than a link can use in one run, so a serial that lies less than this
// far behind stays behind.
const horizon = 1 << 30

// coherent reports whether the exchange of messages has nothing left to bring: every cache is
// current, and no message in flight can alter a cache, acknowledge a sight that was never heard or
// upset the election. The nodes' variables then tell the whole story, as they do in shared memory.
func (o *observer) coherent(w protocol.World) bool {
	for n := range o.nodes {
		if p := w.Presence(protocol.Node(n)); p == protocol.Lost {
			continue
		} else if p == protocol.Suspended {
			return false
		}
		from := &o.nodes[n]
		for i, l := range from.links {
			to := &o.nodes[from.peers[i]]
			back := to.linkTo(protocol.Node(n))
			if back < 0 || to.links[back].heard != l.sent || to.seen[back] != l.told ||
				l.told != show(from.state, i, from.seen[i]) {
				return false
			}
		}
	}
	for flying := range w.InFlight() {
		payload, harmless := o.roots.open(flying)
		if !harmless {
			return false
		}
		to := &o.nodes[flying.To]
		i := to.linkTo(flying.From)
		if i < 0 || payload == nil {
			continue
		}
		m, l := parseMessage(payload), to.links[i]
		if l.heard-m.sent >= horizon || l.sent-m.heard >= horizon || m.sent == l.heard && m.sight != to.seen[i] {
			return false
		}
	}
	return true
}

// rooted reports whether the one node that should be the root is, and no other.
func (o *observer) rooted(w protocol.World) (root protocol.Node, ok bool) {
	root, ok = o.roots.root(w)
	for n := protocol.Node(0); ok && int(n) < len(o.nodes); n++ {
		ok = w.Presence(n) == protocol.Lost || (o.nodes[n].state.P == Self) == (n == root)
	}
	return root, ok
}

// deadlocked reports whether no node will ever move again, although the root is there.
func (o *observer) deadlocked(w protocol.World) bool {
	for i := range o.nodes {
		n := &o.nodes[i]
		if w.Presence(protocol.Node(i)) == protocol.Running && n.rules.Enabled(n.state, n.seen) != NoRule {
			return false
		}
	}
	_, rooted := o.rooted(w)
	return rooted && o.coherent(w)
}

package bakery

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// read is a register of another node.
type read struct {
	owner    protocol.Node
	register register
}

func (n *node) readAll(env protocol.Env, s stage, r register) {
	n.stage = s
	for _, owner := range n.others {
		n.parked = append(n.parked, read{owner, r})
	}
	n.resume(env)
}

func (n *node) ask(env protocol.Env, r read) {
	n.reading++
	env.Send(r.owner, n.pack(r.register, request))
}

// consider takes an answer while waiting. Of several reads that say to wait, it spins on only the
// last, and repeats the rest when that one lets it by: spinning on all would flood the network.
func (n *node) consider(env protocol.Env, r read, value int64) {
	switch blocked := n.blocks(r, value); {
	case blocked && n.reading > 0:
		i, _ := slices.BinarySearchFunc(n.parked, r, func(a, b read) int { return int(a.owner - b.owner) })
		n.parked = slices.Insert(n.parked, i, r)
	case blocked:
		n.ask(env, r)
	case r.register == choosing:
		n.ask(env, read{r.owner, number})
	default:
		n.resume(env)
	}
}

// resume makes the next parked read, or all of them, once no other is under way.
func (n *node) resume(env protocol.Env) {
	if n.reading > 0 {
		return
	}
	count := len(n.parked)
	if !n.spec.ParallelReads {
		count = min(count, 1)
	}
	for _, r := range n.parked[:count] {
		n.ask(env, r)
	}
	n.parked = slices.Delete(n.parked, 0, count)
}

// blocks reports whether a value makes a waiting node go on waiting. The lower node wins a tie.
func (n *node) blocks(r read, value int64) bool {
	mine := n.memory.values[number]
	return value != 0 && (r.register == choosing || value < mine || value == mine && r.owner < n.self)
}

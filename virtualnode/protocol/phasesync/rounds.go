package phasesync

import "github.com/tritnet/tritnet/virtualnode/protocol"

// roundCounter counts the paper's rounds. A round ends once every node that was privileged at its
// start has moved or lost its privilege. Privileges are judged on the nodes' true variables, as in
// shared memory, and not on their caches. A move costs time only for the nodes around it.
type roundCounter struct {
	nodes []node
	begun int64 // rounds in which some node has moved
	fresh bool  // nobody has moved in this round

	marks   []roundMarks    // by node
	waiting int             // the nodes that are awaited
	stirred []protocol.Node // only these can be privileged when the round ends
	sights  []Sight         // scratch
}

type roundMarks struct{ absent, awaited, stirred bool }

func newRoundCounter(nodes []node) roundCounter {
	return roundCounter{nodes: nodes, marks: make([]roundMarks, len(nodes))}
}

// start begins the first round.
func (c *roundCounter) start(w protocol.World) {
	c.begun, c.waiting, c.stirred = 0, 0, c.stirred[:0]
	for n := range protocol.Node(len(c.nodes)) {
		c.marks[n] = roundMarks{absent: w.Presence(n) != protocol.Running}
		c.stir(n)
	}
	c.next()
}

// moved follows a node's move.
func (c *roundCounter) moved(n protocol.Node) {
	c.begun += int64(bit(c.fresh))
	c.fresh = false
	c.release(n)
	c.changed(n)
}

// changed follows any change to a node's variables.
func (c *roundCounter) changed(n protocol.Node) {
	c.review(n)
	for _, peer := range c.nodes[n].peers {
		c.review(peer)
	}
	if c.waiting == 0 {
		c.next()
	}
}

func (c *roundCounter) review(n protocol.Node) {
	c.stir(n)
	if c.marks[n].awaited && !c.privileged(n) {
		c.release(n)
	}
}

func (c *roundCounter) stir(n protocol.Node) {
	if m := &c.marks[n]; !m.stirred && !m.absent {
		m.stirred, c.stirred = true, append(c.stirred, n)
	}
}

func (c *roundCounter) release(n protocol.Node) {
	c.waiting -= int(bit(c.marks[n].awaited))
	c.marks[n].awaited = false
}

func (c *roundCounter) next() {
	for _, n := range c.stirred {
		c.marks[n] = roundMarks{awaited: c.privileged(n)}
		c.waiting += int(bit(c.marks[n].awaited))
	}
	c.stirred, c.fresh = c.stirred[:0], true
}

func (c *roundCounter) privileged(n protocol.Node) bool {
	reader := &c.nodes[n]
	c.sights = c.sights[:0]
	for _, peer := range reader.peers {
		j := &c.nodes[peer]
		index := len(j.peers) // stands for any neighbour but the parent
		if j.follows(n) {
			index = int(j.state.P)
		}
		c.sights = append(c.sights, j.state.SeenBy(index))
	}
	return reader.rules.Enabled(reader.state, c.sights) != NoRule
}

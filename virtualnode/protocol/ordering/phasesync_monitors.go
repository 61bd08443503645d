package ordering

import "github.com/tritnet/tritnet/virtualnode/protocol"

// The properties that the checker holds the nodes to. All but the first apply once they have stabilized.
const (
	convergesProperty = "the nodes stabilize"
	treeProperty      = "the root and the tree stay"
	inStepProperty    = "no node enters a phase early"
	advancesProperty  = "the phases advance"
)

// syncMonitors is the observer's tests in variables that the checker can save. It does not wait for a fresh wave,
// so it holds the nodes to safety no later than the observer does.
type syncMonitors struct {
	*syncObserver
	// What each monitor tells the later ones about the same action:
	wasStable, entered bool
}

// Properties implements protocol.Monitored.
func (m *syncMonitors) Properties() []protocol.Monitor {
	return []protocol.Monitor{
		{Name: convergesProperty, Vars: 1, Step: m.converge, Met: func(_ protocol.World, v []int64) bool { return v[0] != 0 }},
		{Name: treeProperty, Step: m.keepTree},
		{Name: inStepProperty, Vars: 2 * len(m.nodes), Step: m.keepInStep},
		{Name: advancesProperty, Vars: 1, Step: m.advance, Met: func(_ protocol.World, v []int64) bool { return v[0] == 0 }},
	}
}

// converge keeps 0 until the nodes have stabilized, and then the root plus one.
func (m *syncMonitors) converge(w protocol.World, v []int64, _ protocol.Node, _ protocol.Action) bool {
	m.wasStable = v[0] != 0
	if m.wasStable {
		m.root, m.stabilized = protocol.Node(v[0]-1), true
		return true
	}
	var rooted bool
	m.root, rooted = m.rooted(w)
	m.served = len(m.nodes)
	m.stabilized = rooted && m.nodes[m.root].rule == R0 && m.perfect(w) && m.coherent(w)
	if m.stabilized {
		v[0] = int64(m.root) + 1
	}
	return true
}

func (m *syncMonitors) keepTree(_ protocol.World, _ []int64, n protocol.Node, a protocol.Action) bool {
	return !m.wasStable || ruleOf(a) != R5 && (m.nodes[n].state.P == Self) == (n == m.root)
}

// keepInStep keeps each node's phase, and then by how many phases each is ahead of the last.
func (m *syncMonitors) keepInStep(w protocol.World, v []int64, n protocol.Node, _ protocol.Action) (safe bool) {
	c, phases, ahead := &m.phases, v[:len(m.nodes)], v[len(m.nodes):]
	switch {
	case !m.stabilized:
		return true
	case m.wasStable:
		for i := range phases {
			c.phase[i], c.count[i] = uint16(phases[i]), ahead[i]
		}
		c.findLow()
	default:
		c.start(w, m.nodes[m.root].state.H)
	}
	m.entered = c.phase[n] != m.nodes[n].state.H
	safe = c.enter(n, m.nodes[n].state.H)
	for i := range phases {
		phases[i], ahead[i] = int64(c.phase[i]), c.count[i]-c.low
	}
	return safe
}

// advance keeps 1 while the root's latest action has not entered a phase. The root enters one only after all have entered the last.
func (m *syncMonitors) advance(_ protocol.World, v []int64, n protocol.Node, _ protocol.Action) bool {
	if m.stabilized && n == m.root {
		v[0] = int64(bit(!m.entered))
	}
	return true
}

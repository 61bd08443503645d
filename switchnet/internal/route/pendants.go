package route

// pendants shortens the filler's work in a machine whose nodes each hang on one switch, with no other link to the outside.
// All routes from such a node begin alike, so only the targets' own nodes and the switches need a search.
// The switches need none either if a grid or sweeps give their routes.
type pendants struct {
	known bool // the fields below are those of the present view
	apply bool

	switchOf []Device // by address
	home     []Device // by vertex: the switch that it is, or hangs on
	grid     *grid    // nil unless it gives the routes between switches
	sweeps   sweeps
	maySweep bool

	// These are of the present targets.
	goals []Device // their switches
	at    []uint64 // by switch: those that hang on it
	swept bool

	// The targets whose routes take a column without a search are masks[maskOf[column]].
	// There is a mask for the ways into each switch, then one that is empty, and then those of the grid.
	maskOf []int32
	masks  []uint64
}

// findHomes reports whether every node hangs on one switch.
func (n *pendants) findHomes(p *View) bool {
	n.switchOf = resize(n.switchOf, p.Addresses)
	switch {
	case p.Terminals == nil && p.Switches == p.Addresses:
		for v, spec := range p.Devices[:p.Switches] {
			n.switchOf[spec.Address] = Device(v)
		}
	case len(p.Terminals) == p.Addresses:
		for v := range Device(p.Switches) {
			for _, a := range p.nodesAt(v) {
				n.switchOf[a] = v
			}
		}
	default:
		return false
	}
	n.home = resize(n.home, len(p.Devices)+len(p.roles))
	for d, spec := range p.Devices {
		n.home[d] = Device(d)
		if d >= p.Switches {
			n.home[d] = n.switchOf[spec.Address]
		}
	}
	for d := p.Switches; d < len(p.Devices); d++ {
		for _, ch := range p.From(Device(d)) {
			if n.home[ch.To] != n.home[d] {
				return false
			}
		}
	}
	for i := range p.roles {
		n.home[len(p.Devices)+i] = n.home[p.roles[i].processor]
	}
	return true
}

// findPendants searches once for the best ways from all nodes into their switches.
func (w *filler) findPendants() {
	p, n := w.view, &w.pendants
	n.known, n.apply = true, n.findHomes(p)
	if !n.apply {
		return
	}
	clear(w.columns)
	clear(w.done)
	clear(w.owned)
	for v := range Device(p.Switches) {
		w.done[v] = 1
		w.expand(v, 1, 0)
	}
	w.search(1)
	empty := int32(p.Switches)
	n.at, n.maskOf = resize(n.at, p.Switches), resize(n.maskOf, int(p.columns))
	for c := range n.maskOf {
		n.maskOf[c] = empty
	}
	for _, a := range w.arcs {
		if w.columns[a.column] != 0 {
			n.maskOf[a.column] = int32(n.home[a.vertex])
		}
	}
	masks := empty + 1
	if n.grid = evenGrid(p); n.grid != nil {
		n.grid.eachChannel(p.Graph, func(c, way int32) { n.maskOf[c] = empty + 1 + way })
		masks += n.grid.ways
	}
	n.maySweep = n.grid == nil && p.isWide() && n.sweeps.index(p)
	n.masks = resize(n.masks, int(masks))
	n.masks[empty] = 0
}

// leaveOut marks as done all that needs no search for some targets.
func (n *pendants) leaveOut(p *View, targets []int32, done []uint64) {
	clear(n.at)
	n.goals = resize(n.goals, len(targets))
	for i, t := range targets {
		n.goals[i] = n.switchOf[p.targets[t].node]
		n.at[n.goals[i]] |= 1 << i
	}
	n.swept = n.maySweep && n.sweeps.run(n.goals)
	all, first := uint64(1)<<len(targets)-1, p.Switches
	if n.grid != nil || n.swept {
		first = 0
	}
	for v := first; v < len(done); v++ {
		done[v] = all &^ n.at[n.home[v]]
	}
}

// complete adds the columns that the search has left out.
func (n *pendants) complete(done, columns []uint64) {
	var reached uint64 // from their own switches
	for i, goal := range n.goals {
		reached |= done[goal] & (1 << i)
	}
	if n.grid != nil {
		n.grid.fill(n.masks[len(n.at)+1:], n.goals, reached)
	} else if n.swept {
		n.sweeps.fill(columns, reached)
	}
	for v, own := range n.at {
		n.masks[v] = done[v] & reached &^ own
		if n.swept && n.sweeps.nearest[v] < 0 {
			n.masks[v] = 0
		}
	}
	for c, mask := range n.maskOf {
		columns[c] |= n.masks[mask]
	}
}

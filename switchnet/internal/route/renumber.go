package route

import "slices"

// Repair says when a table repairs its rows after faults, and does not fill them again. The routes are the same.
type Repair struct {
	MinTargets int   // the table has at least so many rows
	OneIn      int32 // at most one column in so many has changed
}

// WhereFaster repairs only where that beats filling: in a table of several blocks, after a few faults.
var WhereFaster = Repair{MinTargets: 128, OneIn: 64}

// renumberer takes the rows of a table over to the next view, which numbers targets and exits anew.
type renumberer struct {
	when     Repair
	past     View    // only what the rows depend on; it has no targets if they are not worth keeping
	closed   []int32 // channels, since then
	rows     []int32 // by target: its row in the past, or -1
	runs     []columnRun
	added    []int32 // the vertices of roles whose exits are new
	changed  int32   // the columns of those roles and of the closed channels
	row      table   // a copy of one row
	repairer repairer
}

// columnRun is consecutive columns that have moved. Column i was column i+distance in the former view.
type columnRun struct {
	span
	distance int32
}

// update makes a table follow its view, which has been built again.
func (c *renumberer) update(t *table, p *View) {
	if c.compare(p) && c.changed*c.when.OneIn <= p.columns && !t.outgrows(len(p.targets)*max(t.width, int(p.columns+63)/64)+1) {
		c.keepRows(t, p)
	} else {
		t.reset(p, p.columns)
	}
	c.past.targets = c.past.targets[:0]
	if len(p.targets) >= c.when.MinTargets {
		c.remember(p)
	}
}

func (c *renumberer) remember(p *View) {
	old := &c.past
	old.tailCycles, old.open, old.nodes = p.tailCycles, append(old.open[:0], p.open...), append(old.nodes[:0], p.nodes...)
	old.roles, old.roleOf = append(old.roles[:0], p.roles...), append(old.roleOf[:0], p.roleOf...)
	old.ports, old.exits = append(old.ports[:0], p.ports...), append(old.exits[:0], p.exits...)
	old.targets = append(old.targets[:0], p.targets...)
}

// compare finds the columns that have changed, and reports whether the rows can be repaired.
func (c *renumberer) compare(p *View) bool {
	if len(c.past.targets) == 0 || c.past.tailCycles != p.tailCycles {
		return false
	}
	c.closed = c.closed[:0]
	for i, was := range c.past.open {
		if was && !p.open[i] {
			c.closed = append(c.closed, int32(i))
		} else if was != p.open[i] {
			return false
		}
	}
	c.changed = int32(len(c.closed))
	c.matchExits(p)
	return true
}

func (c *renumberer) keepRows(t *table, p *View) {
	c.matchTargets(t, p)
	old := table{words: t.words, width: t.width}
	t.reset(p, max(p.columns, int32(64*old.width)))
	// Rows move in place. They keep their order, so moving those that go down first, and then those that go up in reverse, overwrites none.
	for target, row := range c.rows {
		if int(row)*old.width >= target*t.width {
			copy(t.rowOf(int32(target)), old.rowOf(row))
		}
	}
	for target, row := range slices.Backward(c.rows) {
		if row >= 0 && int(row)*old.width < target*t.width {
			copy(t.rowOf(int32(target)), old.rowOf(row))
		}
	}
	if c.repairer.table == nil {
		c.repairer.known.init(len(p.Devices))
	}
	c.repairer.table, c.repairer.view = t, p
	t.filler.index()
	for target, row := range c.rows {
		t.ready[target] = row >= 0
		if row >= 0 {
			c.moveColumns(t.rowOf(int32(target)), int32(len(p.open)))
			c.repairer.repair(int32(target), c.closed, c.added)
		}
	}
}

// matchTargets finds the rows that are ready and whose routes end as they did.
func (c *renumberer) matchTargets(t *table, p *View) {
	old, last := &c.past, int32(-1)
	same := func(was, is role) bool {
		return was.share > 0 == (is.share > 0) && slices.Equal(old.portsOf(&was), p.portsOf(&is))
	}
	c.rows = resize(c.rows, len(p.targets))
	for i, goal := range p.targets {
		row := int32(-1)
		if goal.role < 0 {
			if was, is := old.nodes[goal.node], p.nodes[goal.node]; slices.EqualFunc(old.roles[was.roles.from:was.roles.to], p.roles[is.roles.from:is.roles.to], same) {
				row = was.nearest
			}
		} else if r := old.Role(p.roles[goal.role].processor, goal.node); r >= 0 && same(old.roles[r], p.roles[goal.role]) {
			for s := old.roles[r].targets; s.from < s.to; s.from++ {
				if old.targets[s.from].via == goal.via {
					row = s.from
				}
			}
		}
		c.rows[i] = -1
		if row > last && t.ready[row] {
			c.rows[i], last = row, row
		}
	}
}

// matchExits finds the columns of the roles whose exits are as they were.
func (c *renumberer) matchExits(p *View) {
	old := &c.past
	same := func(a, b exit) bool { return a.last == b.last && a.cost == b.cost }
	c.runs, c.added = c.runs[:0], c.added[:0]
	for i := range p.roles {
		r := &p.roles[i]
		if !r.chooses() {
			continue
		}
		j := old.Role(r.processor, r.node)
		if j < 0 || !old.roles[j].chooses() || !slices.EqualFunc(old.exitsOf(&old.roles[j]), p.exitsOf(r), same) {
			c.added = append(c.added, int32(len(p.Devices)+i))
			c.changed += r.exits.len()
			continue
		}
		run := columnRun{span{r.column, r.column + r.exits.len()}, old.roles[j].column - r.column}
		if last := len(c.runs) - 1; last >= 0 && c.runs[last].to == run.from && c.runs[last].distance == run.distance {
			c.runs[last].to = run.to
		} else {
			c.runs = append(c.runs, run)
		}
	}
}

// moveColumns keeps the runs among a row's exits, which begin at a column, and clears the others.
func (c *renumberer) moveColumns(row []uint64, exits int32) {
	c.row.words = resize(c.row.words, len(row)+1)
	copy(c.row.words[exits/64:], row[exits/64:])
	for i := int(exits / 64); i < len(row); i++ {
		row[i] &= 1<<max(int(exits)-64*i, 0) - 1
	}
	for _, r := range c.runs {
		for at := r.from; at < r.to; at = at | 63 + 1 {
			row[at>>6] |= c.row.window(0, at+r.distance, min(r.to, at|63+1)+r.distance) << (at & 63)
		}
	}
}

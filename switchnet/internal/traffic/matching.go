package traffic

import "slices"

// edge is the load that a source puts on one resource by sending to a node.
type edge struct {
	source, node uint16
	weight       float32
}

// matcher finds matchings of greatest weight, in which a source has at most one node and a node takes as many sources as it has room for.
// It is the Hungarian method: sources join one by one, each along a shortest augmenting path.
type matcher struct {
	work int64 // steps so far

	rows    []row
	columns []column // by node
	open    []uint16 // the nodes that the search has reached and not yet closed
	closed  []uint16
}

type row struct {
	edges []edge
	price float64
	match edge // of weight 0 if there is none
}

type column struct {
	price, distance float64
	rows            []int32 // that are matched to it
	reached, closed bool
	from            int32 // the row before it on the path
	by              edge
}

// match takes edges in the order of their sources.
func (m *matcher) match(edges []edge, room []int32) (matching []edge, weight float64) {
	m.rows, m.columns = m.rows[:0], slices.Grow(m.columns[:0], len(room))[:len(room)]
	for i := range m.columns {
		m.columns[i] = column{rows: m.columns[i].rows[:0]}
	}
	for own := range bySource(edges) {
		m.rows = append(m.rows, row{edges: own})
		m.join(int32(len(m.rows)-1), room)
	}
	for _, r := range m.rows {
		if r.match.weight > 0 {
			matching, weight = append(matching, r.match), weight+float64(r.match.weight)
		}
	}
	return matching, weight
}

// bySource yields the runs of edges that share a source.
func bySource(edges []edge) func(yield func([]edge) bool) {
	return func(yield func([]edge) bool) {
		for from, to := 0, 1; from < len(edges); to++ {
			if to < len(edges) && edges[to].source == edges[from].source {
				continue
			}
			if !yield(edges[from:to]) {
				return
			}
			from = to
		}
	}
}

// join adds a row. Its path ends at a node with room, or at a row that gives up its node.
func (m *matcher) join(first int32, room []int32) {
	start := &m.rows[first]
	for _, e := range start.edges {
		start.price = max(start.price, float64(e.weight)-m.columns[e.node].price)
	}
	last, next, length := first, edge{}, start.price
	m.scan(first, 0)
	for len(m.open) > 0 {
		i := m.nearest(room)
		node := m.open[i]
		c := &m.columns[node]
		if c.distance >= length {
			break
		}
		if len(c.rows) < int(room[node]) {
			last, next, length = c.from, c.by, c.distance
			break
		}
		m.open, m.closed, c.closed = slices.Delete(m.open, i, i+1), append(m.closed, node), true
		for _, r := range c.rows {
			if givesUp := c.distance + m.rows[r].price; givesUp < length {
				last, length = r, givesUp
			}
			m.scan(r, c.distance)
		}
	}
	start.price -= length
	for _, node := range m.closed {
		c := &m.columns[node]
		c.price += length - c.distance
		for _, r := range c.rows {
			m.rows[r].price -= length - c.distance
		}
	}
	m.augment(last, next)
	for _, nodes := range [][]uint16{m.open, m.closed} {
		for _, node := range nodes {
			m.columns[node].reached, m.columns[node].closed = false, false
		}
	}
	m.open, m.closed = m.open[:0], m.closed[:0]
}

// scan extends the paths by the edges of a row at some distance.
func (m *matcher) scan(r int32, distance float64) {
	distance += m.rows[r].price
	m.work += int64(len(m.rows[r].edges))
	for _, e := range m.rows[r].edges {
		c := &m.columns[e.node]
		d := distance + c.price - float64(e.weight)
		if !c.reached {
			m.open = append(m.open, e.node)
		}
		if !c.reached || !c.closed && d < c.distance {
			c.reached, c.distance, c.from, c.by = true, d, r, e
		}
	}
}

// nearest returns a place in open. Among equals it prefers a node with room, which ends the search.
func (m *matcher) nearest(room []int32) (best int) {
	m.work += int64(len(m.open))
	least, full := m.columns[m.open[0]].distance, true
	for i, node := range m.open {
		c := &m.columns[node]
		if c.distance < least || c.distance == least && full {
			best, least, full = i, c.distance, len(c.rows) == int(room[node])
		}
	}
	return best
}

// augment gives the last row of a path its next edge, and each row before it the node that has become free.
func (m *matcher) augment(r int32, next edge) {
	for {
		former := m.rows[r].match
		m.rows[r].match = next
		if next.weight > 0 {
			m.columns[next.node].rows = append(m.columns[next.node].rows, r)
		}
		if former.weight == 0 {
			return
		}
		c := &m.columns[former.node]
		i := slices.Index(c.rows, r)
		c.rows = slices.Delete(c.rows, i, i+1)
		r, next = c.from, c.by
	}
}

package graphfile

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/internal/unionfind"
)

// mergeEdges makes links of the edges between switches. Order lists the vertices that are switches.
func (d *draft) mergeEdges(order []int32) []Link {
	place := slices.Repeat([]int32{-1}, len(d.vertices))
	for i, v := range order {
		place[v] = int32(i)
	}
	edges := slices.DeleteFunc(d.edges, func(e edge) bool { return place[e.a] < 0 || place[e.b] < 0 })
	// Sorting plain words is several times faster than sorting edges. The limits make the three fields fit.
	const indexBits, placeBits = 22, 20
	keys := make([]uint64, len(edges))
	for i, e := range edges {
		a, b := place[e.a], place[e.b]
		keys[i] = (uint64(min(a, b))<<placeBits|uint64(max(a, b)))<<indexBits | uint64(i)
	}
	slices.Sort(keys)
	// pairs yields the edges between two switches: those from the one that comes first, and those back, in the file's order.
	pairs := func(yield func(forth, back []edge) bool) {
		var forth, back []edge
		for i, key := range keys {
			switch e := edges[key%(1<<indexBits)]; {
			case e.a == e.b:
				d.notes.add("links from a switch to itself are ignored", func() string { return quote(d.vertices[e.a].name) })
			case place[e.a] < place[e.b]:
				forth = append(forth, e)
			default:
				back = append(back, e)
			}
			if i+1 == len(keys) || keys[i+1]>>indexBits != key>>indexBits {
				if !yield(forth, back) {
					return
				}
				forth, back = forth[:0], back[:0]
			}
		}
	}
	p := pairing{draft: d, place: place, links: make([]Link, 0, len(edges))}
	isOpen := func(e edge) bool { return e.sense == unsaid }
	for forth, back := range pairs {
		if i := slices.IndexFunc(back, isOpen); i >= 0 && slices.ContainsFunc(forth, isOpen) {
			p.reverse = new(back[i])
			d.notes.add("the file lists links from both ends, so an entry and its reverse are one link; parallel links repeat the ends in the same order", nil)
			break
		}
	}
	for forth, back := range pairs {
		p.join(forth, back)
	}
	return p.links
}

// pairing finds the two directions of each link.
type pairing struct {
	*draft
	place   []int32
	reverse *edge // the first that shows links to be listed from both ends, in a file that does not say what an entry is
	links   []Link
}

// isArc reports whether an edge stands for one direction.
func (p *pairing) isArc(e edge) bool {
	return e.sense == oneWay || p.reverse != nil || p.Directed != nil && *p.Directed
}

// join adds the links between two switches. Arcs pair up in the file's order.
func (p *pairing) join(forth, back []edge) {
	if p.Format == Anynet && len(forth)+len(back) > 0 {
		forth, back = p.lastOf(forth, back), p.lastOf(back, forth)
	}
	for len(forth)+len(back) > 0 {
		switch {
		case len(forth) > 0 && !p.isArc(forth[0]) || len(back) == 0:
			p.addAlone(forth[0])
			forth = forth[1:]
		case len(forth) == 0 || !p.isArc(back[0]):
			p.addAlone(back[0])
			back = back[1:]
		default:
			p.add(forth[0], back[0])
			forth, back = forth[1:], back[1:]
		}
	}
}

// lastOf returns the one channel that BookSim keeps of those in a direction. If none is listed, it has no latency of its own.
func (p *pairing) lastOf(listed, reverse []edge) []edge {
	if len(listed) == 0 {
		return []edge{{a: reverse[0].b, b: reverse[0].a, sense: oneWay}}
	}
	if len(listed) > 1 {
		p.notes.add("as in BookSim, only the last entry for a link counts", func() string { return p.between(listed[0]) })
	}
	return listed[len(listed)-1:]
}

// addAlone adds a link that is listed once.
func (p *pairing) addAlone(e edge) {
	const remedy = "add its reverse, or set topology.directed to false to read it as a two-way link"
	switch {
	case !p.isArc(e) || p.Directed != nil && !*p.Directed:
	case p.reverse != nil:
		p.failAt(e.line, "the link between %s is listed from one end, but that between %s on line %d from both, so these may be arcs or parallel links; "+
			"write parallel links with their ends in the same order, or %s", p.between(e), p.between(*p.reverse), p.reverse.line, remedy)
	default:
		p.failAt(e.line, "the arc between %s has no reverse, and links carry traffic both ways; %s", p.between(e), remedy)
	}
	p.add(e, e)
}

func (p *pairing) add(forth, back edge) {
	switch {
	case max(forth.width, 1) != max(back.width, 1):
		p.failAt(back.line, "the link between %s has another width on line %d; give both directions the same", p.between(back), forth.line)
	case forth.cycles != back.cycles && p.Format == GML && forth.sense == unsaid && p.Directed == nil:
		p.failAt(back.line, "the edge between %s has another delay on line %d, so these may be two links or the directions of one; "+
			"add multigraph 1 for two links, or set topology.directed to true", p.between(back), forth.line)
	}
	l := Link{A: p.place[forth.a], B: p.place[forth.b], Cycles: int32(forth.cycles), Back: int32(back.cycles)}
	if forth.width > 1 {
		l.Width = int32(forth.width)
	}
	if l.A > l.B {
		l = l.reversed()
	}
	if p.links = append(p.links, l); isParallel(p.links, len(p.links)-1) {
		p.notes.add("links that are listed more than once are parallel, and carry and fail apart", func() string { return p.between(forth) })
	}
}

// isParallel reports whether link i of a sorted list has the ends of the one before.
func isParallel(links []Link, i int) bool {
	return i > 0 && links[i].A == links[i-1].A && links[i].B == links[i-1].B
}

// notePieces tells of a graph that is not connected. It is a machine all the same, which tunnels may hold together.
func (d *draft) notePieces(n Network) {
	parent := make([]int32, len(n.Devices))
	size := slices.Repeat([]int32{1}, len(parent))
	for v := range parent {
		parent[v] = int32(v)
	}
	for _, l := range n.Links {
		if a, b := unionfind.Root(parent, l.A), unionfind.Root(parent, l.B); a != b {
			parent[max(a, b)] = min(a, b)
			size[min(a, b)] += size[max(a, b)]
		}
	}
	largest := slices.MaxFunc(parent, func(a, b int32) int {
		return cmp.Compare(size[unionfind.Root(parent, a)], size[unionfind.Root(parent, b)])
	})
	for v := range int32(len(parent)) {
		if unionfind.Root(parent, v) != unionfind.Root(parent, largest) {
			d.notes.add("the switch graph is not connected; outside its largest piece are", func() string { return quote(n.Devices[v].Name) })
		}
	}
}

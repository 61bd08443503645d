package graphfile

import (
	"cmp"
	"fmt"
	"slices"
)

// mergeEdges makes one link of all the edges between two switches. Order lists the vertices that are switches.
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
	links := make([]Link, 0, len(edges))
	var same []edge
	for i, key := range keys {
		same = append(same, edges[key%(1<<indexBits)])
		if ends := key >> indexBits; i+1 == len(keys) || keys[i+1]>>indexBits != ends {
			if l := (Link{A: int32(ends >> placeBits), B: int32(ends % (1 << placeBits))}); l.A == l.B {
				d.notes.add("links from a switch to itself are ignored", func() string { return quote(d.vertices[same[0].a].name) })
			} else {
				l.Cycles = int32(d.merge(same))
				links = append(links, l)
			}
			same = same[:0]
		}
	}
	return links
}

// merge returns the delay of the edges that join two switches, which are in the file's order.
func (d *draft) merge(same []edge) int16 {
	first := same[0]
	cycles, forth := first.cycles, 0
	for _, e := range same {
		if e.a == first.a {
			forth++
		}
		cycles = max(cycles, e.cycles)
	}
	back := len(same) - forth
	if d.format == Anynet {
		d.checkBothWays(same, cycles, back)
	} else if i := slices.IndexFunc(same, func(e edge) bool { return e.cycles != first.cycles }); i >= 0 {
		d.failAt(same[i].line, "the link between %s has %s here and %s on line %d; a link has one delay for both directions, so make them equal",
			d.between(first), describeDelay(same[i].cycles), describeDelay(first.cycles), first.line)
	}
	example := func() string { return d.between(first) }
	// An edge list does not say whether it has directions, so there a reverse edge is taken for the way back.
	if directed := first.oneWay || d.format == Edges || d.format == Anynet; forth > 1 || back > 1 || back > 0 && !directed {
		d.notes.add("a link that is listed more than once exists once, with the bandwidth of one", example)
	}
	if first.oneWay && back == 0 {
		d.notes.add("every link carries traffic both ways, also where the file has only one direction", example)
	}
	return cycles
}

func describeDelay(cycles int16) string {
	if cycles == 0 {
		return "no delay"
	}
	return fmt.Sprintf("a delay of %d", cycles)
}

// notePieces tells of a graph that is not connected. It is a machine all the same, which tunnels may hold together.
func (d *draft) notePieces(n Network) {
	parent := make([]int32, len(n.Devices))
	size := slices.Repeat([]int32{1}, len(parent))
	for v := range parent {
		parent[v] = int32(v)
	}
	root := func(v int32) int32 {
		for parent[v] != v {
			parent[v] = parent[parent[v]]
			v = parent[v]
		}
		return v
	}
	for _, l := range n.Links {
		if a, b := root(l.A), root(l.B); a != b {
			parent[max(a, b)] = min(a, b)
			size[min(a, b)] += size[max(a, b)]
		}
	}
	largest := slices.MaxFunc(parent, func(a, b int32) int { return cmp.Compare(size[root(a)], size[root(b)]) })
	for v := range int32(len(parent)) {
		if root(v) != root(largest) {
			d.notes.add("the switch graph is not connected; outside its largest piece are", func() string { return quote(n.Devices[v].Name) })
		}
	}
}

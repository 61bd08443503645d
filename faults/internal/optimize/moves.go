package optimize

import (
	"slices"

	"github.com/tritnet/tritnet/virtualnode"
)

// move makes a random change around a node. Some come in pairs, since a part given up in
// one place may pay for a better one in another.
func (w *draft) move(among []int) {
	const effort = 20
	for again := true; again; again = w.chance(0.2) {
		w.spent += effort
		switch a, pick := oneOf(w, among), w.rand.IntN(15); {
		case pick < 2:
			w.reshape(a)
		case pick < 3:
			shape := w.anyShape(len(w.clusters[a]) > 1)
			for _, b := range w.clusters[a] {
				w.edit(b).shape = shape
			}
		case pick < 6:
			w.join(a, w.other(a, among, 0.2))
		case pick < 7:
			w.leave(a)
			w.reshape(a)
		case pick < 8:
			w.link(a, w.other(a, among, 0.7))
		case pick < 11:
			w.borrow(a, w.other(a, among, 0.8))
		case pick < 14:
			if c := w.nodes[a]; len(c.partners)+len(c.backups) > 0 {
				w.dropTie(a, w.rand.IntN(len(c.partners)+len(c.backups)))
			}
		default:
			w.swap(a, w.other(a, among, 0.2))
		}
	}
}

func (w *draft) chance(p float64) bool { return w.rand.Float64() < p }

func oneOf[T any](w *draft, s []T) T { return s[w.rand.IntN(len(s))] }

// other picks a second node, by some chance from the same cluster. It may be the node itself.
func (w *draft) other(a int, among []int, near float64) int {
	switch {
	case len(w.clusters[a]) > 1 && w.chance(near):
		return oneOf(w, w.clusters[a])
	case w.chance(0.5):
		return oneOf(w, among)
	}
	return oneOf(w, w.all)
}

// anyShape prefers shapes with few spares and VNS units. It avoids Direct, if it can, for a node that is to have ties.
func (w *draft) anyShape(tied bool) int {
	for {
		i := w.rand.IntN(len(w.shapes))
		s := w.shapes[i]
		if w.chance(1/float64((1+2*s.spares)*(1+3*s.vns))) && !(tied && s.layout == virtualnode.Direct && w.chance(0.95)) {
			return i
		}
	}
}

func (w *draft) reshape(a int) { w.edit(a).shape = w.anyShape(false) }

// join ties two nodes in several ways at once. A tunnel alone, or a backup alone, seldom pays.
func (w *draft) join(a, b int) {
	for _, n := range []int{a, b} {
		if w.chance(0.5) {
			w.leave(n)
		}
	}
	if w.direct(w.nodes[a]) || w.direct(w.nodes[b]) || w.chance(0.2) {
		shape := w.anyShape(true)
		w.edit(a).shape, w.edit(b).shape = shape, shape
	}
	if w.chance(0.85) {
		w.link(a, b)
	}
	for _, pair := range [][2]int{{a, b}, {b, a}} {
		count := w.processors(pair[1], w.nodes[pair[1]])
		if w.chance(0.4) {
			count = w.rand.IntN(3)
		}
		for range min(count, w.MaxBackups) {
			w.borrow(pair[0], pair[1])
		}
	}
}

func (w *draft) link(a, b int) {
	x, y := w.edit(a), w.edit(b)
	if a != b && w.tunnels != virtualnode.NoTunnels && max(len(x.partners), len(y.partners)) < w.MaxTunnels && !slices.Contains(x.partners, b) {
		x.partners, y.partners = append(slices.Clip(x.partners), b), append(slices.Clip(y.partners), a)
	}
}

// borrow mostly takes the lender's first processor that is not yet a backup of the node, so that patterns recur.
func (w *draft) borrow(a, lender int) {
	first := 0
	if w.chance(0.05) {
		first = w.rand.IntN(w.processors(lender, w.nodes[lender]))
	}
	w.borrowFrom(a, lender, first)
}

// borrowFrom takes the first such processor from an index up.
func (w *draft) borrowFrom(a, lender, first int) {
	c, processors := w.edit(a), w.processors(lender, *w.edit(lender))
	for i := first; i < processors && a != lender && len(c.backups) < w.MaxBackups; i++ {
		if l := (backup{lender, i}); !slices.Contains(c.backups, l) {
			c.backups = append(slices.Clip(c.backups), l)
			return
		}
	}
}

// dropTie takes away one of a node's ties. It counts the tunnels first, and then the backups.
func (w *draft) dropTie(a, tie int) {
	c := w.edit(a)
	if i := tie - len(c.partners); i >= 0 {
		c.backups = slices.Delete(slices.Clone(c.backups), i, i+1)
		return
	}
	partner := w.edit(c.partners[tie])
	partner.partners, c.partners = without(partner.partners, func(b int) bool { return b == a }), slices.Delete(slices.Clone(c.partners), tie, tie+1)
}

// leave cuts all ties to and from a node.
func (w *draft) leave(a int) {
	c := w.edit(a)
	c.backups, c.partners = nil, nil
	for _, b := range w.region {
		c := &w.nodes[b]
		c.partners, c.backups = without(c.partners, func(n int) bool { return n == a }), without(c.backups, func(l backup) bool { return l.node == a })
	}
}

// renamed returns a choice with other nodes in its ties.
func (c choice) renamed(to func(int) int) choice {
	c.partners, c.backups = slices.Clone(c.partners), slices.Clone(c.backups)
	for i, b := range c.partners {
		c.partners[i] = to(b)
	}
	for i, l := range c.backups {
		c.backups[i].node = to(l.node)
	}
	return c
}

// swap lets two nodes take each other's place.
func (w *draft) swap(a, b int) {
	x, y := w.edit(a), w.edit(b)
	*x, *y = *y, *x
	for _, n := range w.region {
		if c := &w.nodes[n]; c.tiedTo(a) || c.tiedTo(b) {
			*c = c.renamed(func(m int) int {
				if m == a || m == b {
					return a + b - m
				}
				return m
			})
		}
	}
}

package topology

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Switch describes one switch to New.
type Switch struct {
	Name   string
	Number Node // switches with one number form one virtual node
}

// New returns a graph of any shape, connected or not. The order of the switches stands in for code order.
// Names must differ by more than letter case, and must not hold the ~ that joins the ends of a link's name.
func New(switches []Switch, links []Link) (*Graph, error) {
	if len(switches) == 0 || len(switches) > MaxSwitches || len(links) > MaxLinks {
		return nil, fmt.Errorf("a graph has 1 to %d switches and at most %d links, not %d and %d",
			MaxSwitches, MaxLinks, len(switches), len(links))
	}
	names := make([]string, len(switches))
	numbers := make([]Node, len(switches))
	byName := make(map[string]int, len(switches))
	for v, s := range switches {
		if s.Name == "" || s.Name != strings.TrimSpace(s.Name) || strings.Contains(s.Name, "~") {
			return nil, fmt.Errorf("switch name %q is empty, has a space at an end or holds ~; rename it", s.Name)
		}
		key := strings.ToUpper(s.Name)
		if other, taken := byName[key]; taken {
			return nil, fmt.Errorf("switches %q and %q have one name, since letter case does not count; rename one", names[other], s.Name)
		}
		names[v], numbers[v], byName[key] = s.Name, s.Number, v
	}
	sorted, err := sortLinks(links, names)
	if err != nil {
		return nil, err
	}
	g := connect(numbers, sorted)
	g.names, g.byName = names, byName
	return g, nil
}

// sortLinks checks links and returns a copy in the order that a Graph keeps.
func sortLinks(links []Link, names []string) ([]Link, error) {
	sorted := make([]Link, len(links))
	for i, l := range links {
		l.A, l.B = min(l.A, l.B), max(l.A, l.B)
		switch {
		case l.A < 0 || int(l.B) >= len(names):
			return nil, fmt.Errorf("a link joins %d and %d, but the switches are 0 to %d", l.A, l.B, len(names)-1)
		case l.A == l.B:
			return nil, fmt.Errorf("switch %q is linked to itself; remove the link", names[l.A])
		case l.Cycles < 0 || l.Cycles > MaxLinkCycles:
			return nil, fmt.Errorf("the link between %q and %q has a negative delay, or one past %d cycles", names[l.A], names[l.B], MaxLinkCycles)
		}
		sorted[i] = l
	}
	byEnds := func(x, y Link) int { return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B)) }
	slices.SortFunc(sorted, byEnds)
	for i := 1; i < len(sorted); i++ {
		if l := sorted[i]; byEnds(sorted[i-1], l) == 0 {
			return nil, fmt.Errorf("switches %q and %q are linked twice; remove one link", names[l.A], names[l.B])
		}
	}
	return sorted, nil
}

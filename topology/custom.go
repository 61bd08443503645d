package topology

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Switch describes one switch to New.
type Switch struct {
	Name   string
	Number Node // switches with one number form one virtual node
	// Terminals, unless it is nil, lists the nodes at this switch in the place of Number. It may be empty.
	Terminals []Node
}

// New returns a graph of any shape, connected or not. The order of the switches stands in for code order.
// Names must differ, and must not hold the ~ that joins the ends of a link's name.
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
		key := norm.NFC.String(s.Name)
		if other, taken := byName[key]; taken {
			return nil, fmt.Errorf("switches %q and %q have one name; rename one", names[other], s.Name)
		}
		names[v], numbers[v], byName[key] = s.Name, s.Number, v
	}
	sorted, err := sortLinks(links, names)
	if err != nil {
		return nil, err
	}
	g := connect(numbers, sorted)
	g.names, g.byName = names, byName
	g.setTerminals(func(v int, nodes []Node) []Node {
		if switches[v].Terminals == nil {
			return append(nodes, switches[v].Number)
		}
		return append(nodes, switches[v].Terminals...)
	})
	for v, name := range names {
		if nodes := g.Terminals(v); len(slices.Compact(slices.Clone(nodes))) < len(nodes) {
			return nil, fmt.Errorf("switch %q has a node twice; list each once", name)
		}
	}
	if count := g.TerminalCount(); count == 0 || count > MaxTerminals {
		return nil, fmt.Errorf("a graph has 1 to %d terminals, not %d", MaxTerminals, count)
	}
	return g, nil
}

// Switches returns what New needs to make a graph with the same switches.
func (g *Graph) Switches() []Switch {
	switches := make([]Switch, g.Order())
	for v := range switches {
		switches[v] = Switch{g.Name(v), g.Number(v), append([]Node{}, g.Terminals(v)...)}
	}
	return switches
}

// sortLinks checks links and returns a copy in the order that a Graph keeps.
func sortLinks(links []Link, names []string) ([]Link, error) {
	sorted := make([]Link, len(links))
	channels := 0
	for i, l := range links {
		switch {
		case min(l.A, l.B) < 0 || int(max(l.A, l.B)) >= len(names):
			return nil, fmt.Errorf("a link joins %d and %d, but the switches are 0 to %d", l.A, l.B, len(names)-1)
		case l.A == l.B:
			return nil, fmt.Errorf("switch %q is linked to itself; remove the link", names[l.A])
		case l.Cycles < 0 || l.Back < NetworkCycles || max(l.Cycles, l.Back) > MaxLinkCycles:
			return nil, fmt.Errorf("the link between %q and %q has a negative delay, or one past %d cycles", names[l.A], names[l.B], MaxLinkCycles)
		case l.Width < 0 || l.Width > MaxWidth:
			return nil, fmt.Errorf("the link between %q and %q has a width of %d; use one from 1 to %d", names[l.A], names[l.B], l.Width, MaxWidth)
		}
		sorted[i] = l.normal()
		channels += l.Channels()
	}
	if channels > MaxLinks {
		return nil, fmt.Errorf("the widths of the links add up to %d, past the limit of %d", channels, MaxLinks)
	}
	slices.SortStableFunc(sorted, byEnds)
	return sorted, nil
}

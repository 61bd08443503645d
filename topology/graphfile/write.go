package graphfile

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Write writes a network so that Read returns its switches and the links between them, with the same order, names,
// nodes, widths and delays. If the format cannot hold the network, it writes nothing and returns an *Error.
func Write(w io.Writer, f Format, n Network) error {
	write := map[Format]func(printer, Network){Edges: writeEdges, DOT: writeDOT, GraphML: writeGraphML, Anynet: writeAnynet}[f]
	if write == nil {
		return &Error{Problem: fmt.Sprintf("%q is not a format that can be written; use one of %v", f, Formats())}
	}
	partNames := slices.ContainsFunc(n.Devices, func(d Device) bool { return d.Kind == Processor })
	for _, d := range n.Devices {
		if partNames {
			d.Name = strings.TrimPrefix(d.Name, string(d.Kind)+"/")
		}
		if problem := writeProblem(d, f); problem != "" {
			return &Error{Problem: problem}
		}
	}
	if f == Anynet && (n.hasParallelLinks() || slices.ContainsFunc(n.Links, func(l Link) bool { return l.Width > 1 })) {
		return &Error{Problem: "anynet cannot hold parallel or wide links; use dot, graphml or edges"}
	}
	p := printer{bufio.NewWriter(w)}
	write(p, n)
	return p.out.Flush()
}

func writeProblem(d Device, f Format) string {
	unpaired := strings.ReplaceAll(d.Name, `\\`, "") + `"`
	switch {
	case f == Anynet && d.Kind != Switch:
		return "anynet cannot hold processors with several links, or VNS units; write the switches alone, or use dot or graphml"
	case f == DOT && strings.Contains(unpaired, `\"`):
		return fmt.Sprintf("DOT cannot spell the name %s, which has a backslash at its end or before a quote; rename the switch, or use graphml", quote(d.Name))
	case tidyName(d.Name) != d.Name || slices.ContainsFunc(append([]int{d.Node}, d.Nodes...), func(n int) bool { return n < -MaxNode || n > MaxNode }):
		return fmt.Sprintf("%s of node %d would not be read back as it is; use plain spaces and minus signs, composed accents, and numbers of up to 15 digits", quote(d.Name), d.Node)
	}
	return nameProblem(d.Name)
}

// printer leaves errors to Flush, which returns the first.
type printer struct{ out *bufio.Writer }

func (p printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p.out, format, args...) }

// plain reports whether every device is a switch that is named and numbered by its index.
func (n Network) plain() bool {
	for v, d := range n.Devices {
		if d.Kind != Switch || d.Node != v || d.Nodes != nil || d.Name != strconv.Itoa(v) {
			return false
		}
	}
	return true
}

func (n Network) spell(spell func(name string) string) []string {
	names := make([]string, len(n.Devices))
	for v, d := range n.Devices {
		names[v] = spell(d.Name)
	}
	return names
}

func (n Network) hasParallelLinks() bool {
	for i := range n.Links {
		if isParallel(n.Links, i) {
			return true
		}
	}
	return false
}

// entries returns the links, or both directions of each if any has two delays.
func (n Network) entries() (entries []Link, directed bool) {
	if !slices.ContainsFunc(n.Links, func(l Link) bool { return l.Cycles != l.Back }) {
		return n.Links, false
	}
	for _, l := range n.Links {
		entries = append(entries, l, l.reversed())
	}
	return entries, true
}

// attributes formats the key and value of the link's own delay and width, if it has them.
func (l Link) attributes(format string) (list []string) {
	if l.Cycles != 0 {
		list = append(list, fmt.Sprintf(format, keyCycles, l.Cycles))
	}
	if l.Width > 1 {
		list = append(list, fmt.Sprintf(format, keyWidth, l.Width))
	}
	return list
}

// delay returns a space and the link's own delay, or "" if it has none.
func (l Link) delay() string {
	if l.Cycles == 0 {
		return ""
	}
	return fmt.Sprint(" ", l.Cycles)
}

// nodes formats the device's list of nodes, or returns "" if it has none.
func (d Device) nodes(format string) string {
	if d.Nodes == nil {
		return ""
	}
	return fmt.Sprintf(format, keyNodes, strings.ReplaceAll(fmt.Sprint(d.Nodes), " ", ","))
}

// writeEdges declares the switches only if it must, since igraph takes no comments.
func writeEdges(p printer, n Network) {
	names := n.spell(edgeListName)
	linked := make([]bool, len(names))
	for _, l := range n.Links {
		linked[l.A], linked[l.B] = true, true
	}
	if !n.plain() || slices.Contains(linked, false) {
		for v, d := range n.Devices {
			if d.Kind == Switch {
				p.printf("# switch %s node %d%s\n", names[v], d.Node, d.nodes(" %s %s"))
			}
		}
	}
	entries, _ := n.entries()
	for _, l := range entries {
		rest := l.delay()
		if l.Width > 1 {
			rest = " {" + strings.Join(l.attributes("'%s': %d"), ", ") + "}"
		}
		p.printf("%s %s%s\n", names[l.A], names[l.B], rest)
	}
}

// edgeListName quotes all but the names that no reader could take for syntax.
func edgeListName(name string) string {
	isAlphanumeric := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	unusual := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("-_./()", r) }
	if _, closed := indexOutside(name, isSeparator); closed && name[0] != '/' &&
		strings.ContainsFunc(name, isAlphanumeric) && !strings.ContainsFunc(name, unusual) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

var (
	dotShapes = map[Kind]string{Processor: "box", VNS: "diamond", InnerNetwork: "hexagon"}
	// Graphviz shows a name as a label, in which it expands backslashes and entities.
	dotLabel = strings.NewReplacer(`\`, `\\`, "&", "&amp;")
)

func dotQuote(text string) string { return `"` + strings.ReplaceAll(text, `"`, `\"`) + `"` }

func writeDOT(p printer, n Network) {
	names := n.spell(dotQuote)
	entries, directed := n.entries()
	keyword, operator := "graph", "--"
	if directed {
		keyword, operator = "digraph", "->"
	}
	p.printf("%s {\n", keyword)
	for v, d := range n.Devices {
		p.printf("  %s [%s=%s, %s=%d%s", names[v], keyKind, d.Kind, keyNode, d.Node, d.nodes(", %s=%q"))
		if label := dotLabel.Replace(d.Name); label != d.Name {
			p.printf(", label=%s", dotQuote(label))
		}
		if shape := dotShapes[d.Kind]; shape != "" {
			p.printf(", shape=%s", shape)
		}
		p.printf("];\n")
	}
	for _, l := range entries {
		p.printf("  %s %s %s", names[l.A], operator, names[l.B])
		if list := l.attributes("%s=%d"); list != nil {
			p.printf(" [%s]", strings.Join(list, ", "))
		}
		p.printf(";\n")
	}
	p.printf("}\n")
}

func writeGraphML(p printer, n Network) {
	names := n.spell(func(name string) string {
		var escaped strings.Builder
		_ = xml.EscapeText(&escaped, []byte(name)) // a Builder never fails
		return escaped.String()
	})
	p.printf("%s<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n", xml.Header)
	for _, key := range [][3]string{
		{keyKind, "node", "string"}, {keyNode, "node", "long"}, {keyNodes, "node", "string"}, {keyCycles, "edge", "int"}, {keyWidth, "edge", "int"},
	} {
		p.printf("  <key id=%q for=%q attr.name=%[1]q attr.type=%[3]q/>\n", key[0], key[1], key[2])
	}
	entries, directed := n.entries()
	p.printf("  <graph edgedefault=%q>\n", map[bool]string{false: "undirected", true: "directed"}[directed])
	for v, d := range n.Devices {
		p.printf("    <node id=\"%s\"><data key=%q>%s</data><data key=%q>%d</data>%s</node>\n",
			names[v], keyKind, d.Kind, keyNode, d.Node, d.nodes("<data key=%q>%s</data>"))
	}
	for _, l := range entries {
		end := "/>"
		if list := l.attributes("<data key=%q>%d</data>"); list != nil {
			end = ">" + strings.Join(list, "") + "</edge>"
		}
		p.printf("    <edge source=\"%s\" target=\"%s\"%s\n", names[l.A], names[l.B], end)
	}
	p.printf("  </graph>\n</graphml>\n")
}

// anynetTerminals numbers the terminals of each router. BookSim wants each number from 0 up once. If the nodes are
// numbered so, each is its terminal's number, and otherwise the terminals are counted in order.
func (n Network) anynetTerminals() [][]int {
	own, counted := make([][]int, len(n.Devices)), make([][]int, len(n.Devices))
	var numbers []int
	for v, d := range n.Devices {
		own[v] = d.terminals()
		for range own[v] {
			counted[v] = append(counted[v], len(numbers))
			numbers = append(numbers, len(numbers))
		}
	}
	if slices.Equal(slices.Sorted(slices.Values(slices.Concat(own...))), numbers) {
		return own
	}
	return counted
}

// writeAnynet lists each link from both ends, since a latency holds for one direction.
func writeAnynet(p printer, n Network) {
	var usual int32
	if n.LinkCycles > 1 {
		usual = n.LinkCycles
	}
	ports := make([][]Link, len(n.Devices))
	for _, l := range n.Links {
		l.Cycles, l.Back = cmp.Or(l.Cycles, usual), cmp.Or(l.Back, usual)
		ports[l.A] = append(ports[l.A], l)
		ports[l.B] = append(ports[l.B], l.reversed())
	}
	for v, terminals := range n.anynetTerminals() {
		p.printf("router %d", v)
		for _, t := range terminals {
			p.printf(" node %d", t)
		}
		for _, l := range ports[v] {
			p.printf(" router %d%s", l.B, l.delay())
		}
		d, number := n.Devices[v], v
		if len(terminals) == 1 {
			number = terminals[0]
		}
		if d.Name != strconv.Itoa(v) || d.Node != number || !slices.Equal(d.terminals(), terminals) {
			// BookSim has no comments. But it splits only at spaces, and reads a number only as far as its digits go.
			p.printf("\t#switch=%s&node=%d%s", url.QueryEscape(d.Name), d.Node, d.nodes("&%s=%s"))
		}
		p.printf("\n")
		// On a router's line, BookSim would take a terminal's latency for that of a link to another router.
		// On the terminal's own line it swaps the two numbers, so they must be the same.
		if usual != 0 && slices.Equal(terminals, []int{v}) {
			p.printf("node %d router %d %d\n", v, v, usual)
		}
	}
}

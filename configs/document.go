package configs

import (
	"slices"
	"strings"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/internal/notation"
	"github.com/tritnet/tritnet/virtualnode"
)

const (
	keyCases = "cases"
	keySweep = "sweep"
)

// document is an experiment file with its flags worked in. A point is the base,
// changed by one design and then by one value of each axis.
type document struct {
	allCases []string // if --case dropped some

	base              *tree.Node
	designs           []design
	axes              []axis
	compare, optimize bool // as in Flags
	command           string
}

// design is one of the cases.
type design struct {
	name    *tree.Node
	changes []change
}

// newDocument takes a file apart and applies the flags.
func newDocument(r *reader, root *tree.Node, flags Flags) (*document, error) {
	if root.Kind != tree.Map && root.Kind != tree.Null {
		return nil, mistake("", root, root.Mismatch("an experiment, with keys such as `topology: {rank: 2}`"))
	}
	root = &tree.Node{Place: root.Place, Kind: tree.Map, Entries: root.Entries}
	sets, err := parseSets(flags)
	if err != nil {
		return nil, err
	}
	var settings []change
	for _, c := range sets {
		switch top := c.path[0]; {
		case top != keyCases && top != keySweep:
			settings = append(settings, c)
		case len(c.path) > 1:
			return nil, c.key().Errorf("--set can only replace or remove %s as a whole; write --set %[1]s=null or --set '%[1]s={...}'", top)
		default:
			if root, err = c.apply(root, 0); err != nil {
				return nil, err
			}
		}
	}

	d := &document{base: without(without(root, keyCases), keySweep), compare: flags.Compare, optimize: flags.Optimize, command: flags.Command}
	if err := d.readCases(root.Get(keyCases)); err != nil {
		return nil, err
	}
	assignLayouts := d.addLayouts(root, settings, flags.Sweep)
	if err := d.keepCases(flags.Cases); err != nil {
		return nil, err
	}
	if err := d.readSweep(root.Get(keySweep), flags.Sweep); err != nil {
		return nil, err
	}
	d.axes = withoutSet(d.axes, settings)
	if err := d.expandAxes(); err != nil {
		return nil, err
	}
	for _, c := range settings {
		if err := d.set(r, c); err != nil {
			return nil, err
		}
	}
	assignLayouts()
	return d, nil
}

// withoutSet drops the axes that some values of --set override.
func withoutSet(axes []axis, settings []change) []axis {
	return slices.DeleteFunc(slices.Clone(axes), func(a axis) bool {
		// A --sweep inside a section that is set is meant for the new section.
		return slices.ContainsFunc(settings, func(c change) bool {
			return a.path.Within(c.path) && (a.key().Line > 0 || len(a.path) == len(c.path))
		})
	})
}

func without(n *tree.Node, key string) *tree.Node { return n.With(n.Index(key), tree.Entry{}) }

func (d *document) readCases(cases *tree.Node) error {
	if cases == nil || cases.Kind == tree.Null {
		return nil
	}
	if cases.Kind != tree.Map {
		return mistake(keyCases, cases, cases.Mismatch("named designs, such as `lean: {nodes.layout: simple}`"))
	}
	for _, named := range cases.Entries {
		if v := named.Value; v.Kind != tree.Map && v.Kind != tree.Null {
			return mistake(join(keyCases, named.Key.Text), v, v.Mismatch("the keys that this case changes, such as {nodes.layout: simple}"))
		}
		if len(named.Value.Entries) > MaxCaseKeys {
			return named.Key.Errorf("the case has more than the limit of %d keys; give it whole sections in their place", MaxCaseKeys)
		}
		des := design{name: named.Key}
		for _, e := range named.Value.Entries {
			c, err := newChange(e.Key, e.Value)
			if err != nil {
				return err
			}
			des.changes = append(des.changes, c)
		}
		d.designs = append(d.designs, des)
	}
	return nil
}

// keepCases drops the cases that --case does not name.
func (d *document) keepCases(wanted []string) error {
	names := lists.Map(d.designs, func(des design) string { return notation.Fold(des.name.Text) })
	kept := map[string]bool{}
	for _, name := range wanted {
		flag := tree.Place{Source: "--case " + notation.Shorten(name)}
		kept[notation.Fold(name)] = true
		if len(names) == 0 {
			return flag.Errorf("the experiment has no cases; leave out the flag")
		}
		if !slices.Contains(names, notation.Fold(name)) {
			if near := notation.NearMiss(name, slices.Values(names)); near != "" {
				return flag.Errorf("there is no such case; did you mean %s?", notation.Quote(near))
			}
			const shown = 8
			return flag.Errorf("there is no such case; the experiment has %d, such as %s", len(names), strings.Join(lists.Map(names[:min(len(names), shown)], notation.Quote), ", "))
		}
	}
	if len(kept) > 0 && len(kept) < len(names) {
		d.allCases = lists.Map(d.designs, func(des design) string { return des.name.Text })
	}
	d.designs = slices.DeleteFunc(d.designs, func(des design) bool { return len(kept) > 0 && !kept[notation.Fold(des.name.Text)] })
	return nil
}

// CasesBeforeChoice names all the cases in order if Flags.Cases dropped some, and is nil otherwise.
func (p *Plan) CasesBeforeChoice() []string { return p.document.allCases }

// set makes a --set hold at every point: in the base, and in each section that a case or a sweep replaces.
func (d *document) set(r *reader, c change) error {
	var err error
	if d.base, err = r.change(c, d.base, 0); err != nil {
		return err
	}
	inside := func(outer tree.Path, value **tree.Node) {
		if err == nil && c.path.Within(outer) {
			*value, err = r.change(r.copyOf(c), *value, len(outer))
		}
	}
	for i := range d.designs {
		des := &d.designs[i]
		des.changes = slices.DeleteFunc(des.changes, func(old change) bool { return old.path.Within(c.path) })
		for j := range des.changes {
			inside(des.changes[j].path, &des.changes[j].value)
		}
	}
	for _, a := range d.axes {
		for j := range a.values {
			inside(a.path, &a.values[j])
		}
	}
	return err
}

// defaults returns what holds for the keys that a point leaves out.
func (d *document) defaults() faults.Experiment {
	if d.compare || d.optimize {
		return study.DefaultComparison()
	}
	return faults.DefaultExperiment()
}

// addLayouts gives a comparison without cases one for each layout, unless a sweep or a flag chooses the layouts, or sized kinds are swept.
// The cases get their changes from the function that it returns, so that a --set of the whole section does not undo them.
func (d *document) addLayouts(root *tree.Node, settings []change, sweeps []string) (assign func()) {
	layout := tree.Path{"nodes", "layout"}
	if !d.compare || len(d.designs) > 0 {
		return func() {}
	}
	var swept document
	_ = swept.readSweep(root.Get(keySweep), sweeps) // its mistakes are reported when the sweep is read for good
	if d.sweepsSizedKinds(swept.axes, settings) {
		return func() {}
	}
	for _, c := range slices.Backward(settings) {
		if !layout.Within(c.path) {
			continue
		}
		// The one layout is a case too, or the resolved configuration would stand for all five.
		if chosen, steps := c.value.Walk(layout[len(c.path):]); len(c.path)+steps == len(layout) && chosen.Value.Kind == tree.Scalar {
			d.designs = []design{{name: chosen.Value}}
			return func() {}
		}
	}
	if slices.ContainsFunc(swept.axes, func(a axis) bool { return layout.Within(a.path) }) {
		return func() {}
	}
	text := func(s string) *tree.Node { return tree.TextAt(root.Place, s) }
	d.designs = lists.Map(virtualnode.Layouts(), func(l virtualnode.Layout) design { return design{name: text(string(l))} })
	return func() {
		for i, des := range d.designs {
			c, _ := newChange(text(layout.String()), text(des.name.Text)) // the key is valid
			d.designs[i].changes = []change{c}
		}
	}
}

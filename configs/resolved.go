package configs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/internal/lists"
)

// Config returns the experiment as JSON, with its flags worked in and a value for every key that applies.
// Loaded as a file, it gives the same points.
func (p *Plan) Config() (json.RawMessage, error) {
	n, err := p.resolved(p.reader)
	if err != nil {
		return nil, err
	}
	return n.MarshalJSON()
}

// Input is a file that an experiment names.
type Input struct {
	Path string // where it is
	Name string // where its copy belongs, relative to the experiment file and with slashes
}

// Portable returns what Config does as an experiment file that names copies, in a folder beside it, of its graphs
// and traces. The copies keep their places relative to each other, so that the labels of a sweep over them stay the same.
func (p *Plan) Portable(folder string) (text []byte, inputs []Input, err error) {
	common, names := p.reader.commonFolder(slices.Collect(maps.Keys(p.reader.paths))), map[string]string{}
	moved := *p.reader
	moved.paths = map[*tree.Node]location{}
	for n, l := range p.reader.paths {
		names[l.absolute] = path.Join(folder, filepath.ToSlash(l.absolute[len(common):]))
		moved.paths[n] = location{l.absolute, names[l.absolute]}
	}
	inputs = lists.Map(slices.Sorted(maps.Keys(names)), func(file string) Input { return Input{file, names[file]} })
	n, err := p.resolved(&moved)
	if err != nil {
		return nil, nil, err
	}
	n = n.Rewrite(func(_, copied *tree.Node) *tree.Node {
		copied.Text = cmp.Or(names[namedFile(copied)], copied.Text)
		return copied
	})
	return appendBlock(nil, n, ""), inputs, nil
}

// plainKey matches the keys that need no quotes.
var plainKey = regexp.MustCompile(`^[a-z][a-z_]*(\.[a-z_-]+)*$`)

// appendBlock writes a map with a line for each key of its first two levels. The values are JSON, which is YAML too.
// The bytes identify a results folder, so unlike those of tree.Node.YAML they must not depend on a library.
func appendBlock(text []byte, n *tree.Node, indent string) []byte {
	flow := func(n *tree.Node) []byte {
		b, _ := n.MarshalJSON() // a tree always marshals
		return b
	}
	for _, e := range n.Entries {
		key := []byte(e.Key.Text)
		if !plainKey.Match(key) || e.Key.Text == "null" {
			key = flow(tree.Text(e.Key.Text))
		}
		if indent == "" && len(e.Value.Entries) > 0 {
			text = appendBlock(fmt.Appendf(text, "%s:\n", key), e.Value, "  ")
		} else {
			text = fmt.Appendf(text, "%s%s: %s\n", indent, key, flow(e.Value))
		}
	}
	return text
}

// resolved spells the cases and sweeps as a reader understood them.
func (p *Plan) resolved(r *reader) (*tree.Node, error) {
	full, err := p.full()
	if err != nil {
		return nil, err
	}
	base, d := new(*full), p.document
	base.Entries = slices.Clone(base.Entries)
	if len(d.designs) > 0 {
		cases := &tree.Node{Kind: tree.Map}
		for _, des := range d.designs {
			changes := &tree.Node{Kind: tree.Map}
			for _, c := range des.changes {
				changes.Add(c.path.String(), r.respell(c.value))
			}
			cases.Add(des.name.Text, changes)
		}
		base.Add(keyCases, cases)
	}
	if len(d.axes) > 0 {
		sweep := &tree.Node{Kind: tree.Map}
		for _, a := range d.axes {
			sweep.Add(a.path.String(), r.respell(&tree.Node{Kind: tree.List, Items: a.values}))
		}
		base.Add(keySweep, sweep)
	}
	return base, nil
}

// fullBase fills in every default, and then takes out those that would be refused because no point reads them.
func (p *Plan) fullBase() (*tree.Node, error) {
	keys, err := p.readBase()
	if err != nil {
		return nil, err
	}
	sized := p.sized()
	rankKey(keys).noDefault, keys.find("sizing").noDefault = sized, !sized
	full := *p.document
	full.base = keys.write()
	in := p.scalarsInTheWay(full.base)
	if slices.ContainsFunc(p.Points, func(point study.Point) bool {
		return point.Experiment.RatesAsWritten() || point.Experiment.HasWorkload()
	}) {
		// A default load, once written, would scale the flows of a case, or add traffic to its workload.
		load := tree.Path{"traffic", "load"}
		_, written := p.document.base.Walk(load)
		if last, steps := full.base.Walk(load); written < steps && steps == len(load) {
			in[last.Key] = true
		}
	}
	full.base = dropKeys(full.base, func(key *tree.Node) bool { return in[key] })

	full.axes = slices.Clone(full.axes)
	for i := range full.axes {
		full.axes[i].values = p.reader.representatives(full.axes[i].values)
	}
	r := p.reader.fresh()
	for i := range full.points() {
		if _, err := full.experiment(r, i); err != nil {
			return nil, err
		}
	}
	return dropKeys(full.base, r.unread), nil
}

// representatives drops all but one of the nonzero numbers in a sweep, since every [condition] treats them alike.
func (r *reader) representatives(values []*tree.Node) []*tree.Node {
	seen := false
	return slices.DeleteFunc(slices.Clone(values), func(n *tree.Node) (drop bool) {
		n = r.respell(n)
		if x, err := n.Real(); err == nil && n.Literal && x != 0 {
			drop, seen = seen, true
		}
		return drop
	})
}

// scalarsInTheWay finds the defaults that a case or a sweep reaches into,
// such as `probability: 0.01` under a sweep of campaign.probability.link.
func (p *Plan) scalarsInTheWay(full *tree.Node) map[*tree.Node]bool {
	found := map[*tree.Node]bool{}
	visit := func(path tree.Path) {
		last, steps := full.Walk(path)
		if _, written := p.document.base.Walk(path); written < steps && steps < len(path) && last.Value.Kind == tree.Scalar {
			found[last.Key] = true
		}
	}
	for _, des := range p.document.designs {
		for _, c := range des.changes {
			visit(c.path)
		}
	}
	for _, a := range p.document.axes {
		visit(a.path)
	}
	return found
}

func dropKeys(n *tree.Node, drop func(key *tree.Node) bool) *tree.Node {
	return n.Rewrite(func(original, copied *tree.Node) *tree.Node {
		if drop(original) {
			return nil
		}
		return copied
	})
}

// Shared returns the value of a dotted key as text, if all points read the key and agree on a value.
func (p *Plan) Shared(dotted string) (text string, ok bool) {
	var s settings
	k, _, _ := schema(&s, p.reader.catalogue).lookUp(tree.ParsePath(dotted))
	for i := range p.Points {
		s = settings{Experiment: p.Points[i].Experiment, tracePath: p.tracePaths[i]}
		if k == nil || k.unmet() != nil {
			return "", false
		}
		written := k.value.write()
		if written == nil {
			return "", false
		}
		value := written.String()
		if written.Kind == tree.Null || ok && value != text {
			return "", false
		}
		text, ok = value, true
	}
	return text, ok
}

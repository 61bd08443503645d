package configs

import (
	"encoding/json"

	"github.com/tritnet/tritnet/configs/internal/tree"
)

// Config returns the experiment as JSON, with its flags worked in and a value for every key that applies.
// Loaded as a file, it gives the same points.
func (p *Plan) Config() (json.RawMessage, error) {
	base, err := p.fullBase()
	if err != nil {
		return nil, err
	}
	d := p.document
	add := func(to *tree.Node, key string, value *tree.Node) {
		to.Entries = append(to.Entries, tree.Entry{Key: tree.Text(key), Value: value})
	}
	if len(d.designs) > 0 {
		cases := &tree.Node{Kind: tree.Map}
		for _, des := range d.designs {
			changes := &tree.Node{Kind: tree.Map}
			for _, c := range des.changes {
				add(changes, c.path.String(), p.reader.respell(c.value))
			}
			add(cases, des.name.Text, changes)
		}
		add(base, keyCases, cases)
	}
	if len(d.axes) > 0 {
		sweep := &tree.Node{Kind: tree.Map}
		for _, a := range d.axes {
			add(sweep, a.path.String(), p.reader.respell(&tree.Node{Kind: tree.List, Items: a.values}))
		}
		add(base, keySweep, sweep)
	}
	return base.MarshalJSON()
}

// fullBase fills in every default, and then takes out those that would be refused because no point reads them.
func (p *Plan) fullBase() (*tree.Node, error) {
	keys, err := p.readBase()
	if err != nil {
		return nil, err
	}
	full := *p.document
	full.base = keys.write()
	in := p.scalarsInTheWay(full.base)
	full.base = dropKeys(full.base, func(key *tree.Node) bool { return in[key] })

	r := p.reader.fresh()
	for i := range full.points() {
		if _, err := full.experiment(r, i); err != nil {
			return nil, err
		}
	}
	return dropKeys(full.base, r.unread), nil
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

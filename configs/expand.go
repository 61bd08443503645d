package configs

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/notation"
)

func (d *document) points() int {
	n := max(len(d.designs), 1)
	for _, a := range d.axes {
		n *= len(a.values)
	}
	return n
}

// choose returns what makes up a point: its design, which is nil if there are no cases, and a value of each axis.
func (d *document) choose(point int) (*design, []change) {
	swept := make([]change, len(d.axes))
	for i, a := range slices.Backward(d.axes) {
		swept[i] = change{a.path, a.keys, a.values[point%len(a.values)]}
		point /= len(a.values)
	}
	if len(d.designs) == 0 {
		return nil, swept
	}
	return &d.designs[point], swept
}

// tree returns a point as a file without cases and sweeps.
func (d *document) tree(r *reader, point int) (*tree.Node, error) {
	des, swept := d.choose(point)
	changes := outerFirst(swept)
	if des != nil {
		changes = append(outerFirst(des.changes), changes...)
	}
	n := d.base
	for _, c := range changes {
		var err error
		if n, err = r.change(c, n, 0); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// experiment reads a point.
func (d *document) experiment(r *reader, point int) (settings, error) {
	s := settings{Experiment: d.defaults()}
	n, err := d.tree(r, point)
	keys := schemaWith(&s, r.catalogue, func(name string) bool {
		return err == nil && slices.ContainsFunc(n.Entries, func(e tree.Entry) bool { return notation.Fold(e.Key.Text) == name })
	})
	if err == nil {
		err = keys.read(r, "", n)
	}
	if err == nil && s.choosesKeys(r.catalogue) {
		err = s.freeRank(rankKey(keys), n)
	}
	if load, _, _ := keys.lookUp(tree.Path{"traffic", "load"}); s.HasWorkload() && !load.given {
		s.Traffic.Load = 0
	}
	s.Topology.Family, s.Network.Rule = r.catalogue.own[s.Topology.Kind], r.catalogue.rules[s.Network.Routing]
	return s, err
}

// checkSize bounds the time and memory of expanding.
func (d *document) checkSize() error {
	points := d.points()
	total := points * d.base.Size()
	for _, des := range d.designs {
		for _, c := range des.changes {
			total += points / len(d.designs) * (len(c.path) + c.value.Size())
		}
	}
	for _, a := range d.axes {
		for _, v := range a.values {
			total += points / len(a.values) * v.Size()
		}
	}
	if total > MaxExpanded {
		return d.base.Errorf("the %d points hold %d values in all, past the limit of %d; sweep fewer values or shorten the lists",
			points, total, MaxExpanded)
	}
	return nil
}

// readBase reads the file without its cases and sweeps, with the keys of every kind and model.
func (p *Plan) readBase() (section, error) {
	r := p.reader.fresh()
	r.allKeys = true
	keys := schema(&settings{Experiment: p.document.defaults()}, r.catalogue)
	return keys, keys.read(r, "", p.document.base)
}

func (p *Plan) expand() error {
	d := p.document
	if err := d.checkSize(); err != nil {
		return err
	}
	// A mistake is one even where every case overrides it.
	if _, err := p.readBase(); err != nil {
		return err
	}
	if err := p.precheck(); err != nil {
		return err
	}
	p.Points, p.tracePaths = make([]study.Point, d.points()), make([]string, d.points())
	for i := range p.Points {
		s, err := d.experiment(p.reader, i)
		if err != nil {
			return err
		}
		p.Points[i].Experiment, p.tracePaths[i] = s.Experiment, s.tracePath
	}
	for _, a := range d.axes {
		if err := a.checkDistinct(p.reader); err != nil {
			return err
		}
	}
	p.label()
	p.noteSweeps()
	if err := p.size(); err != nil {
		return err
	}
	// Values come first, so that a misspelled model is not reported as a key that the model does not read.
	if err := p.eachPoint(func(i int) error { return p.Points[i].Experiment.Check() }); err != nil {
		return err
	}
	if p.reader.checkUsed() != nil {
		p.allowSharedKeys()
	}
	if err := p.reader.checkUsed(); err != nil {
		return err
	}
	if err := p.checkTraceSizes(); err != nil {
		return err
	}
	if err := p.eachPoint(p.attachTrace); err != nil {
		return err
	}
	return p.attachSchedules()
}

// eachPoint explains the first error of a step.
func (p *Plan) eachPoint(step func(point int) error) error {
	for i := range p.Points {
		if err := step(i); err != nil {
			return p.Explain(&study.PointError{Point: i, Labels: p.Points[i].Labels, Err: err})
		}
	}
	return nil
}

// allowSharedKeys lets flags pick some of a file's points. A key that the file holds for
// only some of its points, such as size beside a sweep of topology.kind, may then go unread.
func (p *Plan) allowSharedKeys() {
	r := p.reader.fresh()
	file, err := newDocument(r, p.root, Flags{Compare: p.document.compare, Optimize: p.document.optimize})
	if err != nil || file.checkSize() != nil {
		return
	}
	for i := range file.points() {
		_, _ = file.experiment(r, i) // a flag may have corrected the mistake
	}
	for key := range file.base.All() {
		if r.used[key] && r.skipped[key] {
			p.reader.use(key)
		}
	}
}

// noteSweeps tells where a swept key changes nothing, and where it undoes a case.
func (p *Plan) noteSweeps() {
	for _, a := range p.document.axes {
		name := a.path.String()
		if slices.ContainsFunc(a.keys, func(key *tree.Node) bool { return p.reader.skipped[key] }) {
			p.Notes = append(p.Notes, Note{name, "some designs do not read " + name + ", so their rows repeat for each of its values"})
		}
		for _, des := range p.document.designs {
			if slices.ContainsFunc(des.changes, func(c change) bool { return c.path.Within(a.path) }) {
				p.Notes = append(p.Notes, Note{name, fmt.Sprintf("the sweep overrides what case %s sets for %s", des.name.Text, name)})
			}
		}
	}
}

// label names the points. It runs after all are read, since a swept value gets its type from the point that reads it.
func (p *Plan) label() {
	cells := map[*tree.Node]table.Cell{}
	for _, a := range p.document.axes {
		folder := p.reader.commonFolder(a.values)
		for _, v := range a.values {
			cells[v] = cellOf(p.reader.respellIn(folder, v))
		}
	}
	for i := range p.Points {
		p.Points[i].Labels = p.document.labels(i, func(value *tree.Node) table.Cell { return cells[value] })
	}
}

func (d *document) labels(point int, cell func(value *tree.Node) table.Cell) (labels []study.Label) {
	des, swept := d.choose(point)
	if des != nil {
		labels = append(labels, study.Label{Name: "case", Value: table.Text(des.name.Text)})
	}
	for _, c := range swept {
		labels = append(labels, study.Label{Name: c.path.String(), Value: cell(c.value)})
	}
	return labels
}

func cellOf(n *tree.Node) table.Cell {
	if !n.Literal {
		return table.Text(n.String())
	}
	if i, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
		return table.Int(i)
	}
	if _, err := strconv.ParseUint(n.Text, 10, 64); err == nil {
		return table.Text(n.Text) // a seed that a float would round
	}
	if f, err := strconv.ParseFloat(n.Text, 64); err == nil {
		return table.Float(f)
	}
	return table.Bool(n.Text == "true")
}

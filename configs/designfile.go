package configs

import (
	"path"
	"slices"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/topology"
)

// DesignFile returns a design that was found for one of the plan's points as an experiment file. It names the
// copies of graphs and traces that Portable puts in a folder, which is given as seen from the design's file.
// A graph of the design's own must be saved as its GraphFile.
func (p *Plan) DesignFile(d study.Design, folder string) ([]byte, error) {
	_, inputs, err := p.Portable(folder)
	if err != nil {
		return nil, err
	}
	s := settings{Experiment: d.Experiment}
	s.Name, s.Optimize = path.Base(d.File[:len(d.File)-len(path.Ext(d.File))]), faults.DefaultOptimizeOptions()
	if d.Graph != nil {
		s.shownGraph = path.Base(d.GraphFile())
		s.Topology = faults.DefaultExperiment().Topology
		s.Topology.Kind, s.Topology.Path = topology.File, s.shownGraph
	}
	for _, in := range inputs {
		if in.Path == s.Topology.Path {
			s.shownGraph = in.Name
		}
		if in.Path == p.tracePaths[d.Point] {
			s.shownTrace = in.Name
		}
		if in.Path == s.Workload.Path {
			s.shownSchedule = in.Name
		}
	}
	r := p.reader.fresh()
	written := everyKey(&s, r.catalogue)
	if err := schema(&settings{Experiment: faults.DefaultExperiment()}, r.catalogue).read(r, "", written); err != nil {
		return nil, err
	}
	// Keys that have other defaults under compare are always written.
	usual := []*tree.Node{
		everyKey(&settings{Experiment: faults.DefaultExperiment()}, r.catalogue), everyKey(&settings{Experiment: study.DefaultComparison()}, r.catalogue),
	}
	return withoutDefaults(dropKeys(written, r.unread), usual, 2).YAML()
}

// everyKey writes the keys of every kind and model, even those without a default.
func everyKey(s *settings, known *catalogue) *tree.Node {
	keys := schema(s, known)
	for _, k := range keys {
		inner, _ := k.value.(section)
		inner.giveAll()
	}
	return keys.write()
}

// withoutDefaults drops, down to a depth, what equals every set of defaults, and then all that is null.
func withoutDefaults(n *tree.Node, defaults []*tree.Node, depth int) *tree.Node {
	kept := *n
	kept.Entries = nil
	for _, e := range n.Entries {
		usual := lists.Map(defaults, func(d *tree.Node) *tree.Node { return d.Get(e.Key.Text) })
		differs := func(d *tree.Node) bool { return d == nil || d.String() != e.Value.String() }
		if e.Value.Kind == tree.Null || depth > 0 && !slices.ContainsFunc(usual, differs) {
			continue
		}
		inner := withoutDefaults(e.Value, usual, depth-1)
		if depth < 2 || inner.Kind != tree.Map || len(inner.Entries) > 0 {
			kept.Entries = append(kept.Entries, tree.Entry{Key: e.Key, Value: inner})
		}
	}
	return &kept
}

package configs

import (
	"slices"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/study"
	"github.com/tritnet/tritnet/virtualnode"
)

// defaults returns what holds for the keys that a point leaves out.
func (d *document) defaults() faults.Experiment {
	if d.compare {
		return study.DefaultComparison()
	}
	return faults.DefaultExperiment()
}

// addLayouts gives a comparison without cases one for each layout, unless a sweep or a flag chooses the layouts.
func (d *document) addLayouts(root *tree.Node, settings []change, sweeps []string) {
	layout := tree.Path{"nodes", "layout"}
	sets := func(path tree.Path, value *tree.Node) bool {
		return slices.Equal(path, layout) || slices.Equal(path, layout[:1]) && value.Get("layout") != nil
	}
	swept := document{}
	_ = swept.readSweep(root.Get(keySweep), sweeps) // its mistakes are reported when the sweep is read for good
	if !d.compare || len(d.designs) > 0 ||
		slices.ContainsFunc(settings, func(c change) bool { return sets(c.path, c.value) }) ||
		slices.ContainsFunc(swept.axes, func(a axis) bool { return layout.Within(a.path) }) {
		return
	}
	text := func(s string) *tree.Node { return &tree.Node{Place: root.Place, Kind: tree.Scalar, Text: s} }
	for _, l := range virtualnode.Layouts() {
		c, _ := newChange(text(layout.String()), text(string(l))) // the key is valid
		d.designs = append(d.designs, design{text(string(l)), []change{c}})
	}
}

package virtualnode

import (
	"testing"

	"github.com/tritnet/tritnet/topology"
)

func TestCensusCountsWhatIsBuilt(t *testing.T) {
	g, err := topology.NewExcess(3)
	if err != nil {
		t.Fatal(err)
	}
	for _, layout := range Layouts() {
		for _, inner := range []bool{false, true} {
			spec := DefaultSpec()
			spec.Layout, spec.InnerLinks, spec.Spares, spec.VNS = layout, inner, 2, new(3)
			spec.InnerNetwork = inner
			m, err := Build(g, spec)
			if err != nil {
				t.Fatal(err)
			}
			if c := spec.countParts(g, nodeSizes(g)); c.links != len(m.hardware.Links) || c.nodes != len(m.nodes) {
				t.Errorf("%s: counted %+v, built %d links", layout, c, len(m.hardware.Links))
			}
		}
	}
}

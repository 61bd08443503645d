package faults

import (
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/internal/lists"
)

// ByProbability is the model in which each part and group fails on its own, with its probability.
const ByProbability Model = "probability"

type probabilityModel struct{ modelDefaults }

func (probabilityModel) name() Model                  { return ByProbability }
func (probabilityModel) traits() ModelTraits          { return ModelTraits{Independent: true} }
func (probabilityModel) chance(given float64) float64 { return given }

func (probabilityModel) newChooser(p *Plan, keys []sample.Key) sample.Chooser {
	return newIndependentChooser(keys, p.causeRanges())
}

func newIndependentChooser(keys []sample.Key, ranges []causeRange) *independentChooser {
	return &independentChooser{keys, ranges, sample.NewChances(lists.Map(ranges, func(r causeRange) float64 { return r.probability }))}
}

type independentChooser struct {
	keys    []sample.Key
	ranges  []causeRange
	chances []*sample.Chance // by range
}

func (c *independentChooser) Fill(block int64, happened []uint64) {
	for i, r := range c.ranges {
		if r.probability == 0 {
			clear(happened[r.from:r.to])
		} else {
			c.chances[i].Fill(c.keys[r.from:r.to], block, happened[r.from:r.to])
		}
	}
}

package faults

import "github.com/tritnet/tritnet/faults/internal/sample"

// ShareDraws makes the evaluators of one goroutine draw only once each cause that has the same name and probability in
// several of them. It changes no result. It saves work if they take turns, each with at most the blocks that it returns.
func ShareDraws(evaluators []*Evaluator) (blocks int64) {
	type cause struct {
		key         sample.Key
		probability float64
	}
	var (
		shared = new(sharedDraws)
		places = map[cause]int{}
		keys   []sample.Key
		ranges []causeRange
	)
	for _, e := range evaluators {
		own, independent := e.sampler.chooser.(*independentChooser)
		if !independent || e.follows {
			continue
		}
		c := &copyingChooser{shared: shared}
		for _, r := range own.ranges {
			for _, key := range own.keys[r.from:r.to] {
				place, known := places[cause{key, r.probability}]
				if !known {
					place = len(keys)
					places[cause{key, r.probability}] = place
					keys, ranges = append(keys, key), extendRanges(ranges, 1, r.probability)
				}
				c.places = append(c.places, int32(place))
			}
		}
		e.sampler.chooser = c
	}
	// A long turn lets the processor learn a machine's branches, but its draws must stay in the cache.
	const mostBlocks, cachedWords = 32, 1 << 16
	shared.all = newIndependentChooser(keys, ranges)
	for range min(mostBlocks, 1+cachedWords/(1+len(keys))) {
		shared.recent = append(shared.recent, drawnBlock{-1, make([]uint64, len(keys))})
	}
	return int64(len(shared.recent))
}

// sharedDraws holds the latest blocks of all causes of some evaluators.
type sharedDraws struct {
	all    *independentChooser
	recent []drawnBlock // by block, modulo their number
}

type drawnBlock struct {
	block    int64
	happened []uint64
}

func (s *sharedDraws) block(block int64) []uint64 {
	d := &s.recent[block%int64(len(s.recent))]
	if d.block != block {
		d.block = block
		s.all.Fill(block, d.happened)
	}
	return d.happened
}

// copyingChooser takes one evaluator's causes from the shared ones.
type copyingChooser struct {
	shared *sharedDraws
	places []int32 // of shared causes, in the order of its own
}

func (c *copyingChooser) Fill(block int64, happened []uint64) {
	all := c.shared.block(block)
	happened = happened[:len(c.places)]
	for i, place := range c.places {
		happened[i] = all[place]
	}
}

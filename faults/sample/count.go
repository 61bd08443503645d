package sample

import (
	"cmp"
	"math"
	"slices"
)

// Count makes exactly count of the parts with these keys fail in each trial of a block, all sets
// being equally likely. It returns each part's trials. count must not exceed len(keys).
//
// Every part has a random rank in every trial, and the lowest ranks fail. A machine with more
// parts therefore loses some of the parts that a smaller one loses, and some of its extra ones.
// Only low ranks are ever drawn, so the time is about linear in len(keys) + 64*count.
func Count(keys []Key, count int, block int64) []uint64 {
	trials := make([]uint64, len(keys))
	if count == 0 {
		return trials
	}
	expected := float64(count) + 4*math.Sqrt(float64(count)) + 4 // nearly always enough
	limit := BlockTrials * expected / float64(len(keys))
	for {
		ranked := ranksBelow(limit, keys, block)
		if slices.ContainsFunc(ranked, func(parts []rank) bool { return len(parts) < count }) {
			limit *= 2
			continue
		}
		for trial, parts := range ranked {
			slices.SortFunc(parts, func(a, b rank) int { return cmp.Or(cmp.Compare(a.value, b.value), a.part-b.part) })
			for _, r := range parts[:count] {
				trials[r.part] |= 1 << trial
			}
		}
		return trials
	}
}

type rank struct {
	value float64
	part  int
}

// ranksBelow lists, by trial, the parts whose rank is below limit. A part's stream is a Poisson
// process that hits random trials, and its rank in a trial is the time of its first hit there.
func ranksBelow(limit float64, keys []Key, block int64) [][]rank {
	ranked := make([][]rank, BlockTrials)
	for part, k := range keys {
		s, time := k.stream(block), 0.0
		for hit := uint64(0); hit != math.MaxUint64; {
			draw := s.next()
			if time -= math.Log(float64(draw>>11+1) / (1 << 53)); time > limit {
				break
			}
			if trial := draw % BlockTrials; hit>>trial&1 == 0 {
				hit |= 1 << trial
				ranked[trial] = append(ranked[trial], rank{time, part})
			}
		}
	}
	return ranked
}

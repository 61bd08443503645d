package sample

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Chance makes each part fail in each trial with one probability.
//
// A part takes a Poisson number of hits in a block, each in a random trial. That leaves the trials
// independent, costs one draw for nearly every part, and gives a higher probability all the faults
// of a lower one, up to one half. Above that the hits mark the trials in which it works.
type Chance struct {
	more   []uint64 // a draw below more[i] gives more than i hits; the last is 0
	invert uint64
}

// quickHits is how many hits are placed without a branch.
const quickHits = 4

// NewChance prepares a probability from 0 to 1.
func NewChance(p float64) *Chance {
	c := new(Chance)
	if p > 0.5 {
		p, c.invert = 1-p, math.MaxUint64
	}
	mean := -BlockTrials * math.Log1p(-p)
	for i := 0; i <= quickHits || c.more[i-1] > 0; i++ {
		c.more = append(c.more, uint64(mathext.GammaIncReg(float64(i+1), mean)*(1<<63-1024)))
	}
	return c
}

// Block returns the trials of a block in which the part with this key fails.
func (c *Chance) Block(k Key, block int64) uint64 {
	var trials [1]uint64
	c.Fill([]Key{k}, block, trials[:])
	return trials[0]
}

// Fill is Block for many parts.
func (c *Chance) Fill(keys []Key, block int64, trials []uint64) {
	more, origin := (*[quickHits + 1]uint64)(c.more), Key(0).stream(block)
	seldom := more[0] < 1<<63/10 // then a branch is well predicted, and cheaper
	trials = trials[:len(keys)]
	for i, k := range keys {
		s := origin ^ stream(k)
		// The high bits decide how many hits there are, and the lowest 24 where the first ones fall.
		at := s.next()
		count := at >> 1
		if seldom && count >= more[0] {
			trials[i] = c.invert
			continue
		}
		hits := (count-more[0])>>63<<(at&63) | (count-more[1])>>63<<(at>>6&63) |
			(count-more[2])>>63<<(at>>12&63) | (count-more[3])>>63<<(at>>18&63)
		if count < more[quickHits] {
			hits |= c.rest(s, count)
		}
		trials[i] = hits ^ c.invert
	}
}

// rest places the hits after the quick ones, ten to a draw.
func (c *Chance) rest(s stream, count uint64) (hits uint64) {
	var at uint64
	for i, more := range c.more[quickHits:] {
		if count >= more {
			break
		}
		if at >>= 6; i%10 == 0 {
			at = s.next()
		}
		hits |= 1 << (at & 63)
	}
	return hits
}

package sample

import "math"

// Chance makes each part fail in each trial with one probability.
type Chance struct {
	// A draw below within[i] puts a fault into the next i+1 trials.
	within [BlockTrials]uint64
}

// NewChance prepares a probability from 0 to 1.
func NewChance(p float64) *Chance {
	c := new(Chance)
	for i := range c.within {
		c.within[i] = uint64(-math.Expm1(float64(i+1)*math.Log1p(-p)) * (1 << 63))
	}
	return c
}

// Block returns the trials of a block in which the part with this key fails.
// It skips from one fault to the next, so it costs one draw more than there are faults.
func (c *Chance) Block(k Key, block int64) (trials uint64) {
	s := k.stream(block)
	for trial := 0; trial < BlockTrials; trial++ {
		draw := s.next() >> 1
		if draw >= c.within[BlockTrials-1-trial] {
			break
		}
		skip := 0
		for step := BlockTrials / 2; step > 0; step /= 2 {
			if draw >= c.within[skip+step-1] {
				skip += step
			}
		}
		trial += skip
		trials |= 1 << trial
	}
	return trials
}

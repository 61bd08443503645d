package virtualnode

import "math/bits"

// Counts holds a number for each lane, a word for each binary digit. The zero value is all zeros.
type Counts struct {
	digits [24]uint64 // enough for MaxDevices
}

// Add adds one in some lanes.
func (c *Counts) Add(lanes uint64) {
	// Three digits without a branch nearly always absorb the carry.
	c.digits[0], lanes = c.digits[0]^lanes, c.digits[0]&lanes
	c.digits[1], lanes = c.digits[1]^lanes, c.digits[1]&lanes
	c.digits[2], lanes = c.digits[2]^lanes, c.digits[2]&lanes
	for i := 3; lanes != 0; i++ {
		c.digits[i], lanes = c.digits[i]^lanes, c.digits[i]&lanes
	}
}

func (c *Counts) used() []uint64 {
	n := len(c.digits)
	for n > 0 && c.digits[n-1] == 0 {
		n--
	}
	return c.digits[:n]
}

// Get returns the number in a lane.
func (c *Counts) Get(lane int) (n int) {
	for i, digit := range c.digits {
		n |= int(digit>>(lane&63)&1) << i
	}
	return n
}

// All returns the number in each lane. It is much faster than Get for each.
func (c *Counts) All() (numbers [Lanes]int32) {
	for i, digit := range c.used() {
		for ; digit != 0; digit &= digit - 1 {
			numbers[bits.TrailingZeros64(digit)%Lanes] |= 1 << (i & 31)
		}
	}
	return numbers
}

// Set changes the number in a lane.
func (c *Counts) Set(lane, n int) {
	for i := range c.digits {
		c.digits[i] = c.digits[i]&^(1<<lane) | uint64(n>>i&1)<<lane
	}
}

// below returns the lanes in which the number is less than another's.
func (c *Counts) below(o *Counts) (lanes uint64) {
	for i, digit := range c.digits {
		lanes = o.digits[i]&^digit | lanes&^(digit^o.digits[i])
	}
	return lanes
}

// take copies another's numbers in some lanes.
func (c *Counts) take(o *Counts, lanes uint64) {
	for i, digit := range o.digits {
		c.digits[i] = c.digits[i]&^lanes | digit&lanes
	}
}

// Sum adds up the numbers of some lanes.
func (c *Counts) Sum(lanes uint64) (sum int64) {
	for i, digit := range c.used() {
		sum += int64(bits.OnesCount64(digit&lanes)) << i
	}
	return sum
}

// Dot adds up, over some lanes, the products with another's numbers. With itself, that is the squares.
func (c *Counts) Dot(o *Counts, lanes uint64) (sum int64) {
	others := o.used()
	for i, digit := range c.used() {
		for j, other := range others {
			sum += int64(bits.OnesCount64(digit&other&lanes)) << (i + j)
		}
	}
	return sum
}

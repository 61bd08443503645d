// Package traffic finds the permutations behind traffic patterns: those that move the digits of an index,
// and the one that loads a network most. It knows nothing of hardware or packets.
package traffic

// Shift adds a step to each coordinate of an index in a grid, wrapping around. The step follows from the side's length.
func Shift(v int, size []int, step func(side int) int) (w int) {
	stride := 1
	for _, k := range size {
		w += (v/stride + step(k)) % k * stride
		stride *= k
	}
	return w
}

// TornadoStep is the longest step round a ring that is shorter than the way back.
func TornadoStep(side int) int { return (side+1)/2 - 1 }

// Shuffle rotates the digits of an index below count, a power of the base, one place to the left.
func Shuffle(v, base, count int) int { return v*base%count + v*base/count }

// Reverse reverses the digits of an index below count, a power of the base.
func Reverse(v, base, count int) (w int) {
	for ; count > 1; count /= base {
		w, v = w*base+v%base, v/base
	}
	return w
}

// Base returns the smallest number of which count is the square or a higher power, or 0.
func Base(count int) int {
	for base := 2; base*base <= count; base++ {
		power := base
		for power < count {
			power *= base
		}
		if power == count {
			return base
		}
	}
	return 0
}

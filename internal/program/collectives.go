package program

import "math/bits"

// shifting returns a program in whose every step each rank sends to the one some distance after it, and receives from the one as far before it.
func shifting(ranks, steps int, shift func(step int32) (distance int32, bytes int64)) Program {
	n := int32(ranks)
	return &stepped{n, int32(steps), func(rank, step int32, ops []Op) []Op {
		distance, bytes := shift(step)
		return append(ops, send((rank+distance)%n, step, bytes), receive((rank+n-distance)%n, step))
	}}
}

// doublings counts the steps in which a distance of 1 doubles to at least so many ranks.
func doublings(ranks int) int { return bits.Len(uint(ranks - 1)) }

// RingAllReduce passes one rank's part of a vector round the ring to reduce it, and then again to spread it.
func RingAllReduce(ranks int, bytes int64) Program {
	part := (bytes + int64(ranks) - 1) / int64(ranks)
	return shifting(ranks, 2*(ranks-1), func(int32) (int32, int64) { return 1, part })
}

// DoublingAllReduce exchanges the whole vector at distances 1, 2, 4 and so on. Where the ranks are no power
// of two, each one beyond that first gives its vector to a partner, and at the end gets the result from it.
func DoublingAllReduce(ranks int, bytes int64) Program {
	rounds := int32(bits.Len(uint(ranks)) - 1)
	n, core := int32(ranks), int32(1)<<rounds
	return &stepped{n, rounds + 2, func(rank, step int32, ops []Op) []Op {
		partner := rank ^ core
		switch exchanges := step > 0 && step <= rounds; {
		case exchanges && rank < core:
			partner = rank ^ 1<<(step-1)
			return append(ops, send(partner, step, bytes), receive(partner, step))
		case exchanges || partner >= n:
			return ops
		case rank >= core == (step == 0):
			return append(ops, send(partner, step, bytes))
		}
		return append(ops, receive(partner, step))
	}}
}

// RingAllGather passes each rank's block round the ring.
func RingAllGather(ranks int, bytes int64) Program {
	return shifting(ranks, ranks-1, func(int32) (int32, int64) { return 1, bytes })
}

// DoublingAllGather passes on all the blocks that a rank has, at distances 1, 2, 4 and so on, as in Bruck's algorithm.
func DoublingAllGather(ranks int, bytes int64) Program {
	return shifting(ranks, doublings(ranks), func(step int32) (int32, int64) {
		return 1 << step, bytes * int64(min(1<<step, ranks-1<<step))
	})
}

// AllToAll sends to the ranks at distances 1, 2, 3 and so on, one after the other.
func AllToAll(ranks int, bytes int64) Program {
	return shifting(ranks, ranks-1, func(step int32) (int32, int64) { return step + 1, bytes })
}

// Broadcast sends from rank 0 down a binomial tree: in each step, all that have the data pass it on.
func Broadcast(ranks int, bytes int64) Program {
	n := int32(ranks)
	return &stepped{n, int32(doublings(ranks)), func(rank, step int32, ops []Op) []Op {
		switch informed := int32(1) << step; {
		case rank < informed && rank+informed < n:
			return append(ops, send(rank+informed, step, bytes))
		case rank >= informed && rank < 2*informed:
			return append(ops, receive(rank-informed, step))
		}
		return ops
	}}
}

// Stencil exchanges a halo with both neighbours in each dimension of a grid that wraps round. Its sides are Grid's.
func Stencil(ranks, dimensions int, bytes int64) Program {
	sides := Grid(ranks, dimensions)
	return &stepped{int32(ranks), 1, func(rank, _ int32, ops []Op) []Op {
		stride := int32(1)
		for d, side := range sides {
			k, tag := int32(side), int32(2*d)
			at := rank / stride % k
			next, previous := rank+((at+1)%k-at)*stride, rank+((at+k-1)%k-at)*stride
			if k > 1 {
				ops = append(ops, send(next, tag, bytes), send(previous, tag+1, bytes), receive(previous, tag), receive(next, tag+1))
			}
			stride *= k
		}
		return ops
	}}
}

// Grid returns the sides, longest first, of the grid of so many ranks whose longest side is shortest.
func Grid(ranks, dimensions int) []int {
	if dimensions == 1 {
		return []int{ranks}
	}
	for side := 1; ; side++ {
		if ranks%side != 0 {
			continue
		}
		if rest := Grid(ranks/side, dimensions-1); rest[0] <= side {
			return append([]int{side}, rest...)
		}
	}
}

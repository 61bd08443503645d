package program_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/internal/program"
)

// outcome is what an execution in a random order did.
type outcome struct {
	knows      []*big.Int // by rank: the ranks whose data could have reached it
	received   []int64    // bytes, by rank
	unfinished int
}

func execute(p program.Program, r *rand.Rand) outcome {
	type envelope struct {
		from, to int32
		tag      int64
	}
	type message struct {
		knows *big.Int
		bytes int64
	}
	type ready struct {
		rank int32
		op   program.Op
	}
	e, o := p.NewExecution(), outcome{received: make([]int64, p.Ranks())}
	sent := map[envelope]message{}
	var open []ready
	add := func(rank int32, ops []program.Op) {
		for _, op := range ops {
			open = append(open, ready{rank, op})
		}
	}
	for rank := range int32(p.Ranks()) {
		o.knows = append(o.knows, new(big.Int).SetBit(new(big.Int), int(rank), 1))
		add(rank, e.Begin(rank, nil))
	}
	for moved := true; moved; {
		moved = false
		for _, i := range r.Perm(len(open)) {
			rank, op := open[i].rank, open[i].op
			from := envelope{op.Peer, rank, op.Tag}
			if m, arrived := sent[from]; op.Kind == program.Send {
				sent[envelope{rank, op.Peer, op.Tag}] = message{new(big.Int).Set(o.knows[rank]), op.Size}
			} else if arrived {
				delete(sent, from)
				o.knows[rank].Or(o.knows[rank], m.knows)
				o.received[rank] += m.bytes
			} else {
				continue
			}
			open, moved = slices.Delete(open, i, i+1), true
			add(rank, e.Finish(rank, op.ID, nil))
			break
		}
	}
	o.unfinished = len(open) + len(sent)
	return o
}

func TestCollectivesReachEveryRank(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for ranks := 1; ranks <= 19; ranks++ {
		others := int64(ranks - 1)
		for name, c := range map[string]struct {
			program  program.Program
			received int64 // by the last rank
		}{
			"ring all-reduce":     {program.RingAllReduce(ranks, 10*int64(ranks)), 20 * others},
			"doubling all-reduce": {program.DoublingAllReduce(ranks, 10), -1},
			"ring all-gather":     {program.RingAllGather(ranks, 10), 10 * others},
			"doubling all-gather": {program.DoublingAllGather(ranks, 10), 10 * others},
			"all-to-all":          {program.AllToAll(ranks, 10), 10 * others},
			"broadcast":           {program.Broadcast(ranks, 10), 10 * min(others, 1)},
		} {
			o := execute(c.program, r)
			for rank, knows := range o.knows {
				all := knows.BitLen() == ranks && new(big.Int).Add(knows, big.NewInt(1)).TrailingZeroBits() == uint(ranks)
				if name == "broadcast" && knows.Bit(0) == 0 || name != "broadcast" && !all {
					t.Errorf("%s of %d: rank %d has heard of %b", name, ranks, rank, knows)
				}
			}
			if o.unfinished > 0 || c.received >= 0 && o.received[ranks-1] != c.received {
				t.Errorf("%s of %d: %d operations are left, and the ranks received %v", name, ranks, o.unfinished, o.received)
			}
		}
	}
}

func TestStencilHearsFromItsNeighbours(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		ranks int
		sides []int
	}{{1, []int{1, 1}}, {7, []int{7, 1}}, {12, []int{4, 3}}, {81, []int{9, 9}}, {36, []int{4, 3, 3}}, {8, []int{2, 2, 2}}} {
		if got := program.Grid(c.ranks, len(c.sides)); !slices.Equal(got, c.sides) {
			t.Errorf("%d ranks have the sides %v", c.ranks, got)
		}
		long := len(slices.DeleteFunc(slices.Clone(c.sides), func(side int) bool { return side == 1 }))
		o := execute(program.Stencil(c.ranks, len(c.sides), 1), r)
		if o.unfinished > 0 || slices.Min(o.received) != int64(2*long) || slices.Max(o.received) != int64(2*long) {
			t.Errorf("%d ranks: %d operations are left, and they received %v", c.ranks, o.unfinished, o.received)
		}
	}
}

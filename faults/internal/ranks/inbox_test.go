package ranks

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tritnet/tritnet/internal/program"
)

func TestTheInboxMatchesAsTwoPlainListsDo(t *testing.T) {
	fits := func(op program.Op, e envelope) bool {
		return e.iteration == 0 && (op.Peer == e.from || op.Peer == program.Any) && (op.Tag == e.tag || op.Tag == program.Any)
	}
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		var (
			b          inbox
			posted     []program.Op
			unexpected []envelope
		)
		senders, tags, wild := 1+r.Int32N(20), 1+r.Int64N(20), r.Float64()/2
		for id := range int32(2000) {
			e := envelope{r.Int64N(20) / 19, r.Int64N(tags), r.Int32N(senders)}
			if arrivals := 0.1 + 0.8*float64(id/200%2); r.Float64() < arrivals {
				at := slices.IndexFunc(posted, func(op program.Op) bool { return fits(op, e) })
				if op, ok := b.arrive(e); ok != (at >= 0) || ok && op != posted[at] {
					t.Fatalf("seed %d: %+v went to %+v, not to number %d of %+v", seed, e, op, at, posted)
				} else if ok {
					posted = slices.Delete(posted, at, at+1)
				} else {
					unexpected = append(unexpected, e)
				}
				continue
			}
			op := program.Op{ID: id, Peer: e.from, Tag: e.tag}
			if r.Float64() < wild {
				op.Peer = program.Any
			}
			if r.Float64() < wild {
				op.Tag = program.Any
			}
			at := slices.IndexFunc(unexpected, func(e envelope) bool { return fits(op, e) })
			if ok := b.receive(op, 0); ok != (at >= 0) {
				t.Fatalf("seed %d: %+v got a message: %v", seed, op, ok)
			} else if ok {
				unexpected = slices.Delete(unexpected, at, at+1)
			} else {
				posted = append(posted, op)
			}
		}
		same := func(op program.Op, e envelope) bool { return op.Peer == e.from && op.Tag == e.tag }
		if !slices.Equal(slices.Collect(b.posted.all()), posted) || !slices.EqualFunc(slices.Collect(b.unexpected.all()), unexpected, same) {
			t.Fatalf("seed %d: others are left", seed)
		}
	}
}

// Plain lists would take 2 × 10^10 steps for each case.
func TestMatchingInReverseOrderIsNotQuadratic(t *testing.T) {
	const n = 200_000
	for w := range anyOfBoth {
		for _, receivesFirst := range []bool{true, false} {
			var b inbox
			start := time.Now()
			for step := range int32(2 * n) {
				i := min(step, 2*n-1-step)
				e := envelope{0, int64(i), i}
				var matched bool
				if pattern := e.with(w); receivesFirst == (step < n) {
					matched = b.receive(program.Op{Peer: pattern.from, Tag: pattern.tag}, 0)
				} else {
					_, matched = b.arrive(e)
				}
				if matched != (step >= n) || step%1000 == 0 && time.Since(start) > 10*time.Second {
					t.Fatalf("wildcards %d: step %d matched: %v, after %v", w, step, matched, time.Since(start))
				}
			}
		}
	}
}

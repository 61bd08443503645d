//go:build unix

package tuplespace_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/tritnet/tritnet/internal/cputime"
	ts "github.com/tritnet/tritnet/virtualnode/protocol/tuplespace"
)

// Tuple i is ("task", i mod side, i / side, i), where side is near the root of their number. So
// its first field selects nothing, and the next two do only together.
func filled(n, side int64) *ts.Space {
	s := new(ts.Space)
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(int(n)) {
		i := int64(i)
		s.Write(ts.ID(i), ts.Tuple{task, ts.Int(i % side), ts.Int(i / side), ts.Int(i)})
	}
	return s
}

var task, anyInt = ts.String("task"), ts.Any(ts.IntType)

// BenchmarkMatch asks about 1,000 tuples that are spread over the space (hot), which leaves the
// index's own work, and about all of them (cold), which adds the computer's cache misses. The floor
// is go-map, which finds the same tuples in a plain map and looks at one field.
func BenchmarkMatch(b *testing.B) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, side := range []int64{32, 1000} {
		n := side * side
		s := filled(n, side)
		read := func(want bool, tm ...ts.Field) bool { _, ok := s.Read(tm); return ok == want }
		write := func(i int64) bool { return s.Write(ts.ID(n), ts.Tuple{ts.Int(i)}) }
		// Each of n readers waits for a range of its own, and so does not match what is written.
		waiters := func() {
			for i := range n {
				s.WaitRead(ts.ID(i), ts.Template{ts.Between(ts.Int(4*i), ts.Int(4*i+2))})
			}
		}
		floor := map[int64]ts.Tuple{}
		for e := range s.All() {
			floor[int64(e.ID)] = e.Tuple
		}
		for _, q := range []struct {
			name    string
			prepare func()
			ask     func(i int64) bool
		}{
			{"go-map", nil, func(i int64) bool { return floor[i][3] == ts.Int(i) }},
			{"last-field", nil, func(i int64) bool { return read(true, ts.Is(task), anyInt, anyInt, ts.Is(ts.Int(i))) }},
			{"two-fields", nil, func(i int64) bool {
				return read(true, ts.Is(task), ts.Is(ts.Int(i%side)), ts.Is(ts.Int(i/side)), anyInt)
			}},
			{"any", nil, func(int64) bool { return read(true, ts.Is(task), anyInt, anyInt, anyInt) }},
			{"miss", nil, func(i int64) bool { return read(false, ts.Is(task), anyInt, anyInt, ts.Is(ts.Int(-1-i))) }},
			{"range", nil, func(i int64) bool { return read(true, ts.Is(task), anyInt, anyInt, ts.Between(ts.Int(i), ts.Int(i+9))) }},
			{"take-write", nil, func(i int64) bool {
				e, ok := s.Take(ts.Template{ts.Is(task), anyInt, anyInt, ts.Is(ts.Int(i))})
				return ok && s.Write(e.ID, e.Tuple)
			}},
			{"waiters", waiters, func(i int64) bool {
				written := write(4*i + 3)
				_, removed := s.Remove(ts.ID(n))
				return written && removed
			}},
		} {
			for _, set := range []struct {
				name   string
				stride int64
			}{{"hot", n / 1000}, {"cold", 1}} {
				b.Run(fmt.Sprintf("%s/%s/tuples=%d", q.name, set.name, n), func(b *testing.B) {
					if q.prepare != nil && s.Waiters() == 0 {
						q.prepare()
					}
					q.ask(0) // builds the index
					runtime.GC()
					began := cputime.Nanos()
					for b.Loop() {
						if i := r.Int64N(n/set.stride) * set.stride; !q.ask(i) {
							b.Fatalf("the wrong answer for %d", i)
						}
					}
					b.ReportMetric((cputime.Nanos()-began)/float64(b.N), "cpu-ns/op")
				})
			}
		}
	}
}

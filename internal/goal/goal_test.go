package goal

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tritnet/tritnet/internal/program"
	"github.com/tritnet/tritnet/topology/graphfile"
)

func read(t *testing.T, text string) *Schedule {
	t.Helper()
	s, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return s
}

// inTurn does a rank's operations one at a time, as they become ready.
func inTurn(e program.Execution, rank int32) []program.Op {
	ops := e.Begin(rank, nil)
	for i := 0; i < len(ops); i++ {
		ops = e.Finish(rank, ops[i].ID, e.Start(rank, ops[i].ID, ops))
	}
	return ops
}

const sample = `// Two ranks, the second first.
num_ranks 2

rank 1 {
/* over
   two lines */
get_1: recv 8b from -1 tag -1
b: recv 0b from 0 tag 18446744073709551615 cpu 7
recv 1b from 0 tag 4294967295
recv 1b from 0 tag 12000010300
get_1 requires b
}

rank 0 {
work: calc 100 cpu 300
l1: send 8b to 1
l2:send 5000000000 b to 1 tag 12000010300 cpu 300nic 1
send 0b to 1 tag 3 nic 2
sender: send 1b to 1 tag 2147483648
l1 irequires work
}
`

func TestEveryFormOfStatement(t *testing.T) {
	want := [][]program.Op{{
		{ID: 6, Kind: program.Send, Size: 5e9, Peer: 1, Tag: 12000010300},
		{ID: 7, Kind: program.Send, Peer: 1, Tag: 3, Stream: 1},
		{ID: 8, Kind: program.Send, Size: 1, Peer: 1, Tag: 1 << 31, Stream: 1},
		{ID: 4, Kind: program.Compute, Size: 25},
		{ID: 5, Kind: program.Send, Size: 8, Peer: 1, Stream: 1},
	}, {
		{ID: 1, Kind: program.Receive, Tag: program.Any, Stream: 1},
		{ID: 2, Kind: program.Receive, Size: 1, Tag: program.Any},
		{ID: 3, Kind: program.Receive, Size: 1, Tag: 12000010300},
		{ID: 0, Kind: program.Receive, Size: 8, Peer: program.Any, Tag: program.Any},
	}}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain": sample, "Windows": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"), "UTF-16": utf16, "no last line end": strings.TrimSpace(sample),
		"tabs": strings.ReplaceAll(sample, " ", "\t "), "remarks": strings.ReplaceAll(sample, "\n", " // so\n"), "braces": strings.ReplaceAll(sample, "\n}", "}\n"),
	} {
		e := Program(read(t, text), 4).NewExecution()
		for rank, want := range want {
			if got := inTurn(e, int32(rank)); !slices.Equal(got, want) {
				t.Errorf("%s: rank %d does %+v", name, rank, got)
			}
		}
		if got := e.Label(1, 0) + e.Label(1, 2); got != "get_1 (line 7)(line 9)" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestWhatAScheduleDemands(t *testing.T) {
	s := read(t, strings.Replace(sample, "l1 irequires", "calc 20 cpu 300\ncalc 110\nl1 irequires", 1))
	if nanoseconds, bytes := s.Demands(); nanoseconds != 120 || bytes != 5e9 || s.Burst() != 3 {
		t.Errorf("%v ns, %d bytes, and %d sends at once", nanoseconds, bytes, s.Burst())
	}
}

func block0(lines ...string) string {
	return "num_ranks 2\nrank 0 {\n" + strings.Join(lines, "\n") + "\n}\nrank 1 { recv 1b from 0 tag 1 }\n"
}

func numbered(n int, format string) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintf(format, i, (i+1)%n))
	}
	return lines
}

var mistakes = map[string]string{
	"":                                          "the file is empty",
	"\x7f\x10\x00\x00\x00\x00\x00\x00\x08":      "this is a binary schedule, as txt2bin writes for LogGOPSim; name the GOAL text file",
	"\x26\x09\x00\x00\x00\x00\x00\x00\x08":      "binary schedule",
	"\x1f\x8b\x08\x00":                          "unpack it",
	"cycle,source\n":                            `line 1: expected num_ranks, with which a GOAL file begins, but found "cycle,source"`,
	"num_ranks 1\r// so\rrank 0 { calc 1 }":     "its lines end in CR alone",
	"num_ranks 0":                               "line 1: num_ranks is 0",
	"num_ranks 1048577":                         "line 1: num_ranks is 1048577, but must be from 0 to 1048576",
	"num_ranks 1\nnum_ranks 1":                  "line 2: num_ranks is given twice",
	"num_ranks 1\ncalc 1":                       "line 2: expected a block",
	"num_ranks 1\nrank 1 {}":                    "line 2: the rank is 1, but with num_ranks 1 the last is 0",
	"num_ranks 1\nrank 0 {}":                    "no operation",
	"num_ranks 1\nrank 0 {\ncalc 1\n":           "line 2: the block of rank 0 never ends",
	"num_ranks 2\nrank 0 {\ncalc 1\n}":          "rank 1 of 2 has no block",
	"num_ranks 2\nrank 0 {}\nrank 0 {}":         "line 3: rank 0 has a block already, at line 2",
	block0("rank 1 {"):                          "line 3: the block of rank 0, from line 2, is still open",
	block0("/* calc 1"):                         "line 3: this comment never ends",
	block0(strings.Repeat(" ", 1<<16)):          "line 3: the line is past the limit of 64 KiB",
	block0("a: calc 1.5"):                       `line 3: in a, expected the time as a whole number without a sign, but found "1.5"`,
	block0("a: calc -1"):                        "line 3: in a, expected the time",
	block0("calc 1e3"):                          `line 3: expected cpu or the end of the line, but found "e3"`,
	block0("calc 18446744073709551617"):         "line 3: the time is 18446744073709551617, but must be",
	block0("a: wait 1"):                         "line 3: in a, expected calc, send or recv",
	block0("a calc 1"):                          `line 3: expected ":", requires or irequires after "a"`,
	block0("a: send 8 to 1"):                    `line 3: in a, expected "b"`,
	block0("a: send 8b from 1"):                 `line 3: in a, expected "to"`,
	block0("a: send 8b to -1"):                  "line 3: in a, expected the receiver",
	block0("a: send 8b to 2"):                   "line 3: in a, the receiver is 2, but with num_ranks 2 the last is 1",
	block0("a: recv 8b from 4294967296"):        "line 3: in a, the sender is 4294967296",
	block0("a: recv 8b from -12"):               `line 3: in a, expected tag, cpu and nic in that order, or the end of the line, but found "2"`,
	block0("a: send 8b to 1 tag -1"):            "line 3: in a, only a recv can have any tag",
	block0("a: calc 1", "a: calc 2"):            "line 4: rank 0 has a (line 3) already",
	block0("a: calc 1", "a requires b"):         "line 4: a requires b, but no operation of rank 0 above this line has the label b",
	block0("a: calc 1", "a irequires a"):        "line 3: the requirements of rank 0 form a cycle: a (line 3) requires a (line 3);",
	block0(numbered(1025, "calc %d cpu %d")...): "line 1027: rank 0 is past the limit of 1024 cpus",

	"num_ranks 2\nrank 0 { a: calc 1 }\nrank 1 { b: calc 1\nb requires a }": "line 4: b requires a, but no operation of rank 1",

	block0("a: calc 1", "b: calc 1", "c: calc 1", "d: calc 1", "a requires b", "b requires c", "c irequires b", "c requires d"): "cycle: b (line 4) requires c (line 5) requires b (line 4);",

	block0(append(numbered(20, "l%d: calc %d"), numbered(20, "l%d requires l%d")...)...): "l7 (line 10) requires 12 more in turn requires l0 (line 3);",

	block0("a: send 1b to 1 tag 2", "b: send 1b to 1 tag 1"): "line 3: nobody receives the send of rank 0 a (line 3) with tag 2",
}

func TestMistakesAreNamedWithTheirLines(t *testing.T) {
	for text, want := range mistakes {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200q: got %v, want %s", text, err, want)
		}
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	f, err := os.Create(filepath.Join(t.TempDir(), "huge.goal"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close() //nolint:errcheck // it has no data
	if err := f.Truncate(MaxBytes + 1); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(f); err == nil || !strings.Contains(err.Error(), "past the limit of 4 GB") {
		t.Error(err)
	}
}

func TestRoundingHasNoBias(t *testing.T) {
	const iterations = 1000
	s := read(t, block0("calc 1", "calc 2", "calc 1 cpu 1", "send 1b to 1 tag 1"))
	for _, cycleNs := range []float64{0.3, 1, 2, 2.5, 7, 100} {
		e, cycles := Program(s, cycleNs).NewExecution(), [2]float64{}
		for range iterations {
			for _, op := range inTurn(e, 0) {
				if op.Kind == program.Compute {
					cycles[op.Stream] += float64(op.Size)
				}
			}
		}
		if math.Abs(cycles[0]-3*iterations/cycleNs) > 0.501 || math.Abs(cycles[1]-iterations/cycleNs) > 0.501 {
			t.Errorf("%v cycles of %v ns", cycles, cycleNs)
		}
	}
}

func TestAnOperationIsReadyExactlyWhenItsRequirementsAreMet(t *testing.T) {
	const waiting, ready, started, finished = 0, 1, 2, 3
	type need struct{ op, of, state int }
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 2))
		n := 2 + r.IntN(60)
		lines, order, needs := numbered(n, "l%d: calc %d"), r.Perm(n), []need(nil)
		for range r.IntN(3 * n) {
			later := 1 + r.IntN(n-1)
			x := need{order[later], order[r.IntN(later)], started + r.IntN(2)}
			needs = append(needs, x)
			lines = append(lines, fmt.Sprintf("l%d %srequires l%d", x.op, "i"[:finished-x.state], x.of))
		}
		e := Program(read(t, block0(lines...)), 1).NewExecution()
		e.Begin(0, nil) // as if the job had to start again
		states, given := make([]int, n), e.Begin(0, nil)
		for range 2 * n {
			for _, op := range given {
				states[op.ID]++
			}
			var open []int32
			for id, state := range states {
				if waits := slices.ContainsFunc(needs, func(x need) bool { return x.op == id && states[x.of] < x.state }); waits != (state == waiting) {
					t.Fatalf("seed %d: l%d is in state %d", seed, id, state)
				}
				if state == ready || state == started {
					open = append(open, int32(id))
				}
			}
			id := open[r.IntN(len(open))]
			if states[id]++; states[id] == started {
				given = e.Start(0, id, nil)
			} else {
				given = e.Finish(0, id, nil)
			}
		}
	}
}

// FuzzRead demands a located mistake, or a schedule in which every operation becomes ready once and names a rank that exists.
func FuzzRead(f *testing.F) {
	f.Add(sample)
	for text := range mistakes {
		if len(text) < 1000 {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Read(strings.NewReader(text))
		if err != nil {
			if mistake, ok := errors.AsType[*graphfile.Error](err); !ok || mistake.Line > 1+strings.Count(text, "\n") {
				t.Fatal(err)
			}
			return
		}
		e, seen := Program(s, 1).NewExecution(), map[int32]bool{}
		for rank := range int32(s.Ranks()) {
			for _, op := range inTurn(e, rank) {
				if seen[op.ID] || op.Size < 0 || int(op.Peer) >= s.Ranks() || op.Peer < 0 && op.Kind != program.Receive {
					t.Fatalf("%+v", op)
				}
				seen[op.ID] = true
			}
		}
		if len(seen) != s.Operations() {
			t.Fatalf("%d of %d operations became ready", len(seen), s.Operations())
		}
	})
}

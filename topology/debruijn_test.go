package topology_test

import (
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/topology"
)

// The figures in testdata/topology.csv come from an independent implementation.
func TestExcessGraphMatchesReference(t *testing.T) {
	data, err := os.ReadFile("testdata/topology.csv")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	if err != nil || len(rows) != 8 {
		t.Fatalf("read %d rows: %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		rank, _ := strconv.Atoi(row[0])
		g := excess(t, rank)
		codes := codesByNode(g)
		largest, single := 0, 0
		for _, k := range codes {
			largest = max(largest, k)
			if k == 1 {
				single++
			}
		}
		d, err := g.Distances()
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprint(rank, g.Order(), len(g.Links()), len(codes), largest, single, d.Diameter, d.Sum)
		if want := strings.Join(row, " "); got != want {
			t.Errorf("%v\n got %s\nwant %s", rows[0], got, want)
		}
	}
}

func TestCodesAtRank2(t *testing.T) {
	g := excess(t, 2)
	var got []string
	for v := range g.Order() {
		got = append(got, fmt.Sprintf("%s=%d", g.Name(v), g.Number(v)))
	}
	if want := "TT=-3 T0=-2 T1=-1 0T=-1 00=0 01=1 1T=1 10=2 11=3"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestLinksAreShiftsOfTheCode(t *testing.T) {
	for rank := 1; rank <= 5; rank++ {
		g := excess(t, rank)
		for v := range g.Order() {
			code, want, got := g.Name(v), map[string]bool{}, map[string]bool{}
			for _, digit := range []string{"T", "0", "1"} {
				want[code[1:]+digit], want[digit+code[:rank-1]] = true, true
			}
			delete(want, code)
			for _, w := range g.Neighbours(v) {
				got[g.Name(int(w))] = true
			}
			if !maps.Equal(got, want) || len(g.Neighbours(v)) != len(want) || !slices.IsSorted(g.Neighbours(v)) {
				t.Fatalf("%s is linked to %v, want %v", code, g.Neighbours(v), want)
			}
		}
	}
}

func stern(n int) int {
	switch {
	case n < 2:
		return n
	case n%2 == 0:
		return stern(n / 2)
	}
	return stern(n/2) + stern(n/2+1)
}

// Monroe, arXiv 2108.11495.
func TestNodeSizesFollowSternsSequence(t *testing.T) {
	for rank := 1; rank <= 9; rank++ {
		codes := codesByNode(excess(t, rank))
		if len(codes) != 2<<rank-1 {
			t.Errorf("rank %d has %d numbers", rank, len(codes))
		}
		for n, k := range codes {
			if want := stern(1<<rank - int(max(n, -n))); k != want {
				t.Fatalf("rank %d: node %d has %d codes, want %d", rank, n, k, want)
			}
		}
	}
}

func TestDegreeSixIsOnlyTheMaximum(t *testing.T) {
	for rank := 2; rank <= 7; rank++ {
		g := excess(t, rank)
		var got [7]int
		for v := range g.Order() {
			got[len(g.Neighbours(v))]++
		}
		if want := [7]int{4: 3, 5: 6, 6: g.Order() - 9}; got != want {
			t.Errorf("rank %d: switches by degree are %v, want %v", rank, got, want)
		}
		if want := min(6, rank+3); g.MaxDegree() != want {
			t.Errorf("rank %d: MaxDegree is %d, want %d", rank, g.MaxDegree(), want)
		}
	}
}

// splits reports whether removing some switches disconnects the rest.
func splits(g *topology.Graph, removed ...int32) bool {
	seen := make([]bool, g.Order())
	for _, v := range removed {
		seen[v] = true
	}
	var flood func(v int, _ int64) bool
	flood = func(v int, _ int64) bool {
		if !seen[v] {
			seen[v] = true
			g.Visit(v, flood)
		}
		return false
	}
	flood(slices.Index(seen, false), 0)
	return slices.Contains(seen, false)
}

// Esfahanian and Hakimi.
func TestThreeSwitchesCannotDisconnect(t *testing.T) {
	for rank := 2; rank <= 4; rank++ {
		g := excess(t, rank)
		for a := range int32(g.Order()) {
			for b := range a {
				for c := range b {
					if splits(g, a, b, c) {
						t.Fatalf("rank %d splits without switches %d, %d and %d", rank, a, b, c)
					}
				}
			}
		}
		if four := g.Neighbours(0); len(four) != 4 || !splits(g, four...) {
			t.Errorf("rank %d should split without switches %v", rank, four)
		}
	}
}

func TestPlainDeBruijn(t *testing.T) {
	var got []string
	for _, l := range deBruijn(t, 2, 3).Links() {
		got = append(got, fmt.Sprint(l.A, "-", l.B))
	}
	if want := "0-1 0-4 1-2 1-3 1-4 2-4 2-5 3-5 3-6 3-7 4-6 5-6 6-7"; strings.Join(got, " ") != want {
		t.Errorf("radix 2, rank 3 has links %v, want %s", got, want)
	}
	if g := deBruijn(t, 7, 1); len(g.Links()) != 21 {
		t.Errorf("rank 1 should be complete, and has %d links", len(g.Links()))
	}
	g := deBruijn(t, 3, 4)
	if !slices.Equal(g.Links(), excess(t, 4).Links()) {
		t.Error("radix 3 should have the links of the excess graph")
	}
	if g.Name(80) != "80" || g.Number(80) != 80 {
		t.Errorf("switch 80 is named %s and numbered %d", g.Name(80), g.Number(80))
	}
}

func BenchmarkBuildRank12(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		excess(b, 12)
	}
}

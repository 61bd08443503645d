package virtualnode_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/switchnet"
	vn "github.com/tritnet/tritnet/virtualnode"
)

// countFatal tries every set of so many faults among the first parts.
func countFatal(m *vn.Machine, among, faults int) (sets, fatal int) {
	failed := m.Hardware().NewPartSet()
	var choose func(below switchnet.Part, left int)
	choose = func(below switchnet.Part, left int) {
		if left == 0 {
			sets++
			if !m.Serve(failed, true).Survives {
				fatal++
			}
			return
		}
		for p := range below {
			failed.Put(p, true)
			choose(p, left-1)
			failed.Put(p, false)
		}
	}
	choose(switchnet.Part(among), faults)
	return sets, fatal
}

// The figures in testdata/fatal-sets.csv come from an independent implementation.
func TestFatalSetsMatchReference(t *testing.T) {
	data, err := os.ReadFile("testdata/fatal-sets.csv")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil || len(rows) != 79 {
		t.Fatalf("read %d rows: %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		rank, _ := strconv.Atoi(row[0])
		faults, _ := strconv.Atoi(row[7])
		spec := plain(vn.Layout(row[1]))
		spec.ArtificialTunnels = vn.TunnelKind(row[2])
		if row[3] == "paper" {
			spec.Backups.Listed = fig15Backups
		}
		m := build(t, excess(t, rank), spec)
		h := m.Hardware()
		among := h.Parts()
		if row[6] == "devices" {
			among = len(h.Devices)
		}
		sets, fatal := countFatal(m, among, faults)
		got := fmt.Sprintf("%d,%d,%s,%d,%d,%d", len(h.Devices), len(h.Links), row[6], faults, sets, fatal)
		if got != strings.Join(row[4:], ",") {
			t.Errorf("%v: got %s", row, got)
		}
	}
}

func TestAutoBackupsLeaveNoFatalPart(t *testing.T) {
	last := 5
	if long {
		last = 7
	}
	for rank := 2; rank <= last; rank++ {
		for _, layout := range []vn.Layout{vn.Simple, vn.SwitchedAdvanced, vn.Hybrid} {
			for _, tunnels := range []vn.TunnelKind{vn.SwitchTunnels, vn.NodeTunnels} {
				m := build(t, excess(t, rank), guarded(layout, tunnels))
				if _, fatal := countFatal(m, m.Hardware().Parts(), 1); fatal != 0 {
					t.Errorf("rank %d, %s, %s tunnels: %d parts are fatal", rank, layout, tunnels, fatal)
				}
			}
		}
		// Without them, each node with a single code dies with its switch or its processor.
		m := build(t, excess(t, rank), plain(vn.Hybrid))
		if _, fatal := countFatal(m, m.Hardware().Parts(), 1); fatal != 2*(2*rank+1) {
			t.Errorf("rank %d without backups: %d parts are fatal", rank, fatal)
		}
	}
}

func TestNeighbourPairs(t *testing.T) {
	for rank, want := range map[int]int{2: 15, 3: 49, 4: 121} {
		// Tunnels and backups make no neighbours.
		ends := 0
		for _, around := range build(t, excess(t, rank), guarded(vn.Simple, vn.SwitchTunnels)).Neighbours() {
			ends += len(around)
		}
		if ends != 2*want {
			t.Errorf("rank %d has %d ends of pairs, want %d", rank, ends, 2*want)
		}
	}
	m := build(t, excess(t, 2), vn.DefaultSpec())
	if got := fmt.Sprint(m.Neighbours()[address(t, m, 0)]); got != "[1 2 4 5]" {
		t.Errorf("node 0 has neighbours %s, want the addresses of -2, -1, 1 and 2", got)
	}
}

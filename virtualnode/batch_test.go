package virtualnode_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	vn "github.com/tritnet/tritnet/virtualnode"
)

func TestBatchAgreesWithServeInEveryLane(t *testing.T) {
	elsewhere := 0
	rapid.Check(t, func(t *rapid.T) {
		m, _ := drawMachine(t)
		r, tunnels := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 1)), rapid.Bool().Draw(t, "tunnels")
		b := m.NewBatch(tunnels).Clone()
		for range 3 {
			clear(b.Failed)
			var want [vn.Lanes]vn.Service
			wearing, failed := r.IntN(2) == 0, randomFaults(m, r)
			for lane := range want {
				if wearing { // as in a lifetime, with a rare repair
					failed.Put(switchnet.Part(r.IntN(m.Hardware().Parts())), r.IntN(8) > 0)
				} else {
					failed = randomFaults(m, r)
				}
				for _, p := range failed.List() {
					b.Failed[p] |= 1 << lane
				}
				want[lane] = m.Serve(failed, tunnels)
			}
			survivors, got := b.Survivors(), b.Serve()
			for lane, w := range want {
				if survivors != got.Survives || w.Survives != (survivors>>lane&1 != 0) ||
					w.NodesServed != len(m.Nodes())-got.NodesLost.Get(lane) || w.Performance != m.Count(vn.ProcessorClass)-got.Idle.Get(lane) {
					t.Fatalf("lane %d: %d nodes lost and %d idle, want %+v", lane, got.NodesLost.Get(lane), got.Idle.Get(lane), w)
				}
				if w.Island > 0 && b.Failed[0]>>lane&1 == 0 {
					elsewhere++
				}
			}
		}
	})
	if elsewhere == 0 {
		t.Error("the main island was always that of the first working switch")
	}
}

// Only a large machine is evaluated round its faults. They lie together here, so that they cut off parts and call on backups.
func TestBatchAgreesWithServeOnFewFaults(t *testing.T) {
	ring, err := topology.Spec{Kind: topology.Ring, Size: []int{2000}}.Build()
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 6))
	for i, layout := range append(vn.Layouts(), vn.Direct) {
		g, spec := ring, plain(layout)
		if i < len(vn.Layouts()) {
			g, spec.Backups.Auto, spec.ArtificialTunnels = excess(t, 6), true, vn.NodeTunnels
		}
		m := build(t, g, spec)
		h, lost := m.Hardware(), int64(0)
		for j, b := range []*vn.Batch{m.NewBatch(true), m.NewBatch(true), m.NewBatch(false), m.WithMinSpeed(0.6).NewBatch(true)} {
			for range 6 {
				clear(b.Failed)
				d := switchnet.Device(r.IntN(len(h.Devices)))
				for range 16 {
					port := h.Ports(d)[r.IntN(len(h.Ports(d)))]
					b.Failed[h.LinkPart(port.Link)] |= r.Uint64() | r.Uint64()
					b.Failed[port.Peer] |= r.Uint64()
					if r.IntN(2+4*j) == 0 {
						d = port.Peer
					}
				}
				survivors, got := b.Survivors(), b.Serve()
				lost += got.NodesLost.Sum(^uint64(0))
				for lane := i; lane < vn.Lanes; lane += 8 {
					if w := b.Service(lane); survivors != got.Survives || w.Survives != (survivors>>lane&1 != 0) ||
						w.NodesServed != len(m.Nodes())-got.NodesLost.Get(lane) || w.Performance != m.Count(vn.ProcessorClass)-got.Idle.Get(lane) {
						t.Fatalf("%s, lane %d: %d nodes lost and %d idle, want %d served and %d at work",
							layout, lane, got.NodesLost.Get(lane), got.Idle.Get(lane), w.NodesServed, w.Performance)
					}
				}
			}
		}
		if lost == 0 {
			t.Errorf("%s never lost a node", layout)
		}
	}
}

// Two nodes take turns along a path, so that many of its pieces serve both, and speed decides between them.
func TestBatchChoosesTheFastestOfManyIslands(t *testing.T) {
	switches, links := []topology.Switch{{Name: "0"}}, []topology.Link(nil)
	for v := int32(1); v < 80; v++ {
		switches = append(switches, topology.Switch{Name: fmt.Sprint(v), Number: topology.Node(v % 2)})
		links = append(links, topology.Link{A: v - 1, B: v})
	}
	g, err := topology.New(switches, links)
	if err != nil {
		t.Fatal(err)
	}
	spec := plain(vn.Simple)
	spec.Replacement = vn.Fair
	m, r := build(t, g, spec).WithMinSpeed(0.5), rand.New(rand.NewPCG(1, 5))
	b := m.NewBatch(false)
	for range 5 {
		for p := range b.Failed {
			b.Failed[p] = r.Uint64() & r.Uint64()
		}
		got := b.Serve()
		for lane := range vn.Lanes {
			if w := b.Service(lane); w.Survives != (got.Survives>>lane&1 != 0) || w.Performance != m.Count(vn.ProcessorClass)-got.Idle.Get(lane) {
				t.Fatalf("lane %d: %d idle, want %+v", lane, got.Idle.Get(lane), w)
			}
		}
	}
}

// A node has a service path to the main island exactly if it is served.
func TestPathsAgreeWithServe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, _ := drawMachine(t)
		r, tunnels := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 2)), rapid.Bool().Draw(t, "tunnels")
		failed, lines := randomFaults(m, r), m.NewPathFinder(tunnels)
		s := m.Serve(failed, tunnels)
		for _, p := range failed.List() {
			lines.Blocked[p]++
		}
		for a := range switchnet.Address(len(m.Nodes())) {
			parts := lines.Find(nil, a, s.Island)
			if s.Served(a) != (len(parts) > 0) || slices.ContainsFunc(parts, failed.Has) {
				t.Fatalf("node %d: path %v", a, parts)
			}
			for i := 1; i < len(parts); i += 2 {
				l, _ := m.Hardware().PartLink(parts[i])
				port := switchnet.Port{Peer: switchnet.Device(parts[i+1]), Link: l}
				if !slices.Contains(m.Hardware().Ports(switchnet.Device(parts[i-1])), port) {
					t.Fatalf("node %d: %v is no chain", a, parts)
				}
			}
		}
	})
}

func TestCountsAgreeWithPlainNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 3))
	var counts [2]vn.Counts
	var plain [2][vn.Lanes]int64
	for i := range 3000 {
		lanes := r.Uint64() & r.Uint64()
		counts[i%2].Add(lanes)
		for lane := range vn.Lanes {
			plain[i%2][lane] += int64(lanes >> lane & 1)
		}
	}
	counts[0].Set(5, 1<<22)
	plain[0][5] = 1 << 22
	const lanes = 0x0fff_0000_ffff_ffff
	var sum, dot int64
	for lane := range vn.Lanes {
		in := int64(uint64(lanes) >> lane & 1)
		sum, dot = sum+in*plain[0][lane], dot+in*plain[0][lane]*plain[1][lane]
	}
	if counts[0].Sum(lanes) != sum || counts[0].Dot(&counts[1], lanes) != dot || int64(counts[1].Get(63)) != plain[1][63] || counts[0].All()[5] != 1<<22 || int64(counts[1].All()[63]) != plain[1][63] {
		t.Errorf("sum %d and products %d, want %d and %d", counts[0].Sum(lanes), counts[0].Dot(&counts[1], lanes), sum, dot)
	}
}

func BenchmarkBatch(b *testing.B) {
	for _, rank := range []int{2, 4, 6, 8} {
		b.Run(fmt.Sprint("rank-", rank), func(b *testing.B) {
			batch, r := build(b, excess(b, rank), plain(vn.Hybrid)).NewBatch(true), rand.New(rand.NewPCG(1, 4))
			blocks := make([][]uint64, 200)
			for i := range blocks {
				blocks[i] = make([]uint64, len(batch.Failed))
				for range len(batch.Failed) * vn.Lanes / 100 {
					blocks[i][r.IntN(len(batch.Failed))] |= 1 << r.IntN(vn.Lanes)
				}
			}
			for i := 0; b.Loop(); i++ {
				batch.Failed = blocks[i%len(blocks)]
				batch.Serve()
			}
		})
	}
}

// BenchmarkManyFaults reports the time of a batch in which 30% of the parts have failed over that with 1%.
func BenchmarkManyFaults(b *testing.B) {
	batch, r := build(b, excess(b, 2), plain(vn.Hybrid)).NewBatch(true), rand.New(rand.NewPCG(1, 4))
	var seconds [2]float64
	for b.Loop() {
		for i, chance := range [...]float64{0.01, 0.3} {
			clear(batch.Failed)
			for cause := range len(batch.Failed) * vn.Lanes {
				if r.Float64() < chance {
					batch.Failed[cause/vn.Lanes] |= 1 << (cause % vn.Lanes)
				}
			}
			before := b.Elapsed()
			for range 100 {
				batch.Serve()
			}
			seconds[i] += (b.Elapsed() - before).Seconds()
		}
	}
	b.ReportMetric(seconds[1]/seconds[0], "ratio")
}

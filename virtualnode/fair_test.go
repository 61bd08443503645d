package virtualnode_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	vn "github.com/tritnet/tritnet/virtualnode"
)

// fairSpeeds gives each node's share of its demand in an island. It tries all groups of nodes for the one with the
// fewest processors for its demand, as in Hall's condition, gives it those, and goes on with the rest.
func (n naive) fairSpeeds(island []switchnet.Device) []*big.Rat {
	able, taken := n.able(island), new(big.Int)
	speeds := make([]*big.Rat, len(able))
	all := 1<<len(able) - 1
	processors, demand := make([]big.Int, all+1), make([]int64, all+1)
	for group := 1; group <= all; group++ {
		a, rest := bits.TrailingZeros(uint(group)), group&(group-1)
		demand[group] = demand[rest] + int64(len(n.Nodes()[a].Switches))
		processors[group].Set(&processors[rest])
		for _, c := range able[a] {
			processors[group].SetBit(&processors[group], int(c.Processor), 1)
		}
	}
	for left := all; left != 0; {
		worst, fewest, free := 0, int64(0), new(big.Int)
		for group := left; group != 0; group = (group - 1) & left {
			count := int64(0)
			for _, word := range free.AndNot(&processors[group], taken).Bits() {
				count += int64(bits.OnesCount(uint(word)))
			}
			if worst == 0 || count*demand[worst] < fewest*demand[group] {
				worst, fewest = group, count
			}
		}
		for a := range speeds {
			if worst>>a&1 != 0 {
				speeds[a] = big.NewRat(fewest, demand[worst])
			}
		}
		taken.Or(taken, &processors[worst])
		left &^= worst
	}
	return speeds
}

func drawUnder(t *rapid.T, policies ...vn.Replacement) (*vn.Machine, vn.Spec) {
	m, spec := drawMachine(t)
	spec.Replacement = rapid.SampledFrom(policies).Draw(t, "policy")
	return build(t, m.Graph(), spec), spec
}

var levels = []*big.Rat{big.NewRat(1, 3), big.NewRat(1, 2), big.NewRat(2, 3), big.NewRat(7, 10), big.NewRat(1, 1)}

func drawLevel(t *rapid.T, m *vn.Machine) (*vn.Machine, *big.Rat) {
	level := rapid.SampledFrom(levels).Draw(t, "level")
	share, _ := level.Float64()
	return m.WithMinSpeed(share), level
}

func TestFairSharesMatchHallsCondition(t *testing.T) {
	shared, rivals := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		m, _ := drawUnder(t, vn.Fair)
		if len(m.Nodes()) > 9 {
			return
		}
		r := drawRand(t)
		for trial := range 30 {
			twin := naive{m, randomFaults(m, r), trial%2 == 0}
			s, best, whole := m.Serve(twin.failed, twin.tunnels), new(big.Rat), 0
			for _, island := range twin.islands() {
				speeds := twin.fairSpeeds(island)
				slowest := slices.MinFunc(speeds, (*big.Rat).Cmp)
				whole += slowest.Sign()
				if slowest.Cmp(best) > 0 {
					best = slowest
				}
				if island[0] == s.Island {
					checkShares(t, twin, s, island, speeds)
				}
			}
			if s.Slowest().Cmp(best) != 0 {
				t.Fatalf("without %v the slowest node gets %v, want %v", twin.failed.List(), s.Slowest(), best)
			}
			if s.Shares() {
				shared++
			}
			if whole > 1 {
				rivals++
			}
		}
	})
	if shared == 0 || rivals == 0 {
		t.Errorf("%d cases shared a processor, and %d had two islands that serve all", shared, rivals)
	}
}

func checkShares(t *rapid.T, twin naive, s vn.Service, island []switchnet.Device, speeds []*big.Rat) {
	given, able, view := map[switchnet.Device][]vn.Role{}, twin.able(island), s.View()
	for a, node := range twin.Nodes() {
		want := new(big.Rat).Mul(speeds[a], big.NewRat(int64(len(node.Switches)), 1))
		if got := s.NodePerformance(switchnet.Address(a)); got.Cmp(want) != 0 {
			t.Fatalf("without %v node %d gets %v, want %v", twin.failed.List(), node.Number, got, want)
		}
		for i, role := range s.Servers(switchnet.Address(a)) {
			given[role.Processor] = append(given[role.Processor], role)
			if !slices.ContainsFunc(able[a], func(c vn.Candidate) bool { return c.Processor == role.Processor }) || view.Endpoints[a][i].Share != role.Share.Float() {
				t.Fatalf("node %d has the role %+v, and the endpoints %v", node.Number, role, view.Endpoints[a])
			}
		}
	}
	for p, roles := range given {
		if vn.SumOfShares(roles).RatString() != "1" || roles[0].Roles != len(roles) {
			t.Fatalf("processor %d has the roles %+v", p, roles)
		}
	}
}

func TestFairSharesNothingInAHealthyMachine(t *testing.T) {
	spec := guarded(vn.Hybrid, vn.NodeTunnels)
	spec.Replacement = vn.Fair
	m := build(t, excess(t, 4), spec)
	s := m.Serve(nil, true)
	for a, node := range m.Nodes() {
		if servers := s.Servers(switchnet.Address(a)); len(servers) != len(node.Processors) || servers[len(servers)-1].Processor != node.Processors[len(servers)-1] {
			t.Errorf("node %d has the servers %v", node.Number, servers)
		}
	}
}

func TestBatchesAndServicesKeepTheLevel(t *testing.T) {
	seen := map[[2]bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		m, spec := drawUnder(t, vn.Fair, vn.GiveAway, vn.Share, vn.NoReplacement)
		if len(m.Nodes()) > 15 {
			return
		}
		m, level := drawLevel(t, m)
		spec.Replacement = vn.Fair
		fair, r, tunnels := build(t, m.Graph(), spec), drawRand(t), rapid.Bool().Draw(t, "tunnels")
		b := m.NewBatch(tunnels)
		for lane := range vn.Lanes {
			for _, p := range randomFaults(m, r).List() {
				if lane%2 == 0 || r.IntN(4) == 0 {
					b.Failed[p] |= 1 << lane
				}
			}
		}
		survivors, unshared, o := b.Survivors(), b.Unshared(), b.Serve()
		for lane := range vn.Lanes {
			s := b.Service(lane)
			want := s.Slowest().Cmp(level) >= 0
			if s.Survives != want || survivors != o.Survives || (survivors>>lane&1 != 0) != want || (unshared>>lane&1 != 0) != (want && !s.Shares()) ||
				s.NodesServed != len(m.Nodes())-o.NodesLost.Get(lane) || s.Performance != m.Count(vn.ProcessorClass)-o.Idle.Get(lane) {
				t.Fatalf("lane %d: the slowest node gets %v; survivors %x and %x, unshared %x, service %+v", lane, s.Slowest(), survivors, o.Survives, unshared, s)
			}
			if lane%7 == 0 && fair.Serve(s.View().Failed, tunnels).Slowest().Cmp(s.Slowest()) < 0 {
				t.Fatalf("lane %d: fair gives the slowest node less than %v", lane, s.Slowest())
			}
			seen[[2]bool{s.ServesAll(), want}]++
		}
	})
	if len(seen) != 3 {
		t.Errorf("the faults gave %v", seen)
	}
}

func TestOnlyMachinesThatAreNotMonotoneComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, _ := drawUnder(t, vn.Fair, vn.GiveAway, vn.NoReplacement)
		m, _ = drawLevel(t, m)
		b := m.NewBatch(rapid.Bool().Draw(t, "tunnels"))
		for lane, p := range drawRand(t).Perm(len(b.Failed)) {
			b.Failed[p] = ^uint64(0) << lane
		}
		if up := b.Survivors(); m.Monotone() && up&(up+1) != 0 {
			t.Fatalf("the survivors are %b", up)
		}
	})
	back := 0
	m := build(t, excess(t, 2), guarded(vn.Hybrid, vn.NodeTunnels)).WithMinSpeed(0.5)
	b, r := m.NewBatch(true), rand.New(rand.NewPCG(1, 5))
	for range 2000 {
		for lane, p := range r.Perm(len(b.Failed)) {
			b.Failed[p] = ^uint64(0) << lane
		}
		if up := b.Survivors(); up&(up+1) != 0 {
			back++
		}
	}
	if m.Monotone() || back == 0 {
		t.Errorf("under the paper's rule, Monotone is %v and %d machines came back", m.Monotone(), back)
	}
}

func TestAMachineSurvivesWhileItsNeedsAreMet(t *testing.T) {
	fatal := 0
	r := rand.New(rand.NewPCG(1, 6))
	for round := range 60 {
		spec := guarded(vn.Layouts()[1+round/2%4], vn.NodeTunnels)
		spec.Replacement = []vn.Replacement{vn.GiveAway, vn.Fair, vn.Share}[round%3]
		if round%2 == 0 {
			spec.Backups = vn.Backups{Listed: listed{-3: {"proc/-1(0)", "proc/1(0)"}, 3: {"proc/1(0)"}, 0: {"proc/1(1)", "proc/2(0)"}}}
			spec.Overrides = map[topology.Node]vn.Override{1: {Spares: new(1)}, -1: {Spares: new(1)}}
		}
		m := build(t, excess(t, 2), spec).WithMinSpeed([]float64{0.3, 0.5, 0.6, 0.75, 1}[round%5])
		h := m.Hardware()
		for range 12 {
			failed := h.NewPartSet(switchnet.Part(h.Switches+r.IntN(m.Count(vn.ProcessorClass))), switchnet.Part(r.IntN(h.Parts())), switchnet.Part(r.IntN(h.Parts())))
			s := m.Serve(failed, true)
			if !s.Survives {
				continue
			}
			needs, spared := s.Needs()
			for p := range switchnet.Part(h.Parts()) {
				twin := naive{m, h.NewPartSet(append(failed.List(), p)...), true}
				if slices.Contains(spared, p) || m.Serve(twin.failed, true).Survives {
					continue
				}
				fatal++
				for _, island := range twin.islands() {
					if able := twin.able(island); !slices.ContainsFunc(needs, func(n vn.Need) bool { return count(n.Among, able[n.Node]) < n.Count }) {
						t.Fatalf("round %d: without %v, part %d is fatal and leaves every need met", round, failed.List(), p)
					}
				}
			}
		}
	}
	if fatal < 1000 {
		t.Errorf("only %d further faults were fatal", fatal)
	}
}

func count(among, able []vn.Candidate) int {
	return len(lists.Filter(among, func(c vn.Candidate) bool {
		return slices.ContainsFunc(able, func(o vn.Candidate) bool { return o.Processor == c.Processor })
	}))
}

// The figures in testdata/service-level.csv come from an independent implementation.
func TestServiceLevelsMatchReference(t *testing.T) {
	data, err := os.ReadFile("testdata/service-level.csv")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil || len(rows) != 13 {
		t.Fatalf("read %d rows: %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		level, _ := strconv.ParseFloat(row[3], 64)
		faults, _ := strconv.Atoi(row[4])
		spec := guarded(vn.Layout(row[0]), vn.TunnelKind(row[1]))
		spec.Replacement = vn.Fair
		m := build(t, excess(t, 2), spec).WithMinSpeed(level)
		if sets, fatal := countFatal(m, len(m.Hardware().Devices), faults); fmt.Sprint(sets, fatal) != row[5]+" "+row[6] {
			t.Errorf("%v: %d of %d sets are fatal", row, fatal, sets)
		}
	}
}

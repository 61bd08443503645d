package sizing

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func sizableKinds() (kinds []topology.Kind) {
	for _, f := range topology.Families() {
		if f.Sizes != nil {
			kinds = append(kinds, f.Kind)
		}
	}
	return kinds
}

func machineOf(t topology.Spec, layout virtualnode.Layout) Machine {
	m := Machine{t, virtualnode.DefaultSpec(), virtualnode.DefaultCosts()}
	m.Nodes.Layout = layout
	return m
}

func TestEveryFamilyButFilesHasSizes(t *testing.T) {
	if got, want := len(sizableKinds()), len(topology.Families())-1; got != want {
		t.Errorf("%d families have sizes, want %d", got, want)
	}
}

func TestKnownChoices(t *testing.T) {
	for _, c := range []struct {
		given            topology.Spec
		terminals, ports int
		want             string
	}{
		{topology.Spec{Kind: topology.SlimFly}, 200, 11, "radix=5 terminals=4"},
		{topology.Spec{Kind: topology.Dragonfly, Terminals: 4}, 1056, 15, "size=8x4 terminals=4"},
		// The routes of that one load its links unevenly, so 5% fewer terminals pay.
		{topology.Spec{Kind: topology.Dragonfly}, 1056, 15, "size=9x4 terminals=3"},
		{topology.Spec{Kind: topology.FatTree}, 512, 16, "radix=8 rank=3 terminals=8"},
		{topology.Spec{Kind: topology.Torus}, 64, 5, "size=8x8 terminals=1"},
		{topology.Spec{Kind: topology.Torus, Size: []int{4, 16}}, 256, 16, "size=4x16 terminals=4"},
		{topology.Spec{Kind: topology.Excess, Rank: 3}, 256, 16, "rank=3 terminals=9"},
		{topology.Spec{Kind: topology.Excess, Terminals: 3}, 256, 16, "rank=4 terminals=3"},
		// Fewer switches would have a better bound, but not by enough.
		{topology.Spec{Kind: topology.Ring, Terminals: 1}, 100, 3, "size=100 terminals=1"},
	} {
		got, err := Spec{Terminals: c.terminals, MaxPorts: c.ports, Tolerance: MaxMiss}.Choose(machineOf(c.given, virtualnode.Direct))
		if text := strings.ReplaceAll(strings.Join(got.Topology.SizeSettings(), " "), "topology.", ""); err != nil || text != c.want {
			t.Errorf("%s: got %s and %v, want %s", c.given.Kind, text, err, c.want)
		}
	}
}

func TestARefusalNamesTheLimit(t *testing.T) {
	for _, c := range []struct {
		given topology.Spec
		spec  Spec
		want  string
	}{
		{topology.Spec{Kind: topology.SlimFly}, Spec{Terminals: 2000, MaxPorts: 16, Tolerance: MaxMiss}, "sizing.max_ports"},
		{topology.Spec{Kind: topology.Torus}, Spec{Terminals: 256, MaxPorts: 16, MaxCost: 1000, Tolerance: MaxMiss}, "sizing.max_cost"},
		{topology.Spec{Kind: topology.Excess, Rank: 2, Terminals: 1}, Spec{Terminals: 256, MaxPorts: 16, Tolerance: MaxMiss}, "sizing.terminals"},
		{topology.Spec{Kind: topology.SlimFly, Radix: 6}, Spec{Terminals: 256, MaxPorts: 16, Tolerance: MaxMiss}, "topology.radix"},
		{topology.Spec{Kind: topology.Excess, Terminals: -1}, Spec{Terminals: 256, MaxPorts: 16, Tolerance: MaxMiss}, "topology.terminals"},
		{topology.Spec{Kind: topology.Excess, Terminals: 3}, Spec{Terminals: 256, MaxPorts: 16, Tolerance: 0.01}, "sizing.tolerance"},
		{topology.Spec{Kind: "tours"}, Spec{Terminals: 256, MaxPorts: 16, Tolerance: MaxMiss}, "topology.kind"},
	} {
		_, err := c.spec.Choose(machineOf(c.given, virtualnode.Direct))
		if refusal, ok := errors.AsType[*setting.Error](err); !ok || refusal.Key != c.want {
			t.Errorf("%s: got %v, want an error of %s", c.given.Kind, err, c.want)
		}
	}
}

func TestBoundsOfKnownGraphs(t *testing.T) {
	for _, c := range []struct {
		spec topology.Spec
		want float64
	}{
		{topology.Spec{Kind: topology.Torus, Size: []int{16, 16}}, 8.0 / 16},
		{topology.Spec{Kind: topology.HyperX, Size: []int{4, 4}, Terminals: 8}, 4.0 / 8},
		{topology.Spec{Kind: topology.FatTree, Radix: 4, Rank: 2, Terminals: 16}, 32 / (64 * 1.5)},
		{topology.Spec{Kind: topology.Hypercube, Rank: 4}, 1},
	} {
		g, err := c.spec.Build()
		if err != nil {
			t.Fatal(err)
		}
		if got := Bound(g); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%s: got %v, want %v", c.spec.Title(), got, c.want)
		}
	}
}

// measured builds a size in full.
func measured(t *testing.T, m Machine, spec topology.Spec) *candidate {
	t.Helper()
	g, err := spec.Build()
	if err != nil {
		t.Fatal(err)
	}
	machine, err := virtualnode.Build(g, m.Nodes)
	if err != nil {
		t.Fatal(err)
	}
	n := g.TerminalCount()
	return &candidate{
		spec: spec, terminals: n,
		bound: Bound(g), ports: machine.MaxDegree(switchnet.Switch), cost: machine.Cost(m.Costs),
	}
}

func routed(t *testing.T, m Machine, c *candidate) *candidate {
	t.Helper()
	if err := m.route(c); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestUnevenLoadDoesNotPassForFullRate(t *testing.T) {
	for _, kind := range []topology.Kind{"random-regular", "generalized-debruijn"} {
		s, m := Spec{Terminals: 250, MaxPorts: 36, Tolerance: MaxMiss}, machineOf(topology.Spec{Kind: kind}, virtualnode.Direct)
		chosen, err := s.Choose(m)
		if err != nil {
			t.Fatal(err)
		}
		if c := routed(t, m, &candidate{spec: chosen.Topology}); c.routed < 0.999 {
			t.Errorf("%v has a bound of %v", c.spec.SizeSettings(), c.routed)
		}
	}
}

func TestASizeTooLargeToRouteHasAMargin(t *testing.T) {
	s, m := Spec{Terminals: 3000, MaxPorts: 48, Tolerance: MaxMiss}, machineOf(topology.Spec{Kind: "random-regular"}, virtualnode.Direct)
	chosen, err := s.Choose(m)
	if err != nil {
		t.Fatal(err)
	}
	if g, err := chosen.Topology.Build(); err != nil || evenBound(g) < 1.5 {
		t.Errorf("got %v and %v", chosen.Topology.SizeSettings(), err)
	}
}

func TestALimitThatJustExcludesABetterSizeGetsANote(t *testing.T) {
	m := machineOf(topology.Spec{Kind: topology.SlimFly}, virtualnode.Direct)
	better := measured(t, m, topology.Spec{Kind: topology.SlimFly, Radix: 5, Terminals: 5})
	for share, notes := range map[float64]int{0.99: 1, 1: 0} {
		got, err := Spec{Terminals: 250, MaxPorts: 36, MaxCost: share * better.cost, Tolerance: MaxMiss}.Choose(m)
		if err != nil || len(got.Notes) != notes || notes > 0 && !strings.Contains(got.Notes[0].Text, "topology.radix=5") {
			t.Errorf("at %v of the cost: got %v and %v", share, got.Notes, err)
		}
	}
}

func TestChooseAgreesWithBuildingEverySize(t *testing.T) {
	r, kinds, found := rand.New(rand.NewPCG(1, 2)), sizableKinds(), 0
	for trial := range 4 * len(kinds) {
		s := Spec{Terminals: 20 + r.IntN(80), MaxPorts: 6 + r.IntN(14), Tolerance: 0.05 * float64(1+r.IntN(3))}
		s.MaxCost = float64(r.IntN(2) * s.Terminals * (28 + r.IntN(30)))
		m := machineOf(topology.Spec{Kind: kinds[trial%len(kinds)]}, virtualnode.Layouts()[r.IntN(5)])
		m.Costs.Crosspoint, m.Costs.ProcessorPort = 0.1*float64(s.Terminals%2), float64(s.Terminals%3)
		m.Nodes.Backups.Auto, m.Nodes.Spares = r.IntN(2) == 0, r.IntN(4)/3
		m.Nodes.ArtificialTunnels = virtualnode.NoTunnels.Choices()[r.IntN(3)]
		offered, _ := s.candidates(m) // with an error there are none
		var fit []*candidate
		for _, c := range offered {
			whole := measured(t, m, c.spec)
			if c.terminals != whole.terminals || c.bound < whole.bound-1e-12 || c.cost > whole.cost || c.ports > whole.ports {
				t.Fatalf("trial %d: the forecast %+v is worse than the machine %+v", trial, c, whole)
			}
			if whole.ports <= s.MaxPorts && (s.MaxCost == 0 || whole.cost <= s.MaxCost*min(1, float64(whole.terminals)/float64(s.Terminals))) {
				fit = append(fit, whole)
			}
		}
		chosen, err := s.Choose(m)
		if (err != nil) != (len(fit) == 0) {
			t.Fatalf("trial %d: %d sizes fit, and the error is %v", trial, len(fit), err)
		}
		if err != nil {
			continue
		}
		found++
		merit := func(c *candidate) float64 { return s.merit(c, routed(t, m, c).load()) }
		want := slices.MinFunc(fit, func(a, b *candidate) int {
			return cmp.Or(cmp.Compare(merit(b), merit(a)), cmp.Compare(a.cost, b.cost))
		})
		if got := measured(t, m, chosen.Topology); merit(got) != merit(want) || got.cost != want.cost || !s.allows(got) {
			t.Errorf("trial %d: got %+v, want %+v", trial, got, want)
		}
	}
	if found < len(kinds) {
		t.Errorf("only %d trials had a size that fits", found)
	}
}

func TestANearerSizeDoesNotPushOutAFarBetterOne(t *testing.T) {
	for _, kind := range []topology.Kind{topology.FatTree, topology.SlimFly} {
		for _, ports := range []int{20, 24} {
			s, m := DefaultSpec(), machineOf(topology.Spec{Kind: kind}, virtualnode.Hybrid)
			s.Terminals, s.MaxPorts, s.MaxCost = 162, ports, 7300
			m.Nodes.Backups.Auto, m.Nodes.ArtificialTunnels = true, virtualnode.NodeTunnels
			chosen, err := s.Choose(m)
			if err != nil {
				t.Fatal(err)
			}
			if c := measured(t, m, chosen.Topology); c.bound < 0.9 {
				t.Errorf("%s with %d ports: %v has a bound of %v", kind, ports, c.spec.SizeSettings(), c.bound)
			}
		}
	}
}

func TestLooserLimitsNeverLowerTheMerit(t *testing.T) {
	r, kinds, rises := rand.New(rand.NewPCG(3, 4)), sizableKinds(), 0
	for trial := range 4 * len(kinds) {
		s := Spec{Terminals: 30 + r.IntN(100), MaxPorts: 6 + r.IntN(8), Tolerance: 0.05}
		s.MaxCost = float64(s.Terminals * (30 + r.IntN(10)))
		m, before := machineOf(topology.Spec{Kind: kinds[trial%len(kinds)]}, virtualnode.Layouts()[r.IntN(5)]), 0.0
		for step := range 10 {
			merit := 0.0                  // if nothing fits
			offered, _ := s.candidates(m) // with an error there are none
			chosen, err := s.best(m, offered)
			if err != nil {
				t.Fatal(err)
			}
			if chosen != nil {
				c := routed(t, m, measured(t, m, chosen.spec))
				merit = s.merit(c, c.load())
			}
			if merit < before {
				t.Errorf("%s: the merit falls from %v to %v at %+v", m.Topology.Kind, before, merit, s)
			}
			if merit > before && step > 0 {
				rises++
			}
			before = merit
			switch {
			case step > 6:
				s.Tolerance += 0.09
			case step%3 == 1:
				s.MaxCost *= 1 + r.Float64()/4
			default:
				s.MaxPorts += 1 + r.IntN(6)
			}
		}
	}
	if rises < len(kinds) {
		t.Errorf("the merit rose only %d times", rises)
	}
}

func BenchmarkChoose(b *testing.B) {
	for _, kind := range sizableKinds() {
		for name, cost := range map[string]float64{"ports": 0, "cost": 400_000} {
			m := machineOf(topology.Spec{Kind: kind}, virtualnode.Hybrid)
			m.Nodes.Backups.Auto, m.Nodes.ArtificialTunnels = true, virtualnode.NodeTunnels
			s := DefaultSpec()
			s.Terminals, s.MaxCost = 10_000, cost
			b.Run(string(kind)+"/"+name, func(b *testing.B) {
				for b.Loop() {
					if _, err := s.Choose(m); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

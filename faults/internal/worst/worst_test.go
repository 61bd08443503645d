package worst

import (
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

var long = os.Getenv("TRITNET_LONG") != ""

var devices = []virtualnode.Class{virtualnode.SwitchClass, virtualnode.ProcessorClass, virtualnode.VNSClass}

// systemOf lets the parts of some classes fail, or all parts.
func systemOf(t *testing.T, graph topology.Spec, spec virtualnode.Spec, classes ...virtualnode.Class) cuts.System {
	t.Helper()
	g, err := graph.Build()
	if err != nil {
		t.Fatal(err)
	}
	m, err := virtualnode.Build(g, spec)
	if err != nil {
		t.Fatal(err)
	}
	s := cuts.System{Machine: m, Tunnels: true, Chances: make([]float64, m.Hardware().Parts())}
	for p := range s.Chances {
		s.Chances[p] = float64(oneIf(classes == nil || slices.Contains(classes, m.Class(switchnet.Part(p)))))
	}
	return s
}

func excess(rank int) topology.Spec { return topology.Spec{Kind: topology.Excess, Rank: rank} }

func specOf(layout virtualnode.Layout, guarded bool) virtualnode.Spec {
	spec := virtualnode.DefaultSpec()
	spec.Layout, spec.Backups.Auto, spec.ArtificialTunnels = layout, guarded, virtualnode.NoTunnels
	if guarded {
		spec.ArtificialTunnels = virtualnode.NodeTunnels
	}
	return spec
}

// randomSystem has a script, groups, and some of its parts as causes.
func randomSystem(t *testing.T, r *rand.Rand, causes int) cuts.System {
	spec := specOf(pick(r, virtualnode.Layouts()), r.IntN(4) > 0)
	spec.Spares, spec.Replacement = r.IntN(3)/2, pick(r, spec.Replacement.Choices())
	s := systemOf(t, pick(r, []topology.Spec{excess(1), excess(2), excess(2), {Kind: topology.Ring, Size: []int{4}}, {Kind: topology.Mesh, Size: []int{3, 2}}}), spec)
	s.Machine, s.Tunnels = s.Machine.WithMinSpeed(pick(r, []float64{0, 0, 0.3, 0.5, 0.75})), r.IntN(3) > 0
	part := func() switchnet.Part {
		return switchnet.Part(r.IntN(pick(r, []int{len(s.Machine.Hardware().Devices), len(s.Chances)})))
	}
	for range r.IntN(3) {
		s.Failed = append(s.Failed, part())
	}
	s.Groups = [][]switchnet.Part{{part(), part()}, {part(), part()}}
	clear(s.Chances)
	for range causes {
		s.Chances[part()] = 1
	}
	s.Chances = append(s.Chances, 1, 1)
	return s
}

// plainHarm asks Machine.Serve.
func plainHarm(s cuts.System, set []cuts.Cause) Harm {
	failed := s.Machine.Hardware().NewPartSet()
	for _, p := range slices.Concat(append(lists.Map(set, s.Parts), s.Failed)...) {
		failed.Put(p, true)
	}
	service := s.Machine.Serve(failed, s.Tunnels)
	slowest, _ := service.Slowest().Float64()
	return Harm{service.NodesServed, service.Survives, service.Performance, slowest}
}

// plainHarms gives the harm of every set, worst first.
func plainHarms(s cuts.System, count int) (harms []Harm) {
	possible := s.Possible()
	for _, set := range combin.Combinations(len(possible), count) {
		harms = append(harms, plainHarm(s, lists.Map(set, func(i int) cuts.Cause { return possible[i] })))
	}
	slices.SortFunc(harms, Harm.Compare)
	return harms
}

// checkSets holds for any result, exact or not.
func checkSets(t *testing.T, s cuts.System, count int, sets []Set) {
	t.Helper()
	for i, set := range sets {
		impossible := slices.ContainsFunc(set.Causes, func(c cuts.Cause) bool { return s.Chances[c] == 0 })
		if len(slices.Compact(slices.Clone(set.Causes))) != count || len(set.Causes) != count || impossible {
			t.Fatalf("%v is no set of %d possible causes", set.Causes, count)
		}
		if want := plainHarm(s, set.Causes); set.Harm != want {
			t.Fatalf("%v does the harm %+v, not %+v", set.Causes, want, set.Harm)
		}
		if slices.ContainsFunc(sets[:i], func(o Set) bool { return o.Compare(set.Harm) > 0 || slices.Equal(o.Causes, set.Causes) }) {
			t.Fatalf("set %d is repeated or out of order: %v", i, sets)
		}
	}
}

func TestHarmIsOrderedByNodesLevelPerformanceAndSlowestNode(t *testing.T) {
	order := []Harm{{3, false, 9, 0}, {4, false, 8, 0.3}, {4, true, 6, 0.75}, {4, true, 7, 0.5}, {4, true, 7, 0.6}}
	for i := range order[1:] {
		if order[i].Compare(order[i+1]) >= 0 {
			t.Errorf("%+v is not worse than %+v", order[i], order[i+1])
		}
	}
}

func TestTheWorstSetsEqualEnumeration(t *testing.T) {
	cases, decidedBySpeed, byFatalSets := 200+3000*oneIf(long), 0, 0
	for seed := range uint64(cases) {
		r := rand.New(rand.NewPCG(seed, 1))
		s := randomSystem(t, r, 14)
		count, most := min(r.IntN(5), len(s.Possible())), 1+r.IntN(10)
		want := plainHarms(s, count)
		check := func(got []Set) {
			checkSets(t, s, count, got)
			for i, set := range got {
				if set.Harm != want[i] {
					t.Fatalf("seed %d: set %d does the harm %+v, want %+v", seed, i, set.Harm, want[i])
				}
			}
		}
		got := Find(t.Context(), s, count, most, seed, DefaultLimits())
		if check(got); len(got) != min(most, len(want)) || !got[len(got)-1].Exact {
			t.Fatalf("seed %d: got %v", seed, got)
		}
		decidedBySpeed += oneIf(len(want) > most && want[most].Performance == want[0].Performance && want[most].Slowest > want[0].Slowest)

		// Find spends little on fatal sets where enumeration is as cheap as here.
		alone := newRanking(t.Context(), &s, count, most)
		alone.limit = 1e9
		if fatal, complete := alone.fatalSets(1e9); complete && alone.tryAround(fatal) {
			if check(alone.sets); len(alone.sets) == 0 && !want[0].Survives {
				t.Fatalf("seed %d: the fatal sets miss %+v", seed, want[0])
			}
			byFatalSets += oneIf(len(alone.sets) > 0)
		}
	}
	if decidedBySpeed == 0 || byFatalSets < cases/4 {
		t.Errorf("the slowest node decided %d cases, and fatal sets %d", decidedBySpeed, byFatalSets)
	}
}

func TestASearchIsReproducibleAndClaimsNoMoreThanItKnows(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 2))
		s := randomSystem(t, r, 40)
		count, limits := 1+r.IntN(len(s.Possible())), Limits{Search: cuts.Effort(r.IntN(2) * r.IntN(200_000))}
		got := Find(t.Context(), s, count, 10, seed, limits)
		checkSets(t, s, count, got)
		if len(got) == 0 || got[0].Exact != (got[0].NodesServed == 0) || !reflect.DeepEqual(got, Find(t.Context(), s, count, 10, seed, limits)) {
			t.Fatalf("seed %d: got %v", seed, got)
		}
	}
}

func TestASearchFindsWhatEnumerationDoes(t *testing.T) {
	type size struct{ rank, count int }
	sizes, search := []size{{2, 4}}, cuts.Effort(1e6)
	if long {
		sizes, search = []size{{2, 5}, {2, 6}, {3, 3}, {3, 4}, {4, 3}}, DefaultLimits().Search/10
	}
	for _, z := range sizes {
		for _, layout := range virtualnode.Layouts() {
			for _, speed := range []float64{-1, 0, 0.5} { // the first is without backups and tunnels
				s := systemOf(t, excess(z.rank), specOf(layout, speed >= 0), devices...)
				s.Machine = s.Machine.WithMinSpeed(max(speed, 0))
				want := Find(t.Context(), s, z.count, 1, 1, Limits{Enumeration: 1e11})[0]
				if got := Find(t.Context(), s, z.count, 10, 1, Limits{Search: search})[0]; got.Harm != want.Harm || !want.Exact {
					t.Errorf("%+v, %s, speed %v: found %+v, want %+v", z, layout, speed, got, want)
				}
			}
		}
	}
}

// attackOnNodes takes all candidates, or all switches, of the node that lacks the fewest, and so on.
func attackOnNodes(s cuts.System, count int, partsOf func(virtualnode.Node) []switchnet.Device) (set []cuts.Cause) {
	for {
		var least []cuts.Cause
		for _, n := range s.Machine.Nodes() {
			lacking := lists.Map(partsOf(n), func(d switchnet.Device) cuts.Cause { return cuts.Cause(d) })
			lacking = slices.DeleteFunc(lacking, func(c cuts.Cause) bool { return slices.Contains(set, c) })
			if len(lacking) > 0 && (least == nil || len(lacking) < len(least)) {
				least = lacking
			}
		}
		if least == nil || len(set)+len(least) > count {
			return set
		}
		set = append(set, least...)
	}
}

func TestASearchMatchesPlainAttacksAtRank6(t *testing.T) {
	layouts, counts, limits := []virtualnode.Layout{virtualnode.Hybrid}, []int{12}, Limits{Search: 1e7}
	if long {
		layouts, counts, limits = virtualnode.Layouts(), []int{12, 100}, DefaultLimits()
	}
	for _, layout := range layouts {
		for _, guarded := range []bool{false, true} {
			s := systemOf(t, excess(6), specOf(layout, guarded))
			for _, count := range counts {
				got := Find(t.Context(), s, count, 10, 1, limits)
				checkSets(t, s, count, got)
				for name, partsOf := range map[string]func(virtualnode.Node) []switchnet.Device{
					"processors": func(n virtualnode.Node) []switchnet.Device { return slices.Concat(n.Processors, n.Backups) },
					"switches":   func(n virtualnode.Node) []switchnet.Device { return n.Switches },
				} {
					attack := plainHarm(s, attackOnNodes(s, count, partsOf)).NodesServed
					t.Logf("%s, guarded %v, %d faults: the search leaves %d nodes, and the attack on %s %d", layout, guarded, count, got[0].NodesServed, name, attack)
					if got[0].NodesServed > attack {
						t.Fail()
					}
				}
			}
		}
	}
}

func TestASearchHalvesAMesh(t *testing.T) {
	const side = 12
	for class, left := range map[virtualnode.Class]int{virtualnode.SwitchLinkClass: side * side / 2, virtualnode.SwitchClass: side * (side - 1) / 2} {
		s := systemOf(t, topology.Spec{Kind: topology.Mesh, Size: []int{side, side}}, specOf(virtualnode.Simple, false), class)
		if got := Find(t.Context(), s, side, 10, 1, Limits{Search: 1e7})[0]; got.NodesServed > left {
			t.Errorf("%d faults of class %s leave %d nodes, want %d", side, class, got.NodesServed, left)
		}
	}
}

func TestASearchWithoutEffortStillMakesThePlainAttacks(t *testing.T) {
	ring := systemOf(t, topology.Spec{Kind: topology.Ring, Size: []int{300}}, specOf(virtualnode.Simple, false), virtualnode.SwitchClass)
	if got := Find(t.Context(), ring, 20, 10, 1, Limits{})[0]; got.NodesServed != 14 {
		t.Errorf("20 switches of a ring of 300 leave %d nodes, want 14", got.NodesServed)
	}
	if got := Find(t.Context(), systemOf(t, excess(4), specOf(virtualnode.Hybrid, true)), 81, 10, 1, Limits{})[0]; got.NodesServed != 0 || !got.Exact {
		t.Errorf("as many faults as switches leave %+v", got.Harm)
	}
}

// Here nearly all sets tie in nodes and performance, and the slowest comes after many batches.
func TestTheSlowestNodeDecidesAmongManyTies(t *testing.T) {
	for _, replacement := range virtualnode.DefaultSpec().Replacement.Choices() {
		spec := specOf(virtualnode.Switched, true)
		spec.Spares, spec.Replacement = 2, replacement
		s := systemOf(t, excess(2), spec, virtualnode.ProcessorClass)
		// The first nodes cannot lose enough.
		for _, n := range s.Machine.Nodes()[:2] {
			s.Chances[n.Processors[0]] = 0
		}
		s.Chances[s.Machine.Nodes()[2].Processors[0]] = 0
		for count := 2; count <= 3; count++ {
			got := lists.Map(Find(t.Context(), s, count, 3, 1, DefaultLimits()), func(s Set) Harm { return s.Harm })
			if want := plainHarms(s, count)[:3]; !slices.Equal(got, want) {
				t.Errorf("%s, %d faults: got %+v, want %+v", replacement, count, got, want)
			}
		}
	}
}

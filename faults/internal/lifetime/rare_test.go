package lifetime_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// unit is a group of processors with its law. At rank 4, nodes 4, 10 and 13 have two processors, and node 2 has three.
type unit struct {
	law   lifetime.Law
	parts []string
}

func unitSystem(t *testing.T, m *virtualnode.Machine, seed uint64, crews int, mission float64, units []unit) lifetime.System {
	t.Helper()
	s := lifetime.System{Machine: m, Tunnels: true, Mission: mission, Steps: 1, Crews: crews}
	for i, u := range units {
		var parts []switchnet.Part
		for _, name := range u.parts {
			p, err := m.Part(name)
			if err != nil {
				t.Fatal(err)
			}
			parts = append(parts, p)
		}
		s.Groups = append(s.Groups, parts)
		s.Components = append(s.Components, lifetime.Component{Cause: cuts.Cause(m.Hardware().Parts() + i), Key: sample.NewKey(seed, fmt.Sprint(i)), Law: &u.law})
	}
	return s
}

// chain solves a system with exponential lives as a Markov chain. A state lists the failed components in order.
// It returns the failure probability, unavailability, outage rate and MTTF.
func chain(s lifetime.System) [4]float64 {
	type move struct {
		from, to int
		rate     float64
	}
	states, index := [][]int{nil}, map[string]int{"[]": 0}
	var moves []move
	var down []bool
	for from := 0; from < len(states); from++ {
		state, failed, busy := states[from], s.Machine.Hardware().NewPartSet(), 0
		add := func(to []int, mean float64) {
			if s.Crews == 0 {
				slices.Sort(to)
			}
			if _, known := index[fmt.Sprint(to)]; !known {
				index[fmt.Sprint(to)], states = len(states), append(states, to)
			}
			moves = append(moves, move{from, index[fmt.Sprint(to)], 1 / mean})
		}
		for i, c := range state {
			for _, p := range s.Groups[c] {
				failed.Put(p, true)
			}
			if mttr := s.Components[c].Law.MTTR; mttr > 0 && (s.Crews == 0 || busy < s.Crews) {
				busy++
				add(slices.Delete(slices.Clone(state), i, i+1), mttr)
			}
		}
		for c, component := range s.Components {
			if !slices.Contains(state, c) {
				add(append(slices.Clone(state), c), component.Law.MTTF)
			}
		}
		down = append(down, !s.Machine.Serve(failed, true).Survives)
	}
	// Two more states add up the time down and the outages. In the second chain, an outage never ends.
	n := len(states)
	whole, stopped := mat.NewDense(n+2, n+2, nil), mat.NewDense(n+2, n+2, nil)
	for _, m := range moves {
		for _, q := range []*mat.Dense{whole, stopped} {
			if q == whole || !down[m.from] {
				q.Set(m.from, m.to, q.At(m.from, m.to)+m.rate)
				q.Set(m.from, m.from, q.At(m.from, m.from)-m.rate)
			}
			if !down[m.from] && down[m.to] {
				q.Set(m.from, n+1, q.At(m.from, n+1)+m.rate)
			}
		}
		if down[m.from] {
			whole.Set(m.from, n, 1)
		}
	}
	after := func(q *mat.Dense, column int) float64 {
		var scaled, e mat.Dense
		scaled.Scale(s.Mission, q)
		e.Exp(&scaled)
		return e.At(0, column)
	}
	// States are eliminated without subtraction, which would lose the digits of rare outages.
	rates, time := mat.DenseCopyOf(stopped), slices.Repeat([]float64{1}, n)
	for k := n - 1; k > 0; k-- {
		out := rates.At(k, n+1)
		for j := range k {
			if !down[j] {
				out += rates.At(k, j)
			}
		}
		for i := 0; i < k && !down[k]; i++ {
			share := rates.At(i, k) / out
			time[i] += share * time[k]
			for j := range n + 2 {
				rates.Set(i, j, rates.At(i, j)+share*rates.At(k, j))
			}
		}
	}
	return [4]float64{after(stopped, n+1), after(whole, n) / s.Mission, after(whole, n+1) / s.Mission, time[0] / rates.At(0, n+1)}
}

func law(mttf, mttr float64) lifetime.Law { return lifetime.Law{MTTF: mttf, MTTR: mttr} }

// twoOfThree fails if any two of three units are down.
func twoOfThree(a, b, c lifetime.Law) []unit {
	return []unit{{a, []string{"proc/4(0)", "proc/10(0)"}}, {b, []string{"proc/4(1)", "proc/13(0)"}}, {c, []string{"proc/10(1)", "proc/13(1)"}}}
}

// allOfThree fails only if all three processors of node 2 are down. Its last unit only keeps crews busy.
func allOfThree(a, b, other lifetime.Law) []unit {
	return []unit{{a, []string{"proc/2(0)"}}, {a, []string{"proc/2(1)"}}, {b, []string{"proc/2(2)"}}, {other, []string{"proc/4(0)"}}}
}

var figureNames = [4]string{"failure", "unavailability", "rate", "MTTF"}

func figuresOf(r lifetime.Rare) [4]table.Estimate {
	return [4]table.Estimate{r.Failure, r.Unavailability, r.Rate, r.MTTF}
}

func TestRareOutagesCoverMarkovChains(t *testing.T) {
	runs, all, allHeld := 2, 0.0, 0.0
	if os.Getenv("TRITNET_LONG") == "1" {
		runs = 200
	}
	m, link := build(t, 4, virtualnode.Hybrid), law(1e6, 4)
	for _, c := range []struct {
		name    string
		crews   int
		mission float64
		units   []unit
	}{
		{"two of three", 0, 87600, twoOfThree(link, link, link)},
		{"one crew", 1, 87600, twoOfThree(link, link, link)},
		{"a short mission", 1, 3, twoOfThree(link, link, law(1e5, 24))},
		{"frequent faults", 1, 1e4, twoOfThree(law(500, 1), law(300, 2), law(800, 1))},
		{"one never repaired", 1, 87600, twoOfThree(link, law(1e5, 24), law(1e9, 0))},
		{"three at once", 0, 1e4, allOfThree(law(1e4, 4), law(1e3, 24), law(100, 10))},
		{"busy crew", 1, 1e4, allOfThree(law(1e4, 4), law(1e4, 8), law(20, 8))},
		{"two crews", 2, 1e4, allOfThree(law(1e4, 4), law(1e4, 24), law(100, 24))},
		{"a rare slow repair", 1, 1e5, allOfThree(law(1e5, 1), law(1e5, 1), law(1e8, 1000))},
	} {
		want := chain(unitSystem(t, m, 0, c.crews, c.mission, c.units))
		var covered [4]float64
		held, given := 0.0, 0.0
		for seed := range uint64(runs) {
			r := lifetime.NewModel(unitSystem(t, m, seed, c.crews, c.mission, c.units)).RareOutages(t.Context(), 0.1, seed, 5e8)
			for i, e := range figuresOf(r) {
				if i == 3 && c.units[2].law.MTTR == 0 && math.IsNaN(e.Value) {
					continue
				}
				given++
				if e.Low <= want[i] && want[i] <= e.High {
					held, covered[i] = held+1, covered[i]+1/float64(runs)
				}
				if !(e.RelativeError() <= 0.1) && c.name != "frequent faults" || !(math.Abs(e.Value/want[i]-1) < 0.2) {
					t.Errorf("%s: %s is %+v, want %v", c.name, figureNames[i], e, want[i])
				}
			}
		}
		t.Logf("%s: %.3g are covered %.3f, together %.3f", c.name, want, covered, held/given)
		if held/given < 0.95-3*math.Sqrt(0.05/float64(runs)) {
			t.Errorf("%s: only %v of %v intervals hold", c.name, held, given)
		}
		all, allHeld = all+given, allHeld+held
	}
	if allHeld/all < 0.9 {
		t.Errorf("only %v of %v intervals hold", allHeld, all)
	}
}

func TestTrialsWithCrewsCoverMarkovChains(t *testing.T) {
	runs := 60
	if os.Getenv("TRITNET_LONG") == "1" {
		runs = 2000
	}
	m := build(t, 4, virtualnode.Hybrid)
	for crews := range 3 {
		units := allOfThree(law(30, 10), law(50, 20), law(20, 15))
		want := chain(unitSystem(t, m, 0, crews, 100, units))
		var covered [4]float64
		for seed := range uint64(runs) {
			totals := run(t, lifetime.NewModel(unitSystem(t, m, seed, crews, 100, units)), 200, 200)
			for i, e := range [4]table.Estimate{totals.Reliability(1).Complement(), totals.Unavailability(), totals.OutageRate(100), totals.MTTF()} {
				if e.Low <= want[i] && want[i] <= e.High {
					covered[i] += 1 / float64(runs)
				}
			}
		}
		t.Logf("%d crews: %.3g are covered %.3f", crews, want, covered)
		if slices.Min(covered[:]) < 0.95-3*math.Sqrt(0.05/float64(runs)) {
			t.Errorf("%d crews: the coverage of %v is %v", crews, figureNames, covered)
		}
	}
}

// With a precision this coarse the search leaves the unlikely set out, so only its bound can hold the truth.
func TestRareOutagesAllowForSetsThatAreNotListed(t *testing.T) {
	usual, seldom := law(100, 1), law(3000, 1)
	units := append(allOfThree(usual, usual, law(1e4, 1)), unit{seldom, []string{"proc/4(1)"}})
	s := unitSystem(t, build(t, 4, virtualnode.Hybrid), 1, 0, 1e3, units)
	want, e := chain(s)[1], lifetime.NewModel(s).RareOutages(t.Context(), 0.9, 1, 5e7).Unavailability
	if !(e.Value < 0.99*want && want <= e.High) {
		t.Errorf("got %+v, want %v", e, want)
	}
}

// Weibull lives have no chain, and a whole machine has too many states.
func TestRareOutagesAgreeWithTrials(t *testing.T) {
	m := build(t, 2, virtualnode.Hybrid)
	aging := unitSystem(t, build(t, 4, virtualnode.Hybrid), 1, 1, 200, twoOfThree(
		lifetime.Law{MTTF: 150, MTTR: 4, Shape: 2}, lifetime.Law{MTTF: 300, MTTR: 2, Shape: 1.5}, lifetime.Law{MTTF: 1e5, Shape: 0.5}))
	whole := system(t, m, 1, law(1000, 4), 100)
	whole.Crews = 1
	for _, s := range []lifetime.System{aging, whole} {
		model := lifetime.NewModel(s)
		plain, rare := run(t, model, 20_000, 0), figuresOf(model.RareOutages(t.Context(), 0.05, 1, 5e7))
		for i, e := range []table.Estimate{plain.Reliability(len(model.Times) - 1).Complement(), plain.Unavailability(), plain.OutageRate(s.Mission)} {
			if !(rare[i].Low <= e.High && e.Low <= rare[i].High && max(e.RelativeError(), rare[i].RelativeError()) < 0.3) {
				t.Errorf("%s is %+v, and %+v in trials", figureNames[i], rare[i], e)
			}
		}
	}
}

// All weights are then equal but for rounding, and their squares would vanish.
func TestOutagesHoweverRare(t *testing.T) {
	const down = 1e-60
	l := law(1/down, 1)
	r := lifetime.NewModel(unitSystem(t, build(t, 4, virtualnode.Hybrid), 1, 0, 1e9, allOfThree(l, l, l))).RareOutages(t.Context(), 0.1, 1, 5e7)
	for i, want := range []float64{3e9 * down * down * down, down * down * down, 3 * down * down * down, 1 / (3 * down * down * down)} {
		if e := figuresOf(r)[i]; !(e.Low < want && want < e.High && e.RelativeError() <= 0.1) {
			t.Errorf("%s is %+v, want %v", figureNames[i], e, want)
		}
	}
}

func TestRareOutagesNeedBounds(t *testing.T) {
	m, link := build(t, 4, virtualnode.Hybrid), law(1e6, 4)
	for _, odd := range []lifetime.Law{{MTTF: 1e6, MTTR: 4, Shape: 0.7}, law(10, 20)} {
		model := lifetime.NewModel(unitSystem(t, m, 1, 1, 1e4, twoOfThree(link, link, odd)))
		if r := model.RareOutages(t.Context(), 0.1, 1, 5e7); model.CheckRare() == nil || !math.IsNaN(r.Unavailability.High) {
			t.Errorf("%+v gives %+v", odd, r)
		}
	}
}

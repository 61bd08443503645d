package lifetime_test

import (
	"math"
	"testing"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

func machineWith(tb testing.TB, rank int, change func(*virtualnode.Spec)) *virtualnode.Machine {
	tb.Helper()
	graph, nodes := topology.DefaultSpec(), virtualnode.DefaultSpec()
	graph.Rank = rank
	change(&nodes)
	g, err := graph.Build()
	if err != nil {
		tb.Fatal(err)
	}
	m, err := virtualnode.Build(g, nodes)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func build(tb testing.TB, rank int, layout virtualnode.Layout) *virtualnode.Machine {
	tb.Helper()
	return machineWith(tb, rank, func(s *virtualnode.Spec) { s.Layout = layout })
}

// system has the named parts fail by one law, or all parts if none is named.
func system(tb testing.TB, m *virtualnode.Machine, seed uint64, law lifetime.Law, mission float64, names ...string) lifetime.System {
	tb.Helper()
	if len(names) == 0 {
		for p := range switchnet.Part(m.Hardware().Parts()) {
			names = append(names, m.Name(p))
		}
	}
	s := lifetime.System{Machine: m, Tunnels: true, Mission: mission, Steps: 4}
	for _, name := range names {
		p, err := m.Part(name)
		if err != nil {
			tb.Fatal(err)
		}
		s.Components = append(s.Components, lifetime.Component{Cause: cuts.Cause(p), Key: sample.NewKey(seed, name), Law: &law})
	}
	return s
}

func run(tb testing.TB, m *lifetime.Model, trials, followed int64) *lifetime.Totals {
	tb.Helper()
	t, err := m.NewRunner().Run(tb.Context(), 0, trials, followed)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

// agrees allows twice the 95% margin, which is about four standard errors.
func agrees(t *testing.T, what string, e table.Estimate, want float64) {
	t.Helper()
	if !(math.Abs(e.Value-want) <= e.High-e.Low) || e.High-e.Low > 0.04*max(want, 1) {
		t.Errorf("%s is %+v, want %v", what, e, want)
	}
}

package topology_test

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/tritnet/tritnet/topology"
)

// TestMain fixes rapid's seed and effort. The flags of the same names still override them.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "200"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func build(t testing.TB, spec topology.Spec) *topology.Graph {
	t.Helper()
	g, err := spec.Build()
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func excess(t testing.TB, rank int) *topology.Graph {
	t.Helper()
	return build(t, topology.Spec{Kind: topology.Excess, Rank: rank})
}

func deBruijn(t testing.TB, radix, rank int) *topology.Graph {
	t.Helper()
	return build(t, topology.Spec{Kind: topology.DeBruijn, Radix: radix, Rank: rank})
}

// numbered builds a graph whose switches are named and numbered by their index.
func numbered(t rapid.TB, order int, links []topology.Link) *topology.Graph {
	t.Helper()
	switches := make([]topology.Switch, order)
	for v := range switches {
		switches[v] = topology.Switch{Name: strconv.Itoa(v), Number: topology.Node(v)}
	}
	g, err := topology.New(switches, links)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// codesByNode counts the switches with each number.
func codesByNode(g *topology.Graph) map[topology.Node]int {
	codes := map[topology.Node]int{}
	for v := range g.Order() {
		codes[g.Number(v)]++
	}
	return codes
}

package traffic

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomNetwork has few different weights, so that ties are common.
func randomNetwork(r *rand.Rand) Network {
	n := Network{Nodes: 1 + r.IntN(5), Resources: 1 + r.IntN(6), AvoidSelf: true}
	for i := range n.Nodes + r.IntN(3) {
		n.Owners = append(n.Owners, int32(i%n.Nodes))
	}
	loads, density := make([][]Load, len(n.Owners)*n.Nodes), r.Float64()
	for pair := range loads {
		for resource := range int32(n.Resources) {
			if r.Float64() < density && int(n.Owners[pair/n.Nodes]) != pair%n.Nodes {
				loads[pair] = append(loads[pair], Load{resource, float64(1+r.IntN(9)) / 7})
			}
		}
	}
	n.Loads = func(source, node int32) []Load { return loads[int(source)*n.Nodes+int(node)] }
	return n
}

func busiest(n Network, nodes []int32) float64 {
	busy := make([]float64, n.Resources)
	for source, node := range nodes {
		for _, l := range n.Loads(int32(source), node) {
			busy[l.Resource] += l.Busy
		}
	}
	return slices.Max(busy)
}

// enumerate tries every order of the nodes from some place on.
func enumerate(n Network, nodes []int32, from int) (most float64) {
	if from == len(nodes) {
		return busiest(n, nodes)
	}
	for i := from; i < len(nodes); i++ {
		nodes[from], nodes[i] = nodes[i], nodes[from]
		most = max(most, enumerate(n, nodes, from+1))
		nodes[from], nodes[i] = nodes[i], nodes[from]
	}
	return most
}

func TestWorstAgreesWithEnumeration(t *testing.T) {
	const slack = 1e-5
	unproven := 0
	for seed := range uint64(600) {
		n := randomNetwork(rand.New(rand.NewPCG(seed, 1)))
		want := enumerate(n, slices.Clone(n.Owners), 0)
		for i, effort := range []Effort{{1000, math.MaxInt64}, {20, math.MaxInt64}, {1, 0}} {
			p, err := Worst(t.Context(), n, effort)
			if err != nil || !slices.Equal(slices.Sorted(slices.Values(p.Nodes)), slices.Sorted(slices.Values(n.Owners))) {
				t.Fatalf("seed %d: %v is no permutation of %v: %v", seed, p.Nodes, n.Owners, err)
			}
			got := busiest(n, p.Nodes)
			if got < p.Busy-slack || got > p.Ceiling+slack || p.Ceiling < want-slack || i == 0 && (p.Ceiling != p.Busy || got < want-slack) {
				t.Errorf("seed %d, %+v: %+v has %v, and enumeration finds %v", seed, effort, p, got, want)
			}
			if got < want-slack {
				unproven++
			}
		}
	}
	if unproven == 0 {
		t.Error("no search ran out of effort")
	}
}

func TestWorstStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Worst(ctx, randomNetwork(rand.New(rand.NewPCG(1, 1))), Effort{1, 1}); err == nil {
		t.Error("no error")
	}
}

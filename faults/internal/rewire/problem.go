// Package rewire chooses links between switches so that the mean distance is short: the order/degree problem.
//
// It anneals graphs with a cyclic symmetry, which have few links to choose and few sources to search from.
// Switches that fit no orbit are then spliced in, and the best graph is annealed without symmetry.
package rewire

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tritnet/tritnet/topology"
)

// Problem asks for the links between len(Degrees) switches.
type Problem struct {
	Degrees []int    // the most links that each switch may have to other switches
	Start   [][2]int // links to start from; they may break Degrees, and may be nil
	Seed    uint64
	Work    float64 // 1 is the default effort, and 0 builds a graph without improving it. It depends on no clock.
	// Sample allows an estimate of a large graph's mean, where all pairs would take seconds.
	Sample bool
}

// Result is a simple connected graph.
type Result struct {
	Links [][2]int // sorted, each with its lower end first
	Mean  float64  // hops, over ordered pairs of different switches
	// Sampled says that only some sources were searched, so Mean is an estimate.
	Sampled bool
	Margin  float64 // four standard errors of such an estimate
}

// usableDegrees checks the problem, and lowers each degree to the number of other switches.
func (p Problem) usableDegrees() ([]int, error) {
	n := len(p.Degrees)
	switch {
	case n == 0:
		return nil, errors.New("there are no switches to link")
	case n > topology.MaxSwitches:
		return nil, fmt.Errorf("%d switches are more than the limit of %d", n, topology.MaxSwitches)
	case !(p.Work >= 0) || math.IsInf(p.Work, 1):
		return nil, fmt.Errorf("the work must be a finite number from 0 up, not %v", p.Work)
	}
	degrees := make([]int, n)
	for v, d := range p.Degrees {
		if d < min(1, n-1) {
			return nil, fmt.Errorf("some switch may have %d links, so it cannot be connected", d)
		}
		degrees[v] = min(d, n-1)
	}
	switch links := sum(degrees) / 2; {
	case links < n-1:
		return nil, fmt.Errorf("%d switches need %d links to be connected, but their degrees allow only %d", n, n-1, links)
	case links > topology.MaxLinks:
		return nil, fmt.Errorf("the degrees allow %d links, more than the limit of %d", links, topology.MaxLinks)
	}
	for _, l := range p.Start {
		if min(l[0], l[1]) < 0 || max(l[0], l[1]) >= n {
			return nil, fmt.Errorf("the starting link %d-%d has an end outside switches 0 to %d", l[0], l[1], n-1)
		}
	}
	return degrees, nil
}

// Bound returns the Moore bound for switches of up to these degrees, or the reason why they cannot be linked.
func Bound(degrees []int) (float64, error) {
	usable, err := Problem{Degrees: degrees}.usableDegrees()
	if err != nil {
		return 0, err
	}
	return mooreBound(usable), nil
}

// mooreBound is the mean distance if every switch saw a tree, with the switches of highest degree nearest to it.
func mooreBound(degrees []int) float64 {
	n := len(degrees)
	sorted := slices.Sorted(slices.Values(degrees))
	onward := make([]int, n+1) // the links that lead on from so many switches, at most
	for i := range n {
		onward[i+1] = onward[i] + sorted[n-1-i] - 1
	}
	var total, hops int
	for i, d := range sorted {
		if i == 0 || d != sorted[i-1] {
			hops = 0
			for reached := 0; reached < n-1; reached = d + onward[reached] {
				hops += n - 1 - reached
			}
		}
		total += hops
	}
	return float64(total) / float64(max(1, n*(n-1)))
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

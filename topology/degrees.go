package topology

import (
	"fmt"
	"strings"
)

// DegreeCount says how many switches have so many links to other switches.
type DegreeCount struct{ Degree, Switches int }

// Degrees is a degree distribution, in ascending degree. It lists only degrees that some switch has.
type Degrees []DegreeCount

// String gives a form for a table, such as "3 of degree 4, 6 of degree 5". No spreadsheet takes it for a time.
func (ds Degrees) String() string {
	pieces := make([]string, len(ds))
	for i, d := range ds {
		pieces[i] = fmt.Sprintf("%d of degree %d", d.Switches, d.Degree)
	}
	return strings.Join(pieces, ", ")
}

// Degrees returns the degree distribution, which is never empty.
func (g *Graph) Degrees() Degrees {
	counts := make([]int, g.MaxDegree()+1)
	for v := range g.Order() {
		counts[len(g.Neighbours(v))]++
	}
	var ds Degrees
	for degree, n := range counts {
		if n > 0 {
			ds = append(ds, DegreeCount{degree, n})
		}
	}
	return ds
}

// MaxDegree returns the most links that one switch has to other switches.
func (g *Graph) MaxDegree() int {
	degree := 0
	for v := range g.Order() {
		degree = max(degree, len(g.Neighbours(v)))
	}
	return degree
}

package topology

import (
	"fmt"
	"slices"
	"strings"
)

// DegreeCount says how many switches have so many ports to other switches: one for each link, or more for a wide one.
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
	ports := g.Ports()
	counts := make([]int, slices.Max(ports)+1)
	for _, degree := range ports {
		counts[degree]++
	}
	var ds Degrees
	for degree, n := range counts {
		if n > 0 {
			ds = append(ds, DegreeCount{degree, n})
		}
	}
	return ds
}

// MaxDegree returns the most ports that one switch has to other switches.
func (g *Graph) MaxDegree() int { return int(slices.Max(g.Ports())) }

// Ports returns, by switch, its ports to other switches.
func (g *Graph) Ports() []int32 {
	ports := make([]int32, g.Order())
	for _, l := range g.links {
		ports[l.A] += int32(l.Channels())
		ports[l.B] += int32(l.Channels())
	}
	return ports
}

// Channels adds up the widths of all links.
func (g *Graph) Channels() (count int) {
	for _, l := range g.links {
		count += l.Channels()
	}
	return count
}

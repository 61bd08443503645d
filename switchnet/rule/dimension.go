package rule

import (
	"errors"
	"slices"

	"github.com/tritnet/tritnet/topology"
)

type dimensionOrder struct {
	size   []int
	wraps  bool
	places []int32 // by switch and dimension: its coordinate
}

// DimensionOrder makes the rule that corrects one coordinate after the other, x first, each the
// shorter way round. It knows of no faults.
//
// On a torus or ring, packets that will cross the link from the last switch to the first use a
// second class of virtual channels for that whole dimension. Neither class then closes the ring.
func DimensionOrder(g *topology.Graph) (Rule, error) {
	size, wraps := g.Spec().Grid()
	if size == nil {
		return nil, errors.New("it needs coordinates, which only mesh, torus, hypercube and ring topologies have")
	}
	r := &dimensionOrder{size: size, wraps: wraps && slices.Max(size) > 2}
	for v := range g.Order() {
		for _, k := range size {
			r.places, v = append(r.places, int32(v%k)), v/k
		}
	}
	return r, nil
}

func (r *dimensionOrder) place(v, dimension int) int { return int(r.places[v*len(r.size)+dimension]) }

func (r *dimensionOrder) Next(p *Packet, _ Links) int {
	d, stride := 0, 1
	for r.place(p.At, d) == r.place(p.Goal, d) {
		d, stride = d+1, stride*r.size[d]
	}
	k, at, start, goal := r.size[d], r.place(p.At, d), r.place(p.Start, d), r.place(p.Goal, d)
	step, distance := 1, goal-start
	if distance < 0 {
		step, distance = -1, -distance
	}
	if r.wraps && k > 2 && (2*distance > k || 2*distance == k && Toss(p.Salt, d, 2) == 0) {
		p.Class = 1
		return p.At + stride*((at-step+k)%k-at)
	}
	return p.At + stride*step
}

func (r *dimensionOrder) Hops(from, to int) (hops int) {
	for d, k := range r.size {
		distance := r.place(from, d) - r.place(to, d)
		if distance = max(distance, -distance); r.wraps {
			distance = min(distance, k-distance)
		}
		hops += distance
	}
	return hops
}

func (r *dimensionOrder) Classes() int {
	if r.wraps {
		return 2
	}
	return 1
}

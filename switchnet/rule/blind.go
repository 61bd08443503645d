package rule

import (
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/traverse"

	"github.com/tritnet/tritnet/topology"
)

// Blind reports whether a rule loses packets between switches that working links still join.
// It follows some packets, breaks a link or switch on the route of each, and follows it again, several times over.
// The same rule and graph always get the same answer. A yes is certain, and a no rests on that sample.
func Blind(r Rule, g *topology.Graph) bool {
	const (
		faults       = 8         // on the routes of one packet
		fewest, most = 4, 256    // packets
		work         = 1_000_000 // links that may be searched for each of those faults
	)
	for packet := range uint32(min(max(work/(1+len(g.Links())), fewest), most)) {
		d := damage{g, map[[2]int]bool{}}
		from, goal := Toss(packet, 0, g.Order()), Toss(packet, 1, g.Order())
		for fault := 0; fault <= faults && from != goal; fault++ {
			route := d.follow(r, Packet{At: from, Start: from, Goal: goal, Salt: packet, Ports: idle{}})
			if route == nil {
				if d.distances(goal)[from] > 0 {
					return true
				}
				break
			}
			hop := Toss(packet, 2+fault, len(route)-1)
			d.cut(route[hop], route[hop+1])
			if hop > 0 && packet%2 == 1 {
				for _, peer := range g.Neighbours(route[hop]) {
					d.cut(route[hop], int(peer))
				}
			}
		}
	}
	return false
}

// idle is a switch whose neighbours all have the same room.
type idle struct{}

func (idle) Credits(int) int { return 1 }

// damage is a graph with broken links. To a rule, a failed switch is one whose links are all broken.
type damage struct {
	*topology.Graph
	broken map[[2]int]bool
}

func (d damage) cut(a, b int) { d.broken[[2]int{a, b}], d.broken[[2]int{b, a}] = true, true }

func (d damage) Works(from, to int) bool {
	return d.HasEdgeBetween(int64(from), int64(to)) && !d.broken[[2]int{from, to}]
}

func (d damage) AllWork() bool { return len(d.broken) == 0 }

// distances counts the switches on a shortest working route from each to a goal. It is 0 where there is none.
func (d damage) distances(goal int) []int {
	found := make([]int, d.Order())
	search := traverse.BreadthFirst{Traverse: func(e graph.Edge) bool { return d.Works(int(e.From().ID()), int(e.To().ID())) }}
	search.Walk(d.Graph, d.Node(int64(goal)), func(v graph.Node, hops int) bool {
		found[v.ID()] = hops + 1
		return false
	})
	return found
}

// follow returns the switches that a packet passes, or nil if it does not arrive.
func (d damage) follow(r Rule, p Packet) []int {
	var distances []int
	route := []int{p.At}
	for p.At != p.Goal {
		next := r.Next(&p, d)
		if next == Shortest {
			if distances == nil {
				distances = d.distances(p.Goal)
			}
			for _, peer := range d.Neighbours(p.At) {
				if distances[peer] < distances[p.At] && d.Works(p.At, int(peer)) {
					next = int(peer)
				}
			}
		}
		if !d.Works(p.At, next) || len(route) > 2*d.Order() {
			return nil
		}
		p.At, p.Class, route = next, 0, append(route, next)
	}
	return route
}

package topology_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/graph/path"

	"github.com/tritnet/tritnet/topology"
)

func ExampleNewExcess() {
	g, err := topology.NewExcess(4)
	if err != nil {
		log.Fatal(err)
	}
	d, err := g.Distances()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d switches, degree %d, diameter %d, mean distance %.3f\n", g.Order(), g.MaxDegree(), d.Diameter, d.Mean)
	// Output: 81 switches, degree 6, diameter 4, mean distance 2.833
}

func ExampleCode_Number() {
	fmt.Println(topology.Code("1T").Number(), topology.Code("01").Number(), topology.Code("TT").Number())
	// Output: 1 1 -3
}

// A Graph goes straight into gonum's algorithms.
func ExampleNewDeBruijn() {
	g, err := topology.NewDeBruijn(2, 3)
	if err != nil {
		log.Fatal(err)
	}
	route, hops := path.DijkstraFrom(g.Node(0), g).To(5)
	fmt.Println(len(route), "switches and", hops, "hops")
	// Output: 4 switches and 3 hops
}

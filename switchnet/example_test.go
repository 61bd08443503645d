package switchnet_test

import (
	"fmt"
	"log"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// A switch fails under traffic, and the machine learns of it 50 cycles later.
func Example() {
	g, err := topology.NewExcess(3)
	if err != nil {
		log.Fatal(err)
	}
	m, err := virtualnode.Build(g, virtualnode.DefaultSpec())
	if err != nil {
		log.Fatal(err)
	}
	n, err := switchnet.New(m.Hardware(), switchnet.DefaultConfig())
	if err != nil {
		log.Fatal(err)
	}
	if err := n.Start(switchnet.Run{Traffic: switchnet.DefaultTraffic(), View: m.Serve(nil, true).View(), Cycles: 2000}); err != nil {
		log.Fatal(err)
	}
	part, err := m.Part("switch/01T")
	if err != nil {
		log.Fatal(err)
	}

	n.RunUntil(1000)
	incident := n.Change([]switchnet.Part{part}, nil)
	n.RunUntil(1050)
	n.Reroute(m.Serve(n.Failed(), true).View(), incident)
	n.RunUntil(3000)

	books := n.Tally().Traffic
	fmt.Println("dropped some:", n.Damage(incident).Dropped > 0)
	fmt.Println("delivered all:", books.Delivered == books.Generated)
	// Output:
	// dropped some: true
	// delivered all: true
}

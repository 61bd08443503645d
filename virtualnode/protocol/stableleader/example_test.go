package stableleader_test

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
	"github.com/tritnet/tritnet/virtualnode/protocol/stableleader"
)

func Example() {
	net := protocoltest.New(stableleader.Default(), protocoltest.Ring(5))
	net.Start(1)
	fmt.Println(net.Settle(50_000).Figure("leader").Text)
	net.Lose(0)
	net.Corrupt(2, 3)
	fmt.Println(net.Settle(50_000).Figure("leader").Text)
	net.Return(0)
	fmt.Println(net.Settle(50_000).Figure("leader").Text)
	// Output:
	// node 0
	// node 1
	// node 0
}

package snapshot_test

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
	"github.com/tritnet/tritnet/virtualnode/protocol/snapshot"
)

// Seven nodes begin with 1,000 each, and keep trading while the snapshots are taken.
func Example() {
	result := protocoltest.Run(snapshot.Default(), protocoltest.Excess(2), 1)
	fmt.Println(result.Figure("status").Text, "with a total of", result.Figure("total").Number)
	// Output: finished with a total of 7000
}

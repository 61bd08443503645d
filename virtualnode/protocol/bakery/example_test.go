package bakery_test

import (
	"fmt"

	"github.com/tritnet/tritnet/virtualnode/protocol/bakery"
	"github.com/tritnet/tritnet/virtualnode/protocol/protocoltest"
)

// Five nodes each pass through the critical section three times.
func Example() {
	spec := bakery.Default()
	spec.Registers, spec.Entries = bakery.Regular, 3
	result := protocoltest.Run(spec, protocoltest.Ring(5), 1)
	fmt.Println(result.Figure("status").Text, "after", result.Figure("entries").Number, "entries")
	// Output: finished after 15 entries
}

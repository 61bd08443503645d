// Package limit checks the ranges of protocols' settings.
package limit

import "github.com/tritnet/tritnet/virtualnode/protocol"

// Pause is the longest that a setting may make a node wait.
const Pause protocol.Cycle = 1_000_000

// Within returns a *protocol.KeyError unless a value is from least to most.
func Within[T protocol.Whole](key string, value, least, most T) error {
	if value < least || value > most {
		return protocol.Refuse(key, "%d is out of range; use %d to %d", value, least, most)
	}
	return nil
}

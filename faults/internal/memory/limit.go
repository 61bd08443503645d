package memory

import (
	"math"
	"os"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Limit returns the bytes that a study may take.
func Limit() int64 {
	// GOMEMLIMIT=off leaves Go's limit as if it were not set.
	if limit := debug.SetMemoryLimit(-1); limit < math.MaxInt64 || os.Getenv("GOMEMLIMIT") != "" {
		return limit
	}
	return granted()
}

var granted = sync.OnceValue(func() int64 { return shareOf(memlimit.FromSystem, memlimit.FromCgroup) })

// shareOf leaves room for a computer's other programs. A container may be allowed more than its computer has, and either may have no known limit.
func shareOf(computer, container memlimit.Provider) int64 {
	least := uint64(math.MaxInt64)
	for _, share := range []memlimit.Provider{memlimit.ApplyRatio(computer, 0.75), memlimit.ApplyRatio(container, 0.9)} {
		if bytes, err := share(); err == nil {
			least = min(least, bytes)
		}
	}
	return int64(least)
}

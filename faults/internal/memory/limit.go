package memory

import (
	"cmp"
	"math"
	"os"
	"runtime/debug"
	"strconv"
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

var granted = sync.OnceValue(func() int64 { return shareOf(memlimit.FromSystem, memlimit.FromCgroup, fromSlurm) })

// fromSlurm returns what a job was granted. Many clusters enforce that without a cgroup, by killing the job.
func fromSlurm() (uint64, error) {
	number := func(name string) uint64 {
		n, _ := strconv.ParseUint(os.Getenv(name), 10, 32) // 0 if it is not set
		return n
	}
	megabytes := cmp.Or(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU")*number("SLURM_CPUS_ON_NODE"))
	if megabytes == 0 {
		return 0, memlimit.ErrNoLimit
	}
	return megabytes << 20, nil
}

// shareOf leaves room for a computer's other programs. A container or job may be allowed more than its computer has, and either may have no known limit.
func shareOf(computer, container, job memlimit.Provider) int64 {
	least := uint64(math.MaxInt64)
	for _, share := range []memlimit.Provider{memlimit.ApplyRatio(computer, 0.75), memlimit.ApplyRatio(container, 0.9), memlimit.ApplyRatio(job, 0.9)} {
		if bytes, err := share(); err == nil {
			least = min(least, bytes)
		}
	}
	return int64(least)
}

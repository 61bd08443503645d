package memory

import (
	"math"
	"runtime/debug"
	"testing"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func TestTheLimitIsAShareOfTheSmallerOfComputerAndContainer(t *testing.T) {
	gib := func(n uint64) memlimit.Provider { return memlimit.Limit(n << 30) }
	failing := func(err error) memlimit.Provider { return func() (uint64, error) { return 0, err } }
	for name, c := range map[string]struct {
		computer, container memlimit.Provider
		want                int64
	}{
		"a small computer":           {gib(4), failing(memlimit.ErrCgroupsNotSupported), 3 << 30},
		"a large computer":           {gib(256), failing(memlimit.ErrNoLimit), 192 << 30},
		"a container":                {gib(256), gib(10), 9 << 30},
		"a container past the whole": {gib(4), gib(10), 3 << 30},
		"nothing known":              {failing(memlimit.ErrNoLimit), failing(memlimit.ErrNoCgroup), math.MaxInt64},
	} {
		if got := shareOf(c.computer, c.container, failing(memlimit.ErrNoLimit)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestTheUsersLimitWins(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	t.Setenv("GOMEMLIMIT", "")
	if all, err := memlimit.FromSystem(); err == nil && (Limit() <= 0 || uint64(Limit()) >= all) {
		t.Errorf("the limit is %d on a computer with %d bytes", Limit(), all)
	}
	t.Setenv("GOMEMLIMIT", "off")
	if got := Limit(); got != math.MaxInt64 {
		t.Errorf("got %d with no limit", got)
	}
	const huge = 1 << 50
	debug.SetMemoryLimit(huge)
	if got := Limit(); got != huge {
		t.Errorf("got %d, want %d", got, int64(huge))
	}
}

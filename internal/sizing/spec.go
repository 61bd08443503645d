package sizing

import (
	"cmp"
	"math"

	"github.com/tritnet/tritnet/internal/setting"
)

// Spec is the sizing section of the experiment file. Start from DefaultSpec.
type Spec struct {
	Terminals int     // the target, or 0 for a machine that is not sized
	MaxPorts  int     // all the links of one switch
	MaxCost   float64 // of the machine, and less in proportion if it has too few terminals; 0 for no limit
	Tolerance float64 // the largest share of the target by which a machine may miss it
}

// Limits on a Spec.
const (
	MaxTerminals = 100_000
	MaxPorts     = 256
	MaxMiss      = 0.25 // the largest Tolerance
)

// Keys of the experiment file.
const (
	KeyTerminals = "sizing.terminals"
	keyPorts     = "sizing.max_ports"
	keyCost      = "sizing.max_cost"
	keyTolerance = "sizing.tolerance"
)

// DefaultSpec returns the defaults of the experiment file. Ports always have a limit, or a few huge switches would be best in every family.
func DefaultSpec() Spec { return Spec{MaxPorts: 64, Tolerance: MaxMiss} }

// Wanted reports whether there is a target.
func (s Spec) Wanted() bool { return s.Terminals != 0 }

// Check returns a *setting.Error for a setting that is wrong for any family.
func (s Spec) Check() error {
	if !s.Wanted() {
		return nil
	}
	return cmp.Or(
		setting.CheckRange(KeyTerminals, s.Terminals, 1, MaxTerminals), setting.CheckRange(keyPorts, s.MaxPorts, 2, MaxPorts),
		setting.CheckRange(keyCost, s.MaxCost, 0, math.Inf(1)), setting.CheckRange(keyTolerance, s.Tolerance, 0, MaxMiss),
	)
}

// Miss returns how far so many terminals are above the target, as a share of it.
func (s Spec) Miss(terminals int) float64 {
	return float64(terminals-s.Terminals) / float64(s.Terminals)
}

// budget is the least MaxCost that allows a candidate. One that falls short of the target gets only its share,
// or it could buy links with the price of the processors that it lacks.
func (s Spec) budget(c *candidate) float64 {
	return c.cost * max(1, float64(s.Terminals)/float64(c.terminals))
}

func (s Spec) allows(c *candidate) bool {
	return c.ports <= s.MaxPorts && (s.MaxCost == 0 || s.budget(c) <= s.MaxCost)
}

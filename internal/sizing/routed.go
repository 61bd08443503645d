package sizing

import (
	"cmp"
	"math"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

const (
	// margin is the bound of even load that a size should reach if its routes are not measured, since some links carry more than the mean.
	margin = 1.5
	// maxRouted is the largest target for which routes are measured.
	maxRouted = 1100
	// effort, in terminals × links of the routes measured, ends the search for a cheaper size of the same merit.
	effort = 8_000_000
)

func (s Spec) byMerit(bound func(*candidate) float64) func(a, b *candidate) int {
	return func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(s.merit(b, bound(b)), s.merit(a, bound(a))), byCost(a, b))
	}
}

// best returns the winner, or nil if no size keeps to the limits. It starts from the best size with a margin,
// and measures the routes of all that could have more merit, likeliest first. Cheaper ones of equal merit are sought while the effort lasts.
func (s Spec) best(m Machine, all []*candidate) (*candidate, error) {
	next, err := s.first(m, all, s.byMerit(func(c *candidate) float64 { return min(c.bound, margin) }))
	if s.Terminals > maxRouted {
		return next, err
	}
	best, order, left, rest := next, s.byMerit((*candidate).load), effort, slices.Clone(all)
	for err == nil && next != nil {
		left -= next.terminals * next.links
		if left < 0 && next != best && s.merit(next, next.load()) <= s.merit(best, best.load()) {
			break
		}
		if err := m.route(next); err != nil {
			return nil, err
		}
		if order(next, best) < 0 {
			best = next
		}
		rest = slices.DeleteFunc(rest, func(c *candidate) bool { return c == next || order(c, best) >= 0 })
		next, err = s.first(m, rest, order)
		if next != nil && order(next, best) >= 0 {
			break
		}
	}
	return best, err
}

// route measures the bound of a healthy machine with the default network and traffic, so that an experiment's own do not change its size.
func (m Machine) route(c *candidate) error {
	if c.routed != 0 {
		return nil
	}
	g, err := c.spec.Build()
	if err != nil {
		return err
	}
	machine, err := virtualnode.Build(g, m.Nodes)
	if err != nil {
		return err
	}
	network, err := switchnet.New(machine.Hardware(), switchnet.DefaultConfig())
	if err != nil {
		return err
	}
	if err := network.Start(switchnet.Run{Traffic: switchnet.DefaultTraffic(), View: machine.Serve(nil, true).View()}); err != nil {
		return err
	}
	if bound, sent := network.Bound(math.MaxInt64); sent {
		c.routed = bound.Load
	}
	return nil
}

package faults

import (
	"math"

	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// MaxPerPort is the limit of Campaign.PerPort.
const MaxPerPort = 100

const perPortKey = "campaign.per_port"

// wear is the lives of each class of part, with the time at which they were turned into probabilities.
type wear struct {
	laws [virtualnode.Classes]lifetime.Law
	at   float64
}

func (c *Campaign) checkPerPort() error {
	if c.PerPort != 0 && c.Model.Traits().FixedCount {
		return topology.Refuse(perPortKey, "`model: %s` treats all parts alike, so this would not apply; remove it, or use probability or lifetime", c.Model)
	}
	return setting.CheckRange(perPortKey, c.PerPort, 0, MaxPerPort)
}

// growth is the factor on the chance or rate of failure of a part with so many ports.
func (c *Campaign) growth(ports int) float64 { return 1 + float64(c.PerPort*float64(ports)) }

// Chance returns the probability under ByProbability that a part with so many ports fails. A link has none.
func (c *Campaign) Chance(class virtualnode.Class, ports int) float64 {
	given, growth := ofClass(c.Probability, c.ProbabilityByKind, class), c.growth(ports)
	switch {
	case !c.canFail(class):
		return 0
	case growth == 1 || c.worn == nil:
		return min(1, given*growth)
	case c.worn.laws[class].Repaired():
		return c.worn.laws[class].Faster(growth).DownAt(c.worn.at)
	}
	return -math.Expm1(growth * math.Log1p(-given)) // the rate grows, and not the chance
}

// eachSize visits all parts in order, in runs of one class that fail alike. Without PerPort a run is a whole class.
func (p *Plan) eachSize(visit func(class virtualnode.Class, ports, parts int)) {
	h, from := p.Machine.Hardware(), 0
	portsOf := func(d int) int { return len(h.Ports(switchnet.Device(d))) }
	for class := range virtualnode.Class(virtualnode.Classes) {
		end := from + p.Machine.Count(class)
		if p.Campaign.PerPort == 0 || from >= len(h.Devices) {
			visit(class, 0, end-from)
			from = end
		}
		for d := from; d < end; d++ {
			if d+1 == end || portsOf(d+1) != portsOf(d) {
				visit(class, portsOf(d), d+1-from)
				from = d + 1
			}
		}
	}
}

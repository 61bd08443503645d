package virtualnode

import (
	"cmp"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
)

// Costs holds prices, in any one unit. It is the costs section of the experiment file.
type Costs struct {
	Link         float64
	Port         float64 // for each link end at a switch, a VNS or an inner network
	VNS          float64
	InnerNetwork float64 // the key is inner
	Switch       float64
	Processor    float64 // the key is proc
}

// MaxPrice is the highest price of one part. It keeps every sum finite.
const MaxPrice = 1e15

// DefaultCosts returns the defaults of the experiment file.
func DefaultCosts() Costs {
	return Costs{Link: 1, Port: 1, VNS: 4, InnerNetwork: 4, Switch: 10, Processor: 20}
}

// Check returns a *setting.Error for a price that cannot be used.
func (c Costs) Check() error {
	check := func(key string, price float64) error { return setting.CheckRange("costs."+key, price, 0, MaxPrice) }
	return cmp.Or(check("link", c.Link), check("port", c.Port), check("vns", c.VNS), check("inner", c.InnerNetwork),
		check("switch", c.Switch), check("proc", c.Processor))
}

// Cost returns the price of the whole machine.
func (m *Machine) Cost(c Costs) float64 {
	h := m.hardware
	ports := 0
	for d, spec := range h.Devices {
		if spec.Kind != switchnet.Processor {
			ports += len(h.Ports(switchnet.Device(d)))
		}
	}
	return times(h.Channels()/2, c.Link) + times(ports, c.Port) + times(m.Count(VNSClass), c.VNS) +
		times(h.Switches, c.Switch) + times(m.Count(ProcessorClass), c.Processor) + times(m.Count(InnerClass), c.InnerNetwork)
}

// times rounds its product, so that no compiler fuses it with a sum and changes the last digit.
func times(count int, price float64) float64 { return float64(float64(count) * price) }

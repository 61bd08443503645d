package virtualnode

import (
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
)

// Costs holds prices, in any one unit. It is the costs section of the experiment file.
type Costs struct {
	Link          float64
	Port          float64 // for each link end at a switch, a VNS or an inner network
	VNS           float64
	InnerNetwork  float64 // the key is inner
	Switch        float64
	Processor     float64 // the key is proc
	ProcessorPort float64 // for each link end at a processor; the key is proc_port
	Crosspoint    float64 // for each pair of ports of a switch, a VNS or an inner network
}

// MaxPrice is the highest price of one part. It keeps every sum finite.
const MaxPrice = 1e15

// DefaultCosts returns the defaults of the experiment file.
func DefaultCosts() Costs {
	return Costs{Link: 1, Port: 1, VNS: 4, InnerNetwork: 4, Switch: 10, Processor: 20}
}

// Price is one field of Costs, with its key.
type Price struct {
	Key   string
	Value *float64
}

// Prices lists the fields. Every cost is linear in them.
func (c *Costs) Prices() []Price {
	return []Price{
		{"costs.link", &c.Link}, {"costs.port", &c.Port}, {"costs.vns", &c.VNS}, {"costs.inner", &c.InnerNetwork},
		{"costs.switch", &c.Switch}, {"costs.proc", &c.Processor}, {"costs.proc_port", &c.ProcessorPort}, {"costs.crosspoint", &c.Crosspoint},
	}
}

// Check returns a *setting.Error for a price that cannot be used.
func (c Costs) Check() error {
	for _, p := range c.Prices() {
		if err := setting.CheckRange(p.Key, *p.Value, 0, MaxPrice); err != nil {
			return err
		}
	}
	return nil
}

// Device returns the price of a device with its ports, without their links.
func (c Costs) Device(kind switchnet.Kind, ports int) float64 {
	var b bill
	b.add(kind, ports)
	return b.total(c)
}

// Cost returns the price of the whole machine: that of each Device, and of its links.
func (m *Machine) Cost(c Costs) float64 {
	h := m.hardware
	b := bill{links: h.Channels() / 2}
	for d, spec := range h.Devices {
		b.add(spec.Kind, len(h.Ports(switchnet.Device(d))))
	}
	return b.total(c)
}

// bill counts what has a price. Whole numbers keep a total free of the order of the devices.
type bill struct {
	devices                                   byKind
	links, ports, processorPorts, crosspoints int
}

func (b *bill) add(kind switchnet.Kind, ports int) {
	b.devices[kind]++
	if kind == switchnet.Processor {
		b.processorPorts += ports
		return
	}
	b.ports += ports
	b.crosspoints += ports * (ports - 1) / 2
}

func (b *bill) total(c Costs) float64 {
	return times(b.links, c.Link) + times(b.ports, c.Port) + times(b.devices[switchnet.VNS], c.VNS) + times(b.devices[switchnet.Switch], c.Switch) +
		times(b.devices[switchnet.Processor], c.Processor) + times(b.devices[switchnet.InnerNetwork], c.InnerNetwork) +
		times(b.processorPorts, c.ProcessorPort) + times(b.crosspoints, c.Crosspoint)
}

// times rounds its product, so that no compiler fuses it with a sum and changes the last digit.
func times(count int, price float64) float64 { return float64(float64(count) * price) }

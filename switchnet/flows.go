package switchnet

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/topology"
)

// Flow is a steady stream of packets from one node to another.
type Flow struct {
	From, To topology.Node
	Rate     float64 // in proportion to the other flows
}

// MaxRate limits Flow.Rate.
const MaxRate = 1e15

const keyFlows = "traffic.flows"

// outflow holds the flows of one node. Its sources share them evenly.
type outflow struct {
	to   []Address
	sums []float64 // of the rates, up to each destination
	load float64   // of each source, at a mean load of 1
	gap  float64   // see geometric
}

// pick scales 32 random bits to a destination.
func (f *outflow) pick(random uint32) Address {
	i, _ := slices.BinarySearch(f.sums, (float64(random)+0.5)/(1<<32)*f.rate())
	return f.to[i]
}

func (f *outflow) rate() float64 {
	if len(f.sums) == 0 {
		return 0
	}
	return f.sums[len(f.sums)-1]
}

// WrittenLoad returns the Load at which each of the Flows carries its Rate in flits per cycle.
func (t Traffic) WrittenLoad(h *Hardware) (load float64) {
	for _, f := range t.Flows {
		load += f.Rate
	}
	return load / float64(len(h.Terminals))
}

// MostLoad returns the load, rounded down to four digits, at which the busiest source offers a flit in every cycle.
// It is 1 except under Flows. The traffic must pass CheckOn at some load.
func (t Traffic) MostLoad(h *Hardware) float64 {
	o := newGenerator(h)
	if o.Traffic = t; t.Pattern != Flows || o.groupFlows() != nil {
		return 1
	}
	_, most := o.busiestOutflow()
	return roundDown(most)
}

// slack lets rates that add up to a limit pass it by their rounding.
const slack = 1e-9

func roundDown(load float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(load))) - 3)
	load, _ = strconv.ParseFloat(strconv.FormatFloat(math.Floor(load*(1+slack/2)/unit)*unit, 'g', 4, 64), 64) // cannot fail
	return load
}

// groupFlows lists the flows by the node that sends them.
func (o *generator) groupFlows() error {
	o.outflows = make([]outflow, o.hardware.Addresses)
	for _, f := range o.Flows {
		from, err1 := o.address(f.From, keyFlows)
		to, err2 := o.address(f.To, keyFlows)
		if err := cmp.Or(err1, err2, setting.CheckRange(keyFlows, f.Rate, 0, MaxRate)); err != nil {
			return topology.Refuse(keyFlows, "the flow from %d to %d: %s", f.From, f.To, problem(err))
		}
		if out := &o.outflows[from]; f.Rate > 0 {
			out.to, out.sums = append(out.to, to), append(out.sums, out.rate()+f.Rate)
		}
	}
	mean := o.WrittenLoad(o.hardware)
	for a := range o.outflows {
		if out := &o.outflows[a]; mean > 0 && out.to != nil {
			out.load = out.rate() / float64(o.sourcesOf[a].len()) / mean
		}
	}
	return nil
}

// busiestOutflow returns the node whose sources offer most, and the load at which each offers a flit in every cycle.
func (o *generator) busiestOutflow() (busiest Address, load float64) {
	for a, out := range o.outflows {
		if out.load > o.outflows[busiest].load {
			busiest = Address(a)
		}
	}
	return busiest, 1 / max(o.outflows[busiest].load, 1)
}

// scaleFlows makes the flows offer the load together.
func (o *generator) scaleFlows() error {
	if err := o.groupFlows(); err != nil {
		return err
	}
	if a, most := o.busiestOutflow(); o.Load > most*(1+slack) {
		return topology.Refuse(keyFlows, "the flows from node %d come to %.4g flits per cycle for each of its terminals, which can send 1; "+
			"lower their rates, or scale all flows with a traffic.load of up to %v", o.number(int(o.sourcesOf[a].from)), o.Load/most, roundDown(most))
	}
	for a := range o.outflows {
		o.outflows[a].gap = geometric(o.Load * o.outflows[a].load / o.usual)
	}
	return nil
}

package switchnet

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/topology"
)

// Pattern names a rule for choosing destinations. A pattern maps switches to switches, by their
// indices from 0 to S-1, and a packet goes to the node that owns the switch.
type Pattern string

// The patterns.
const (
	Uniform     Pattern = "uniform"     // any switch
	Hotspot     Pattern = "hotspot"     // a share to a few nodes, and the rest as Uniform
	Transpose   Pattern = "transpose"   // a*m+b to b*m+a, where S is m squared
	Complement  Pattern = "complement"  // i to S-1-i
	Permutation Pattern = "permutation" // a fixed random partner
	Neighbour   Pattern = "neighbour"   // one further in each dimension of a mesh, torus or ring; else any linked switch
	Tornado     Pattern = "tornado"     // just under half way round in each dimension or digit
	Shuffle     Pattern = "shuffle"     // the digits of the index, rotated one place to the left
	BitReverse  Pattern = "bit-reverse" // the digits of the index in reverse
	Worst       Pattern = "worst"       // the permutation that FindWorst finds
	Flows       Pattern = "flows"       // the flows of a list, scaled to the load
	Traced      Pattern = "trace"       // the packets of a list
)

// Patterns lists the patterns.
func Patterns() []Pattern {
	return []Pattern{Uniform, Hotspot, Transpose, Complement, Permutation, Neighbour, Tornado, Shuffle, BitReverse, Worst, Flows, Traced}
}

// Traffic describes the packets that nodes offer.
type Traffic struct {
	Pattern     Pattern
	Load        float64 // flits per terminal per cycle, from 0 to 1
	PacketFlits int
	Sizes       []Size // a mix of sizes, in place of PacketFlits
	// IncludeSelf lets packets go to their own node. Without it, a source whose fixed destination is
	// its own node offers nothing.
	IncludeSelf bool

	// BurstCycles, unless 0, is the mean length of the bursts in which each source offers BurstLoad.
	// It pauses between them for so long that it offers Load on average.
	BurstCycles float64
	BurstLoad   float64

	Hotspots     []topology.Node // for Hotspot; none means node 0, or the first if there is no node 0
	HotspotShare float64

	Trace []TracePacket // for Traced, in any order
	Flows []Flow        // for Flows; see WrittenLoad
	Worst *WorstCase    // for Worst; a run needs it, and a check does not
}

// Size is one packet size of a mix.
type Size struct {
	Flits  int
	Weight float64 // how many of the packets have it, relative to the other sizes
}

// TracePacket is a row of a trace: a packet, or a long message that is cut into some; see Cutting.
type TracePacket struct {
	Cycle    Cycle
	From, To topology.Node
	Flits    int // 0 for PacketFlits
}

// DefaultTraffic returns the defaults of the experiment file.
func DefaultTraffic() Traffic {
	return Traffic{Pattern: Uniform, Load: 0.1, PacketFlits: 5, BurstLoad: 1, HotspotShare: 0.1}
}

// MeanFlits returns the mean size of generated packets.
func (t Traffic) MeanFlits() float64 {
	if len(t.Sizes) == 0 {
		return float64(t.PacketFlits)
	}
	flits, weight := 0.0, 0.0
	for _, s := range t.Sizes {
		flits += float64(float64(s.Flits) * s.Weight) // the conversion keeps processors from fusing this
		weight += s.Weight
	}
	return flits / weight
}

// Check returns a *setting.Error for the first setting that cannot be used on any machine.
func (t Traffic) Check(c Config) error {
	err := cmp.Or(
		setting.CheckChoice("traffic.pattern", t.Pattern, Patterns()...),
		setting.CheckRange("traffic.hotspot_share", t.HotspotShare, 0, 1),
	)
	if t.Pattern != Flows || !(t.Load > 1) { // CheckOn says which node's flows are too much
		err = cmp.Or(err, setting.CheckRange("traffic.load", t.Load, 0, 1))
	}
	if len(t.Sizes) == 0 {
		err = cmp.Or(err, c.CheckFlits("traffic.packet_flits", t.PacketFlits))
	}
	for _, s := range t.Sizes {
		if err = cmp.Or(err, c.CheckFlits("traffic.packet_flits", s.Flits)); err == nil && !(s.Weight > 0 && s.Weight <= 1e15) {
			err = topology.Refuse("traffic.packet_flits", "the weight of size %d is %v; use a positive number up to 1e15", s.Flits, s.Weight)
		}
	}
	if t.BurstCycles != 0 && t.Pattern == Flows {
		return topology.Refuse("traffic.burst_cycles", "flows are steady; remove this key, or use a trace")
	}
	if t.BurstCycles != 0 {
		err = cmp.Or(err, setting.CheckRange("traffic.burst_cycles", t.BurstCycles, 1, float64(MaxCycle)))
		if err == nil && !(t.BurstLoad > 0 && t.BurstLoad >= t.Load && t.BurstLoad <= 1) {
			err = topology.Refuse("traffic.burst_load", "bursts at %v cannot give a mean load of %v; use a value from the load to 1", t.BurstLoad, t.Load)
		}
	}
	return err
}

// CheckOn returns a *setting.Error for the first setting that cannot be used on this hardware.
func (t Traffic) CheckOn(h *Hardware, c Config) error {
	return newGenerator(h).prepare(t, c, 0)
}

// Silent counts the terminals that offer nothing because the pattern leaves them only their own node.
// The traffic must pass CheckOn.
func (t Traffic) Silent(h *Hardware, c Config, seed uint64) (count int) {
	o := newGenerator(h)
	if err := o.prepare(t, c, seed); err != nil {
		panic(fmt.Sprint("switchnet: ", err))
	}
	for i := range o.owners {
		if t.Pattern != Traced && t.Pattern != Flows && o.silent(int32(i)) {
			count++
		}
	}
	return count
}

// geometric returns the scale that turns an exponential variate, rounded down, into the number of
// failures before a success of this chance.
func geometric(chance float64) float64 { return -1 / math.Log1p(-min(chance, 1)) }

// Package memory estimates the memory of a study before any is taken, and refuses one that would not fit.
package memory

import (
	"cmp"
	"math"
	"slices"

	"github.com/tritnet/tritnet/internal/goal"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Demand is what takes memory in a command's work on one experiment.
type Demand struct {
	Emulation    bool
	RandomFaults bool // the emulation draws those of the campaign
	Protocols    bool // whether they run even without emulation
	Cells        int  // in the tables of the result
	Variants     int  // further machines of about the same size
}

// Point is the part of an experiment that decides its memory.
type Point struct {
	Demand
	Extent    virtualnode.Extent
	Network   *switchnet.Config
	Traffic   *switchnet.Traffic
	Protocols []protocol.Spec
	Schedule  *goal.Schedule
	// Neighbours bounds the ordered pairs of neighbouring nodes, once the machine is built.
	Neighbours int64
	Cycles     switchnet.Cycle // in which traffic is offered
	AnyLoad    bool            // a search for saturation or a workload decides the load
	Ranks      int             // of a workload
	Messages   float64         // that those have under way
	// LateFaults is about the most parts that fail or are repaired after cycle 0 in one emulation.
	LateFaults float64
	Faults     float64 // those, and the ones of cycle 0
	Standbys   float64 // bounds the roles of processors as backups
	Graph      topology.Spec

	tracedFlits float64
}

// Bytes of memory at the peak, rounded up from measurements.
const (
	perLink        = 100 // of a machine, and again for each worker
	perDevice      = 120
	perNode        = 500
	perPoint       = 8 << 10
	perCell        = 150 // with its text in the output
	perPort        = 150 // of an emulated network
	perBuffer      = 50
	perPacket      = 160 // that the buffers have room for, on average, since they never all fill
	perNeighbour   = 16  // in the lists that are made for any protocol
	perMember      = 300 // device of a machine that recovers by itself
	perControlPort = 150 // with the control packets that are on their way
	perParked      = 400 // packet that waits for a recovery, and is then sent with all the others
	perTraced      = 40  // packet of a trace, and again for each worker
	perRank        = 1500
	perMessage     = 400
)

// use is memory for one purpose, and how to need less.
type use struct {
	bytes           float64
	key, what, less string
}

func total(uses []use) (bytes float64) {
	for _, u := range uses {
		bytes += u.bytes
	}
	return bytes
}

// Budget adds up the memory of a study before any is taken.
type Budget struct {
	limit                                float64
	machines, results, traced, scheduled float64
	traces                               map[*switchnet.TracePacket]float64 // their flits, by their first rows
	flows                                map[*switchnet.Flow]bool
	schedules                            map[*goal.Schedule]bool
	worker                               []use // for the most demanding experiment
}

// NewBudget returns an empty budget with a limit in bytes.
func NewBudget(limit int64) *Budget {
	return &Budget{limit: float64(limit), traces: map[*switchnet.TracePacket]float64{}, flows: map[*switchnet.Flow]bool{}, schedules: map[*goal.Schedule]bool{}}
}

// Peak returns the bytes of the study with one worker.
func (b *Budget) Peak() float64 { return b.limit - b.room() + total(b.worker) }

// Workers returns how many workers fit within the limit.
func (b *Budget) Workers() int { return int(min(b.room()/total(b.worker), math.MaxInt32)) }

func machineBytes(x virtualnode.Extent) float64 {
	return perLink*float64(x.Links) + perDevice*float64(x.Devices) + perNode*float64(x.Nodes)
}

// addTrace counts a trace if it is new, and returns its flits.
func (b *Budget) addTrace(trace []switchnet.TracePacket) float64 {
	flits, known := b.traces[&trace[0]]
	if !known {
		for _, row := range trace {
			flits += float64(row.Flits)
		}
		b.traces[&trace[0]] = flits
		b.traced += perTraced * float64(len(trace))
	}
	return flits
}

// Add counts so many points like one, and their machine if it is new. It refuses to pass the limit.
func (b *Budget) Add(p Point, points int, isNew bool) error {
	d, x := p.Demand, p.Extent
	if isNew {
		b.machines += float64(1+d.Variants) * machineBytes(x)
	}
	b.results += float64(points) * (perPoint*float64(1+d.Variants) + perCell*float64(d.Cells))
	if trace := p.Traffic.Trace; len(trace) > 0 {
		p.tracedFlits = b.addTrace(trace)
	}
	if flows := p.Traffic.Flows; len(flows) > 0 && !b.flows[&flows[0]] {
		b.flows[&flows[0]] = true
		b.traced += perTraced * float64(len(flows))
	}
	worker := []use{{machineBytes(x), "topology", "working on the machine", "use a smaller one"}}
	if s := p.Schedule; s != nil {
		shared, each := s.Memory()
		if !b.schedules[s] {
			b.schedules[s] = true
			b.scheduled += float64(shared)
		}
		worker = append(worker, use{float64(each) + perMessage*float64(s.Burst()), "workload.path", "the schedule's run and its first messages", "use a smaller one"})
	}
	if d.Emulation {
		if err := p.Network.CheckBuffers(x.Links); err != nil {
			return err
		}
		worker = append(worker, p.emulationUses()...)
	}
	worker = append(worker, use{perNeighbour * float64(p.Neighbours), "protocols", "the lists of neighbouring nodes", "use a machine with fewer nodes"})
	for _, s := range p.Protocols {
		if d.Emulation || d.Protocols {
			bytes := protocol.Memory(s, x.Nodes) + protocol.CrowdMemory(s, x.Nodes, p.Neighbours)
			worker = append(worker, use{bytes, "protocols." + s.Kind(), "this protocol", "use a machine with fewer nodes"})
		}
	}
	if total(worker) > total(b.worker) {
		b.worker = worker
	}
	if b.room() >= total(b.worker) {
		return nil
	}
	uses := append([]use{
		{b.machines, "topology", "the machines", "use smaller ones, or split the sweep"},
		{b.results, "sweep", "the tables of the result", "split the sweep, or ask for fewer rows"},
		{b.traced, "traffic", "the traces", "split the sweep"},
		{b.scheduled, "workload.path", "the schedules", "use a shorter one, or split the sweep"},
	}, b.worker...)
	most := slices.MaxFunc(uses, func(a, b use) int { return cmp.Compare(a.bytes, b.bytes) })
	return topology.Refuse(most.key, "this may need more than the limit of %.3g GiB of memory, mostly for %s; %s. The limit follows the computer or its container, unless GOMEMLIMIT sets it, as in GOMEMLIMIT=60GiB",
		b.limit/(1<<30), most.what, most.less)
}

// room returns the bytes that are left for the workers.
func (b *Budget) room() float64 { return b.limit - b.machines - b.results - b.traced - b.scheduled }

func (p Point) emulationUses() []use {
	x := p.Extent
	ports := 2 * float64(x.Links)
	buffers := ports * float64(p.Network.VirtualChannels)
	routes, sharedRoutes := p.routeBytes()
	const perPassage = 32 // under a routing that follows a rule
	passages := 0.0
	if p.Network.Routing.FollowsRule() {
		passages = perPassage * float64(x.Passages)
	}
	worst := 0.0
	if p.Traffic.Pattern == switchnet.Worst { // it takes a second network, and the loads of pairs on each port
		worst = perPort*ports + perBuffer*buffers + routes + sharedRoutes + min(2*switchnet.WorstBytes, ports*float64(x.Processors)*float64(x.Nodes))
	}
	control, parked := 0.0, 0.0
	if p.Network.Recovery == switchnet.Distributed && p.LateFaults > 0 { // old and new routes coexist
		control, parked = routes+passages+perMember*float64(x.Devices)+perControlPort*ports, perParked*p.mostParked()
	}
	return []use{
		{perRank*float64(p.Ranks) + perMessage*p.Messages, "workload", "its ranks and their messages", "use fewer iterations or a smaller machine"},
		{control, "network.recovery", "the recovery, with its second set of routes", "use recovery: instant, or a smaller machine"},
		{parked, "network.route_cycles", "packets that wait for new routes", "use fewer cycles, a lower load or recovery: instant"},
		{worst, "traffic.pattern", "the search for the worst permutation", "use a smaller machine"},
		{passages, "network.routing", "the ways from processors to switches, which this routing stores", "use routing: tunnel, or smaller nodes"},
		{routes + sharedRoutes, "topology", "the routes", "use a smaller machine"},
		{perPort*ports + perBuffer*buffers, "network.virtual_channels", "the network", "use fewer, or a smaller machine"},
		{p.carriedRouteBytes(buffers), "network.routing", "the long routes of the packets under way", "use routing: dimension-order, a lower load or a shorter run"},
		{perPacket*p.mostPackets(buffers) + perTraced*float64(len(p.Traffic.Trace)+len(p.Traffic.Flows)),
			"network.buffer_flits", "packets, should the buffers fill", "use smaller or fewer buffers, a shorter run or a smaller machine"},
	}
}

// mostPackets bounds the traffic under way by what is offered, and by what the buffers hold.
func (p Point) mostPackets(buffers float64) float64 {
	offered := p.offered(float64(p.Cycles))
	// A campaign's traffic runs on until the machine has recovered, which a jam puts off.
	if (p.AnyLoad || p.RandomFaults && p.LateFaults > 0) && p.Traffic.Pattern != switchnet.Traced {
		offered = math.Inf(1)
	}
	return min(offered, buffers*float64(max(p.Network.BufferFlits/p.smallestPacket(), 1)))
}

// mostParked estimates the packets that meet a fault before the routes avoid it, as if none found a detour.
func (p Point) mostParked() float64 {
	x := p.Extent
	passed := 4 * math.Log2(1+float64(x.Switches)) // parts on a packet's way, doubled since some carry more than others
	return min(1, p.LateFaults*passed/float64(x.Devices+x.Links)) * p.offered(min(p.trafficCycles(), p.LateFaults*p.recoveryCycles()))
}

// recoveryCycles estimates how long devices need to recover by themselves.
func (p Point) recoveryCycles() float64 {
	const agreeing = 2000 // cycles, beside those of computing
	computing := float64(p.Network.RouteCycles)
	if p.Network.RouteCycles == switchnet.Auto {
		computing = float64(p.Extent.Links)
	}
	return agreeing + max(computing, float64(p.Network.LeaseCycles))
}

// trafficCycles estimates those in which traffic is offered. A campaign's runs on until the machine has recovered.
func (p Point) trafficCycles() float64 {
	if p.RandomFaults && p.LateFaults > 0 && p.Network.Recovery == switchnet.Distributed {
		return float64(p.Cycles) + p.recoveryCycles()
	}
	return float64(p.Cycles)
}

// offered bounds the packets that are created in some cycles.
func (p Point) offered(cycles float64) float64 {
	load := p.Traffic.Load
	switch {
	case p.Traffic.Pattern == switchnet.Traced:
		// The packets of a long message are made only as its source sends them.
		return max(float64(len(p.Traffic.Trace)), min(p.tracedFlits, float64(p.Extent.Processors)*cycles)/float64(max(1, p.Network.BulkFlits())))
	case p.AnyLoad:
		load = 1
	}
	return load * float64(p.Extent.Processors) * cycles / float64(p.smallestPacket())
}

func (p Point) smallestPacket() int {
	t := p.Traffic
	switch {
	case t.Pattern == switchnet.Traced:
		return 1
	case len(t.Sizes) > 0:
		return max(1, slices.MinFunc(t.Sizes, func(a, b switchnet.Size) int { return cmp.Compare(a.Flits, b.Flits) }).Flits)
	}
	return max(1, t.PacketFlits)
}

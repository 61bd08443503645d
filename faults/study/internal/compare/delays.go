package compare

import (
	"context"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// delay is a key that latency depends on. Routes and queues change with it, so short runs measure its effect.
type delay struct {
	key         string
	field       func(*switchnet.Config) *switchnet.Cycle
	least, most switchnet.Cycle
	// slows reports whether it applies to a device with so many ports.
	slows func(d switchnet.DeviceSpec, ports int) bool
}

// Traffic never passes an inner network, so its delay is not among these.
var delays = [...]delay{
	{"network.link_cycles", func(c *switchnet.Config) *switchnet.Cycle { return &c.LinkCycles }, 1, switchnet.MaxHopCycles, anyDevice},
	{"network.switch_cycles", func(c *switchnet.Config) *switchnet.Cycle { return &c.SwitchCycles }, 0, switchnet.MaxHopCycles, anyDevice},
	{"network.vns_cycles", func(c *switchnet.Config) *switchnet.Cycle { return &c.VNSCycles }, 0, switchnet.MaxHopCycles, relaying(switchnet.VNS)},
	{"network.processor_cycles", func(c *switchnet.Config) *switchnet.Cycle { return &c.ProcessorCycles }, 0, switchnet.MaxHopCycles, relaying(switchnet.Processor)},
	{"network.cycles_per_doubling", func(c *switchnet.Config) *switchnet.Cycle { return &c.CyclesPerDoubling }, 0, switchnet.MaxDoublingCycles, largeCrossbar},
}

func anyDevice(switchnet.DeviceSpec, int) bool { return true }

func relaying(kind switchnet.Kind) func(switchnet.DeviceSpec, int) bool {
	return func(d switchnet.DeviceSpec, _ int) bool { return d.Kind == kind && d.Relay }
}

func largeCrossbar(d switchnet.DeviceSpec, ports int) bool {
	return d.Kind != switchnet.Processor && d.Forwards() && switchnet.Doublings(ports) > 0
}

func (k delay) appliesTo(m *virtualnode.Machine) bool {
	h := m.Hardware()
	for d, spec := range h.Devices {
		if k.slows(spec, len(h.Ports(switchnet.Device(d)))) {
			return true
		}
	}
	return false
}

// values lists those to try below and above the assumed one, from the nearest on.
func (k delay) values(assumed switchnet.Cycle) (down, up []switchnet.Cycle) {
	if assumed/2 > k.least {
		down = append(down, assumed/2)
	}
	if assumed > k.least {
		down = append(down, k.least)
	}
	for _, steps := range []switchnet.Cycle{1, 3, 9} {
		if value := assumed + steps*max(1, assumed/4); value <= k.most {
			up = append(up, value)
		}
	}
	return down, up
}

// triesDelays reports whether the group's latencies are measured with other delays too. They need steady traffic at a given load.
func (g *Group) triesDelays() bool {
	return len(g.Designs) > 1 && !slices.ContainsFunc(g.Designs, func(d *Design) bool { return !atGivenLoad(d.Plan) })
}

func (g *Group) sharesDelay(k delay) bool {
	return g.triesDelays() && g.shared(func(d *Design) float64 { return float64(*k.field(&d.Plan.Network)) })
}

// delayJobs returns the jobs that fill in the design's slowed.
func (g *Group) delayJobs(d *Design, c *checkpoint.Checkpoint) (jobs []schedule.Job) {
	for i, k := range delays {
		if !g.sharesDelay(k) || !k.appliesTo(d.Plan.Machine) {
			continue
		}
		jobs = append(jobs, schedule.Job{Plan: d.Plan, Do: func(ctx context.Context, e *faults.Emulator) error {
			task := checkpoint.Task{Point: d.Point, Name: "runs with other delays", Inputs: k.key}
			latencies, err := checkpoint.Do(ctx, c, task, func() (map[switchnet.Cycle]table.Estimate, error) { return k.measure(ctx, e, d.Plan) })
			if latencies != nil {
				d.slowed[i] = *latencies
			}
			return err
		}})
	}
	return jobs
}

// measure gives the latency at each of the values, on the machine as its script leaves it.
func (k delay) measure(ctx context.Context, e *faults.Emulator, p *faults.Plan) (map[switchnet.Cycle]table.Estimate, error) {
	const packets, fewestCycles = 2000, 2000
	short := *p.AfterScript()
	if len(p.Protocols) == 0 { // one may start late
		enough := packets * p.Traffic.MeanFlits() / (p.Traffic.Load * float64(len(p.Machine.Hardware().Terminals)))
		short.Run.Cycles = switchnet.Cycle(min(float64(p.Run.Cycles), max(enough, fewestCycles)))
	}
	latencies := map[switchnet.Cycle]table.Estimate{}
	for _, value := range slices.Concat(k.values(*k.field(&p.Network))) {
		q := short
		*k.field(&q.Network) = value
		r, err := e.Run(ctx, &q, faults.Record{Figures: true})
		if err != nil {
			return nil, err
		}
		latencies[value] = *bounded(new(r.Figures(&q).Delays[switchnet.Latency].Mean), r.Outcome() == "saturated")
	}
	return latencies, nil
}

// delays lists those that some design has.
func (g *Group) delays() (all []assumption) {
	for k, key := range delays {
		if !slices.ContainsFunc(g.Designs, func(d *Design) bool { return d.slowed[k] != nil }) {
			continue
		}
		assumed := *key.field(&g.Designs[0].Plan.Network)
		latency := func(d *Design, value float64) table.Estimate {
			if e, measured := d.slowed[k][switchnet.Cycle(value)]; measured {
				return e
			}
			return OrNaN(d.latency())
		}
		down, up := key.values(assumed)
		number := func(c switchnet.Cycle) float64 { return float64(c) }
		all = append(all, assumption{key.key, float64(assumed), lists.Map(down, number), lists.Map(up, number), true, func(i, j int, value float64) table.Estimate {
			if g.Designs[j].LosesPackets && !g.Designs[i].LosesPackets { // no delay makes up for that
				return stats.Exactly(1)
			}
			return unpairedDifference(latency(g.Designs[j], value), latency(g.Designs[i], value))
		}})
	}
	return all
}

package compare

import (
	"context"
	"fmt"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
	"github.com/tritnet/tritnet/faults/study/internal/schedule"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// Traffic is the result of a run of the machine as its scripted faults leave it. A figure that was not measured is nil.
type Traffic struct {
	Load                      float64
	Outcome                   string
	LosesPackets              bool
	Latency, Delivered, Relay *table.Estimate
	Bound                     *switchnet.Bound
	TrafficNotes              []virtualnode.Note
	Protocols                 []protocol.Result
}

// Saturation is the result of a saturation search with the scripted faults.
type Saturation struct {
	Limit, Throughput *table.Estimate
	SearchNotes       []virtualnode.Note
}

// HasTraffic reports whether a plan sends any traffic.
func HasTraffic(p *faults.Plan) bool {
	return p.FindSaturation || p.Traffic.Load > 0 || p.Traffic.Pattern == switchnet.Traced
}

// IsEmulated reports whether a comparison emulates a plan, besides running its structural trials.
func IsEmulated(p *faults.Plan) bool { return HasTraffic(p) || len(p.Protocols) > 0 || p.HasWorkload() }

// TrafficJobs returns the jobs that fill in Traffic and Saturation, as `run` would at the plan's load and in a search.
func (d *Design) TrafficJobs(c *checkpoint.Checkpoint) []schedule.Job {
	type figures struct {
		traffic    Traffic
		saturation Saturation
	}
	emulate := func(p *faults.Plan) schedule.Job {
		task := checkpoint.Task{Point: d.Point, Name: "a run", Inputs: fmt.Sprint(p.FindSaturation)}
		return schedule.Job{Plan: p, Do: func(ctx context.Context, e *faults.Emulator) error {
			f, err := checkpoint.Do(ctx, c, task, func() (f figures, _ error) {
				if p != d.Plan {
					found, err := e.Search(ctx, p)
					if err == nil {
						f.saturation = saturationOf(p, found)
					}
					return f, err
				}
				r, err := e.Run(ctx, p, faults.Record{Figures: true, Bound: true})
				if err == nil {
					f.traffic, err = damagedTraffic(ctx, e, p, r)
				}
				if err == nil && p.FindSaturation {
					f.saturation = saturationOf(p, r.Saturation)
				}
				return f, err
			})
			if f != nil && p == d.Plan {
				d.Traffic = f.traffic
			}
			if f != nil && p.FindSaturation {
				d.Saturation = f.saturation
			}
			return err
		}}
	}
	if !atGivenLoad(d.Plan) {
		return []schedule.Job{emulate(d.Plan)}
	}
	search := *d.Plan
	search.FindSaturation, search.Traffic.Load = true, 0
	return []schedule.Job{emulate(d.Plan), emulate(&search)}
}

// damagedTraffic describes a run. If a scripted fault comes after the start, a second run gives the traffic of the machine that the script leaves,
// since the first one's is partly that of the healthy machine.
func damagedTraffic(ctx context.Context, e *faults.Emulator, p *faults.Plan, r *faults.Result) (Traffic, error) {
	if !r.Phased {
		return trafficOf(p, r), nil
	}
	after := p.AfterScript()
	after.FindSaturation, after.Traffic.Load = false, r.Load
	damaged, err := e.Run(ctx, after, faults.Record{Figures: true, Bound: true})
	if err != nil {
		return Traffic{}, err
	}
	damaged.Protocols, damaged.Saturation, damaged.Job = r.Protocols, r.Saturation, r.Job
	return trafficOf(p, damaged), nil
}

func trafficOf(p *faults.Plan, r *faults.Result) Traffic {
	if !HasTraffic(p) {
		return Traffic{Protocols: r.Protocols, TrafficNotes: r.Notes(p)}
	}
	// One run gives a share no interval, unless it is all or none.
	share := func(part, whole float64) *table.Estimate {
		if part == 0 || part == whole {
			return new(stats.Exactly(part / whole))
		}
		return new(stats.Alone(part / whole))
	}
	damaged := &r.Phases[faults.Damaged]
	return Traffic{
		LosesPackets: r.Total.Traffic.LostTotal() > 0,
		Load:         r.Load, Outcome: r.Outcome(), TrafficNotes: r.Notes(p), Protocols: r.Protocols, Bound: r.Bound,
		Latency:   new(r.Figures(p).Delays[switchnet.Latency].Mean),
		Delivered: share(float64(damaged.Delivered), float64(damaged.Due)),
		Relay:     share(float64(r.RelayCycles), p.ProcessorCycles(r.MeasuredCycles)),
	}
}

// saturationOf counts only the packets that arrive as throughput, or losing a node would raise it.
func saturationOf(p *faults.Plan, s *faults.Saturation) Saturation {
	load, kept := s.Load, s.Delivered()
	return Saturation{&load, &table.Estimate{Value: kept * load.Value, Low: kept * load.Low, High: kept * load.High}, s.Notes(p)}
}

// atGivenLoad reports whether a plan has steady traffic, at a load that the experiment names.
func atGivenLoad(p *faults.Plan) bool {
	return HasTraffic(p) && !p.FindSaturation && !p.HasWorkload() && p.Traffic.Pattern != switchnet.Traced
}

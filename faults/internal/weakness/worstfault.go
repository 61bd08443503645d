package weakness

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/aggregate"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// WorstFault is the part whose failure, on top of the script's, was found to leave the least throughput.
type WorstFault struct {
	Part switchnet.Part
	// Throughput is that at saturation. It is 0 if the machine fails or loses packets, since the loss of a node can remove the bottleneck.
	Throughput table.Estimate
	// Screened is the share of the parts that were considered. The others could be worse.
	Screened float64
}

// fatalFault returns the first part that can fail and is fatal by itself, or nil.
func fatalFault(ctx context.Context, p *faults.Plan) *WorstFault {
	system := p.System()
	tester := cuts.NewTester(&system)
	for parts := range slices.Chunk(workingParts(p), virtualnode.Lanes) {
		if ctx.Err() != nil {
			break
		}
		tester.Clear()
		for lane, part := range parts {
			tester.Strike(cuts.Cause(part), 1<<lane)
		}
		lanes := uint64(1)<<len(parts) - 1
		if fatal := lanes &^ tester.SurvivorsAmong(lanes); fatal != 0 {
			return &WorstFault{parts[bits.TrailingZeros64(fatal)], stats.Exactly(0), 1}
		}
	}
	return nil
}

// workingParts lists those that can fail at random, and that the script leaves.
func workingParts(p *faults.Plan) []switchnet.Part {
	return slices.DeleteFunc(p.FallibleParts(), p.ScriptedFailures().Has)
}

// FindWorstFault screens the parts by the throughput bound that each leaves, for about so many steps. It then searches for the
// saturation load with the worst failed, and with the worst of other kinds while the plan's MostSteps last. It is nil if no part can fail.
func FindWorstFault(ctx context.Context, e *faults.Emulator, p *faults.Plan, steps float64) (*WorstFault, error) {
	const (
		mostSearches = 4
		leastShare   = 0.7 // of its bound, that a network is taken to carry
	)
	parts := workingParts(p)
	if fatal := fatalFault(ctx, p); fatal != nil || len(parts) == 0 {
		return fatal, ctx.Err()
	}
	suspects, screened, err := screen(ctx, e, p, parts, steps)
	if err != nil {
		return nil, err
	}
	var worst *WorstFault
	left, last := p.MostSteps, 0.0
	for _, s := range suspects[:min(len(suspects), mostSearches)] {
		if worst != nil && (left < last || leastShare*s.bound > worst.Throughput.High) {
			break
		}
		found, err := e.SaturationWithout(ctx, p, s.part)
		if err != nil {
			return nil, err
		}
		last = found.Steps(p)
		left -= last
		if t := lossless(found); worst == nil || t.Low+t.High < worst.Throughput.Low+worst.Throughput.High {
			worst = &WorstFault{s.part, t, float64(screened) / float64(len(parts))}
		}
	}
	return worst, nil
}

// lossless returns the throughput of a machine that survives. It has no value if no probe sustained its load.
func lossless(found *faults.Saturation) table.Estimate {
	sample := aggregate.Sample{Survives: true, Limit: aggregate.LimitOf(found)}
	l := sample.Lossless()
	if l.Unresolved {
		return table.Estimate{Value: math.NaN(), High: l.Most}
	}
	return table.Estimate{Value: l.Throughput, Low: l.Throughput, High: l.Most}
}

// suspect is the part of some kind whose failure leaves the lowest bound.
type suspect struct {
	part  switchnet.Part
	bound float64
}

// screen takes a part of each kind in turn until the steps are spent, and counts them. The lowest bound comes first.
func screen(ctx context.Context, e *faults.Emulator, p *faults.Plan, parts []switchnet.Part, steps float64) (suspects []suspect, screened int, _ error) {
	kinds, most := byKind(p.Machine, parts), min(len(parts), int(1+steps/p.BoundSteps()))
	for turn := 0; screened < most; turn++ {
		for i, kind := range kinds {
			if turn >= len(kind) || screened == most {
				continue
			}
			bound, err := e.BoundWithout(ctx, p, kind[turn])
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, 0, err
			}
			screened++
			if s := (suspect{kind[turn], bound}); turn == 0 {
				suspects = append(suspects, s)
			} else if bound < suspects[i].bound {
				suspects[i] = s
			}
		}
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.bound, b.bound) })
	return suspects, screened, nil
}

// byKind groups parts that look alike: devices by their class, their ports and the shape of their node, and links by their ends.
// Devices come before links, since a device takes its links with it.
func byKind(m *virtualnode.Machine, parts []switchnet.Part) (kinds [][]switchnet.Part) {
	type look struct {
		class                       virtualnode.Class
		layout                      virtualnode.Layout
		ports, switches, processors int
	}
	h := m.Hardware()
	lookOf := func(d switchnet.Device) look {
		l := look{class: m.Class(switchnet.Part(d)), ports: len(h.Ports(d))}
		if a := h.Devices[d].Address; a != switchnet.NoAddress {
			n := &m.Nodes()[a]
			l.layout, l.switches, l.processors = n.Layout, len(n.Switches), len(n.Processors)
		}
		return l
	}
	places := map[[2]look]int{}
	for _, part := range parts {
		var key [2]look
		if link, isLink := h.PartLink(part); isLink {
			key = [2]look{lookOf(h.Links[link].A), lookOf(h.Links[link].B)}
		} else {
			key[0] = lookOf(switchnet.Device(part))
		}
		if _, known := places[key]; !known {
			places[key], kinds = len(kinds), append(kinds, nil)
		}
		kinds[places[key]] = append(kinds[places[key]], part)
	}
	return kinds
}

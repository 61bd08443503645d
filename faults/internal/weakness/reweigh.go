package weakness

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Failures is a fair sample of the ways in which a machine fails. Weighing each by how much likelier it
// would be tells the failure probability under other chances, without further trials.
type Failures struct {
	sizes  []size
	count  int
	faults []byte  // by failure and size: how many parts are down, as varints, since a sweep keeps many samples
	missed float64 // the share of all failures that could not be drawn, at most
}

// size is the parts of one class with equally many ports. They fail alike under any campaign.
type size struct {
	class        virtualnode.Class
	ports, parts int
}

// DrawFailures samples the failures of a campaign whose model is Independent: those of its first trials or, if they are rare, of its fatal sets.
func DrawFailures(ctx context.Context, p *faults.Plan) (Failures, error) {
	const (
		fewest, most = 256, 4096
		scanned      = 1e7 // causes, over all failures
		work         = 1e9
		precision    = 0.02
	)
	e, err := faults.NewEvaluator(p)
	if err != nil {
		return Failures{}, err
	}
	var f Failures
	sizeOf, wanted := f.sortParts(p.Machine), min(max(scanned/p.Causes(), fewest), most)
	down := make([]int32, len(f.sizes))
	keep := func(causes []cuts.Cause) {
		clear(down)
		for _, c := range causes {
			if int(c) < len(sizeOf) { // the chance of a group never changes
				down[sizeOf[c]]++
			}
		}
		f.faults, f.count = appendCounts(f.faults, down), f.count+1
	}
	blocks := min(p.Campaign.Trials, p.TrialsFor(work))/sample.BlockTrials + 1
	block := int64(0)
	drawUntil := func(end int64) {
		for ; block < end && f.count < wanted && ctx.Err() == nil; block++ {
			happened := e.Sampler().Block(block)
			cuts.EachLane(happened, ^e.Survivors(happened), keep)
		}
	}
	const pilot = 16 // times fewer blocks tell whether all of them would give enough
	drawUntil(blocks / pilot)
	if pilot*f.count < wanted/4 {
		rare := cuts.Probability(ctx, p.System(), precision, p.Seed, quickSearch/2)
		if rare.Sets > 0 && rare.Missed < rare.Value/(1+float64(f.count)) {
			f.faults, f.count, f.missed = nil, 0, rare.Missed/rare.Value
			for draws := 0; draws < 4*wanted && f.count < wanted; draws += sample.BlockTrials {
				rare.Draw(keep)
			}
			return f, nil
		}
	}
	drawUntil(blocks)
	return f, nil
}

func appendCounts(b []byte, counts []int32) []byte {
	for _, n := range counts {
		b = binary.AppendUvarint(b, uint64(n))
	}
	return b
}

// sortParts fills in the sizes, and returns that of each part.
func (f *Failures) sortParts(m *virtualnode.Machine) []int32 {
	h, index := m.Hardware(), map[size]int32{}
	sizeOf := make([]int32, h.Parts())
	for part := range sizeOf {
		s := size{class: m.Class(switchnet.Part(part))}
		if part < len(h.Devices) {
			s.ports = len(h.Ports(switchnet.Device(part)))
		}
		at, known := index[s]
		if !known {
			at = int32(len(f.sizes))
			index[s], f.sizes = at, append(f.sizes, s)
		}
		sizeOf[part] = at
		f.sizes[at].parts++
	}
	return sizeOf
}

// Response is Failures as one assumption sees them.
type Response struct {
	assumption faults.Assumption
	monotone   bool
	missed     float64
	sizes      []size    // that it changes; those that it changes alike are one
	chances    []float64 // by size, as assumed
	patterns   []pattern
	failures   float64
}

// pattern is the failures that have the same number of faults in each size.
type pattern struct {
	faults   []int32
	failures float64
}

// Response prepares for one of the assumptions of the plan that the failures came from.
func (f *Failures) Response(p *faults.Plan, a faults.Assumption) *Response {
	r := &Response{assumption: a, monotone: p.Monotone(), missed: f.missed, failures: float64(f.count)}
	other := a.With(a.Value / 2)
	if a.Value == 0 {
		other = a.With(1e-3)
	}
	into, index := make([]int, len(f.sizes)), map[[2]float64]int{}
	for i, s := range f.sizes {
		chances := [2]float64{p.Campaign.Chance(s.class, s.ports), other.Chance(s.class, s.ports)}
		into[i] = -1
		if chances[0] == chances[1] && chances[0] < 1 {
			continue
		}
		at, known := index[chances]
		if !known {
			at = len(r.sizes)
			index[chances], r.sizes, r.chances = at, append(r.sizes, size{class: s.class, ports: s.ports}), append(r.chances, chances[0])
		}
		into[i] = at
		r.sizes[at].parts += s.parts
	}
	seen, down := map[string]int{}, make([]int32, len(r.sizes))
	var key []byte
	for rest := f.faults; len(rest) > 0; {
		clear(down)
		for _, at := range into {
			n, length := binary.Uvarint(rest)
			rest = rest[length:]
			if at >= 0 {
				down[at] += int32(n)
			}
		}
		key = appendCounts(key[:0], down)
		at, known := seen[string(key)]
		if !known {
			at = len(r.patterns)
			seen[string(key)], r.patterns = at, append(r.patterns, pattern{faults: slices.Clone(down)})
		}
		r.patterns[at].failures++
	}
	return r
}

// Matters reports whether the assumption changes the chance of any part.
func (r *Response) Matters() bool { return len(r.sizes) > 0 }

// Factor estimates by what the failure probability is multiplied if the assumption has another value.
// The value is NaN where the sample says too little, and the bounds then still hold.
//
// A few failures may carry most of the weight, and the sample may lack just those. So the upper bound
// allows for one more failure, and for all that were missed, with a fault more or fewer than the heaviest.
// If the usual trial would look quite unlike those of the sample, it allows for any weight.
func (r *Response) Factor(value float64) table.Estimate {
	if !r.Matters() || value == r.assumption.Value {
		return stats.Exactly(1)
	}
	campaign, rises := r.assumption.With(value), value > r.assumption.Value != r.assumption.Life
	// These are logarithms. spread is that of the mean square of the weight over all trials.
	faultless, perFault, step, spread := 0.0, make([]float64, len(r.sizes)), 0.0, 0.0
	for i, s := range r.sizes {
		was, is := r.chances[i], campaign.Chance(s.class, s.ports)
		works := math.Log1p(-is) - math.Log1p(-was)
		faultless += float64(float64(s.parts) * works)
		perFault[i] = math.Log(is/was) - works
		step = max(step, math.Abs(perFault[i]))
		spread += float64(float64(s.parts) * math.Log1p((is-was)*(is-was)/(was*(1-was))))
	}
	sum, squares, heaviest := 0.0, 0.0, math.Inf(-1)
	for _, p := range r.patterns {
		log := faultless
		for i, n := range p.faults {
			if n > 0 {
				log += float64(float64(n) * perFault[i])
			}
		}
		weight := math.Exp(log)
		sum, squares, heaviest = sum+float64(p.failures*weight), squares+float64(p.failures*weight*weight), max(heaviest, log)
	}
	const z = 2 // standard deviations to a bound
	mean, unseen := sum/r.failures, heaviest+step
	const fewest = 20 // failures that the sample must still be worth
	switch reached := spread < math.Log(r.failures/fewest); {
	case rises && !reached:
		unseen = math.Inf(1)
	case !rises && !(reached && unseen < faultless):
		unseen = faultless // no weight is higher
	}
	margin := z * math.Sqrt(max(squares/r.failures-float64(mean*mean), 0)/r.failures)
	e := table.Estimate{Value: mean, Low: max(mean-margin, 0) / (1 + r.missed), High: mean + margin + float64((1/r.failures+r.missed)*math.Exp(unseen))}
	if math.IsNaN(e.Low + e.High) { // there are no failures, or some chance is 1
		e.Low, e.High = 0, math.Inf(1)
	}
	trusted := e.High-e.Low < e.Value
	switch {
	case r.monotone && rises:
		e = table.Estimate{Value: max(e.Value, 1), Low: max(e.Low, 1), High: max(e.High, 1)}
	case r.monotone:
		e = table.Estimate{Value: min(e.Value, 1), Low: min(e.Low, 1), High: min(e.High, 1)}
	}
	if !trusted {
		e.Value = math.NaN()
	}
	return e
}

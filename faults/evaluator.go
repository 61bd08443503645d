package faults

import (
	"context"
	"math/bits"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/faults/internal/stats"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/virtualnode"
)

// Evaluator runs structural trials, a block at a time. Each has the faults of the emulated trial with
// its index, beside those that the script leaves. It is not safe for concurrent use.
type Evaluator struct {
	sampler  *Sampler
	system   cuts.System
	batch    *virtualnode.Batch
	happened []uint64 // by cause; it begins with batch.Failed
	follows  bool
}

// NewEvaluator returns the evaluator of a plan, or the error of its CheckCampaign.
// It draws no faults under a timed model.
func NewEvaluator(p *Plan) (*Evaluator, error) {
	sampler, err := NewSampler(p)
	if err != nil {
		return nil, err
	}
	system := p.fixedSystem()
	return newEvaluator(sampler, system, p.Machine.NewBatch(system.Tunnels)), nil
}

func newEvaluator(sampler *Sampler, system cuts.System, batch *virtualnode.Batch) *Evaluator {
	happened := make([]uint64, len(sampler.keys))
	batch.Failed = happened[:len(batch.Failed)]
	return &Evaluator{sampler: sampler, system: system, batch: batch, happened: happened}
}

// Clone returns an evaluator for another goroutine. It shares what never changes, and may be called while e is in use.
func (e *Evaluator) Clone() *Evaluator {
	return newEvaluator(e.sampler.clone(), e.system, e.batch.Clone())
}

// Sampler returns the source of the evaluator's faults.
func (e *Evaluator) Sampler() *Sampler { return e.sampler }

// Follow saves work if two plans have the same faults and differ only in how they serve. Block and Unshared
// may then be asked only for the block that the leader has evaluated last.
func (e *Evaluator) Follow(leader *Evaluator) { e.follows = e.batch.Follow(leader.batch) }

func (e *Evaluator) draw(block int64) {
	if !e.follows {
		e.sampler.chooser.Fill(block, e.happened)
		e.failParts()
	}
}

// failParts fails the parts of the groups that have happened, and those of the script.
func (e *Evaluator) failParts() {
	failed := e.batch.Failed
	for i, trials := range e.happened[len(failed):] {
		if trials != 0 {
			for _, part := range e.system.Groups[i] {
				failed[part] |= trials
			}
		}
	}
	for _, part := range e.system.Failed {
		failed[part] = ^uint64(0)
	}
}

// Block evaluates the trials from 64*block on, one in each lane. The result is valid until the next call.
func (e *Evaluator) Block(block int64) *virtualnode.Outcomes {
	e.draw(block)
	return e.batch.Serve()
}

// Run sums up the trials from the start of a block up to end. It stops early if the context is done.
func (e *Evaluator) Run(ctx context.Context, block, end int64) ServiceTotals {
	var s ServiceTotals
	var lost, idle moments
	for done := ctx.Done(); block*sample.BlockTrials < end; block++ {
		select {
		case <-done:
			return s
		default:
		}
		trials := min(end-block*sample.BlockTrials, sample.BlockTrials)
		o, lanes := e.Block(block), uint64(1)<<trials-1
		if failures := lanes &^ o.Survives; failures != 0 {
			if s.Failures == 0 {
				s.FirstFailure = block*sample.BlockTrials + int64(bits.TrailingZeros64(failures))
			}
			s.Failures += int64(bits.OnesCount64(failures))
			lost.add(&o.NodesLost, lanes)
		}
		idle.add(&o.Idle, lanes)
		s.Trials += trials
	}
	s.NodesLost, s.Idle = stats.Mean(s.Trials, lost.sum, lost.squares), stats.Mean(s.Trials, idle.sum, idle.squares)
	return s
}

type moments struct{ sum, squares float64 }

func (m *moments) add(c *virtualnode.Counts, lanes uint64) {
	m.sum += float64(c.Sum(lanes))
	m.squares += float64(c.Dot(c, lanes))
}

// Unshared returns the trials of a block that the machine survives with no processor serving two nodes.
func (e *Evaluator) Unshared(block int64) uint64 {
	e.draw(block)
	return e.batch.Unshared()
}

// Survivors returns the trials of a block that the machine survives. happened is as from Sampler.Block.
func (e *Evaluator) Survivors(happened []uint64) uint64 {
	copy(e.happened, happened)
	e.failParts()
	return e.batch.Survivors()
}

// ServiceTotals sums up structural trials. The zero value is empty.
type ServiceTotals struct {
	Trials, Failures int64
	FirstFailure     int64 // if there is one
	// The nodes without a server and the processors without a role, per trial, without their extremes.
	// Losses keep the digits that sums of what is left would round away.
	NodesLost, Idle stats.Ratio
}

// Merge adds later trials.
func (s *ServiceTotals) Merge(o ServiceTotals) {
	if s.Failures == 0 {
		s.FirstFailure = o.FirstFailure
	}
	s.Trials, s.Failures = s.Trials+o.Trials, s.Failures+o.Failures
	s.NodesLost.Merge(o.NodesLost)
	s.Idle.Merge(o.Idle)
}

// NodesServed estimates the mean number of a machine's nodes that are served.
func (s *ServiceTotals) NodesServed(m *virtualnode.Machine) table.Estimate {
	return remaining(len(m.Nodes()), s.NodesLost)
}

// Performance estimates the mean performance of a machine, in P.
func (s *ServiceTotals) Performance(m *virtualnode.Machine) table.Estimate {
	return remaining(m.Count(virtualnode.ProcessorClass), s.Idle)
}

func remaining(count int, lost stats.Ratio) table.Estimate {
	all := float64(count)
	e, value := lost.Within(0, all), (all*lost.X-lost.Y)/lost.X
	return table.Estimate{Value: value, Low: min(value, all-e.High), High: max(value, all-e.Low)}
}

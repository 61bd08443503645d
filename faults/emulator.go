package faults

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/tritnet/tritnet/faults/sample"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
)

// Emulator runs plans cycle by cycle. It keeps its network and protocols from one trial to the next
// for as long as they fit, which never shows in a result. The zero value is ready to use.
// Give each goroutine its own.
type Emulator struct {
	plan    *Plan
	net     *switchnet.Network
	host    *host.Host
	healthy virtualnode.Service
	sampler *Sampler // nil until a campaign needs it
}

// Run emulates a plan once, with its scripted faults alone.
func (e *Emulator) Run(ctx context.Context, p *Plan, record Record) (*Result, error) {
	if err := e.fit(p); err != nil {
		return nil, err
	}
	return e.emulate(ctx, p.Seed, p.script, record)
}

// Trial emulates one trial of a plan's campaign. Trials count from 0.
func (e *Emulator) Trial(ctx context.Context, p *Plan, index int64, record Record) (*Result, error) {
	if index < 0 {
		return nil, fmt.Errorf("there is no trial %d; trials count from 0", index)
	}
	err := e.fit(p)
	if err == nil && e.sampler == nil {
		e.sampler, err = NewSampler(p)
	}
	if err != nil {
		return nil, err
	}
	disturbances := slices.Concat(p.script, e.sampler.Trial(index))
	slices.SortStableFunc(disturbances, byTime)
	return e.emulate(ctx, sample.NewKey(p.Seed, "trial").Draw(index), disturbances, record)
}

// fit replaces whatever does not suit a plan.
func (e *Emulator) fit(p *Plan) (err error) {
	if e.plan == p {
		return nil
	}
	if e.plan == nil || e.plan.Machine != p.Machine || e.plan.Network != p.Network {
		*e = Emulator{healthy: p.Serve(nil)} // lets the old network go before the new one is made
		if e.net, err = switchnet.New(p.Machine.Hardware(), p.Network); err != nil {
			return err
		}
	}
	if e.host == nil || !reflect.DeepEqual(e.plan.Protocols, p.Protocols) {
		if e.host, err = host.New(p.Machine, p.Network, p.Protocols); err != nil {
			e.plan = nil
			return err
		}
	}
	e.plan, e.sampler = p, nil
	return nil
}

func (e *Emulator) emulate(ctx context.Context, seed uint64, disturbances []Disturbance, record Record) (*Result, error) {
	t := &trial{Emulator: e, ctx: ctx, record: record, result: new(Result), coming: disturbances}
	if err := t.start(seed); err != nil {
		return nil, err
	}
	t.measure()
	t.settle()
	t.conclude()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return t.result, nil
}

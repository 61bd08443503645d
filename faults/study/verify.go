package study

import (
	"context"
	"fmt"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/host"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/verify"
)

// Verify explores every state of each protocol on the graph of each healthy machine's nodes, or of the machine's recovery.
// Its tables are verify, counterexample and notes. Its progress counts states, with a total of -1 until the end.
func Verify(ctx context.Context, points []Point, o Options) (table.Set, error) {
	b, err := newBuilder("verify", points, o, canVerify)
	if err != nil {
		return nil, err
	}
	tell := o.Progress
	if tell == nil {
		tell = func(_, _ int64) {}
	}
	var states int64
	for point, p := range b.plans { // in turn, since one search may take all the memory that it is allowed
		var found []verified
		for _, s := range explorationsOf(p) {
			report, err := s.run(ctx, func(more int64) { tell(states+more, -1) })
			if err != nil {
				return nil, fmt.Errorf("cannot verify %s: %w", s.kind, err)
			}
			found, states = append(found, verified{s, report}), states+report.States
		}
		b.addVerification(point, found)
	}
	tell(states, states)
	return b.finish(), nil
}

// exploration is one row of the table verify.
type exploration struct {
	kind, key string // its name there, and the key of its notes
	run       func(ctx context.Context, progress func(states int64)) (*verify.Report, error)
}

type verified struct {
	exploration
	*verify.Report
}

func explorationsOf(p *faults.Plan) []exploration {
	options := p.Verify
	if options.Subject == verify.Recovery {
		return []exploration{{string(verify.Recovery), "verify.subject", func(ctx context.Context, progress func(int64)) (*verify.Report, error) {
			return verify.CheckRecovery(ctx, p.Machine, p.Network.Routing.TakesTunnels(), options, progress)
		}}}
	}
	options.Seed = p.Seed
	graph := host.Graph(p.Machine)
	return lists.Map(p.Protocols, func(spec protocol.Spec) exploration {
		return exploration{spec.Kind(), "protocols." + spec.Kind(), func(ctx context.Context, progress func(int64)) (*verify.Report, error) {
			return verify.CheckWithProgress(ctx, spec, graph, options, progress)
		}}
	})
}

func canVerify(p *faults.Plan) error {
	if p.Verify.Subject == verify.Recovery {
		return p.Verify.CheckMachine(p.Machine)
	}
	if len(p.Protocols) == 0 {
		return topology.Refuse("protocols", "there is no protocol to verify; list one, as in `protocols: [{kind: phase-sync, root: 0}]`, "+
			"or try `tritnet verify verify-sync`")
	}
	return nil
}

func (b *builder) addVerification(point int, found []verified) {
	p := b.plans[point]
	if len(p.Script) > 0 {
		b.notef(point, "faults", "verify explores the healthy machine, so scripted faults are ignored")
	}
	for _, v := range found {
		b.add(table.VerifyTable, point, verifyFields(v.kind, p.Verify, v.Report))
		named := table.Protocol.Of(v.kind)
		if len(found) > 1 {
			named.Show(table.Protocol)
		}
		b.offer(table.CounterexampleTable, point, named, stepFields(verify.Counterexample{Trace: make([]verify.Step, 1)}, 0))
		for j, c := range v.Counterexamples {
			if j == 0 || c.Finding != v.Counterexamples[j-1].Finding {
				b.notef(point, v.key, "the %s breaks the property %q", c.Finding, c.Property)
			}
			for step := range c.Trace {
				b.add(table.CounterexampleTable, point, named, stepFields(c, step))
			}
		}
		if !v.Complete() {
			b.note(point, virtualnode.Note{Key: v.key, Text: "the search is incomplete: " + v.Incomplete})
		}
		for _, text := range v.Notes {
			b.note(point, virtualnode.Note{Key: v.key, Text: text})
		}
	}
}

func verifyFields(kind string, o verify.Options, v *verify.Report) table.Fields {
	verdict := "holds"
	if len(v.Counterexamples) > 0 {
		verdict = "broken"
	} else if !v.Complete() {
		verdict = "incomplete"
	}
	explores := v.Form != verify.Simulation // a relation has no scheduler and no liveness
	return table.Join(
		table.Protocol.Of(kind),
		table.Form.Of(string(v.Form)),
		table.Scheduler.Of(string(o.Scheduler)).If(explores),
		table.Fairness.Of(string(o.Fairness)).If(explores),
		table.States.Of(v.States),
		table.Steps.Of(v.Steps),
		table.LegalStates.Of(v.LegalStates).If(v.LegalStates >= 0),
		table.Deadlocks.Of(v.Deadlocks),
		table.ViolatingStates.Of(v.Violations),
		table.FairCycles.Of(v.FairCycles).If(explores),
		table.UnfairCycles.Of(v.UnfairCycles).If(explores),
		table.SearchComplete.Of(v.Complete()),
		table.SearchVerdict.Of(verdict),
	)
}

// stepFields is one line of a counterexample.
func stepFields(c verify.Counterexample, step int) table.Fields {
	action, cyclic := c.Trace[step].Action, c.Finding == verify.FairCycle || c.Finding == verify.UnfairCycle
	switch {
	case step == 0:
		action = "start"
	case cyclic && step == len(c.Trace)-1:
		action += fmt.Sprintf(", back to step %d", c.Loop)
	}
	return table.Join(
		table.CounterexampleKind.Of(string(c.Finding)),
		table.Property.Of(c.Property),
		table.Step.Of(int64(step)),
		table.InCycle.Of(cyclic && step >= c.Loop),
		table.Action.Of(action),
		table.StateAfter.Of(c.Trace[step].State),
	)
}

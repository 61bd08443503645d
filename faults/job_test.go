package faults

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/internal/program"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
	"github.com/tritnet/tritnet/virtualnode/protocol"
	"github.com/tritnet/tritnet/virtualnode/protocol/workload"
)

// withJob is the paper's example machine, with ten iterations that mostly compute.
func withJob(layout virtualnode.Layout, recovery switchnet.Recovery) Experiment {
	e := protected(layout)
	e.Protocols, e.Traffic.Load, e.Network.Recovery, e.Run = nil, 0, recovery, DefaultExperiment().Run
	e.Workload.Kind, e.Workload.Bytes, e.Workload.Iterations, e.Workload.ComputeCycles = AllReduce, 1024, 10, 100_000
	return e
}

func eachRecovery(t *testing.T, test func(*testing.T, switchnet.Recovery)) {
	t.Helper()
	for _, recovery := range switchnet.Recovery("").Choices() {
		t.Run(string(recovery), func(t *testing.T) { test(t, recovery) })
	}
}

func jobOf(t *testing.T, e Experiment, script ...Event) (*JobResult, *Result) {
	t.Helper()
	e.Script = script
	r, err := new(Emulator).Run(t.Context(), planOf(t, e), Record{Figures: true})
	if err != nil {
		t.Fatal(err)
	}
	return r.Job, r
}

// jobAudit follows the operations of a job, and knows only that its steps have rising tags.
type jobAudit struct {
	plan     *Plan
	emulator *Emulator
	restarts int64
	from     int64 // the iteration at which this attempt began, or -1
	reached  int64 // the most iterations that all ranks have had behind them
	sent     map[letter]switchnet.Cycle
	received map[letter]bool
	latest   map[int32][2]int64 // by rank: its iteration and step
	problem  string
}

type letter struct {
	iteration, tag int64
	from, to       int32
}

func (a *jobAudit) fail(format string, args ...any) {
	if a.problem == "" {
		a.problem = fmt.Sprintf(format, args...)
	}
}

func (a *jobAudit) observe(rank int32, iteration int64, op program.Op) {
	so, now, w := a.emulator.job.Result(), a.emulator.net.Now(), &a.plan.Workload
	if a.sent == nil || so.Restarts != a.restarts {
		a.restarts, a.from, a.sent, a.received, a.latest = so.Restarts, iteration, map[letter]switchnet.Cycle{}, map[letter]bool{}, map[int32][2]int64{}
		if iteration > 0 && (w.Checkpoint.Every == 0 || iteration%w.Checkpoint.Every != 0 || iteration > a.reached+1) {
			a.fail("a restart at iteration %d, after %d", iteration, a.reached)
		}
	}
	a.reached = max(a.reached, so.Iterations)
	at := [2]int64{iteration, op.Tag}
	if w.Kind == Stencil {
		at[1] = 0
	}
	if before := a.latest[rank]; slices.Compare(at[:], before[:]) < 0 {
		a.fail("rank %d did %v after %v", rank, at, before)
	}
	a.latest[rank] = at
	if l := (letter{iteration, op.Tag, rank, op.Peer}); op.Kind == program.Send {
		if _, twice := a.sent[l]; twice {
			a.fail("%+v was sent twice", l)
		}
		a.sent[l] = now
		return
	}
	l := letter{iteration, op.Tag, op.Peer, rank}
	if when, sent := a.sent[l]; !sent || when > now || a.received[l] {
		a.fail("%+v was received twice, or before it was sent", l)
	}
	a.received[l] = true
}

// audited runs a plan, and returns the first thing that went wrong.
func audited(t *testing.T, p *Plan) (*Result, string) {
	t.Helper()
	e := new(Emulator)
	a := &jobAudit{plan: p, emulator: e}
	if err := e.fit(p); err != nil {
		t.Fatal(err)
	}
	e.job.Observe = a.observe
	r, err := e.Run(t.Context(), p, Record{})
	if err != nil {
		t.Fatal(err)
	}
	once := with(p.Experiment, func(e *Experiment) { e.Workload.Iterations = 1 })
	healthy, _ := jobOf(t, once)
	if want := int(healthy.Messages * (p.Workload.Iterations - a.from)); r.Job.Finished && (len(a.sent) != want || len(a.received) != want) {
		a.fail("%d messages were sent and %d received, of %d", len(a.sent), len(a.received), want)
	}
	if !r.Job.Finished && r.Service.Survives && !r.NoQuorum {
		a.fail("the machine survives, but %s", r.Job.Unfinished)
	}
	return r, a.problem
}

func randomJob(t *testing.T, r *rand.Rand, recovery switchnet.Recovery) Experiment {
	t.Helper()
	layouts, kinds := virtualnode.Layouts(), []WorkloadKind{AllReduce, AllToAll, AllGather, Broadcast, Stencil}
	e := withJob(layouts[r.IntN(len(layouts))], recovery)
	e.Seed, e.Nodes.Spares, e.Nodes.InnerLinks = r.Uint64(), r.IntN(2), r.IntN(2) == 0
	e.Network.Switching = switchnet.Switching("").Choices()[r.IntN(3)]
	w := &e.Workload
	w.Kind, w.Algorithm, w.Placement = kinds[r.IntN(len(kinds))], w.Algorithm.Choices()[r.IntN(2)], w.Placement.Choices()[r.IntN(2)]
	w.Ranks, w.Bytes, w.Iterations, w.ComputeCycles = 2+r.IntN(8), r.Int64N(3000), 1+r.Int64N(6), r.Int64N(2)*r.Int64N(500)
	if every := r.Int64N(3); every > 0 {
		w.Checkpoint = Checkpoint{every, r.Int64N(100)}
	}
	healthy, _ := jobOf(t, e)
	m := planOf(t, e).Machine
	for range 1 + r.IntN(5) {
		h := m.Hardware()
		part := m.Name(switchnet.Part(r.IntN(len(h.Devices) + r.IntN(2)*len(h.Links))))
		at := switchnet.Cycle(r.IntN(int(healthy.Completion) + 1))
		e.Script = append(e.Script, fail(at, part))
		if r.IntN(3) == 0 {
			e.Script = append(e.Script, repair(at+1+switchnet.Cycle(r.IntN(1<<r.IntN(13))), part))
		}
	}
	return e
}

func TestEachMessageIsReceivedOnceAndInTurnUnderRandomFaults(t *testing.T) {
	eachRecovery(t, func(t *testing.T, recovery switchnet.Recovery) {
		var restarted, unfinished int64
		for seed := range uint64(repeats(120)) {
			p := planOf(t, randomJob(t, rand.New(rand.NewPCG(seed, 19)), recovery))
			r, problem := audited(t, p)
			if problem != "" {
				t.Fatalf("seed %d: %s\n%+v\n%+v", seed, problem, p.Workload, p.Script)
			}
			restarted += count(r.Job.Finished && r.Job.Restarts > 0)
			unfinished += count(!r.Job.Finished)
			// A timeline makes the job run a second time, with a known length.
			if seed%4 == 0 {
				_, once := jobOf(t, p.Experiment, p.Script...)
				_, twice := runOnce(t, p.Experiment)
				if !reflect.DeepEqual(twice.Job, r.Job) || twice.Total != r.Total || twice.End != r.End || twice.Shortfall != r.Shortfall ||
					twice.Trend != once.Trend || !reflect.DeepEqual(twice.Usage, once.Usage) {
					t.Fatalf("seed %d: %+v against %+v", seed, twice, once)
				}
			}
		}
		if restarted < 10 || unfinished == 0 {
			t.Errorf("only %d jobs restarted, and %d did not finish", restarted, unfinished)
		}
	})
}

// hasty is a program that starts all steps at once.
type hasty struct {
	program.Program
	program.Execution
}

func (h hasty) NewExecution() program.Execution                  { return hasty{h.Program, h.Program.NewExecution()} }
func (hasty) Finish(_, _ int32, ready []program.Op) []program.Op { return ready }

func (h hasty) Begin(rank int32, ready []program.Op) []program.Op {
	ready = h.Execution.Begin(rank, ready)
	for i := 0; i < len(ready); i++ {
		ready = h.Execution.Finish(rank, ready[i].ID, ready)
	}
	return ready
}

func TestTheAuditCatchesASendThatDoesNotWait(t *testing.T) {
	p := planOf(t, withJob(virtualnode.Switched, switchnet.Instant))
	p.job.Program = hasty{Program: p.job.Program}
	if _, problem := audited(t, p); !strings.Contains(problem, " after ") {
		t.Errorf("the audit says %q", problem)
	}
}

func TestALostLinkOnlyDelaysAJob(t *testing.T) {
	eachRecovery(t, func(t *testing.T, recovery switchnet.Recovery) {
		e := withJob(virtualnode.SwitchedAdvanced, recovery)
		e.Workload.Bytes, e.Workload.ComputeCycles, e.Workload.Iterations = 8192, 0, 2
		healthy, _ := jobOf(t, e)
		m, delayed := planOf(t, e).Machine, 0
		for link := range m.Hardware().Links {
			name := m.Name(switchnet.Part(len(m.Hardware().Devices) + link))
			job, _ := jobOf(t, e, fail(healthy.Completion/2, name))
			if !job.Finished || job.Restarts+int64(job.LostWork) > 0 || job.Messages != healthy.Messages {
				t.Errorf("without %s: %+v", name, job)
			}
			delayed += int(count(job.Completion > healthy.Completion))
		}
		if delayed == 0 {
			t.Error("no link mattered")
		}
	})
}

func TestALostProcessorRestartsAJobFromItsLastCheckpoint(t *testing.T) {
	eachRecovery(t, func(t *testing.T, recovery switchnet.Recovery) {
		const step, write, at = 100_000, 500, 750_000
		e := withJob(virtualnode.Switched, recovery)
		e.Nodes.Spares, e.Workload.Ranks = 1, 1 // which sends nothing
		victim := planOf(t, e).Machine.Name(switchnet.Part(planOf(t, e).Machine.Nodes()[0].Processors[0]))
		for checkpoint, want := range map[Checkpoint]struct{ safe, rest switchnet.Cycle }{
			{}:         {0, 10 * step},
			{3, write}: {6*step + 2*write, write + 4*step + write}, // it reads that of iteration 6, and writes that of 9
		} {
			e.Workload.Checkpoint = checkpoint
			job, r := jobOf(t, e, fail(at, victim))
			// The job goes on at the commit, which waits for word of the last device's new routes.
			word := job.Completion - want.rest - at - r.Recoveries[0].Rerouted
			if job.Restarts != 1 || job.LostWork != at-want.safe || word < 0 || word > 20 || word > 0 && recovery == switchnet.Instant {
				t.Errorf("%+v: %+v, %d cycles late", checkpoint, job, word)
			}
		}
	})
}

func TestAJobWaitsForARepairOrSaysWhyItCannotFinish(t *testing.T) {
	eachRecovery(t, func(t *testing.T, recovery switchnet.Recovery) {
		e := withJob(virtualnode.Direct, recovery)
		healthy, _ := jobOf(t, e)
		job, r := jobOf(t, e, fail(5000, "proc/3"))
		if job.Finished || job.Restarts > 0 || r.Outcome() != "unfinished" || r.End > 100_000 || !strings.Contains(r.Shortfall, "no processor runs rank 8, of node 3") {
			t.Errorf("%+v after %d cycles: %s", job, r.End, r.Shortfall)
		}
		const back = 800_000_000
		job, _ = jobOf(t, e, fail(5000, "proc/3"), repair(back, "proc/3"))
		if late := job.Completion - back - healthy.Completion; job.Restarts != 1 || job.LostWork != 5000 || late < 0 || late > 2000 {
			t.Errorf("%+v", job)
		}
	})
}

func TestTrafficOutlastsAJobThatAFaultHasStopped(t *testing.T) {
	e := withJob(virtualnode.Direct, switchnet.Distributed)
	e.Workload.ComputeCycles, e.Traffic.Load = 2000, 0.05
	healthy, _ := jobOf(t, e)
	for _, at := range []switchnet.Cycle{0, 1000} {
		job, r := jobOf(t, e, fail(at, "proc/3"))
		// A ninth of the packets are for the lost node.
		if all := r.Total.Traffic; job.Finished || r.MeasuredCycles < healthy.Completion || all.LostTotal() < all.Generated/10 {
			t.Errorf("a fault at %d: %+v in %d cycles, and the healthy job takes %d", at, all, r.MeasuredCycles, healthy.Completion)
		}
	}
}

func TestRelayingSlowsTheRanksOfItsProcessor(t *testing.T) {
	e := withJob(virtualnode.Simple, switchnet.Instant)
	e.Network.ProcessorCycles, e.Traffic.Load = 0, 0.2
	e.Workload.Kind, e.Workload.Bytes, e.Workload.Iterations, e.Workload.ComputeCycles = Stencil, 0, 1, 20_000
	e.Network.Routing = switchnet.Shortcut
	job, r := jobOf(t, e)
	relayed := switchnet.Cycle(slices.Max(r.Usage.RelayCycles))
	if late := job.Completion - 20_000; !job.Finished || relayed < 1000 || late < relayed-50 || late > relayed+50 {
		t.Errorf("%+v, with %d cycles of relaying", job, relayed)
	}
}

func TestRandomFaultsStrikeWhileTheJobRuns(t *testing.T) {
	e := withJob(virtualnode.SwitchedAdvanced, switchnet.Distributed)
	e.Campaign.Model, e.Campaign.Count = ByCount, 1
	p, emulator := planOf(t, e), new(Emulator)
	var fifths [5]int
	for trial := range int64(60) {
		r := trialOf(t, emulator, p, trial, Record{})
		if at := r.Recoveries[0].At; at < 1 || at > r.Job.Completion {
			t.Fatalf("trial %d: a fault at %d, and %+v", trial, at, r.Job)
		}
		fifths[min(4, r.Recoveries[0].At/200_000)]++
	}
	if slices.Min(fifths[:]) < 4 {
		t.Errorf("the faults fall into the job's fifths as %v", fifths)
	}
}

func TestAFaultAfterTheJobStillCountsForSurvival(t *testing.T) {
	job, r := jobOf(t, withJob(virtualnode.Direct, switchnet.Distributed), fail(5_000_000, "proc/3"))
	if !job.Finished || r.Service.Survives || r.MeasuredCycles != job.Completion+1 {
		t.Errorf("%+v, measured for %d cycles: %s", job, r.MeasuredCycles, r.Shortfall)
	}
}

func TestWorkloadsThatAreRefused(t *testing.T) {
	for key, change := range map[string]func(*Experiment){
		"workload":                   func(e *Experiment) { e.Workload.Iterations = 10_000 },
		"workload.ranks":             func(e *Experiment) { e.Workload.Ranks = 10 },
		"workload.checkpoint.cycles": func(e *Experiment) { e.Workload.Checkpoint.Cycles = 5 },
		"traffic.load":               func(e *Experiment) { e.FindSaturation = true },
		"protocols.task-farm":        func(e *Experiment) { e.Protocols = []protocol.Spec{workload.NewTaskFarm()} },
		"protocols.barrier-steps":    func(e *Experiment) { e.Protocols = []protocol.Spec{workload.NewBarrierSteps()} },
	} {
		_, err := NewPlan(with(withJob(virtualnode.Simple, switchnet.Instant), change))
		if refusal, ok := errors.AsType[*setting.Error](err); !ok || refusal.Key != key {
			t.Errorf("%s: %v", key, err)
		}
	}
}

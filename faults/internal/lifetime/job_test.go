package lifetime_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

func runJob(tb testing.TB, m *lifetime.Model, job lifetime.Job, from, to int64) *lifetime.JobTotals {
	tb.Helper()
	t, err := m.NewJobRunner(job).Run(tb.Context(), from, to)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

// processorsFail has only the processors fail, with so much time between two failures of the healthy machine.
func processorsFail(tb testing.TB, m *virtualnode.Machine, between, mttr, mission float64) *lifetime.Model {
	tb.Helper()
	var names []string
	for _, n := range m.Nodes() {
		for _, p := range n.Processors {
			names = append(names, m.Name(switchnet.Part(p)))
		}
	}
	law := lifetime.Law{MTTF: between * float64(m.Hardware().Switches), MTTR: mttr}
	return lifetime.NewModel(system(tb, m, 1, law, mission, names...))
}

// daly is the useful share of a long job under exponential failures (Daly 2006).
func daly(job lifetime.Job, interval, between float64) float64 {
	return interval / (between * math.Exp(job.Restart/between) * math.Expm1((interval+job.Checkpoint)/between))
}

// dalysInterval is his estimate of higher order.
func dalysInterval(job lifetime.Job, between float64) float64 {
	x := job.Checkpoint / (2 * between)
	return math.Sqrt(2*job.Checkpoint*between)*(1+math.Sqrt(x)/3+x/9) - job.Checkpoint
}

func TestJobAgreesWithDaly(t *testing.T) {
	simple := build(t, 2, virtualnode.Simple)
	spared := machineWith(t, 2, func(s *virtualnode.Spec) { s.Layout, s.Spares = virtualnode.Switched, 1 })
	fair := machineWith(t, 2, func(s *virtualnode.Spec) { s.Spares, s.Backups.Auto, s.Replacement = 1, true, virtualnode.Fair })
	job := lifetime.Job{Checkpoint: 5.0 / 60, Restart: 10.0 / 60}
	for _, c := range []struct {
		machine       *virtualnode.Machine
		between, mttr float64
	}{{simple, 0.25, 1e-7}, {simple, 2, 1e-7}, {simple, 24, 1e-7}, {spared, 24, 0.01}, {fair, 24, 1}} {
		m := processorsFail(t, c.machine, c.between, c.mttr, 2000*c.between)
		totals, intervals, want := runJob(t, m, job, 0, 100), m.Intervals(job), dalysInterval(job, c.between)
		best, worst := intervals[totals.Best()], 0.0
		for i, interval := range intervals {
			if interval > want/10 && interval < want*3 {
				worst = max(worst, math.Abs(totals.At(i).Useful.Value()-daly(job, interval, c.between)))
			}
		}
		got := totals.AtBest().Useful.Value()
		t.Logf("every %v h: %.5f at %v h; Daly has %.5f at %.3f h; the curve is off by at most %.5f", c.between, got, best, daly(job, want, c.between), want, worst)
		if worst > 0.003 || math.Abs(got-daly(job, want, c.between)) > 0.002 || math.Abs(math.Log(best/want)) > 0.15 {
			t.Error("that is too far apart")
		}
	}
}

// Small campaigns are noisy, so that the top of their curves lies above what any interval really gives.
func TestBestIntervalHasNoBiasFromChoosing(t *testing.T) {
	const campaigns, trials = 1000, 8
	job := lifetime.Job{Checkpoint: 0.1, Restart: 0.2}
	m := processorsFail(t, build(t, 2, virtualnode.Simple), 5, 1e-7, 50)
	all := &lifetime.JobTotals{}
	top, reported := 0.0, 0.0
	for c := range int64(campaigns) {
		totals := runJob(t, m, job, c*trials, (c+1)*trials)
		top += totals.At(totals.Best()).Useful.Value() / campaigns
		reported += totals.AtBest().Useful.Value() / campaigns
		all.Merge(totals)
	}
	truth := all.At(all.Best()).Useful.Value()
	t.Logf("the best is %.4f; reported %.4f; the top of the curve %.4f", truth, reported, top)
	if reported > truth || reported < truth-0.01 || top < truth+0.004 {
		t.Error("want the reported share just below the best, and the top above it")
	}
}

func TestUsefulShareIsCovered(t *testing.T) {
	const campaigns, trials = 300, 100
	job := lifetime.Job{Checkpoint: 0.1, Restart: 0.2}
	m := processorsFail(t, build(t, 2, virtualnode.Simple), 10, 3, 50)
	all := runJob(t, m, job, campaigns*trials, 3*campaigns*trials)
	truth, covered := all.At(all.Best()).Useful.Value(), 0.0
	for c := range int64(campaigns) {
		if e := runJob(t, m, job, c*trials, (c+1)*trials).AtBest().Useful.Within(0, 1); e.Low <= truth && truth <= e.High {
			covered += 1.0 / campaigns
		}
	}
	if t.Logf("coverage: %.3f", covered); covered < 0.93 {
		t.Error("want 0.95")
	}
}

// plainJob follows one interval step by step, and asks Machine.Serve about every state.
type plainJob struct {
	lifetime.Job
	hosts                                 []host
	speed, stall, phase, unsaved, elapsed float64
	useful, lost, interruptions           float64
}

type host struct {
	node      switchnet.Address
	processor switchnet.Device
}

func (j *plainJob) enter(m *virtualnode.Machine, s virtualnode.Service) {
	var able, hosts []host
	for a, endpoints := range s.View().Endpoints {
		got := 0.0
		for _, e := range endpoints {
			able = append(able, host{switchnet.Address(a), e.Processor})
			if e.Share > 0 && got < float64(len(m.Nodes()[a].Switches)) {
				hosts, got = append(hosts, able[len(able)-1]), got+e.Share
			}
		}
	}
	gone := func(h host) bool {
		return !slices.ContainsFunc(able, func(o host) bool { return o.processor == h.processor })
	}
	if j.hosts != nil && (!s.Survives || slices.ContainsFunc(j.hosts, gone)) {
		j.interruptions++
		j.lost += j.phase
		j.hosts, j.speed, j.stall, j.phase, j.unsaved, j.elapsed = nil, 0, j.Restart, 0, 0, 0
	}
	if !s.Survives {
		return
	}
	speed, _ := s.Slowest().Float64()
	speed = min(speed, 1)
	if j.hosts != nil {
		if speed == j.speed && !slices.ContainsFunc(j.hosts, func(h host) bool { return !slices.Contains(able, h) }) {
			return
		}
		if j.stall += j.Checkpoint; j.elapsed == 0 {
			j.stall = min(j.stall, j.Restart)
		}
	}
	j.hosts, j.speed = hosts, speed
}

func (j *plainJob) run(span float64) {
	left := span*j.speed - j.stall
	j.stall = max(-left, 0)
	for left > 0 {
		rest := j.Interval + j.Checkpoint - j.phase
		j.elapsed += min(left, rest)
		if left < rest {
			j.phase += left
			j.unsaved = min(j.phase, j.Interval)
		} else {
			j.useful, j.phase, j.unsaved = j.useful+j.Interval, 0, 0
		}
		left -= rest
	}
}

func randomJobSystem(t *testing.T, r *rand.Rand, rules ...virtualnode.Replacement) lifetime.System {
	t.Helper()
	layouts := []virtualnode.Layout{virtualnode.Simple, virtualnode.Switched, virtualnode.SwitchedAdvanced, virtualnode.Hybrid}
	m := machineWith(t, 1+r.IntN(3), func(s *virtualnode.Spec) {
		s.Layout, s.Spares, s.Replacement = layouts[r.IntN(len(layouts))], r.IntN(3), rules[r.IntN(len(rules))]
		s.Backups.Auto = r.IntN(4) > 0
	}).WithMinSpeed([]float64{0, 0, 0.5}[r.IntN(3)])
	law := lifetime.Law{MTTF: float64(m.Hardware().Parts()), MTTR: []float64{0, 0.1, 3, 15}[r.IntN(4)]}
	s := system(t, m, r.Uint64(), law, 80)
	s.Tunnels = r.IntN(3) > 0
	return s
}

func TestJobEqualsPlainTwin(t *testing.T) {
	r, restarts := rand.New(rand.NewPCG(1, 2)), 0.0
	for c := range 150 {
		s := randomJobSystem(t, r, virtualnode.GiveAway, virtualnode.Share, virtualnode.NoReplacement)
		m, job := lifetime.NewModel(s), lifetime.Job{Checkpoint: 0.3 * r.Float64(), Restart: r.Float64(), Interval: 0.1 + 3*r.Float64()}
		twin, failed, now := plainJob{Job: job}, s.Machine.Hardware().NewPartSet(), 0.0
		for _, change := range append(m.NewHistory().Changes(0), lifetime.Change{At: s.Mission}) {
			twin.enter(s.Machine, s.Machine.Serve(failed, s.Tunnels))
			twin.run(change.At - now)
			now = change.At
			for _, p := range slices.Concat(change.Fail, change.Repair) {
				failed.Put(p, !failed.Has(p))
			}
		}
		totals := runJob(t, m, job, 0, 1)
		got := totals.At(slices.Index(m.Intervals(job), job.Interval))
		sum := got.Useful.Y + got.Lost.Y + got.Checkpoints.Y + totals.Down.Y + totals.Slowed.Y + totals.Stalled.Y
		off := math.Abs(got.Useful.Y*s.Mission-twin.useful-twin.unsaved) + math.Abs(got.Lost.Y*s.Mission-twin.lost) + math.Abs(sum-1)
		if !(off < 1e-9) || totals.Interruptions.Y != twin.interruptions {
			t.Errorf("case %d: %+v with %v interruptions adds up to %v; the twin has %+v", c, got, totals.Interruptions.Y, sum, twin)
		}
		restarts += twin.interruptions
	}
	if restarts < 1000 {
		t.Errorf("only %v interruptions were compared", restarts)
	}
}

// A job whose checkpoints and restarts take no time loses only outages and speed, wherever it is placed.
func TestFairJobRunsAtSlowestShare(t *testing.T) {
	r, slowed := rand.New(rand.NewPCG(3, 4)), 0.0
	for c := range 90 {
		s := randomJobSystem(t, r, virtualnode.Fair)
		m, failed, now, want := lifetime.NewModel(s), s.Machine.Hardware().NewPartSet(), 0.0, 0.0
		for _, change := range append(m.NewHistory().Changes(0), lifetime.Change{At: s.Mission}) {
			if service := s.Machine.Serve(failed, s.Tunnels); service.Survives {
				speed, _ := service.Slowest().Float64()
				want += min(speed, 1) * (change.At - now) / s.Mission
			}
			now = change.At
			for _, p := range slices.Concat(change.Fail, change.Repair) {
				failed.Put(p, !failed.Has(p))
			}
		}
		totals := runJob(t, m, lifetime.Job{Checkpoint: 1e-14}, 0, 1)
		if got := totals.At(0).Useful.Y; math.Abs(got-want) > 1e-4 {
			t.Errorf("case %d: the useful share is %v, want %v", c, got, want)
		}
		slowed += totals.Slowed.Y
	}
	if slowed < 1 {
		t.Errorf("the jobs lost only %v missions to lowered speed", slowed)
	}
}

func TestBetterMachineKeepsMoreWork(t *testing.T) {
	job := lifetime.Job{Checkpoint: 5.0 / 60, Restart: 10.0 / 60}
	machines := []*virtualnode.Machine{
		build(t, 2, virtualnode.Simple),
		machineWith(t, 2, func(s *virtualnode.Spec) { s.Layout, s.Backups.Auto = virtualnode.Switched, true }),
		machineWith(t, 2, func(s *virtualnode.Spec) {
			s.Layout, s.Backups.Auto, s.Replacement = virtualnode.Switched, true, virtualnode.Fair
		}),
		machineWith(t, 2, func(s *virtualnode.Spec) {
			s.Layout, s.Backups.Auto, s.Replacement, s.Spares = virtualnode.Switched, true, virtualnode.Fair, 1
		}),
	}
	const noise = 0.001
	slowerRepair := make([]float64, len(machines))
	for _, mttr := range []float64{0, 100, 10, 1, 0.2, 0.001} {
		worse := 0.0
		for i, m := range machines {
			got := runJob(t, processorsFail(t, m, 50, mttr, 2000), job, 0, 400).AtBest().Useful.Value()
			if got < max(worse, slowerRepair[i])-noise {
				t.Errorf("machine %d with an mttr of %v keeps %v, a worse one %v, and with slower repair %v", i, mttr, got, worse, slowerRepair[i])
			}
			worse, slowerRepair[i] = got, got
		}
		t.Logf("mttr %v: %.4f", mttr, slowerRepair)
	}
}

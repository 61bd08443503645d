package verify

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tritnet/tritnet/internal/recovery"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// backups gives, by node, the processor that can stand in for it.
type backups map[topology.Node][]string

func machineOf(t testing.TB, kind topology.Kind, size []int, layout virtualnode.Layout, b backups) *virtualnode.Machine {
	spec := virtualnode.DefaultSpec()
	spec.Layout, spec.Backups.Listed = layout, b
	return build(t, topology.Spec{Kind: kind, Size: size}, spec)
}

func build(t testing.TB, shape topology.Spec, spec virtualnode.Spec) *virtualnode.Machine {
	t.Helper()
	g, err := shape.Build()
	if err != nil {
		t.Fatal(err)
	}
	m, err := virtualnode.Build(g, spec)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func path(t testing.TB, switches int, b backups) *virtualnode.Machine {
	return machineOf(t, topology.Mesh, []int{switches, 1}, virtualnode.Simple, b)
}

func ring(t testing.TB, switches int) *virtualnode.Machine {
	return machineOf(t, topology.Ring, []int{switches}, virtualnode.Simple, nil)
}

var (
	firstForSecond = backups{1: {"proc/0"}}
	forEachOther   = backups{0: {"proc/1"}, 1: {"proc/0"}}
)

// trial is a search of the recovery, perhaps of a mutant.
type trial struct {
	machine         *virtualnode.Machine
	faults, repairs int
	only            []string // if set, no other part fails
	mutate          func(*recovering)
}

// sturdy keeps some parts from failing.
type sturdy struct {
	*recovering
	frail mask
}

func (s sturdy) moves(list []move) []move {
	return slices.DeleteFunc(s.recovering.moves(list), func(m move) bool { return m.kind == crash && !s.frail.has(m.detail) })
}

// strict also checks what keeps a node from running twice, so that leases are put to the test on machines without backups.
type strict struct{ *recovering }

const outsidersStop = "a processor outside a committed view has stopped"

func (w strict) Commit(d int32, v *recovery.View) {
	for other := range int32(len(w.next.stations)) {
		if w.devices.Wiring.Serves[d] && !v.Members.Has(other) && w.stationAt(&w.next, other).under != 0 {
			w.next.broken = w.mark(outsidersStop)
		}
	}
	w.recovering.Commit(d, v)
}

func (c trial) search(t *testing.T) *search {
	t.Helper()
	o := Defaults()
	o.Faults, o.Repairs, o.MaxStates, o.MaxMegabytes = c.faults, c.repairs, MaxStates, MaxBytes>>20
	s := newSearch(t.Context(), o, func(int64) {})
	w := sturdy{recovering: newRecovering(c.machine, true, o, s.report)}
	for _, name := range c.only {
		part, err := c.machine.Part(name)
		if err != nil {
			t.Fatal(err)
		}
		w.frail |= 1 << part
	}
	if c.only == nil {
		w.frail = ^mask(0)
	}
	if c.mutate != nil {
		c.mutate(w.recovering)
	} else {
		w.devices.Env = strict{w.recovering}
	}
	s.model = w
	return s
}

func (c trial) explore(t *testing.T) *Report {
	t.Helper()
	r, err := c.search(t).run()
	if err != nil {
		t.Fatal(err)
	}
	if !r.Complete() {
		t.Error(r.Incomplete)
	}
	t.Logf("%d states", r.States)
	return r
}

func mustHold(t *testing.T, r *Report) {
	t.Helper()
	for _, c := range r.Counterexamples {
		t.Errorf("a %s breaks %q:\n%s", c.Finding, c.Property, actions(c))
	}
}

func actions(c Counterexample) (text string) {
	for _, step := range c.Trace[1:] {
		text += step.Action + "\n"
	}
	return text
}

func TestRecoveryHolds(t *testing.T) {
	for name, c := range map[string]trial{
		"two switches and a backup, two faults":         {machine: path(t, 2, firstForSecond), faults: 2},
		"two switches and a backup, a fault and repair": {machine: path(t, 2, firstForSecond), faults: 1, repairs: 1},
		"a ring of three, one fault":                    {machine: ring(t, 3), faults: 1},
	} {
		t.Run(name, func(t *testing.T) { mustHold(t, c.explore(t)) })
	}
}

func TestRecoveryHoldsInLongSearches(t *testing.T) {
	if os.Getenv("TRITNET_LONG") == "" {
		t.Skip("set TRITNET_LONG to run it")
	}
	for name, c := range map[string]trial{
		"two backups, two faults":                  {machine: path(t, 2, forEachOther), faults: 2},
		"a backup, three faults":                   {machine: path(t, 2, firstForSecond), faults: 3},
		"a backup, two faults and a repair":        {machine: path(t, 2, firstForSecond), faults: 2, repairs: 1},
		"a path of two, two faults and repairs":    {machine: path(t, 2, nil), faults: 2, repairs: 2},
		"a path of two, three faults and a repair": {machine: path(t, 2, nil), faults: 3, repairs: 1},
		"a path of three, two faults":              {machine: path(t, 3, nil), faults: 2},
		"a ring of three, two faults":              {machine: ring(t, 3), faults: 2},
		"a path of three, a fault and a repair":    {machine: path(t, 3, nil), faults: 1, repairs: 1},
		"VNS units and a backup, two faults":       {machine: machineOf(t, topology.Mesh, []int{2, 1}, virtualnode.Switched, firstForSecond), faults: 2},
		"a ring of four, one fault":                {machine: ring(t, 4), faults: 1},
	} {
		t.Run(name, func(t *testing.T) { mustHold(t, c.explore(t)) })
	}
}

// meddler changes a view when it is made, or a device when it adopts one.
type meddler struct {
	recovery.Env
	view    func(*recovery.View)
	adopted func(d int32)
}

func (m meddler) Conclude(v *recovery.View) {
	if m.view != nil {
		m.view(v)
	}
}

func (m meddler) Set(d int32, t recovery.Timer, ticks int64) {
	if t == recovery.RoutesTimer && m.adopted != nil {
		m.adopted(d)
	}
	m.Env.Set(d, t, ticks)
}

func changeViews(change func(*recovery.View)) func(*recovering) {
	return func(w *recovering) { w.devices.Env = meddler{Env: w, view: change} }
}

func alwaysQuorate(v *recovery.View) {
	const longEnough = 12
	v.Committed = &recovery.Record{Formed: &recovery.Session{Epoch: v.Epoch, Members: v.Members}}
	v.Quorate, v.Adopted, v.Wait = true, v.Committed, longEnough
}

func forgetTried(v *recovery.View) {
	if v.Quorate {
		v.Adopted = &recovery.Record{Formed: v.Adopted.Formed}
	}
}

func awaitNoAcks(w *recovering) {
	w.devices.Env = meddler{Env: w, adopted: func(d int32) { w.devices.Devices[d].Awaited = 0 }}
}

type withoutCommits struct{ recovery.Env }

func (e withoutCommits) Send(port int32, p recovery.Packet) {
	if p.Kind != recovery.Commit {
		e.Env.Send(port, p)
	}
}

// endless renews a lease that has run out.
type endless struct{ recovery.Env }

func (e endless) Suspend(d int32) {
	e.Env.Suspend(d)
	e.Set(d, recovery.LeaseTimer, 1)
}

func (e endless) Cancel(d int32, t recovery.Timer) {
	if t != recovery.LeaseTimer {
		e.Env.Cancel(d, t)
	}
}

func TestEachMutantOfTheRecoveryIsCaught(t *testing.T) {
	pair := path(t, 2, firstForSecond)
	cutOff := []string{"switch/1~proc/1"}
	for name, c := range map[string]struct {
		trial
		breaks string
	}{
		"no wait for leases":            {trial{pair, 1, 0, nil, func(w *recovering) { w.devices.Env = withoutWait{w} }}, oneHost},
		"no end of a lease":             {trial{pair, 1, 0, nil, func(w *recovering) { w.devices.Env = withoutExpiry{w} }}, oneHost},
		"a wait no longer than a lease": {trial{pair, 1, 0, cutOff, changeViews(func(v *recovery.View) { v.Wait = min(v.Wait, leaseTicks) })}, oneHost},
		"no time for word to spread":    {trial{path(t, 2, nil), 1, 0, nil, func(w *recovering) { w.devices.Env, w.devices.Timing.Hop = strict{w}, 0 }}, outsidersStop},
		"no time to notice a lost invite": {trial{path(t, 2, nil), 2, 0, nil, func(w *recovering) {
			w.devices.Env, w.devices.Timing.Hop = strict{w}, inviteTicks
		}}, outsidersStop},
		"no quorum":           {trial{path(t, 2, nil), 1, 0, nil, changeViews(alwaysQuorate)}, oneQuorum},
		"commit without acks": {trial{pair, 1, 1, cutOff, awaitNoAcks}, oneHost},
		"no commit sent":      {trial{pair, 1, 0, nil, func(w *recovering) { w.devices.Env = withoutCommits{w} }}, rightRoles},
		"a timer without end": {trial{pair, 1, 0, cutOff, func(w *recovering) { w.devices.Env = endless{w} }}, endsAtRest},
	} {
		t.Run(name, func(t *testing.T) {
			r := c.explore(t)
			if !slices.ContainsFunc(r.Counterexamples, func(found Counterexample) bool { return found.Property == c.breaks }) {
				t.Errorf("none of %d counterexamples breaks %q", len(r.Counterexamples), c.breaks)
			}
			c.mutate = nil
			mustHold(t, c.explore(t))
		})
	}
}

// walk follows a random execution to its end, and returns the property that it breaks.
func walk(w model, r *rand.Rand) (broken string) {
	haste := 2 + r.IntN(40)
	for at := state(0); ; {
		w.load(at)
		broken, _, done := w.verdict()
		all := w.moves(nil)
		choices := slices.DeleteFunc(slices.Clone(all), func(m move) bool { return m.task == noTask })
		switch {
		case broken != "":
			return broken
		case len(choices) == 0 && !done:
			return rightRoles
		case len(all) == 0:
			return ""
		case len(choices) == 0 || r.IntN(haste) == 0:
			choices = all
		}
		at = w.after(choices[r.IntN(len(choices)):][:1])
	}
}

// firstBroken returns the first property that one of some walks breaks.
func (c trial) firstBroken(t *testing.T, walks int) string {
	w, r := c.search(t).model, rand.New(rand.NewPCG(1, 2))
	for n := range walks {
		if broken := walk(w, r); broken != "" {
			t.Logf("walk %d breaks %q", n, broken)
			return broken
		}
	}
	return ""
}

// A repaired device may begin an epoch before all its neighbours have noticed that it failed.
func TestRecoveryHoldsWithALeaseShorterThanANotice(t *testing.T) {
	spec := virtualnode.DefaultSpec()
	spec.Spares, spec.Layout = 1, virtualnode.Direct
	c := trial{machine: build(t, topology.Spec{Kind: topology.Mesh, Size: []int{1, 1}}, spec), faults: 2, repairs: 1}
	c.mutate = func(w *recovering) { w.devices.Env, w.devices.Timing.Lease = strict{w}, 0 }
	mustHold(t, c.explore(t))
	c.only = []string{"switch/0", "switch/0~proc/0(1)"}
	c.mutate = func(w *recovering) {
		w.devices.Env, w.devices.Timing.Lease = meddler{Env: w, view: func(v *recovery.View) { v.Wait = min(v.Wait, 1) }}, 0
	}
	if c.explore(t).Violations == 0 {
		t.Error("a wait that outlasts only the lease does no harm")
	}
}

// A search takes millions of states to reach this mutant's harm.
func TestWalksCatchForgettingTriedViews(t *testing.T) {
	c := trial{path(t, 3, nil), 2, 1, []string{"switch/0~switch/1", "switch/1~switch/2"}, changeViews(forgetTried)}
	if got := c.firstBroken(t, 2000); got != oneQuorum {
		t.Errorf("the mutant breaks %q, want %q", got, oneQuorum)
	}
	if c.mutate = nil; c.firstBroken(t, 2000) != "" {
		t.Error("the recovery itself fails")
	}
}

func TestRecoveryHoldsOnWalksThroughMachinesTooLargeToSearch(t *testing.T) {
	walks := 50
	if os.Getenv("TRITNET_LONG") != "" {
		walks = 2000
	}
	around := backups{0: {"proc/2"}, 1: {"proc/3"}, 2: {"proc/1"}, 3: {"proc/0"}}
	for _, layout := range virtualnode.Layouts() {
		c := trial{machine: machineOf(t, topology.Ring, []int{4}, layout, around), faults: 8, repairs: 6}
		if broken := c.firstBroken(t, walks); broken != "" {
			t.Errorf("%s breaks %q", layout, broken)
		}
	}
}

func TestRecoveryWithoutLeasesIsToldInWords(t *testing.T) {
	o := Defaults()
	o.Lease = false
	r, err := CheckRecovery(t.Context(), path(t, 2, firstForSecond), true, o, func(int64) {})
	if err != nil || len(r.Counterexamples) == 0 {
		t.Fatalf("got %+v, %v", r, err)
	}
	c := r.Counterexamples[0]
	if story := actions(c); !strings.HasPrefix(story, "switch/1~proc/1(0) fails\nthe loss of switch/1~proc/1(0) is noticed\n") {
		t.Errorf("the steps are\n%s", story)
	}
	if last := c.Trace[len(c.Trace)-1].State; strings.Count(last, "serves node 1") != 2 {
		t.Errorf("it ends in %s", last)
	}
}

func TestRecoveryRefusesWhatItCannotExplore(t *testing.T) {
	synchronous := Defaults()
	synchronous.Scheduler = Synchronous
	for key, c := range map[string]struct {
		machine *virtualnode.Machine
		options Options
	}{"verify.subject": {ring(t, 17), Defaults()}, "verify.scheduler": {ring(t, 3), synchronous}} {
		var refusal *setting.Error
		if _, err := CheckRecovery(t.Context(), c.machine, true, c.options, func(int64) {}); !errors.As(err, &refusal) || refusal.Key != key {
			t.Errorf("got %v, want an error about %s", err, key)
		}
	}
}

package recovery

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

// line returns a path of switches, each of which can also serve.
func line(seed uint64, devices int, dead ...int32) *world {
	var links [][2]int32
	for d := range int32(devices - 1) {
		links = append(links, [2]int32{d, d + 1})
	}
	return newWorld(seed, slices.Repeat([]bool{true}, devices), devices, links, dead...)
}

func TestQuorumFollowsTheLastView(t *testing.T) {
	const devices, link = 5, 5 // the first link's part
	type step struct {
		fail, repair []int
		serving      string
	}
	for name, steps := range map[string][]step{
		"it shrinks to one switch": {
			{fail: []int{4}, serving: "[0 1 2 3]"}, {fail: []int{3}, serving: "[0 1 2]"}, {fail: []int{0}, serving: "[1 2]"}, {fail: []int{2}, serving: "[1]"},
		},
		"the larger side keeps it":      {{fail: []int{link + 1}, serving: "[2 3 4]"}, {repair: []int{link + 1}, serving: "[0 1 2 3 4]"}},
		"the first switch breaks a tie": {{fail: []int{0}, serving: "[1 2 3 4]"}, {fail: []int{link + 2}, serving: "[1 2]"}},
		"no side has it until a repair": {{fail: []int{2}, serving: "[]"}, {repair: []int{2}, serving: "[0 1 2 3 4]"}},
		"a majority of an old view is none": {
			{fail: []int{link + 2}, serving: "[0 1 2]"}, {fail: []int{link + 1}, serving: "[0 1]"}, {repair: []int{link + 2}, serving: "[0 1]"},
		},
	} {
		for seed := range uint64(20) {
			w := line(seed, devices)
			for i, s := range steps {
				for _, part := range slices.Concat(s.fail, s.repair) {
					w.set(part, s.fail != nil)
				}
				if w.settle(); w.serving() != s.serving || w.broken != "" {
					t.Fatalf("%s, seed %d, step %d: %s serve, want %s; broken: %q", name, seed, i, w.serving(), s.serving, w.broken)
				}
			}
		}
	}
}

func TestFaultsAtTheStartAreKnown(t *testing.T) {
	w := line(1, 5, 1)
	if w.settle(); w.serving() != "[0 1]" || w.broken != "" || w.sent != [len(w.sent)]int{} {
		t.Fatalf("%s serve after the packets %v; broken: %q", w.serving(), w.sent, w.broken)
	}
	w.set(5+1, false)
	if w.settle(); w.serving() != "[0 1 2 3 4]" || w.broken != "" {
		t.Errorf("%s serve after the repair; broken: %q", w.serving(), w.broken)
	}
}

func TestAnEpochSendsEachKindOnceOverATree(t *testing.T) {
	w := line(1, 6)
	w.Begin(2)
	if w.settle(); w.sent != [...]int{5, 5, 5, 5, 5} {
		t.Errorf("it sends %v", w.sent)
	}
}

func TestOnlyAViewThatNewlyMissesAProcessorWaits(t *testing.T) {
	w := line(3, 7)
	w.set(7+4, true)
	w.settle()
	if got, want := w.committed[0].Wait, w.Timing.Hop+w.Timing.Lease+1; got != want {
		t.Errorf("it waits %d cycles for two devices, want %d", got, want)
	}
	w.Begin(0)
	if w.settle(); w.committed[0].Wait != 0 {
		t.Errorf("the next view waits %d cycles again", w.committed[0].Wait)
	}
}

func TestQuorumAgreesWithCounting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		devices := 1 + r.IntN(200)
		voters, some, of, sparsity := 1+r.IntN(devices), newSet(devices), newSet(devices), 1+r.IntN(40)
		for d := range int32(devices) {
			if r.IntN(2) == 0 {
				some.add(d)
			}
			if r.IntN(sparsity) == 0 {
				of.add(d)
			}
		}
		if got := (&Session{Members: of}).hasQuorum(some, voters); got != isMajority(some, of, voters) {
			t.Fatalf("%b of %b with %d voters: got %v", some, of, voters, got)
		}
	}
}

func TestMergeKeepsEverySessionThatMayBeTheLatest(t *testing.T) {
	session := func(number uint32, members uint64) *Session { return &Session{Epoch{Number: number}, Set{members}} }
	a := &Record{session(1, 7), []*Session{session(2, 3), session(4, 5), session(6, 6)}}
	b := &Record{session(3, 7), []*Session{session(5, 5), session(6, 6)}}
	for _, merged := range []*Record{a.merge(b), b.merge(a)} {
		got := fmt.Sprint(merged.Formed.Epoch.Number)
		for _, s := range merged.Tried {
			got += fmt.Sprint(" ", s.Epoch.Number)
		}
		if got != "3 5 6" {
			t.Errorf("the epochs are %s", got)
		}
	}
}

// storm runs bursts of faults, repairs, flapping and partitions on a random graph of up to 30 devices, and then repairs all.
func storm(seed uint64, mutate func(*world)) *world {
	r := rand.New(rand.NewPCG(seed, 2))
	devices := 2 + r.IntN(4+r.IntN(26))
	voters, serves := 1+r.IntN(devices), make([]bool, devices)
	var links [][2]int32
	for d := range devices {
		serves[d] = d >= voters || r.IntN(3) == 0
		for i := 0; d > 0 && (i == 0 || r.IntN(4) == 0); i++ {
			links = append(links, [2]int32{int32(d - 1 - r.IntN(1+r.IntN(d))), int32(d)})
		}
	}
	w := newWorld(seed, serves, voters, links)
	mutate(w)
	for range 4 {
		span := 1 + r.Int64N(4<<r.IntN(9))
		for range 1 + r.IntN(8) {
			parts := []int{r.IntN(len(w.failed))}
			if r.IntN(4) == 0 {
				parts = cutAt(int32(r.IntN(devices)), devices, links)
			}
			when := w.now + r.Int64N(span)
			for flap := range 1 + r.IntN(4) {
				for _, part := range parts {
					w.at(when, func() { w.set(part, flap%2 == 0) })
				}
				when += r.Int64N(span)
			}
		}
		w.settle()
	}
	for part := range w.failed {
		w.set(part, false)
	}
	if w.settle(); slices.Contains(w.committed, nil) {
		w.breaks("the whole machine commits")
	}
	return w
}

// cutAt returns the parts that link the devices below a border to the rest.
func cutAt(border int32, devices int, links [][2]int32) (parts []int) {
	for l, ends := range links {
		if ends[0] < border && ends[1] >= border {
			parts = append(parts, devices+l)
		}
	}
	return parts
}

func TestStormsBreakNothing(t *testing.T) {
	storms, without, with := uint64(500), 0, 0
	if os.Getenv("TRITNET_LONG") != "" {
		storms = 100_000
	}
	for seed := range storms {
		w := storm(seed, func(*world) {})
		if w.broken != "" {
			t.Fatalf("seed %d breaks %q", seed, w.broken)
		}
		for _, v := range w.views {
			if v.Quorate {
				with++
			} else {
				without++
			}
		}
	}
	if t.Logf("%d views with a quorum, and %d without", with, without); min(with, without) < 5*int(storms) {
		t.Error("the storms are too tame")
	}
}

// mutant changes each view, and each timer that is set.
type mutant struct {
	*world
	view  func(*View)
	timer func(d int32, t Timer) (runs bool)
}

func (m mutant) Conclude(v *View) {
	if m.view != nil {
		m.view(v)
	}
	m.world.Conclude(v)
}

func (m mutant) Set(d int32, t Timer, cycles int64) {
	if m.timer == nil || m.timer(d, t) {
		m.world.Set(d, t, cycles)
	}
}

// The middle switch may change sides after it has acknowledged a view, and never learn that this was committed.
func TestTriedViewsKeepASwitchFromTwoQuorums(t *testing.T) {
	const left, right = 3, 4 // the parts of the links
	breaks := func(change func(*View)) bool {
		for seed := range uint64(10) {
			for when := range int64(300) {
				w := line(seed, 3)
				w.Env = mutant{world: w, view: change}
				w.set(right, true)
				w.at(w.notice+w.invite+1, func() { w.Begin(0) }) // a root commits first
				w.at(when, func() {
					w.set(left, true)
					w.set(right, false)
				})
				if w.settle(); w.broken != "" {
					return true
				}
			}
		}
		return false
	}
	forget := func(v *View) {
		if v.Quorate {
			v.Adopted = &Record{Formed: v.Adopted.Formed}
		}
	}
	if sound, forgetful := breaks(nil), breaks(forget); sound || !forgetful {
		t.Errorf("broken with tried views: %v; without: %v", sound, forgetful)
	}
}

// A repaired device may begin an epoch before all its neighbours have noticed that it failed.
func TestABriefFailureRunsNoNodeTwice(t *testing.T) {
	breaks := func(change func(*View)) bool {
		for seed := range uint64(200) {
			w := newWorld(seed, []bool{true, false, true}, 2, [][2]int32{{0, 1}, {0, 2}})
			w.Env, w.Timing.Lease = mutant{world: w, view: change}, 0
			w.set(0, true)
			w.set(0, false)
			if w.settle(); w.broken != "" {
				return true
			}
		}
		return false
	}
	if sound, hasty := breaks(nil), breaks(func(v *View) { v.Wait = min(v.Wait, 1) }); sound || !hasty {
		t.Errorf("broken with a wait of a hop: %v; with one of a lease: %v", sound, hasty)
	}
}

func TestStormsCatchEachMutant(t *testing.T) {
	views := func(change func(*View)) func(*world) {
		return func(w *world) { w.Env = mutant{world: w, view: change} }
	}
	timers := func(runs func(*world, int32, Timer) bool) func(*world) {
		return func(w *world) { w.Env = mutant{world: w, timer: func(d int32, t Timer) bool { return runs(w, d, t) }} }
	}
	for name, c := range map[string]struct {
		mutate func(*world)
		breaks string
	}{
		"no wait for leases":         {views(func(v *View) { v.Wait = 0 }), "one host"},
		"no time for word to spread": {func(w *world) { w.Timing.Hop = 0 }, "outsiders have stopped"},
		"no end of a lease":          {timers(func(_ *world, _ int32, t Timer) bool { return t != LeaseTimer }), "one host"},
		"no routes":                  {timers(func(_ *world, _ int32, t Timer) bool { return t != RoutesTimer }), "rest"},
		"a dead link forgotten":      {views(func(v *View) { v.Dead = nil }), "the view is true"},
		"never a quorum":             {views(func(v *View) { v.Quorate = false }), "a quorum commits"},
		"always a quorum": {views(func(v *View) {
			v.Committed = &Record{Formed: &Session{v.Epoch, v.Members}}
			v.Quorate, v.Adopted, v.Wait = true, v.Committed, 1000
		}), "one host"},
		"commit without acks": {timers(func(w *world, d int32, t Timer) bool {
			if t == RoutesTimer {
				w.Devices[d].Awaited = 0
			}
			return true
		}), "one host"},
	} {
		seed := uint64(0)
		for ; storm(seed, c.mutate).broken != c.breaks; seed++ {
			if seed == 500 {
				t.Fatalf("%s: no storm breaks %q", name, c.breaks)
			}
		}
		t.Logf("%s: seed %d", name, seed)
	}
}

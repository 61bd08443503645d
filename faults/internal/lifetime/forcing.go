package lifetime

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/sample"
)

// forcing draws histories in which a fatal set is down at a given time, by importance sampling.
//
// Each member gets one more fault, at a time that is drawn, and its repair may not end too soon. All else happens as
// in any trial. The weight of the history is its true density over that of the draw: the hazard of each forced
// fault, times the chance that its repair would have lasted. So the mean weight is exact, for any crews and lives.
type forcing struct {
	*History
	*bounds
	random  *rand.Rand
	sets    [][]int32 // of components
	holders [][]int32 // by component: the sets that hold it
	queueing

	trial  int64
	work   int64 // in events
	failed []int32
	aged   []aged
	// The state of one history.
	void   bool // it cannot happen, as a forced fault found its component down
	outage bool // some set has been down
}

// aged is a member that is repaired, with the time since its forced fault.
type aged struct {
	component int32
	age       float64
}

// Marks in event.past: a forced fault that is still to come, and the count from which a component then goes on.
const (
	forcedFault = -2
	afterForced = 1 << 30
)

// noTrigger stands for a set that is down at a time, and need not have become so just then.
const noTrigger = -1

func (m *Model) newForcing(b *bounds, seed uint64) *forcing {
	const firstTrial = 1 << 61 // apart from those of the campaign
	f := &forcing{History: m.NewHistory(), bounds: b, random: rand.New(rand.NewPCG(seed, uint64(sample.NewKey(seed, "rare outages")))), trial: firstTrial}
	f.spells = make([]spell, len(m.Components))
	if b.crews > 0 {
		f.queueing = m.newQueueing(b)
	}
	return f
}

func (f *forcing) cohort(component int32) *cohort { return &f.cohorts[f.cohortOf[component]] }

// draw returns the weight of a history in which a set is down at a time, shared among all sets that are.
// With a trigger, which is a member, that fails just then and begins an outage. The weight is then a rate,
// but leaves out the density of a trigger that is never repaired. It also reports whether no outage came before.
func (f *forcing) draw(set []int32, trigger int32, at float64) (weight float64, first bool) {
	f.trial++
	f.start(f.trial)
	clear(f.spells)
	f.failed, f.aged, f.void, f.outage = f.failed[:0], f.aged[:0], false, false
	f.work += int64(16 + len(f.spells)/16)
	weight = f.forceMembers(set, trigger, at)
	f.runTo(at)
	if f.void {
		return 0, false
	}
	for _, a := range f.aged {
		c, s := f.cohort(a.component), &f.spells[a.component]
		served := a.age - min(s.began-s.failed, a.age)
		weight *= c.hazard(s.failed-s.born) * math.Exp(-served/c.mttr)
	}
	if trigger != noTrigger {
		c, s := f.cohort(trigger), &f.spells[trigger]
		if s.down || f.setsDown() > 0 {
			return 0, false
		}
		if c.mttr > 0 {
			weight *= c.hazard(at - s.born)
		}
		s.down, f.failed = true, append(f.failed, trigger)
	}
	return weight / float64(f.setsDown()), !f.outage
}

// forceMembers schedules the faults of a set, and returns the part of the weight that is due to their times.
func (f *forcing) forceMembers(set []int32, trigger int32, at float64) (weight float64) {
	weight = 1
	for _, member := range set {
		switch c := f.cohort(member); {
		case c.mttr == 0:
			f.spells[member].forced = true // it has only one life, which this one replaces
			if member != trigger {
				weight *= c.cdf(at)
				f.force(member, c.lifeBelow(at, f.random.Float64()), at)
			}
		case member != trigger:
			f.aged = append(f.aged, aged{component: member})
		}
	}
	if len(f.aged) == 0 {
		return weight
	}
	return weight / f.forceAged(set, at)
}

// force schedules a fault whose repair does not end before some time.
func (f *forcing) force(component int32, at, until float64) {
	s := &f.spells[component]
	f.void = f.void || at < 0 || s.chosen
	s.chosen, s.until = true, until
	// However small its age, it comes before that time.
	at = min(at, math.Nextafter(until, math.Inf(-1)))
	f.queue.push(event{at: at, key: sample.Key(f.random.Uint64()), component: component, past: forcedFault})
}

// runTo lets everything happen that is due before a time.
func (f *forcing) runTo(until float64) {
	for ; !f.void && f.due() < until; f.work++ {
		e := &f.queue[0]
		component, s := e.component, &f.spells[e.component]
		if e.past == forcedFault {
			f.void, s.forced, e.past = s.down, true, afterForced
		}
		switch {
		case s.forced && e.past < afterForced:
			f.queue.pop()
			continue
		case e.past%2 == 0:
			s.down, s.failed, s.began = true, e.at, math.Inf(1)
			f.failed = append(f.failed, component)
			f.outage = f.outage || len(f.failed) >= len(f.sets[0]) && slices.ContainsFunc(f.holders[component], f.isDown)
		default:
			s.down, s.born = false, e.at
			i := slices.Index(f.failed, component)
			f.failed = slices.Delete(f.failed, i, i+1)
		}
		f.step()
	}
}

func (f *forcing) isDown(set int32) bool {
	return !slices.ContainsFunc(f.sets[set], func(member int32) bool { return !f.spells[member].down })
}

func (f *forcing) setsDown() (count int) {
	for _, component := range f.failed {
		f.work += int64(len(f.holders[component]) / 16)
		for _, set := range f.holders[component] {
			if f.sets[set][0] == component && f.isDown(set) {
				count++
			}
		}
	}
	return count
}

package worst

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/cuts"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// search is a large neighbourhood search: it removes some causes from a set, and greedily fills it up again with cuts.
type search struct {
	*ranking
	random *rand.Rand
	fatal  [][]cuts.Cause
	stride int // the fewest causes that a greedy step adds, so that a large set is filled within the limit

	set      []cuts.Cause // in the order of their addition, which keeps those of one cut together
	taken    []bool       // by cause: it is in the set
	lines    *virtualnode.PathFinder
	path     []switchnet.Part
	hub      switchnet.Device
	nodesAt  [][]switchnet.Address // by device: the nodes that it belongs to or can serve
	ports    []int                 // by address: those of all its candidates
	groupsOf map[switchnet.Part][]cuts.Cause
	classes  []virtualnode.Class // of the possible causes
}

func newSearch(r *ranking, seed uint64, fatal [][]cuts.Cause) *search {
	s := &search{
		ranking: r, random: rand.New(rand.NewPCG(seed, 0)), fatal: fatal, taken: make([]bool, len(r.Chances)), groupsOf: r.GroupsOf(),
		lines: r.Machine.NewPathFinder(r.Tunnels), nodesAt: make([][]switchnet.Address, len(r.Machine.Hardware().Devices)),
	}
	for _, p := range r.Failed {
		s.lines.Blocked[p]++
	}
	for a, n := range r.Machine.Nodes() {
		s.ports = append(s.ports, 0)
		for _, c := range n.Candidates {
			s.ports[a] += len(c.Ports)
		}
		for _, d := range slices.Concat(n.Switches, n.Processors, n.VNS, n.Backups) {
			s.nodesAt[d] = append(s.nodesAt[d], switchnet.Address(a))
		}
	}
	for _, c := range r.possible {
		if class := s.classOf(c); !slices.Contains(s.classes, class) {
			s.classes = append(s.classes, class)
		}
	}
	return s
}

func pick[T any](random *rand.Rand, among []T) T { return among[random.IntN(len(among))] }

// run improves one start after another, each until it stalls or has had its share of the effort.
func (s *search) run(effort cuts.Effort) {
	const shares, stepWork = 8, 20_000
	s.stride = 1 + int(cuts.Effort(s.count)*(s.batchWork(s.count)+stepWork)/(effort/shares+1))
	starts := []func() []cuts.Cause{
		s.plainAttack,
		func() []cuts.Cause { return s.weakestNodes(2 * effort / shares) },
		func() []cuts.Cause { return s.bestBoundary(effort / shares / 4) },
		func() []cuts.Cause {
			if len(s.fatal) == 0 {
				return nil
			}
			return pick(s.random, s.fatal)
		},
		func() []cuts.Cause { return s.sets[0].Causes },
		func() []cuts.Cause { return nil },
	}
	for i := 0; i == 0 || !s.exhausted() && s.last().NodesServed > 0; i++ {
		s.become(nil)
		start := starts[i%len(starts)]()
		s.improve(start, s.spent+effort/shares)
	}
}

// mostHarmful picks among up to 64 sets.
func (s *search) mostHarmful(sets [][]cuts.Cause) []cuts.Cause {
	harms := s.try(nil, sets)
	return sets[slices.Index(harms, slices.MinFunc(harms, Harm.Compare))]
}

// improve also moves among sets of equal harm.
func (s *search) improve(start []cuts.Cause, until cuts.Effort) {
	s.become(start)
	s.hub = s.workingSwitch()
	harm := s.fill()
	best := slices.Clone(s.set)
	for stalled := 0; stalled < 20+4*s.count && s.spent < until && !s.exhausted(); stalled++ {
		s.become(s.ruined(best))
		next := s.fill()
		if next.Compare(harm) < 0 {
			stalled = 0
		}
		if next.Compare(harm) <= 0 {
			harm, best = next, append(best[:0], s.set...)
		}
	}
}

// ruined returns a set without one or two runs of its causes.
func (s *search) ruined(set []cuts.Cause) []cuts.Cause {
	set = slices.Clone(set)
	for range 1 + s.random.IntN(2) {
		length := min(1+s.random.IntN(1<<s.random.IntN(5)), len(set))
		from := s.random.IntN(len(set) - length + 1)
		set = slices.Delete(set, from, from+length)
	}
	return set
}

// fill completes the set, each time with the best of 64 proposals. Past the limit it takes the first.
func (s *search) fill() (harm Harm) {
	harm = s.try(s.set, [][]cuts.Cause{nil})[0]
	for len(s.set) < s.count {
		if s.exhausted() {
			s.extend(s.count)
			return s.try(s.set, [][]cuts.Cause{nil})[0]
		}
		var proposals [][]cuts.Cause
		for size := len(s.set); len(proposals) == 0 || len(proposals) < virtualnode.Lanes && !s.exhausted(); s.truncate(size) {
			s.extend(min(size+s.stride, s.count))
			proposals = append(proposals, slices.Clone(s.set[size:]))
		}
		harms, best := s.try(s.set, proposals), 0
		for i, h := range harms {
			// Proposals differ in size, so they are judged by their harm for each cause.
			b, size, bestSize := harms[best], len(proposals[i]), len(proposals[best])
			if cmp.Or(
				cmp.Compare((harm.NodesServed-h.NodesServed)*bestSize, (harm.NodesServed-b.NodesServed)*size),
				cmp.Compare(oneIf(b.Survives), oneIf(h.Survives)),
				cmp.Compare((harm.Performance-h.Performance)*bestSize, (harm.Performance-b.Performance)*size),
			) > 0 {
				best = i
			}
		}
		harm = harms[best]
		s.add(proposals[best]...)
	}
	return harm
}

func (s *search) add(causes ...cuts.Cause) {
	for _, c := range causes {
		s.set = append(s.set, c)
		s.mark(c, 1)
	}
}

func (s *search) truncate(size int) {
	for _, c := range s.set[size:] {
		s.mark(c, -1)
	}
	s.set = s.set[:size]
}

func (s *search) become(set []cuts.Cause) {
	s.truncate(0)
	s.add(set...)
}

// mark takes a cause with 1, and gives it back with -1.
func (s *search) mark(c cuts.Cause, by int32) {
	s.taken[c] = by > 0
	for _, p := range s.Parts(c) {
		s.lines.Blocked[p] += by
		s.spent++
	}
}

func (s *search) free(c cuts.Cause) bool { return s.Chances[c] > 0 && !s.taken[c] }

// workingSwitch returns a random one, or NoDevice if they are hard to find.
func (s *search) workingSwitch() switchnet.Device {
	for range 16 {
		if d := s.random.IntN(s.Machine.Hardware().Switches); s.lines.Blocked[d] == 0 {
			return switchnet.Device(d)
		}
	}
	return switchnet.NoDevice
}

package cuts

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/virtualnode"
)

// Effort limits a search. A step is about 30 ns.
type Effort int64

// search walks the tree of fault sets. Every minimal fatal set is either found, or lies under a branch
// that was given up; missed is at least the probability that one of those happens.
type search struct {
	*System
	ctx      context.Context
	lines    *virtualnode.PathFinder
	groupsOf map[switchnet.Part][]Cause
	tester   *Tester
	effort   Effort
	spent    Effort // beside the steps of lines

	most     int     // causes in a set
	least    float64 // the probability of a branch
	happened []Cause
	excluded []bool  // by cause: assumed not to happen, since an earlier branch covers that
	stack    []Cause // the lifelines of the branches under way
	pushed   []bool  // by cause, within push
	path     []switchnet.Part
	unused   []virtualnode.Candidate // in gatherSeveral

	found  [][]Cause
	known  map[string]bool
	missed float64
	factor func(size int) float64 // by which a branch counts in missed, if not 1
}

func newSearch(ctx context.Context, system *System, effort Effort) *search {
	s := &search{
		System: system, ctx: ctx, effort: effort, lines: system.Machine.NewPathFinder(system.Tunnels),
		groupsOf: system.GroupsOf(), excluded: make([]bool, len(system.Chances)), pushed: make([]bool, len(system.Chances)),
	}
	for _, p := range system.Failed {
		s.lines.Blocked[p]++
	}
	return s
}

func (s *search) exhausted() bool {
	return s.spent+Effort(s.lines.Steps) > s.effort || s.ctx.Err() != nil
}

// run searches afresh, and reports whether the effort sufficed. It needs the tester that invulnerable makes.
func (s *search) run(most int, least float64) bool {
	s.most, s.least, s.found, s.known, s.missed = most, least, nil, map[string]bool{}, 0
	s.judge(1)
	for _, set := range s.found {
		slices.Sort(set)
	}
	slices.SortFunc(s.found, slices.Compare)
	return !s.exhausted()
}

func (s *search) block(c Cause, by int32) {
	for _, p := range s.Parts(c) {
		s.lines.Blocked[p] += by
	}
}

// push puts on the stack the causes that can still take down one of some parts, and returns their chance.
func (s *search) push(parts []switchnet.Part) (chance float64) {
	from := len(s.stack)
	add := func(c Cause) {
		if s.Chances[c] > 0 && !s.excluded[c] && !s.pushed[c] {
			s.stack, s.pushed[c], chance = append(s.stack, c), true, chance+s.Chances[c]
		}
	}
	// Causes near the processor come first. Their branches end soonest, and are then excluded in the others.
	for _, p := range slices.Backward(parts) {
		add(Cause(p))
		if len(s.groupsOf) > 0 {
			for _, c := range s.groupsOf[p] {
				add(c)
			}
		}
	}
	for _, c := range s.stack[from:] {
		s.pushed[c] = false
	}
	s.spent += Effort(len(parts) * min(len(parts), 16) / 64)
	return min(chance, 1)
}

// branch lets each cause from a place on the stack happen in turn, with those before it excluded.
// It then calls rest with all of them excluded, and pops them. It stops when a call returns false.
func (s *search) branch(from int, each func(Cause) bool, rest func() bool) bool {
	to, going := len(s.stack), true
	for i := from; i < to && going; i++ {
		c := s.stack[i]
		s.happened = append(s.happened, c)
		s.block(c, 1)
		going = each(c)
		s.block(c, -1)
		s.happened, s.excluded[c] = s.happened[:len(s.happened)-1], true
	}
	going = going && rest()
	for _, c := range s.stack[from:to] {
		s.excluded[c] = false
	}
	s.stack = s.stack[:from]
	return going
}

// judge goes on from the causes so far, which have this chance. If they are not fatal, any fatal set
// beyond them takes down some switch of the main island or a part that the service needs, or cuts off from it candidates that a node needs.
func (s *search) judge(chance float64) bool {
	if len(s.happened) > 0 && s.exhausted() {
		return false
	}
	s.spent += Effort(len(s.lines.Blocked) / 8)
	before := s.tester.Steps
	critical, fatal := s.tester.Critical(nil, s.happened)
	s.spent += Effort(s.tester.Steps - before)
	switch {
	case fatal:
		if len(critical) == len(s.happened) {
			s.record(critical)
		}
		return true
	case len(s.happened) >= s.most || chance < s.least:
		s.giveUp(chance, 0)
		return true
	}
	service := s.tester.Service(virtualnode.Lanes - 1)
	hub, from := s.hub(service.Island), len(s.stack)
	needs, parts := service.Needs()
	if s.Machine.HasMinSpeed() {
		s.spent += Effort(len(s.lines.Blocked) / 2)
	}
	s.push(append(parts, switchnet.Part(hub)))
	return s.branch(from, func(c Cause) bool { return s.judge(chance * s.Chances[c]) }, func() bool {
		near := neighbourhood{search: s, needs: needs}
		for i := range needs {
			if !near.cutFirst(i, hub, chance) {
				return false
			}
		}
		return true
	})
}

// giveUp counts a branch that has this chance with so many more causes.
func (s *search) giveUp(chance float64, more int) {
	if s.factor != nil && chance > 0 {
		chance *= s.factor(len(s.happened) + more)
	}
	s.missed += chance
}

func (s *search) record(set []Cause) {
	slices.Sort(set)
	var key []byte
	for _, c := range set {
		key = binary.AppendUvarint(key, uint64(c))
	}
	if !s.known[string(key)] {
		s.known[string(key)], s.found = true, append(s.found, set)
	}
}

// hub returns a switch of an island that is hard to cut off.
func (s *search) hub(island switchnet.Device) switchnet.Device {
	h, barred := s.Machine.Hardware(), s.lines.Blocked
	s.spent += Effort(len(barred) / 2)
	best, most := switchnet.NoDevice, -1
	seen, queue := map[switchnet.Device]bool{}, []switchnet.Device{island}
	for i := 0; i < min(len(queue), 32); i++ {
		links := 0
		for _, port := range h.Ports(queue[i]) {
			if int(port.Peer) < h.Switches && barred[port.Peer] == 0 && barred[h.LinkPart(port.Link)] == 0 {
				links++
				if !seen[port.Peer] {
					seen[port.Peer], queue = true, append(queue, port.Peer)
				}
			}
		}
		if links > most {
			best, most = queue[i], links
		}
	}
	return best
}

// cut tries the ways to leave a node fewer candidates at a hub than it needs, and calls then after each.
func (s *search) cut(need virtualnode.Need, hub switchnet.Device, chance float64, then func(chance float64) bool) bool {
	if s.exhausted() {
		return false
	}
	from := len(s.stack)
	switch lifelines, givenUp := s.weigh(need, hub, chance); {
	case lifelines == 0:
		return then(chance)
	case givenUp:
		return true
	}
	return s.branch(from, func(c Cause) bool { return s.cut(need, hub, chance*s.Chances[c], then) }, func() bool { return true })
}

// weigh gathers a need's lifelines, and gives the branch up if they are too many or too unlikely to be cut. Otherwise it leaves causes on the stack.
func (s *search) weigh(need virtualnode.Need, hub switchnet.Device, chance float64) (lifelines int, givenUp bool) {
	from, gather := len(s.stack), s.gather
	if need.Count > 1 {
		gather = s.gatherSeveral
	}
	lifelines, bound := gather(need, hub, chance)
	givenUp = lifelines > 0 && (lifelines > s.most-len(s.happened) || bound <= s.least)
	if givenUp {
		s.giveUp(bound, lifelines)
		s.stack = s.stack[:from]
	}
	return lifelines, givenUp
}

// gather counts lifelines that no cause has in common, until there are enough to give up, and bounds
// the chance that all are cut. It leaves the causes of the shortest on the stack.
func (s *search) gather(need virtualnode.Need, hub switchnet.Device, chance float64) (lifelines int, bound float64) {
	from, shortest, length := len(s.stack), len(s.stack), 0
	for bound = chance; lifelines == 0 || lifelines <= s.most-len(s.happened) && bound > s.least; lifelines++ {
		s.path = s.lines.FindAmong(s.path[:0], need.Node, need.Among, hub)
		if len(s.path) == 0 {
			break
		}
		at := len(s.stack)
		bound *= s.push(s.path)
		for _, c := range s.stack[at:] {
			s.block(c, 1)
		}
		if lifelines == 0 || len(s.stack)-at < length {
			shortest, length = at, len(s.stack)-at
		}
		if len(s.stack) == at { // nothing can cut it
			lifelines = s.most + 1
		}
	}
	for _, c := range s.stack[from:] {
		s.block(c, -1)
	}
	s.stack = append(s.stack[:from], s.stack[shortest:shortest+length]...)
	return lifelines, bound
}

// gatherSeveral is gather for a node that needs several candidates. It counts the lifelines that must be cut, and
// leaves on the stack the causes of just enough lifelines, from different candidates.
func (s *search) gatherSeveral(need virtualnode.Need, hub switchnet.Device, chance float64) (lifelines int, bound float64) {
	from := len(s.stack)
	next := func() bool {
		s.path = s.lines.FindAmong(s.path[:0], need.Node, s.unused, hub)
		if len(s.path) == 0 {
			return false
		}
		processor := switchnet.Device(s.path[len(s.path)-1])
		s.unused = slices.DeleteFunc(s.unused, func(c virtualnode.Candidate) bool { return c.Processor == processor })
		return true
	}
	// Of lifelines with no cause in common, tail[i] is the chance that fewer than i+1 hold.
	s.unused = append(s.unused[:0], need.Among...)
	tail := slices.Repeat([]float64{1}, need.Count)
	apart, enough := 0, from
	for bound = chance; (apart < need.Count || apart-need.Count < s.most-len(s.happened) && bound > s.least) && next(); apart++ {
		at := len(s.stack)
		cut := s.push(s.path)
		for _, c := range s.stack[at:] {
			s.block(c, 1)
		}
		holds := 1 - cut
		if s.factor != nil { // causes may then depend on each other, so only a sum over sets is a bound
			holds = 1
		}
		for i := need.Count - 1; i > 0; i-- {
			tail[i] = min(1, float64(cut*tail[i])+float64(holds*tail[i-1]))
		}
		tail[0] *= cut
		bound = chance * tail[need.Count-1]
		if apart < need.Count {
			enough = len(s.stack)
		}
	}
	for _, c := range s.stack[from:] {
		s.block(c, -1)
	}
	if apart >= need.Count {
		s.stack = s.stack[:enough]
		return apart - need.Count + 1, bound
	}
	// There may still be enough that have causes in common.
	var parts []switchnet.Part
	s.stack, s.unused = s.stack[:from], append(s.unused[:0], need.Among...)
	for range need.Count {
		if !next() {
			return 0, chance
		}
		parts = append(parts, s.path...)
	}
	return 1, chance * s.push(parts)
}

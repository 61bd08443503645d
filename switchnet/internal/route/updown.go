package route

import (
	"math"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// upDown finds the shortest routes that go up the forest's ranks and then down. A device from which
// the goal can be reached downwards never goes up, so a route needs no memory of its way.
//
// The lengths are worked out as packets ask for them, and kept for as many goals as fit in MaxUpDownBytes.
type upDown struct {
	view  *View
	goals []Device // by row: a goal has that of its rank, modulo their number. Empty until a packet asks.
	rows  []length // each by rank
	// By rank, the ranks that are one hop up are above[firstAbove[rank]:firstAbove[rank+1]].
	firstAbove, above []int32
	known             []int32 // the ranks whose lengths have been worked out since the last new goal
}

// MaxUpDownBytes limits the rows.
const MaxUpDownBytes = 32 << 20

// length is 0 while unknown. Otherwise it is twice the devices on a route, plus 1 if it begins upwards.
type length uint16

func (l length) goesUp() bool { return l&1 == 1 }

// longer adds a hop. Routes beyond the range are still legal, though not the shortest.
func (l length) longer() length { return min(l&^1, math.MaxUint16-3) + 2 }

func (u *upDown) reset() { u.goals = u.goals[:0] }

func (u *upDown) ranksAbove(rank int32) []int32 {
	return u.above[u.firstAbove[rank]:u.firstAbove[rank+1]]
}

func (u *upDown) index() {
	v, f := u.view, &u.view.forest
	u.firstAbove, u.above = append(u.firstAbove[:0], 0), u.above[:0]
	for rank, d := range f.order {
		for c := v.First[d]; c < v.First[d+1]; c++ {
			if up := f.rank[v.Channels[c].To]; int(up) < rank && f.passes(v, d, c) {
				u.above = append(u.above, up)
			}
		}
		u.firstAbove = append(u.firstAbove, int32(len(u.above)))
	}
	devices := len(f.order)
	u.rows = resize(u.rows, devices)
	clear(u.rows)
	u.descend(u.rows, int32(devices-1))
	// Where few devices lie above a goal, working them out again is quicker than clearing a row that is not in the cache.
	const few = 8
	rows := min(devices, MaxUpDownBytes/(2*devices))
	if rows < devices && len(u.known) < devices/few || rows == 0 {
		rows = 1
	}
	u.goals, u.rows = resize(u.goals, rows), resize(u.rows, rows*devices)
	for i := range u.goals {
		u.goals[i] = NoDevice
	}
}

// towards returns the lengths to a goal, of which all that lead only downwards are known.
func (u *upDown) towards(goal Device) []length {
	f := &u.view.forest
	if len(u.goals) == 0 {
		u.index()
	}
	i := int(f.rank[goal]) % len(u.goals)
	row := u.rows[i*len(f.order):][:len(f.order)]
	if u.goals[i] == goal {
		return row
	}
	if len(u.goals) > 1 {
		clear(row)
	} else {
		for _, rank := range u.known {
			row[rank] = 0
		}
	}
	u.goals[i] = goal
	u.descend(row, f.rank[goal])
	return row
}

// descend gives an empty row the lengths of the routes that lead only downwards to a rank.
func (u *upDown) descend(row []length, goal int32) {
	row[goal] = 2
	known := u.known[:0]
	known = append(known, goal)
	for i := 0; i < len(known); i++ {
		longer := row[known[i]].longer()
		for _, up := range u.ranksAbove(known[i]) {
			if row[up] == 0 {
				row[up], known = longer, append(known, up)
			}
		}
	}
	u.known = known
}

// from returns the length of the route from a rank in the goal's tree.
func (u *upDown) from(row []length, rank int32) length {
	if row[rank] != 0 {
		return row[rank]
	}
	least := length(math.MaxUint16)
	for _, up := range u.ranksAbove(rank) {
		least = min(least, u.from(row, up).longer()|1)
	}
	row[rank] = least
	if len(u.goals) == 1 {
		u.known = append(u.known, rank)
	}
	return least
}

// step returns a channel from a device towards another, or NoChannel. Among equals it takes the wanted one, or any by chance.
func (u *upDown) step(d, goal Device, wanted int32, salt uint32) int32 {
	v, f := u.view, &u.view.forest
	if f.rank[d] < 0 || f.rank[goal] < 0 || f.root[d] != f.root[goal] {
		return NoChannel
	}
	row := u.towards(goal)
	own := u.from(row, f.rank[d])
	chosen, choices := NoChannel, 0
	for c := v.First[d]; c < v.First[d+1]; c++ {
		to := v.Channels[c].To
		if !f.passes(v, d, c) || f.rank[to] < f.rank[d] != own.goesUp() {
			continue
		}
		next := row[f.rank[to]]
		if next == 0 || next.longer() != own&^1 || next.goesUp() && !own.goesUp() {
			continue
		}
		if c == wanted {
			return c
		}
		choices++
		if rule.Toss(salt, int(c), choices) == 0 {
			chosen = c
		}
	}
	return chosen
}

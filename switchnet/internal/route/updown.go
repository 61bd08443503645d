package route

import (
	"math"

	"github.com/tritnet/tritnet/switchnet/rule"
)

// upDown finds the shortest routes that go up the forest's ranks and then down. A device from which
// the goal can be reached downwards never goes up, so a route needs no memory of its way.
//
// The lengths are worked out as packets ask for them, and kept for as many goals as fit in maxUpDownBytes.
type upDown struct {
	view  *View
	goals []Device // by row: a goal has that of its rank, modulo their number. Empty until a packet asks.
	rows  []length // each by rank
	queue []Device
}

const maxUpDownBytes = 32 << 20

// length is 0 while unknown. Otherwise it is twice the devices on a route, plus 1 if it begins upwards.
type length uint16

func (l length) goesUp() bool { return l&1 == 1 }

// longer adds a hop. Routes beyond the range are still legal, though not the shortest.
func (l length) longer() length { return min(l&^1, math.MaxUint16-3) + 2 }

func (u *upDown) reset() { u.goals = u.goals[:0] }

// towards returns the lengths to a goal, of which all that lead only downwards are known.
func (u *upDown) towards(goal Device) []length {
	v, f := u.view, &u.view.forest
	devices := len(f.order)
	if len(u.goals) == 0 {
		u.goals = resize(u.goals, max(1, min(devices, maxUpDownBytes/(2*devices))))
		u.rows = resize(u.rows, len(u.goals)*devices)
		for i := range u.goals {
			u.goals[i] = NoDevice
		}
	}
	i := int(f.rank[goal]) % len(u.goals)
	row := u.rows[i*devices:][:devices]
	if u.goals[i] == goal {
		return row
	}
	u.goals[i] = goal
	clear(row)
	row[f.rank[goal]] = 2
	u.queue = append(u.queue[:0], goal)
	for i := 0; i < len(u.queue); i++ {
		d := u.queue[i]
		for c := v.First[d]; c < v.First[d+1]; c++ {
			if to := v.Channels[c].To; f.rank[to] < f.rank[d] && f.passes(v, d, c) && row[f.rank[to]] == 0 {
				row[f.rank[to]] = row[f.rank[d]].longer()
				u.queue = append(u.queue, to)
			}
		}
	}
	return row
}

// from returns the length of the route from a device in the goal's tree.
func (u *upDown) from(row []length, d Device) length {
	v, f := u.view, &u.view.forest
	own := &row[f.rank[d]]
	if *own != 0 {
		return *own
	}
	*own = math.MaxUint16
	for c := v.First[d]; c < v.First[d+1]; c++ {
		if to := v.Channels[c].To; f.rank[to] < f.rank[d] && f.passes(v, d, c) {
			*own = min(*own, u.from(row, to).longer()|1)
		}
	}
	return *own
}

// step returns a channel from a device towards another, or NoChannel. Among equals it takes the wanted one, or any by chance.
func (u *upDown) step(d, goal Device, wanted int32, salt uint32) int32 {
	v, f := u.view, &u.view.forest
	if f.rank[d] < 0 || f.rank[goal] < 0 || f.root[d] != f.root[goal] {
		return NoChannel
	}
	row := u.towards(goal)
	own := u.from(row, d)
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

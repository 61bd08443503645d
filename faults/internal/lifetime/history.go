package lifetime

import (
	"math"
	"slices"

	"github.com/tritnet/tritnet/faults/internal/sample"
	"github.com/tritnet/tritnet/switchnet"
)

// History generates the faults and repairs of one trial after another. It is not safe for concurrent use.
type History struct {
	*Model
	draws   [][]uint64 // by cohort and member: that of its first life, and the key of all later ones
	horizon int        // all first lives that end before it are in the queue
	queue   queue
	script  []Change
	busy    int     // repairs under way
	waiting []event // for a crew, in order of arrival
	spells  []spell // by component, if faults are forced

	downCount []int32           // by part: how many causes have it down, the script among them
	scripted  switchnet.PartSet // those that the script has down
	flipped   []switchnet.Part  // each time that one went down or came up, since the caller emptied this
	events    int64             // random ones so far
}

// NewHistory returns a history of the model.
func (m *Model) NewHistory() *History {
	hardware := m.Machine.Hardware()
	h := &History{Model: m, downCount: make([]int32, hardware.Parts()), scripted: hardware.NewPartSet()}
	for _, c := range m.cohorts {
		h.draws = append(h.draws, make([]uint64, len(c.keys)))
	}
	return h
}

// Changes lists what happens in a trial's mission, and then the rest of the script. There is one change
// for each time after which other parts are down than before, and its parts are in ascending order.
func (h *History) Changes(trial int64) (changes []Change) {
	h.start(trial)
	for at := h.next(); at < h.Mission || len(h.script) > 0; at = h.next() {
		h.flipped = h.flipped[:0]
		if at < h.Mission {
			h.apply(at)
		} else {
			at = h.script[0].At
			h.applyScript(at)
		}
		slices.Sort(h.flipped)
		c := Change{At: at}
		for rest := h.flipped; len(rest) > 0; rest = rest[1:] {
			switch p := rest[0]; {
			case len(rest) > 1 && rest[1] == p:
				rest = rest[1:]
			case h.downCount[p] > 0:
				c.Fail = append(c.Fail, p)
			default:
				c.Repair = append(c.Repair, p)
			}
		}
		if len(c.Fail)+len(c.Repair) > 0 {
			changes = append(changes, c)
		}
	}
	return changes
}

func (h *History) start(trial int64) {
	clear(h.downCount)
	clear(h.scripted)
	h.busy, h.waiting = 0, h.waiting[:0]
	h.horizon, h.queue, h.script, h.flipped, h.events = 0, h.queue[:0], h.Script, h.flipped[:0], 0
	for i, draws := range h.draws {
		for j, key := range h.cohorts[i].keys {
			draws[j] = key.Draw(trial)
		}
	}
	h.admit()
}

// admit queues the first lives that end between the last horizon and this one.
func (h *History) admit() {
	for i, draws := range h.draws {
		c, from := &h.cohorts[i], uint64(0)
		if h.horizon > 0 {
			from = c.limits[h.horizon-1] + 1
			if from == 0 {
				continue // all are queued
			}
		}
		width := c.limits[h.horizon] + 1 - from // 0 means none, except at the first horizon, where it means all
		if width == 0 && h.horizon > 0 {
			continue
		}
		for j, draw := range draws {
			if draw-from <= width-1 {
				h.queue.push(event{at: c.life(draw), key: sample.Key(draw), component: c.components[j]})
			}
		}
	}
}

// due returns the time of the next random event, which is infinite if there is none.
func (h *History) due() float64 {
	for len(h.queue) == 0 || h.queue[0].at >= h.horizons[h.horizon] {
		if h.horizon == len(h.horizons)-1 {
			return math.Inf(1)
		}
		h.horizon++
		h.admit()
	}
	if h.InCycles {
		return max(1, math.Floor(h.queue[0].at))
	}
	return h.queue[0].at
}

// next returns the time of the next event of any kind.
func (h *History) next() float64 {
	if len(h.script) > 0 {
		return min(h.due(), h.script[0].At)
	}
	return h.due()
}

// applyScript takes the script's steps of one time.
func (h *History) applyScript(at float64) {
	for ; len(h.script) > 0 && h.script[0].At == at; h.script = h.script[1:] {
		h.setScripted(h.script[0].Fail, true, 1)
		h.setScripted(h.script[0].Repair, false, -1)
	}
}

// apply lets everything happen that is due at a time.
func (h *History) apply(at float64) {
	h.applyScript(at)
	for ; h.due() == at; h.events++ {
		e := &h.queue[0]
		by := 1 - e.past%2*2 // faults and repairs alternate
		if cause := int(h.Components[e.component].Cause); cause < len(h.downCount) {
			h.addDown(switchnet.Part(cause), by)
		} else {
			for _, p := range h.Groups[cause-len(h.downCount)] {
				h.addDown(p, by)
			}
		}
		h.step()
	}
}

// step replaces the earliest event by those that follow from it.
func (h *History) step() {
	e := h.queue[0]
	c := &h.cohorts[h.cohortOf[e.component]]
	e.past++
	switch failed := e.past%2 == 1; {
	case c.mttr == 0:
		h.queue.pop()
	case failed && h.Crews > 0 && h.busy == h.Crews:
		h.queue.pop()
		h.waiting = append(h.waiting, e)
	case failed:
		h.busy++
		h.queue.replace(h.repair(e, e.at))
	default:
		now := e.at
		e.at = after(now, c.life(e.key.Draw(int64(e.past))))
		h.queue.replace(e)
		if len(h.waiting) == 0 {
			h.busy--
			return
		}
		h.queue.push(h.repair(h.waiting[0], now))
		h.waiting = h.waiting[1:]
	}
}

// repair returns the end of a repair that begins at some time.
func (h *History) repair(e event, from float64) event {
	if h.spells != nil {
		from = h.spells[e.component].beginRepair(from)
	}
	e.at = after(from, h.cohorts[h.cohortOf[e.component]].mttr*exponential(e.key.Draw(int64(e.past))))
	return e
}

// after adds a span to a time, so that no outage is lost in rounding.
func after(at, span float64) float64 {
	if at+span == at {
		return math.Nextafter(at, math.Inf(1))
	}
	return at + span
}

func (h *History) setScripted(parts []switchnet.Part, down bool, by int32) {
	for _, p := range parts {
		if h.scripted.Has(p) != down {
			h.scripted.Put(p, down)
			h.addDown(p, by)
		}
	}
}

func (h *History) addDown(p switchnet.Part, by int32) {
	before := h.downCount[p]
	h.downCount[p] += by
	if before == 0 || before+by == 0 {
		h.flipped = append(h.flipped, p)
	}
}

// event is the next fault or repair of a component.
type event struct {
	at        float64
	key       sample.Key // of the component in this trial
	component int32
	past      int32 // its events so far
}

// queue is a heap with the earliest event first. Container/heap would allocate for each event.
type queue []event

func (q *queue) push(e event) {
	*q = append(*q, e)
	q.raise(len(*q)-1, e)
}

func (q queue) raise(i int, e event) {
	for ; i > 0 && e.at < q[(i-1)/2].at; i = (i - 1) / 2 {
		q[i] = q[(i-1)/2]
	}
	q[i] = e
}

func (q *queue) pop() {
	last := len(*q) - 1
	e := (*q)[last]
	*q = (*q)[:last]
	if last > 0 {
		q.replace(e)
	}
}

// replace takes the earliest event out and puts another in.
func (q queue) replace(e event) {
	if len(q) > 2 && e.at < q[1].at && e.at < q[2].at { // as a quick repair is
		q[0] = e
		return
	}
	// Any other belongs near the bottom, so the gap goes there first, with no branch to mispredict.
	i := 0
	for child := 1; child < len(q); child = 2*i + 1 {
		right := 0
		if q[min(child+1, len(q)-1)].at < q[child].at {
			right = 1
		}
		q[i], i = q[child+right], child+right
	}
	q.raise(i, e)
}

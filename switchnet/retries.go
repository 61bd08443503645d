package switchnet

import (
	"cmp"
	"slices"
)

// retryQueue is a heap of retries. It orders those of one cycle by what their senders know of them, and not by the emulator's numbers.
type retryQueue struct {
	items []retry
	added uint64
}

func compareRetries(a, b *retry) int {
	return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.created, b.created), cmp.Compare(a.Salt, b.Salt), cmp.Compare(a.number, b.number))
}

func (q *retryQueue) reset() { q.items = q.items[:0] }

// waiting lists them all. Only the first is in its place.
func (q *retryQueue) waiting() []retry { return q.items }

func (q *retryQueue) push(r retry) {
	q.added++
	r.number = q.added
	i := len(q.items)
	q.items = append(q.items, r)
	for ; i > 0 && compareRetries(&r, &q.items[(i-1)/2]) < 0; i = (i - 1) / 2 {
		q.items[i] = q.items[(i-1)/2]
	}
	q.items[i] = r
}

func (q *retryQueue) pop() retry {
	first, size := q.items[0], len(q.items)-1
	q.items[0], q.items = q.items[size], q.items[:size]
	q.sink(0)
	return first
}

func (q *retryQueue) sink(i int) {
	for child := 2*i + 1; child < len(q.items); i, child = child, 2*child+1 {
		if child+1 < len(q.items) && compareRetries(&q.items[child+1], &q.items[child]) < 0 {
			child++
		}
		if compareRetries(&q.items[i], &q.items[child]) < 0 {
			return
		}
		q.items[i], q.items[child] = q.items[child], q.items[i]
	}
}

// take removes some retries, and returns them in order.
func (q *retryQueue) take(wanted func(*retry) bool) (taken []retry) {
	kept := q.items[:0]
	for i := range q.items {
		if wanted(&q.items[i]) {
			taken = append(taken, q.items[i])
		} else {
			kept = append(kept, q.items[i])
		}
	}
	q.items = kept
	for i := len(kept)/2 - 1; i >= 0 && len(taken) > 0; i-- {
		q.sink(i)
	}
	slices.SortFunc(taken, func(a, b retry) int { return compareRetries(&a, &b) })
	return taken
}

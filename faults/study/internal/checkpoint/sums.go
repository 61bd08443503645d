package checkpoint

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"sync"
)

// Sums holds the sums of a point's trials of one kind, a round at a time. They come from workers or from the store.
type Sums[T any] struct {
	tree[T]
	checkpoint *Checkpoint
	point      int
	key        Key
	round      Round
	saved      []Block // in the store, and needed for this round
	computed   bool    // this round has something new to save
}

// NewSums returns empty sums that are saved under a name. Trials are summed in leaves of a fixed size, and then by merge.
func NewSums[T any](c *Checkpoint, point int, name string, leaf int64, merge func(sum, later *T)) *Sums[T] {
	s := &Sums[T]{tree: tree[T]{leaf: leaf, merge: merge}, checkpoint: c, point: point}
	if c != nil {
		s.key = key[T](c, point, name)
	}
	return s
}

// Begin starts a round, and returns the trials that this process must compute. With oneShard, the round is not divided.
func (s *Sums[T]) Begin(trials Span, oneShard bool) (todo []Span) {
	c := s.checkpoint
	if c == nil {
		s.round.Span = trials
		return []Span{trials}
	}
	s.round = c.round(s.point, trials, s.leaf)
	if oneShard {
		s.round.Leaf = 0
	}
	share := s.round.share(c.config.Shard)
	held := s.spans() // not empty if the round begins again after a lost block
	spans, draft := slices.Clone(held), map[Span]bool{}
	for _, b := range c.config.Store.List(s.key) {
		overlaps := func(h Span) bool { return h.Intersect(b.Span).Size() > 0 }
		if fits(b.Span, trials, s.leaf) && overlaps(share) && !slices.ContainsFunc(held, overlaps) {
			spans = append(spans, b.Span)
			wasDraft, listed := draft[b.Span] // a round that ends during a save leaves both a finished block and its draft
			draft[b.Span] = b.Draft && (wasDraft || !listed)
		}
	}
	outermost, missing := cover(trials, spans)
	s.saved = nil
	for _, b := range outermost {
		if isDraft, listed := draft[b]; listed {
			s.saved = append(s.saved, Block{Span: b, Draft: isDraft})
		}
	}
	for _, m := range missing {
		m = m.Intersect(share)
		if m.Size() > 0 && !c.config.Recall {
			todo = append(todo, m)
			s.computed = true
		}
	}
	return todo
}

// Add takes the sum of a computed block. Any worker may call it.
func (s *Sums[T]) Add(block Span, sum *T) {
	s.add(block, sum)
	if c := s.checkpoint; c != nil {
		c.change(func() { c.drafting[s] = true })
	}
}

func (s *Sums[T]) drafts() (drafts []Block) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.spans() {
		drafts = append(drafts, Block{s.key, b, true, encode(s.blocks[b], codec{})})
	}
	return drafts
}

// Load adds the saved blocks of the round. It returns false if one is lost, and the round must then begin again.
func (s *Sums[T]) Load() (bool, error) {
	for _, b := range s.saved {
		sum, err := load[T](s.checkpoint, s.point, s.key, b.Span)
		if sum == nil {
			return false, err
		}
		s.add(b.Span, sum)
		s.computed = s.computed || b.Draft
	}
	return true, nil
}

// End saves the round and passes its sums to take in order, up to the first missing trial. It reports whether none is missing.
func (s *Sums[T]) End(take func(*T)) bool {
	c, spans := s.checkpoint, s.spans()
	_, missing := cover(s.round.Span, spans)
	for _, b := range spans {
		if len(missing) == 0 || b.From < missing[0].From {
			take(s.blocks[b])
		}
		finished := slices.ContainsFunc(s.saved, func(o Block) bool { return o.Span == b && !o.Draft })
		if s.computed && !finished && !c.config.Recall {
			c.finish(Block{s.key, b, false, encode(s.blocks[b], codec{})})
		}
	}
	if c != nil {
		s.round.Missing = missing
		c.record(s.round)
		c.change(func() { delete(c.drafting, s) })
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blocks = nil
	s.computed, s.saved = false, nil
	return len(missing) == 0
}

// tree adds up trials in a grouping that depends on nothing but their indexes, since floating-point sums do depend on it.
//
// The size of a whole block is a leaf times a power of two, and it begins at a multiple of its size. Its sum is that of its lower half
// plus that of its upper. Any two such blocks are apart or nested, whoever computed them, and a span of n trials takes at
// most 2 log n of them. Where a span begins or ends within a leaf, the rest is a stub, which joins no other block.
type tree[T any] struct {
	leaf  int64
	merge func(sum, later *T) // may overwrite later

	mu     sync.Mutex
	blocks map[Span]*T
}

func isWhole(s Span, leaf int64) bool {
	size := s.Size()
	return size%leaf == 0 && bits.OnesCount64(uint64(size/leaf)) == 1 && s.From%size == 0
}

// FirstBlock returns the largest block with which a span can begin, up to a size.
func FirstBlock(s Span, leaf, most int64) Span {
	b := Span{s.From, min(s.To, (s.From/leaf+1)*leaf)}
	for isWhole(b, leaf) {
		double := Span{b.From, b.To + b.Size()}
		if double.To > s.To || double.Size() > most || !isWhole(double, leaf) {
			break
		}
		b = double
	}
	return b
}

// fits reports whether a block is one of those that a round can be summed from.
func fits(b, round Span, leaf int64) bool {
	stub := b == round.Intersect(Span{b.From / leaf * leaf, (b.From/leaf + 1) * leaf})
	return b.Size() > 0 && round.Intersect(b) == b && (stub || isWhole(b, leaf))
}

// add inserts a block that overlaps no other. Blocks may come in any order.
func (s *tree[T]) add(b Span, sum *T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for isWhole(b, s.leaf) {
		size := b.Size()
		other := Span{(b.From/size ^ 1) * size, (b.From/size^1)*size + size}
		lower, upper := sum, s.blocks[other]
		if upper == nil {
			break
		}
		delete(s.blocks, other)
		if other.From < b.From {
			lower, upper = upper, lower
		}
		s.merge(lower, upper)
		b, sum = Span{min(b.From, other.From), max(b.To, other.To)}, lower
	}
	if s.blocks == nil {
		s.blocks = map[Span]*T{}
	}
	s.blocks[b] = sum
}

// spans lists the blocks in ascending order. It needs the lock while workers add blocks.
func (s *tree[T]) spans() []Span { return slices.SortedFunc(maps.Keys(s.blocks), outerFirst) }

func outerFirst(a, b Span) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(b.To, a.To)) }

// cover returns those of some blocks that lie in no other, and the spans of a round that they leave.
func cover(round Span, blocks []Span) (outermost, missing []Span) {
	at := round.From
	for _, b := range append(slices.SortedFunc(slices.Values(blocks), outerFirst), Span{round.To, round.To}) {
		if b.From > at {
			missing = append(missing, Span{at, b.From})
		}
		if b.From >= at && b.Size() > 0 {
			outermost, at = append(outermost, b), b.To
		}
	}
	return outermost, missing
}

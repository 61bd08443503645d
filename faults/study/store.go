package study

import (
	"cmp"
	"slices"

	"github.com/tritnet/tritnet/faults/study/internal/checkpoint"
)

// Store keeps finished work, so that a study can be resumed, extended and shared out. Its methods are called concurrently.
type Store interface {
	// List returns the blocks that it has under a key, without their data.
	List(Key) []Block
	// Load returns the data of a block. If that turns out to be lost, it returns nil and lists the block no more.
	Load(Key, Span) ([]byte, error)
	// Save adds the finished blocks for good, and replaces the drafts of the last call that succeeded.
	// The first call, with none, says that all points have passed their checks.
	Save(finished, drafts []Block) error
}

// Key names some work.
type Key struct {
	Point string // the Fingerprint of the point that it is for
	Work  string // what it is, with all else that it depends on
}

// Span is the trials from one index up to another. Work that has no trials has the span from 0 to 1.
type Span struct{ From, To int64 }

// Holds reports whether another span lies within this one.
func (s Span) Holds(o Span) bool { return s.From <= o.From && o.To <= s.To }

// Block is the sum of some trials, or the result of other work. A key and a span always give the same data.
type Block struct {
	Key
	Span
	// Draft marks a block that will become part of a larger one.
	Draft bool
	Data  []byte
}

// Shard is one of Count equal shares of a study, counted from 0. The zero value is the whole.
// Shares nest: 1 of 2 is the same work as 2 and 3 of 4.
type Shard struct{ Index, Count int64 }

// storeAdapter presents a Store to package checkpoint, whose types a user cannot name.
type storeAdapter struct{ store Store }

func (a storeAdapter) List(key checkpoint.Key) (blocks []checkpoint.Block) {
	for _, b := range a.store.List(Key(key)) {
		blocks = append(blocks, checkpoint.Block{Key: key, Span: checkpoint.Span(b.Span), Draft: b.Draft})
	}
	return blocks
}

func (a storeAdapter) Load(key checkpoint.Key, s checkpoint.Span) ([]byte, error) {
	return a.store.Load(Key(key), Span(s))
}

func (a storeAdapter) Save(finished, drafts []checkpoint.Block) error {
	convert := func(blocks []checkpoint.Block) (converted []Block) {
		for _, b := range blocks {
			converted = append(converted, Block{Key(b.Key), Span(b.Span), b.Draft, b.Data})
		}
		return converted
	}
	return a.store.Save(convert(finished), convert(drafts))
}

// Engine numbers the way in which trials are run and summed up. Saved work is used only by the engine that made it,
// so raise it with any change that gives a point other numbers.
const Engine = 4

// Coverage tells how much of a study is saved or computed. Unless it is complete, the tables are
// partial: a point has the figures of its first trials, up to the first that is missing, or no rows.
type Coverage struct {
	Points     []PointCoverage
	incomplete []checkpoint.Round
}

// PointCoverage is a point's part of a Coverage.
type PointCoverage struct {
	Done, Total int64 // trials
	// Open says that a precision may ask for more than Total.
	Open    bool
	Missing []Span   // of the trials
	Other   []string // what else is missing, such as a run or a search
}

// Complete reports whether nothing is missing.
func (p *PointCoverage) Complete() bool { return len(p.Missing)+len(p.Other) == 0 }

// Complete reports whether nothing is missing.
func (c *Coverage) Complete() bool { return len(c.incomplete) == 0 }

// Awaits reports whether a shard has anything left to do.
func (c *Coverage) Awaits(s Shard) bool {
	return slices.ContainsFunc(c.incomplete, func(r checkpoint.Round) bool { return r.Awaits(checkpoint.Shard(s)) })
}

func coverageOf(points int, rounds []checkpoint.Round) Coverage {
	c := Coverage{Points: make([]PointCoverage, points)}
	planned := make([][]Span, points)
	for _, r := range rounds {
		p := &c.Points[r.Point]
		if len(r.Missing) > 0 {
			c.incomplete = append(c.incomplete, r)
		}
		if r.Task != "" {
			p.Other = append(p.Other, r.Task)
			continue
		}
		planned[r.Point] = append(planned[r.Point], Span(r.Span))
		for _, s := range r.Missing {
			p.Open, p.Missing = p.Open || r.Leaf == 0, append(p.Missing, Span(s))
		}
	}
	// A campaign may go over the same trials twice, for survival and for decline. They are done when both are.
	for i := range c.Points {
		p := &c.Points[i]
		slices.Sort(p.Other)
		var missing int64
		_, p.Total = union(planned[i])
		p.Missing, missing = union(p.Missing)
		p.Done = p.Total - missing
	}
	return c
}

// union joins the spans that touch, and counts their trials.
func union(spans []Span) (joined []Span, trials int64) {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.From <= joined[last].To {
			joined[last].To = max(joined[last].To, s.To)
		} else {
			joined = append(joined, s)
		}
	}
	for _, s := range joined {
		trials += checkpoint.Span(s).Size()
	}
	return joined, trials
}

package configs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tritnet/tritnet/configs/internal/tree"
	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/internal/notation"
)

func lifetimeKeys(c *faults.Campaign) section {
	s, read := &c.Lifetime, whenModel(c, timed)
	return section{
		custom("mission", span{Span: &s.Mission}, "the time over which outages count, such as `10y` or `9000cycles`; required if structural, otherwise the whole run by default").
			only(read),
		custom("mttf", byKind[faults.Span]{&s.MTTF, meanTime}, "the mean life, such as `500000h` or `50FIT`, or a map by kind; required unless there are groups").only(read),
		custom("mttr", byKind[faults.Span]{&s.MTTR, meanTime}, "the mean of an exponential repair, or a map by kind").only(read),
		custom("crews", neverZero{nullable{bindTo(&s.Crews).(bound)}, "at least 1, or null for no limit"}, "the most repairs at one time; by default there is no limit").
			within(1, faults.MaxCrews).only(read),
		custom("shape", byKind[float64]{&s.Shape, weibullShape}, "the Weibull shape, or a map by kind; 1 is exponential").within(0.2, 100).only(read),
		custom("steps", positive[int]{&s.Steps, faults.DefaultSteps}, "the equal steps of the `lifetime` table").within(1, 1000).only(read),
		custom("job", section{
			custom("checkpoint", span{Span: &s.Job.Checkpoint}, "the time to write one, at full speed"),
			custom("restart", span{Span: &s.Job.Restart}, "the time to start again from one; by default the same"),
			custom("interval", span{&s.Job.Interval, "best"}, "the work between two, such as `2h`"),
		}, "a job with checkpoints that fills a structural mission, as `{checkpoint: 5min, restart: 10min}`").only(read),
	}
}

// lawKeys declares the lifetime distribution of a group.
func lawKeys(c *faults.Campaign, law *faults.Law) section {
	read := whenModel(c, timed)
	return section{
		custom("mttf", meanTime(&law.MTTF), "the group's own mean life").required().only(read),
		custom("mttr", meanTime(&law.MTTR), "its mean time to repair").only(read),
		custom("shape", weibullShape(&law.Shape), "its Weibull shape").only(read),
	}
}

func meanTime(s *faults.Span) value { return span{s, "never"} }

func weibullShape(shape *float64) value { return positive[float64]{shape, 1} }

// span is a number with a unit. Null stands for none, and so does a word if it has one.
type span struct {
	*faults.Span
	none string
}

func (s span) read(_ *reader, name string, n *tree.Node) (err error) {
	switch {
	case n.Kind == tree.Null || n.Kind == tree.Scalar && s.none != "" && notation.Fold(n.Text) == s.none:
		*s.Span = faults.Span{}
	case n.Kind == tree.Scalar:
		*s.Span, err = faults.ParseSpan(n.Text)
	default:
		err = n.Mismatch(faults.SpanSyntax)
	}
	return mistake(name, n, err)
}

func (s span) write() *tree.Node {
	switch {
	case s.Given():
		return tree.Text(s.String())
	case s.none != "":
		return tree.Text(s.none)
	}
	return &tree.Node{}
}

// positive is a number whose field holds 0 for its default.
type positive[T int | float64] struct {
	field *T
	usual T
}

func (p positive[T]) read(r *reader, name string, n *tree.Node) error {
	if n.Kind == tree.Null {
		*p.field = 0
		return nil
	}
	err := bindTo(p.field).read(r, name, n)
	if err == nil && *p.field == 0 {
		return mistake(name, n, fmt.Errorf("0 is out of range; give a number above 0, or leave it out for %v", p.usual))
	}
	if *p.field == p.usual {
		*p.field = 0
	}
	return err
}

func (p positive[T]) write() *tree.Node { return bindTo(new(cmp.Or(*p.field, p.usual))).write() }

// byKind is one value, or one for each kind of part.
type byKind[T any] struct {
	*faults.ByKind[T]
	form func(*T) value
}

func (b byKind[T]) read(r *reader, name string, n *tree.Node) error {
	if n.Kind != tree.Map {
		return b.form(&b.All).read(r, name, n)
	}
	b.Kinds = map[string]T{}
	seen := map[faults.PartKind]*tree.Node{}
	for _, e := range n.Entries {
		var (
			kind faults.PartKind
			v    T
		)
		if err := r.read(bindTo(&kind), name, e.Key); err != nil {
			return err
		}
		if first := seen[kind]; first != nil {
			return tree.Duplicate(first, e.Key)
		}
		if err := r.read(b.form(&v), join(name, string(kind)), e.Value); err != nil {
			return err
		}
		seen[kind], b.Kinds[string(kind)] = e.Key, v
	}
	return nil
}

func (b byKind[T]) write() *tree.Node {
	if b.Kinds == nil {
		return b.form(&b.All).write()
	}
	n := &tree.Node{Kind: tree.Map}
	for _, kind := range slices.Sorted(maps.Keys(b.Kinds)) {
		n.Add(kind, b.form(new(b.Kinds[kind])).write())
	}
	return n
}

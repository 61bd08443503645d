package study

import (
	"fmt"

	"github.com/tritnet/tritnet/faults"
	"github.com/tritnet/tritnet/faults/table"
)

// Label says what sets a point apart: `case` or a swept key, and its value.
type Label struct {
	Name  string
	Value table.Cell
}

// Point is one experiment of a study. Its labels are the leading columns of its rows.
type Point struct {
	Labels     []Label
	Experiment faults.Experiment
	// Fingerprint stands for all of the experiment that its trials depend on. A Store keeps work under it.
	Fingerprint string
}

// Which names the point at the end of a message, as in " (with case=lean)". It is empty if there are no labels.
func (p Point) Which() string { return whichPoint(p.Labels) }

// Fields returns the leading fields of the point's rows.
func (p Point) Fields() []table.Field { return (&builder{points: []Point{p}}).labelled(0) }

// Options says how to compute. Only Table and Pictures change a complete result.
type Options struct {
	// Workers is the number of goroutines; 0 means one per core.
	Workers int
	// Progress, if set, is told how many trials, or else points, are done. It is first called, with
	// none done, once all points have passed their checks. Calls come from the caller's goroutine.
	Progress func(done, total int64)
	// Announce, if set, is told what a user should know before the work starts, such as how much there is.
	Announce func(message string)
	// Table names the table that the user has asked for, if any. It is then in the result, even if it
	// has no rows, and even if it is one that comes only on request: timeline, or a table
	// with a row per part of a large machine.
	Table string
	// Pictures adds the tables that a report draws from, marked as Extra, and changes no other.
	Pictures bool

	// Store, if set, keeps the work of Campaign, Run and Compare, which then compute only what it lacks.
	// It needs the points' fingerprints. The rest applies only with a store.
	Store Store
	// Shard is the share of the work that Campaign or Run is to do.
	Shard Shard
	// Recall computes nothing that a store could hold, and saves nothing.
	Recall bool
	// Coverage, if set, is filled with what was covered. With a Shard or Recall, only it tells whether the tables are complete.
	Coverage *Coverage
	// CoverageOnly says that the tables are not wanted, so rows that are costly to make may be left out.
	CoverageOnly bool
	// Watch, if set, gives a watcher to each point of Run and Replay. It is called on the worker's goroutine.
	Watch func(*faults.Plan) faults.Watcher
}

func (o Options) announce(format string, args ...any) {
	if o.Announce != nil {
		o.Announce(fmt.Sprintf(format, args...))
	}
}

// PointError is a user's mistake in one point. Err is a *setting.Error. Its key is
// one of the experiment file, or else --from, --to or --replay.
type PointError struct {
	Point  int // the index among the points
	Labels []Label
	Err    error
}

func (e *PointError) Error() string { return e.Err.Error() + whichPoint(e.Labels) }

// whichPoint names a point at the end of a message.
func whichPoint(labels []Label) string {
	if len(labels) == 0 {
		return ""
	}
	return " (with " + spellLabels(labels) + ")"
}

func spellLabels(labels []Label) string {
	texts := make([]string, len(labels))
	for i, l := range labels {
		texts[i] = l.Name + "=" + l.Value.String()
	}
	return list(texts)
}

func (e *PointError) Unwrap() error { return e.Err }

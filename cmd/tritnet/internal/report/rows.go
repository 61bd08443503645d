package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/cmd/tritnet/internal/render"
	"github.com/tritnet/tritnet/faults/table"
	"github.com/tritnet/tritnet/internal/lists"
	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// row is a row of a table, read by the names of columns. A column that the table lacks is null.
type row struct {
	*header
	cells []table.Cell
}

type header struct {
	at      map[string]int
	columns render.Definitions
	labels  []string // the label columns in which the table's rows differ
	places  places

	// Of a partial result:
	planned rows     // a pending row for each point of the experiment
	keys    []string // the labels that tell those apart
	pending bool     // the row stands for a point that is not computed, and has no figures
}

type rows []row

// rowsOf returns the rows of a table, which may be nil.
func rowsOf(t *table.Table, protocols protocol.Registry) rows {
	if t == nil {
		return nil
	}
	h := &header{at: map[string]int{}, columns: render.DefinitionsOf(t, protocols)}
	all := rows(lists.Map(t.Rows, func(cells []table.Cell) row { return row{h, cells} }))
	for i, c := range t.Columns {
		h.at[c.Name] = i
		if c.Label && all.vary(c.Name) {
			h.labels = append(h.labels, c.Name)
		}
	}
	return all
}

func (r row) cell(column string) table.Cell {
	if i, ok := r.at[column]; ok {
		return r.cells[i]
	}
	return table.Null()
}

func (r row) has(column string) bool    { return r.cell(column).Kind() != table.KindNull }
func (r row) yes(column string) bool    { return r.cell(column) == table.Bool(true) }
func (r row) text(column string) string { return render.Printable(r.cell(column).String()) }

// number is NaN unless the cell holds one.
func (r row) number(column string) float64 { return r.cell(column).Float() }

// about says what a row is about, as in "hybrid, topology.rank = 3".
func (r row) about(keys ...string) string {
	var parts []string
	for _, key := range keys {
		if key == "case" || key == "nodes.layout" {
			parts = append(parts, r.text(key))
		} else if r.has(key) {
			parts = append(parts, render.Printable(key)+" = "+r.text(key))
		}
	}
	return strings.Join(parts, ", ")
}

// heading is like about but in words, as in "hybrid, rank: 3", to stand above a plot.
func (r row) heading(keys ...string) string {
	var parts []string
	for _, key := range keys {
		if key == "case" || key == "nodes.layout" {
			parts = append(parts, r.text(key))
		} else if words := render.Noun(r.column(key)); r.has(key) {
			if parts == nil {
				words = capital(words)
			}
			parts = append(parts, words+": "+r.text(key))
		}
	}
	return strings.Join(parts, ", ")
}

// legend says what series differ in, unless their names do.
func (rs rows) legend(key string) string {
	if key == "case" || key == "" {
		return ""
	}
	return rs.noun(key)
}

// shortName is like about but shorter, as in "hybrid, rank 3".
func (r row) shortName(keys ...string) string {
	var parts []string
	for _, key := range keys {
		if r.cell(key).Kind() == table.KindText {
			parts = append(parts, r.text(key))
		} else if r.has(key) {
			parts = append(parts, render.Printable(key[strings.LastIndex(key, ".")+1:])+" "+r.text(key))
		}
	}
	return strings.Join(parts, ", ")
}

func (r row) identity(keys []string) string {
	var b strings.Builder
	for _, key := range keys {
		b.WriteString(r.text(key) + "\n")
	}
	return b.String()
}

func (rs rows) labels() []string {
	if len(rs) == 0 {
		return nil
	}
	return rs[0].labels
}

func (rs rows) where(keep func(row) bool) rows { return lists.Filter(rs, keep) }

func (rs rows) with(column string) rows { return rs.where(func(r row) bool { return r.has(column) }) }

func (rs rows) equal(column, text string) rows {
	return rs.where(func(r row) bool { return r.cell(column).String() == text })
}

// of returns the rows that are about the same point as a row of another table.
func (rs rows) of(point row, keys []string) rows {
	identity := point.identity(keys)
	return rs.where(func(r row) bool { return r.identity(keys) == identity })
}

func (rs rows) vary(column string) bool {
	return slices.ContainsFunc(rs, func(r row) bool { return r.cell(column) != rs[0].cell(column) })
}

// numeric reports whether a column holds numbers, and otherwise only nulls.
func (rs rows) numeric(column string) bool {
	given := rs.with(column)
	return len(given) > 0 && !slices.ContainsFunc(given, func(r row) bool { return math.IsNaN(r.number(column)) })
}

func (rs rows) numbers(column string) []float64 {
	return slices.DeleteFunc(lists.Map(rs, func(r row) float64 { return r.number(column) }), math.IsNaN)
}

func (rs rows) sum(column string) (sum float64) {
	for _, v := range rs.numbers(column) {
		sum += v
	}
	return sum
}

func (rs rows) sorted(column string) rows {
	return slices.SortedStableFunc(slices.Values(rs), func(a, b row) int { return cmp.Compare(a.number(column), b.number(column)) })
}

// split groups the rows that agree in some keys, in the order in which they first come.
func (rs rows) split(keys ...string) []rows {
	var groups []rows
	at := map[string]int{}
	for _, r := range rs {
		identity := r.identity(keys)
		i, seen := at[identity]
		if !seen {
			i, at[identity], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], r)
	}
	return groups
}

// designsAndConditions parts keys into those that choose a machine and those that say what it is put through.
func designsAndConditions(keys []string) (designs, conditions []string) {
	for _, key := range keys {
		if table.ChoosesDesign(key) {
			designs = append(designs, key)
		} else {
			conditions = append(conditions, key)
		}
	}
	return designs, conditions
}

// estimate is a figure and its bounds, each NaN if it does not exist.
type estimate struct{ value, low, high float64 }

func (r row) estimate(column string) estimate {
	return estimate{r.number(column), r.number(column + table.LowSuffix), r.number(column + table.HighSuffix)}
}

func (e estimate) width() float64 { return e.high - e.low }

// unseen reports whether something never happened, so that only its upper bound says anything.
func (e estimate) unseen() bool { return e.value == 0 && e.high > 0 }

// below reports whether the intervals show that e is less than other. Without intervals nothing is shown.
func (e estimate) below(other estimate) bool { return e.high < other.low }

// overloaded reports whether a row's traffic was in no steady state, so that its delays depend on the length of the run.
func (r row) overloaded() bool {
	verdict := r.cell(table.Outcome.Name).String() + r.cell(table.ProbeVerdict.Name).String()
	return verdict == "saturated" || verdict == "deadlocked" || r.number(table.SaturatedShare.Name) >= 0.5 || r.number(table.DeadlockedShare.Name) >= 0.5
}

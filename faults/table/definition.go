package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Unit is the unit of a column. Plain counts, text and yes/no columns have none.
type Unit string

// The units. A protocol may name others.
const (
	UnitCost        Unit = "cost units"
	UnitCycles      Unit = "cycles"
	UnitFlits       Unit = "flits"
	UnitRate        Unit = "flits/cycle"
	UnitPerHour     Unit = "1/hour"
	UnitPerCycle    Unit = "1/cycle"
	UnitHops        Unit = "hops"
	UnitHours       Unit = "hours"
	UnitLinks       Unit = "links"
	UnitLoad        Unit = "flits/terminal/cycle"
	UnitNodes       Unit = "nodes"
	UnitP           Unit = "P"
	UnitPackets     Unit = "packets"
	UnitParts       Unit = "parts"
	UnitProbability Unit = "probability"
	UnitShare       Unit = "share"
	UnitTrials      Unit = "trials"
)

// Meaning explains a unit, or is empty if its name says all.
func (u Unit) Meaning() string {
	return map[Unit]string{
		UnitCycles:      "ticks of the emulated network's clock",
		UnitLoad:        "a flit is what a link carries in one cycle; the terminals of failed switches count too",
		UnitP:           "the speed of one processor",
		UnitCost:        "those of the experiment's costs section",
		UnitShare:       "a part of the whole, from 0 to 1",
		UnitProbability: "from 0 to 1",
	}[u]
}

// Interval says what the bounds of a column are.
type Interval string

// The kinds of interval.
const (
	NoInterval   Interval = ""
	Confidence   Interval = "95% intervals"
	SearchBounds Interval = "the bounds of the search"
)

// Definition declares a column.
type Definition struct {
	Name     string
	Kind     Kind // of the cells that are not null
	Unit     Unit
	Interval Interval
	Short    string // the terminal's heading, if it is not the name
	Title    string // for axes and sentences, if the words of the name do not serve
	Meaning  string
}

// Names returns the name of the column, and then those of its bounds if it has any.
func (d Definition) Names() []string {
	if d.Interval == NoInterval {
		return []string{d.Name}
	}
	return []string{d.Name, d.Name + LowSuffix, d.Name + HighSuffix}
}

// Null returns the column's fields for a figure that does not exist.
func (d Definition) Null() Fields {
	var fields Fields
	for _, name := range d.Names() {
		fields = append(fields, Keep(name, Null()))
	}
	return fields
}

// Declared is a column of any type: a Definition, a Typed or an Estimated.
type Declared interface{ definition() Definition }

func (d Definition) definition() Definition { return d }

// Nulls returns the fields of some columns without figures.
func Nulls(columns ...Declared) (fields Fields) {
	for _, c := range columns {
		fields = append(fields, c.definition().Null()...)
	}
	return fields
}

// Copy returns some fields of a table's row. Those that the table lacks are null.
func Copy(t *Table, row int, columns ...Declared) Fields {
	fields := Nulls(columns...)
	for i, f := range fields {
		fields[i].Cell = t.Cell(row, f.Name).If(t.Index(f.Name) >= 0)
	}
	return fields
}

// The errors of reading a cell. Test for them with errors.Is.
var (
	ErrAbsent = errors.New("it is not in the result")
	ErrNull   = errors.New("the figure does not exist")
	ErrType   = errors.New("the cell holds another type")
)

// Value is the type of a column's figures.
type Value interface {
	bool | int64 | float64 | string
}

// Typed is a column with one value in each row.
type Typed[T Value] struct{ Definition }

// Of returns the column's field with a value. A real number that is not finite gives null.
func (c Typed[T]) Of(value T) Fields { return Fields{c.field(value)} }

// field is apart from Of, so that Of is inlined and its slice stays on the stack.
func (c *Typed[T]) field(value T) Field {
	var cell Cell
	switch v := any(value).(type) {
	case bool:
		cell = Bool(v)
	case int64:
		cell = Int(v)
	case float64:
		cell = finite(c.Kind, v)
	case string:
		cell = Text(v)
	}
	return Keep(c.Name, cell)
}

// Read returns the column's value in a row. The error wraps ErrAbsent, ErrNull or ErrType.
func (c Typed[T]) Read(t *Table, row int) (T, error) { return Read[T](t, row, c.Name) }

// Read returns a value of a column that has no declaration here, such as a label or a protocol's figure.
// A whole number can also be read as a float64. The error wraps ErrAbsent, ErrNull or ErrType.
func Read[T Value](t *Table, row int, column string) (T, error) {
	var value T
	var err error
	cell := t.Cell(row, column)
	switch v := any(&value).(type) {
	case *bool:
		*v, err = cell.Bool()
	case *int64:
		*v, err = cell.Int()
	case *float64:
		*v, err = cell.Float(), cell.check(KindFloat, KindPerformance, KindInt)
	case *string:
		*v, err = cell.text, cell.check(KindText)
	}
	if err != nil {
		return value, fmt.Errorf("cannot read %s in row %d: %w", column, row, err)
	}
	return value, nil
}

// Estimated is a column of real numbers with intervals.
type Estimated struct{ Definition }

// Of returns the fields of a figure and its two bounds.
func (c Estimated) Of(e Estimate) Fields {
	return Fields{
		Keep(c.Name, finite(c.Kind, e.Value)),
		Keep(c.Name+LowSuffix, finite(c.Kind, e.Low)),
		Keep(c.Name+HighSuffix, finite(c.Kind, e.High)),
	}
}

// Read returns the column's figure and bounds in a row. The error wraps ErrAbsent, ErrNull or ErrType.
// A null figure may still have a bound, which is then returned with ErrNull.
func (c Estimated) Read(t *Table, row int) (Estimate, error) {
	value, err := Read[float64](t, row, c.Name)
	low, lowErr := Read[float64](t, row, c.Name+LowSuffix)
	high, highErr := Read[float64](t, row, c.Name+HighSuffix)
	for _, e := range []error{lowErr, highErr} {
		if err == nil && !errors.Is(e, ErrNull) {
			err = e
		}
	}
	return Estimate{value, low, high}, err
}

// Priority says how much a column matters to someone who reads its table in a terminal.
type Priority uint8

// The priorities. A row may also show a column that is of interest only there; see Fields.Show.
const (
	Hidden       Priority = iota
	OnDemand              // like Hidden, but if a row shows it, it is left out again where the table would be too wide
	IfRoom                // shown unless the table would be too wide
	Main                  // always shown
	BoundsIfRoom          // always shown, and with its interval unless several labels make the table too wide
	WithBounds            // always shown with its interval
)

// Entry is a column as one table has it.
type Entry struct {
	Definition
	Priority Priority
	// Home is the table under which the manual explains the column.
	Home *Schema
}

// Listing says when the terminal prints a table that was not asked for by name.
type Listing uint8

// The listings.
const (
	Always    Listing = iota
	IfShort           // unless it would fill the screen
	IfBrief           // unless it would fill half of the screen
	OnRequest         // never
)

// Schema declares a table.
type Schema struct {
	Name    string
	Listing Listing
	Meaning string  // what a row is, and when the table comes
	Entries []Entry // in the order of their declaration
}

// In returns the table in a result, or nil. Reading from nil gives ErrAbsent.
func (s *Schema) In(tables Set) *Table { return tables.Find(s.Name) }

// New returns the table without columns or rows.
func (s *Schema) New() *Table { return &Table{Name: s.Name, Detail: s.Listing == OnRequest} }

// Find returns the named column.
func (s *Schema) Find(column string) (Entry, bool) {
	at := slices.IndexFunc(s.Entries, func(e Entry) bool { return e.Name == column })
	if at < 0 {
		return Entry{}, false
	}
	return s.Entries[at], true
}

// Row joins the parts of a row, and shows its main columns.
func (s *Schema) Row(parts ...Fields) Fields { return s.Show(Join(parts...)) }

// Show lets the terminal show those fields of a row that are main columns of this table.
func (s *Schema) Show(row Fields) Fields {
	for i := range s.Entries {
		switch e := &s.Entries[i]; {
		case e.Priority >= BoundsIfRoom:
			row.ShowBounds(e)
		case e.Priority >= IfRoom:
			row.As(e.Name, cmp.Or(e.Short, e.Name)) // row.Show would copy the definition
		}
	}
	return row
}

package table

import (
	"math"
	"strconv"
)

// Kind says what a cell holds.
type Kind uint8

// The kinds of cell.
const (
	KindNull Kind = iota // a figure that does not exist
	KindBool
	KindInt
	KindFloat
	KindText
	KindPerformance // a float in units of P, the speed of one processor
)

// Cell is one value of a table. The zero value is null. Cells can be compared with ==.
type Cell struct {
	kind  Kind
	whole int64
	real  float64
	text  string
}

// Null returns the cell of a figure that does not exist.
func Null() Cell { return Cell{} }

// Bool returns a yes/no cell.
func Bool(b bool) Cell {
	if b {
		return Cell{kind: KindBool, whole: 1}
	}
	return Cell{kind: KindBool}
}

// Int returns a cell with a whole number.
func Int[T ~int | ~int32 | ~int64](n T) Cell { return Cell{kind: KindInt, whole: int64(n)} }

// Float returns a cell with a real number, or null if it is not finite, as a mean over nothing is.
func Float(f float64) Cell { return finite(KindFloat, f) }

// Performance is like Float for a speed in units of P.
func Performance(p float64) Cell { return finite(KindPerformance, p) }

// Text returns a cell that every format must keep as text, whatever it looks like.
func Text(s string) Cell { return Cell{kind: KindText, text: s} }

func finite(kind Kind, f float64) Cell {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Null()
	}
	return Cell{kind: kind, real: f}
}

// If returns the cell if its figure exists, and null otherwise.
func (c Cell) If(exists bool) Cell {
	if exists {
		return c
	}
	return Null()
}

// Kind says what the cell holds.
func (c Cell) Kind() Kind { return c.kind }

// Bool returns the value of a yes/no cell.
func (c Cell) Bool() bool { return c.whole != 0 }

// Int returns the value of a whole-number cell.
func (c Cell) Int() int64 { return c.whole }

// Float returns the value of any numeric cell.
func (c Cell) Float() float64 {
	if c.kind == KindInt {
		return float64(c.whole)
	}
	return c.real
}

// String returns the text of a text cell, "" for null, and otherwise the value with all its digits.
func (c Cell) String() string {
	switch c.kind {
	case KindBool:
		return strconv.FormatBool(c.Bool())
	case KindInt:
		return strconv.FormatInt(c.whole, 10)
	case KindFloat, KindPerformance:
		return strconv.FormatFloat(c.real, 'g', -1, 64)
	default:
		return c.text
	}
}

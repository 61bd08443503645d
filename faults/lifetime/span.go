package lifetime

import "strconv"

// Unit is one of time or, for FIT, of a rate.
type Unit string

// The units.
const (
	Hours  Unit = "h"
	Days   Unit = "d"
	Years  Unit = "y"   // of 8760 hours
	FIT    Unit = "FIT" // failures in 10^9 hours
	Cycles Unit = "cycles"
)

// Span is a length of time as it was written. The zero value stands for none.
type Span struct {
	Value float64
	Unit  Unit
}

// Given reports whether the span is not the zero value.
func (s Span) Given() bool { return s != Span{} }

// Length is the span in hours, or in cycles if that is its unit.
func (s Span) Length() float64 {
	switch s.Unit {
	case Days:
		return s.Value * 24
	case Years:
		return s.Value * 8760
	case FIT:
		return 1e9 / s.Value
	}
	return s.Value
}

func (s Span) String() string {
	format := byte('g')
	if s.Value >= 1e-4 && s.Value < 1e15 {
		format = 'f'
	}
	return strconv.FormatFloat(s.Value, format, -1, 64) + string(s.Unit)
}

package faults

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/tritnet/tritnet/faults/internal/lifetime"
	"github.com/tritnet/tritnet/internal/notation"
	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/topology"
	"github.com/tritnet/tritnet/virtualnode"
)

// Lifetime holds the keys of `model: lifetime`.
type Lifetime struct {
	Mission    Span
	MTTF, MTTR ByKind[Span]
	Shape      ByKind[float64]
	// Crews is the most repairs at one time. 0 means no limit.
	Crews int
	// Steps is the number of equal steps in which the mission is tabulated. 0 means DefaultSteps.
	Steps int
	Job   MissionJob
}

// Limits and defaults of Lifetime.Steps.
const (
	DefaultSteps = 10
	maxSteps     = 1000
)

// MaxCrews is the limit of Lifetime.Crews.
const MaxCrews = 1_000_000

// ByKind is one value for all kinds of part or, if Kinds is not nil, one for each kind that it lists.
type ByKind[T any] struct {
	All   T
	Kinds map[string]T
}

// Law says how one part or group fails and is repaired. A zero field counts as not given.
type Law struct {
	MTTF  Span    // the mean life; without it, it never fails
	MTTR  Span    // the mean of an exponential repair; without it, it is never repaired
	Shape float64 // of the Weibull life; without it 1, which is exponential
}

// lengths returns the law with its times as plain numbers.
func (l Law) lengths() lifetime.Law {
	return lifetime.Law{MTTF: l.MTTF.Length(), MTTR: l.MTTR.Length(), Shape: l.Shape}
}

// TimeUnit is the unit of a Span. FIT is a failure rate, which stands for its mean life.
type TimeUnit string

// The units.
const (
	Seconds TimeUnit = "s"
	Minutes TimeUnit = "min"
	Hours   TimeUnit = "h"
	Days    TimeUnit = "d"
	Years   TimeUnit = "y"   // of 8760 hours
	FIT     TimeUnit = "FIT" // failures in 10^9 hours
	Cycles  TimeUnit = "cycles"
)

// Span is a length of time as it was written. The zero value stands for none.
type Span struct {
	Value float64
	Unit  TimeUnit
}

// Given reports whether the span is not the zero value.
func (s Span) Given() bool { return s != Span{} }

// Length is the span in hours, or in cycles if that is its unit.
func (s Span) Length() float64 {
	switch s.Unit {
	case Seconds:
		return s.Value / 3600
	case Minutes:
		return s.Value / 60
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

// Limits of Span.Length, within which no figure overflows.
const (
	minSpan = 1e-9
	maxSpan = 1e18
)

var timeUnits = map[string]TimeUnit{
	"s": Seconds, "sec": Seconds, "second": Seconds, "min": Minutes, "minute": Minutes,
	"h": Hours, "hr": Hours, "hour": Hours, "d": Days, "day": Days, "y": Years, "yr": Years, "year": Years,
	"fit": FIT, "cycle": Cycles,
}

// SpanSyntax says what ParseSpan expects, for messages.
const SpanSyntax = "a number and its unit, such as 5min, 24h, 30d, 10y, 50FIT or 2000cycles"

// ParseSpan reads a number and its unit, with or without a space, in any letter case.
func ParseSpan(text string) (Span, error) {
	folded := notation.Fold(text)
	number := strings.TrimRightFunc(folded, unicode.IsLetter)
	name := folded[len(number):]
	number = strings.TrimSpace(number)
	if number == "" || strings.ContainsFunc(number, func(r rune) bool { return r != 'e' && unicode.IsLetter(r) }) {
		return Span{}, fmt.Errorf("expected %s, found %s", SpanSyntax, notation.Quote(text))
	}
	value, err := notation.Real(number)
	if err != nil {
		return Span{}, err
	}
	unit := timeUnits[name]
	if len(name) > 2 {
		unit = timeUnits[strings.TrimSuffix(name, "s")]
	}
	switch {
	case name == "":
		return Span{}, fmt.Errorf("%s has no unit; write %[1]sh, %[1]sd or %[1]sy under `method: structural`, or %[1]scycles under `method: emulate`", number)
	case unit == "":
		return Span{}, fmt.Errorf("%s is not a unit; use s, min, h, d, y (8760 h), FIT (failures in 1e9 h) or cycles", notation.Quote(name))
	}
	return Span{value, unit}, nil
}

func (c *Campaign) law(class virtualnode.Class) Law {
	if !c.canFail(class) {
		return Law{}
	}
	s := &c.Lifetime
	return Law{
		MTTF:  ofClass(s.MTTF.All, s.MTTF.Kinds, class),
		MTTR:  ofClass(s.MTTR.All, s.MTTR.Kinds, class),
		Shape: ofClass(s.Shape.All, s.Shape.Kinds, class),
	}
}

func checkShape(key string, shape float64) error {
	return setting.CheckRange(key, cmp.Or(shape, 1), lifetime.MinShape, lifetime.MaxShape)
}

// checkLife accepts a time or a rate in a unit of the method, or none.
func (c *Campaign) checkLife(key string, s Span) error {
	switch length := s.Length(); {
	case !s.Given():
		return nil
	case c.Method == Emulate && s.Unit != Cycles:
		return topology.Refuse(key, "%v cannot be emulated, since a cycle has no length in hours; use `method: structural`, or give every time in cycles, such as 2000cycles", s)
	case c.Method == Structural && s.Unit == Cycles:
		return topology.Refuse(key, "%v is not a time that a structural campaign knows, since it runs no cycles; give every time in s, min, h, d or y, or use `method: emulate`", s)
	case !(s.Value > 0):
		return topology.Refuse(key, "%v is out of range; give a number above 0, or for mttf and mttr `never`", s)
	case length < minSpan || length > maxSpan:
		return topology.Refuse(key, "%v is out of range; give a time from %v to %v hours or cycles", s, minSpan, maxSpan)
	}
	return nil
}

func (c *Campaign) checkTime(key string, s Span) error {
	if s.Unit == FIT {
		return topology.Refuse(key, "%v is a failure rate, which only mttf can be; give a time, such as 24h", s)
	}
	return c.checkLife(key, s)
}

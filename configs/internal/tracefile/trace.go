package tracefile

import (
	"errors"
	"fmt"

	"github.com/tritnet/tritnet/internal/setting"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology/graphfile"
)

// Limits on a file.
const (
	MaxBytes = 128 << 20
	MaxLines = 10_000_000
)

// Trace is what a file holds.
type Trace struct {
	// Packets are in the order of the file. Either all have a size or none has.
	Packets []switchnet.TracePacket
	// Flows stand in their place in a table of flows. One of the two is never empty.
	Flows []switchnet.Flow
	// Notes tells of the columns that were ignored.
	Notes []string

	lines []int32 // by row
}

func mistake(line int, format string, args ...any) error {
	return &graphfile.Error{Line: line, Problem: fmt.Sprintf(format, args...)}
}

// Blame returns a *graphfile.Error for the first row that check refuses, or nil if it takes them all. Check must
// refuse any range that holds such a row, as [switchnet.Traffic.CheckOn] does. It sees each row about once.
func (t *Trace) Blame(check func(from, to int) error) error {
	from, to := 0, len(t.lines)
	for to-from > 1 {
		if middle := (from + to) / 2; check(from, middle) != nil {
			to = middle
		} else {
			from = middle
		}
	}
	err := check(from, to)
	if err == nil {
		return nil
	}
	problem := err.Error()
	if refusal, ok := errors.AsType[*setting.Error](err); ok {
		problem = refusal.Problem
	}
	return mistake(int(t.lines[from]), "%s", problem)
}

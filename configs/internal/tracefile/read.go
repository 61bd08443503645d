package tracefile

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tritnet/tritnet/internal/notation"
	"github.com/tritnet/tritnet/switchnet"
	"github.com/tritnet/tritnet/topology"
)

// layout says where the rows of a file start, and how its rows are read.
type layout struct {
	*format
	headed            bool
	start, linesAbove int
	separator         rune
	columns           []role
	like              string // the line that gave the columns, for messages
	notes             []string
}

// maxRowBytes bounds the memory for the cells of one row.
const maxRowBytes = 1 << 16

// Read returns the packets of a trace. A mistake in it is a *graphfile.Error. Time and memory are linear in its size.
func Read(r io.Reader) (*Trace, error) { return traceFormat.read(r) }

// ReadFlows is like Read for a table of flows.
func ReadFlows(r io.Reader) (*Trace, error) { return flowsFormat.read(r) }

func (f *format) read(r io.Reader) (*Trace, error) {
	text, err := f.load(r)
	if err != nil {
		return nil, err
	}
	top := text[:min(len(text), maxRowBytes)]
	if len(top) < len(text) {
		top = top[:bytes.LastIndexByte(top, '\n')+1]
	}
	top = bytes.Clone(top) // parse changes its text
	t, err := f.parse(text)
	if err != nil {
		return nil, cmp.Or(f.mixUp(top), err)
	}
	return t, nil
}

// mixUp returns an error if the top of a file is clearly in the other format.
func (f *format) mixUp(top []byte) error {
	other, advice := flowsFormat, "a table of flows, with source, destination and rate, and no trace; use pattern: flows, and name it in traffic.flows"
	if f == flowsFormat {
		other, advice = traceFormat, "a trace of packets, and no table of flows; use pattern: trace, and name it in traffic.trace"
	}
	if !other.fits(top) {
		return nil
	}
	return mistake(0, "this looks like %s", advice)
}

// fits reports whether a text has this format's header, or rates that cannot be nodes.
func (f *format) fits(text []byte) bool {
	y, err := f.findLayout(text)
	if err != nil {
		return false
	}
	t, err := f.parse(text)
	return err == nil && (y.headed || slices.ContainsFunc(t.Flows, func(flow switchnet.Flow) bool { return flow.Rate > 0 && flow.Rate < 1 }))
}

func (f *format) parse(text []byte) (*Trace, error) {
	y, err := f.findLayout(text)
	if err != nil {
		return nil, err
	}
	text = dropComments(text[y.start:])
	line, most := y.linesAbove, 0
	for row := range bytes.Lines(text) {
		line++
		if len(row) > maxRowBytes {
			return nil, mistake(line, "this row is past the limit of %d KiB; put each %s on a line of its own", maxRowBytes>>10, f.row)
		} else if len(row) >= len("0,0,0") {
			most++
		}
	}
	t := &Trace{lines: make([]int32, 0, most), Notes: y.notes}
	if f == traceFormat {
		t.Packets = make([]switchnet.TracePacket, 0, most)
	}
	for rows := newReader(text, y.separator); ; {
		cells, err := rows.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, mistake(y.linesAbove+syntax.StartLine, "%v; put quotes around whole cells only, and close each", syntax.Err)
		} else if err != nil {
			break // the end, as the text is in memory
		}
		if !slices.ContainsFunc(cells, isFilled) {
			continue
		}
		line, _ := rows.FieldPos(0)
		if err := y.addRow(t, cells); err != nil {
			return nil, mistake(y.linesAbove+line, "%v", err)
		}
		t.lines = append(t.lines, int32(y.linesAbove+line))
	}
	if len(t.lines) == 0 {
		return nil, f.errEmpty()
	}
	return t, nil
}

func isFilled(cell string) bool { return !isBlank(cell) }

// bounds holds the least and the greatest value of each column. Whether a node exists is up to the machine.
var bounds = [roles][2]int64{
	cycle: {0, int64(switchnet.MaxCycle)}, source: {-1e15, 1e15}, destination: {-1e15, 1e15}, flits: {1, int64(switchnet.MaxMessageFlits)},
}

func (y *layout) addRow(t *Trace, cells []string) (err error) {
	if err := y.checkWidth(cells); err != nil {
		return err
	}
	var values [roles]int64
	var flow switchnet.Flow
	for i, r := range y.columns {
		if r >= roles {
			continue
		}
		cell := strings.TrimSpace(cells[i])
		if r == rate {
			flow.Rate, err = notation.RealCell(cell)
		} else {
			values[r], err = notation.Int(cell)
		}
		switch {
		case cell == "":
			return fmt.Errorf("the %s cell is empty; fill it in, or remove the row", roleNames[r])
		case err != nil && !strings.Contains(err.Error(), "; write"):
			return fmt.Errorf("%s: %w; correct it, or start the line with # if it is no %s", roleNames[r], err, y.row)
		case err != nil:
			return fmt.Errorf("%s: %w", roleNames[r], err)
		case r == rate && !(flow.Rate >= 0 && flow.Rate <= switchnet.MaxRate):
			return fmt.Errorf("rate: %v is out of range; use flits per cycle, from 0 to %g", flow.Rate, switchnet.MaxRate)
		case values[r] < bounds[r][0] || values[r] > bounds[r][1]:
			return fmt.Errorf("%s: %d is out of range; use a value from %d to %d", roleNames[r], values[r], bounds[r][0], bounds[r][1])
		}
	}
	flow.From, flow.To = topology.Node(values[source]), topology.Node(values[destination])
	if y.format == flowsFormat {
		t.Flows = append(t.Flows, flow)
	} else {
		t.Packets = append(t.Packets, switchnet.TracePacket{Cycle: switchnet.Cycle(values[cycle]), From: flow.From, To: flow.To, Flits: int(values[flits])})
	}
	return nil
}

// checkWidth refuses a row whose cells may have shifted, as they do after the comma in 1,000.
func (y *layout) checkWidth(cells []string) error {
	width := len(y.columns)
	for y.columns[width-1] == unnamed {
		width--
	}
	if len(cells) < width {
		return fmt.Errorf("this row has %d of the %d cells of %s; give it all, separated by %q, or start the line with # if it is no %s",
			len(cells), width, y.like, y.separator, y.row)
	}
	// An ignored last column would hide such a shift, so no further cell may follow it, even an empty one.
	slipped := y.columns[width-1] == ignored && len(cells) > len(y.columns)
	for i, cell := range cells {
		slipped = slipped || (i >= width || y.columns[i] == unnamed) && isFilled(cell)
	}
	if slipped {
		return fmt.Errorf("this row has more cells than %s; remove the extra one or name its column, and write numbers without separators", y.like)
	}
	return nil
}

// load returns a file's text, with no spaces at the end of a line, since CSV allows none after a closing quote.
func (f *format) load(r io.Reader) ([]byte, error) {
	text, err := notation.ReadText(r, MaxBytes, MaxLines)
	switch {
	case errors.Is(err, notation.ErrTooLarge):
		return nil, mistake(0, "the %s is past the limit of %d MiB or %d lines; split it, and run each piece", f.file, MaxBytes>>20, MaxLines)
	case errors.Is(err, notation.ErrNotText):
		return nil, mistake(0, "%v", err)
	case err != nil:
		return nil, err
	}
	tidy := text[:0]
	for line := range bytes.Lines(text) {
		content, ended := bytes.CutSuffix(line, []byte("\n"))
		tidy = append(tidy, bytes.TrimRight(content, " ")...)
		if ended {
			tidy = append(tidy, '\n')
		}
	}
	return tidy, nil
}

// spreadsheetError matches #N/A, #REF! and their like, which stand where a packet was.
var spreadsheetError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])`)

func isComment(line []byte) bool {
	line = bytes.TrimLeft(line, " ")
	return len(line) > 0 && line[0] == '#' && !spreadsheetError.Match(line)
}

// dropComments empties the lines that are comments, in place.
func dropComments(text []byte) []byte {
	kept := text[:0]
	for line := range bytes.Lines(text) {
		if isComment(line) {
			line = []byte("\n")
		}
		kept = append(kept, line...)
	}
	return kept
}

// separators are in the order in which they are tried. A space stands for any run of them.
const separators = "\t;, "

func newReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.TrimLeadingSpace = separator != '\t' // or it would pass over empty cells
	return r
}

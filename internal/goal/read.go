package goal

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tritnet/tritnet/topology/graphfile"
)

// The limits of a file.
const (
	MaxBytes        = 4_000_000_000 // so that 32 bits can count its lines and the letters of its labels
	MaxLineBytes    = 1 << 16
	MaxRanks        = 1 << 20
	MaxOperations   = 50_000_000
	MaxRequirements = 100_000_000
	MaxCPUs         = 1024 // of one rank
	MaxMessageBytes = 1 << 40
	MaxNanoseconds  = 1_000_000_000_000_000 // of one calc
)

type parser struct {
	*Schedule
	line
	// These describe the block that is being read.
	open         *block // nil between two
	rank         int32
	table        labelTable
	requirements []requirement
	cpus         map[uint64]uint16
}

func mistake(line uint32, format string, args ...any) *graphfile.Error {
	return &graphfile.Error{Line: int(line), Problem: fmt.Sprintf(format, args...)}
}

func tooLarge() error {
	return mistake(0, "the schedule is past the limit of %d GB; trace a shorter run", MaxBytes/1_000_000_000)
}

// Read returns the schedule of a GOAL file. A mistake in it is a *graphfile.Error. The text is never held as a whole.
func Read(r io.Reader) (*Schedule, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
			return nil, tooLarge()
		}
	}
	limited := &io.LimitedReader{R: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), N: MaxBytes + 1}
	text := bufio.NewReaderSize(limited, MaxLineBytes)
	if err := checkText(text); err != nil {
		return nil, err
	}
	s := &Schedule{}
	p := &parser{Schedule: s, table: labelTable{schedule: s, seed: maphash.MakeSeed()}}
	for ended := false; !ended; {
		next, err := text.ReadSlice('\n')
		p.number++
		switch ended = errors.Is(err, io.EOF); {
		case limited.N == 0:
			return nil, tooLarge()
		case errors.Is(err, bufio.ErrBufferFull):
			return nil, mistake(p.number, "the line is past the limit of %d KiB; give each statement a line of its own", MaxLineBytes>>10)
		case err != nil && !ended:
			return nil, err
		}
		p.rest = bytes.TrimSuffix(next, []byte("\n"))
		for p.skip(0); len(p.rest) > 0; {
			if p.statement(); p.err != nil {
				return nil, p.err
			}
		}
	}
	if err := p.checkComplete(); err != nil {
		return nil, err
	}
	if err := s.checkReceived(); err != nil {
		return nil, err
	}
	return s, nil
}

// checkText looks at the top of a file.
func checkText(text *bufio.Reader) error {
	top, err := text.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	// LogGOPSim's binary files begin with 4223 in 64 bits, or with 2342 once a run has used them up.
	for _, magic := range []string{"\x7f\x10\x00\x00\x00\x00\x00\x00", "\x26\x09\x00\x00\x00\x00\x00\x00"} {
		if bytes.HasPrefix(top, []byte(magic)) {
			return mistake(0, "this is a binary schedule, as txt2bin writes for LogGOPSim; name the GOAL text file that it was made from")
		}
	}
	if bytes.IndexByte(top, 0) >= 0 {
		return mistake(0, "this is not a text file; unpack it if it is compressed")
	}
	if cr := bytes.IndexByte(top, '\r'); cr >= 0 && cr < len(top)-1 && !bytes.Contains(top, []byte("\n")) {
		return mistake(0, "its lines end in CR alone; save it with LF or CRLF")
	}
	return nil
}

func (p *parser) checkComplete() error {
	switch {
	case p.commentAt != 0:
		return mistake(p.commentAt, "this comment never ends; close it with */")
	case p.ranks == nil:
		return mistake(0, "the file is empty or has only comments; a GOAL file begins with num_ranks")
	case p.open != nil:
		return mistake(p.open.line, `the block of rank %d never ends; add "}", or get the whole file if it was cut short`, p.rank)
	}
	for rank, b := range p.ranks {
		if b.line == 0 {
			return mistake(0, `rank %d of %d has no block; add "rank %[1]d { }" if it does nothing, or get the whole file if it was cut short`, rank, len(p.ranks))
		}
	}
	if p.count == 0 {
		return mistake(0, "the schedule has no operation; add a calc, send or recv")
	}
	return nil
}

package goal

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/tritnet/tritnet/internal/notation"
	"github.com/tritnet/tritnet/internal/program"
)

// Schedule is what a GOAL file holds. It never changes, so goroutines may share it.
type Schedule struct {
	ranks     []block
	pages     [][]operation // one slice would leave several times its size as garbage while it grows
	count     int32
	labels    []byte
	followers []follower
	busy      []float64 // by stream of all ranks: the nanoseconds that it computes
	largest   int64     // message
	burst     int       // sends that require nothing
}

// block holds the operations of a rank. They are numbered through the whole file.
type block struct {
	first, end  int32
	firstStream int32
	line        uint32 // 0 until it has been read
}

type operation struct {
	size, tag int64 // a calc's size is in nanoseconds
	peer      int32
	needs     int32 // requirements
	line      uint32
	// Its label and its followers begin where those of the operation before end.
	labelEnd, followersEnd uint32
	stream                 uint16
	kind                   program.Kind
}

const pageSize = 1 << 10

// Ranks returns the file's num_ranks.
func (s *Schedule) Ranks() int { return len(s.ranks) }

// Operations counts the sends, receives and computations.
func (s *Schedule) Operations() int { return int(s.count) }

// Demands returns the nanoseconds that the busiest cpu computes, and the bytes of the largest message.
func (s *Schedule) Demands() (nanoseconds float64, bytes int64) { return slices.Max(s.busy), s.largest }

// Burst counts the sends that require nothing, so that their messages are all under way at once.
func (s *Schedule) Burst() int { return s.burst }

// Memory returns the bytes that the schedule takes, and those of each execution.
func (s *Schedule) Memory() (shared, each int64) {
	return int64(len(s.pages))*pageSize*int64(unsafe.Sizeof(operation{})) + int64(cap(s.labels)+4*cap(s.followers)), 4 * int64(s.count)
}

func (s *Schedule) op(id int32) *operation {
	return &s.pages[uint32(id)/pageSize][uint32(id)%pageSize]
}

func (s *Schedule) add(op operation, label []byte) {
	if s.count%pageSize == 0 {
		s.pages = append(s.pages, make([]operation, pageSize))
	}
	s.labels = append(s.labels, label...)
	op.labelEnd = uint32(len(s.labels))
	*s.op(s.count) = op
	s.count++
}

func (s *Schedule) label(id int32) []byte {
	if id == 0 {
		return s.labels[:s.op(id).labelEnd]
	}
	return s.labels[s.op(id-1).labelEnd:s.op(id).labelEnd]
}

func (s *Schedule) followersOf(id int32) []follower {
	if id == 0 {
		return s.followers[:s.op(id).followersEnd]
	}
	return s.followers[s.op(id-1).followersEnd:s.op(id).followersEnd]
}

// name gives an operation's label, if it has one, and its line.
func (s *Schedule) name(id int32) string {
	place := fmt.Sprintf("(line %d)", s.op(id).line)
	if label := s.label(id); len(label) > 0 {
		return notation.Shorten(string(label)) + " " + place
	}
	return place
}

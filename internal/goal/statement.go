package goal

import (
	"math"

	"github.com/tritnet/tritnet/internal/notation"
	"github.com/tritnet/tritnet/internal/program"
)

// statement reads one of these. An operation needs no label, and FROM and its TAG may be -1 for any.
//
//	num_ranks N
//	rank R {
//	LABEL: calc NANOSECONDS [cpu C]
//	LABEL: send SIZEb to TO [tag TAG] [cpu C] [nic N]
//	LABEL: recv SIZEb from FROM [tag TAG] [cpu C] [nic N]
//	LABEL requires LABEL
//	LABEL irequires LABEL
//	}
func (p *parser) statement() {
	if p.open == nil {
		switch {
		case p.has("num_ranks"):
			p.numRanks()
		case p.ranks == nil:
			p.expected("num_ranks, with which a GOAL file begins")
		case p.has("rank"):
			p.openBlock()
		default:
			p.expected(`a block such as "rank 0 {"`)
		}
		return
	}
	if p.has("}") {
		p.closeBlock()
		return
	}
	start := p.rest
	switch word := p.word(`a label, calc, send, recv or "}"`); {
	case p.has(":"):
		p.operation(word)
	case p.has("requires"):
		p.requirement(word, afterEnd)
	case p.has("irequires"):
		p.requirement(word, 0)
	case string(word) == "calc" || string(word) == "send" || string(word) == "recv":
		p.rest = start
		p.operation(nil)
	case string(word) == "rank":
		p.fail(`the block of rank %d, from line %d, is still open; end it with "}"`, p.rank, p.open.line)
	default:
		p.expected(`":", requires or irequires after ` + notation.Quote(string(word)))
	}
}

func (p *parser) numRanks() {
	switch n := p.whole("num_ranks", MaxRanks); {
	case p.ranks != nil:
		p.fail("num_ranks is given twice; keep one schedule in a file")
	case n == 0:
		p.fail("num_ranks is 0; a schedule needs a rank")
	default:
		p.ranks = make([]block, n)
	}
}

func (p *parser) aRank(what string) int32 {
	rank := p.whole(what, math.MaxUint64)
	if rank >= uint64(len(p.ranks)) {
		p.fail("%s is %d, but with num_ranks %d the last is %d", what, rank, len(p.ranks), len(p.ranks)-1)
		return 0
	}
	return int32(rank)
}

func (p *parser) openBlock() {
	p.rank = p.aRank("the rank")
	p.expect("{")
	p.open = &p.ranks[p.rank]
	if p.open.line != 0 {
		p.fail("rank %d has a block already, at line %d; join the two", p.rank, p.open.line)
	}
	*p.open = block{first: p.count, firstStream: int32(len(p.busy)), line: p.number}
	p.requirements, p.cpus = p.requirements[:0], map[uint64]uint16{}
	p.table.reset()
}

func (p *parser) closeBlock() {
	b := p.open
	b.end, p.open = p.count, nil
	p.link(*b, p.requirements)
	if cycle := p.findCycle(*b, p.requirements); cycle != nil {
		p.err = mistake(p.op(cycle[0]).line, "the requirements of rank %d form a cycle: %s; remove one of them", p.rank, p.describeCycle(cycle))
	}
}

func (p *parser) operation(label []byte) {
	op := operation{line: p.number}
	switch {
	case p.has("calc"):
		op.size = int64(p.whole("the time", MaxNanoseconds))
		op.stream = p.stream()
		p.end("cpu or ")
		p.busy[p.open.firstStream+int32(op.stream)] += float64(op.size)
	case p.has("send"):
		op.kind = program.Send
		p.message(&op, "to", "the receiver")
		p.largest = max(p.largest, op.size)
	case p.has("recv"):
		op.kind = program.Receive
		p.message(&op, "from", "the sender")
	default:
		p.expected("calc, send or recv")
	}
	if p.err != nil && label != nil {
		p.err.Problem = "in " + notation.Shorten(string(label)) + ", " + p.err.Problem
	}
	if p.count == MaxOperations {
		p.fail("the schedule is past the limit of %d operations; trace a shorter run", MaxOperations)
	}
	id := p.count
	p.add(op, label)
	if label == nil {
		return
	}
	if first := p.table.put(label, id); first != id {
		p.fail("rank %d has %s already; give this operation another label", p.rank, p.name(first))
	}
}

func (p *parser) message(op *operation, preposition, peer string) {
	op.size = int64(p.whole("the size", MaxMessageBytes))
	p.expect("b")
	p.expect(preposition)
	if op.kind == program.Receive && p.has("-1") {
		op.peer = program.Any
	} else {
		op.peer = p.aRank(peer)
	}
	if p.has("tag") {
		op.tag = p.tag()
	}
	if op.kind == program.Send && op.tag == program.Any {
		p.fail("only a recv can have any tag; give the send a tag from 0 up")
	}
	op.stream = p.stream()
	if p.has("nic") {
		p.whole("the nic", math.MaxUint64) // the machine says which links a rank has
	}
	p.end("tag, cpu and nic in that order, or ")
}

// tag also takes -1 as an unsigned number of 32 or 64 bits, since LogGOPSim does and its generator writes the latter.
// Other tags keep all their bits, since those of ATLAHS need more than 32.
func (p *parser) tag() int64 {
	if p.has("-1") {
		return program.Any
	}
	tag := p.whole("the tag", math.MaxUint64)
	if tag == math.MaxUint32 {
		return program.Any
	}
	return int64(tag)
}

// stream numbers a rank's cpus as they appear.
func (p *parser) stream() uint16 {
	var cpu uint64
	if p.has("cpu") {
		cpu = p.whole("the cpu", math.MaxUint64)
	}
	stream, ok := p.cpus[cpu]
	if !ok {
		stream = uint16(len(p.cpus))
		p.cpus[cpu], p.busy = stream, append(p.busy, 0)
	}
	if stream == MaxCPUs {
		p.fail("rank %d is past the limit of %d cpus; let operations share them", p.rank, MaxCPUs)
	}
	return stream
}

func (p *parser) requirement(label []byte, when follower) {
	required := p.word("a label")
	p.end("")
	var ids [2]int32
	for i, l := range [...][]byte{label, required} {
		var ok bool
		if ids[i], ok = p.table.get(l); !ok {
			p.fail("%s requires %s, but no operation of rank %d above this line has the label %s",
				notation.Shorten(string(label)), notation.Shorten(string(required)), p.rank, notation.Shorten(string(l)))
		}
	}
	if len(p.followers)+len(p.requirements) == MaxRequirements {
		p.fail("the schedule is past the limit of %d requirements; trace a shorter run", MaxRequirements)
	}
	p.requirements = append(p.requirements, requirement{follower(ids[0]) | when, ids[1]})
}

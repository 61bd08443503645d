package program

import "slices"

// stepped is a program in which each rank goes through steps. A step begins when all operations of the one before have finished.
type stepped struct {
	ranks, steps int32
	// step appends the operations of a rank's step, which may be none. They need no ID.
	step func(rank, step int32, ops []Op) []Op
}

func (p *stepped) Ranks() int { return int(p.ranks) }

func (p *stepped) NewExecution() Execution { return &stepping{p, make([]place, p.ranks)} }

// Chain returns the sizes of messages that travel one after another in an iteration of a collective or a stencil, and nothing for other programs.
// They are one from each step of rank 0, until it no longer waits for the others.
func Chain(p Program) (bytes []int64) {
	s, ok := p.(*stepped)
	for step := int32(0); ok && step < s.steps; step++ {
		ops := s.step(0, step, nil)
		if i := slices.IndexFunc(ops, func(op Op) bool { return op.Kind == Send }); i >= 0 {
			bytes = append(bytes, ops[i].Size)
			ok = slices.ContainsFunc(ops, func(op Op) bool { return op.Kind == Receive })
		}
	}
	return bytes
}

type stepping struct {
	*stepped
	places []place // by rank
}

type place struct{ next, open int32 }

func (e *stepping) Begin(rank int32, ready []Op) []Op {
	e.places[rank] = place{}
	return e.advance(rank, ready)
}

func (*stepping) Start(_, _ int32, ready []Op) []Op { return ready }

func (e *stepping) Finish(rank, _ int32, ready []Op) []Op {
	e.places[rank].open--
	return e.advance(rank, ready)
}

func (*stepping) Label(_, _ int32) string { return "" }

func (e *stepping) advance(rank int32, ready []Op) []Op {
	for at := &e.places[rank]; at.open == 0 && at.next < e.steps; at.next++ {
		before := len(ready)
		ready = e.step(rank, at.next, ready)
		at.open = int32(len(ready) - before)
	}
	return ready
}

func send(to, tag int32, bytes int64) Op {
	return Op{Kind: Send, Peer: to, Tag: int64(tag), Size: bytes}
}

func receive(from, tag int32) Op { return Op{Kind: Receive, Peer: from, Tag: int64(tag)} }

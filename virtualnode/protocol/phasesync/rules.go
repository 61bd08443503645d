package phasesync

// Rules names a version of the paper's Fig. 3. Both take R1 from the text, where it is right.
type Rules string

// The versions of the rules.
const (
	Corrected Rules = "corrected" // R4 ignores the root's colour
	Published Rules = "published" // R4 as printed, which can deadlock
)

// Direction is the paper's variable D.
type Direction uint8

// The directions.
const (
	F  Direction = iota // has passed the forward token on
	FT                  // holds the forward token
	B                   // has sent the backward token; never at the root
)

// Colour is the paper's variable C, from 0 to 2.
type Colour uint8

func (c Colour) next() Colour {
	if c == 2 {
		return 0
	}
	return c + 1
}

// Parent is the paper's variable P: an index into the node's neighbours, Nil or Self.
type Parent int32

// The parents that are no neighbour.
const (
	Nil  Parent = -1
	Self Parent = -2 // the root, and only the root
)

// State is the variables of one node.
type State struct {
	P Parent
	D Direction
	C Colour
	H uint16 // the phase
}

// Pointer is a node's parent as one neighbour sees it.
type Pointer uint8

// Where a node points.
const (
	AtNil    Pointer = iota
	AtReader         // it is the reader's child
	AtOther
	AtSelf // it is the root
)

// Sight is a node's state as one neighbour reads it.
type Sight struct {
	P Pointer
	D Direction
	C Colour
	H uint16
}

// SeenBy returns what the node's neighbour with this index reads.
func (s State) SeenBy(reader int) Sight {
	p := AtOther
	switch s.P {
	case Nil:
		p = AtNil
	case Self:
		p = AtSelf
	case Parent(reader):
		p = AtReader
	}
	return Sight{p, s.D, s.C, s.H}
}

// Rule is one of the paper's rules.
type Rule uint8

// The rules. Of those enabled at a node, the lowest applies.
const (
	R0 Rule = iota // the root starts a wave
	R1             // the root passes the forward token on
	R2             // a node sends the backward token
	R3             // a node takes the forward token and the phase
	R4             // a node passes the forward token on
	R5             // a node leaves a tree that is not the root's
	R6             // an isolated node joins a tree
	NoRule
)

// Enabled returns the rule that applies at a node which reads these neighbours, or NoRule.
func (r Rules) Enabled(s State, seen []Sight) Rule {
	if s.P == Nil {
		return enabledAtNil(s, seen)
	}
	var (
		awaited bool // a child has not sent the backward token
		blocked bool // a neighbour must first notice the forward token
		outside bool // a neighbour's forward token shows that this is not the root's tree
	)
	for _, j := range seen {
		awaited = awaited || j.P == AtReader && (j.D != B || j.C != s.C)
		if j.C == s.C.next() {
			blocked = blocked || j.P != AtSelf || r == Published
		} else if j.C != s.C && j.D == FT {
			outside = true
		}
	}
	if s.P == Self {
		switch {
		case s.D == F && !awaited:
			return R0
		case s.D == FT && !blocked:
			return R1
		}
		return NoRule
	}
	parent := seen[s.P]
	switch {
	case s.D == F && !awaited:
		return R2
	case s.D == B && parent.D == F && parent.C != s.C:
		return R3
	case s.D == FT && !blocked:
		return R4
	case outside || parent.P == AtNil:
		return R5
	}
	return NoRule
}

func enabledAtNil(s State, seen []Sight) Rule {
	if s.D == FT {
		return R4
	}
	rule := NoRule
	for _, j := range seen {
		if j.P == AtReader {
			return NoRule
		}
		if j.Adopts() {
			rule = R6
		}
	}
	return rule
}

// Adopts reports whether R6 may choose this neighbour as the parent.
func (j Sight) Adopts() bool { return j.D == FT && j.P != AtNil }

// After returns the state after a rule, with this many phases. Only R6 reads choice, the index of
// a neighbour that Adopts.
func (s State) After(rule Rule, seen []Sight, choice, phases int) State {
	switch rule {
	case R0:
		s.D, s.C, s.H = FT, s.C.next(), uint16((int(s.H)+1)%phases)
	case R1, R4:
		s.D = F
	case R2:
		s.D = B
	case R3:
		s.D, s.C, s.H = FT, seen[s.P].C, seen[s.P].H
	case R5:
		s.P = Nil
	case R6:
		s = State{Parent(choice), B, seen[choice].C, seen[choice].H}
	}
	return s
}

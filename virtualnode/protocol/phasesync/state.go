package phasesync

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

func (c Colour) next() Colour { return [4]Colour{1, 2, 0}[c&3] }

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

// Sight is a node's state as one neighbour reads it, packed into a word.
type Sight uint32

func sightOf(p Pointer, d Direction, c Colour, h uint16) Sight {
	return Sight(h)<<16 | Sight(p)<<4 | Sight(d)<<2 | Sight(c)
}

// P returns where the node points.
func (j Sight) P() Pointer { return Pointer(j >> 4 & 3) }

// D returns its direction.
func (j Sight) D() Direction { return Direction(j >> 2 & 3) }

// C returns its colour.
func (j Sight) C() Colour { return Colour(j & 3) }

// H returns its phase.
func (j Sight) H() uint16 { return uint16(j >> 16) }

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
	return sightOf(p, s.D, s.C, s.H)
}

// kinds is a set of combinations of P, D and C, one bit each. The guards ask only whether some
// neighbour is of a kind, so they are tests on this set.
type kinds uint64

func (j Sight) kind() kinds { return 1 << (j & 63) }

func pointing(p Pointer) kinds { return 0xFFFF << (p << 4 & 63) }
func going(d Direction) kinds  { return 0x000F_000F_000F_000F << (d << 2 & 63) }
func coloured(c Colour) kinds  { return 0x1111_1111_1111_1111 << (c & 63) }

package topology

// Kind names a family of graphs.
type Kind string

// The families that a Spec can build.
const (
	Excess   Kind = "excess"   // the excess de Bruijn graph
	DeBruijn Kind = "debruijn" // the plain undirected de Bruijn graph
)

// Kinds lists the families that a Spec can build.
func Kinds() []Kind { return []Kind{Excess, DeBruijn} }

// Limits on a graph. The excess graph fits up to rank 12.
const (
	MaxSwitches = 1 << 20
	MaxLinks    = 1 << 23
)

// Spec chooses a graph. It is the topology section of the experiment file.
type Spec struct {
	Kind  Kind
	Rank  int // digits in a code
	Radix int // values of a digit; required for DeBruijn, otherwise 0
}

// DefaultSpec returns the defaults of the experiment file.
func DefaultSpec() Spec { return Spec{Kind: Excess, Rank: 2} }

// Check returns a *SettingError if the graph cannot be built. It takes constant time.
func (s Spec) Check() error {
	if err := CheckChoice("topology.kind", s.Kind, Kinds()...); err != nil {
		return err
	}
	switch {
	case s.Kind == Excess && s.Radix != 0:
		return Refuse("topology.radix", "an excess graph has no radix; remove the key or use kind: debruijn")
	case s.Kind == DeBruijn && s.Radix < 2:
		return Refuse("topology.radix", "a debruijn graph needs a radix of 2 or more")
	case s.Rank < 1:
		return Refuse("topology.rank", "must be 1 or more, not %d", s.Rank)
	}
	most := maxRank(s.base())
	switch {
	case most == 0:
		return Refuse("topology.radix", "%d is past the limit of %d links at any rank; use a smaller radix", s.Radix, MaxLinks)
	case s.Rank > most:
		return Refuse("topology.rank", "%d is past the limit of %d switches and %d links; use a rank from 1 to %d",
			s.Rank, MaxSwitches, MaxLinks, most)
	}
	return nil
}

// Build returns the graph, or the error of Check. Time and memory are linear in the links.
func (s Spec) Build() (*Graph, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	return deBruijn(s), nil
}

// NewExcess returns the excess de Bruijn graph with 3^rank switches, in code order.
func NewExcess(rank int) (*Graph, error) { return Spec{Kind: Excess, Rank: rank}.Build() }

// NewDeBruijn returns the de Bruijn graph with radix^rank switches. Each is named and numbered by its index.
func NewDeBruijn(radix, rank int) (*Graph, error) {
	return Spec{Kind: DeBruijn, Rank: rank, Radix: radix}.Build()
}

// base returns the number of values that a digit takes.
func (s Spec) base() int {
	if s.Kind == Excess {
		return len(excessDigits)
	}
	return s.Radix
}

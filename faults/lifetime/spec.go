package lifetime

// Spec holds the keys of `model: lifetime`.
type Spec struct {
	Mission    Span
	MTTF, MTTR ByKind[Span]
	Shape      ByKind[float64]
	// Steps is the number of equal steps in which the mission is tabulated. 0 means DefaultSteps.
	Steps int
}

// Limits and defaults of Spec.Steps.
const (
	DefaultSteps = 10
	MaxSteps     = 1000
)

// ByKind is one value for all kinds of part or, if Kinds is not nil, one for each kind that it lists.
type ByKind[T any] struct {
	All   T
	Kinds map[string]T
}

// Law says how one part or group fails and is repaired. Zero values are not given.
type Law struct {
	MTTF  Span    // the mean life; without it, it never fails
	MTTR  Span    // the mean of an exponential repair; without it, it is never repaired
	Shape float64 // of the Weibull life; without it 1, which is exponential
}

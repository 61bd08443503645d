package protocol

// Spec is the settings of one protocol: a pointer to a plain struct whose `yaml` tags name its keys.
// Goroutines may share it.
type Spec interface {
	// Kind is the protocol's name in an experiment file, and the name of its table.
	Kind() string
	// Check returns a *KeyError if the settings cannot be used on this graph.
	Check(g *Graph) error
	// Needs says what the protocol asks of whatever runs it.
	Needs() Needs
	// Build makes the protocol for a graph that passed Check. One system serves many runs in turn.
	Build(g *Graph) System
}

// Needs is what a protocol asks of whatever runs it.
type Needs struct {
	Timers       int // per automaton
	MessageFlits int // the size of a message on the hardware; its key is message_flits
	// Window bounds the messages in flight from one node to another. Any more are lost at once,
	// so that no protocol can flood a saturated network.
	Window int
}

// System is a protocol on one machine.
type System struct {
	Automata []Automaton // by Node
	Observer Observer
}

// KeyError is a setting that cannot be used. Key is its name within the protocol's entry.
type KeyError struct {
	Key     string
	Problem string // what is wrong, and the remedy
}

func (e *KeyError) Error() string { return e.Key + ": " + e.Problem }

// Registry lists the protocols that an experiment may name. Each entry returns a new Spec
// filled with its defaults.
type Registry []func() Spec

// Kinds returns the names of the protocols, in the registry's order.
func (r Registry) Kinds() []string {
	kinds := make([]string, len(r))
	for i, defaults := range r {
		kinds[i] = defaults().Kind()
	}
	return kinds
}

// New returns the defaults of a kind, or false if there is no such kind.
func (r Registry) New(kind string) (Spec, bool) {
	for _, defaults := range r {
		if s := defaults(); s.Kind() == kind {
			return s, true
		}
	}
	return nil, false
}

package ioa

import (
	"fmt"
	"slices"

	"github.com/tritnet/tritnet/virtualnode/protocol"
)

// relabelled is an automaton under another signature. Its actions keep their numbers.
type relabelled struct {
	protocol.Automaton
	signature protocol.Signature
}

func (r *relabelled) Signature() protocol.Signature { return r.signature }

func (r *relabelled) String() string { return Describe(r.Automaton) }

// Hide makes outputs internal, so that no further composition can see them.
func Hide(a protocol.IOAutomaton, outputs ...string) (protocol.IOAutomaton, error) {
	signature := slices.Clone(a.Signature())
	for _, name := range outputs {
		kind, ok := signature.Find(name)
		if !ok || a.Signature()[kind].Class != protocol.Output {
			return nil, fmt.Errorf("cannot hide %s, which is no output of the automaton", name)
		}
		signature[kind].Class = protocol.Internal
	}
	return &relabelled{a, signature}, nil
}

// Rename gives an action a name that the automaton does not yet use.
func Rename(a protocol.IOAutomaton, from, to string) (protocol.IOAutomaton, error) {
	signature := slices.Clone(a.Signature())
	kind, ok := signature.Find(from)
	if !ok {
		return nil, fmt.Errorf("cannot rename %s, which is no action of the automaton", from)
	}
	if _, taken := signature.Find(to); taken {
		return nil, fmt.Errorf("cannot rename %s to %s, which is another of its actions", from, to)
	}
	signature[kind].Name = to
	return &relabelled{a, signature}, nil
}

// Must returns the result of an operation that can fail only through a mistake in the program.
func Must[A protocol.IOAutomaton](a A, err error) A {
	if err != nil {
		panic("ioa: " + err.Error())
	}
	return a
}

// Describe puts an automaton's state into words if it is a fmt.Stringer, and otherwise gives its encoding.
func Describe(a protocol.Automaton) string {
	if s, ok := a.(fmt.Stringer); ok {
		return s.String()
	}
	return fmt.Sprintf("%x", a.Encode(nil))
}

package protocol

import (
	"fmt"
	"slices"
)

// Action is a step of an automaton: a kind, which indexes its Signature, and an argument.
// A kind alone is an action with argument 0. The negative actions are the inputs that every automaton takes.
type Action int64

// The inputs that an observer sees.
const (
	Received Action = -1 - iota
	TimedOut
)

// MaxKinds is the most kinds of action in a signature.
const MaxKinds = 1 << kindBits

const kindBits = 8

// With returns an action of the same kind with this argument, which must fit in 55 bits with its sign.
func (a Action) With(arg int64) Action { return a.Kind() | Action(uint64(arg)<<(kindBits+1)>>1) }

// Kind returns the action without its argument. Received and TimedOut are their own kinds.
func (a Action) Kind() Action {
	if a < 0 {
		return a
	}
	return a % MaxKinds
}

// Arg returns the argument of an action that an automaton numbers itself.
func (a Action) Arg() int64 { return int64(a) << 1 >> (kindBits + 1) }

// Class says who controls an action and who sees it.
type Class uint8

// The classes of action.
const (
	Internal Class = iota // the automaton's own, and seen by no other
	Output                // its own, and an input to each automaton composed with it that has the name
	Input                 // another's: never in Enabled, and Do must take it in every state
)

// ActionType declares one kind of action.
type ActionType struct {
	Name  string
	Class Class
	// Task numbers, from 0, the thread of control of an internal or output action. A fair schedule
	// gives a step to each task that stays enabled.
	Task int
	// HasArg shows the argument when the action is printed.
	HasArg bool
}

// Signature declares an automaton's actions, by kind. Sending, receiving and timers are outside it.
type Signature []ActionType

// IOAutomaton is an automaton that declares its actions. One that does not has a single task, and
// cannot be composed.
type IOAutomaton interface {
	Automaton
	// Signature never changes, and callers do not alter it.
	Signature() Signature
}

// SignatureOf returns an automaton's signature, or nil if it declares none.
func SignatureOf(a Automaton) Signature {
	if io, ok := a.(IOAutomaton); ok {
		return io.Signature()
	}
	return nil
}

// Find returns the kind of action with a name, if there is one.
func (s Signature) Find(name string) (Action, bool) {
	i := slices.IndexFunc(s, func(t ActionType) bool { return t.Name == name })
	return Action(i), i >= 0
}

// Tasks returns the number of tasks, which is at least 1.
func (s Signature) Tasks() int {
	tasks := 1
	for _, t := range s {
		tasks = max(tasks, t.Task+1)
	}
	return tasks
}

// Describe returns an action as its name and argument.
func (s Signature) Describe(a Action) string {
	switch kind := a.Kind(); {
	case kind < 0 || int(kind) >= len(s):
		return fmt.Sprintf("action %d", a)
	case s[kind].HasArg || a.Arg() != 0:
		return fmt.Sprintf("%s(%d)", s[kind].Name, a.Arg())
	default:
		return s[kind].Name
	}
}

package configs

import (
	"errors"

	"github.com/tritnet/tritnet/configs/internal/tree"
)

// value ties a piece of the file to a field of an experiment.
type value interface {
	// read sets the field from the node. Name is its dotted key, for messages.
	read(r *reader, name string, n *tree.Node) error
	// write returns the field as it would stand in a file.
	write() *tree.Node
}

// reader remembers, over all the points of a file, what became of each thing that the user wrote.
type reader struct {
	registry Registry
	allKeys  bool // read the keys of every kind and model, whichever is chosen

	spelling map[*tree.Node]*tree.Node // a scalar as it was understood: 1e3 as the number 1000
	used     map[*tree.Node]bool       // keys that some point could ignore: whether any point read them
	ignored  []ignoredKey              // in the order met
}

// ignoredKey is a key that at least one point did not read.
type ignoredKey struct {
	key     *tree.Node
	problem string
}

func newReader(registry Registry) *reader {
	return &reader{registry: registry, spelling: map[*tree.Node]*tree.Node{}, used: map[*tree.Node]bool{}}
}

func (r *reader) read(v value, name string, n *tree.Node) error {
	if err := v.read(r, name, n); err != nil {
		return err
	}
	if n.Kind == tree.Scalar {
		r.spell(n, v.write)
	}
	return nil
}

func (r *reader) spell(n *tree.Node, understood func() *tree.Node) {
	if r.spelling[n] == nil {
		r.spelling[n] = understood()
	}
}

// respell returns a tree with its scalars as they were understood.
func (r *reader) respell(n *tree.Node) *tree.Node {
	return n.Rewrite(func(original, copied *tree.Node) *tree.Node {
		if s := r.spelling[original]; s != nil {
			return s
		}
		return copied
	})
}

func (r *reader) use(key *tree.Node) { r.used[key] = true }

func (r *reader) ignore(key *tree.Node, problem func() string) {
	if _, met := r.used[key]; !met {
		r.used[key] = false
		r.ignored = append(r.ignored, ignoredKey{key, problem()})
	}
}

// checkUsed returns an error for the first key that no point read.
func (r *reader) checkUsed() error {
	for _, i := range r.ignored {
		if !r.used[i.key] {
			return i.key.Errorf("%s", i.problem)
		}
	}
	return nil
}

// mistake places a problem with a value, unless there is none or it has a place already.
func mistake(name string, n *tree.Node, problem error) error {
	var placed *Error
	switch {
	case problem == nil || errors.As(problem, &placed):
		return problem
	case name == "":
		return n.Errorf("%v", problem)
	default:
		return n.Errorf("%s: %v", name, problem)
	}
}
